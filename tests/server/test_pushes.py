"""The repositories that the server watches, and the webhooks that tell it of pushes."""

import hashlib
import hmac
import json
import os
import signal
import time
from urllib.parse import urlencode, urlsplit

from classroom import RIGHT, WRONG, answer, wait_until
from deadlines import DUE, HOUR, iso, set_policy
from git_servers import git, make_repository
from gitea_server import ORGANIZATION, gitea_server
from serving import enrol, serving
from watching import date, hosted, wait_for_scores, watching

OFTEN, NEVER = ("--interval", "0.2s"), ("--interval", "24h")
JSON = {"Content-Type": "application/json"}
FORM = {"Content-Type": "application/x-www-form-urlencoded"}


def webhook(room, *words):
    outcome = room.run("webhook", "--json", *words)
    assert outcome.status == 0, outcome
    return outcome.json[0]


def deliver(server, hook, body, headers):
    return server.nobody.request("POST", urlsplit(hook["url"]).path, body, headers)


def github_push(name):
    urls = {
        "clone_url": f"https://git.example/{name}.git",
        "ssh_url": f"git@git.example:{name}.git",
    }
    commit = {"message": "a + b = ü & 100%", "timestamp": "2001-01-01T00:00:00Z"}
    repository = {"full_name": name, "pushed_at": 1, **urls}
    return {"ref": "refs/heads/main", "repository": repository, "head_commit": commit}


def from_github(server, hook, event, kind=JSON, name="push"):
    body = json.dumps(event, ensure_ascii=False)
    body = (urlencode({"payload": body}) if kind is FORM else body).encode()
    signature = hmac.new(hook["secret"].encode(), body, hashlib.sha256).hexdigest()
    headers = {"X-GitHub-Event": name, "X-Hub-Signature-256": f"sha256={signature}"}
    return deliver(server, hook, body, {**kind, **headers})


def from_gitlab(server, hook, name):
    urls = {
        "git_http_url": f"https://git.example/{name}.git",
        "git_ssh_url": f"git@git.example:{name}.git",
    }
    event = {"object_kind": "push", "project": {"path_with_namespace": name, **urls}}
    headers = {"X-Gitlab-Event": "Push Hook", "X-Gitlab-Token": hook["secret"]}
    return deliver(server, hook, json.dumps(event), {**JSON, **headers})


def history(room, student):
    query = "SELECT id FROM submissions WHERE student = ? ORDER BY number"
    return [row[0] for row in room.sql(query, student)]


def wait_for_sight(server, commit):
    server.wait_for(f"new commit {commit[:10]}")


def test_a_push_is_graded_and_shown_like_a_hand_in(room):
    room.configure(quota={"hand_ins": 1})
    room.enrol(one={"work/answer.c": WRONG["answer.c"], "other/answer.c": "broken"})
    room.list("one", "repos/one", folder="work")
    room.list("two", "")
    with serving(room, *OFTEN) as server:
        one = server.client("one")
        wait_for_scores(room, one=0, two=0)
        commit = room.push("one", {"work/answer.c": RIGHT["answer.c"]})
        wait_until(lambda: len(history(room, "one")) == 2)
        earlier, newest = history(room, "one")
        result = one.result(newest)
        assert (result["score"], result["commit"]) == (10, commit)
        assert one.result(earlier)["verdict"] == "wrong_answer"
        listed, page = one.get("/tasks/task/history").text, one.get(f"/submissions/{newest}").text
        assert all(f"/submissions/{id}" in listed for id in (earlier, newest))
        assert "<b>Push</b>" in listed and "2 * n" in page and commit[:10] in page
        assert server.client("two").get(f"/api/v1/submissions/{newest}").status == 404

        commit = room.push("one", {"README.md": "The answer is as it was."})
        wait_until(lambda: room.column("commit")["one"] == commit)
        assert history(room, "one") == [earlier, newest] and one.submission(newest)["counts"]
        assert one.send(RIGHT).status == 201
        assert server.client("two").grade(RIGHT)["score"] == 10
    assert room.sql("SELECT location FROM fetches WHERE student = 'two'") == [("server",)]


def test_a_team_has_one_submission_for_a_push(room):
    make_repository(room.repository("both"), RIGHT)
    room.roster.write_text("id,repo,team\none,repos/both,A\ntwo,repos/both,A\n")
    with serving(room, *OFTEN) as server:
        wait_for_scores(room, one=10, two=10)
        ((receipt,),) = room.sql("SELECT id FROM submissions")
        assert [server.client(id).result(receipt)["score"] for id in ("one", "two")] == [10, 10]


def test_the_newer_of_a_push_and_a_hand_in_counts(room, clock):
    room.enrol(one=WRONG)
    with hosted(room), serving(room, *NEVER) as server:
        one, hook = server.client("one"), webhook(room)
        wait_for_scores(room, one=0)
        unseen = room.push("one", answer("return 1;"), when=clock.now)
        clock.set(clock.now + 1)
        receipt = one.submit(RIGHT)
        wait_for_sight(server, unseen)
        wait_until(lambda: one.submission(receipt)["counts"])
        assert room.column("score") == {"one": 10}

        # The look after the hand-in shows that this came later, whatever its date says.
        clock.set(clock.now + 1)
        later = room.push("one", answer("return 2;"), when=DUE - HOUR)
        from_github(server, hook, github_push("one"))
        wait_until(lambda: room.column("commit") == {"one": later})
        assert room.column("score") == {"one": 0} and len(history(room, "one")) == 3


def test_webhooks_of_github_and_gitlab_make_it_look(room):
    room.enrol(one=WRONG)
    with hosted(room), serving(room, *NEVER) as server:
        hook = webhook(room)
        server.wait_for("polled 1 repository")
        for number, send in enumerate(
            [
                lambda: from_github(server, hook, github_push("One")),
                lambda: from_github(server, hook, github_push("one"), FORM),
                lambda: from_gitlab(server, hook, "one"),
                lambda: from_gitlab(server, webhook(room, "one"), "one"),
            ]
        ):
            commit = room.push("one", answer(f"return 39 + {number};"))
            assert send().json == {"in_roster": True}
            wait_for_sight(server, commit)
        wait_for_scores(room, one=10)
        ping = from_github(server, hook, {"zen": "Sample.", "hook_id": 1}, name="ping")
        for reply in (ping, from_github(server, hook, github_push("stranger"))):
            assert (reply.status, reply.json) == (200, {"in_roster": False})
    assert hook["secret"] not in server.log


def test_a_webhook_needs_its_own_secret_and_keeps_to_the_limits(room):
    room.enrol(one=WRONG, two=WRONG)
    assert "start `pargrade serve` first" in room.run("webhook").errors
    with hosted(room), serving(room, *NEVER) as server:
        push = github_push("two")
        assert from_github(server, {"url": "/api/v1/pushes", "secret": ""}, push).status == 401
        course, one, two = webhook(room), webhook(room, "one"), webhook(room, "two")
        assert room.run("webhook", "--all", "--json").json == [one, two]
        assert room.run("webhook", "nobody").status == 2
        for url in (course["url"], two["url"]):
            borrowed = {"url": url, "secret": one["secret"]}
            assert from_github(server, borrowed, push).status == 401
            assert from_gitlab(server, borrowed, "two").status == 401
        assert from_github(server, one, push).json == {"in_roster": False}
        assert deliver(server, course, json.dumps(push), JSON).status == 401
        assert from_github(server, course, [push]).status == 400
        assert from_github(server, course, {"repository": {"clone_url": 7}}).status == 200
        assert from_github(server, course, {**push, "long": "x" * 256 * 1024}).status == 413

        # They may fall into two minutes.
        assert 429 in [from_github(server, two, push).status for _ in range(121)]
        assert from_github(server, course, push).status == 200
        renewed = webhook(room, "--renew")
        statuses = [from_github(server, hook, push).status for hook in (course, one, renewed)]
        assert statuses == [401, 401, 200]


def test_many_webhooks_make_few_requests_to_the_host(room, clock):
    room.enrol(one=WRONG, two=WRONG)
    with hosted(room, clock) as host, serving(room, *NEVER) as server:
        hook, began = webhook(room), time.monotonic()
        server.wait_for("polled 2 repositories")
        for _ in range(20):
            from_github(server, hook, github_push("one"))
            wait_until(lambda: not any((room.state / "hints/task").iterdir()))
        commit = room.push("two", RIGHT)
        from_github(server, hook, github_push("two"))
        wait_for_sight(server, commit)
        looks = [student for student, _ in host.polls].count("one")
        assert 1 < looks <= 1 + 10 + (time.monotonic() - began) / 12


def test_a_push_before_the_due_time_is_in_time_and_a_replay_backdates_nothing(room, clock):
    set_policy(room, late={"penalty": "50%"})
    room.enrol(slow=WRONG, late=WRONG, hidden=WRONG)
    with hosted(room, clock) as host, serving(room, *NEVER) as server:
        hook = webhook(room)
        server.wait_for("polled 3 repositories")
        server.wait_for(f"the next sweep is at {date(DUE)}")
        clock.set(DUE - 1)
        host.hold("slow")
        host.statuses["hidden"] = 404
        for student in ("slow", "hidden"):
            room.push(student, RIGHT, when=DUE - 1)
        for student in room.rows:
            from_github(server, hook, github_push(student))
        wait_until(lambda: {(id, DUE - 1) for id in room.rows} <= set(host.polls))
        clock.set(DUE)
        wait_until(lambda: {(id, DUE) for id in room.rows} <= set(host.polls))
        clock.set(DUE + 30)
        host.hold()
        server.wait_for("1 of 3 repositories not reached")

        host.statuses.clear()
        room.push("late", RIGHT, when=DUE - HOUR)
        for student in ("late", "hidden"):
            from_github(server, hook, github_push(student))
        wait_until(lambda: room.column("earned") == {"slow": 10, "late": 5, "hidden": 10})
        assert room.column("score") == {"slow": 10, "late": 5, "hidden": None}
        assert [hold["kind"] for hold in room.column("holds")["hidden"]] == ["lateness"]


def test_after_the_closing_time_only_a_repository_that_was_not_read_is_polled(room, clock):
    set_policy(room, task={"closes": iso(DUE)})
    room.enrol(read=WRONG, unread=WRONG)
    with hosted(room, clock) as host, serving(room, *OFTEN) as server:
        server.wait_for("polled 2 repositories")
        host.statuses["unread"] = 404
        clock.set(DUE)
        server.wait_for("1 of 2 repositories not reached")
        clock.set(DUE + HOUR)
        host.statuses.clear()
        server.wait_for("unread: reached again")
        assert ("read", DUE + HOUR) not in host.polls
        room.push("read", RIGHT, when=clock.now)
        assert room.run("extend", "task", "read", "--by", "1d", "--why", "ill").status == 0
        wait_for_scores(room, read=10, unread=0)


def test_the_watch_follows_the_roster_and_comes_back_when_it_dies(room):
    enrol(room, "one")
    with serving(room, *OFTEN) as server:
        wait_for_scores(room, one=0)
        room.enrol(one=RIGHT)
        wait_for_scores(room, one=10)
        room.enrol(two=RIGHT)
        wait_for_scores(room, one=10, two=10)
        assert server.log.count("watching the work of") == 1
        room.roster.write_text("no roster")
        server.wait_for("mend this")
        wait_for_sight(server, room.push("one", {"README.md": "It is still watched."}))
        room.save_roster()
        server.wait_for("watching the work of", times=2)
        for child in server.children():
            os.kill(child, signal.SIGKILL)
        room.push("two", WRONG)
        wait_for_scores(room, one=10, two=0)
    assert room.sql("SELECT count(*) FROM passes") == [(3,)]


def test_watch_and_serve_refuse_each_other(room):
    enrol(room, "one")
    outcome = room.run("watch", "task", "--roster", room.roster)
    assert outcome.status == 2 and "there is no repository to watch" in outcome.errors
    room.enrol(one=RIGHT)
    with serving(room):
        outcome = room.run("watch", "task")
        assert outcome.status == 2 and "`serve` is running" in outcome.errors
    with watching(room) as watch:
        watch.wait_for("watching the work of")
        outcome = room.run("serve", "--listen", "127.0.0.1:0")
        assert outcome.status == 2 and "`watch` of task is running" in outcome.errors


def test_a_real_gitea_tells_of_pushes(room):
    with gitea_server() as gitea:
        for student in ("one", "two"):
            make_repository(room.repository(student), RIGHT)
            room.list(student, gitea.add_repository(student)["html_url"])

        def push(student):
            git(room.repository(student), "push", "--quiet", gitea.push_url(student), "main")

        with serving(room, *NEVER) as server:
            server.wait_for("polled 2 repositories")
            own, course = webhook(room, "one"), webhook(room)
            gitea.add_webhook(f"/repos/{ORGANIZATION}/one", own["url"], own["secret"], "form")
            push("one")
            wait_for_scores(room, one=10, two=0)
            gitea.add_webhook(f"/orgs/{ORGANIZATION}", course["url"], course["secret"], "json")
            push("two")
            wait_for_scores(room, one=10, two=10)


def test_a_repository_that_never_was_does_not_hold_a_hand_in_at_the_site(room):
    room.enrol(gone=WRONG)
    room.list("never", "repos/never")
    with serving(room, *OFTEN) as server:
        wait_until(lambda: room.column("score")["gone"] == 0)
        room.repository("gone").rename(room.folder / "moved")
        failed = "SELECT DISTINCT student FROM fetches WHERE outcome = 'failed'"
        wait_until(lambda: len(room.sql(failed)) == 2)
        for student in ("gone", "never"):
            server.client(student).grade(RIGHT)
        results = room.results()
        assert results["never"]["score"] == 10
        assert [hold["kind"] for hold in results["gone"]["holds"]] == ["stale"]
