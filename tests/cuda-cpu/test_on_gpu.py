"""The sample programs print the same on a real GPU as the emulator's tests expect of it."""

import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest
from cuda_samples import PROGRAMS, SAMPLES, command_for, flags_for, run


def has_gpu():
    tools = shutil.which("nvcc") and shutil.which("nvidia-smi")
    return tools and "GPU 0" in run(["nvidia-smi", "-L"]).stdout


pytestmark = pytest.mark.skipif(not has_gpu(), reason="needs nvcc and an NVIDIA GPU")

# NCCL lets ranks share a GPU if each seems to be on a host of its own.
SHARING = "NCCL_HOSTID=rank$RANK NCCL_SOCKET_IFNAME=lo NCCL_IB_DISABLE=1 NCCL_DEBUG=NONE"


@pytest.fixture(scope="module")
def builds(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gpu")

    def build(source):
        flags = ["-arch=native" if flag.startswith("-arch") else flag for flag in flags_for(source)]
        result = run(["nvcc", source, *flags, "-o", folder / source.stem])
        assert result.returncode == 0, result.stderr
        return folder / source.stem

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return {source: pool.submit(build, source) for source in PROGRAMS}


@pytest.mark.parametrize("sample", SAMPLES, ids=str)
def test_a_gpu_prints_what_is_expected(builds, sample):
    program = builds[sample.source].result()
    result = run(["timeout", "60", *command_for(program, sample.ranks, SHARING)])
    assert result.returncode == 0, result.stdout + result.stderr
    assert result.stdout == sample.expected
