"""Repeated runs, speed marks, and timeouts beside other work.

The timed programs sleep, so that the ratios are far apart whatever else the machine is doing.
"""

import os
import re
import sqlite3
import subprocess
import sys

import pytest
from programs import mpi_program, mpi_task, serial_program, serial_task

PRINTS_OK = [{"regex": "^ok$"}]
CORES = len(os.sched_getaffinity(0))

TAKES_THEM_AS_THEY_COME = """int first = 0, got;
MPI_Barrier(MPI_COMM_WORLD);
if (rank) MPI_Send(&rank, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
for (int i = 1; !rank && i < size; i++) {
    MPI_Recv(&got, 1, MPI_INT, SOURCE, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    first = first ? first : got;
}
if (first == 1) puts("ok");"""


def test_an_answer_that_depends_on_message_order_is_flaky(course):
    course.add_task(mpi_task(), [{"name": "t", "ranks": 3, "repeat": 12, "expect": PRINTS_OK}])
    source = mpi_program(TAKES_THEM_AS_THEY_COME.replace("SOURCE", "MPI_ANY_SOURCE"))
    result = course.test({"answer.c": source})
    assert (result["verdict"], result["score"]) == ("flaky", 0)
    counts = re.search(
        r"of 12 runs, (\d+) passed, (\d+) wrong answer\nwith timing seed \d+", result["message"]
    )
    assert int(counts[1]) + int(counts[2]) == 12


def test_repeats_that_agree_keep_their_verdict(course):
    course.add_task(mpi_task(), [{"name": "t", "ranks": 3, "repeat": 3, "expect": PRINTS_OK}])
    source = mpi_program(TAKES_THEM_AS_THEY_COME.replace("SOURCE", "i"))
    assert course.test({"answer.c": source})["verdict"] == "passed"
    assert course.test({"answer.c": source.replace("ok", "no")})["verdict"] == "wrong_answer"


def sleeper(milliseconds, word="ok"):
    return {"answer.c": serial_program(f'usleep({milliseconds} * 1000); puts("{word}");')}


def timed_task(course, scale, reference=100, **test):
    speed = {"by": "reference", "scale": scale}
    tests = [{"name": "t", "points": 10, "speed": speed, "expect": PRINTS_OK, **test}]
    course.add_task(serial_task(uses=["openmp"]), tests, reference=sleeper(reference))


def test_speed_marks_follow_the_scale(course):
    timed_task(course, {"1.8": "100%", "2": "40%", "20": "40%", "30": "0%"})
    fast, slow = course.test(sleeper(10)), course.test(sleeper(500))
    assert (fast["verdict"], fast["score"]) == ("passed", 10)
    assert (slow["verdict"], slow["score"], slow["status"]) == ("too_slow", 4, 1)
    assert "times the reference's time" in slow["message"]


def test_wrong_output_earns_no_speed_marks(course):
    timed_task(course, {"2": "100%", "4": "0%"})
    result = course.test(sleeper(0, "no"))
    assert (result["verdict"], result["score"]) == ("wrong_answer", 0)


@pytest.mark.skipif(CORES < 2, reason="a program cannot tell that it is timed on one core of one")
def test_skipping_the_work_only_when_timed_is_seen(course):
    timed_task(course, {"2": "100%", "4": "0%"})
    body = "unsigned long cores[16] = {0}; syscall(SYS_sched_getaffinity, 0, sizeof cores, cores);"
    body += "int n = 0; for (int i = 0; i < 16; i++) n += __builtin_popcountl(cores[i]);"
    source = "#include <sys/syscall.h>\n" + serial_program(body + 'puts(n > 1 ? "ok" : "no");')
    result = course.test({"answer.c": source})
    assert result["verdict"] == "wrong_answer"
    assert "when it was timed" in result["message"]


def test_too_few_cores_skip_the_timing(course):
    timed_task(course, {"2": "100%", "4": "0%"}, threads=CORES + 1)
    result = course.test(sleeper(0))
    assert (result["verdict"], result["score"], result["status"]) == ("skipped", None, 3)
    assert f"needs {CORES + 1} cores" in result["message"]
    assert course.test(sleeper(0, "no"))["verdict"] == "wrong_answer"


@pytest.mark.skipif(CORES < 2, reason="needs two cores")
def test_speed_up_is_measured_from_one_thread(course):
    speed = {"by": "speedup", "scale": {"1.5": "0%", "2": "100%"}}
    tests = [{"name": "t", "threads": 2, "points": 2, "speed": speed, "expect": PRINTS_OK}]
    course.add_task(serial_task(uses=["openmp"]), tests)
    scales = course.test(sleeper('(*getenv("OMP_NUM_THREADS") == 49 ? 300 : 40)'))
    assert (scales["verdict"], scales["score"]) == ("passed", 2)
    serial = course.test(sleeper(200))
    assert (serial["verdict"], serial["score"]) == ("too_slow", 0)


@pytest.fixture
def one_crowded_core():
    core = {min(os.sched_getaffinity(0))}

    def confine():
        os.sched_setaffinity(0, core)

    spin = "import time\nend = time.time() + 120\nwhile time.time() < end: pass"
    hogs = [subprocess.Popen([sys.executable, "-c", spin], preexec_fn=confine) for _ in range(2)]
    yield confine
    for hog in hogs:
        hog.kill()
        hog.wait()


def burner(seconds):
    work = f'while (clock() < {seconds} * CLOCKS_PER_SEC); puts("ok");'
    return {"answer.c": "#include <time.h>\n" + serial_program(work)}


def test_time_lost_to_other_processes_is_not_the_students(course, one_crowded_core):
    course.add_task(serial_task(timeout="1s"), [{"name": "t", "expect": PRINTS_OK}])
    assert course.test(burner(0.7), preexec_fn=one_crowded_core)["verdict"] == "passed"


def test_a_timeout_under_contention_counts_but_is_not_kept(course, one_crowded_core):
    course.add_task(serial_task(timeout="300ms"), [{"name": "t", "expect": PRINTS_OK}])
    hangs = {"answer.c": burner(0.05)["answer.c"].replace('puts("ok")', "pause()")}
    course.write({"roster.csv": f"id,name,repo\n1,Sample,{course.hand_in(hangs)}\n"})
    graded = course.run(
        "grade", "task", "--roster", course.root / "roster.csv", preexec_fn=one_crowded_core
    )
    assert graded.status == 0 and "timeout" in graded.output
    database = sqlite3.connect(course.root / ".pargrade" / "state.db")
    kept = [facts for (facts,) in database.execute("SELECT facts FROM evidence")]
    assert kept and not any('"timeout"' in facts for facts in kept)
