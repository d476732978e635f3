"""Random semesters against a small model of the true grades: each score is true, or is held."""

import math
import os
import random
import shutil
import time
from dataclasses import dataclass, field

import pytest
from classroom import RIGHT, Classroom, answer
from deadlines import DAY, DUE, HOUR, decide, iso

SEEDS = range(int(os.environ.get("PARGRADE_SEMESTERS", 12)))
CLOSES = DUE + 3 * DAY
STEPS = 45
# What an answer prints, and which of the two tests that passes.
OUTPUTS = {21: (0, 0), 41: (1, 0), 42: (1, 1)}


@dataclass
class Student:
    id: str
    repository: str
    pushes: list = field(default_factory=list)  # (time, output)
    collected: set = field(default_factory=set)  # places in `pushes`
    former_ids: list = field(default_factory=list)
    hidden: bool = False
    extension: int = 0
    adjustments: list = field(default_factory=list)  # (points, what the tests gave then)
    score: float = None


class Semester:
    def __init__(self, room, clock, seed):
        self.room, self.clock, self.random = room, clock, random.Random(seed)
        self.best, self.late_days = self.random.random() < 0.3, self.random.choice([0, 0, 1])
        self.students = [Student(f"00{n}", f"r{n}") for n in range(1, 5)]
        self.points, self.graded_at, self.final, self.held = [6, 4], [], 0, 0
        clock.set(DUE - 2 * DAY)
        room.configure(
            late={"penalty": "10% per day", "days": self.late_days},
            attempts="best" if self.best else "last",
            tasks={"task": {"due": iso(DUE), "closes": iso(CLOSES)}},
        )
        room.enrol(**{student.repository: {"README.md": ""} for student in self.students})
        self.save_task()
        self.save_roster()
        self.grade()

    def save_task(self):
        patterns = {"near": "^4", "exact": "^42$"}
        tests = [
            {"name": name, "points": points, "expect": [{"regex": patterns[name]}]}
            for name, points in zip(patterns, self.points)
        ]
        self.room.set_task(tests, reference=RIGHT)

    def save_roster(self):
        self.room.rows = {s.id: [s.id, "", f"repos/{s.repository}", ""] for s in self.students}
        self.room.save_roster()

    def true_score(self, student, as_of):
        if student.score is not None:
            return student.score
        due, closes = DUE + student.extension, CLOSES + student.extension
        places = [n for n, (at, _) in enumerate(student.pushes) if at <= min(closes, as_of)]
        # The best of the answers that were collected counts.
        places = [n for n in places if n in student.collected] if self.best else places[-1:]
        worth = 0
        for at, output in (student.pushes[n] for n in places):
            days = max(0, math.ceil((at - due) / DAY) - self.late_days)
            points = sum(p * passed for p, passed in zip(self.points, OUTPUTS[output]))
            worth = max(worth, points * (1 - days / 10))
        for points, _ in student.adjustments:
            worth += points
        return worth

    def check(self, what):
        results = self.room.results()
        for student in self.students:
            known = [i for i in (student.id, *reversed(student.former_ids)) if i in results]
            result = results[known[0]]
            assert (result["score"] is None) == bool(result["holds"]), (what, result)
            if result["holds"]:
                self.held += 1
                continue
            self.final += 1
            true = [pytest.approx(self.true_score(student, at)) for at in self.graded_at]
            assert result["score"] in true, (what, student, result)
            if student.score is None:
                assert all(then == result["test_score"] for _, then in student.adjustments)

    def push(self, student):
        if student.hidden:
            return
        now, output = self.clock.now, self.random.choice([*OUTPUTS, 42])
        claimed = now if self.random.random() < 0.7 else now - self.random.randrange(3 * DAY)
        if self.random.random() < 0.2:
            self.room.push(student.repository, {"README.md": str(now)}, when=claimed)
            return
        files = answer(f"return {output}; /* version {len(student.pushes)} */")
        self.room.push(student.repository, files, when=claimed)
        student.pushes.append((now, output))

    def toggle_outage(self, student):
        places = [self.room.repository(student.repository), self.room.folder / student.repository]
        shutil.move(*(reversed(places) if student.hidden else places))
        student.hidden = not student.hidden

    def grade(self, _=None):
        assert self.room.run("grade", "task", "--roster", self.room.roster).status in (0, 3)
        self.graded_at = [self.clock.now]
        for student in self.students:
            if student.pushes and not student.hidden:
                student.collected.add(len(student.pushes) - 1)

    def kill_a_grade(self, _):
        with self.room.started("grade", "task"):
            time.sleep(self.random.random() * 0.15)
        self.graded_at.append(self.clock.now)
        if self.best:
            self.grade()

    def edit_task(self, _):
        self.points.reverse()
        self.save_task()

    def change_id(self, student):
        student.former_ids.append(student.id)
        student.id = self.random.choice([student.id.lstrip("0") + "x", "0" + student.id])
        self.save_roster()
        self.grade()
        while student.former_ids and self.random.random() < 0.6:
            outcome = self.room.run("rename", "student", student.former_ids.pop(), student.id)
            assert outcome.status == 0, outcome

    def extend(self, student):
        student.extension = self.random.choice([HOUR, DAY, 2 * DAY])
        decide(self.room, "extend", student.id, "--by", f"{student.extension // HOUR}h")

    def adjust(self, student):
        then = self.room.results()[student.id]["test_score"]
        if then is not None and student.score is None:
            decide(self.room, "adjust", student.id, "--points", "1")
            student.adjustments.append((1, then))

    def set_score(self, student):
        student.score = 5
        decide(self.room, "adjust", student.id, "--score", "5")

    def play(self):
        odds = {self.push: 14, self.grade: 8, self.toggle_outage: 2, self.kill_a_grade: 2}
        odds |= {self.edit_task: 1, self.change_id: 1, self.extend: 1.5}
        odds |= {self.adjust: 0.7, self.set_score: 0.2}
        for _ in range(STEPS):
            next_moment = DUE + ((self.clock.now - DUE) // DAY + 1) * DAY
            later = self.clock.now + self.random.randrange(60, 8 * HOUR)
            if later > next_moment and self.random.random() < 0.5:
                self.clock.set(next_moment)
                self.grade()
            self.clock.set(later)
            (step,) = self.random.choices(list(odds), list(odds.values()))
            step(self.random.choice(self.students))
            self.check(step.__name__)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_score_is_the_true_one_or_is_held(tmp_path, clock, seed):
    semester = Semester(Classroom(tmp_path), clock, seed)
    semester.play()
    print(f"{semester.final} final, {semester.held} held")
    assert semester.final > STEPS / 2
