"""`release`: the preview, what stops it, and the zips for each platform."""

import re
import time
import zipfile

import pytest
import sample_classes as samples
from classroom import DAY, RIGHT, WRONG, Classroom
from deadlines import decide, iso
from sample_classes import cell, enrol, products

HIDDEN_DETAIL, RESULT_DETAIL = "of 23157 cells", "of 23181 cells"
WORKSHEET = "Identifier,Full name,Email address,Group,Grade,Maximum grade,Grade can be changed,"
WORKSHEET += "Last modified (submission),Last modified (grade)\n"


def release(room, *words, status=0):
    outcome = room.run("release", "task", *words)
    assert outcome.status == status, outcome
    return outcome


def bundles(room, *words, status=0):
    path = room.folder / "feedback.zip"
    release(room, "-o", path, "--yes", *words, status=status)
    assert path.stat().st_mode & 0o077 == 0
    with zipfile.ZipFile(path) as archive:
        assert len(set(archive.namelist())) == len(archive.namelist())
        return {name: archive.read(name).decode() for name in archive.namelist()}


def released_to(room):
    results = room.results().items()
    return {who for who, result in results if HIDDEN_DETAIL in result["runs"][1]["message"]}


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    room = products(tmp_path_factory.mktemp("release"))
    for student, who in (("a", "a"), ("b", "b"), ("../<b>_1_/A", "hostile")):
        wrong = f"return row == 7000 ? -424242 : row * column; // mark-of-{who}"
        enrol(room, student, cell(wrong), f"name-of-{who} {samples.MARKUP}")
    room.grade()
    return room


@pytest.fixture
def hidden(graded):
    graded.sql("DELETE FROM releases")
    graded.sql("DELETE FROM decisions")
    (graded.folder / "feedback.zip").unlink(missing_ok=True)
    return graded


def test_a_preview_says_who_gets_what_and_changes_nothing(hidden):
    said = release(hidden, "-o", hidden.folder / "feedback.zip").output
    assert re.search(r"\n  a +4/10 wrong answer +a/feedback", said), said
    assert "would be revealed to 3 students: large\n" in said and "verdict: final\n" in said
    assert not (hidden.folder / "feedback.zip").exists() and released_to(hidden) == set()


@pytest.mark.parametrize("opening", [True, False])
def test_a_bundle_holds_only_what_its_student_may_know(hidden, opening):
    files = bundles(hidden, *([] if opening else ["--keep-hidden"]))
    assert len(files) == 6
    for name, text in files.items():
        folder = re.fullmatch(r"([a-z0-9][a-z0-9_-]*)/feedback\.(html|txt)", name)[1]
        assert set(re.findall(r"(?:mark|name)-of-(\w+)", text)) == {
            folder if folder in "ab" else "hostile"
        }
        for secret in (RESULT_DETAIL, "secret solution", str(hidden.folder)):
            assert secret not in text, name
        for detail in (HIDDEN_DETAIL, "rows=7719", "expected 7000"):
            assert (detail in text) == opening, (name, detail)
        assert not (name.endswith(".html") and "<script" in text)
    assert len(released_to(hidden)) == (3 if opening else 0)


def test_some_students_only_and_taking_it_back(hidden):
    assert sorted(bundles(hidden, "a")) == ["a/feedback.html", "a/feedback.txt"]
    assert released_to(hidden) == {"a"}
    pages = hidden.folder / "report/students"
    assert "revealed to 1 of them" in hidden.run("report", "task", "-o", pages.parent).output
    assert [HIDDEN_DETAIL in (pages / f"{who}.html").read_text() for who in "ab"] == [True, False]
    release(hidden, "--yes")
    release(hidden, "--undo")
    assert len(released_to(hidden)) == 3
    assert HIDDEN_DETAIL not in bundles(hidden, "--keep-hidden")["a/feedback.txt"]
    release(hidden, "--undo", "--except", "b", "--yes")
    assert released_to(hidden) == {"b"}
    release(hidden, "--undo", "--yes")
    assert released_to(hidden) == set()


def test_a_zip_that_cannot_be_written_releases_nothing(hidden):
    release(hidden, "-o", hidden.roster / "feedback.zip", "--yes", status=3)
    assert released_to(hidden) == set()


@pytest.mark.parametrize(
    "words, complaint",
    [
        (["nobody"], "no student with the id"),
        (["a", "--except", "a"], "no student is left"),
        (["-o", "folder"], "ends in .zip"),
        (["--keep-hidden"], "add -o FILE.zip or --push"),
        (["--undo", "--push"], "--undo sends nothing"),
        (["-o", "x.zip", "--for", "ilias"], "moodle, canvas or plain"),
        (["-o", "x.zip", "--for", "canvas"], "was not graded from one"),
        (["-o", "x.zip", "--for", "moodle"], "give --worksheet"),
    ],
)
def test_bad_calls(hidden, words, complaint):
    assert complaint in release(hidden, *words, status=2).errors


def test_a_window_that_is_still_open_stops_a_release(tmp_path):
    room = products(tmp_path)
    for student in "ab":
        enrol(room, student, samples.FAILS_WHEN_LARGE)
    room.grade()
    room.let_pass(5 * DAY)

    def policy(**task):
        room.configure(tasks={"task": {"due": iso(time.time() - 2.5 * DAY), **task}})
        assert "(outdated: " in release(room, status=3).output
        room.grade("--no-fetch")

    policy(late={"penalty": "10% per day"})
    assert "2 students who can still hand in" in release(room, status=3).output
    policy(late={"penalty": "50% per day"})
    release(room)
    policy(closes=iso(time.time() - DAY))
    decide(room, "extend", "b", "--until", iso(time.time() + DAY))
    assert "\n  b (extended to " in release(room, "--yes", status=3).output
    assert len(bundles(room, "--keep-hidden")) == 4 and released_to(room) == set()
    assert "1 student left out can still" in release(room, "--except", "b", "--yes").output
    assert released_to(room) == {"a"}
    assert "despite: 1 student" in release(room, "--yes", "--force").output
    assert released_to(room) == {"a", "b"}


def test_unsettled_scores_stop_it(tmp_path):
    room = Classroom(tmp_path)
    room.enrol(a=RIGHT, b=RIGHT, picked={**RIGHT, "old/answer.c": WRONG["answer.c"]})
    room.run("grade", "task", "--roster", room.roster)
    room.repository("b").rename(room.repository("moved"))
    room.list("c", "/no/such/folder")
    room.grade(status=3)
    assert room.run("pick", "task", "picked", "old").status == 0
    said = release(room, "-o", tmp_path / "feedback.zip", "--yes", status=3).output
    for doubt, who in (("unjudged", "c"), ("stale", "b"), ("outdated", "picked")):
        assert re.search(f"stop: 1 student .*{doubt}.*\n  {who}\n", said), said
    assert not (tmp_path / "feedback.zip").exists() and room.sql("SELECT * FROM releases") == []
    assert "/no/such" not in bundles(room, "--force")["c/feedback.txt"]


def from_download(folder, files, roster, *flags):
    room = Classroom(folder)
    room.roster.write_text(roster)
    with zipfile.ZipFile(room.root / "download.zip", "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content["answer.c"])
    room.grade("--from", room.root / "download.zip", *flags)
    return room


def as_moodle_reads(files):
    """{participant: {file's name: content}}"""
    found = {}
    for name, content in files.items():
        assert "/" not in name and name[0] not in ".~"
        _, number, kind, plugin, rest = name.split("_", 4)
        assert (kind, plugin) == ("assignsubmission", "file")
        found.setdefault(int(number), {})[rest] = content
    return found


def test_moodle_gets_names_with_the_participants_numbers(tmp_path):
    files = {
        "Sample One_7_assignsubmission_file_/answer.c": RIGHT,
        "Sample Two_8_assignsubmission_file/answer.c": WRONG,
    }
    roster = "id,name,download\n8,.._8_a_b/One,Sample One_7\n7,Sample Two,\n9,Sample Absent,\n"
    room = from_download(tmp_path, files, roster)
    found = as_moodle_reads(bundles(room))
    assert set(found) == {7, 8} and set(found[7]) == {"feedback.html", "feedback.txt"}
    assert "10 of 10" in found[7]["feedback.txt"] and ": 0 of 10" in found[8]["feedback.txt"]
    assert "download itself" in release(room, "-o", room.root / "download.zip", status=2).errors
    assert "no repository to push to" in release(room, "--push", status=2).errors


def group_worksheet(folder):
    rows = {11: ("One", "Red"), 12: ("Two", "Red"), 13: ("Three", "Blue")}
    (folder / "sheet.csv").write_text(
        WORKSHEET
        + "".join(
            f"Participant {n},Sample {who},{n}@example.org,{group},,10,Yes,-,-\n"
            for n, (who, group) in rows.items()
        )
    )
    return "--worksheet", folder / "sheet.csv"


TEAMS = "id,name,team\na,Sample One,Red\nb,Sample Two,Red\nc,Sample Three,Blue\n"


def test_a_moodle_group_gets_one_team_bundle_under_its_own_number(tmp_path):
    files = {
        "Red_13_assignsubmission_file/answer.c": RIGHT,
        "Blue_11_assignsubmission_file/answer.c": WRONG,
    }
    room = from_download(tmp_path, files, TEAMS)
    decide(room, "adjust", "a", "--points", "1")
    for flags in [(), group_worksheet(tmp_path)]:
        found = as_moodle_reads(bundles(room, *flags))
        assert set(found) == {13, 11}
        red, blue = found[13]["feedback.txt"], found[11]["feedback.txt"]
        assert "10 of 10" in red and ": 0 of 10" in blue
        assert "Sample One" not in red and "a sample reason" not in red
    (room.root / "download.zip").unlink()
    refusal = release(room, "-o", "x.zip", *group_worksheet(tmp_path), status=2)
    assert "by the group's number" in refusal.errors


def test_older_moodle_gets_a_groups_feedback_under_each_members_number(tmp_path):
    names = {11: "Red-Sample One", 12: "Red-Sample Two", 13: "Blue-Sample Three"}
    files = {f"{name}_{n}_assignsubmission_file_/answer.c": RIGHT for n, name in names.items()}
    room = from_download(tmp_path, files, TEAMS)
    found = as_moodle_reads(bundles(room, *group_worksheet(tmp_path)))
    assert {n: re.search(r"Sample \w+", found[n]["feedback.txt"])[0] for n in found} == {
        n: name.split("-")[1] for n, name in names.items()
    }


def test_canvas_gets_the_numbers_of_a_user_and_of_their_file(tmp_path):
    files = {"one_101_9001_answer.c": RIGHT, "red_LATE_102_9002_answer.c": WRONG}
    roster = "id,name,team\n101,1_2_One,\n102,Sample Two,red\n103,Sample Three,red\n104,Absent,\n"
    room = from_download(tmp_path, files, roster)
    decide(room, "adjust", "102", "--points", "1")
    found = {}
    for name, content in bundles(room).items():
        numbers = tuple(part for part in name.split("_") if part.isdigit())
        found[numbers] = found.get(numbers, "") + content
    assert set(found) == {("101", "9001"), ("102", "9002")}
    assert "10 of 10" in found["101", "9001"] and ": 0 of 10" in found["102", "9002"]
    assert "a sample reason" not in found["102", "9002"]
    assert "a sample reason" in bundles(room, "--for", "plain")["102/feedback.txt"]
