"""Speed marks against a serial program. The programs sleep, so the ratios are far apart."""

import json
import sqlite3

import pytest
from programs import mpi_program, mpi_task, serial_program, serial_task

HEADERS = "#include <stdio.h>\n#include <unistd.h>\n"
SPEED = {"by": "serial", "program": "serial.c", "scale": {"1.5": "0%", "3": "100%"}}


def sleeper(milliseconds, printed="argv[1]"):
    return HEADERS + serial_program(f"usleep({milliseconds} * 1000); puts({printed});")


def add_task(course, serial, reference=0, speed=SPEED):
    test = {"name": "t", "points": 4, "args": "ok", "speed": speed, "expect": {"regex": "^ok$"}}
    course.add_task(serial_task(), [test], reference={"answer.c": sleeper(reference)})
    return course.write({"testcases/task/serial.c": serial, "testcases/task/serial.py": ""})


def test_the_class_is_held_against_one_timing_of_the_serial_program(course):
    add_task(course, sleeper(400))
    rows = [f"{ms},Sample,{course.hand_in({'answer.c': sleeper(ms)})}" for ms in (0, 400)]
    course.write({"roster.csv": "\n".join(["id,name,repo", *rows])})
    assert course.run("grade", "task", "--roster", course.root / "roster.csv").status == 0
    fast, slow = course.run("export", "task", "--format", "json").json["students"]
    assert (fast["score"], slow["score"], slow["verdict"]) == (4, 0, "too_slow")
    assert "over the serial program" in slow["message"]
    database = sqlite3.connect(course.root / ".pargrade" / "state.db")
    facts = [json.loads(text) for (text,) in database.execute("SELECT facts FROM evidence")]
    timings = [one["timing"] for one in facts if "timing" in one]
    (serial,) = [timing["seconds"] for timing in timings if "serial_seconds" not in timing]
    assert [timing["serial_seconds"] for timing in timings if "rounds" in timing] == [serial] * 2
    assert course.run("report", "task", "-o", course.folder / "pages").status == 0
    assert ">Serial program<" in (course.folder / "pages/students/400.html").read_text()


@pytest.mark.parametrize(
    "serial, reference, words",
    [
        (sleeper(60, '"secret"'), 0, "serial.c fails this run (wrong answer)"),
        (serial_program("__builtin_trap();"), 0, "serial.c fails this run (runtime error)"),
        ("int main(", 0, "serial.c"),
        (sleeper(0), 0, "too little to time"),
        (sleeper(150), 150, "the reference itself"),
    ],
    ids=["wrong", "crashes", "does not build", "too quick", "out of reach"],
)
def test_a_fault_of_the_task_leaves_the_score_open(course, serial, reference, words):
    result = add_task(course, serial, reference).test({"answer.c": sleeper(150)})
    assert (result["verdict"], result["score"]) == ("internal_error", None)
    assert words in result["message"] and "secret" not in result["message"]


def test_the_serial_program_need_not_keep_the_rules_of_the_parallel_one(course):
    test = {
        "name": "t",
        "require": ["MPI_Barrier"],
        "speed": {**SPEED, "scale": {"0": "0%", "0.01": "100%"}},
        "expect": [{"regex": "^ok$", "rank": "each"}, {"reference": True}],
    }
    answer = {"answer.c": mpi_program('MPI_Barrier(MPI_COMM_WORLD); puts("ok");')}
    course.add_task(mpi_task(), [test], reference=answer)
    result = course.write({"testcases/task/serial.c": sleeper(150, '"ok"')}).test(answer)
    assert result["verdict"] == "passed", result


def test_a_kit_has_neither_the_serial_program_nor_its_marks(course):
    kit = course.folder / "kit"
    outcome = add_task(course, sleeper(100)).run("kit", "task", "-o", kit)
    assert outcome.status == 0 and "against a serial program" in outcome.output + outcome.errors
    assert "speed" not in (kit / "task.pargrade/testcases/task/tests.yaml").read_text()
    assert not list(kit.rglob("serial.c"))


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"program": None}, '"program"'),
        ({"program": "serial.py"}, "must end in .c, .cpp or .cc"),
        ({"program": "cereal.c"}, "cereal.c"),
        ({"program": {"program": "serial.c"}}, "it gets the test's args"),
        ({"by": "efficiency"}, "program goes with `by: serial`"),
        ({"scale": {"1": "100%", "2": "0%"}}, "a higher measure is faster"),
    ],
)
def test_a_slip_in_the_keys_is_named(course, changes, words):
    outcome = add_task(course, sleeper(0), speed={**SPEED, **changes}).run("verify")
    assert outcome.status == 2 and "tests.yaml:" in outcome.errors and words in outcome.errors
