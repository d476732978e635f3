"""The witness, preloaded by hand into a program that ends in many ways."""

import json
import re
import resource
import signal
import subprocess
import time
from pathlib import Path

import pytest
from courses import BUILD

SOURCE = Path(__file__).parents[1] / "data/diagnosis/witness/endings.cpp"
WITNESS = BUILD / "libexec/pargrade/libpargrade-witness.so"
FLAGS = "-O2 -g1 -fno-optimize-sibling-calls -fno-crossjumping -fno-tree-tail-merge".split()


def compiled(folder, *flags):
    subprocess.run(["g++", "-w", *FLAGS, *flags, SOURCE, "-o", folder / "endings"], check=True)
    return folder / "endings"


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return compiled(tmp_path_factory.mktemp("witness"))


def limit():
    resource.setrlimit(resource.RLIMIT_STACK, (8 << 20, 8 << 20))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def start(program, ending, folder):
    environment = {
        "LD_PRELOAD": str(WITNESS),
        "PARGRADE_EVENTS": str(folder / "events"),
        "ASAN_OPTIONS": "verify_asan_link_order=0:detect_leaks=0",
    }
    (folder / "events").touch()
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([program, ending], env=environment, preexec_fn=limit, **pipes)


def events(folder):
    """Those after the start of main()."""
    written = [json.loads(line) for line in (folder / "events").read_text().splitlines()]
    return [event for event in written if event["event"] != "main"]


def run(program, ending, folder):
    process = start(program, ending, folder)
    output, errors = process.communicate(timeout=60)
    assert output == b"before\n"
    return process.returncode, events(folder), errors.decode()


def marks_at(program, event):
    """The words in the comment on the innermost line of the program's own."""
    command = ["addr2line", "-i", "-e", program, *map(hex, event["frames"])]
    places = subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL)
    line = int(re.search(r"endings\.cpp:(\d+)", places.stdout)[1])
    return SOURCE.read_text().splitlines()[line - 1].rpartition("// ")[2].split(", ")


@pytest.mark.parametrize(
    "ending, number, text",
    [
        ("write", signal.SIGSEGV, "invalid (write|access) at address 0x0"),
        ("read", signal.SIGSEGV, "invalid (read|access) at address 0x0"),
        ("library", signal.SIGSEGV, "at address 0x0"),
        ("call", signal.SIGSEGV, "invalid jump at address 0x0"),
        ("divide", signal.SIGFPE, "integer division by zero"),
        ("assert", signal.SIGABRT, "^assertion `zero == '\"'' failed$"),
        ("abort", signal.SIGABRT, "abort"),
        ("throw", signal.SIGABRT, "uncaught C\\+\\+ exception std::out_of_range"),
        ("free", signal.SIGABRT, "double free"),
        ("recursion", signal.SIGSEGV, "stack overflow"),
        ("array", signal.SIGSEGV, "stack overflow"),
        ("overrun", signal.SIGSEGV, "invalid (write|access) at address"),
        ("thread", signal.SIGSEGV, "at address 0x0"),
        ("thread-recursion", signal.SIGSEGV, "stack overflow"),
    ],
)
def test_a_crash_is_named_and_keeps_its_signal(program, tmp_path, ending, number, text):
    status, [event], _ = run(program, ending, tmp_path)
    assert (status, event["event"], event["signal"]) == (-number, "crash", number)
    assert re.search(text, event["text"])
    assert ending in marks_at(program, event)


def test_an_overrun_is_no_overflow_wherever_the_stack_starts(program, tmp_path):
    for _ in range(30):
        _, seen, _ = run(program, "overrun", tmp_path)
    assert len(seen) == 30
    assert [event for event in seen if "overflow" in event["text"]] == []


def test_exit_gives_its_line(program, tmp_path):
    status, [event], _ = run(program, "exit", tmp_path)
    assert (status, event["event"], event["status"]) == (3, "exit", 3)
    assert marks_at(program, event) == ["exit"]


def test_a_return_from_main_has_no_line(program, tmp_path):
    expected = {"event": "exit", "status": 4, "frames": []}
    assert run(program, "return", tmp_path)[:2] == (4, [expected])


def test_how_children_end_is_not_reported(program, tmp_path):
    assert run(program, "children", tmp_path)[:2] == (0, [])


def user_ticks(process):
    with open(f"/proc/{process.pid}/stat") as status:
        return int(status.read().rpartition(")")[2].split()[11])


def test_a_spinning_program_says_where_it_is(program, tmp_path):
    with start(program, "spin", tmp_path) as process:
        assert process.stdout.readline() == b"before\n"
        # Only its loop takes this much time.
        ticks = user_ticks(process)
        while user_ticks(process) < ticks + 3:
            time.sleep(0.01)
        process.send_signal(signal.SIGRTMIN + 3)
        while not events(tmp_path):
            assert process.poll() is None
            time.sleep(0.01)
        process.kill()
    (event,) = events(tmp_path)
    assert event["event"] == "at" and "spin" in marks_at(program, event)


def test_the_address_sanitizer_keeps_its_handlers(tmp_path):
    _, seen, errors = run(compiled(tmp_path, "-fsanitize=address"), "thread", tmp_path)
    assert "AddressSanitizer: SEGV" in errors
    assert [event for event in seen if event["event"] == "crash"] == []
