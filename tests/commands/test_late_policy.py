"""Grace, penalties, late days, extensions, and which attempt counts."""

import shutil

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG, answer, nothing_can_run
from deadlines import DAY, DUE, HOUR, MINUTE, collect, decide, iso, moment, set_policy
from watching import watching

TWO_TESTS = [{"name": "any", "points": 6, "expect": [{"regex": "^4"}]}, {**TESTS[0], "points": 4}]
NEARLY = answer("return 41;")


def hand_in(room, **delays):
    room.enrol(**dict.fromkeys(delays, RIGHT))
    collect(room, {student: DUE + delay for student, delay in delays.items()})


def scores(room, status=0):
    """Nothing can run, so whatever changes came from the policy alone."""
    room.grade("--no-fetch", status=status, env=nothing_can_run(room.folder / "broken"))
    return list(room.column("score").values())


def test_each_kind_of_penalty_reruns_nothing(room):
    hand_in(room, a=0, b=1, c=15 * MINUTE, d=15 * MINUTE + 1, e=DAY, f=DAY + 1, g=20 * DAY)
    work = room.evidence()
    for late, expected in [
        ({}, [10, 10, 10, 10, 10, 10, 10]),
        ({"penalty": "20%"}, [10, 8, 8, 8, 8, 8, 8]),
        ({"penalty": "10% per day"}, [10, 9, 9, 9, 9, 8, 0]),
        ({"penalty": "10 %/day", "grace": "15min"}, [10, 10, 10, 9, 9, 9, 0]),
        ({"penalty": "1% per hour"}, [10, 9.9, 9.9, 9.9, 7.6, 7.5, 0]),
        ({"penalty": {"15min": "5%", "1d": "30%", "2 days": "50%"}}, [10, 9.5, 9.5, 7, 7, 5, 5]),
    ]:
        set_policy(room, late=late)
        assert scores(room) == expected, late
    assert room.evidence() == work
    result = room.results()["f"]
    assert (result["test_score"], result["late_days"], result["due"]) == (10, 2, iso(DUE))
    assert [(line["kind"], line["points"]) for line in result["breakdown"]] == [
        ("tests", 10),
        ("late", -5),
    ]


def test_work_within_the_grace_is_neither_late_nor_shut_out(room):
    room.enrol(one=WRONG)
    collect(room, DUE - DAY)
    room.push("one", RIGHT)
    collect(room, DUE + 10 * MINUTE)
    set_policy(room, task={"closes": iso(DUE)}, late={"grace": "10 min", "penalty": "50%"})
    assert scores(room) == [10] and room.column("late") == {"one": False}


def test_a_penalty_of_the_maximum_stops_at_zero_and_a_task_overrides_the_course(room):
    room.set_task(TWO_TESTS, reference=RIGHT)
    room.enrol(one=NEARLY, two=NEARLY)
    collect(room, {"one": DUE + 1, "two": DUE + 3 * DAY})
    set_policy(room, late={"penalty": "25% per day"})
    assert scores(room) == [4.5, 1.5]
    set_policy(room, late={"penalty": "25% per day"}, task={"late": {"of": "max"}})
    assert scores(room) == [3.5, 0]
    set_policy(room, late={"penalty": "25% per day"}, task={"late": {"penalty": "none"}})
    assert scores(room) == [6, 6]


@pytest.mark.parametrize(
    "due, seen, days",
    [
        ("2024-11-02 20:00", "2024-11-04 00:30", 1),  # 24.5 hours, as the clocks went back
        ("2024-11-02 20:00", "2024-11-04 01:01", 2),
        ("2024-03-09 20:00", "2024-03-11 00:00", 1),
        ("2024-03-09 20:00", "2024-03-11 00:30", 2),  # 23.5 hours, as they went forward
    ],
)
def test_late_days_go_by_the_courses_calendar(room, due, seen, days):
    room.enrol(one=RIGHT)
    collect(room, moment(seen))
    late = {"penalty": "10% per day"}
    room.configure(timezone="America/New_York", tasks={"task": {"due": due}}, late=late)
    assert scores(room) == [10 - days] and room.column("late_days") == {"one": days}


def test_a_new_policy_counts_from_the_next_grade_and_can_be_previewed(room):
    hand_in(room, early=0, late=HOUR)
    set_policy(room)
    assert scores(room) == [10, 10]
    set_policy(room, late={"penalty": "50%"})
    exported = room.run("export", "task")
    assert exported.status == 3 and "other dates or rules" in exported.errors
    assert "0 up, 1 down, 1 unchanged" in room.grade("--no-fetch", "--preview").output
    assert list(room.column("earned").values()) == [10, 10]
    assert scores(room) == [10, 5] and not room.run("export", "task").errors


def test_late_days_are_spent_in_the_order_of_the_due_times(room):
    room.add_task(TASK, TESTS, name="z-first", scaffold=SCAFFOLD)
    room.enrol(thrifty=RIGHT, spender=RIGHT, failing=WRONG)
    first = DUE - 30 * DAY
    collect(room, {"thrifty": first, "spender": first + 2 * DAY, "failing": first + DAY}, "z-first")
    room.push("failing", RIGHT)
    collect(room, DUE + 3 * DAY)
    late = {"penalty": "10% per day", "days": 3}
    tasks = {"task": {"due": iso(DUE)}, "z-first": {"due": iso(first)}}
    room.configure(late=late, tasks=tasks)
    assert room.run("grade", "z-first", "--no-fetch").status == 0
    assert scores(room) == [10, 8, 10]
    assert list(room.column("late_days_used").values()) == [3, 1, 3]
    assert "late days: 1 used here, 0 of 3 left" in room.results()["spender"]["notes"]
    decide(room, "extend", "spender", "--by", "1d", task="z-first")
    assert room.column("score")["spender"] == 9
    decide(room, "excuse", "spender", task="z-first")
    assert room.column("score")["spender"] == 10
    room.configure(late={**late, "days_per_task": 1}, tasks=tasks)
    assert scores(room) == [8, 8, 8]


def test_late_days_that_would_not_help_are_kept(room):
    hand_in(room, saved=2 * DAY, lost=3 * DAY)
    set_policy(room, late={"penalty": "100%", "days": 2})
    assert scores(room) == [10, 0] and list(room.column("late_days_used").values()) == [2, 0]


def test_an_extension_applies_at_once_and_can_be_taken_back(room):
    hand_in(room, one=2 * DAY, two=2 * DAY)
    set_policy(room, late={"penalty": "10% per day"})
    assert scores(room) == [8, 8]
    said = decide(room, "extend", "one", "--by", "2 days").output
    assert "8/10 passed, late  ->  10/10 passed" in said
    assert room.column("late") == {"one": False, "two": True}
    decide(room, "extend", "one", "--until", "11 June 2024, noon")
    assert room.column("score")["one"] == 9 and room.column("due")["one"] == iso(DUE + DAY)
    decide(room, "undo", "2")
    assert scores(room) == [10, 8]


def test_an_extension_moves_the_closing_time_and_may_come_before_any_grading(room):
    set_policy(room, task={"closes": iso(DUE + DAY)})
    assert "no roster so far" in decide(room, "extend", "early", "slip", "--by", "1d").errors
    room.enrol(early=WRONG, after=WRONG)
    collect(room, DUE - DAY)
    room.push("early", RIGHT)
    room.push("after", RIGHT)
    collect(room, DUE + 2 * DAY)
    assert "slip" in room.grade("--no-fetch").errors
    assert room.column("score") == {"early": 10, "after": 0}
    assert "applies it" in decide(room, "extend", "after", "--by", "1d").output
    assert room.column("outdated") == {"early": False, "after": True}
    assert scores(room) == [10, 10]
    decide(room, "undo", "3")
    assert room.column("outdated")["after"] and scores(room) == [10, 0]


def test_one_members_extension_holds_for_the_team(room):
    room.enrol(a=RIGHT, b=RIGHT, alone=RIGHT)
    rows = ["id,repo,team", "a,repos/a,red", "b,repos/a,red", "alone,repos/alone,"]
    room.roster.write_text("\n".join(rows))
    collect(room, DUE + 2 * DAY)
    set_policy(room, late={"penalty": "10% per day"})
    room.grade("--no-fetch")
    decide(room, "extend", "a", "--by", "2d")
    decide(room, "extend", "b", "--by", "1d")
    decide(room, "adjust", "b", "--points", "-1")
    assert room.column("score") == {"a": 10, "b": 9, "alone": 8}
    assert "a sample reason" not in " ".join(room.results()["b"]["notes"])


def test_the_best_attempt_is_the_best_after_penalties(room):
    room.set_task(TWO_TESTS, reference=RIGHT)
    room.enrol(regressed=RIGHT, improved=NEARLY, too_late=NEARLY)
    collect(room, DUE - DAY)
    for student, files in dict(regressed=WRONG, improved=RIGHT, too_late=RIGHT).items():
        room.push(student, files)
    collect(room, {"regressed": DUE - HOUR, "improved": DUE + DAY, "too_late": DUE + 2 * DAY})
    set_policy(room, late={"penalty": "30% per day"})
    assert scores(room) == [0, 7, 4]
    set_policy(room, late={"penalty": "30% per day"}, attempts="best")
    assert scores(room) == [10, 7, 6]
    assert list(room.column("late").values()) == [False, True, False]
    decide(room, "extend", "too_late", "--by", "1d")
    assert room.run("export", "task").status == 3
    assert scores(room) == [10, 7, 7]


def test_an_attempt_that_cannot_be_judged_leaves_the_best_open_only_if_it_could_win(room):
    room.enrol(worse=RIGHT, full=RIGHT)
    collect(room, DUE - 2 * DAY)
    room.push("worse", WRONG)
    room.push("full", answer("return n + n;"))
    collect(room, DUE - DAY)
    lost = room.sql("SELECT snapshot FROM fetches ORDER BY number")[0][0]
    next((room.state / "objects").rglob(f"*{lost[-40:]}")).unlink()
    set_policy(room, attempts="best")
    assert scores(room, status=3) == [None, 10]


def test_commit_dates_count_only_if_the_course_opts_in(room):
    room.enrol(honest=WRONG, future=WRONG)
    room.push("honest", RIGHT, when=DUE - HOUR)
    room.push("future", RIGHT, when=DUE + 400 * DAY)
    collect(room, DUE + DAY, just_pushed=False)
    set_policy(room, late={"penalty": "10% per day"})
    assert "--by commit" in room.grade("--no-fetch", status=3).output
    assert scores(room, status=3) == [None, 9]
    set_policy(room, late={"penalty": "10% per day", "by": "commit"})
    assert scores(room) == [10, 9]
    assert list(room.column("dated_by").values()) == ["commit", "seen"]


def test_an_outage_across_the_deadline_costs_nothing_until_staff_date_the_work(room):
    room.set_task(reference=RIGHT)
    room.enrol(down=WRONG, up=WRONG)
    collect(room, DUE - DAY)
    away = shutil.move(room.repository("down"), room.folder / "away")
    collect(room, DUE)
    shutil.move(away, room.repository("down"))
    room.push("down", RIGHT)
    room.push("up", RIGHT)
    collect(room, DUE + HOUR, just_pushed=False)
    set_policy(room)
    assert scores(room) == [10, 10]
    assert room.column("late_uncertain") == {"down": True, "up": False}
    set_policy(room, late={"penalty": "50%"})
    assert scores(room, status=3) == [None, 5] and room.column("earned")["down"] == 10
    assert "1 x lateness" in room.run("export", "task").errors
    decide(room, "redate", "down", iso(DUE + MINUTE))
    assert scores(room) == [5, 5] and not room.column("late_uncertain")["down"]
    decide(room, "redate", "down", iso(DUE - MINUTE))
    assert scores(room) == [10, 5] and not room.column("late")["down"]
    commit = room.push("down", answer("return n + n;"), when=DUE + DAY)
    room.grade()
    assert room.column("score")["down"] == 5
    assert commit[:10] in decide(room, "redate", "down", iso(DUE), status=2).errors
    decide(room, "redate", "down", iso(DUE), "--commit", commit[:7])
    assert scores(room) == [10, 5]


def test_doubt_about_an_earlier_tasks_late_days_reaches_the_next(room):
    room.add_task(TASK, TESTS, name="first", scaffold=SCAFFOLD)
    first = DUE - 30 * DAY
    room.list("one", "repos/one")
    collect(room, first, "first")
    room.enrol(one=RIGHT)
    collect(room, first + DAY, "first", just_pushed=False)
    collect(room, DUE + DAY)
    tasks = {"task": {"due": iso(DUE)}, "first": {"due": iso(first)}}
    room.configure(late={"penalty": "50%", "days": 1}, tasks=tasks)
    assert room.run("grade", "first", "--no-fetch").status == 3
    assert scores(room, status=3) == [None] and room.column("provisional") == {"one": True}
    decide(room, "redate", "one", iso(first + HOUR), task="first")
    room.run("grade", "first", "--no-fetch")
    assert scores(room) == [5]


def test_an_extension_by_days_follows_the_due_time(room):
    hand_in(room, by=4 * DAY, until=4 * DAY)
    set_policy(room, late={"penalty": "50%"})
    decide(room, "extend", "by", "--by", "2d")
    decide(room, "extend", "until", "--until", iso(DUE + 2 * DAY))
    set_policy(room, due=DUE + 3 * DAY, late={"penalty": "50%"})
    assert scores(room) == [10, 5]


def test_watch_spends_no_late_day_on_an_attempt_that_is_no_better(room):
    room.enrol(one=RIGHT)
    collect(room, DUE - DAY)
    room.push("one", answer("return n + n;"))
    collect(room, DUE + HOUR)
    set_policy(room, late={"penalty": "50%", "days": 1}, attempts="best")
    assert room.run("watch", "task", "--until", "0s").status == 0
    assert room.column("late_days_used") == {"one": 0} and room.column("score") == {"one": 10}


def test_grade_after_a_watch_that_died_knows_of_the_gap(room):
    room.enrol(one=WRONG)
    with watching(room) as watch:
        watch.wait_for("new commit")
    room.sql("UPDATE fetches SET time = ?, last_time = NULL", DUE - HOUR)
    room.push("one", RIGHT)
    set_policy(room, late={"penalty": "50%"})
    room.grade(status=3)
    assert room.column("score") == {"one": None} and room.column("provisional") == {"one": True}


@pytest.mark.parametrize(
    "text, says",
    [
        ("late: {grace: 15}", '1:15: "15" is not a length of time'),
        ("late: {penalty: 10}", "10% per day"),
        ("late: {penalty: 110%}", "10% per day"),
        ("late: {penalty: 10% per fortnight}", "10% per day"),
        ("late: {penalty: [10%, 20%]}", "a scale such as"),
        ("late: {penalty: {2d: 10%, 1d: 20%}}", "shortest delay"),
        ("late: {penalty: {1d: 90%, 2d: 80%}}", "not what is left"),
        ("late: {days: 3}", "once the days are used up"),
        ("late: {penalti: 10%}", 'did you mean "penalty"'),
        ("grace: 10min", 'under "late"'),
        ("attempts: first", "best"),
        ("tasks: {task: {late: {days: 2}}}", "days_per_task"),
        ("tasks: {task: {rubric: [style]}}", "{style: 2"),
        ("totals: {all: {tusk: 1}}", 'did you mean "task"'),
        ("totals: {task: {task: 1}}", "another name"),
    ],
)
def test_a_bad_policy_is_named(room, text, says):
    room.write({"course.yaml": text})
    outcome = room.run("status")
    assert outcome.status == 2 and "course.yaml:1:" in outcome.errors and says in outcome.errors
