#!/usr/bin/env python3
"""Measures `pargrade serve` at a deadline, beside a queue around the plain script.

rows (by default all):
  idle   one hand-in on an idle server, against `pargrade test --visible`
  flood  all hand-ins at once: the highest rate, and pages and receipts under that load
  rush   hand-ins that come a little faster than the script grades them: the waits

Exit status: 0 the rows' targets were met; 1 one was missed, or a verdict is wrong.
"""

import asyncio
import heapq
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Iterator

from class_graders import Classroom
from class_measure import measure
from class_samples import DERIVATIVE, FAULTS, MAX_POOLING, Task, make_answer, make_repository
from harness import CORES, Options, Targets, scratch
from rush_site import Site, seconds_of, serving

OVERLOAD = 1.1  # arrivals, against what the script can grade
EAGER_STUDENTS, EAGER_SHARE, PROBES, EDITS = 5, 30, 100, 5


@dataclass(frozen=True)
class HandIn:
    student: str
    answer: Path
    verdict: str


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(share * len(values)))]


def senders(count: int, chance: random.Random) -> list[str]:
    """A third as many students as hand-ins. Five of them send a thirtieth each, in a row."""
    students = [f"sample-{number:03}" for number in range(count // 3)]
    turns = [[student] * (count // EAGER_SHARE) for student in students[:EAGER_STUDENTS]]
    others = students[EAGER_STUDENTS:]
    turns += [[others[n % len(others)]] for n in range(count - sum(map(len, turns)))]
    chance.shuffle(turns)
    return [student for turn in turns for student in turn]


def waits_in_order(arrivals: list[float], durations: list[float]) -> list[float]:
    """First come, first served, by one worker for each core."""
    free, waits = [0.0] * CORES, []
    for arrival, duration in zip(arrivals, durations):
        end = max(arrival, free[0]) + duration
        heapq.heapreplace(free, end)
        waits.append(end - arrival)
    return waits


class Bench(Targets):
    def __init__(self, folder: Path, task: Task, count: int):
        super().__init__()
        self.folder, self.task, self.count = folder, task, count
        self.chance = random.Random(1)
        kinds = (*FAULTS, "timeout", *FAULTS)
        self.hand_ins = [
            self.write(n, student, kinds[n // 10 % len(kinds)] if n % 10 == 5 else "passed")
            for n, student in enumerate(senders(count, self.chance))
        ]

    def write(self, number: int, student: str, verdict: str = "passed") -> HandIn:
        answer = self.folder / "repos" / str(number) / f"answer{self.task.suffix}"
        make_repository(answer.parent, answer.name, make_answer(self.task, number, verdict))
        return HandIn(student, answer, verdict)

    def classroom(self) -> Classroom:
        return Classroom(Path(tempfile.mkdtemp(dir=self.folder)), self.task, 0)

    @contextmanager
    def site(self, room: Classroom) -> Iterator[Site]:
        students = sorted({each.student for each in self.hand_ins})
        with serving(room.course, students) as site:
            yield site

    async def follow(self, site: Site, hand_in: HandIn, receipt: str) -> None:
        verdict = await site.verdict(hand_in.student, receipt)
        if verdict != hand_in.verdict:
            self.fail(f"{hand_in.answer} deserves {hand_in.verdict}, and got {verdict}")

    async def send(self, site: Site, hand_in: HandIn) -> str:
        return await site.hand_in(hand_in.student, self.task.name, hand_in.answer)

    async def wait_for_result(self, site: Site, hand_in: HandIn, delay: float = 0) -> float:
        await asyncio.sleep(delay)
        start = time.monotonic()
        await self.follow(site, hand_in, await self.send(site, hand_in))
        return time.monotonic() - start

    def script_durations(self) -> list[float]:
        """With all workers busy, as they are in a queue that cannot keep up."""
        command = self.classroom().script_command()
        with ThreadPoolExecutor(CORES) as pool:
            runs = pool.map(measure, ([*command, str(h.answer.parent)] for h in self.hand_ins))
            durations = [run.seconds for run in runs]
        print(f"  {'script':16} sustains {60 * CORES / statistics.mean(durations):.0f} a minute")
        return durations

    async def idle(self) -> None:
        room, student = self.classroom(), self.hand_ins[0].student
        edits = [self.write(self.count + n, student) for n in range(2 * EDITS + 1)]
        tested, served = [], []
        with self.site(room) as site:
            await self.wait_for_result(site, edits.pop())
            while edits:
                command = room.pargrade("test", str(edits.pop().answer), "--visible")
                tested.append(measure(command).seconds)
                served.append(await self.wait_for_result(site, edits.pop()))
        alone, here = statistics.median(tested), statistics.median(served)
        figure = f"{here:.2f} s against {alone:.2f} s: {here / alone:.2f} times"
        self.judge("result", figure, "1.2 times", here <= 1.2 * alone)

    async def probe(self, site: Site, hand_in: HandIn, receipt: str) -> list[float]:
        pages = ("/", f"/tasks/{self.task.name}", f"/submissions/{receipt}")
        return [await seconds_of(site.read(hand_in.student, page)) for page in pages]

    async def flood(self) -> None:
        listening: list[asyncio.Task[None]] = []
        idle, busy = [], []
        with self.site(self.classroom()) as site:
            first = self.write(2 * self.count + 2 * EDITS, self.hand_ins[0].student)
            await self.wait_for_result(site, first)
            for _ in range(PROBES // 5):
                start, receipt = time.monotonic(), await self.send(site, first)
                idle.append(time.monotonic() - start)
                await self.follow(site, first, receipt)
                idle += await self.probe(site, first, receipt)
            began, fewest = time.monotonic(), self.count
            for place, hand_in in enumerate(self.hand_ins):
                start, receipt = time.monotonic(), await self.send(site, hand_in)
                listening.append(asyncio.create_task(self.follow(site, hand_in, receipt)))
                if place >= self.count - self.count // 6:
                    busy += [time.monotonic() - start, *await self.probe(site, hand_in, receipt)]
                    fewest = min(fewest, sum(not each.done() for each in listening))
            # A timeout counts only when it comes again on an idle machine, so these end last.
            ending = [one for one, its in zip(listening, self.hand_ins) if its.verdict != "timeout"]
            for name, awaited in (("all but loops", ending), ("pargrade", listening)):
                await asyncio.gather(*awaited)
                rate = 60 * len(awaited) / (time.monotonic() - began)
                print(f"  {name:16} sustains {rate:.0f} a minute", flush=True)
            memory = site.web_megabytes()
        usual, worst = statistics.median(idle), percentile(busy, 0.99)
        figure = (
            f"99% within {1e3 * worst:.0f} ms with {fewest} listening; idle {1e3 * usual:.1f} ms"
        )
        self.judge("replies", figure, "5 times or 200 ms", worst < max(5 * usual, 0.2))
        self.judge("web process", f"{memory:.0f} MB", "under 100 MB", memory < 100)

    async def rush(self) -> None:
        durations = self.script_durations()
        gaps = [self.chance.expovariate(1) for _ in durations]
        scale = sum(durations) / CORES / OVERLOAD / sum(gaps)
        arrivals = list(accumulate(gap * scale for gap in gaps))
        with self.site(self.classroom()) as site:
            served = await asyncio.gather(
                *(self.wait_for_result(site, *each) for each in zip(self.hand_ins, arrivals))
            )
        plain = waits_in_order(arrivals, durations)
        print(f"  {'arrivals':16} {60 * self.count / arrivals[-1]:.0f} a minute")
        for name, waits in (("script", plain), ("pargrade", served)):
            spread = ", ".join(f"{s:.0%} {percentile(waits, s):.1f} s" for s in (0.5, 0.95, 1))
            print(f"  {name:16} waits: {spread}")
        share = percentile(served, 0.95) / percentile(plain, 0.95)
        self.judge("95% wait", f"{share:.1%} of the script's", "10%", share <= 0.1)


def main() -> int:
    tasks = {task.name: task for task in (MAX_POOLING, DERIVATIVE)}
    parser = Options(("hand-ins", 600), ["idle", "flood", "rush"])
    parser.add_argument("--task", choices=tasks, default=MAX_POOLING.name)
    options = parser.read()
    if options.n < EAGER_SHARE:
        parser.error(f"it takes at least {EAGER_SHARE} hand-ins")
    with scratch() as folder:
        bench = Bench(folder, tasks[options.task], options.n)
        for bench.row in options.rows:
            print(f"{bench.row}: {options.n} hand-ins of {options.task}, {CORES} cores", flush=True)
            asyncio.run(getattr(bench, bench.row)())
    return bench.exit_status()


if __name__ == "__main__":
    sys.exit(main())
