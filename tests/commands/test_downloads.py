"""`grade --from`: the downloads of Canvas and Moodle, and folders of folders."""

import csv
import io
import shutil
import zipfile

import pytest
from classroom import DAY, RIGHT, WRONG

GOOD, BAD = RIGHT["answer.c"], WRONG["answer.c"]
GRADEBOOK = (
    "Student,ID,SIS User ID,SIS Login ID,Section,task (1)\n    Points Possible,,,,,10\n"
    + "".join(f'"Sample, N{n}",{n},s{n},l{n},A,\n' for n in range(101, 105))
)
ENGLISH = "Identifier,Full name,Email address,Group,Grade,Maximum grade,Grade can be changed,"
ENGLISH += "Last modified (submission),Last modified (grade)\n"
GERMAN = "ID,Vollständiger Name,E-Mail-Adresse,Gruppe,Bewertung,Bestwertung,"
GERMAN += "Bewertung kann geändert werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung)\n"
EARLY, LATE = "Friday, 1 March 2019, 11:59 AM", "Friday, 1 March 2019, 12:01 PM"
DUE = {"timezone": "Europe/Berlin", "tasks": {"task": {"due": "1. März 2019, 12 Uhr"}}}


def zipped(files, compression=zipfile.ZIP_DEFLATED):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", compression) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def save(room, files, form="zip"):
    path = room.root / "download"
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if form == "macos":
        files = {f"all/{name}": content for name, content in files.items()}
        files.update({f"__MACOSX/all/._{name[4:]}": "fork" for name in files})
        files["all/.DS_Store"] = "view"
    if form == "windows":
        files = {f"all/{name}".replace("/", "\\"): content for name, content in files.items()}
    data = files if isinstance(files, bytes) else zipped(files)
    if form == "folder":
        zipfile.ZipFile(io.BytesIO(data)).extractall(path)
    else:
        path.write_bytes(data)
    return path


def grade(room, files=None, *flags, form="zip", status=0):
    source = ["--from", save(room, files, form)] if files is not None else []
    outcome = room.run("grade", "task", *source, *flags)
    assert outcome.status == status, outcome
    return outcome


def listed(room, text, name="roster.csv"):
    (room.root / name).write_text(text)
    return room.root / name


def worksheet(times, groups="", german=False):
    word, yes = ("Teilnehmer/in", "Ja") if german else ("Participant ", "Yes")
    return (GERMAN if german else ENGLISH) + "".join(
        f'{word}{n},Sample N{n},{n}@example.org,{groups and groups[n]},,10,{yes},"{when}",-\n'
        for n, when in times.items()
    )


def moodle(number, content, name="Sample"):
    return {f"{name}_{number}_assignsubmission_file/answer.c": content}


def exported(room, platform, path, column):
    outcome = room.run("export", "task", "--format", platform, "--into", path)
    assert outcome.status == 0, outcome
    cells = [row[column] for row in csv.DictReader(io.StringIO(outcome.output))]
    return [float(cell) if cell else None for cell in cells]


@pytest.mark.slow
def test_a_bomb_in_the_download_itself_is_one_students(room):
    with zipfile.ZipFile(room.root / "all.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as out:
        for number in range(70):
            out.writestr(f"all/a/{number}", bytes(31 << 20))
        out.writestr("all/b/answer.c", GOOD)
    grade(room, None, "--from", room.root / "all.zip", status=3)
    assert room.column("score") == {"a": None, "b": 10}
    assert "limit of 2 GiB" in str(room.results()["a"])


@pytest.mark.parametrize("form", ["zip", "folder", "macos", "windows"])
def test_a_canvas_download_in_any_form_fills_the_gradebook(room, form):
    room.configure(**DUE)
    files = {
        "van_der_samplé_101_9001_answer-1.c": BAD,
        "van_der_samplé_101_10002_answer-2.c": GOOD,
        "team_1_LATE_102_9003_my work-1.zip": zipped({"hw/answer.c": GOOD}),
        "team_1_LATE_102_9004_2_report.pdf": "%PDF",
        "sample_late_103_text.html": "<p>see my repository</p>",
        "pair_2_104_9005_answer.c": BAD,
        "notes.txt": "mine",
    }
    assert "notes.txt" in grade(room, files, form=form, status=3).errors
    assert room.column("score")["103"] is None
    assert room.run("settle", "task", "--kind", "platform", "--why", "no code in it").status == 0
    results = room.results()
    scores = {student: (result["score"], result["late"]) for student, result in results.items()}
    assert scores == {"101": (10, False), "102": (10, True), "103": (0, False), "104": (0, False)}
    assert "only a text or a link" in str(results["103"])
    assert exported(room, "canvas", listed(room, GRADEBOOK), "task (1)")[1:3] == [10, 10]


def test_a_canvas_groups_hand_in_counts_for_its_members(room):
    groups = "name,canvas_user_id,user_id,login_id,sections,group_name\n"
    groups += "".join(f"x,{n},,l{n},A,{g}\n" for n, g in {101: "Red 1", 102: "Red 1"}.items())
    listed(room, groups, "groups.csv")
    room.configure(teams="groups.csv")
    files = {"red1_102_9_answer.c": GOOD, "sample_103_8_answer.c": BAD, "gone_999_7_answer.c": GOOD}
    assert "gone_999" in grade(room, files, "--roster", listed(room, GRADEBOOK)).errors
    assert room.column("score") == {"101": 10, "102": 10, "103": 0, "104": 0}


@pytest.mark.parametrize("roster", [GRADEBOOK, "id\n101\n102\n103\n104\n"], ids=["names", "ids"])
def test_a_canvas_group_that_nothing_lists_gives_nobody_a_zero(room, roster):
    files = {"red1_102_9_answer.c": GOOD, "sample_103_8_answer.c": BAD}
    assert "group export" in grade(room, files, "--roster", listed(room, roster), status=3).output
    assert room.column("score") == {"101": None, "102": 10, "103": 0, "104": None}
    listed(room, "id,group\n101,Red 1\n102,Red 1\n", "groups.csv")
    room.configure(teams="groups.csv")
    grade(room)
    assert room.column("score") == {"101": 10, "102": 10, "103": 0, "104": 0}


def test_tutorial_groups_share_nothing(room):
    roster = listed(room, "id,group\na,Monday\nb,Monday\n")
    assert "not taken as teams" in grade(room, {"a/answer.c": GOOD}, "--roster", roster).errors
    assert room.column("score") == {"a": 10, "b": 0}


@pytest.mark.parametrize("german", [False, True])
def test_moodles_worksheet_dates_the_work(room, german):
    room.configure(**DUE)
    early, late = [f"Freitag, 1. März 2019, {t}" for t in ("11:59", "12:01")]
    times = {1: early, 2: late, 3: "-"} if german else {1: EARLY, 2: LATE, 3: "-"}
    files = {
        "Zoë Sample_1_assignsubmission_file_" + ("/" if german else "") + "answer.c": GOOD,
        "Zoë Sample_1_assignsubmission_onlinetext_/onlinetext.html": "hello",
        "Sample_2_assignsubmission_file/hw.zip": zipped({"answer.c": GOOD}),
    }
    sheet = listed(room, worksheet(times, german=german))
    grade(room, files, "--roster", sheet)
    assert list(room.column("late").values()) == [False, True, False]
    assert room.column("handed_in")["1@example.org"] == "2019-03-01T10:59:00Z"
    assert exported(room, "moodle", sheet, "Bewertung" if german else "Grade")[:2] == [10, 10]


def test_moodle_without_a_roster_fills_a_german_worksheet(room):
    grade(room, {**moodle(1, GOOD), **moodle(2, BAD)})
    sheet = listed(room, worksheet({2: "-", 1: "-"}, german=True))
    refusal = room.run("export", "task", "--format", "moodle", "--into", sheet)
    assert refusal.status == 2 and "may be a group's" in refusal.errors
    sheet.write_text(sheet.read_text().replace("Gruppe", "Status"))
    assert exported(room, "moodle", sheet, "Bewertung") == [0, 10]


@pytest.mark.parametrize(
    "files",
    [
        {**moodle(3, GOOD, "Red"), **moodle(1, BAD, "Blue")},
        {**moodle(1, GOOD, "Red-N1"), **moodle(2, GOOD, "Red-N2"), **moodle(3, BAD, "Blue-N3")},
    ],
)
def test_moodles_groups_in_both_spellings(room, files):
    sheet = worksheet(dict.fromkeys([1, 2, 3], EARLY), {1: "Red", 2: "Red", 3: "Blue"})
    grade(room, files, "--worksheet", listed(room, sheet))
    assert list(room.column("score").values()) == [10, 10, 0]


def test_an_unknown_groups_number_is_no_participants(room):
    sheet = worksheet(dict.fromkeys([1, 2, 3], EARLY), {1: "Red", 2: "Red", 3: "Blue"})
    files = {**moodle(7, BAD, "Red"), **moodle(3, GOOD, "Green")}
    assert "Green_3" in grade(room, files, "--worksheet", listed(room, sheet), status=3).errors
    assert room.column("score")["3@example.org"] is None


def test_a_folder_added_to_a_platforms_files_is_no_zero(room):
    files = {"sample_101_9_answer.c": GOOD, "sample_102_8_answer.c": GOOD, "103/answer.c": GOOD}
    grade(room, files, "--roster", listed(room, GRADEBOOK), status=3)
    assert room.column("score") == {"101": 10, "102": 10, "103": None, "104": 0}


def test_one_dated_archive_does_not_make_a_canvas_download(room):
    files = dict.fromkeys(["ann.zip", "bob.zip", "cyd_2026_10_31.zip"], zipped(RIGHT))
    grade(room, files, "--roster", listed(room, "id\nann\nbob\ncyd\n"), status=3)
    assert room.column("score") == {"ann": 10, "bob": 10, "cyd": None}


def test_an_old_worksheet_does_not_date_new_work(room):
    room.configure(**DUE)
    roster = listed(room, "id,email\na,1@example.org\n")
    sheet = listed(room, worksheet({1: EARLY}), "sheet.csv")
    grade(room, moodle(1, BAD), "--roster", roster, "--worksheet", sheet)
    assert "worksheet again" in grade(room, moodle(1, GOOD), status=2).errors
    sheet.write_text(worksheet({1: LATE}))
    grade(room)
    assert (room.column("score"), room.column("late")) == ({"a": 10}, {"a": True})


def test_later_downloads_add_attempts_and_take_nothing_away(room):
    room.configure(**DUE)
    first = {"a/answer.c": GOOD, "b/answer.c": BAD, "c.zip": zipped(RIGHT)}
    assert "--downloaded DATE" in grade(room, first, status=2).errors
    assert not room.sql("SELECT * FROM fetches")
    grade(room, first, "--downloaded", "now")
    assert all(room.column("late").values())
    grade(room, None, "--downloaded", "Mar 1, 2019 noon")
    second = {"a/answer.c": GOOD, "a/README": "new", "b/answer.c": GOOD}
    grade(room, second, "--downloaded", "2.3.2019", form="folder")
    count = room.sql("SELECT count(*) FROM fetches")
    room.move_to(room.root.with_name("moved"))
    assert "is gone" not in grade(room).errors
    grade(room, None, "--no-fetch")
    shutil.rmtree(room.root / "download")
    assert "is gone" in grade(room).errors
    assert room.sql("SELECT count(*) FROM fetches") == count
    assert room.column("score") == {"a": 10, "b": 10, "c": 10}
    assert room.column("late") == {"a": False, "b": True, "c": False}


@pytest.mark.parametrize("encoding", ["cp437", "cp1252"])
def test_names_in_old_encodings_are_matched(room, encoding):
    data = zipped(moodle(7, GOOD, "J#rgen Sample")).replace(b"J#r", "Jür".encode(encoding))
    grade(room, data, "--roster", listed(room, 'id,name\n7,Other\n8,"Sample, Jürgen"\n'))
    assert room.column("score") == {"7": 0, "8": 10}


def test_a_doubtful_owner_stays_open_until_the_roster_says(room):
    rows = "id,name,download\na,Twin Sample,{}\nb,Twin Sample,{}\nc,Third One,\n"
    files = {**moodle(1, GOOD, "Twin Sample"), **moodle(2, BAD, "Third One")}
    outcome = grade(room, files, "--roster", listed(room, rows.format("", "")), status=3)
    assert "Twin Sample_1" in outcome.errors
    assert room.column("score") == {"a": None, "b": None, "c": 0}
    for cells, scores in {
        ("Twin Sample_1", "none"): [10, 0],
        ("", "Twin Sample_1"): [0, 10],
    }.items():
        listed(room, rows.format(*cells))
        grade(room)
        assert list(room.column("score").values())[:2] == scores


def test_one_students_trouble_is_theirs_alone(room):
    files = {
        "cut/hw.zip": zipped(RIGHT)[:60],
        "deep/hw.zip": zipped({"d/" * 200 + "answer.c": GOOD}),
        "bomb/hw.zip": zipped({"answer.c": b"\0" * (40 << 20)}),
        "spoilt/answer.c": GOOD + "// intact",
        "spare/data.zip": b"PK\3\4\0",
        "spare/answer.c": GOOD,
        "twice/answer.c": GOOD,
        "twice.zip": zipped(WRONG),
        "../../escape/answer.c": GOOD,
    }
    data = zipped(files, zipfile.ZIP_STORED).replace(b"intact", b"broken")
    grade(room, data, status=3)
    scores = {
        "cut": None,
        "deep": None,
        "bomb": None,
        "spoilt": None,
        "spare": 10,
        "twice": None,
        "__": 10,
    }
    assert room.column("score") == scores
    assert "hw.zip: the archive is damaged" in str(room.results()["cut"])


@pytest.mark.parametrize(
    "files, flags, message",
    [
        ({}, [], "holds no hand-ins"),
        (zipped(moodle(1, GOOD))[:80], [], "download it again"),
        ({"LATE_anon_aB3dE_9_answer.c": GOOD}, [], "anonymously"),
        ({"x/answer.c": GOOD}, ["--roster", "roster.csv"], "belongs to anyone"),
        (moodle(1, GOOD), ["--worksheet", "roster.csv"], "not a Moodle grading worksheet"),
        (moodle(1, GOOD), ["--worksheet", "sheet.csv"], "two ways"),
        (moodle(1, GOOD), ["--downloaded", "2999-01-01"], "has not come yet"),
        (moodle(1, GOOD), ["--no-fetch"], "reads no download"),
        (None, ["--from", "nowhere"], "no such file"),
        (None, ["--downloaded", "now"], "add --from"),
    ],
    ids=range(10),
)
def test_bad_calls_name_the_cause(room, files, flags, message):
    listed(room, "id\n1\n")
    listed(room, worksheet({1: "03/04/2019 10:00"}), "sheet.csv")
    assert message in grade(room, files, *flags, status=2).errors


def test_between_repositories_and_a_download(room):
    room.enrol(a=RIGHT, b=WRONG)
    room.grade()
    room.let_pass(DAY)
    grade(room, {"b/answer.c": GOOD})
    assert room.column("score") == {"a": 10, "b": 10}
    grade(room, None, "--from", "git")
    grade(room)
    assert room.column("score") == {"a": 10, "b": 0}
