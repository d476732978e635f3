"""Grading on a real cluster gives what grading here does, and repeats no work."""

import json
import shutil

import pytest
from classroom import BROKEN, CRASHING, RIGHT, SCAFFOLD, TASK, TESTS, WRONG
from classroom import Classroom, answer, path_without
from courses import OPEN_MPI_5, Executable, needs_open_mpi_5, write_files
from on_the_cluster import grades, sample
from programs import mpi_program, mpi_task
from slurm_cluster import ARRAY_LIMIT, needs_slurm

pytestmark = needs_slurm

THIRDS = [
    {"name": "small", "threads": [1, 2], "points": 2 / 3, "expect": [{"regex": "^42$"}]},
    {"name": "large", "threads": 9, "points": 1 / 3, "expect": [{"reference": True}]},
]


def observed(room):
    return room.sql("SELECT rowid, key FROM evidence WHERE facts NOT LIKE '%\"memo\":%'")


def test_the_grades_are_those_of_a_local_run(room):
    students = dict(right=RIGHT, twin=RIGHT, wrong=WRONG, broken=BROKEN, crash=CRASHING)
    local = Classroom(room.folder / "local")
    for one in (room, local):
        one.set_task(THIRDS, reference=RIGHT)
        one.enrol(**students, absent={"notes.txt": "later\n"})
    said = room.grade(
        env={"PATH": path_without(room.folder / "login", "gcc", "cc", "bwrap")}
    ).errors
    local.grade()
    assert grades(room.results()) == grades(local.results())
    assert room.column("score") == dict(right=1, twin=1, wrong=0, broken=0, crash=0, absent=0)
    # One array for each shape, without the twin and the absent one.
    assert said.count("4 hand-ins in 1 task of 2 cores") == len(room.arrays()) == 2
    assert room.leftovers() == ["lock"]
    stored = {key for _, key in observed(room)}
    [(result,)] = room.sql("SELECT result FROM results WHERE student = 'wrong'")
    assert [run["provenance"]["run"] in stored for run in json.loads(result)["runs"]] == [True] * 3


def test_the_nodes_tell_the_tasks_of_one_repository_apart(room):
    room.add_task(TASK, TESTS, name="earlier", scaffold=SCAFFOLD)
    room.enrol(both={"earlier/answer.c": WRONG["answer.c"], "new/answer.c": RIGHT["answer.c"]})
    room.grade()
    assert room.column("score") == {"both": 10}


def test_a_regrade_submits_or_runs_only_what_it_must(room):
    seeded = {**TESTS[0], "generate": "make.sh"}
    room.set_task([{**seeded, "expect": [{"regex": "^41$"}]}])
    room.write({"testcases/task/make.sh": 'echo "$1"\n'})
    room.enrol(right=RIGHT, wrong=WRONG)
    room.grade(status=3)  # nobody passes, so the scores are held
    assert room.column("earned") == {"right": 0, "wrong": 0}
    evidence = observed(room)

    room.push("right", {"README.md": "done\n"})
    room.configure(executor="slurm", slurm={"time": "5min"}, tasks={"task": {"due": "2099-01-01"}})
    room.grade(status=3)
    assert len(room.arrays()) == 1

    room.set_task([seeded])
    room.grade()
    assert room.column("score") == {"right": 10, "wrong": 0}
    assert len(room.arrays()) == 2 and observed(room) == evidence

    # The workers had the course's own secret, or the generated input would be another.
    room.grade("--executor", "local")
    assert len(room.arrays()) == 2 and observed(room) == evidence


def test_the_settings_reach_slurm_and_no_secret_does(room):
    room.set_task(memory="3GiB")
    room.enrol(right=RIGHT)
    dump = room.folder / "environment"
    room.use_slurm(
        partition="cards",
        account="teaching",
        time="90s",
        options=["--comment=sample"],
        setup=[f"env >{dump}"],
    )
    token = "sample-token-of-this-test"
    room.grade(env={"PARGRADE_GIT_TOKEN": token, "SLURM_JWT_SAMPLE": token, "SQUEUE_USERS": "0"})
    assert room.jobs("%P %a %l %k %m %c") == ["cards teaching 2:00 sample 3.50G 1"]
    [(secret,)] = room.sql("SELECT seed FROM tasks")
    assert "SLURM_JOB_ID=" in dump.read_text()
    assert token not in dump.read_text() and secret not in dump.read_text()


@pytest.mark.parametrize(
    "options, memory", [(["--mem-per-cpu=3G"], "3G"), (["--mem-per-gpu=3G"], "2.50G")]
)
def test_one_memory_option_is_given_and_a_share_comes_back_exactly(room, options, memory):
    tests = [{"name": "third", "points": 10, "expect": {"table": "t.txt", "partial": True}}]
    room.set_task([*tests, {**tests[0], "name": "two", "threads": 2, "extra": True}])
    room.write({"testcases/task/t.txt": "42 0 0\n"})
    room.enrol(right=RIGHT)
    room.use_slurm(options=options)
    room.grade()
    assert set(room.jobs("%m")) == {memory}
    assert (room.column("score"), room.column("max_score")) == ({"right": 6.666667}, {"right": 10})


def test_more_tasks_than_an_array_may_have(room):
    room.enrol(**{f"s{number}": sample(number) for number in range(ARRAY_LIMIT + 1)})
    room.use_slurm(hand_ins_per_task=1)
    room.wrap("sbatch", 'echo "$($real "$@");sample"')
    room.grade()
    assert set(room.column("score").values()) == {10}
    assert (len(room.arrays()), len(room.jobs())) == (2, ARRAY_LIMIT + 1)


def test_a_compiler_from_a_module_finds_its_libraries_in_the_sandbox(room):
    software = room.cluster.folder / "software"
    gcc = shutil.which("gcc")
    module = f"#%Module\nprepend-path PATH {software}/cc/bin\nprepend-path CPATH {software}/api\n"
    write_files(
        software,
        {
            "cc/bin/gcc": Executable(f'#!/bin/sh\nexec {gcc} -DFACTOR=3 "$@"\n'),
            "api/offset.h": "#define OFFSET 21\n",
            "modules/sample-cc/1": module,
        },
    )
    source = "#include <offset.h>\n" + answer("return FACTOR * n - OFFSET;")["answer.c"]
    room.enrol(right={"answer.c": source})
    room.use_slurm(module_path=[f"{software}/modules"], modules=["sample-cc/1"])
    room.grade()
    assert room.column("score") == {"right": 10}


@pytest.mark.slow
@needs_open_mpi_5
def test_open_mpi_from_a_module_with_none_on_the_login_node(room):
    write_files(room.folder, {"modules/mpi/5": f"#%Module\nprepend-path PATH {OPEN_MPI_5}/bin\n"})
    tests = [{"name": "version", "ranks": 2, "expect": [{"regex": "^5 of 2$"}]}]
    room.add_task(mpi_task(), tests)
    room.enrol(right={"answer.c": mpi_program('printf("%d of %d\\n", OMPI_MAJOR_VERSION, size);')})
    room.use_slurm(module_path=[f"{room.folder}/modules"], modules=["mpi/5"])
    room.grade(env={"PATH": path_without(room.folder / "login", "mpicc", "mpirun")})
    assert room.column("verdict") == {"right": "passed"}


def test_gpus_are_asked_for_by_shape_and_a_lack_is_no_zero(room):
    tests = [{"name": "cards", "gpus": [1, 2], "expect": []}]
    room.add_task({"language": "cuda", "submit": "answer.cu"}, tests)
    room.enrol(right={"answer.cu": "int main() {}\n"})
    room.use_slurm(gres="gpu:sample", gpu_partition="cards", setup=["export CUDA_VISIBLE_DEVICES="])
    room.grade(status=3)
    [asked] = room.jobs("%P %b", "COMPLETING,COMPLETED,RUNNING")
    assert asked.startswith("cards ") and asked.endswith("gpu:sample:1")
    result = room.results()["right"]
    assert result["score"] is None
    assert [run["verdict"] for run in result["runs"]] == ["skipped", "skipped"]
    assert "no place for a job of 1 core, 2 GPUs" in result["runs"][1]["message"]


def test_doctor_and_grade_name_what_slurm_refuses(room):
    room.enrol(right=RIGHT)
    report = room.run("doctor")
    assert report.status == 0 and "for the cluster sample" in report.output
    assert "1 run in jobs of 1 core, 2.5 GiB: Slurm would take them" in report.output
    room.use_slurm(partition="nowhere")
    report = room.run("doctor")
    assert report.status == 3 and "invalid partition" in report.output
    assert "invalid partition" in room.grade("--roster", room.roster, status=2).errors
    bare = {"PATH": path_without(room.folder / "login", "sbatch")}
    assert "sbatch is not on PATH" in room.grade(status=2, env=bare).errors
    assert "local or slurm" in room.grade("--executor", "pbs", status=2).errors
    assert not room.jobs(states="PENDING,RUNNING,COMPLETED")


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"executor": "slrum"}, 'did you mean "slurm"'),
        ({"slurm": {"partiton": "a"}}, 'did you mean "partition"'),
        ({"partition": "a"}, 'belongs under "slurm"'),
        ({"slurm": {"time": "1:2:3:4"}}, "1:30:00"),
        ({"slurm": {"gres": "gpu:2"}}, "leave the count out"),
        ({"slurm": {"gres": "gpu:a100:2"}}, "leave the count out"),
        ({"slurm": {"options": ["-p", "a"]}}, "--name=value"),
        ({"slurm": {"options": ["--export=ALL"]}}, "decides on --export"),
        ({"slurm": {"options": ["--mem=1G"]}}, 'use the key "memory"'),
        ({"slurm": {"mounts": ["software"]}}, "absolute"),
        ({"slurm": {"hand_ins_per_task": 0}}, "hand_ins_per_task"),
    ],
)
def test_bad_settings_are_refused_with_their_place(room, settings, words):
    room.write({"course.yaml": json.dumps(settings)})
    said = room.run("grade", "task")
    assert said.status == 2 and "course.yaml:1:" in said.errors and words in said.errors


def test_watch_grades_on_the_cluster(room):
    room.enrol(right=RIGHT, wrong=WRONG)
    login = {"PATH": path_without(room.folder / "login", "gcc", "cc", "bwrap")}
    outcome = room.run("watch", "task", "--roster", room.roster, "--until", "0s", env=login)
    assert outcome.status == 0, outcome
    assert room.column("score") == {"right": 10, "wrong": 0} and len(room.arrays()) == 1
