"""Polling, failing hosts, changing files, and the order of grading."""

import os
import random
import re
import time

import pytest
from classroom import ENDLESS, RIGHT, TESTS, WRONG, answer, offspring, processes, wait_until
from courses import environment
from deadlines import DUE, set_policy
from git_servers import http_server, ssh_server
from watching import hosted, wait_for_scores, watching


def rows(room, student):
    return room.sql("SELECT outcome FROM fetches WHERE student = ? ORDER BY number", student)


def test_only_news_adds_a_row_and_other_commands_work_beside_it(room):
    room.enrol(first=WRONG, mate=None, empty=None, gone=RIGHT)
    with hosted(room) as host:
        room.list("mate", room.rows["first"][2])
        room.list("unplaced", "")
        host.statuses["gone"] = 404
        with watching(room) as watch:
            watch.wait_for("mate: new commit")
            commit = room.push("first", RIGHT)
            watch.wait_for(f"mate: new commit {commit[:10]}")
            wait_until(lambda: list(room.column("earned").values())[:2] == [10, 10])
            room.settle("shared")
            wait_for_scores(room, first=10, mate=10, empty=0, gone=None, unplaced=0)
            repeated = "SELECT 1 FROM fetches WHERE student = 'gone' AND last_time > time"
            wait_until(lambda: room.sql(repeated))
            counts = {student: len(rows(room, student)) for student in room.rows}
            assert counts == {"first": 2, "mate": 2, "empty": 1, "gone": 1, "unplaced": 1}
            assert watch.log.count("gone: failed") == 1 and "host 127" not in watch.log

            second = room.run("watch", "task")
            assert second.status == 2 and "another `watch` of task" in second.errors
            host.statuses.clear()
            room.grade()
            assert room.run("status").status == 0
            room.push("first", WRONG)
            wait_for_scores(room, first=0, mate=0, empty=0, gone=10, unplaced=0)
            family = offspring(watch.process.pid)
            watch.stop()
    wait_until(lambda: not family.keys() & processes().keys())


@pytest.mark.parametrize(
    "status, said, interval", [(429, "limits requests", "1h"), (503, "fails", "0.1s")]
)
def test_a_failing_host_is_left_alone_but_for_the_sweep(room, clock, status, said, interval):
    room.enrol(**{f"s{n}": RIGHT for n in range(4)})
    with hosted(room, clock) as host, watching(room, interval=interval) as watch:
        watch.wait_for("polled 4 repositories")
        host.statuses["*"] = status
        set_policy(room)
        if status == 503:
            watch.wait_for("the next try is in 0.8 s")
        watch.reach(clock, DUE)
        watch.wait_for("4 of 4 repositories not reached")
        watch.wait_for(f" {said}; the next try")
        assert {student for student, when in host.polls if when == DUE} == set(room.rows)
        if status == 503:
            host.statuses.clear()
            watch.wait_for("answers again")
            watch.wait_for("reached again", times=4)
        watch.stop()


def test_changed_files_are_read_again_and_bad_ones_stop_nothing(room):
    room.enrol(first=WRONG)
    with watching(room) as watch:
        watch.wait_for("graded the newest")
        room.write({"course.yaml": "tasks: {task: {due: "})
        watch.wait_for("going on with the files as last read: course.yaml")
        room.push("first", RIGHT)
        watch.wait_for("graded the newest", times=2)
        room.configure()
        room.enrol(second=RIGHT)
        room.set_task([{**TESTS[0], "points": 4}])
        wait_for_scores(room, first=4, second=4)
        watch.stop()


@pytest.mark.slow
def test_an_answer_that_never_ends_gives_way(room):
    tests = [{**TESTS[0], "params": {"n": list(range(300))}, "args": ["{n}"]}]
    room.set_task(tests, timeout="0.5s")
    room.enrol(endless=ENDLESS, quick=answer("return n +;"))
    with watching(room, "-j", "1") as watch:
        watch.wait_for("quick: new commit")
        wait_until(lambda: room.column("verdict")["quick"] == "compile_error")
        room.push("quick", answer("return n -;"))
        watch.wait_for("graded the newest attempt of 1 student", times=2)
        assert "endless: takes long to grade" in watch.log
        assert room.column("score") == {"endless": None, "quick": 0}
        watch.stop()


def test_the_report_follows_pushes_and_decisions(room):
    room.enrol(only=WRONG)
    index = room.folder / "pages/index.html"
    with watching(room, "--report", index.parent) as watch:
        wait_until(lambda: index.exists() and "wrong answer" in index.read_text())
        room.set_task([{**TESTS[0], "points": 73}])
        room.push("only", RIGHT)
        wait_for_scores(room, only=73)
        given = room.run("adjust", "task", "only", "--points", "-0.75", "--why", "sample")
        assert given.status == 0, given
        wait_until(lambda: "72.25" in index.read_text())
        watch.stop()


def test_older_attempts_are_graded_after_everybodys_newest(room):
    room.configure(attempts="best")
    room.enrol(busy=RIGHT, other=WRONG)
    lock = room.state / "grade-task.lock"
    room.state.mkdir()
    with lock.open("w") as held:
        os.lockf(held.fileno(), os.F_LOCK, 0)
        with watching(room) as watch:
            for pushes in range(1, 4):
                watch.wait_for("busy: new commit", times=pushes)
                room.push("busy", answer(f"return {pushes};"))
            watch.wait_for("busy: new commit", times=4)
            os.lockf(held.fileno(), os.F_ULOCK, 0)
            watch.wait_for("graded the older")
            wait_for_scores(room, busy=10, other=0)
            watch.stop()
    assert watch.log.rindex("graded the newest") < watch.log.index("graded the older")


def test_two_tasks_over_https_with_a_token_and_over_ssh(room, tmp_path):
    room.add_task(
        {"language": "c", "submit": "answer.c"}, [{"name": "any", "exit": "any"}], name="other"
    )
    room.enrol(by_token=WRONG, by_key=WRONG)
    repos = room.root / "repos"
    with http_server(repos, token="sample-token", tls=True) as web, ssh_server(repos) as ssh:
        ssh.trust(tmp_path / "home")
        token = {"token_variable": "SAMPLE_TOKEN", "token_hosts": ["localhost"]}
        room.configure(git={**token, "ssh_key": str(ssh.key)})
        room.list("by_token", web.url("by_token"))
        room.list("by_key", ssh.url("by_key"))
        env = environment(
            GIT_SSL_CAINFO=None,
            HOME=tmp_path / "home",
            SSL_CERT_FILE=web.authority,
            SAMPLE_TOKEN="sample-token",
        )
        with watching(room, tasks=("task", "other"), interval="0.5s", env=env) as watch:
            watch.wait_for("new commit", times=4)
            room.push("by_token", RIGHT)
            room.push("by_key", RIGHT)
            wait_for_scores(room, by_token=10, by_key=10)
            watch.wait_for("new commit", times=8)
            watch.wait_for("other: graded the newest")
            watch.stop()
    assert "failed" not in watch.log and "sample-token" not in watch.log


@pytest.mark.parametrize(
    "words, said",
    [
        (["task"], "task has no roster yet"),
        (["tusk"], 'did you mean "task"'),
        (["task", "--interval", "0"], "--interval takes a time from"),
        (["task", "--sweep-limit", "soon"], "--sweep-limit takes a time from"),
        (["task", "--until", "then"], "--until takes a date"),
        (["task", "-j", "0"], "-j takes a number"),
    ],
)
def test_a_bad_call_is_refused_at_once(room, words, said):
    outcome = room.run("watch", *words)
    assert outcome.status == 2 and said in outcome.errors, outcome


@pytest.mark.parametrize("kills", [3, pytest.param(30, marks=pytest.mark.slow)])
def test_being_killed_loses_and_doubles_nothing(room, kills):
    chance, logged = random.Random(kills), set()
    room.enrol(first=WRONG, second=RIGHT)
    for number in range(kills):
        room.push("first", answer(f"return {number};"))
        with watching(room) as watch:
            time.sleep(chance.uniform(0, 1))
            family = offspring(watch.process.pid)
        wait_until(lambda: not family.keys() & processes().keys())
        logged |= set(re.findall(r"first: new commit (\w+)", watch.log))
    room.push("first", RIGHT)
    assert room.run("watch", "task", "--roster", room.roster, "--until", "0s").status == 0
    stored = room.sql("SELECT substr(commit_id, 1, 10) FROM fetches WHERE student = 'first'")
    assert len(stored) == len(set(stored)) and logged <= {commit for commit, in stored}
    assert len(rows(room, "second")) == 1 and room.column("score") == {"first": 10, "second": 10}
