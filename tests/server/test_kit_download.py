"""The kit that the site hands out."""

import io
import json
import zipfile

from classroom import RIGHT, TESTS, WRONG, wait_until
from courses import Link, pargrade, write_files
from deadlines import DUE, iso, set_policy
from serving import enrol, serving

PATH = "/tasks/task/kit"
SECOND = {**TESTS[0], "name": "second", "args": ["classified"]}


def settled(client):
    wait_until(lambda: client.get(PATH).status != 503)
    return client.get(PATH)


def text_of(reply):
    if reply.status != 200:
        return ""
    with zipfile.ZipFile(io.BytesIO(reply.body)) as kit:
        return "".join(kit.read(name).decode() for name in kit.namelist())


def test_a_downloaded_kit_tests_and_hands_in(room, tmp_path):
    room.set_task([*TESTS, {**SECOND, "hidden": True}], reference=RIGHT)
    enrol(room, "one")
    with serving(room) as server:
        reply = settled(server.signed_in("one"))
        assert reply.headers["Content-Type"] == "application/zip"
        assert 'filename="task.zip"' in reply.headers["Content-Disposition"]
        assert "pargrade submit" in text_of(reply)
        assert "classified" not in text_of(reply) and "2 * n" not in text_of(reply)
        zipfile.ZipFile(io.BytesIO(reply.body)).extractall(tmp_path)
        kit = write_files(tmp_path / "task", RIGHT)
        assert pargrade("test", "--allow-skipped", cwd=kit).status == 0
        token = {"PARGRADE_TOKEN": server.invite("one")["token"]}
        assert pargrade("submit", "--json", cwd=kit, env=token).json["score"] == 20


def test_a_kit_is_for_those_who_may_see_the_task(room, clock):
    set_policy(room, task={"opens": iso(DUE - 5)})
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        assert settled(server.client("staff", "assistant")).status == 200
        assert (server.nobody.get(PATH).status, one.get(PATH).status) == (401, 404)
        clock.set(DUE)
        assert one.get(PATH).status == 200 and one.get("/tasks/other/kit").status == 404


def test_a_kit_follows_edits_and_one_that_would_leak_is_refused(room):
    room.set_task([*TESTS, SECOND], reference=RIGHT)
    enrol(room, "one")
    with serving(room) as server:
        one, staff = server.client("one"), server.client("staff", "assistant")
        assert "classified" in text_of(settled(one))
        room.write({"testcases/task/tests.yaml": json.dumps([*TESTS, {**SECOND, "hidden": True}])})
        wait_until(lambda: "classified" not in text_of(one.get(PATH)))
        assert "twice" in text_of(settled(one))
        room.configure(defaults={"timeout": "17s"})
        wait_until(lambda: "17s" in text_of(one.get(PATH)))
        assert len(list(room.state.glob("kits/*"))) == 1

        room.write({"scaffolds/task/hint.txt": Link("../../reference/task/answer.c")})
        wait_until(lambda: one.get(PATH).status == 404)
        assert "hint.txt" not in one.get(PATH).text and "hint.txt" in staff.get(PATH).text
        assert "task has no kit to download" in server.log

        room.write({"scaffolds/task/hint.txt": None, "reference/task/answer.c": WRONG["answer.c"]})
        wait_until(lambda: "the reference does not pass" in staff.get(PATH).text)
        assert not list(room.state.glob("kits/*.zip"))
