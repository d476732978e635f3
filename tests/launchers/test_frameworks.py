"""The tasks on Spark, Hadoop, Keras and PyTorch, and the command that installs those."""

import os
import subprocess

import pytest
from courses import BUILD, SOURCE, environment, write_files

TASKS = {
    "tf-icf-spark": "spark",
    "tf-icf-mapreduce": "spark",
    "keras-multiworker": "tensorflow",
    "torch-evaluation": "pytorch",
}
# Stands in for micromamba: notes its arguments, and leaves what a finished installation has.
CONDA = """#!/bin/sh
echo "$@" >>"$0.calls"
mkdir -p "$5/bin" "$5/conda-meta"
echo done >"$5/conda-meta/history"
install -m 755 /dev/null "$5/bin/torchrun"
"""


@pytest.mark.slow
@pytest.mark.parametrize("task", TASKS)
def test_the_task_verifies(course, task):
    outcome = course.add_bundled(task).write({"course.yaml": "gpus: {share: true}"}).run("verify")
    if outcome.status == 3 and f"(pargrade-frameworks {TASKS[task]})" in outcome.output:
        pytest.skip(f"scripts/frameworks {TASKS[task]} installs what this needs")
    variants = len(list((SOURCE / "reference" / task / "wrong").iterdir()))
    assert f"{variants + 2} ok, 0 failed, 0 skipped" in outcome.output, outcome.output


@pytest.mark.parametrize("task", TASKS)
def test_without_its_framework_a_task_is_skipped_with_the_command(course, task):
    reference = SOURCE / "reference" / task
    answer = next(path for path in reference.iterdir() if path.is_file())
    result = course.add_bundled(task).test(answer, task=task, env={"PARGRADE_FRAMEWORKS": "none"})
    assert (result["verdict"], result["score"], result["status"]) == ("skipped", None, 3)
    assert f"(pargrade-frameworks {TASKS[task]})" in result["message"]


@pytest.mark.parametrize("task", ["tf-icf-spark", "tf-icf-mapreduce"])
def test_a_copy_of_one_task_has_the_shared_corpus_as_its_own(course, task):
    made = course.write({"course.yaml": ""}).run(
        "new", "words", "--from", task, env={"PARGRADE_FRAMEWORKS": "none"}
    )
    assert made.status == 0, made
    for name in ("input/doc1", "tf-icf.txt", "generate.c"):
        copy = course.root / "testcases/words" / name
        assert copy.resolve().is_relative_to(course.root.resolve())
        assert copy.read_bytes() == (SOURCE / "testcases/tf-icf" / name).read_bytes()


def install(tools, *words):
    return subprocess.run(
        [BUILD / "bin/pargrade-frameworks", *words],
        env=environment(PATH=f"{tools}:{os.environ['PATH']}"),
        capture_output=True,
        text=True,
    )


def test_the_installer_takes_a_folder_and_installs_once(tmp_path):
    write_files(tmp_path, {"micromamba": CONDA})
    (tmp_path / "micromamba").chmod(0o755)
    for _ in range(2):
        done = install(tmp_path, "--into", tmp_path / "our frameworks", "pytorch")
        assert done.returncode == 0 and "export PARGRADE_FRAMEWORKS=" in done.stdout, done
    (call,) = (tmp_path / "micromamba.calls").read_text().splitlines()
    assert "our frameworks/pytorch --override-channels --channel conda-forge pytorch-cpu" in call
    refused = install(tmp_path, "keras")
    assert refused.returncode == 2 and "tensorflow" in refused.stderr
