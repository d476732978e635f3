"""Help, bad calls, exit statuses, terminals, and the commands `test`, `verify` and `doctor`."""

import contextlib
import fcntl
import os
import pty
import re
import shlex
import struct
import termios

import pytest
from classroom import BROKEN, CRASHING, RIGHT, TESTS, WRONG, answer, path_without
from courses import SOURCE, environment, pargrade, write_files

COMMANDS = re.findall(r"^  ([a-z]+)  ", pargrade("--help").output, re.M)
SECOND = {**TESTS[0], "name": "second", "hidden": True, "points": 5}


@pytest.mark.parametrize("command", COMMANDS)
def test_help_has_examples_that_parse_and_flags_that_the_manual_knows(command, tmp_path):
    outcome = pargrade(command, "--help", cwd=tmp_path)
    assert outcome.status == 0 and outcome.output == pargrade("help", command).output
    assert f"\n  {command} " in pargrade("--help").output
    manual = "".join(page.read_text() for page in SOURCE.glob("docs/*.md"))
    for flag in re.findall(r"--[a-z-]+", outcome.output):
        assert flag in manual
    examples = outcome.output.split("Examples:\n")[1].splitlines()
    assert len(examples) >= 2
    for example in examples:
        words = shlex.split(example.split("pargrade ", 1)[1].split(">")[0], comments=True)
        # A call that parses gets as far as looking for the course.
        tried = pargrade(*words, "-C", tmp_path / "no-course")
        if words == ["init"]:  # it makes the course
            assert tried.status == 0 and "no-course" in tried.output
        elif command == "init":  # it takes FOLDER or -C but not both
            assert tried.status == 2 and "without -C" in tried.errors
        else:
            assert tried.status == 2 and "no-course" in tried.errors


def test_version():
    assert re.fullmatch(r"pargrade \d+\.\d+\.\d+\n", pargrade("--version").output)


@pytest.mark.parametrize(
    "words, complaint",
    [
        ("grde task", 'did you mean "grade"'),
        ("grade", "too few arguments"),
        ("grade task more", "too many arguments"),
        ("grade tsak", 'did you mean "task"'),
        ("grade task --rooster x", 'did you mean "--roster"'),
        ("grade task --roster", "needs a value"),
        ("grade task --roster none.csv", "none.csv"),
        ("grade task --roster scaffolds", "not a regular file"),
        ("grade task -j 0", "from 1 to"),
        ("grade task -jx", "from 1 to"),
        ("--json test task x", "after its name"),
        ("test task none.c", "none.c does not exist"),
        ("test task scaffolds --json=yes", "takes no value"),
        ("test task scaffolds --only nope", "its tests are twice"),
        ("export task --format xml", "use json, csv, canvas"),
        ("pick task one", "not been graded"),
        ("verify", "no reference"),
    ],
)
def test_a_bad_call_exits_with_2(room, words, complaint):
    outcome = room.run(*words.split())
    assert (outcome.status, outcome.output) == (2, "") and complaint in outcome.errors


def test_no_command_and_no_course_are_bad_calls(tmp_path):
    assert pargrade().status == 2
    assert pargrade("grade", "task", cwd=tmp_path).status == 2


def test_a_bad_course_file_stops_grade_before_any_fetch(room):
    room.enrol(one=RIGHT)
    room.set_task(timeuot="1s")
    assert re.search(r"task\.yaml:1:\d+: unknown key", room.grade(status=2).errors)
    assert not room.state.exists()


def test_the_course_is_found_from_a_folder_inside_it(room):
    folder = write_files(room.root / "a/b", RIGHT)
    outcome = pargrade("test", "task", "answer.c", cwd=folder)
    assert outcome.status == 0 and outcome.output.endswith("score: 10 of 10\n")


def test_test_exits_with_1_for_a_students_failure(room):
    for files in (WRONG, BROKEN, {"README.md": ""}):
        result = room.test(files)
        assert (result["status"], result["score"]) == (1, 0)


@pytest.mark.parametrize("flags", [["--visible"], ["--only", "twice"]])
def test_a_partial_self_test_never_reads_as_full_marks(room, flags):
    room.set_task([*TESTS, SECOND])
    result = room.test(RIGHT, *flags)
    assert (result["status"], result["verdict"], result["complete"]) == (3, "skipped", False)
    assert (result["score"], result["earned"], result["max_score"]) == (None, 10, 15)
    text = room.run("test", "task", room.hand_in(RIGHT), *flags).output
    assert "incomplete: 10 of 15 points so far, 1 run not judged\npoints not tested: " in text
    assert "twice" in text and SECOND["name"] not in text
    assert room.test(WRONG, *flags)["status"] == 1


def variant(files, declaration=""):
    return declaration + files["answer.c"]


def test_verify_holds_variants_to_what_they_declare(room):
    sound = {
        **RIGHT,
        "wrong/any.c": variant(BROKEN),
        "wrong/half.c": variant(WRONG, "// expect: wrong_answer\n// says: 42\n"),
    }
    room.set_task(reference=sound)
    outcome = room.run("verify")
    assert outcome.status == 0 and "3 ok, 0 failed" in outcome.output
    unsound = {
        "wrong/passes.c": variant(RIGHT),
        "wrong/other.c": variant(CRASHING, "// expect: timeout\n"),
        "wrong/silent.c": variant(WRONG, "// expect: wrong_answer\n// says: absent\n"),
    }
    room.set_task(reference=unsound)
    outcome = room.run("verify", "task", "--allow-skipped")
    assert outcome.status == 1 and "3 ok, 3 failed" in outcome.output
    for said in ("expected a failure, got passed", "expected timeout, got runtime_error", "absent"):
        assert said in outcome.output


def test_verify_shows_why_a_reference_fails(room):
    room.set_task(reference=WRONG)
    outcome = room.run("verify")
    assert outcome.status == 1 and "expected passed, got wrong_answer" in outcome.output
    assert "^42$" in outcome.output


def test_verify_lists_what_this_machine_cannot_run(room):
    speed = {"by": "speedup", "scale": {"1": "0%", "2": "100%"}}
    wide = {**TESTS[0], "name": "wide", "threads": 1024, "speed": speed}
    room.set_task([*TESTS, wide], reference=RIGHT, uses=["openmp"])
    assert room.run("verify").status == 3
    outcome = room.run("verify", "--allow-skipped")
    assert outcome.status == 0 and re.search("wide.* skipped", outcome.output)


def test_doctor_on_a_sound_machine(room):
    outcome = room.run("doctor")
    assert outcome.status == 0 and "bubblewrap" in outcome.output
    assert re.search(r"ok +task +1 of 1 runs can be graded here", outcome.output)


def test_doctor_names_a_missing_mpi_and_a_bad_task(room, tmp_path):
    room.set_task(uses=["mpi"])
    outcome = room.run("doctor", env={"PARGRADE_MPI": tmp_path})
    assert "lacks mpicc" in outcome.output and not re.search("ok +task", outcome.output)
    result = room.test(RIGHT, env={"PARGRADE_MPI": tmp_path})
    assert (result["status"], result["score"]) == (3, None)
    room.set_task(timeuot="1s")
    outcome = room.run("doctor")
    assert outcome.status == 3 and "timeuot" in outcome.output


def test_without_bubblewrap_nothing_runs_unless_the_flag_says_so(room, tmp_path):
    settings = {"PATH": path_without(tmp_path / "bin", "bwrap")}
    outcome = room.run("doctor", env=settings)
    assert outcome.status == 3 and "apt install bubblewrap" in outcome.output
    mark = tmp_path / "mark"
    marking = answer(f'int creat(const char *, unsigned); creat("{mark}", 0600); return 2 * n;')
    assert room.test(marking)["score"] == 10 and not mark.exists()
    result = room.test(marking, env=settings)
    assert (result["status"], result["verdict"]) == (3, "internal_error") and not mark.exists()
    assert "--no-sandbox" in result["message"]
    assert room.test(marking, "--no-sandbox", env=settings)["score"] == 10 and mark.exists()


def on_a_terminal(room, *words, **settings):
    screen, device = pty.openpty()
    fcntl.ioctl(device, termios.TIOCSWINSZ, struct.pack("4H", 24, 60, 0, 0))
    settings = environment(**{"TERM": "xterm", "NO_COLOR": None, **settings})
    shown = b""
    with room.started(*words, stdout=device, stderr=device, env=settings) as process:
        os.close(device)
        with contextlib.suppress(OSError), open(screen, "rb", 0) as reader:
            while piece := reader.read(4096):
                shown += piece
        assert process.wait() == 0
    return shown.decode().replace("\r\n", "\n")


def test_progress_and_colour_on_a_terminal_only(room):
    room.enrol(**{f"s{n}": answer(f"usleep(40000{n}); return 2 * n;") for n in range(2)})
    room.enrol(broken=BROKEN)
    shown = on_a_terminal(room, "grade", "task", "--roster", room.roster, "-j1")
    assert re.search(r"\rgrading: \d of 3, about .* left", shown)
    assert "\033[32mpassed\033[0m" in shown
    for settings in ({"NO_COLOR": "1"}, {"TERM": "dumb"}):
        assert "\033" not in on_a_terminal(room, "grade", "task", **settings)
    table = on_a_terminal(room, "grade", "task", NO_COLOR="1").split("\r")[-1].split("\n\n")[0]
    assert max(map(len, table.splitlines())) == 60
    assert "\033" not in on_a_terminal(room, "export", "task")
    piped = room.grade(env={"TERM": "xterm", "NO_COLOR": None})
    assert not re.search("[\033\r]", piped.output + piped.errors)
