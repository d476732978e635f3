"""`serve` with workers that stay."""

import json
import os
import random
import signal
import subprocess
import time

import pytest
from classroom import BROKEN, CRASHING, PATIENCE, RIGHT, SCAFFOLD, TASK, TESTS, WRONG
from classroom import Classroom, answer, path_without, wait_until
from on_the_cluster import PATIENT, await_program, grades, let_go_until, patient_programs, sample
from serving import enrol, serving
from slurm_cluster import needs_slurm

pytestmark = needs_slurm

SHAPES = [
    {"name": "small", "threads": [1, 2], "points": 2 / 3, "expect": [{"regex": "^42$"}]},
    {"name": "secret", "hidden": True, "points": 1, "expect": [{"regex": "^4"}]},
    {"name": "large", "threads": 9, "points": 1 / 3, "expect": [{"reference": True}]},
]


def alive(room):
    return room.jobs(states="PENDING,RUNNING")


def staff_read(server):
    staff = server.signed_in("Sample TA", "assistant")
    return lambda words: words in staff.get("/staff").text


def let_finish(room, client, receipt):
    let_go_until(room, lambda: client.submission(receipt)["state"] == "done")
    return client.result(receipt)


def test_results_are_the_local_ones_and_grade_finds_them(room):
    work = dict(right=RIGHT, twin=RIGHT, wrong=WRONG, broken=BROKEN, crash=CRASHING)
    work["absent"] = {"notes.txt": "later\n"}
    local = Classroom(room.folder / "local")
    room.variables["PATH"] = path_without(room.folder / "login", "gcc", "cc", "bwrap")
    seen = []
    for one, served in ((room, room.serving), (local, lambda: serving(local))):
        one.set_task(SHAPES, reference=RIGHT)
        enrol(one, *work)
        with served() as server:
            clients = {student: server.client(student) for student in work}
            receipts = {student: clients[student].submit(work[student]) for student in work}
            results = {student: clients[student].result(receipts[student]) for student in work}
            results["trial"] = clients["crash"].grade(CRASHING, trial=True)
        seen.append((grades(results), grades(one.results())))
    assert seen[0] == seen[1] and room.column("score")["right"] == 2
    room.await_an_empty_queue()
    jobs = room.jobs()
    room.grade()
    assert room.jobs() == jobs and grades(room.results()) == seen[0][1]
    assert room.run("report", "task", "--output", room.folder / "report").status == 0


def test_one_worker_serves_every_task_trial_and_edit_and_leaves_with_the_server(room):
    foot = 'int getchar(void);\nint main(int n, char **w) { printf("%s %c", w[1], getchar()); }'
    room.add_task(TASK, TESTS, name="other", scaffold={**SCAFFOLD, "foot.c": foot})
    room.configure(slurm={"poll": "300ms"})
    enrol(room, "one")
    with room.serving("--executor", "slurm") as server:
        one = server.client("one")
        assert not room.jobs()
        assert one.grade(WRONG)["score"] == 0
        spy = answer(f'int access(const char *, int); return access("{room.state}", 0) ? 42 : n;')
        assert one.grade(spy)["score"] == 10
        (run,) = one.grade(RIGHT, task="other", trial=True, args="é", stdin="x")["runs"]
        assert run["by_rank"][0]["stdout"] == "é x"
        room.set_task([{**TESTS[0], "points": 7}])
        wait_until(lambda: room.column("score") == {"one": 7})
        assert len(room.jobs()) == len(alive(room)) == 1
    room.await_an_empty_queue()
    assert not list((room.state / "slurm/.serve").iterdir())


def test_idle_workers_leave_and_come_back(room):
    room.use_slurm(idle="1s")
    enrol(room, "one")
    with room.serving() as server:
        one = server.client("one")
        assert one.grade(WRONG)["score"] == 0
        room.await_an_empty_queue()
        assert one.grade(RIGHT)["score"] == 10
        assert len(room.jobs()) == 2


def test_a_cancelled_worker_is_no_verdict(room):
    room.set_task(timeout=PATIENCE)
    enrol(room, "one")
    with room.serving() as server:
        one = server.client("one")
        receipt = one.submit(PATIENT)
        room.cluster.ask("scancel", await_program(room))
        server.wait_for("ended early as CANCELLED")
        assert let_finish(room, one, receipt)["score"] == 10
        assert len(room.jobs()) == 2


def test_a_hand_in_that_loses_every_worker_has_no_score(room):
    room.set_task(timeout=PATIENCE)
    room.use_slurm(retries=0)
    enrol(room, "one")
    with room.serving() as server:
        one = server.client("one")
        receipt = one.submit(PATIENT, trial=True)
        room.cluster.ask("scancel", "--signal=KILL", await_program(room))
        result = one.result(receipt)
        assert (result["verdict"], result["score"]) == ("internal_error", None)
        wait_until(lambda: staff_read(server)("ended early"))


@pytest.mark.parametrize(
    "settings, words",
    [({"partition": "nowhere"}, "invalid partition"), ({"modules": ["nothing"]}, "load nothing")],
)
def test_work_waits_while_no_worker_starts_and_staff_read_why(room, settings, words):
    room.use_slurm(**settings)
    enrol(room, "one")
    with room.serving() as server:
        one, reads = server.client("one"), staff_read(server)
        receipt = one.submit(RIGHT)
        wait_until(lambda: reads(words))
        assert one.submission(receipt)["state"] == "queued"
        room.use_slurm()
        assert one.result(receipt)["score"] == 10 and not reads(words)


def test_a_worker_goes_on_without_the_controller_and_through_a_restart(room):
    room.set_task(timeout=PATIENCE)
    enrol(room, "one", "two")
    down = room.folder / "down"
    room.wrap("squeue", f'[ -e {down} ] && echo "Unable to contact" >&2 && exit 1\n$real "$@"')
    with room.serving() as server:
        one, two, reads = server.client("one"), server.client("two"), staff_read(server)
        receipt = one.submit(PATIENT)
        await_program(room)
        down.touch()
        wait_until(lambda: reads("Slurm does not answer"))
        former = patient_programs(room)
        os.kill(server.child("grade"), signal.SIGKILL)
        wait_until(lambda: not former & patient_programs(room))
        assert two.grade(RIGHT)["score"] == let_finish(room, one, receipt)["score"] == 10
        down.unlink()
        wait_until(lambda: not reads("Slurm does not answer"))
        assert len(room.jobs()) == 1


def test_endless_programs_hold_nobody_up_on_the_one_worker(room):
    room.set_task(timeout=PATIENCE)
    room.use_slurm(workers=1)
    enrol(room, "hog", "other")
    with room.serving() as server:
        hog = server.client("hog")
        endless = [answer(f"for (;;) usleep({9000 + n}); return n;") for n in range(5)]
        receipts = [hog.submit(files) for files in endless]
        wait_until(lambda: hog.submission(receipts[-1])["state"] == "running")
        assert server.client("other").grade(RIGHT)["score"] == 10
        assert "done" not in [hog.submission(receipt)["state"] for receipt in receipts]
        assert len(room.jobs()) == 1


@pytest.mark.parametrize(
    "bound", [{"options": ["--gres=gpu:1"]}, pytest.param({"workers": 1}, marks=pytest.mark.slow)]
)
def test_the_only_place_goes_to_a_worker_for_timing_which_then_does_all(room, bound):
    speed = {"by": "reference", "scale": {"1000": "100%", "2000": "0%"}}
    room.set_task([*TESTS, {**TESTS[0], "name": "timed", "speed": speed}], reference=RIGHT)
    room.use_slurm(**bound, idle="1h", timed_options=["--comment=timed"])
    enrol(room, "one")
    with room.serving() as server:
        one = server.client("one")
        for files in (RIGHT, sample(1)):
            plain, timed = one.grade(files)["runs"]
            # A busy machine cannot time it, which is no verdict either.
            assert plain["verdict"] == "passed" and timed["verdict"] in ("passed", "internal_error")
        assert sorted(room.jobs("%k")) == ["(null)", "timed"]
        assert room.jobs("%k", "RUNNING") == ["timed"]


@pytest.mark.slow
def test_a_rush_brings_more_workers_up_to_the_bound(room):
    room.set_task(timeout=PATIENCE)
    room.use_slurm(workers=2)
    students = [f"s{number}" for number in range(8)]
    enrol(room, *students)
    with room.serving() as server:
        clients = [server.client(student) for student in students]
        receipts = [client.submit(sample(n)) for n, client in enumerate(clients)]
        assert [one.result(receipt)["score"] for one, receipt in zip(clients, receipts)] == [10] * 8
        assert len(room.jobs()) == 2


def test_a_worker_takes_nothing_that_its_time_cannot_hold(room):
    enrol(room, "one")
    late = room.folder / "late"
    late.write_text("none")
    room.wrap("squeue", f'$real "$@" | sed -E "/\\|$(<{late})\\|/s/\\|[0-9:]+(\\|None)$/|0:20\\1/"')
    with room.serving() as server:
        one = server.client("one")
        assert one.grade(WRONG)["score"] == 0
        [first] = room.jobs()
        late.write_text(first)
        [board] = room.state.glob("slurm/.serve/*/board")
        wait_until(lambda: json.loads(board.read_text())["ends"] < time.time() + 30)
        assert one.grade(RIGHT)["score"] == 10
        wait_until(lambda: first not in alive(room))
        assert len(alive(room)) == 1

        room.use_slurm(time=1)
        server.wait_for("read the course's files again")
        assert one.grade(sample(1), trial=True)["verdict"] == "internal_error"
        server.wait_for('raise "time"')


def test_gpus_are_asked_for_and_a_lack_is_no_zero(room):
    tests = [{"name": "cards", "gpus": [1, 2], "expect": []}]
    room.add_task({"language": "cuda", "submit": "answer.cu"}, tests)
    room.use_slurm(gres="gpu:sample", gpu_partition="cards", setup=["export CUDA_VISIBLE_DEVICES="])
    enrol(room, "one")
    with room.serving() as server:
        result = server.client("one").grade({"answer.cu": "int main() {}\n"})
        assert result["score"] is None
        assert [run["verdict"] for run in result["runs"]] == ["skipped", "skipped"]
        [asked] = room.jobs("%P %b", "RUNNING")
        assert asked.startswith("cards ") and asked.endswith("gpu:sample:1")
        server.wait_for("no place for a job of 1 core, 2 GPUs")


def test_serve_needs_slurms_commands(room):
    enrol(room, "one")
    bare = {"PATH": path_without(room.folder / "login", "sbatch")}
    said = room.run("serve", "--roster", room.roster, "--listen", "127.0.0.1:0", env=bare)
    assert said.status == 2 and "sbatch is not on PATH" in said.errors


@pytest.mark.slow
def test_a_worker_leaves_after_a_killed_server(room):
    room.set_task(timeout=PATIENCE)
    enrol(room, "one")
    with room.serving() as server:
        server.client("one").submit(PATIENT)
        await_program(room)
        server.process.kill()
        server.process.wait()
    room.await_an_empty_queue()
    assert room.jobs("%T") == ["COMPLETED"] and not patient_programs(room)


@pytest.mark.slow
def test_a_suspension_is_not_the_programs_time(room):
    room.set_task(timeout="10s")
    enrol(room, "one")
    with room.serving() as server:
        one = server.client("one")
        receipt = one.submit(PATIENT)
        job = await_program(room)
        room.cluster.ask("scontrol", "suspend", job)
        wait_until(lambda: room.jobs(states="SUSPENDED"))
        with pytest.raises(subprocess.TimeoutExpired):
            server.process.wait(13)
        room.cluster.ask("scontrol", "resume", job)
        assert let_finish(room, one, receipt)["score"] == 10 and len(room.jobs()) == 1


@pytest.mark.slow
def test_the_site_and_its_worker_outlast_the_controller(room):
    enrol(room, "one")
    with room.serving() as server:
        one, reads = server.client("one"), staff_read(server)
        assert one.grade(WRONG)["score"] == 0
        room.cluster.stop("controller")
        try:
            wait_until(lambda: reads("Slurm does not answer"))
            assert one.grade(RIGHT)["score"] == 10
        finally:
            room.cluster.start_controller()
        wait_until(lambda: not reads("Slurm does not answer"))
        assert len(room.jobs()) == 1


@pytest.mark.slow
def test_kills_of_workers_and_of_the_grading_process_change_no_score(room):
    room.set_task(SHAPES, reference=RIGHT)
    room.use_slurm(workers=3, retries=10)
    slowly = "usleep(300000); return {} * n + (n == {});"
    work = {f"s{n}": answer(slowly.format(n % 2 + 1, n + 100)) for n in range(12)}
    enrol(room, *work)
    chance = random.Random(1)
    with room.serving() as server:
        clients = {student: server.client(student) for student in work}
        receipts = {student: clients[student].submit(work[student]) for student in work}
        for _ in range(10):
            with pytest.raises(subprocess.TimeoutExpired):
                server.process.wait(chance.uniform(0.5, 2.5))
            if (running := room.jobs(states="RUNNING")) and chance.random() < 0.6:
                room.cluster.ask("scancel", chance.choice(running), check=False)
            else:
                os.kill(server.child("grade"), signal.SIGKILL)
        for student, receipt in receipts.items():
            verdicts = {run["verdict"] for run in clients[student].result(receipt)["runs"]}
            assert verdicts == {"passed" if int(student[1:]) % 2 else "wrong_answer"}
        assert room.column("score") == {f"s{n}": n % 2 * 2 for n in range(12)}
