#!/usr/bin/env python3
"""Holds the emulator's counts of requests, sectors and wavefronts against Nsight Compute's.

It needs a card, nvcc and ncu, unless NSIGHT_CSV exists; if it does not, ncu's figures are kept
there. A figure that differs is printed as EMULATOR/CARD.
"""

import csv
import os
import subprocess
from pathlib import Path

from harness import BUILD, ROOT, Options, scratch

DATA = ROOT / "bench/data"
SOURCE = DATA / "patterns.cu"
REQUESTS = "l1tex__t_requests_pipe_lsu_mem_global_op_{}.sum"
SECTORS = "l1tex__t_sectors_pipe_lsu_mem_global_op_{}.sum"
SHARED = "smsp__sass_inst_executed_op_shared_{}.sum"
WAVEFRONTS = "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_{}.sum"
METRICS = {
    "load_requests": [REQUESTS.format("ld")],
    "load_sectors": [SECTORS.format("ld")],
    "store_requests": [REQUESTS.format("st")],
    "store_sectors": [SECTORS.format("st")],
    "atomic_requests": [REQUESTS.format("red"), REQUESTS.format("atom")],
    "atomic_sectors": [SECTORS.format("red"), SECTORS.format("atom")],
    "shared_loads": [SHARED.format("ld")],
    "load_wavefronts": [WAVEFRONTS.format("ld")],
    "shared_stores": [SHARED.format("st")],
    "store_wavefronts": [WAVEFRONTS.format("st")],
}

Counts = dict[str, dict[str, int]]


def profile_on_card(table: Path, folder: Path) -> None:
    program = folder / "on-card"
    subprocess.run(["nvcc", "-O2", "-arch=native", SOURCE, "-o", program], check=True)
    metrics = ",".join(metric for group in METRICS.values() for metric in group)
    options = ["--clock-control=none", "--csv", "--page=raw", "--print-units=base"]
    subprocess.run(
        ["ncu", *options, "--metrics", metrics, "--log-file", table, program], check=True
    )


def read_card(table: Path) -> Counts:
    rows = csv.DictReader(line for line in table.read_text().splitlines() if line[:1] == '"')
    return {
        row["Kernel Name"].split("(")[0]: {
            name: sum(int(row[metric].replace(",", "")) for metric in group)
            for name, group in METRICS.items()
        }
        for row in rows
        if row["Kernel Name"]
    }


def count_on_cpu(prefix: Path, folder: Path) -> Counts:
    driver = prefix / "libexec/pargrade/pargrade-cuda-cpu"
    hook, program, table = folder / "hook.o", folder / "on-cpu", folder / "cpu.csv"
    settings = {"PARGRADE_CUDA_CPU_RUNTIME": str(folder), "PARGRADE_CUDA_COUNTERS": str(table)}
    commands: list[list[Path | str]] = [
        [driver, "--build-runtime", folder],
        ["gcc", "-c", "-I", prefix / "share/pargrade/inside", DATA / "count-blocks.c", "-o", hook],
        [driver, "-fsanitize-coverage=trace-pc", SOURCE, hook, "-o", program],
        [program],
    ]
    for command in commands:
        subprocess.run(command, env={**os.environ, **settings}, check=True)
    rows = csv.DictReader(table.read_text().splitlines())
    return {row["kernel"]: {name: int(row[name]) for name in METRICS} for row in rows}


def compare(cpu: Counts, card: Counts) -> None:
    print(f"{'kernel':24}", *METRICS)
    for kernel, real in card.items():
        own = cpu[kernel]
        cells = {
            name: f"{own[name]}" + (f"/{real[name]}" if own[name] != real[name] else "")
            for name in METRICS
        }
        print(f"{kernel:24}", *(cell.rjust(len(name)) for name, cell in cells.items()))
    pairs = [(cpu[kernel][name], card[kernel][name]) for kernel in card for name in METRICS]
    equal = [own == real for own, real in pairs if own or real]
    whole = sum(cpu[kernel] == card[kernel] for kernel in card)
    print(
        f"{whole} of {len(card)} kernels agree in all counts, {sum(equal)} of {len(equal)} counts"
    )


def main() -> None:
    parser = Options()
    parser.add_argument("table", nargs="?", type=Path, metavar="NSIGHT_CSV")
    given = parser.read().table
    with scratch() as folder:
        table = given or folder / "card.csv"
        if not table.exists():
            profile_on_card(table, folder)
        compare(count_on_cpu(BUILD, folder), read_card(table))


if __name__ == "__main__":
    main()
