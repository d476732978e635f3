"""Graded classes for the tests of the report, and ways to read its pages."""

import html
import json
import re
import time

from classroom import DAY, Classroom
from git_servers import make_repository

HEAD = "int printf(const char *, ...);\nint cell(int row, int column);\nint atoi(const char *);\n"
FOOT = """int main(int argc, char **argv) {
    int rows = atoi(argv[1]);
    for (int row = 0; row < rows; row++)
        printf("%d %d %d\\n", cell(row, 1), cell(row, 2), cell(row, 3));
}
"""
HIDDEN_ROWS, RESULT_ROWS = ["7719", "7723"], "7727"
STATEMENT = "# Products\n\nWrite `cell`, so that it **multiplies**.\n"
TESTS = [
    {"name": "small", "points": 4, "args": ["3"], "expect": {"table": "small.txt"}},
    {
        "name": "large",
        "points": 4,
        "visibility": "hidden",
        "params": {"rows": HIDDEN_ROWS},
        "args": ["{rows}"],
        "expect": {"reference": True},
    },
    {
        "name": "final",
        "points": 2,
        "visibility": "result",
        "args": [RESULT_ROWS],
        "expect": {"reference": True},
    },
]


def cell(body, before=""):
    return {"answer.c": f"{before}int cell(int row, int column) {{\n    {body}\n}}\n"}


RIGHT = cell("return row * column;")
REFERENCE = cell("return column * row; /* the secret solution */")
ADDS = cell("return row == 2 && column == 3 ? 5 : row * column;")
FAILS_WHEN_LARGE = cell("return row == 7000 ? -424242 : row * column;")

MARKUP = "<img src=x onerror=alert(1)>\"'</script><script>alert(2)</script>"


def enrol(room, student, files, name=""):
    """The id may be anything, so the repository is named by its number."""
    folder = f"repos/{len(room.rows)}"
    make_repository(room.root / folder, files)
    room.list(student, folder, name)


def products(folder, tests=TESTS):
    room = Classroom(folder)
    room.add_task(
        {
            "title": "Products",
            "language": "c",
            "head": "head.c",
            "foot": "foot.c",
            "submit": "answer.c",
        },
        tests,
        scaffold={"head.c": HEAD, "foot.c": FOOT, "README.md": STATEMENT},
        testcases={"small.txt": "0 0 0\n1 2 3\n2 4 6\n"},
        reference=REFERENCE,
    )
    return room


def mixed_class(folder):
    """Every student's text has something that no other's has."""
    room = products(folder)
    crash = "return *(volatile int *)0;"
    helper = "static int pick(volatile int *p) {\n    return *p;\n}\n"
    students = {
        "right": cell("return row * column; // mark-of-right"),
        "adds-1": ADDS,
        "adds-2": cell("return row + column == 5 && row == 2 ? 5 : row * column;", "\n\n"),
        "zeros": cell("return 0;"),
        "large": FAILS_WHEN_LARGE,
        "crash-1": cell(crash),
        "crash-2": cell(crash, "// a comment\n\n\n"),
        "crash-elsewhere": cell("return pick(0);", helper),
        "typo-1": cell("return row * colunm;"),
        "typo-2": cell("return colunm * row;", "\n"),
        "semicolon": cell("return row * column"),
        "absent": {"notes.txt": "nothing yet\n"},
    }
    for student, files in students.items():
        enrol(room, student, files, f"Sample {student}")
    shout = f'printf("%s\\033[2J\\377\\n", {json.dumps(MARKUP)}); return 0; /* {MARKUP} */'
    enrol(room, "../<b>Hostile</b>", cell(shout), MARKUP)
    enrol(room, "RIGHT", RIGHT, "Sämple Upper")
    room.list("unreachable", "/no/such/folder/of-this-machine", "Sample unreachable")
    room.grade(status=3)
    return room


RING = """#include <mpi.h>
#include <stdio.h>

int main(int argc, char **argv) {
    int rank, ranks;
    char data[4096] = {0};
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int next = (rank + 1) % ranks, last = (rank + ranks - 1) % ranks;
    EXCHANGE
    for (int size = 1; rank == 0 && size <= 1 << 20; size *= 4)
        printf("rtt %d %.3f %.3f\\n", size, 2 + size / 3000.0, 0.6 + size / 15000.0);
    printf("rank %d is done\\n", rank);
    MPI_Finalize();
}
"""
SEND = "MPI_Send(data, 1024 * (rank + 1), MPI_CHAR, next, 0, MPI_COMM_WORLD);"
RECEIVE = "MPI_Recv(data, 4096, MPI_CHAR, last, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);"
PLOT = {
    "title": "Round-trip time by message size",
    "starts_with": "rtt",
    "x": {"column": 2, "label": "Message size", "unit": "B", "scale": "log2"},
    "y": {"column": 3, "error": 4, "label": "Round-trip time", "unit": "µs", "scale": "log"},
}


def ring_class(folder):
    room = Classroom(folder)
    room.add_task(
        {"title": "A ring", "language": "c", "uses": ["mpi"], "submit": "ring.c", "timeout": 120},
        [{"name": "ring", "ranks": 3, "expect": {"regex": "rank 2 is done"}, "plots": [PLOT]}],
    )
    barrier = f"if (rank) MPI_Barrier(MPI_COMM_WORLD); else {RECEIVE}"
    exchanges = {"right": [SEND, RECEIVE], "cycle": [RECEIVE, SEND], "barrier": [barrier]}
    for student, calls in exchanges.items():
        enrol(room, student, {"ring.c": RING.replace("EXCHANGE", "\n    ".join(calls))})
    room.grade()
    return room


def timed_class(folder, seconds, **more):
    """Times are planted, because a loaded machine cannot measure any. `seconds` has each student's
    on 1, 2 and 4 threads; the reference takes 8, 4.4 and 2.5."""
    test = {**TESTS[0], "name": "timed", "threads": [1, 2, 4], **more}
    room = products(folder, [test])
    for number, student in enumerate(seconds):
        enrol(room, student, cell("return row * column;", f"int n = {number};\n"), "Sample name")
    room.grade()
    for number, student, stored in room.sql("SELECT number, student, result FROM results"):
        result = json.loads(stored)
        for run, own, reference in zip(result["runs"], seconds[student], (8, 4.4, 2.5)):
            run.update(seconds=own, message=f"{own / reference:.2f} times the reference's time")
            room.sql(
                "UPDATE evidence SET facts = json_set(json_remove(facts, '$.seal'), '$.timing',"
                " json(?)) WHERE key = ?",
                json.dumps({"seconds": own, "yardstick_seconds": reference}),
                run["provenance"]["run"],
            )
        room.sql("UPDATE results SET result = ? WHERE number = ?", json.dumps(result), number)
    test["speed"] = {"by": "reference", "scale": {"5": 1, "10": 0}}
    return room.write({"testcases/task/tests.yaml": json.dumps([test])})


def late_class(folder):
    room = products(folder, TESTS[:1])
    due = time.strftime("%Y-%m-%d %H:%M", time.gmtime(time.time() - 1.5 * DAY))
    room.configure(tasks={"task": {"due": due, "late": {"penalty": "10% per day"}}})
    for student in ("late", "away"):
        enrol(room, student, RIGHT, f"Sample {student}")
    room.grade(status=3)
    room.settle("lateness", "--by=seen")
    for words in (
        ["adjust", "task", "late", "--points", "0.5", "--why", "a <neat> loop", "--who", "the-ta"],
        ["excuse", "task", "away", "--why", "a private reason"],
    ):
        outcome = room.run(*words)
        assert outcome.status == 0, outcome
    return room


def release(room, released=True):
    room.sql(
        "INSERT INTO releases (task, time, user, released) VALUES ('task', 1, 'staff', ?)", released
    )


def report(room, name="report", status=(0, 3), **options):
    outcome = room.run("report", "task", "-o", room.folder / name, **options)
    assert outcome.status in status, outcome
    return room.folder / name


def body(path):
    return path.read_text().split("<body>")[1].split("<script>")[0]


def words(markup):
    """What a reader sees, on one line."""
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", markup)).split())


def section(path, name):
    found = re.search(rf'<section id="{name}">(.*?)</section>', body(path), re.S)
    return found[1] if found else ""
