#!/usr/bin/env python3
"""Times CUDA on the CPU: a build, a million threads with eight barriers each, and a matrix product.

Each figure is the median of five, in wall-clock seconds.
"""

import os
import statistics
import subprocess
import time
from pathlib import Path

from harness import BUILD, ROOT, Options, scratch

DATA = ROOT / "bench/data"
REPEATS = 5


def timed(command: list[Path | str], settings: dict[str, str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, env={**os.environ, **settings}, check=True)
    return time.perf_counter() - start


def build_and_run(driver: Path, program: Path, settings: dict[str, str]) -> tuple[float, float]:
    source = DATA / f"{program.name}.cu"
    builds = [timed([driver, source, "-o", program], settings) for _ in range(REPEATS)]
    kernels = [float(subprocess.check_output([program])) for _ in range(REPEATS)]
    return statistics.median(builds), statistics.median(kernels)


def measure(driver: Path, folder: Path, portable: bool) -> None:
    settings = {
        "PARGRADE_CUDA_CPU_PORTABLE": str(int(portable)),
        "PARGRADE_CUDA_CPU_RUNTIME": str(folder),
    }
    timed([driver, "--build-runtime", folder], settings)
    for checks in (True, False):
        settings["PARGRADE_CUDA_CPU_CHECKS"] = str(int(checks))
        build, barriers = build_and_run(driver, folder / "barriers", settings)
        _, product = build_and_run(driver, folder / "product", settings)
        print(
            f"{'portable' if portable else 'native':10}{'on' if checks else 'off':8}"
            f"{build:6.2f}{barriers:10.2f}{product:9.2f}"
        )


def main() -> None:
    Options().read()
    driver = BUILD / "libexec/pargrade/pargrade-cuda-cpu"
    print("switch    checks   build  barriers  product")
    for portable in (False, True):
        with scratch() as folder:
            measure(driver, folder, portable)


if __name__ == "__main__":
    main()
