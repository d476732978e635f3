"""The reference is the control: a run that it fails too costs no student a point."""

import json
import os

import pytest
from classroom import CRASHING, RIGHT, TESTS, WRONG, answer
from kit_tasks import WRONG as WRONG_TEXT
from kit_tasks import add_plain, make_kit, self_test
from courses import write_files
from programs import mpi_program, mpi_task, serial_program, serial_task
from tiny_tasks import assert_verdict, by_test

REFERENCE = answer("return n * 2 + 0 * 987654;")
PRINTS_OK = [{"regex": "^ok$"}]


def with_table(room, table, **test):
    tests = [*TESTS, {"name": "table", "points": 5, "expect": {"table": "t.txt"}, **test}]
    room.set_task(tests, reference=REFERENCE)
    return room.write({"testcases/task/t.txt": table})


def test_a_wrong_number_in_the_table_is_the_tasks_fault(room):
    with_table(room, "43\n").enrol(right=RIGHT, crashing=CRASHING, lucky=answer("return 43;"))
    room.grade(status=3)
    runs = {student: by_test(result) for student, result in room.results().items()}
    for student in ("right", "crashing"):
        words = "reference fails this run (wrong answer)", "expected 43, got 42"
        assert_verdict(runs[student]["table"], "internal_error", *words)
    assert_verdict(runs["crashing"]["twice"], "runtime_error")
    assert_verdict(runs["lucky"]["table"], "passed")
    room.write({"testcases/task/t.txt": "42\n"}).grade()
    assert room.column("score") == {"right": 15, "crashing": 0, "lucky": 0}


def test_another_label_in_the_foot_is_the_tasks_fault(room):
    with_table(room, "total: 42\n")
    room.write({"scaffolds/task/foot.c": 'int main(void) { printf("sum: %d\\n", twice(21)); }'})
    assert_verdict(by_test(room.test(RIGHT))["table"], "internal_error", '"total:"', '"sum:"')


def test_a_checker_that_rejects_the_reference_is_the_tasks_fault(room):
    room.set_task([{"name": "t", "expect": {"checker": "no.sh"}}], reference=REFERENCE)
    room.write({"testcases/task/no.sh": "exit 43"})
    assert_verdict(room.test(RIGHT), "internal_error", "the checker rejected it")


def test_the_reference_runs_only_after_a_failure_and_once_for_the_class(room):
    def runs():
        return len(room.sql("SELECT key FROM evidence WHERE facts LIKE '%\"ranks\":%'"))

    room.set_task(reference=answer("static volatile int two = 2; return two * n;"))
    room.enrol(right=RIGHT)
    room.grade()
    assert runs() == 1
    room.enrol(a=WRONG, b=answer("return 1;"), c=CRASHING)
    room.grade()
    assert runs() == 1 + 3 + 1
    assert room.column("score") == {"right": 10, "a": 0, "b": 0, "c": 0}


@pytest.mark.parametrize("failing", [WRONG, CRASHING], ids=["wrong", "crashing"])
def test_a_reference_that_does_not_build_vouches_for_no_failure(room, failing):
    room.set_task(reference=answer("return secret_name;"))
    result = room.test(failing)
    assert_verdict(result, "internal_error", "reference does not build")
    assert "secret_name" not in json.dumps(result)
    assert_verdict(room.test(RIGHT), "passed")


def test_a_ban_that_the_reference_breaks_too_is_the_tasks_fault(room):
    banned = answer("usleep(1); return 2 * n;")
    room.set_task(reference=banned, forbid=["usleep"])
    assert_verdict(room.test(banned), "internal_error", "reference")
    room.set_task(reference=RIGHT, forbid=["usleep"])
    assert_verdict(room.test(banned), "rule_violation")


def test_a_reference_that_disagrees_with_itself_is_no_standard(course):
    clock = "struct timespec t; clock_gettime(CLOCK_MONOTONIC, &t);"
    clock += 'printf("%ld %ld\\n", t.tv_sec, t.tv_nsec);'
    solution = {"answer.c": "#include <time.h>\n" + serial_program(clock)}
    tests = [{"name": "t", "expect": {"reference": True}}]
    course.add_task(serial_task(), tests, reference=solution)
    alike = {"answer.c": solution["answer.c"].replace("%ld %ld", "%ld  %ld")}
    assert_verdict(course.test(alike), "internal_error", "fails this run (wrong answer)")


def test_a_flaky_reference_makes_nobody_flaky(course):
    body = 'if (!rank) puts(getenv("PARGRADE_PERTURB") ? "no" : "ok");'
    solution = {"answer.c": mpi_program(body)}
    tests = [{"name": "t", "ranks": 2, "repeat": 2, "expect": PRINTS_OK}]
    course.add_task(mpi_task(), tests, reference=solution)
    assert_verdict(course.test(solution), "internal_error", "fails this run (flaky)")


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="needs two cores")
def test_a_speed_up_that_the_reference_misses_too_costs_nothing(course):
    sleeper = {"answer.c": serial_program('usleep(200000); puts("ok");')}
    speed = {"by": "speedup", "scale": {"100": "0%", "200": "100%"}}
    tests = [{"name": "t", "threads": 2, "speed": speed, "expect": PRINTS_OK}]
    course.add_task(serial_task(uses=["openmp"]), tests, reference=sleeper)
    assert_verdict(course.test(sleeper), "internal_error", "fails this run (too slow)")


@pytest.mark.parametrize("hidden", [False, True])
def test_students_never_read_what_the_reference_got_wrong(room, hidden):
    with_table(room, "13579\n", hidden=hidden).enrol(one=RIGHT)
    room.grade(status=3)
    room.run("report", "task", "-o", room.folder / "pages")
    assert "expected 13579" in (room.folder / "pages/staff/one.html").read_text()
    assert "13579" not in (room.folder / "pages/students/one.html").read_text()
    for name in ("gradescope", "autolab"):
        exported = room.run("export", "task", "--format", name, "--student", "one")
        assert exported.output and "13579" not in exported.output
    assert ("13579" in json.dumps(room.test(RIGHT))) == (not hidden)


def test_a_kit_has_no_reference_and_its_failures_stand(course):
    kit = write_files(make_kit(add_plain(course)), {"answer.c": WRONG_TEXT})
    assert_verdict(self_test(kit), "wrong_answer", "expected 42, got 22")
