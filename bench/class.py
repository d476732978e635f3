#!/usr/bin/env python3
"""Grades classes of distinct git hand-ins with a plain script and with pargrade, and compares.

Both use all cores and make the task's visible runs. The task is verified first, untimed.

rows (by default all):
  max-pooling  N right answers with the MPI:: bindings
  mixed        the same, with 10% each that deadlock, crash, do not compile, are wrong
  derivative   N right answers in C, where launches dominate
  gpu          N right answers to reduction; skipped without a GPU
  one-student  `pargrade test` of max-pooling after an edit
  regrade      5 N students again: nothing changed, then only a table changed
  scale        5 N students against a tenth as many, and the grader's memory

Exit status: 0 the rows' targets were met; 1 one was missed, or results differ; 2 a row could not
be measured.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from functools import cached_property
from pathlib import Path
from typing import Callable

from class_graders import Classroom, Grading, disagreements, undeserved
from class_measure import Measurement, gpu_load_reported, has_gpu, measure, print_profile
from class_samples import DERIVATIVE, MAX_POOLING, REDUCTION, Task, make_answer
from harness import CORES, Options, Targets, scratch

OWN_SHARE_TARGET = 0.03
EDITS = 5


def show(name: str, run: Measurement) -> None:
    busy = f"{run.cpu_seconds:.1f} s of CPU, cores {run.cores_busy():.0%} busy"
    print(f"  {name:16} {run.seconds:.2f} s; {busy}", flush=True)


class Bench(Targets):
    def __init__(self, folder: Path, size: int, profiles: bool):
        super().__init__()
        self.folder, self.size, self.profiles = folder, size, profiles

    def classroom(self, task: Task, size: int, mixed: bool = False) -> Classroom:
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        return Classroom(folder, task, size, mixed)

    def check(self, faults: list[str], otherwise: str) -> None:
        print(f"  {'results':16} {f'{len(faults)} WRONG' if faults else otherwise}", flush=True)
        for fault in faults:
            self.fail(fault)

    def show_costs(self, grading: Grading, script_seconds: float) -> None:
        total, floor = grading.whole.cpu_seconds, grading.command_cpu / CORES
        print(f"  {'floor':16} {floor:.2f} s, which would be {script_seconds / floor:.2f} times")
        own, boxes = 1 - grading.sandbox_cpu / total, grading.sandbox_cpu - grading.command_cpu
        print(
            f"  {'sandboxes':16} {boxes / total:.1%} of CPU, {own + boxes / total:.1%} with own CPU"
        )
        self.judge("own CPU", f"{own:.1%}", f"under {OWN_SHARE_TARGET:.0%}", own < OWN_SHARE_TARGET)
        print(f"  {'own memory':16} {grading.whole.peak_megabytes:.0f} MB")

    def race(self, task: Task, target: float, mixed: bool = False) -> None:
        on_gpu = task is REDUCTION
        room = self.classroom(task, self.size, mixed)
        recording = room.folder / "perf.data"
        perf = ("perf", "record", "-q", "-F", "499", "-o", str(recording), "--")
        with gpu_load_reported(on_gpu):
            script = room.run_script(list(room.verdicts))
            show("script", script)
        with gpu_load_reported(on_gpu):
            grading = room.grade(perf if self.profiles else ())
            show("pargrade", grading.whole)
        ratio = script.seconds / grading.whole.seconds
        self.judge("ratio", f"{ratio:.2f}", str(target), ratio >= target)
        if self.profiles:
            print_profile(recording)  # perf's own time would count as the grader's
        else:
            self.show_costs(grading, script.seconds)
        results = room.results()
        self.check(
            disagreements(script.output, results) + undeserved(room.verdicts, results),
            f"the same pass or fail in all {len(script.output.splitlines())} runs",
        )

    def gpu(self) -> None:
        if has_gpu():
            os.environ["PATH"] += ":/usr/local/cuda/bin"
            self.race(REDUCTION, 1.5)
        else:
            print("  skipped: nvidia-smi shows no GPU")

    def one_student(self) -> None:
        room = self.classroom(MAX_POOLING, EDITS)
        answer = room.folder / "home/answer.cpp"
        answer.parent.mkdir()
        scripts, tests, faults = [], [], []
        for number, student in enumerate(room.verdicts):
            answer.write_text(make_answer(MAX_POOLING, number, "passed"))
            scripts.append(room.run_script([student]))
            tests.append(measure(room.pargrade("test", str(answer), "--json")))
            result = {**json.loads(tests[-1].output), "id": student}
            faults += disagreements(scripts[-1].output, [result])
        script, test = (statistics.median(run.seconds for run in runs) for runs in (scripts, tests))
        print(f"  {'script':16} {script:.2f} s\n  {'pargrade':16} {test:.2f} s")
        self.judge("share of time", f"{test / script:.0%}", "50%", test <= script / 2)
        self.check(faults, f"both pass all runs after each of {EDITS} edits")

    def grade_afresh(self, size: int) -> tuple[Classroom, Measurement]:
        room = self.classroom(MAX_POOLING, size)
        first = room.grade().whole
        show(f"{size} students", first)
        self.check(undeserved(room.verdicts, room.results()), "all passed")
        return room, first

    @cached_property
    def large_class(self) -> tuple[Classroom, Measurement]:
        return self.grade_afresh(10 * max(1, self.size // 2))

    def grade_again(self, name: str) -> None:
        room, first = self.large_class
        again = room.grade().whole
        share = again.seconds / first.seconds
        figure = f"{again.seconds:.2f} s, {share:.2%}, {again.peak_megabytes:.0f} MB"
        self.judge(name, figure, "under 1%", share < 0.01)
        self.check(undeserved(room.verdicts, room.results()), "all passed")

    def regrade(self) -> None:
        self.grade_again("nothing changed")
        table = self.large_class[0].course / "testcases/max-pooling/expected-4.txt"
        # Only its spacing, since the reference must still pass.
        table.write_bytes(table.read_bytes().replace(b"68", b" 68"))
        self.grade_again("a table changed")

    def scale(self) -> None:
        room, large = self.large_class
        factor = large.seconds / self.grade_afresh(len(room.verdicts) // 10)[1].seconds
        self.judge("10 times as many", f"{factor:.2f} times the time", "11", factor <= 11)
        memory = large.peak_megabytes
        self.judge("own memory", f"{memory:.0f} MB", "under 100 MB", 0 < memory < 100)


ROWS: dict[str, Callable[[Bench], None]] = {
    "max-pooling": lambda bench: bench.race(MAX_POOLING, 2.5),
    "mixed": lambda bench: bench.race(MAX_POOLING, 5, mixed=True),
    "derivative": lambda bench: bench.race(DERIVATIVE, 2.5),
    "gpu": Bench.gpu,
    "one-student": Bench.one_student,
    "regrade": Bench.regrade,
    "scale": Bench.scale,
}


def main() -> int:
    parser = Options(("students", 100), ROWS)
    parser.add_argument("--profile", action="store_true", help="list CPU time by program")
    options, unmeasured = parser.read(), False
    with scratch() as folder:
        bench = Bench(folder, options.n, options.profile)
        for bench.row in dict.fromkeys(options.rows):
            print(f"{bench.row}: N = {bench.size}, {CORES} cores", flush=True)
            try:
                ROWS[bench.row](bench)
            except (subprocess.CalledProcessError, FileNotFoundError) as failure:
                said = (getattr(failure, stream, None) or "" for stream in ("stdout", "stderr"))
                print(failure, *said, sep="\n", file=sys.stderr)
                unmeasured = True
    return max(bench.exit_status(), 2 * unmeasured)


if __name__ == "__main__":
    sys.exit(main())
