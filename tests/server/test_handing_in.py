"""Hand-ins and trials through the API, and how they enter the history."""

import io
import zipfile
from urllib.parse import urlsplit
import http.client

from classroom import BROKEN, RIGHT, SCAFFOLD, TASK, TESTS, WRONG, answer, wait_until
from deadlines import DAY, DUE, HOUR, decide, iso, set_policy
from serving import enrol, serving

SECRET = {"name": "secret", "hidden": True, "points": 5, "params": {"word": ["classified"]}}
WITH_HIDDEN = [*TESTS, {**SECRET, "args": ["{word}"], "expect": [{"regex": "^classified$"}]}]


def test_a_hand_in_is_graded_and_every_command_knows_it(room):
    enrol(room, "one", "two")
    with serving(room) as server:
        one = server.client("one")
        assert [task["name"] for task in one.get("/api/v1/tasks").json["tasks"]] == ["task"]
        receipt = one.send(RIGHT).json
        result = one.result(receipt["id"])
        assert (result["score"], result["dated_by"]) == (10, "server")
        assert result["handed_in"] == receipt["received"]
        wait_until(lambda: room.column("score") == {"one": 10, "two": 0})
        room.grade()
        assert room.column("score") == {"one": 10, "two": 0}
        assert room.run("replay", "task", "one").status == 0
        assert one.grade(WRONG)["score"] == 0 and room.column("score")["one"] == 0
        assert not one.submission(receipt["id"])["counts"]


def test_a_trial_runs_the_visible_tests_and_does_not_count(room):
    room.set_task(WITH_HIDDEN)
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        result = one.grade(RIGHT, trial=True)
        assert result["verdict"] == "passed" and [run["test"] for run in result["runs"]] == [
            "twice"
        ]
        assert one.grade(BROKEN, trial=True)["verdict"] == "compile_error"
        wait_until(lambda: room.column("score") == {"one": 0})
        assert not room.sql("SELECT * FROM fetches")


def test_a_trial_takes_own_arguments_and_input(room):
    foot = """int getchar(void);
    int main(int n, char **words) { printf("%s %c %d\\n", words[n - 1], getchar(), twice(21)); }"""
    room.add_task(TASK, TESTS, scaffold={**SCAFFOLD, "foot.c": foot})
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        (run,) = one.grade(RIGHT, trial=True, args="a 'b c'", stdin="xyz")["runs"]
        assert (run["verdict"], run["by_rank"][0]["stdout"]) == ("passed", "b c x 42\n")
        for fields in ({"ranks": 2}, {"args": "{seed}"}, {"args": "'a"}, {"ranks": "many"}):
            assert one.send(RIGHT, trial=True, **fields).status == 400
        assert one.send(RIGHT, args="a").status == 400


def test_hidden_tests_give_only_their_verdict_until_they_are_released(room):
    room.set_task(WITH_HIDDEN)
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        receipt = one.submit(RIGHT)
        assert [run["verdict"] for run in one.result(receipt)["runs"]] == ["passed", "wrong_answer"]
        one.grade(answer("return n + n;"))
        paths = [f"/api/v1/submissions/{receipt}", f"/submissions/{receipt}", "/tasks/task/grade"]
        for path in [*paths, "/", "/tasks/task", f"/api/v1/submissions/{receipt}/events"]:
            reply = one.get(path)
            assert reply.status == 200 and "classified" not in reply.text, path
        assert room.run("release", "task", "--yes").status == 0
        assert all("classified" in one.get(path).text for path in paths)


def test_an_archive_and_a_file_of_another_name_are_graded(room):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("work/answer.c", RIGHT["answer.c"])
    room.configure(folder="hw1")
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        assert one.grade({"work.zip": packed.getvalue()})["score"] == 10
        assert one.grade({"lab1.c": WRONG["answer.c"]})["verdict"] == "wrong_answer"
        for files in ({}, {"../answer.c": ""}, {"/etc/answer.c": ""}, {"a": "", "a/b": ""}):
            assert one.send(files).status == 400
        assert one.send({"answer.c": "x" * 11_000_000}).status == 413


def test_a_team_shares_its_hand_ins_and_nobody_else_sees_them(room):
    room.roster.write_text("id,team\none,red\nmate,red\nother,\n")
    with serving(room) as server:
        receipt = server.client("one").submit(RIGHT)
        assert server.client("mate").result(receipt)["score"] == 10
        wait_until(lambda: room.column("score") == {"one": 10, "mate": 10, "other": 0})
        assert server.client("other").get(f"/api/v1/submissions/{receipt}").status == 404
        assert server.nobody.get(f"/api/v1/submissions/{receipt}").status == 401


def test_a_task_takes_work_from_its_opening_until_each_students_closing(room, clock):
    set_policy(
        room, task={"opens": iso(DUE - 5), "closes": iso(DUE + DAY)}, late={"penalty": "20%"}
    )
    enrol(room, "one", "ill")
    with serving(room) as server:
        one, ill = server.client("one"), server.client("ill")
        assert one.get("/api/v1/tasks").json == {"tasks": []} and one.send(RIGHT).status == 404
        clock.set(DUE)
        assert one.grade(WRONG)["late"] is False
        clock.set(DUE + 1)
        assert one.grade(RIGHT)["score"] == 8
        decide(room, "extend", "ill", "--by", "2d")
        clock.set(DUE + DAY + 1)
        assert one.send(RIGHT).status == 403 and ill.grade(RIGHT)["score"] == 10
        assert ill.get("/api/v1/tasks").json["tasks"][0]["due"] == iso(DUE + 2 * DAY)


def test_work_that_follows_an_outage_across_the_due_time_is_held(room, clock):
    set_policy(room, task={"closes": iso(DUE + DAY)}, late={"penalty": "20%"})
    enrol(room, "early", "kept-out")
    with serving(room) as server:
        server.client("early").grade(RIGHT)
    clock.set(DUE + HOUR)
    with serving(room) as server:
        result = server.client("kept-out").grade(RIGHT)
        assert result["score"] is None and "being checked" in result["holds"][0]["text"]
        assert room.column("score") == {"early": 10, "kept-out": None}
        decide(room, "settle", "--kind", "lateness")
        assert room.column("score") == {"early": 10, "kept-out": 10}
    assert "across the closing time" not in room.run("status").output
    clock.set(DUE + 2 * DAY)
    assert "across the closing time" in room.run("status").output


def test_a_hand_in_that_was_acknowledged_counts_though_no_server_graded_it(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        wait_until(lambda: room.column("score") == {"one": 0})
        server.pause_grading()
        receipt = one.send(RIGHT, headers={"Idempotency-Key": "k"}).json
        assert one.send(RIGHT, headers={"Idempotency-Key": "k"}).json == receipt
        assert one.submission(receipt["id"])["place"] == 1
        server.process.kill()
        server.process.wait()
    assert room.column("score") == {"one": None}
    room.grade("--no-fetch")
    assert (room.column("score"), room.column("handed_in")) == (
        {"one": 10},
        {"one": receipt["received"]},
    )
    with serving(room) as server:
        assert server.client("one").result(receipt["id"])["score"] == 10
    assert room.sql("SELECT count(*) FROM fetches WHERE location = 'server'") == [(1,)]


def test_a_repository_takes_over_only_with_new_work(room):
    room.enrol(one=WRONG)
    room.grade()
    with serving(room) as server:
        server.client("one").grade(RIGHT)
    room.let_pass(5)
    room.push("one", {"README.md": "sent to the server"})
    room.grade()
    assert room.column("score") == {"one": 10}
    room.push("one", answer("return 7;"))
    room.grade()
    assert room.column("score") == {"one": 0}


def test_quotas_ration_trials_and_hand_ins(room, clock):
    room.configure(quota={"trials": "2 per hour"}, tasks={"task": {"quota": {"hand_ins": 1}}})
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        replies = [one.send(RIGHT, trial=True) for _ in range(3)]
        assert [reply.status for reply in replies] == [201, 201, 429]
        assert replies[-1].headers["Retry-After"] == str(HOUR)
        assert [one.send(RIGHT).status for _ in range(2)] == [201, 429]
        clock.set(clock.now + HOUR)
        assert [one.send(RIGHT, trial=trial).status for trial in (True, False)] == [201, 429]


def test_edits_are_picked_up_and_a_broken_one_leaves_the_site_running(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        assert one.grade(WRONG)["score"] == 0
        room.set_task([{**TESTS[0], "expect": [{"regex": "^21$"}]}])
        wait_until(lambda: room.column("score") == {"one": 10})
        room.write({"testcases/task/tests.yaml": "- name: [broken"})
        server.wait_for("mend this")
        assert one.grade(answer("return 21;"))["score"] == 10
        assert "tests.yaml" in server.client("staff", "assistant").get("/staff").text
        room.set_task()
        enrol(room, "one", "new")
        wait_until(lambda: room.column("score") == {"one": 0, "new": 0})


def test_events_follow_a_submission_until_it_is_done(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        receipt = one.submit(answer("usleep(300000); return 2 * n;"))
        link = http.client.HTTPConnection(urlsplit(server.url).netloc)
        link.request("GET", f"/api/v1/submissions/{receipt}/events", headers=one.headers)
        events = link.getresponse().read().decode().split("\n\n")
        assert '"done"' in events[-2] and one.submission(receipt)["result"]["score"] == 10
