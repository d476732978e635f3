"""No setting or limit of ours fails a right program, goes unnamed, or turns a check off."""

import os
import resource
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from courses import PARGRADE, SOURCE, Course
from programs import mpi_program, mpi_task, serial_program, serial_task

PRINTS_OK = [{"regex": "^ok$"}]
CORES = sorted(os.sched_getaffinity(0))
RIGHT = {"answer.c": (SOURCE / "tests/data/launch/right.c").read_text()}
USES = "many_gets created allocated dynamic shared files large ports neighbours".split()


@pytest.mark.parametrize("flags", [[], ["--no-shortcuts"], ["--no-sandbox"]])
def test_what_passes_under_plain_mpirun_passes(course, flags):
    cases = [(use, level, 3) for use in USES for level in ("single", "multiple")]
    cases += [("threads", "multiple", 3), ("created", "single", 1)]
    tests = [
        {
            "name": f"{use}-{level}-{ranks}",
            "ranks": ranks,
            "args": [use, level],
            "expect": PRINTS_OK,
        }
        for use, level, ranks in cases
    ]
    course.add_task(mpi_task(), tests)
    runs = course.test(RIGHT, *flags)["runs"]
    assert len(runs) == len(cases)
    assert [(run["label"], run["message"]) for run in runs if run["verdict"] != "passed"] == []


COPIES = """char from = 1, to = 0; long vectors[] = {(long)&to, 1, (long)&from, 1};
for (int call = 0; call < 2; call++) {
    int number = call ? SYS_process_vm_writev : SYS_process_vm_readv;
    printf("%s ", syscall(number, getpid(), vectors, 1, vectors + 2, 1, 0) == 1 ? "own" : "none");
    if (getpid() < 100 && syscall(number, 1, vectors, 1, vectors + 2, 1, 0) < 0) printf("%m ");
}"""


@pytest.mark.parametrize(
    "flags, said",
    [
        ([], "own Operation not permitted own Operation not permitted"),
        (["--no-sandbox"], "none none"),
    ],
)
def test_memory_is_copied_only_within_a_box_and_never_its_inits(course, flags, said):
    course.add_task(serial_task(), [{"name": "t", "expect": [{"regex": f"^{said} ?$"}]}])
    source = "#include <sys/syscall.h>\n" + serial_program(COPIES)
    assert course.test({"answer.c": source}, *flags)["verdict"] == "passed"


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
@pytest.mark.parametrize("call", ["MPI_Win_allocate", "MPI_Win_allocate_shared"])
def test_a_window_beyond_the_memory_limit_is_named_so(course, call, flags):
    course.add_task(mpi_task(), [{"name": "t", "ranks": 2, "memory": "256MiB", "expect": []}])
    size = "1L << 42" if flags else "300 << 20"
    body = (
        f"MPI_Win win; char *base; {call}({size}, 1, MPI_INFO_NULL, MPI_COMM_WORLD, &base, &win);"
    )
    result = course.test({"answer.c": mpi_program(body)}, *flags)
    assert result["verdict"] == "memory_limit" and "limit of 256 MiB" in result["message"]


RESERVE = 'if (posix_fallocate(open("%s", O_CREAT | O_RDWR, 0600), 0, 1L << 40)) return 1;'
REFUSED = {
    "files-exit": ('while (fopen("/dev/null", "r")); return 1;', "runtime_error", "open files"),
    "files-crash": ('for (;;) fgetc(fopen("/dev/null", "r"));', "runtime_error", "open files"),
    "reserve": (RESERVE % "big", "output_limit", "disk limit"),
    "shared": (RESERVE % "/dev/shm/big", "memory_limit", "memory limit"),
    "tidy": (
        'static char block[1 << 20]; int fd = open("big", O_CREAT | O_RDWR, 0600); unlink("big");'
        "while (write(fd, block, sizeof block) > 0); close(fd); return 1;",
        "output_limit",
        "disk limit",
    ),
    "threads": (
        "pthread_t thread; while (!pthread_create(&thread, 0, (void *)pause, 0)); return 1;",
        "runtime_error",
        "processes and threads",
    ),
}


@pytest.mark.parametrize("case", REFUSED)
def test_a_limit_that_refuses_a_request_is_named(course, case):
    body, verdict, limit = REFUSED[case]
    course.add_task(serial_task(), [{"name": "t", "disk": "2MiB", "expect": []}])
    source = "#include <pthread.h>\n" + serial_program(body)
    result = course.test({"answer.c": source}, env={"PARGRADE_LIMITER": "watchdog"})
    assert result["verdict"] == verdict and limit in result["message"]


def test_a_program_that_gets_by_after_a_refusal_passes(course):
    course.add_task(serial_task(), [{"name": "t", "expect": PRINTS_OK}])
    body = RESERVE.replace("return 1", 'puts("ok")') % "big"
    assert course.test({"answer.c": serial_program(body)})["verdict"] == "passed"


def test_the_graders_own_ulimit_is_no_zero(course):
    course.add_task(serial_task(), [{"name": "t", "disk": "512MiB", "expect": []}])
    body = 'return ftruncate(open("big", O_CREAT | O_RDWR, 0600), 300 << 20);'
    source = {"answer.c": serial_program(body)}
    assert course.test(source)["verdict"] == "passed"
    result = course.test(
        source, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (200 << 20,) * 2)
    )
    assert result["verdict"] == "internal_error" and "ulimit -Hf" in result["message"]


@pytest.fixture
def swamped_core():
    def confine():
        os.sched_setaffinity(0, CORES[-1:])

    # Each in a session of its own, as some kernels share a core out among sessions.
    spin = [
        sys.executable,
        "-c",
        "import time\nend = time.time() + 120\nwhile time.time() < end: pass",
    ]
    hogs = []

    def swamp():
        hogs.extend(
            subprocess.Popen(spin, preexec_fn=confine, start_new_session=True) for _ in range(24)
        )
        return confine

    yield swamp
    for hog in hogs:
        hog.kill()
        hog.wait()


def test_a_program_that_never_got_its_time_is_no_zero(course, swamped_core):
    course.add_task(serial_task(timeout="1s"), [{"name": "t", "expect": []}])
    source = {
        "answer.c": "#include <time.h>\n"
        + serial_program("while (clock() < 0.9 * CLOCKS_PER_SEC);")
    }
    course.test(source)
    result = course.test(source, preexec_fn=swamped_core())
    assert result["verdict"] == "internal_error" and "too little of its time" in result["message"]


def verdicts(course, body, **rules):
    tests = [{"name": name, "ranks": 2, "expect": [], **rule} for name, rule in rules.items()]
    course.add_task(mpi_task(), tests)
    return [run["verdict"] for run in course.test({"answer.c": mpi_program(body)})["runs"]]


def test_rules_for_calls_outlast_the_table_of_call_sites(course):
    body = "MPI_Wtick();" + "MPI_Wtime();\n" * 2200 + "MPI_Barrier(MPI_COMM_WORLD); MPI_Wtime();"
    assert verdicts(
        course,
        body,
        early={"require": ["MPI_Wtick"]},
        never={"require": ["MPI_Bcast"]},
        kept={"forbid": ["MPI_Bcast"]},
        late={"forbid": ["MPI_Barrier"]},
    ) == ["passed", "rule_violation", "passed", "skipped"]


def test_a_size_is_not_taken_as_sent_once_the_table_is_full(course):
    body = """static char data[1200];
for (int n = 1; n < 1200; n++)
    MPI_Sendrecv_replace(data, n, MPI_CHAR, !rank, 0, !rank, 0, MPI_COMM_WORLD,
                         MPI_STATUS_IGNORE);"""
    assert verdicts(
        course,
        body,
        seen={"traffic": {"sizes": [5], "max_messages": 2400}},
        unknown={"traffic": {"sizes": [5000]}},
        over={"traffic": {"sizes": [5000], "max_messages": 5}},
    ) == ["passed", "skipped", "rule_violation"]


def test_a_run_whose_events_found_no_room_is_not_passed(course):
    body = 'FILE *events = fopen(getenv("PARGRADE_EVENTS"), "a"); fprintf(events, "%300000s", "");'
    assert verdicts(course, body, plain={}) == ["skipped"]


def timed_task(course, source, **test):
    speed = {"by": "reference", "scale": {"100": "100%", "200": "0%"}}
    tests = [{"name": "t", "speed": speed, "expect": PRINTS_OK, **test}]
    course.add_task(serial_task(uses=["openmp"]), tests, reference=source)


# Only a timed run is confined to one core. It fails if another holds that core's file meanwhile.
HOLDS_ITS_CORE = """unsigned long cores[16] = {0}; char name[999];
syscall(SYS_sched_getaffinity, 0, sizeof cores, cores);
sprintf(name, "%s/%%lu", cores[0]);
if (__builtin_popcountl(cores[0]) == 1 &&
    flock(open(name, O_CREAT | O_RDONLY, 0644), LOCK_EX | LOCK_NB)) return 1;
usleep(500000); puts("ok");"""


@pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")
def test_two_graders_never_time_on_one_core(tmp_path):
    headers = "#include <sys/file.h>\n#include <sys/syscall.h>\n"
    source = {"answer.c": headers + serial_program(HOLDS_ITS_CORE % tmp_path)}
    courses = [Course(tmp_path / name) for name in "abc"]
    for course in courses:
        timed_task(course, source)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda course: course.test(source, "--no-sandbox"), courses))
    assert [result["message"] for result in results if result["verdict"] != "passed"] == []
    assert any(path.name.isdigit() for path in tmp_path.iterdir())


def test_hyperthreads_are_not_timed_as_cores(course, tmp_path):
    unshare = shutil.which("unshare")
    if len(CORES) < 2 or not unshare or subprocess.run([unshare, "-m", "true"]).returncode:
        pytest.skip("needs two cores and a mount namespace")
    (tmp_path / "siblings").write_text(",".join(map(str, CORES)))
    lists = " ".join(f"/sys/devices/system/cpu/cpu{n}/topology/thread_siblings_list" for n in CORES)
    one_core = tmp_path / "one-core"
    mounts = f"for list in {lists}; do mount --bind {tmp_path}/siblings $list; done"
    one_core.write_text(
        f'#!/bin/sh\nexec unshare -m sh -ec \'{mounts}; exec "$@"\' - {PARGRADE} "$@"\n'
    )
    one_core.chmod(0o755)
    source = {"answer.c": serial_program('usleep(100000); puts("ok");')}
    timed_task(course, source, threads=[1, 2])
    one, two = course.test(source, program=one_core)["runs"]
    assert (one["verdict"], two["verdict"]) == ("passed", "skipped")
    assert "needs 2 physical cores and this machine has 1" in two["message"]
