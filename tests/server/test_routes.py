"""Every route of the product's table, as everybody who might ask."""

import re

import pytest
from classroom import RIGHT, SCAFFOLD, TASK, TESTS, Classroom, wait_until
from courses import SOURCE
from serving import enrol, multipart, serving

PEOPLE = ["nobody", "owner", "other", "assistant", "instructor"]
ALL, MEMBERS = [200] * 5, [401, 200, 200, 200, 200]
STUDENTS, STAFF = [401, 200, 200, 403, 403], [401, 403, 403, 200, 200]
INSTRUCTOR = [401, 403, 403, 403, 200]
# Of a form without its fields.
STAFF_FORM, INSTRUCTOR_FORM = [401, 403, 403, 400, 400], [401, 403, 403, 403, 400]
OWNER_AND_STAFF = [401, 200, 404, 200, 200]


def owners_marker(status):
    """The assistant has not been given the owner."""
    return [401, 403, 403, 403, status]


# For each route: what stands for its stars, and the status for each of PEOPLE.
EXPECTED = {
    "GET /health": ([], ALL),
    "GET /assets/**": (["site.css"], ALL),
    "GET /sign-in/*": (["{link}"], ALL),
    "POST /sign-in/*": (["unknown"], [404] * 5),
    "GET /": ([], MEMBERS),
    "GET /account": ([], MEMBERS),
    "POST /account": ([], MEMBERS),
    "GET /tasks/*": (["task"], MEMBERS),
    "GET /tasks/*/grade": (["task"], STUDENTS),
    "GET /tasks/*/kit": (["task"], MEMBERS),
    "GET /tasks/*/history": (["task"], STUDENTS),
    "GET /tasks/*/leaderboard": (["timed"], MEMBERS),
    "POST /tasks/*/submissions": (["task"], [401, 303, 303, 403, 403]),
    "GET /submissions/*": (["{receipt}"], OWNER_AND_STAFF),
    "GET /submissions/*/result": (["{receipt}"], OWNER_AND_STAFF),
    "GET /submissions/*/changes": (["{receipt}"], OWNER_AND_STAFF),
    "GET /staff": ([], STAFF),
    "GET /staff/assistants": ([], STAFF),
    "POST /staff/assistants": ([], INSTRUCTOR_FORM),
    "POST /staff/view-as": ([], [401, 403, 403, 303, 303]),
    "GET /staff/tasks/*/holds": (["task"], STAFF),
    "POST /staff/tasks/*/decisions": (["task"], STAFF_FORM),
    "GET /staff/tasks/*/regrade": (["task"], INSTRUCTOR),
    "POST /staff/tasks/*/regrade": (["task"], [401, 403, 403, 403, 303]),
    "GET /staff/tasks/*/similarity/**": (["task", "index.html"], INSTRUCTOR),
    "POST /staff/tasks/*/similarity": (["task"], [401, 403, 403, 403, 303]),
    "GET /staff/tasks/*/release": (["task"], INSTRUCTOR),
    "POST /staff/tasks/*/release": (["task"], INSTRUCTOR_FORM),
    "GET /staff/tasks/*/feedback.zip": (["task"], [401, 403, 403, 403, 404]),
    "POST /staff/tasks/*/feedback": (["task"], [401, 403, 403, 403, 303]),
    "GET /staff/tasks/*/**": (["task", "index.html"], STAFF),
    "GET /staff/marking/*": (["task"], STAFF),
    "GET /staff/marking/*/*": (["task", "owner"], owners_marker(200)),
    "GET /staff/marking/*/*/file": (["task", "owner"], owners_marker(404)),
    "POST /staff/marking/*/*/comments": (["task", "owner"], owners_marker(400)),
    "POST /staff/marking/*/*/removals": (["task", "owner"], owners_marker(303)),
    "POST /staff/marking/*/*/marks": (["task", "owner"], owners_marker(400)),
    "GET /staff/marking/*/*/alike/*": (["task", "owner", "1"], owners_marker(404)),
    "POST /staff/marking/*/*/alike/*": (["task", "owner", "1"], owners_marker(404)),
    "GET /staff/deductions/*": (["task"], STAFF),
    "POST /staff/deductions/*": (["task"], [401, 403, 403, 400, 400]),
    "GET /tasks/*/requests": (["task"], STUDENTS),
    "POST /tasks/*/requests": (["task"], [401, 403, 403, 403, 403]),
    "POST /tasks/*/requests/*": (["task", "1"], [401, 400, 404, 403, 403]),
    "GET /staff/requests/*": (["task"], STAFF),
    "GET /staff/requests/*/*": (["task", "1"], owners_marker(200)),
    "POST /staff/requests/*/*": (["task", "1"], owners_marker(400)),
    "POST /staff/requests/*/*/replay": (["task", "1"], owners_marker(303)),
    "GET /api/v1/tasks": ([], MEMBERS),
    "POST /api/v1/tasks/*/submissions": (["task"], [401, 201, 201, 403, 403]),
    "GET /api/v1/submissions/*": (["{receipt}"], OWNER_AND_STAFF),
    "GET /api/v1/submissions/*/events": (["{receipt}"], OWNER_AND_STAFF),
    # Only a webhook's own secret opens these.
    "POST /api/v1/pushes": ([], [401] * 5),
    "POST /api/v1/pushes/**": (["owner"], [401] * 5),
    # This course has no provider and no platform; test_oidc.py and test_lti.py have them.
    "GET /oidc/start": ([], [404] * 5),
    "GET /oidc/return": ([], [403] * 5),
    "GET /lti/login": ([], [404] * 5),
    "POST /lti/login": ([], [404] * 5),
    "POST /lti/launch": ([], [404] * 5),
    "POST /lti/open": ([], [404, 303, 303, 303, 303]),
    "GET /lti/keys": ([], [404] * 5),
    "GET /staff/platform": ([], [401, 403, 403, 404, 404]),
    "POST /staff/platform": ([], [401, 403, 403, 404, 404]),
    # It is last, as it ends the sessions.
    "POST /sign-out": ([], [401, 303, 303, 303, 303]),
}


def test_every_route_has_an_expectation():
    table = (SOURCE / "grader/web/routes.c").read_text().split("ROUTES[] = {")[1].split("{0}")[0]
    headers = "".join(path.read_text() for path in SOURCE.glob("grader/app/*.h"))
    for name, path in re.findall(r'#define (\w+_PATH) (".*")', headers):
        table = re.sub(rf"\b{name}\b", path, table)
    routes = re.findall(r'\{"(\w+)", "([^"]*)",', table.replace('" "', ""))
    assert len(routes) == table.count("{")
    assert sorted(map(" ".join, routes)) == sorted(EXPECTED)


class Site:
    def __init__(self, server):
        self.server, self.link = server, server.invite("owner")["link"].rsplit("/", 1)[1]
        owner = server.client("owner")
        self.receipt = owner.submit(RIGHT)
        owner.result(self.receipt)
        server.room.sql(
            "INSERT INTO posts (task, student, about, time, kind, text) "
            "VALUES ('task', 'owner', 'the score', 1, 0, 'Why?')"
        )
        wait_until(lambda: owner.get("/tasks/task/kit").status != 503)

    def everybody(self, enter):
        staff = PEOPLE[3:]
        return [
            self.server.nobody,
            *(enter(who, who if who in staff else None) for who in PEOPLE[1:]),
        ]

    def ask(self, client, route, headers=None, **fields):
        method, path = route.split()
        for step in EXPECTED[route][0]:
            path = re.sub(r"\*+", step.format(**vars(self)), path, count=1)
        body, kind = multipart(RIGHT, **fields) if method == "POST" else (None, {})
        return client.request(method, path, body, {**kind, **(headers or {})})


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("routes"))
    timed = [{**TESTS[0], "speed": {"by": "reference", "scale": {"5": 1, "10": 0}}}]
    room.add_task(TASK, timed, "timed", SCAFFOLD, reference=RIGHT)
    enrol(room, "owner", "other")
    with serving(room) as server:
        yield Site(server)


def check_headers(route, reply):
    policy = reply.headers["Content-Security-Policy"]
    rules = {name: words for name, *words in map(str.split, policy.split(";"))}
    assert rules["default-src"] == rules["frame-ancestors"] == ["'none'"], route
    assert all(re.match("'(self'|sha256-)", word) for word in rules.get("script-src", [])), route
    assert reply.headers["X-Content-Type-Options"] == "nosniff"
    assert reply.headers["Referrer-Policy"] == "strict-origin"
    assert "Access-Control-Allow-Origin" not in reply.headers
    assert reply.headers["Cache-Control"] == "no-store" or "/assets/" in route, route


def walk(site, clients):
    statuses = {}
    for route in EXPECTED:
        replies = [site.ask(each, route, csrf=getattr(each, "csrf", "")) for each in clients]
        statuses[route] = [reply.status for reply in replies]
        for reply in replies:
            check_headers(route, reply)
            assert reply.status < 400 or "/api/" not in route or reply.json["error"]
    return statuses


def test_all_routes_with_a_session(site):
    expected = {route: statuses for route, (_, statuses) in EXPECTED.items()}
    assert walk(site, site.everybody(site.server.signed_in)) == expected


def test_all_routes_with_a_token(site):
    expected = {route: statuses for route, (_, statuses) in EXPECTED.items()}
    expected["POST /account"] = [401, 403, 403, 403, 403]
    expected["POST /lti/open"] = [404] * 5
    assert walk(site, site.everybody(site.server.client)) == expected


# A platform's page sends the other two, and they take no cookie into account.
POSTS = [route for route in EXPECTED if not re.match("GET|POST /lti/(login|launch)", route)]


@pytest.mark.parametrize("route", POSTS)
def test_another_site_can_change_nothing(site, route):
    owner, other = site.server.signed_in("owner"), site.server.signed_in("other")
    for headers in (
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        reply = site.ask(owner, route, headers, csrf=owner.csrf)
        assert reply.status == 403 and "another site" in reply.text.lower()
    if EXPECTED[route][1][0] == 401 != EXPECTED[route][1][1]:
        assert site.ask(owner, route).status == 403
        assert site.ask(owner, route, csrf=other.csrf).status == 403
    own = {"Origin": site.server.url, "X-CSRF-Token": owner.csrf}
    assert site.ask(owner, route, own).status == EXPECTED[route][1][1]


@pytest.mark.parametrize(
    "path",
    [
        "/assets/../../../../../bin/pargrade",
        "/assets/%2e%2e/html/style.css",
        "/assets//etc/passwd",
        "/staff/tasks/task/../../../roster.csv",
        "/tasks/%ff%fe",
        "/tasks/<script>",
        "/api/v1/submissions/'%20OR%201=1--",
    ],
)
def test_odd_paths_are_not_found(site, path):
    reply = site.server.client("head", "instructor").get(path)
    assert reply.status == 404 and "<script>" not in reply.text


def test_other_methods(site):
    nobody = site.server.nobody
    reply = nobody.request("DELETE", "/account")
    assert (reply.status, reply.headers["Allow"]) == (405, "GET, POST")
    reply = nobody.request("HEAD", "/health")
    assert (reply.status, reply.body) == (200, b"")
