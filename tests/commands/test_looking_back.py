"""`status`, `show`, `grade --preview` and `test --show-output`."""

import re

from classroom import DAY, RIGHT, TESTS, WRONG, answer, nothing_can_run
from programs import mpi_program, mpi_task

HIDDEN = {"name": "secret", "hidden": True, "expect": [{"regex": "^classified$"}]}


def test_a_preview_shows_who_would_move_and_changes_no_result(room):
    room.enrol(falls=RIGHT, rises=WRONG, stays=answer("return 7;"))
    room.grade()
    room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
    before = room.results()
    lines = room.grade("--preview").output.splitlines()
    assert re.fullmatch(r"up +rises +0/10 wrong answer +-> +10/10 passed", lines[0])
    assert re.fullmatch(r"down +falls +10/10 passed +-> +0/10 wrong answer", lines[1])
    assert lines[-1].startswith("1 up, 1 down, 1 unchanged.")
    assert room.results() == before
    room.grade()
    assert room.column("score") == {"falls": 0, "rises": 10, "stays": 0}


def test_a_preview_keeps_its_runs_but_not_its_roster(room, tmp_path):
    room.enrol(one=RIGHT)
    assert "1 newly scored" in room.grade("--preview").output
    assert room.run("export", "task").status == 2
    room.grade("--roster", room.roster, env=nothing_can_run(tmp_path / "tools"))
    assert room.column("score") == {"one": 10}


def test_status_sums_up_and_says_when_something_is_open(room):
    assert room.run("status").output == "task: not graded yet\n"
    assert not room.state.exists()
    room.enrol(one=RIGHT, two=WRONG)
    room.grade()
    settled = room.run("status")
    assert settled.status == 0
    assert "2 students: 1 passed, 1 wrong answer; mean 5.00 of 10" in settled.output
    room.list("lost", "repos/nowhere")
    room.grade(status=3)
    unsettled = room.run("status", "task")
    assert unsettled.status == 3 and "1 student: no score yet" in unsettled.output


def test_show_gives_the_feedback_and_the_history_in_order(room):
    room.enrol(one=RIGHT, other=RIGHT)
    room.grade()
    room.grade()
    room.let_pass(DAY)
    for table in "passes", "results":
        room.sql(f"UPDATE {table} SET time = time - ?", DAY)
    room.push("one", {**WRONG, "notes/\x1b[2Jplan.txt": "x"})
    room.grade()
    output = room.run("show", "one", "--files").output
    feedback, history, files = re.split(r"\n(?:history|files)\n", output)
    assert "^42$" in feedback and "score: 0 of 10" in feedback
    expected = [
        "saw commit .* 1 more time",
        "graded: 10/10 passed",
        "saw commit",
        "0/10 wrong answer",
    ]
    lines = history.splitlines()
    assert len(lines) == 4 and all(re.search(*pair) for pair in zip(expected, lines))
    assert "answer.c" in files and "notes/\\x1b[2Jplan.txt" in files
    assert "other" not in output


def test_show_keeps_hidden_tests_hidden_and_knows_a_slip(room):
    room.set_task(TESTS + [HIDDEN])
    room.enrol(sample=RIGHT)
    room.grade()
    assert "classified" not in room.run("show", "sample").output
    assert "classified" in room.run("show", "sample", "task", "--show-hidden").output
    slip = room.run("show", "smaple")
    assert slip.status == 2 and 'did you mean "sample"' in slip.errors


def test_each_ranks_output_and_ending_can_be_seen_apart(course):
    tests = [{"name": "open", "ranks": 2, "expect": []}, {**HIDDEN, "ranks": 2}]
    course.add_task(mpi_task(), tests)
    body = 'fprintf(rank ? stderr : stdout, "from %d\\n", rank); MPI_Finalize(); return 3 * rank;'
    hand_in = course.hand_in({"answer.c": mpi_program(body)})
    shown, hidden = course.test(hand_in, "--show-output")["runs"]
    assert shown["by_rank"] == [
        {"rank": 0, "exit": 0, "signal": None, "stdout": "from 0\n", "stderr": ""},
        {"rank": 1, "exit": 3, "signal": None, "stdout": "", "stderr": "from 1\n"},
    ]
    assert "by_rank" not in hidden
    text = course.run("test", "task", hand_in, "--show-output").output
    assert "  rank 1: exit code 3\n    stderr| from 1\n" in text
