"""What staff decide, release, regrade and compare on the site."""

import io
import zipfile

import pytest
from classroom import RIGHT, TESTS, WRONG, answer, wait_until
from deadlines import DAY, DUE, HOUR, decide, iso, set_policy
from git_servers import git
from serving import Client, enrol, serving
from staff_forms import form_on, post, send, text_of

HOLDS, REGRADE, RELEASE = (f"/staff/tasks/task/{page}" for page in ("holds", "regrade", "release"))
HIDDEN = [*TESTS, {"name": "secret", "hidden": True, "points": 0, "expect": [{"regex": "^42$"}]}]
MENDED = [{**TESTS[0], "expect": [{"regex": "^21$"}]}]


def page_of(student):
    return f"/staff/tasks/task/staff/{student}.html"


def scores_become(room, **scores):
    wait_until(lambda: room.column("score") == scores)


def sees(client, path, text):
    wait_until(lambda: text in text_of(client.get(path)))
    return text_of(client.get(path))


def enrol_in_sections(room):
    room.roster.write_text("id,section,team\none,A,\ntwo,B,\nthree,B,red\nfour,C,red\n")


def test_an_assistant_acts_only_for_their_own(room):
    enrol_in_sections(room)
    set_policy(room)
    with serving(room) as server:
        head, ta = server.signed_in("head", "instructor"), server.signed_in("ta", "assistant")

        def adjusts(student):
            address, fields = form_on(head, page_of(student), "Adjust")
            fields.update(csrf=ta.csrf, points=1, why="a sample")
            return {303: True, 403: False}[post(ta, address, fields).status]

        everyone = ["one", "two", "three", "four"]
        assert not any(map(adjusts, everyone))
        assert "has not been given to you" in text_of(ta.get(page_of("one")))
        send(head, "/staff/assistants", "Save", section="C", ids=" one, ")
        assert list(filter(adjusts, everyone)) == ["one", "three", "four"]
        assert "ta: section C, one\n  by head: a sample reason" in room.run("assign").output
        assert room.run("assign", "ta", "--section", "B", "--why", "moved").status == 0
        assert list(filter(adjusts, everyone)) == ["two", "three", "four"]
        for button in ("Extend", "Excuse", ">Set<"):
            address, fields = form_on(head, page_of("two"), button)
            fields.update(csrf=ta.csrf, time="2d", points=5, why="a sample")
            assert post(ta, address, fields).status == 403
            assert button not in ta.get(page_of("two")).text.split("</summary>", 1)[1]
        send(head, page_of("two"), "Adjust", points=2)
        address, fields = form_on(head, page_of("two"), "Take back")
        assert post(ta, address, {**fields, "csrf": ta.csrf, "why": "no"}).status == 403
        send(ta, page_of("two"), "Take back")
        scores_become(room, one=1, two=2, three=2, four=2)


@pytest.mark.parametrize(
    "words, message",
    [
        (["nobody", "--all"], "no assistant"),
        (["ta", "--section", "D"], "there are A, B, C"),
        (["ta", "onee"], 'did you mean "one"'),
        (["ta"], "--all or --none"),
        (["ta", "one", "--all"], "not both"),
    ],
)
def test_a_slip_in_an_assignment_is_refused(room, words, message):
    enrol_in_sections(room)
    room.run("invite", "--roster", room.roster, "--staff", "ta", "--role", "assistant")
    outcome = room.run("assign", *words, "--why", "a sample")
    assert outcome.status == 2 and message in outcome.errors
    assert room.run("assign").output == "ta: nobody\n"


def test_staff_see_the_site_as_a_student_and_change_nothing(room):
    room.set_task(HIDDEN)
    enrol(room, "one", "two")
    with serving(room) as server:
        one = server.signed_in("one")
        receipt, other = server.client("one").submit(WRONG), server.client("two").submit(RIGHT)
        scores_become(room, one=0, two=10)
        head, ta = server.signed_in("head", "instructor"), server.signed_in("ta", "assistant")
        cookie = send(head, page_of("one"), "View the site").headers["Set-Cookie"].split(";")[0]

        def viewing(client):
            return Client(server.url, {"Cookie": f"{client.headers['Cookie']}; {cookie}"})

        for path in ("/", "/tasks/task/grade", "/tasks/task/history", f"/submissions/{receipt}"):
            own, seen = (each.get(path).text.split("<main")[1] for each in (one, viewing(head)))
            assert own == seen
        assert viewing(head).get(f"/submissions/{other}").status == 404
        refused = viewing(head).send(RIGHT, csrf=head.csrf)
        assert refused.status == 403 and "read-only" in refused.text
        assert "Signed in as instructor head" in text_of(viewing(head).get("/account"))
        assert viewing(ta).get("/tasks/task/grade").status == 403
        assert "passed" in viewing(server.signed_in("two")).get("/tasks/task/grade").text
        stopped = send(viewing(ta), "/staff", "Stop viewing")
        assert "Max-Age=0" in stopped.headers["Set-Cookie"]
        assert room.sql("SELECT count(*) FROM submissions") == [(2,)]


def test_decisions_from_a_students_page(room, clock):
    set_policy(room, late={"penalty": "10% per day"})
    enrol(room, "one")
    clock.set(DUE + 2 * DAY + HOUR)
    with serving(room) as server:
        head, page = server.signed_in("head", "instructor"), page_of("one")
        server.client("one").grade(RIGHT)
        for button, typed, score in [
            ("Extend", {"time": "1d"}, 8),
            ("Extend", {"time": iso(DUE + 2 * DAY)}, 9),
            ("Date it", {"time": iso(DUE)}, 10),
            ("Adjust", {"points": "-1.5"}, 8.5),
            (">Set<", {"points": "3"}, 3),
            ("Excuse", {}, None),
            ("Take back", {}, 3),
        ]:
            assert send(head, page, button, **typed).headers["Location"] == f"{page}?done=1"
            scores_become(room, one=score)
        assert set(room.sql("SELECT user, reason FROM decisions")) == {("head", "a sample reason")}

        address, fields = form_on(head, page, "Adjust")
        slip = post(head, address, {**fields, "points": "two", "why": "<b>kept</b>"})
        assert slip.status == 400 and 'value="&lt;b&gt;kept&lt;/b&gt;"' in slip.text
        assert post(head, address, {**fields, "points": 2, "why": " "}).status == 400
        twice = [post(head, address, {**fields, "points": 2, "why": "once"}) for _ in range(2)]
        assert [reply.status for reply in twice] == [303, 400]
        assert room.sql("SELECT count(*) FROM decisions WHERE reason = 'once'") == [(1,)]


def test_holds_are_settled_and_mended_in_place(room):
    two_answers = {"old/answer.c": WRONG["answer.c"], "new/answer.c": RIGHT["answer.c"]}
    room.enrol(one=RIGHT, two=RIGHT, three=RIGHT)
    for student in ("one", "two", "three"):
        room.push(student, answer("return n + n;"), when=DUE - HOUR)
    room.enrol(unsure=two_answers)
    set_policy(room, late={"penalty": "50%"})
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        assert "Accept all 3" in sees(head, HOLDS, "lateness 3 students")
        sees(head, HOLDS, "several files could be the answer")
        assert "tick the students" in send(head, HOLDS, "settle-lateness", 400).text
        send(head, HOLDS, "settle-lateness", student="one", detail="seen")
        send(head, HOLDS, "settle-lateness", 400, all=3, detail="commit")
        send(head, HOLDS, "settle-lateness", all=2, detail="commit")
        send(head, HOLDS, "new/answer.c", path="new/answer.c")
        sees(head, HOLDS, "lateness 1 student")
        send(head, page_of("unsure"), "Accept the figure")
        scores_become(room, one=5, two=10, three=10, unsure=10)
        sees(head, HOLDS, "No score is held")
        assert "head picked new/answer.c; reason: a sample" in room.run("show", "unsure").output


def test_a_release_has_its_preview(room, clock):
    room.set_task(HIDDEN)
    set_policy(room, task={"closes": iso(DUE)})
    enrol(room, "one", "two")
    clock.set(DUE + HOUR)
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        scores_become(room, one=0, two=0)
        address, before = form_on(head, RELEASE, "Release to the whole class")
        decide(room, "extend", "two", "--by", "2d")
        scores_become(room, one=0, two=0)
        assert post(head, address, {**before, "choice": "despite", "why": "old"}).status == 400
        preview = text_of(head.get(RELEASE))
        assert "1 ready 1 not ready" in preview and "two (extended to" in preview
        assert "secret" in preview
        send(head, RELEASE, "choice", 400, choice="all")
        assert room.sql("SELECT * FROM releases") == []
        for choice in ("ready", "despite", "undo"):
            send(head, RELEASE, "choice", choice=choice, why=choice)
        assert room.sql("SELECT student, user, released, reason FROM releases") == [
            ("one", "head", 1, "ready"),
            (None, "head", 1, "despite"),
            (None, "head", 0, "undo"),
        ]
        assert "head released it to 1 student" in text_of(head.get(RELEASE))


def test_feedback_goes_into_a_zip_and_onto_branches_of_those_who_are_released(room):
    room.set_task(HIDDEN)
    room.enrol(one=RIGHT, two=WRONG)
    room.list("none", "")
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        scores_become(room, one=10, two=0, none=0)
        assert "Feedback in a zip" not in text_of(head.get(RELEASE))
        assert room.run("release", "task", "--except", "two", "--force", "--yes").status == 0
        releases = room.sql("SELECT * FROM releases")
        send(head, RELEASE, "Make the zip")
        sees(head, RELEASE, "2 bundles packed")
        packed = zipfile.ZipFile(io.BytesIO(head.get("/staff/tasks/task/feedback.zip").body))
        assert {name.split("/")[0] for name in packed.namelist()} == {"one", "none"}
        assert b"secret" in packed.read("one/feedback.html")
        send(head, RELEASE, ">Push<")
        assert "1 left out none:" in sees(head, RELEASE, "1 bundle arrived")
        for student, has_it in (("one", True), ("two", False)):
            assert ("pargrade-feedback/task" in git(room.repository(student), "branch")) == has_it
        assert room.sql("SELECT * FROM releases") == releases


def test_a_refused_form_names_no_flag_or_command(room):
    enrol(room, "one")
    set_policy(room)
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        server.invite("ta", "assistant")
        scores_become(room, one=0)
        for page, button, typed in [
            (page_of("one"), "Excuse", {"why": " "}),
            (page_of("one"), ">Set<", {"points": "-1"}),
            (page_of("one"), "Extend", {"time": "soon"}),
            (page_of("one"), "Excuse", {"deed": "settle", "kind": "unjudged"}),
            ("/staff/assistants", "Save", {"why": " "}),
            (RELEASE, "choice", {"why": " "}),
        ]:
            said = text_of(send(head, page, button, 400, **typed))
            assert "--" not in said and "`" not in said, said


def test_a_settlement_is_taken_back_only_for_the_student_whose_page_it_is(room):
    room.enrol(one=RIGHT)
    room.list("two", "repos/one")
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        sees(head, HOLDS, "Accept all 2")
        wait_until(lambda: room.column("earned") == {"one": 10, "two": 10})
        send(head, HOLDS, "Accept all 2", all=2)
        send(head, page_of("one"), "Take back")
        assert room.column("score") == {"one": None, "two": 10}


def test_a_students_page_cannot_withdraw_a_deduction_from_everyone(room):
    room.enrol(one=RIGHT)
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        scores_become(room, one=10)
        assert room.run("comment", "task", "one", "all", "a sample", "--deduct", "1").status == 0
        assert room.run("deduction", "task", "reusable", "--deduct", "2").status == 0
        assert room.run("comment", "task", "one", "all", "--use", "2").status == 0
        page = text_of(head.get(page_of("one")))
        assert "Take #3 back" in page and "Take #2 back" not in page
        send(head, page_of("one"), "Take back", 403, number=2)
        send(head, page_of("one"), "Take back", number=3)
        assert room.column("score") == {"one": 9}


def test_a_task_opens_for_each_section_at_its_own_time(room, clock):
    enrol_in_sections(room)
    sections = {"A": {"opens": iso(DUE - 3 * DAY)}, "C": {"opens": iso(DUE - DAY)}}
    set_policy(room, task={"opens": iso(DUE - 2 * DAY), "sections": sections})
    clock.set(DUE - 4 * DAY)
    with serving(room) as server:
        clients = {who: server.client(who) for who in ("one", "two", "four")}
        for days, opened in ((3, ["one"]), (2, ["one", "two"]), (1, ["one", "two", "four"])):
            clock.set(DUE - days * DAY)
            for who, client in clients.items():
                assert bool(client.get("/api/v1/tasks").json["tasks"]) == (who in opened)
                assert (client.get("/tasks/task").status == 200) == (who in opened)
                assert client.send(RIGHT).status == (201 if who in opened else 404)


def test_an_edit_after_the_release_waits_for_its_preview(room):
    enrol(room, "one", "two", "idle")
    with serving(room) as server:
        head = server.signed_in("head", "instructor")
        server.client("one").grade(RIGHT)
        server.client("two").grade(WRONG)
        scores_become(room, one=10, two=0, idle=0)
        send(head, RELEASE, "choice", choice="all")
        results = room.sql("SELECT number FROM results")
        room.set_task(MENDED)
        sees(head, "/staff", "task has been edited")
        send(head, REGRADE, "Preview")
        preview = sees(head, REGRADE, "Apply the regrade")
        assert "1 up 1 down 1 unchanged" in preview and "one down 10/10 passed 0/10" in preview
        address, old = form_on(head, REGRADE, "Apply")
        room.set_task([{**MENDED[0], "points": 8}])
        assert post(head, address, {**old, "why": "too soon"}).status == 400
        send(head, REGRADE, "Preview")
        sees(head, REGRADE, "Apply the regrade")
        assert room.sql("SELECT number FROM results") == results
        send(head, REGRADE, "Apply", why="the test was wrong")
        scores_become(room, one=0, two=8, idle=0)
        assert "An edit waits" not in sees(head, REGRADE, "Regraded for head")
        assert "the test was wrong" in text_of(head.get(page_of("two")))
        assert server.client("idle").grade(WRONG)["verdict"] == "passed"


def test_an_edit_waits_while_the_task_says_ask(room):
    room.configure(tasks={"task": {"regrade": "ask"}})
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        one.grade(RIGHT)
        room.set_task(MENDED)
        server.wait_for("is not graded until")
        receipt = one.submit(WRONG)
        room.configure(tasks={"task": {"regrade": "at_once"}})
        assert one.result(receipt)["verdict"] == "passed"


def test_similar_pairs(room):
    body = " ".join(
        f"for (int i = 0; i < n; i++) n = (n * {k} + i) % ({k} - i) ^ n >> 1;" for k in range(9)
    )
    copied = answer(
        f"if (n < 0) {{ {body} while (n--) switch (n) {{ case 1: n += 2; }} }} return 2 * n;"
    )
    enrol(room, "one", "two", "three")
    with serving(room) as server:
        head, index = (
            server.signed_in("head", "instructor"),
            "/staff/tasks/task/similarity/index.html",
        )
        for student, files in {"one": copied, "two": copied, "three": RIGHT}.items():
            server.client(student).grade(files)
        send(head, index, "Compare")
        assert "identical" in sees(head, index, "side by side")
        pair = head.get("/staff/tasks/task/similarity/staff/one+two.html")
        assert pair.status == 200 and "<mark" in pair.text
        assert head.get("/staff/tasks/task/similarity/similarity.done").status == 404
