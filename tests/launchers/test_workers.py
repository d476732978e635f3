"""Ranks without MPI, and toolchains that are no more than a course's YAML."""

import pytest

TASK = {"language": "python", "uses": ["workers"], "submit": "a.py", "timeout": "300s"}
MEETING = """import os, socket, sys, time
rank, size = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
place = (os.environ["MASTER_ADDR"], int(os.environ["MASTER_PORT"]))
if rank == 0:
    server = socket.create_server(place)
    peers = [server.accept()[0] for _ in range(size - 1)]
while rank:
    try:
        master = socket.create_connection(place)
        break
    except ConnectionRefusedError:
        time.sleep(0.01)
"""
NEXT_LINE = MEETING.count("\n") + 1


def grade(course, program, expect=(), ranks=3, task=TASK, **test):
    course.add_task(task, [{"name": "meet", "ranks": ranks, "expect": list(expect), **test}])
    return course.test({"a.py": program})


@pytest.mark.parametrize("flags", [[], ["--no-sandbox"]])
def test_workers_meet_and_their_output_stays_apart(course, flags):
    program = MEETING + (
        "addresses = os.environ['WORKER_ADDRESSES'].split(',')\n"
        "own = socket.create_server(('127.0.0.1', int(addresses[rank].split(':')[1])))\n"
        "print('worker', rank, end=' ', flush=True)\n"
        "print(master.send(bytes([rank])) if rank else sum(p.recv(1)[0] for p in peers))\n"
        "print(len(set(addresses)))\n"
    )
    expect = [{"regex": r"\Aworker 0 3\n3\n\z", "rank": 0}, {"regex": r"\Aworker 2 1\n", "rank": 2}]
    course.add_task(TASK, [{"name": "meet", "ranks": 3, "expect": expect}])
    result = course.test({"a.py": program}, *flags)
    assert result["verdict"] == "passed", result["message"]


@pytest.mark.parametrize(
    "death, says",
    [
        ("1 / 0", f"rank 2 at a.py:{NEXT_LINE}: ZeroDivisionError"),
        ("sys.exit(3)", "rank 2 exited with code 3"),
        ("os.abort()", f"rank 2 crashed at a.py:{NEXT_LINE} with signal 6"),
    ],
)
def test_a_worker_that_dies_ends_the_others_and_is_blamed(course, death, says):
    result = grade(course, MEETING + f"if rank == 2: {death}\ntime.sleep(3000)\n")
    assert result["verdict"] == "runtime_error" and result["message"].startswith(says), result


def test_a_worker_that_only_lost_its_peer_is_not_blamed(course):
    program = MEETING + (
        "if rank == 0: raise ConnectionResetError('by peer')\n"
        "while not os.path.exists(os.environ['PARGRADE_PROBE'] + '/rank-0.end'): time.sleep(0.01)\n"
        "raise KeyError('the cause')\n"
    )
    # With an exit code allowed, the first ending does not stop the run.
    result = grade(course, program, ranks=2, exit=7)
    assert result["message"].startswith(f"rank 1 at a.py:{NEXT_LINE + 2}: KeyError"), result


def test_an_expected_exit_code_cuts_nobody_short(course):
    program = MEETING + "time.sleep(0 if rank else 0.3)\nprint('usage')\nsys.exit(2)\n"
    assert grade(course, program, [{"regex": "usage", "rank": 0}], exit=2)["verdict"] == "passed"


def test_a_timeout_says_where_each_worker_waits(course):
    program = MEETING + "if rank == 0: peers[0].recv(1)\nelse: master.recv(1)\n"
    result = grade(course, program, ranks=2, timeout="1s")
    assert result["verdict"] == "timeout"
    assert f"rank 0  a.py:{NEXT_LINE}" in result["message"], result["message"]
    assert f"rank 1  a.py:{NEXT_LINE + 1}" in result["message"]


def test_c_programs_can_be_workers(course):
    course.write({"toolchains/c.yaml": "extends: shared/workers"})
    tests = [{"name": "rank", "ranks": 2, "expect": [{"regex": r"\A0\n1\n\z"}]}]
    course.add_task({"language": "c", "uses": ["workers"], "submit": "a.c"}, tests)
    program = '#include <stdio.h>\n#include <stdlib.h>\nint main() { puts(getenv("RANK")); }'
    assert course.test({"a.c": program})["verdict"] == "passed"


SHELL = 'sources: [.sh]\nrun: [bash, "{program}/{main}"]\nempty_program: "true"\n'


def test_a_language_needs_no_compiler(course):
    course.write({"toolchains/shell.yaml": SHELL})
    tests = [{"name": "echo", "args": ["a b"], "expect": [{"regex": "^a b$"}]}]
    task = {"language": "shell", "submit": "a.sh", "head": "head.sh"}
    course.add_task(task, tests, scaffold={"head.sh": "word=$1\n"})
    assert course.test({"a.sh": 'echo "$word"'})["verdict"] == "passed"
    course.add_task({**task, "forbid": ["eval"]}, tests)
    assert 'cannot check "forbid"' in course.run("doctor").output


@pytest.mark.parametrize(
    "toolchain, verdict, says",
    [
        ("empty_program: import absent_module", "internal_error", "absent_module"),
        ("launcher: [python3, -m, absent_launcher]", "internal_error", "absent_launcher"),
        ("locate: [echo, missing it is not here]\ninstall: ask", "skipped", "it is not here (ask)"),
        ("locate: ['false']", "skipped", '"locate" failed'),
        ("locate: [echo, nonsense]", "skipped", "nonsense"),
    ],
)
def test_a_framework_that_does_not_start_is_no_zero(course, toolchain, verdict, says):
    course.write({"toolchains/ours.yaml": "extends: python\n" + toolchain})
    result = grade(course, "import absent_module", task={**TASK, "language": "ours"})
    assert result["verdict"] == verdict and says in result["message"], result
    assert result["score"] is None and says in course.run("doctor").output


def test_a_module_is_found_where_the_user_put_it(course, tmp_path):
    (tmp_path / "packages/sample_module").mkdir(parents=True)
    (tmp_path / "packages/sample_module/__init__.py").write_text("ANSWER = 42")
    locate = '[bash, "{share}/toolchains/locate/python.sh", sample, sample_module]'
    course.write({"toolchains/ours.yaml": f"extends: python\nlocate: {locate}"})
    tests = [{"name": "import", "expect": [{"regex": "42"}]}]
    course.add_task({"language": "ours", "submit": "a.py"}, tests)
    program = {"a.py": "import sample_module\nprint(sample_module.ANSWER)"}
    settings = {"PARGRADE_FRAMEWORKS": tmp_path}
    assert course.test(program, env=settings)["verdict"] == "skipped"
    settings["PYTHONPATH"] = tmp_path / "packages"
    assert course.test(program, env=settings)["verdict"] == "passed"


@pytest.mark.parametrize("gpus, verdict", [({}, "passed"), ({"gpus": 1}, "skipped")])
def test_gpus_are_preferred_or_demanded(course, gpus, verdict):
    course.write({"toolchains/ours.yaml": "extends: python\nprefers_gpus: true"})
    course.add_task({"language": "ours", "submit": "a.py"}, [{"name": "a", "expect": [], **gpus}])
    result = course.test({"a.py": "pass"}, env={"CUDA_VISIBLE_DEVICES": ""})
    assert result["verdict"] == verdict and not result["runs"][0].get("emulated"), result


@pytest.mark.parametrize(
    "toolchain, says",
    [
        ("sources: [.sh]\nrun: [bash]", '"empty_program"'),
        ("extends: c\nwhen: {openmp: {run: [bash]}}", "top level"),
        ("extends: python\nallowance: {memory: much}", "ours.yaml:2:21"),
        ("extends: python\nwhen: {wokers: {flags: [-x]}}", 'did you mean "workers"'),
    ],
)
def test_a_bad_toolchain_names_its_line(course, toolchain, says):
    course.write({"toolchains/ours.yaml": toolchain})
    course.add_task({"language": "ours", "submit": "a.py"}, [{"name": "a", "expect": []}])
    outcome = course.run("test", "task", course.hand_in({"a.py": "pass"}))
    assert outcome.status == 2 and says in outcome.errors, outcome


def test_doctor_names_each_runtime_or_the_way_to_get_it(course):
    output = course.write({"course.yaml": ""}).run("doctor", env={"PARGRADE_FRAMEWORKS": "none"})
    lines = {line.split()[1]: line for line in output.output.splitlines() if line[0] != " "}
    assert lines["python"].endswith("runs from /usr/bin") and output.status == 0
    assert lines["pytorch"].endswith("(pargrade-frameworks pytorch)")


def test_a_courses_own_compiler_for_a_bundled_name_stands_alone(course):
    course.write({"toolchains/python.yaml": "sources: [.c]\ncompiler: [gcc]"})
    course.add_task({"language": "python", "submit": "a.c"}, [{"name": "a", "exit": 4}])
    assert course.test({"a.c": "int main(void) { return 4; }"})["verdict"] == "passed"
