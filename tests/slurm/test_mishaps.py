"""Whatever befalls a job, the cluster or `grade`, each hand-in gets one result, and a true one."""

import os
import pty
import signal
import subprocess

import pytest
from classroom import PATIENCE, RIGHT, TESTS, WRONG, wait_until
from courses import PARGRADE, environment
from on_the_cluster import PATIENT, await_program, let_go_until
from slurm_cluster import needs_slurm

pytestmark = needs_slurm


def finish(process, status=0):
    said = process.communicate(timeout=PATIENCE)[1]
    assert process.returncode == status, said
    return said


def let_finish(room, process):
    let_go_until(room, lambda: process.poll() is not None)
    return finish(process)


def assert_graded_once(room, **scores):
    assert room.column("score") == scores
    assert room.sql("SELECT count(*) FROM results") == [(len(scores),)]


def await_submission(process):
    while "Slurm job" not in (line := process.stderr.readline()):
        assert line, "it ended without a job"


def test_a_cancelled_job_is_submitted_again(room):
    room.set_task(timeout=PATIENCE)
    room.enrol(slow=PATIENT, wrong=WRONG)
    with room.grading() as process:
        room.cluster.ask("scancel", await_program(room))
        assert "ended early as CANCELLED" in let_finish(room, process)
    assert_graded_once(room, slow=10, wrong=0)


@pytest.mark.slow
def test_a_suspension_is_not_the_programs_time(room):
    room.set_task(timeout="10s")
    room.enrol(slow=PATIENT)
    with room.grading() as process:
        job = await_program(room)
        room.cluster.ask("scontrol", "suspend", job)
        wait_until(lambda: room.jobs(states="SUSPENDED"))
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(13)
        room.cluster.ask("scontrol", "resume", job)
        let_finish(room, process)
    assert_graded_once(room, slow=10)
    assert len(room.arrays()) == 1


@pytest.mark.slow
def test_a_requeued_job_counts_once(room):
    room.set_task(timeout=PATIENCE)
    room.enrol(right=RIGHT, slow=PATIENT)
    with room.grading() as process:
        room.cluster.ask("scontrol", "requeue", await_program(room))
        let_finish(room, process)
    assert_graded_once(room, right=10, slow=10)
    assert len(room.arrays()) == 1


@pytest.mark.parametrize(
    "requeue", ["--no-requeue", pytest.param("--requeue", marks=pytest.mark.slow)]
)
def test_a_dead_node_loses_nothing(room, requeue):
    cluster = room.cluster
    room.set_task(timeout=PATIENCE)
    room.use_slurm(options=[requeue])
    room.enrol(slow=PATIENT)
    with room.grading() as process:
        await_program(room)
        [node] = room.jobs("%N")
        cluster.stop(node, signal.SIGKILL)
        cluster.kill(cluster.steps(node))
        try:
            cluster.ask("scontrol", "update", f"NodeName={node}", "State=DOWN", "Reason=dead")
            let_finish(room, process)
        finally:
            cluster.start_node(node)
            cluster.ask("scontrol", "update", f"NodeName={node}", "State=RESUME", check=False)
            cluster.wait_until_idle()
    assert_graded_once(room, slow=10)


@pytest.mark.slow
def test_a_job_that_times_out_is_split(room):
    marker = room.folder / "dawdled"
    room.use_slurm(
        time=1, hand_ins_per_task=2, setup=[f"[ -e {marker} ] || {{ >{marker}; sleep 200; }}"]
    )
    room.enrol(right=RIGHT, wrong=WRONG)
    said = room.grade().errors
    assert "ended early as TIMEOUT" in said and "2 hand-ins in 2 tasks" in said
    assert_graded_once(room, right=10, wrong=0)


def test_jobs_that_keep_failing_end_in_an_internal_error(room):
    room.use_slurm(modules=["no-such-module"], retries=1)
    room.enrol(right=RIGHT)
    room.grade(status=3)
    result = room.results()["right"]
    assert (result["verdict"], result["score"]) == ("internal_error", None)
    assert "in 2 tries" in result["message"] and "no-such-module" in result["message"]
    assert len(room.arrays()) == len(list((room.state / "slurm/task/logs").iterdir())) == 2


def test_grade_goes_on_after_a_kill_between_sbatch_and_its_answer(room):
    room.enrol(right=RIGHT, wrong=WRONG)
    room.cluster.set_partition("DOWN")
    room.wrap("sbatch", '$real "$@"; kill -9 $PPID')
    with room.grading() as process:
        finish(process, -signal.SIGKILL)
    room.unwrap()
    with room.grading() as process:
        assert "going on with Slurm job" in process.stderr.readline()
        room.cluster.set_partition("UP")
        finish(process)
    assert_graded_once(room, right=10, wrong=0)
    assert len(room.arrays()) == 1


@pytest.mark.parametrize(
    "ending", [signal.SIGINT, pytest.param(signal.SIGHUP, marks=pytest.mark.slow)]
)
def test_without_a_terminal_the_jobs_go_on_and_no_worker_writes_the_database(room, ending):
    room.set_task(timeout=PATIENCE)
    room.enrol(slow=PATIENT)
    with room.grading() as process:
        await_submission(process)
        await_program(room)
        process.send_signal(ending)
        assert f"scancel {room.arrays()[0]}" in finish(process, -ending)
    before = (room.state / "state.db").read_bytes()
    let_go_until(room, lambda: not room.jobs(states="PENDING,RUNNING,COMPLETING"))
    assert (room.state / "state.db").read_bytes() == before
    room.grade()
    assert_graded_once(room, slow=10)
    assert len(room.arrays()) == 1


@pytest.mark.slow
def test_a_damaged_result_is_made_again(room):
    room.enrol(right=RIGHT)
    room.cluster.set_partition("DOWN")
    with room.grading() as process:
        await_submission(process)
    room.cluster.set_partition("UP")
    room.await_an_empty_queue()
    [result] = room.state.glob("slurm/task/*/results/*")
    result.write_bytes(result.read_bytes().replace(b"42\n", b"41\n"))
    room.grade()
    assert_graded_once(room, right=10)
    assert len(room.arrays()) == 2


@pytest.mark.slow
def test_a_damaged_copy_of_the_task_is_made_again(room):
    room.enrol(right=RIGHT)
    room.cluster.set_partition("DOWN")
    with room.grading() as process:
        await_submission(process)
    [tests] = room.state.glob("slurm/task/course-*/testcases/task/tests.yaml")
    tests.write_text(tests.read_text().replace("42", "41"))
    room.cluster.set_partition("UP")
    room.await_an_empty_queue()
    room.grade()
    assert_graded_once(room, right=10)


@pytest.mark.parametrize("answer, state", [("y", "CANCELLED"), ("", "PENDING")])
def test_ctrl_c_offers_to_cancel(room, answer, state):
    room.enrol(right=RIGHT)
    room.cluster.set_partition("DOWN")
    words = [
        str(word) for word in (PARGRADE, "-C", room.root, "grade", "task", "--roster", room.roster)
    ]
    pid, terminal = pty.fork()
    if pid == 0:
        os.execve(words[0], words, environment(**room.variables))
    shown = b""
    for awaited, typed in ((b"Slurm job", b"\x03"), (b"[y/N]", answer.encode() + b"\n")):
        while awaited not in shown:
            shown += os.read(terminal, 4096)
        os.write(terminal, typed)
    assert os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1]) == -signal.SIGINT
    os.close(terminal)
    assert room.jobs("%T") == [state]


def test_an_edit_while_jobs_wait_reaches_nobody_until_the_next_grade(room):
    room.use_slurm(hand_ins_per_task=1)
    room.enrol(right=RIGHT, wrong=WRONG)
    room.cluster.set_partition("DOWN")
    with room.grading() as process:
        await_submission(process)
        room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
        room.cluster.set_partition("UP")
        assert "was edited meanwhile" in finish(process, status=3)
    assert room.column("earned") == {"right": 10, "wrong": 0}
    assert [hold["kind"] for hold in room.results()["right"]["holds"]] == ["outdated"]
    room.grade()
    assert room.column("score") == {"right": 0, "wrong": 10}


def test_waiting_jobs_of_an_edited_task_are_replaced(room):
    room.enrol(right=RIGHT, wrong=WRONG)
    room.cluster.set_partition("DOWN")
    with room.grading() as process:
        await_submission(process)
    room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
    with room.grading() as process:
        assert "as the task has changed" in process.stderr.readline()
        room.cluster.set_partition("UP")
        finish(process)
    assert_graded_once(room, right=0, wrong=10)
    assert room.jobs("%T").count("CANCELLED") == 1


@pytest.mark.slow
def test_an_sbatch_that_times_out_after_it_worked_is_not_repeated(room):
    room.enrol(right=RIGHT)
    room.wrap("sbatch", '$real "$@"; echo "Socket timed out on send/recv operation" >&2; exit 1')
    assert "Slurm does not answer" in room.grade().errors
    assert_graded_once(room, right=10)
    assert len(room.arrays()) == 1


@pytest.mark.slow
def test_a_controller_that_is_away_for_a_while(room):
    room.enrol(right=RIGHT)
    room.cluster.set_partition("DOWN")
    with room.grading() as process:
        await_submission(process)
        room.cluster.stop("controller")
        try:
            while "Slurm does not answer" not in (line := process.stderr.readline()):
                assert line
        finally:
            room.cluster.start_controller()
        room.cluster.wait_until_idle()
        room.cluster.set_partition("UP")
        finish(process)
    assert_graded_once(room, right=10)
    assert len(room.arrays()) == 1


def test_patience_with_a_silent_controller_ends_and_the_jobs_stay(room):
    room.use_slurm(patience="500ms")
    room.enrol(right=RIGHT)
    room.cluster.set_partition("DOWN")
    room.wrap("squeue", 'echo "Unable to contact slurm controller" >&2; exit 1')
    said = room.grade(status=3).errors
    assert "has not answered" in said and "the jobs on the cluster go on" in said
    assert room.jobs("%T") == ["PENDING"] and room.column("score") == {"right": None}
