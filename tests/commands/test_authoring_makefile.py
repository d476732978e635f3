"""The manual's way to take over a Makefile assignment, run as it is written."""

import re
import subprocess

from courses import PARGRADE, SOURCE, environment, write_files

MAIN = r"""#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
double part(int first, int step, int n);
int main(int argc, char **argv) {
    int rank, ranks;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    double start = MPI_Wtime(), own = part(rank, ranks, atoi(argv[1])), pi;
    MPI_Reduce(&own, &pi, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
    if (rank == 0)
        printf("pi is %.7f\ntime: %.9f s\n", pi, MPI_Wtime() - start);
    return MPI_Finalize();
}
"""
PART = """double part(int first, int step, int n) {
    double sum = 0;
    for (int i = first; i < n; i += step)
        sum += 4 / (1 + (i + 0.5) * (i + 0.5) / n / n);
    return sum / n;
}
"""
MAKEFILE = "CC = mpicc\npi: pi.o part.o\nrun: pi\n\tmpirun -np 4 ./pi 1000\n"
SOLUTION = {"Makefile": MAKEFILE, "pi.c": MAIN, "part.c": PART}
ASSIGNMENT = {
    "handout": {**SOLUTION, "part.c": "double part(int first, int step, int n) { return 0; }\n"},
    "solution": SOLUTION,
    "hand-ins/own-layout": {
        "hw2/makefile": "all:\n\tmpicc -O3 src/*.c -o pi\n",
        "hw2/src/main.c": MAIN.replace("%.7f", "%.12f"),
        "hw2/src/sum.c": PART,
    },
    # It keeps the handout's Makefile, and is right on one rank only.
    "hand-ins/skips-nothing": {**SOLUTION, "part.c": PART.replace("i += step", "i++")},
}


def script_of_the_section():
    """Its shell blocks in order, and each YAML block written to the file that it names."""
    page = (SOURCE / "docs" / "authoring.md").read_text()
    section = page.split("## Taking over a Makefile assignment\n")[1].split("\n## ")[0]
    for kind, text in re.findall(r"```(\w+)\n(.*?)```", section, re.S):
        yield text if kind == "sh" else f"cat >{text.split()[1]} <<'END'\n{text}END\n"


def test_the_section_grades_unchanged_programs(tmp_path):
    for folder, files in ASSIGNMENT.items():
        write_files(tmp_path / "hw2" / folder, files)
    done = subprocess.run(
        [
            "bash",
            "-e",
            "-c",
            f'PATH="{PARGRADE.parent}:$PATH"\n' + "".join(script_of_the_section()),
        ],
        cwd=tmp_path,
        env=environment(HOME=tmp_path),
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    assert "pi is 3.1424260\n" in (tmp_path / "parallel-101/testcases/pi/pi-10.txt").read_text()
    assert "2 ok, 0 failed" in done.stdout
    assert re.search(r"^own-layout .*\b10 ?/ ?10\b", done.stdout, re.M), done.stdout
    assert re.search(r"^skips-nothing .*\b5 ?/ ?10\b", done.stdout, re.M), done.stdout
