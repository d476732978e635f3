#!/usr/bin/env python3
"""Times CUDA on the CPU: a build, and a million threads with eight barriers each.

Usage: bench/cuda-cpu.py BUILD_FOLDER
Each figure is the median of five, in wall-clock seconds.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

SOURCE = Path(__file__).resolve().parent / "data" / "barriers.cu"
REPEATS = 5


def timed(command: list[Path | str], settings: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env={**os.environ, **settings}, check=True)
    return time.perf_counter() - start


def measure(driver: Path, folder: Path, portable: bool) -> None:
    settings = {
        "PARGRADE_CUDA_CPU_PORTABLE": str(int(portable)),
        "PARGRADE_CUDA_CPU_RUNTIME": str(folder),
    }
    timed([driver, "--build-runtime", folder], settings)
    program = folder / "barriers"
    for checks in (True, False):
        settings["PARGRADE_CUDA_CPU_CHECKS"] = str(int(checks))
        builds = [timed([driver, SOURCE, "-o", program], settings) for _ in range(REPEATS)]
        kernels = [float(subprocess.check_output([program])) for _ in range(REPEATS)]
        print(
            f"{'portable' if portable else 'native':10}{'on' if checks else 'off':8}"
            f"{statistics.median(builds):6.2f}{statistics.median(kernels):8.2f}"
        )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    driver = Path(sys.argv[1]) / "libexec/pargrade/pargrade-cuda-cpu"
    print("switch    checks   build  kernel")
    for portable in (False, True):
        with tempfile.TemporaryDirectory() as folder:
            measure(driver, Path(folder), portable)


if __name__ == "__main__":
    main()
