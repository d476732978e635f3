"""A score that pargrade has a reason to doubt is held, wherever it would be used."""

import csv
import getpass
import io
import re
import shutil
import zipfile

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG, answer
from courses import write_files
from deadlines import DAY, DUE, HOUR, decide, iso, set_policy
from git_servers import git

PER_DAY = {"penalty": "10% per day"}
STARTER = answer("return 0; /* your code */")
HIDDEN = [{**TESTS[0], "hidden": True}]


def holds(room):
    return {who: [hold["kind"] for hold in found] for who, found in room.column("holds").items()}


def grade_at(room, clock, time, status=0):
    clock.set(time)
    return room.grade(status=status)


def canvas_cells(room, status=3):
    rows = "".join(f"Sample,{n},{who},,A,3\n" for n, who in enumerate(room.rows))
    text = "Student,ID,SIS User ID,SIS Login ID,Section,task (1)\nPoints Possible,,,,,10\n" + rows
    path = write_files(room.folder, {"grades.csv": text}) / "grades.csv"
    filled = room.run("export", "task", "--format", "canvas", "--into", path)
    assert filled.status == status, filled
    return [row["task (1)"] for row in csv.DictReader(io.StringIO(filled.output))][1:]


@pytest.fixture
def room(room):
    room.add_task(
        {**TASK, "starter": "starter.c"},
        TESTS,
        scaffold={**SCAFFOLD, "starter.c": STARTER["answer.c"]},
        reference=RIGHT,
    )
    return room


@pytest.fixture
def first_seen_late(room, clock):
    room.enrol(one=RIGHT, two=RIGHT, nothing=WRONG)
    set_policy(room, late=PER_DAY, totals={"All": {"task": 100}})
    return grade_at(room, clock, DUE + 50 * HOUR, status=3)


def test_every_command_goes_by_the_holds(room, first_seen_late):
    result = room.results()["one"]
    assert (result["score"], result["complete"], result["earned"]) == (None, False, 10)
    assert result["provisional"] and set(result["holds"][0]) == {"kind", "text", "way_out"}
    assert holds(room) == {"one": ["lateness"], "two": ["lateness"], "nothing": []}
    pages = room.folder / "pages"
    for words in (["status"], ["export", "task"], ["report", "task", "-o", pages]):
        assert room.run(*words).status == 3
    assert "held: lateness" in (pages / "index.html").read_text()
    assert "held (lateness)" in room.run("show", "one").output
    assert canvas_cells(room) == ["3", "3", "0.00"]
    total = room.run("export", "All", "--format", "json")
    assert total.status == 3 and [s["score"] for s in total.json["students"]] == [None, None, 0]
    assert total.json["students"][0]["holds"][0]["text"].startswith("task: ")
    stopped = room.run("release", "task", "--yes")
    assert stopped.status == 3 and "lateness" in stopped.output
    assert not room.sql("SELECT * FROM releases")


def test_a_held_student_is_told_that_the_score_is_being_checked(room, first_seen_late):
    bundles = room.folder / "feedback.zip"
    room.run("release", "task", "-o", bundles, "--force", "--yes")
    with zipfile.ZipFile(bundles) as archive:
        texts = [archive.read(f"one/feedback.{kind}").decode() for kind in ("txt", "html")]
    for form in ("gradescope", "autolab"):
        texts.append(room.run("export", "task", "-f", form, "--student", "one").output)
    for text in texts:
        assert "score is being checked" in text
        assert not re.search(r'10 of 10|10 / 10</td></tr></tfoot>|"score":|settle', text)


def test_one_command_settles_the_class_and_one_takes_it_back(room, first_seen_late):
    commands = [line for line in first_seen_late.output.splitlines() if "pargrade settle" in line]
    assert len(commands) == 1
    assert room.run(*commands[0].split("pargrade ")[-1].split()).status == 0
    assert room.column("score") == {"one": 10, "two": 10, "nothing": 0}
    assert not room.results()["one"]["late"] and room.column("dated_by")["one"] == "commit"
    room.grade()
    decide(room, "undo", "1")
    assert holds(room) == {"one": ["lateness"], "two": ["lateness"], "nothing": []}
    decide(room, "settle", "two", "--kind", "lateness", "--by", "seen")
    assert room.column("score") == {"one": None, "two": 7, "nothing": 0}


def test_a_settlement_does_not_cover_later_work(room, clock, first_seen_late):
    decide(room, "settle", "--kind", "lateness", "--by", "commit")
    room.push("one", answer("return n + n;"))
    grade_at(room, clock, DUE + 5 * DAY, status=3)
    assert holds(room)["one"] == ["lateness"] and room.column("earned")["one"] == 7


def test_settle_refuses_what_it_cannot_accept(room, first_seen_late):
    for words, complaint in [
        (["--kind", "unjudged"], "adjust --score"),
        (["--kind", "late"], "one of: stale, lateness"),
        ([], "--kind takes"),
        (["--kind", "stale"], "no hold of the kind stale"),
        (["nothing", "--kind", "lateness"], "has no hold"),
        (["ome", "--kind", "lateness"], 'did you mean "one"'),
        (["--kind", "stale", "--by", "seen"], "only with --kind lateness"),
        (["--kind", "lateness", "--by", "push"], "commit or seen"),
    ]:
        assert complaint in decide(room, "settle", *words, status=2).errors
    room.set_task([{**TESTS[0], "points": 5}])
    assert "out of date" in decide(room, "settle", "one", "--kind", "lateness", status=2).errors
    assert not room.sql("SELECT * FROM decisions")


def test_work_that_nobody_looked_for_until_after_closing_is_held(room, clock):
    room.enrol(once=STARTER, twice=STARTER, after=STARTER, idle=STARTER)
    set_policy(room, task={"closes": iso(DUE + DAY)})
    grade_at(room, clock, DUE - 5 * DAY)
    room.push("once", RIGHT, when=DUE - HOUR)
    room.push("twice", RIGHT, when=DUE - HOUR)
    room.push("twice", answer("return n + n;"), when=DUE + 2 * DAY)
    room.push("after", RIGHT, when=DUE + 2 * DAY)
    room.push("once", {"README.md": "thanks"}, when=DUE + 2 * DAY)
    grade_at(room, clock, DUE + 3 * DAY, status=3)
    assert holds(room) == {"once": ["lateness"], "twice": ["lateness"], "after": [], "idle": []}
    assert room.column("earned") == {"once": 10, "twice": 0, "after": 0, "idle": 0}
    assert "applies it" in decide(room, "settle", "--kind", "lateness", "--by", "seen").output
    room.grade("--no-fetch")
    assert set(room.column("score").values()) == {0}
    decide(room, "undo", "1")
    room.grade("--no-fetch", status=3)
    decide(room, "settle", "once", "--kind", "lateness", "--by", "commit")
    assert room.column("score")["once"] == 10


def test_a_commits_date_counts_only_against_its_student(room, clock):
    room.enrol(cheaper=STARTER, same=STARTER, backdated=STARTER, readme=STARTER)
    set_policy(room, late=PER_DAY)
    grade_at(room, clock, DUE)
    room.push("cheaper", RIGHT, when=DUE + 20 * HOUR)
    room.push("same", RIGHT, when=DUE + 60 * HOUR)
    room.push("backdated", RIGHT, when=DUE - HOUR)
    room.push("readme", RIGHT, when=DUE + 20 * HOUR)
    room.push("readme", {"README.md": "thanks"}, when=DUE + 60 * HOUR)
    grade_at(room, clock, DUE + 70 * HOUR, status=3)
    assert room.column("score") == {"cheaper": None, "same": 7, "backdated": None, "readme": None}
    decide(room, "settle", "--kind", "lateness", "--by", "commit")
    assert room.column("score") == {"cheaper": 9, "same": 7, "backdated": 9, "readme": 9}


def test_a_collection_that_runs_across_the_due_time_costs_nobody_by_their_place(room, clock):
    room.enrol(first=RIGHT, last=RIGHT)
    set_policy(room, late=PER_DAY)
    grade_at(room, clock, DUE - 5)
    room.sql("UPDATE fetches SET time = time + 80 WHERE student = 'last'")
    room.grade("--no-fetch", status=3)
    assert room.column("score") == {"first": 10, "last": None}


@pytest.mark.parametrize("claimed", [DUE - HOUR, DUE + 2 * DAY])
def test_a_repository_that_was_hidden_across_closing_leaves_its_cell_alone(room, clock, claimed):
    room.enrol(one=WRONG)
    set_policy(room, task={"closes": iso(DUE + DAY)})
    grade_at(room, clock, DUE - DAY)
    away = shutil.move(room.repository("one"), room.folder / "away")
    grade_at(room, clock, DUE, status=3)
    grade_at(room, clock, DUE + DAY, status=3)
    shutil.move(away, room.repository("one"))
    room.push("one", RIGHT, when=claimed)
    grade_at(room, clock, DUE + 2 * DAY, status=3)
    assert canvas_cells(room) == ["3"]


def test_a_failed_fetch_holds_only_while_newer_work_could_count(room, clock):
    room.enrol(early=RIGHT, late=RIGHT)
    set_policy(room, task={"closes": iso(DUE)})
    grade_at(room, clock, DUE - HOUR)
    shutil.rmtree(room.repository("early"))
    grade_at(room, clock, DUE, status=3)
    shutil.rmtree(room.repository("late"))
    grade_at(room, clock, DUE + DAY, status=3)
    assert holds(room) == {"early": ["stale"], "late": []}
    assert room.column("stale") == {"early": True, "late": True}
    decide(room, "settle", "--kind", "stale")
    grade_at(room, clock, DUE + 2 * DAY)


def test_a_clock_that_is_behind_the_history_is_refused(room, clock):
    room.enrol(one=WRONG)
    set_policy(room, late=PER_DAY)
    grade_at(room, clock, DUE + HOUR)
    room.push("one", RIGHT, when=DUE + 2 * HOUR)
    assert "set the clock" in grade_at(room, clock, DUE - DAY, status=2).errors
    assert room.run("watch", "task", "--until", "0s").status == 2
    grade_at(room, clock, DUE + 3 * HOUR)
    assert room.column("score") == {"one": 9}
    grade_at(room, clock, DUE + 400 * DAY)
    clock.set(DUE + DAY)
    room.grade("--trust-clock")
    room.grade()


def test_a_score_that_is_set_by_hand_spends_no_late_day(room, clock):
    room.add_task(TASK, TESTS, name="first", scaffold=SCAFFOLD)
    room.enrol(one=WRONG)
    tasks = {"task": {"due": iso(DUE)}, "first": {"due": iso(DUE - HOUR)}}
    room.configure(late={"penalty": "50%", "days": 1}, tasks=tasks)
    room.push("one", RIGHT, when=DUE + HOUR)
    clock.set(DUE + HOUR)
    room.run("grade", "first", "--roster", room.roster)
    room.grade("--roster", room.roster)
    assert room.column("score") == {"one": 5}
    decide(room, "adjust", "one", "--score", "8", task="first")
    assert room.column("score") == {"one": 10}


def test_a_state_folder_that_has_lost_its_database_is_refused(room):
    room.enrol(one=RIGHT)
    room.grade()
    (room.state / "state.db").unlink()
    for words in (["grade", "task", "--roster", room.roster], ["status"], ["watch", "task"]):
        outcome = room.run(*words)
        assert outcome.status and "backup" in outcome.errors and "away" in outcome.errors
    assert not (room.state / "state.db").exists()


def test_two_answers_are_held_until_a_pick(room):
    room.enrol(one={**RIGHT, "old/answer.c": WRONG["answer.c"]})
    room.grade(status=3)
    assert holds(room) == {"one": ["ambiguous"]} and canvas_cells(room) == ["3"]
    room.run("pick", "task", "one", "answer.c")
    room.grade()
    assert canvas_cells(room, status=0) == ["10.00"]


def test_a_folder_that_nobody_uses_holds_the_class_with_one_message(room):
    room.enrol(**dict.fromkeys(["one", "two"], {"hw1/answer.c": RIGHT["answer.c"]}))
    room.configure(folder="hw01")
    assert room.grade(status=3).output.count("(held: folder)") == 1
    assert holds(room) == {"one": ["folder"], "two": ["folder"]}
    room.push("two", {"hw01/answer.c": WRONG["answer.c"]})
    room.grade()
    assert room.column("score") == {"one": 0, "two": 0}


def test_work_on_another_branch_is_held_and_graded_once_the_branch_is_named(room, clock):
    room.enrol(one=STARTER, done=RIGHT)
    for student in room.rows:
        git(room.repository(student), "checkout", "--quiet", "-b", "work")
        room.push(student, answer("return n + n;"), when=DUE - HOUR)
        git(room.repository(student), "checkout", "--quiet", "main")
    set_policy(room, late=PER_DAY)
    grade_at(room, clock, DUE, status=3)
    assert holds(room) == {"one": ["branch"], "done": []}
    text = room.results()["one"]["holds"][0]["text"]
    assert "starter" in text and "work" in text
    set_policy(room, late=PER_DAY, branch="work")
    grade_at(room, clock, DUE + HOUR, status=3)
    decide(room, "settle", "--kind", "lateness", "--by", "commit")
    assert room.column("score") == {"one": 10, "done": 10}


def test_files_that_could_be_the_work_are_held(room):
    sources = {"a.c": RIGHT["answer.c"], "b.c": WRONG["answer.c"]}
    room.enrol(two=sources, beside={**STARTER, **sources}, none={"README.md": ""})
    room.grade(status=3)
    assert room.column("score") == {"two": None, "beside": None, "none": 0}


def test_students_who_are_no_team_and_name_one_repository_are_held(room):
    room.enrol(one=RIGHT, alone=RIGHT)
    room.list("two", "repos/one/")
    room.grade(status=3)
    assert holds(room) == {"one": ["shared"], "alone": [], "two": ["shared"]}
    room.roster.write_text("id,repo,team\none,repos/one,red\ntwo,repos/one,red\n")
    room.grade()


def test_a_repository_is_found_from_the_rosters_folder(room):
    room.enrol(one=RIGHT, alone=RIGHT)
    rows = f"one,../repos/one\ntwo,{room.repository('one')}\nalone,../repos/alone\n"
    room.write({"lists/class.csv": f"id,repo\n{rows}"})
    room.grade("--roster", room.root / "lists/class.csv", status=3)
    assert holds(room) == {"one": ["shared"], "alone": [], "two": ["shared"]}


def test_a_run_that_nobody_passes_and_no_reference_vouches_for_is_held(room):
    shutil.rmtree(room.root / "reference")
    room.write({"scaffolds/task/foot.c": "int main(void) { return *(volatile int *)0; }\n"})
    room.enrol(one=RIGHT, two=WRONG, absent={"README.md": ""})
    assert "all who handed in fail" in room.grade(status=3).output
    assert holds(room) == {"one": ["unvouched"], "two": ["unvouched"], "absent": []}
    room.write({"scaffolds/task/foot.c": SCAFFOLD["foot.c"]})
    room.grade()


def test_a_run_that_some_pass_is_not_said_to_fail_for_all(room):
    shutil.rmtree(room.root / "reference")
    room.configure(tasks={"task": {"rubric": {"style": 2}}})
    room.enrol(a=WRONG, b=WRONG, c=RIGHT, d=RIGHT)
    room.grade(status=3)
    for student in "ab":
        decide(room, "mark", student, "style", "1")
    assert "all who handed in" not in room.grade(status=3).output
    assert room.column("score") == {"a": 1, "b": 1, "c": None, "d": None}


EDITS = {
    "testcases/task/tests.yaml": lambda text: text.replace("42", "43"),
    "scaffolds/task/foot.c": lambda text: text.replace("21", "20"),
    "course.yaml": lambda text: "defaults: {timeout: 1s}\n",
}


@pytest.mark.parametrize("name", EDITS)
def test_an_edit_holds_the_scores_until_they_are_graded_again(room, name):
    room.configure()
    room.enrol(one=RIGHT)
    room.grade()
    before = (room.root / name).read_text()
    room.write({name: EDITS[name](before)})
    for words in (["status"], ["export", "task"], ["report", "task", "-o", room.folder / "pages"]):
        assert room.run(*words).status == 3
    assert name in room.results()["one"]["holds"][0]["text"]
    room.write({name: before})
    assert room.column("score") == {"one": 10}


def test_an_edit_that_changes_no_score_holds_none(room):
    room.enrol(one=RIGHT)
    room.grade()
    room.add_task(TASK, TESTS, name="next", scaffold=SCAFFOLD)
    room.configure(tasks={"next": {"due": iso(DUE)}}, totals={"All": {"task": 1}})
    for name, comment in [("testcases/task/tests.yaml", "#"), ("scaffolds/task/foot.c", "//")]:
        room.write({name: f"{comment} a remark\n" + (room.root / name).read_text()})
    room.write({"scaffolds/task/README.md": "# New", "reference/task/wrong/zero.c": "int x;"})
    assert room.run("status", "task").status == 0


def test_an_emptied_course_file_holds_those_whom_its_dates_bore_on(room, clock):
    room.enrol(early=RIGHT, late=WRONG)
    set_policy(room, late=PER_DAY)
    grade_at(room, clock, DUE)
    room.push("late", RIGHT, when=DUE + HOUR)
    grade_at(room, clock, DUE + HOUR)
    room.write({"course.yaml": ""})
    for _ in range(2):
        room.grade(status=3)
        assert holds(room) == {"early": [], "late": ["policy"]}
    decide(room, "settle", "--kind", "policy")
    assert room.column("score") == {"early": 10, "late": 10}


def test_an_adjustment_is_held_when_the_tests_points_change_under_it(room):
    room.enrol(one=WRONG, other=RIGHT)
    room.grade()
    decide(room, "adjust", "one", "--points", "6")
    room.set_task([{**TESTS[0], "expect": [{"regex": "^(21|42)$"}]}])
    room.grade(status=3)
    assert holds(room) == {"one": ["adjustment"], "other": []}
    assert canvas_cells(room) == ["3", "10.00"]
    decide(room, "undo", "1")
    assert room.column("score")["one"] == 10


def test_the_real_account_is_kept_beside_the_name_that_was_given(room):
    room.enrol(one=WRONG)
    room.grade()
    decide(room, "adjust", "one", "--points", "1", "--who", "the dean")
    line = room.results()["one"]["breakdown"][-1]
    assert (line["by"], line["account"]) == ("the dean", getpass.getuser())
    for words in (["show", "one"], ["undo", "task"]):
        assert f"account {getpass.getuser()}" in room.run(*words).output


def test_work_first_seen_after_its_hidden_tests_were_shown_is_held(room):
    room.set_task(HIDDEN, reference=RIGHT)
    room.enrol(copies=WRONG, tidies=RIGHT, fails=WRONG)
    room.grade()
    assert room.run("release", "task", "--yes").status == 0
    room.run("release", "task", "--undo", "--yes")
    room.push("copies", answer("return 42;"))
    room.push("tidies", {"README.md": "thanks"})
    room.push("fails", answer("return 41;"))
    room.grade(status=3)
    assert holds(room) == {"copies": ["revealed"], "tidies": [], "fails": []}


def test_a_hold_quotes_no_hidden_test(room):
    shutil.rmtree(room.root / "reference")
    room.set_task([{**HIDDEN[0], "params": {"n": ["classified"]}, "args": ["{n}"]}])
    room.enrol(one=WRONG, two=WRONG)
    room.grade(status=3)
    assert "classified" not in room.run("export", "task", "--format", "json").output
    assert "classified" in str(room.results("--show-hidden")["one"]["holds"])
