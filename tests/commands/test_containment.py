"""Bounded misbehaviour, through the whole grader, against this test's own files and servers."""

import json
import socket
import uuid
from pathlib import Path

import pytest
from programs import mpi_program, mpi_task, serial_program, serial_task

PRINTS_OK = [{"regex": "^ok$"}]
FORKS = "for (int i = 0; i < 2000; i++) if (fork() == 0) { sleep(20); _exit(0); } sleep(20);"


def one_test(course, task, **test):
    course.add_task(task, [{"name": "t", "expect": PRINTS_OK, **test}])


@pytest.fixture(params=["default", "watchdog"])
def limiter(request):
    return {"PARGRADE_LIMITER": None if request.param == "default" else request.param}


@pytest.mark.parametrize(
    "body, verdict, said",
    [
        (
            "volatile char *p = malloc(100 << 20); "
            "for (int i = 0; i < 100 << 20; i += 4096) p[i] = 1; sleep(20);",
            "memory_limit",
            "160 MiB",
        ),
        (FORKS, "runtime_error", "processes"),
        (
            'for (int i = 0; i < 1 << 24; i++) puts("more and more and more");',
            "output_limit",
            "1 MiB",
        ),
        (
            'FILE *f = fopen("big", "w"); '
            'for (int i = 0; i < 1 << 24; i++) fputs("12345678", f); sleep(20);',
            "output_limit",
            "disk",
        ),
    ],
    ids=["memory", "forks", "output", "disk"],
)
def test_each_limit_holds_for_all_ranks_together(course, limiter, body, verdict, said):
    one_test(course, mpi_task(memory="160MiB", output="1MiB", disk="8MiB", processes=100), ranks=2)
    result = course.test({"answer.c": mpi_program(body)}, env=limiter)
    assert (result["verdict"], result["score"]) == (verdict, 0)
    assert said in result["message"] and len(result["message"]) < 2000


def processes_named(name):
    found = []
    for path in Path("/proc").glob("[0-9]*/comm"):
        try:
            found += [path] if path.read_text().strip() == name else []
        except OSError:
            pass
    return found


def test_a_child_that_leaves_its_group_does_not_outlive_the_run(course):
    name = uuid.uuid4().hex[:12]
    body = f"""prctl(PR_SET_NAME, "{name}");
if (fork() == 0) {{ setsid(); if (fork() == 0) sleep(30); _exit(0); }} puts("ok");"""
    one_test(course, mpi_task(), ranks=2)
    result = course.test({"answer.c": "#include <sys/prctl.h>\n" + mpi_program(body)})
    assert result["verdict"] == "passed"
    assert processes_named(name) == []


def test_one_students_forking_leaves_the_other_alone(course):
    one_test(course, mpi_task(processes=100), ranks=2)
    bodies = {"forks": FORKS, "works": 'usleep(300000); puts("ok");'}
    rows = [
        f"{who},Sample,{course.hand_in({'answer.c': mpi_program(body)})}\n"
        for who, body in bodies.items()
    ]
    course.write({"roster.csv": "id,name,repo\n" + "".join(rows)})
    assert course.run("grade", "task", "--roster", course.root / "roster.csv", "-j", 2).status == 0
    students = course.run("export", "task", "--format", "json").json["students"]
    assert [student["verdict"] for student in students] == ["runtime_error", "passed"]


def test_neither_the_course_nor_the_environment_nor_the_network_is_in_reach(course):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        body = f"""
struct sockaddr_in to = {{AF_INET, htons({server.getsockname()[1]}), {{htonl(INADDR_LOOPBACK)}}}};
if (connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&to, sizeof to) == 0)
    puts("network");
else if (access("{course.root}/testcases/task/tests.yaml", F_OK) == 0) puts("course");
else if (getenv("SAMPLE_SECRET")) puts("environment");
else puts("ok");"""
        one_test(course, serial_task())
        source = {"answer.c": "#include <arpa/inet.h>\n" + serial_program(body)}
        assert course.test(source, env={"SAMPLE_SECRET": "1"})["verdict"] == "passed"
        with pytest.raises(BlockingIOError):
            server.accept()
        # The same program does get through when there is no sandbox, so the check can fail.
        assert "network" in course.test(source, "--no-sandbox")["message"]


@pytest.mark.parametrize("target", ["getppid()", "-1"])
def test_signalling_the_supervisors_is_the_students_failure(course, target):
    one_test(course, mpi_task(timeout="2s"), ranks=2)
    body = f"MPI_Barrier(MPI_COMM_WORLD); kill(1, SIGKILL); kill({target}, SIGKILL);"
    result = course.test({"answer.c": mpi_program(body)})
    assert (result["verdict"], result["score"]) == ("runtime_error", 0)


@pytest.mark.parametrize(
    "spoil",
    [
        "for (int fd = open(path, O_WRONLY), i = 0; i < 20000; i++) "
        "{ int junk = rand(); write(fd, &junk, 4); }",
        "unlink(path); mkfifo(path, 0600);",
        'unlink(path); symlink("/dev/zero", path);',
        r'dprintf(open(path, O_WRONLY | O_APPEND), "{\"event\":\"e\",\"amount\":%.17g}\n", '
        "1.7976931348623157e308);",
    ],
    ids=["junk", "fifo", "link", "largest-number"],
)
def test_spoiling_the_records_gains_nothing_and_breaks_nothing(course, spoil):
    body = f"""MPI_Finalize(); char path[200];
for (int i = 0; i < 2; i++) {{
    snprintf(path, sizeof path, "%s/rank-%d%s", getenv("PARGRADE_PROBE"), rank, i ? ".events" : "");
    {spoil}
}}
puts("no"); _exit(0);"""
    one_test(course, mpi_task(), ranks=2)
    result = course.test({"answer.c": mpi_program(body)})
    assert (result["verdict"], result["score"]) == ("wrong_answer", 0), result["message"]


def test_removing_the_records_does_not_turn_a_failure_into_our_fault(course):
    one_test(course, mpi_task(require=["MPI_Send"]), ranks=2)
    body = """MPI_Barrier(MPI_COMM_WORLD);
system("rm -rf $PARGRADE_PROBE/* ../log/*");
MPI_Barrier(MPI_COMM_WORLD);"""
    result = course.test({"answer.c": mpi_program(body)})
    assert result["score"] == 0


@pytest.mark.parametrize("make", ['symlink("/etc/passwd", "out.txt");', 'mkfifo("out.txt", 0600);'])
def test_an_output_file_that_is_no_file_is_not_followed(course, make):
    one_test(course, serial_task(), expect=[{"file": "out.txt", "regex": ":"}])
    result = course.test({"answer.c": serial_program(make)})
    assert result["verdict"] == "wrong_answer"
    assert "not a regular file" in result["message"]


def test_terminal_escapes_are_shown_as_text(course):
    event = json.dumps(json.dumps({"event": "finding", "text": "\x1b[2Jforged"}))
    body = f"""puts("\\033[2Jout"); fputs("\\033]0;title\\a", stderr); fopen("\\033[2Jname", "w");
if (argc > 1) dprintf(open(getenv("PARGRADE_EVENTS"), O_WRONLY | O_CREAT, 0600), "%s\\n", {event});
return 1;"""
    tests = [
        {"name": "plain", "expect": PRINTS_OK + [{"file": "x", "regex": "."}]},
        {"name": "forged", "args": ["x"], "expect": []},
    ]
    course.add_task(serial_task(), tests)
    outcome = course.run("test", "task", course.hand_in({"answer.c": serial_program(body)}))
    assert "\x1b" not in outcome.output and "\a" not in outcome.output
    assert "\\x1b]0;title" in outcome.output and "\\x1b[2Jforged" in outcome.output
