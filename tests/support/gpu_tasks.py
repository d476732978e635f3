"""Scratch CUDA tasks, and the choice between a real card and the emulator."""

import os
import shutil
import subprocess

import pytest
from courses import SOURCE, write_files

DATA = SOURCE / "tests" / "data" / "gpu"
CUDA = {"language": "cuda", "submit": "answer.cu"}
SUM = [{"regex": "^sum 64$"}]


def count_gpus():
    if not (shutil.which("nvcc") and shutil.which("nvidia-smi")):
        return 0
    return subprocess.run(["nvidia-smi", "-L"], capture_output=True).stdout.count(b"UUID: GPU-")


GPUS = count_gpus()
needs_gpu = pytest.mark.skipif(not GPUS, reason="needs nvcc and an NVIDIA GPU")
BOTH = ["emulated", pytest.param("gpu", marks=needs_gpu)]
NO_GPU = {"CUDA_VISIBLE_DEVICES": ""}


def with_tool(course, script, visible=None):
    folder = write_files(course.folder / "tools", {"nvidia-smi": f"#!/bin/sh\n{script}\n"})
    (folder / "nvidia-smi").chmod(0o755)
    return {"PATH": f"{folder}:{os.environ['PATH']}", "CUDA_VISIBLE_DEVICES": visible}


def with_cards(course, cards, visible=None):
    listing = "\n".join(f"{uuid}, {kind}" for uuid, _, kind in cards)
    report = "\n".join(f"  GPU UUID  : {uuid}\n  Minor Number  : {n}" for uuid, n, _ in cards)
    script = f"case $1 in -q) echo '{report}';; *compute_cap*) echo '{listing}';; esac"
    return with_tool(course, script, visible)


def source(name):
    return (DATA / name).read_text()


def place(name, mark):
    """Where the line that ends in `// @mark` is, once the program is handed in."""
    lines = source(name).splitlines()
    (number,) = [n for n, line in enumerate(lines, 1) if line.endswith(f"// @{mark}")]
    return f"answer.cu:{number}"


def runs_by_test(course, text, device):
    result = course.test({"answer.cu": text}, env=NO_GPU if device == "emulated" else {})
    assert result["runs"] and result["verdict"] != "compile_error", result["message"]
    assert all(run.get("emulated", False) == (device == "emulated") for run in result["runs"])
    return {run["test"]: run for run in result["runs"]}


def expect(run, verdict, *words):
    assert run["verdict"] == verdict, run
    for word in words:
        assert word in run["message"], run


def grade(course, text, **options):
    """Grades a class of one, and returns the exit status and the exported result."""
    roster = course.folder / "roster.csv"
    roster.write_text(f"id,name,repo\nsample,Sample,{course.hand_in({'answer.cu': text})}\n")
    status = course.run("grade", "task", "--roster", roster, **options).status
    (student,) = course.run("export", "task", "--format", "json").json["students"]
    return status, student
