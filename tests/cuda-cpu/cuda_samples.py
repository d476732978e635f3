"""The sample programs in tests/data/cuda, and how to build and run them with either compiler."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

DATA = Path(__file__).resolve().parents[1] / "data" / "cuda"
PROGRAMS = sorted((DATA / "programs").glob("*.cu"))
FLAGS = ["-O2", "-arch=sm_80", "--extended-lambda", "-Xcompiler", "-fopenmp", "-lnccl"]
MORE_FLAGS = {"child_launches": ["-rdc=true"], "blas": ["-lcublas"], "random": ["-lcurand"]}


def uses_mpi(source):
    return "ranks.h" in source.read_text()


@dataclass(frozen=True)
class Sample:
    source: Path
    ranks: int = 0  # 0 for a program without MPI

    def __str__(self):
        return self.source.stem + (f"-{self.ranks}" if self.ranks else "")

    @property
    def expected(self):
        return self.source.with_name(f"{self}.txt").read_text()


SAMPLES = [
    Sample(source, ranks) for source in PROGRAMS for ranks in ((2, 4) if uses_mpi(source) else (0,))
]


def flags_for(source):
    if not uses_mpi(source):
        return FLAGS + MORE_FLAGS.get(source.stem, [])
    if not shutil.which("mpicc"):
        pytest.skip("needs Open MPI")
    words = subprocess.check_output(["mpicc", "--showme"], text=True).split()
    return FLAGS + ["-DOMPI_SKIP_MPICXX"] + [w for w in words if w[:2] in ("-I", "-L", "-l")]


def command_for(program, ranks, each_rank=""):
    """`each_rank` holds assignments for the shell, in which $RANK is the rank."""
    script = f'RANK=${{OMPI_COMM_WORLD_RANK:-0}}; {each_rank} exec "$0" "$@"'
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)]
    return (launcher if ranks else []) + ["sh", "-c", script, str(program)]


def environment(**more):
    return {
        **os.environ,
        "OMPI_ALLOW_RUN_AS_ROOT": "1",
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
        "OMPI_MCA_pml": "ob1",
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_plm": "isolated",
        "OMPI_MCA_btl_vader_single_copy_mechanism": "none",
        "OMPI_MCA_mpi_yield_when_idle": "1",
        "OMPI_MCA_odls_base_sigkill_timeout": "0",
        **{name: str(value) for name, value in more.items()},
    }


def run(command, cwd=None, **more):
    return subprocess.run(
        [str(word) for word in command],
        env=environment(**more),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=300,
    )
