"""`grade` and `pick`: verdicts, the roster, and doing no work twice."""

import shutil

from classroom import BROKEN, CRASHING, ENDLESS, RIGHT, TESTS, WRONG, answer
from classroom import nothing_can_run, path_without
from courses import write_files


def test_a_class_with_every_kind_of_student(room):
    room.set_task(timeout="1s")
    room.enrol(right=RIGHT, wrong=WRONG, broken=BROKEN, crashing=CRASHING, endless=ENDLESS)
    room.enrol(empty=None, other={"README.md": "soon"})
    room.list("absent", "")
    table = room.grade().output
    assert {k: (r["verdict"], r["score"]) for k, r in room.results().items()} == {
        "right": ("passed", 10),
        "wrong": ("wrong_answer", 0),
        "broken": ("compile_error", 0),
        "crashing": ("runtime_error", 0),
        "endless": ("timeout", 0),
        "empty": ("missing", 0),
        "other": ("missing", 0),
        "absent": ("missing", 0),
    }
    assert [line.split()[0] for line in table.splitlines()[:9]] == ["id", *room.rows]
    assert "8 students: 1 passed, 1 wrong answer" in table and "mean 1.25 of 10" in table


def test_identical_hand_ins_are_built_and_run_once(room):
    room.enrol(**{f"s{n}": {**RIGHT, "README.md": f"by {n}"} for n in range(5)})
    room.grade("-j", 4)
    assert set(room.column("score").values()) == {10}
    assert [number for number, _ in room.evidence()] == [1, 2]


def test_new_expectations_points_and_dates_run_nothing(room, tmp_path):
    room.enrol(right=RIGHT, wrong=WRONG)
    room.grade()
    before = room.evidence()
    room.set_task([{"name": "twice", "points": 4, "expect": [{"regex": "^21$"}]}])
    room.configure(tasks={"task": {"due": "2020-01-01"}})
    room.grade(env=nothing_can_run(tmp_path / "bin"))
    assert room.column("score") == {"right": 0, "wrong": 4}
    assert room.column("late") == {"right": True, "wrong": True}
    assert room.evidence() == before


def test_a_deleted_cache_costs_builds_but_no_run(room):
    room.enrol(right=RIGHT, wrong=WRONG)
    room.grade()
    runs = room.runs()
    shutil.rmtree(room.state / "cache")
    room.set_task([{"name": "twice", "points": 4, "expect": [{"regex": "^21$"}]}])
    room.grade()
    assert room.column("score") == {"right": 0, "wrong": 4}
    assert len(runs) == 2 and room.runs() == runs


def test_a_program_that_was_cleaned_out_of_the_cache_is_built_again(room):
    room.enrol(right=RIGHT)
    room.grade()
    (program,) = room.state.glob("cache/*/program")
    program.unlink()
    room.set_task([{**TESTS[0], "args": ["new"]}])
    room.grade()
    assert room.column("score") == {"right": 10}


def test_an_internal_error_is_no_zero_and_is_tried_again(room, tmp_path):
    room.enrol(right=RIGHT, broken=BROKEN)
    outcome = room.grade(env={"PATH": path_without(tmp_path / "bin", "bwrap")}, status=3)
    assert "2 x bwrap is not in the PATH" in outcome.output and "not a zero" in outcome.output
    assert room.column("score") == {"right": None, "broken": None}
    assert room.evidence() == []
    room.grade()
    assert room.column("verdict") == {"right": "passed", "broken": "compile_error"}


def test_work_without_a_sandbox_is_marked_and_not_reused(room):
    room.enrol(right=RIGHT)
    assert "with all your rights" in room.grade("--no-sandbox").errors
    assert room.column("unsandboxed") == {"right": True}
    room.grade()
    assert room.column("unsandboxed") == {"right": None} and len(room.runs()) == 2


def test_the_roster_is_remembered_and_read_anew(room):
    room.enrol(one=RIGHT, two=WRONG)
    assert "no roster yet" in room.run("grade", "task").errors
    room.grade("--roster", "roster.csv", cwd=room.root)
    first_seen = room.column("first_seen")["two"]
    row = room.rows.pop("two")
    room.enrol(three=RIGHT)
    assert "1 student left the roster (two)" in room.grade(cwd="/").errors
    assert room.column("score") == {"one": 10, "three": 10}
    room.list("two", row[2])
    room.grade("--no-fetch")
    assert room.column("first_seen")["two"] == first_seen


def test_a_vanished_roster_is_taken_as_it_last_read(room):
    room.enrol(one=WRONG)
    room.grade()
    room.roster.unlink()
    room.push("one", RIGHT)
    assert "roster.csv is gone" in room.grade().errors
    assert room.column("score") == {"one": 10}


def test_a_bad_roster_changes_nothing(room):
    room.enrol(one=RIGHT)
    room.grade()
    before = room.results()
    room.roster.write_text("id,repo\none,repos/one\none,repos/one\n")
    assert "roster.csv:3:1" in room.grade(status=2).errors
    assert room.results() == before


def test_a_roster_that_is_a_link_names_the_same_repositories_each_time(room, tmp_path):
    room.enrol(one=RIGHT)
    room.roster.symlink_to(room.roster.rename(tmp_path / "shared.csv"))
    room.grade()
    room.grade()
    assert room.column("score") == {"one": 10}


def test_a_roster_as_a_spreadsheet_saves_it(room):
    room.enrol(one=RIGHT)
    text = "Class list;;\r\nID;Name;Repo\r\n00123;Échantillon Müller;repos\\one\r\n"
    for saved in (text.encode("cp1252"), text.encode("utf-8-sig"), text.encode("utf-16")):
        room.roster.write_bytes(saved)
        assert "Échantillon Müller" in room.grade().output
        assert room.column("score") == {"00123": 10}


def test_the_folder_column_says_where_to_look(room):
    room.enrol(one={"a/answer.c": WRONG["answer.c"], "b/answer.c": RIGHT["answer.c"]})
    room.list("one", "repos/one", folder="b")
    room.grade()
    assert room.column("score") == {"one": 10}


def test_staff_pick_among_candidates(room):
    room.enrol(one={"a/answer.c": WRONG["answer.c"], "b/answer.c": RIGHT["answer.c"]})
    assert "pargrade pick task one\n" in room.grade(status=3).output
    assert room.column("ambiguous") == {"one": True}
    assert room.run("pick", "task", "one").output == "a/answer.c\nb/answer.c\n"
    for words, complaint in [
        (["ome", "b"], 'did you mean "one"'),
        (["one", "c"], "holds no c"),
        (["one", ""], "holds no"),
        (["one", "b", "--clear"], "either"),
    ]:
        outcome = room.run("pick", "task", *words)
        assert outcome.status == 2 and complaint in outcome.errors
    assert room.run("pick", "task", "one", "./b/").status == 0
    assert room.run("export", "task").status == 3
    room.push("one", {"README.md": "later"})
    room.grade()
    assert room.column("score") == {"one": 10} and room.column("picked") == {"one": "b"}
    assert room.run("export", "task").status == 0
    room.run("pick", "task", "one", "--clear")
    room.grade(status=3)
    assert room.column("ambiguous") == {"one": True}
    assert room.sql("SELECT path FROM picks ORDER BY number") == [("b",), (None,)]


def test_the_suggested_pick_is_safe_to_paste(room):
    write_files(room.root / "work", {"a/answer.c": "int a;", "b/answer.c": "int b;"})
    room.list("-o'x; y", "work")
    assert "pargrade pick task -- '-o'\\''x; y'\n" in room.grade(status=3).output
    assert room.run("pick", "task", "--", "-o'x; y", "a").status == 0


def test_every_different_result_is_kept(room):
    room.enrol(one=WRONG)
    room.grade()
    room.grade()
    room.push("one", answer("return n + n;"))
    room.grade()
    kept = room.sql("SELECT first_pass, last_pass, json_extract(result, '$.score') FROM results")
    assert kept == [(1, 2, 0), (3, 3, 10)]
