"""Launches, the roster and scores, with the tests' own Canvas and Moodle."""

import concurrent.futures
import os
import signal
import stat
import time

import jwt
import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG, Classroom, wait_until
from learning_platforms import CHOOSE, CLAIM, SPEC, Canvas, Moodle
from other_sites import fetch, key_named, require, running

KINDS = pytest.mark.parametrize("kind", [Canvas, Moodle])


def fill(platform, room, *students, lti=None, **settings):
    platform.add("head", "instructor")
    platform.add("helper", "assistant")
    for who in students:
        platform.add(who, "student")
    room.configure(lti={**platform.settings, **(lti or {})}, **settings)


def status(room):
    return room.run("lti", "status", "--json").json


def outstanding(room):
    (column,) = status(room)["columns"]
    return {each["id"]: each["state"] for each in column["outstanding"]}


def class_of(room):
    return {row[0] for row in room.sql("SELECT id FROM students WHERE position IS NOT NULL")}


def act(room, *words):
    outcome = room.run(*words)
    assert outcome.status == 0, outcome


def set_score(room, who, score):
    act(room, "adjust", "task", who, "--score", str(score), "--why", "a sample")


def release(room):
    wait_until(lambda: all(room.column("complete").values()))
    act(room, "release", "task", "--yes")


def begin_course(platform, room, *students):
    link = platform.add_link("head", "task")
    head = platform.signed_in("head", link)
    wait_until(lambda: class_of(room) == set(students))
    return link, head


@KINDS
def test_from_a_link_to_the_gradebook(room, kind):
    students = "right", "wrong", "absent", "elsewhere", "excused"
    with running(kind()) as platform:
        fill(platform, room, *students)
        with platform.serving(room) as server:
            assert "from your course in" in server.nobody.get("/").text
            invited = server.signed_in("Invited", "instructor")
            for path in ("/", "/staff", "/staff/platform", "/staff/tasks/task/index.html"):
                assert invited.get(path).status == 200
            link, head = begin_course(platform, room, *students)
            assert platform.links[link].maximum == 10
            for who, role in (("head", "instructor"), ("helper", "assistant")):
                assert f"Signed in as {role}" in platform.signed_in(who).get("/account").text
            right = platform.signed_in("right", link)
            assert right.place == "/tasks/task" and right.get("/staff").status == 403
            right.grade(RIGHT)
            platform.signed_in("wrong", link).grade(WRONG)
            act(room, "excuse", "task", "excused", "--why", "a sample")
            platform.enter_grade("task", "elsewhere", 7)
            assert status(room)["columns"][0]["unreleased"] == 5 and not platform.taken

            release(room)
            sent, left = {"right": 10, "wrong": 0, "elsewhere": 7}, {"excused": "excused"}
            if kind is Moodle:
                sent["absent"], left["elsewhere"] = 0, "kept"
            else:
                left["absent"] = left["elsewhere"] = "missing"
            wait_until(lambda: outstanding(room) == left)
            assert platform.gradebook("task") == sent
            assert room.run("lti", "status").status == 3
            assert "LTI cannot say so" in head.get("/staff/platform").text

            platform.enter_grade("task", "right", 9.5)
            set_score(room, "elsewhere", 0)
            set_score(room, "wrong", 12)
            sent.update(elsewhere=0, right=9.5, wrong=12 if kind is Canvas else 10)
            wait_until(lambda: platform.gradebook("task") == sent)
        assert not platform.refusals
        assert not any(token.split()[1] in server.log for token in platform.tokens)
    assert stat.S_IMODE((room.state / "lti-key").stat().st_mode) == 0o600


def test_a_score_at_once_but_none_that_is_held(room):
    with running(Moodle()) as platform:
        tasks = {"task": {"rubric": {"style": 5}}}
        fill(platform, room, "one", "two", "absent", lti={"scores": "at_once"}, tasks=tasks)
        with platform.serving(room):
            link, _ = begin_course(platform, room, "one", "two", "absent")
            for who in ("one", "two"):
                platform.signed_in(who, link).grade(RIGHT)
            act(room, "mark", "task", "two", "style", "3", "--why", "a sample")
            wait_until(lambda: platform.taken)
            assert outstanding(room)["one"] == "held"
            assert platform.gradebook("task") == {"two": 13}
            act(room, "release", "task", "--yes", "--force")
            act(room, "mark", "task", "two", "style", "4", "--why", "a sample")
            wait_until(lambda: platform.gradebook("task")["two"] == 14)
            assert "one" not in platform.gradebook("task")


@pytest.mark.parametrize("kind", [pytest.param(Canvas, marks=pytest.mark.slow), Moodle])
def test_the_newest_score_arrives_through_failures_and_a_kill(room, kind):
    with running(kind()) as platform:
        fill(platform, room, "one", lti={"scores": "at_once"})
        with platform.serving(room) as server:
            link, head = begin_course(platform, room, "one")
            platform.obstacle = lambda request: require("/scores" not in request.path, 503, "down")
            platform.signed_in("one", link).grade(RIGHT)
            wait_until(lambda: outstanding(room) == {"one": "failed"})
            assert "answered 503: down" in head.get("/staff/platform").text

            # This one is held up on its way, and its sender dies.
            held_up = []

            def hold_up(request):
                if request.path.endswith("/scores") and not held_up:
                    held_up.append(request)
                    platform.hang(request)

            platform.obstacle = hold_up
            wait_until(lambda: held_up)
            set_score(room, "one", 4)
            platform.tokens.clear()
            os.kill(server.child("lti"), signal.SIGKILL)
            wait_until(lambda: not outstanding(room))
            platform.tokens[held_up[0].headers["Authorization"]] = platform.scopes
            platform.is_free.set()
            wait_until(lambda: "timestamp" in platform.refusals[-1][1])
            assert platform.gradebook("task") == {"one": 4} and len(platform.taken) == 1

            platform.tokens.clear()
            set_score(room, "one", 5)
            wait_until(lambda: platform.gradebook("task") == {"one": 5})


@pytest.mark.slow
def test_a_refused_score_holds_up_no_other_and_is_sent_again(room):
    room.add_task(TASK, TESTS, "other", SCAFFOLD)
    with running(Canvas()) as platform:
        fill(platform, room, "one", lti={"scores": "at_once"})
        with platform.serving(room):
            link, head = begin_course(platform, room, "one")
            platform.links[link].is_published = False
            one = platform.signed_in("one", platform.add_link("head", "other"))
            one.grade(RIGHT)
            one.grade(RIGHT, task="other")
            wait_until(lambda: platform.gradebook("other") == {"one": 10})
            wait_until(lambda: "still unpublished" in head.get("/staff/platform").text)
            platform.links[link].is_published = True
            assert head.post("/staff/platform").status == 303
            wait_until(lambda: platform.gradebook("task") == {"one": 10})


def test_the_class_follows_the_platform(room):
    with running(Canvas()) as platform:
        fill(platform, room, "stays", "leaves")
        platform.add("odd", "student", sis="1.2E+11", name='"Odd",\n<b>')
        platform.add("twin", "student", sis="stays", email="")
        platform.add("parent", "observer")
        lasting = {"stays", "odd@example.invalid", platform.users["twin"].id}
        with platform.serving(room):
            link, head = begin_course(platform, room, "leaves", *lasting)
            leaves, helper = platform.signed_in("leaves"), platform.signed_in("helper")
            assert "&lt;b&gt;" in platform.launch("odd").text

            del platform.users["leaves"], platform.users["helper"]
            platform.users["stays"].sis = "changed"
            platform.obstacle = lambda request: require("page" not in request.query, 500, "down")
            room.run("lti", "retry")
            wait_until(lambda: status(room)["trouble"])
            assert leaves.get("/").status == helper.get("/").status == 200

            platform.obstacle = None
            platform.add("joins", "student")
            assert platform.signed_in("joins", link).get("/tasks/task").status == 200
            wait_until(lambda: class_of(room) == {"joins", *lasting})
            assert leaves.get("/").status == helper.get("/").status == 401
            assert head.get("/").status == 200


def test_a_course_with_its_own_roster(room):
    room.roster.write_text("id\none@example.invalid\nguest\n")
    with running(Moodle()) as platform:
        fill(platform, room, "one", "two", lti={"id": "email"})
        with platform.serving(room, roster=True):
            link = platform.add_link("head", "task")
            platform.signed_in("one", link).grade(RIGHT)
            reply = platform.launch("two", link)
            assert reply.status == 403 and "two@example.invalid" in reply.text
            release(room)
            wait_until(lambda: outstanding(room) == {"guest": "unknown"})
            assert platform.gradebook("task") == {"one": 10}
            assert status(room)["unmatched"] == ["Two (two@example.invalid)"]


@pytest.mark.slow
def test_a_renamed_student_and_task_keep_their_cell(room):
    with running(Canvas()) as platform:
        fill(platform, room, "one")
        with platform.serving(room):
            link, _ = begin_course(platform, room, "one")
            platform.signed_in("one", link).grade(RIGHT)
        act(room, "rename", "student", "one", "first")
        act(room, "rename", "task", "task", "twice")
        for part in ("scaffolds", "testcases"):
            (room.root / part / "task").rename(room.root / part / "twice")
        act(room, "grade", "twice")
        act(room, "release", "twice", "--yes")
        with platform.serving(room):
            one = platform.signed_in("one", link)
            assert one.place == "/tasks/twice" and "first" in one.get("/account").text
            wait_until(lambda: platform.gradebook("task") == {"one": 10})


@pytest.mark.slow
def test_no_score_goes_to_a_course_that_is_no_longer_named(room):
    with running(Moodle()) as platform:
        fill(platform, room, "one")
        with platform.serving(room) as server:
            begin_course(platform, room, "one")
            times = server.log.count("read the course's files again")
            room.configure(lti={**platform.settings, "course": platform.settings["course"] + "0"})
            server.wait_for("read the course's files again", times + 1)
            release(room)
            assert not status(room)["launched"]
            assert not platform.taken
            room.configure(lti=platform.settings)
            wait_until(lambda: platform.gradebook("task") == {"one": 0})


@pytest.fixture(scope="module", params=[Canvas, Moodle])
def installed(request, tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("lti"))
    with running(request.param()) as platform:
        fill(platform, room, "one")
        with platform.serving(room) as platform.server:
            yield platform


@pytest.fixture
def platform(installed):
    yield installed
    installed.changes, installed.forge, installed.obstacle, installed.course = {}, None, None, 7


def check_refused(reply, words, status=403):
    assert reply.status == status and words in reply.text and "<form" not in reply.text


@pytest.mark.parametrize(
    "changes, words",
    [
        ({"exp": 1000}, "has expired"),
        ({"exp": None}, "has expired"),
        ({"iat": int(time.time()) + 86400}, "not valid yet"),
        ({"iss": "https://other.example"}, "another issuer"),
        ({"aud": "other"}, "another client"),
        ({"aud": [Canvas.client_id, "other"], "azp": "other"}, "another client"),
        ({"nonce": "other"}, "another sign-in"),
        ({"nonce": None}, "another sign-in"),
        ({"sub": None}, "names nobody"),
        ({f"{CLAIM}roles": Canvas.roles["observer"]}, "does not call you"),
        ({f"{CLAIM}roles": Canvas.roles["test student"]}, "does not call you"),
    ],
)
def test_tokens_with_a_wrong_claim(platform, changes, words):
    platform.changes = changes
    check_refused(platform.launch("head"), words)


@pytest.mark.parametrize(
    "forge",
    [
        lambda claims: jwt.encode(claims, key_named("stranger"), "RS256", {"kid": "first"}),
        lambda claims: jwt.encode(claims, None, "none"),
        lambda claims: jwt.encode(claims, "first", "HS256", {"kid": "first"}),
        lambda claims: "e30.e30.e30",
        lambda claims: "..",
    ],
    ids=["other key", "unsigned", "shared key", "empty", "dots"],
)
def test_tokens_that_the_platform_has_not_signed(platform, forge):
    platform.forge = forge
    check_refused(platform.launch("head"), "not signed")


def test_a_token_works_once_and_only_with_its_state(platform):
    form, other = platform.token_form("head"), platform.token_form("head")
    for state, words in ((other.fields["state"], "another sign-in"), ("1.2.3", "not begin here")):
        check_refused(fetch(form.action, {**form.fields, "state": state}), words)
    assert fetch(form.action, form.fields).status == 200
    check_refused(fetch(form.action, form.fields), "used already")


def test_a_teacher_of_another_course_is_refused(platform):
    platform.course = 77
    check_refused(platform.launch("head"), "only for the course at")


def test_a_course_with_the_same_number_at_another_canvas_is_refused(platform):
    url = "https://other.example/api/lti/courses/7/names_and_roles"
    platform.changes = {
        f"{SPEC}lti-nrps/claim/namesroleservice": {"context_memberships_url": url},
        f"{CLAIM}context": {"id": "other"},
    }
    check_refused(platform.launch("head"), "only for the course at")


def test_a_student_cannot_add_a_link(platform):
    check_refused(platform.launch("one", CHOOSE), "only staff")


def test_only_the_platform_may_frame_a_launch(platform):
    reply = platform.launch("head")
    assert reply.headers["Content-Security-Policy"].endswith(f"frame-ancestors {platform.origin}")
    assert "Set-Cookie" not in reply.headers


def test_a_new_key_is_fetched_while_the_site_goes_on(platform):
    head = platform.signed_in("head")
    platform.key = "second"
    platform.obstacle = lambda request: request.path.endswith(platform.keys_path) and hang(request)
    waiting = []

    def hang(request):
        waiting.append(request)
        platform.hang(request)

    def launch():
        wait_until(lambda: time.sleep(0.3) or platform.launch("head").status == 200)

    with concurrent.futures.ThreadPoolExecutor(8) as pool:
        launches = [pool.submit(launch) for _ in range(8)]
        try:
            wait_until(lambda: len(waiting) == 8)
            assert head.get("/staff").status == head.post("/account", make="token").status == 200
        finally:
            platform.is_free.set()
    for each in launches:
        each.result()


@pytest.mark.parametrize(
    "settings, words",
    [
        ({"lti": {"course": "http://lms.example/courses/1", "client_id": 1}}, "with https://"),
        ({"lti": {"course": "https://lms.example/", "client_id": 1}}, "/courses/NUMBER"),
        ({"lti": {"course": "https://lms.example/courses/1"}}, "client_id"),
        ({"oidc": {"issuer": "https://id.example", "client_id": 1}}, "claim"),
    ],
)
def test_mistakes_in_the_settings(room, settings, words):
    room.configure(**settings)
    outcome = room.run("lti", "status")
    assert outcome.status == 2 and "course.yaml:1:" in outcome.errors and words in outcome.errors


def test_the_registration_needs_only_the_address(room):
    assert "--url" in room.run("lti", "canvas").errors
    tool = room.run("lti", "canvas", "--url", "https://grader.example.edu/hpc/").json
    assert tool["target_link_uri"] == "https://grader.example.edu/hpc/lti/launch"
    assert tool["extensions"][0]["domain"] == "grader.example.edu"


def test_canvas_gives_each_student_one_section(room):
    with running(Canvas()) as platform:
        dates = {"due": "2090-01-01", "sections": {"evening": {"due": "2090-01-08"}}}
        fill(platform, room, "alone", tasks={"task": dates})
        for who, more in {
            "one": ["Lab"],
            "two": ["Evening", 'A, "B"'],
            "three": ["Evening"],
        }.items():
            platform.add(who, "student", sections=("Lecture", *more))
        platform.add("four", "student", sections=("Lecture",))
        with platform.serving(room):
            begin_course(platform, room, "alone", "one", "two", "three", "four")
            sections = dict(room.sql("SELECT id, section FROM students"))
        evening = {"two": "Evening", "three": "Evening"}
        assert sections == {"alone": None, "one": "Lab", "four": "Lecture", **evening}


def test_no_zero_is_sent_for_one_who_still_has_time(room):
    with running(Moodle()) as platform:
        fill(platform, room, "absent", "extended", tasks={"task": {"due": "2020-01-01"}})
        with platform.serving(room):
            begin_course(platform, room, "absent", "extended")
            act(room, "extend", "task", "extended", "--until", "2090-01-01", "--why", "a sample")
            release(room)
            wait_until(lambda: outstanding(room) == {"extended": "early"})
            assert platform.gradebook("task") == {"absent": 0}
