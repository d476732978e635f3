"""A class whose fetches are moved to chosen times, around a deadline in the past."""

import calendar
import json
import time

MINUTE, HOUR, DAY = 60, 60 * 60, 24 * 60 * 60


def moment(text):
    return calendar.timegm(time.strptime(text, "%Y-%m-%d %H:%M"))


def iso(seconds):
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(seconds))


DUE = moment("2024-06-10 12:00")


def set_policy(room, due=DUE, task=None, **course):
    room.configure(tasks={"task": {"due": iso(due), **(task or {})}}, **course)


def collect(room, when, task="task", just_pushed=True):
    """Collects as if at that time, which may be {student: time}, and new commits had just come."""
    known = room.sql("SELECT count(*) FROM fetches")[0][0] if room.state.exists() else 0
    outcome = room.run("grade", task, "--roster", room.roster)
    assert outcome.status in (0, 3), outcome
    for student in room.rows:
        room.sql(
            "UPDATE fetches SET time = ?1, ended = ?1 WHERE number > ?2 AND student = ?3",
            when[student] if isinstance(when, dict) else when,
            known,
            student,
        )
    new = "SELECT number, time, edits FROM fetches WHERE number > ? AND edits NOT NULL"
    for number, seen, edits in room.sql(new, known) if just_pushed else []:
        edits = json.dumps([[seen, paths] for _, paths in json.loads(edits)])
        change = "UPDATE fetches SET commit_time = time, edits = ? WHERE number = ?"
        room.sql(change, edits, number)


def decide(room, command, *words, task="task", status=0):
    outcome = room.run(command, task, *words, "--why", "a sample reason")
    assert outcome.status == status, outcome
    return outcome
