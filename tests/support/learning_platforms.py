"""A small Canvas and Moodle, each with one course, which send and refuse what their sources do.

    with running(Canvas()) as platform:
        platform.add("head", "instructor"), platform.add("one", "student")
        room.configure(lti=platform.settings)
        with platform.serving(room) as server:
            link = platform.add_link("head", "task")
            platform.signed_in("one", link).submit(RIGHT)
            ... platform.gradebook("task") == {"one": 10}

A browser opens `platform.page(who, link)`, or `platform.page(who, CHOOSE)` to add a link. The tool
is in that page's frame. `who` is also a student's id in pargrade; staff's is `who.title()`.

The rules are those of Canvas's app/controllers/lti/ims and lib/canvas/security/jwt_validator.rb,
and of Moodle's mod/lti: auth.php, token.php, locallib.php and service/.
"""

import contextlib
import json
import re
import uuid
from dataclasses import dataclass, field
from datetime import datetime
from html import escape
from urllib.parse import urlencode

import jwt
from other_sites import Form, OtherSite, Refusal, fetch, require
from serving import Client, serving

SPEC = "https://purl.imsglobal.org/spec/"
CLAIM, LINKING = f"{SPEC}lti/claim/", f"{SPEC}lti-dl/claim/"
VOCABULARY = "http://purl.imsglobal.org/vocab/"
MEMBERSHIP = f"{VOCABULARY}lis/v2/membership"
CHOOSE = "choose"
COURSE = 7
SCOPES = {
    "members": f"{SPEC}lti-nrps/scope/contextmembership.readonly",
    "columns": f"{SPEC}lti-ags/scope/lineitem.readonly",
    "results": f"{SPEC}lti-ags/scope/result.readonly",
    "scores": f"{SPEC}lti-ags/scope/score",
}
MEDIA = {
    "members": "application/vnd.ims.lti-nrps.v2.membershipcontainer+json",
    "columns": "application/vnd.ims.lis.v2.lineitemcontainer+json",
    "results": "application/vnd.ims.lis.v2.resultcontainer+json",
    "scores": "application/vnd.ims.lis.v1.score+json",
}


@dataclass
class User:
    id: str
    role: str
    name: str
    email: str
    sis: str
    sections: tuple = ()


@dataclass
class Link:
    """An assignment or activity, with its column."""

    item: dict
    maximum: float
    grades: dict = field(default_factory=dict)  # these two by the platform's id of the user
    times: dict = field(default_factory=dict)
    is_published: bool = True


def posting(url, fields):
    inputs = "".join(
        f'<input type="hidden" name="{name}" value="{escape(value)}">'
        for name, value in fields.items()
    )
    page = f'<form method="post" action="{escape(url)}">{inputs}</form>'
    return 200, f"{page}<script>document.forms[0].submit()</script>", {}


class Platform(OtherSite):
    client_id, deployment, page_size = "10000000000001", "3", 2

    def __init__(self):
        super().__init__()
        self.users, self.links, self.hints, self.tokens = {}, {}, {}, {}
        self.course = COURSE  # from which it launches
        self.assertions, self.taken = set(), []

    # For tests.

    @property
    def settings(self):
        return {"course": self.site + self.course_path, "client_id": self.client_id}

    def add(self, who, role, **details):
        usual = {"name": who.title(), "email": f"{who}@example.invalid", "sis": who}
        self.users[who] = User(self.new_id(), role, **{**usual, **details})

    @contextlib.contextmanager
    def serving(self, room, *flags, roster=False):
        """It is registered with what `pargrade lti` prints."""
        with serving(room, *flags, roster=roster) as server:
            outcome = room.run("lti", type(self).__name__.lower())
            assert outcome.status == 0, outcome
            self.register(outcome.output)
            self.tool_url = server.url
            yield server

    def page(self, who, link=None):
        return f"{self.site}/page?{urlencode({'who': who, 'link': link or ''})}"

    def token_form(self, who, link=None):
        """The form with the ID token, as a browser without cookies comes to it."""
        login = Form(fetch(self.page(who, link).replace("/page?", "/login?")))
        reply = fetch(login.action, login.fields, Origin=self.origin)
        assert reply.status == 303, reply
        return Form(fetch(reply.headers["Location"]))

    def launch(self, who, link=None):
        form = self.token_form(who, link)
        return fetch(form.action, form.fields, Origin=self.origin)

    def signed_in(self, who, link=None):
        """A client with a session. Its `place` is where the launch led."""
        door = Form(self.launch(who, link))
        reply = fetch(re.match(r"\w+://[^/]+", self.tool_url)[0] + door.action, door.fields)
        client = Client(self.tool_url, {"Cookie": reply.headers["Set-Cookie"].split(";")[0]})
        client.place = reply.headers["Location"]
        client.csrf = re.search(r'name="csrf" value="(\w+)"', client.get("/account").text)[1]
        client.headers["X-CSRF-Token"] = client.csrf
        return client

    def add_link(self, who, task):
        picker = Form(self.launch(who, CHOOSE))
        (button,) = [each for each in picker.buttons if each["data-task"] == task]
        reply = fetch(picker.action, {button["name"]: button["value"]})
        assert reply.status == 200, reply
        return max(self.links)

    def link_of(self, task):
        return max(key for key, link in self.links.items() if link.item["custom"]["task"] == task)

    def gradebook(self, task):
        grades = self.links[self.link_of(task)].grades
        return {who: grades[user.id] for who, user in self.users.items() if user.id in grades}

    def enter_grade(self, task, who, grade):
        """As a teacher does by hand."""
        self.links[self.link_of(task)].grades[self.users[who].id] = grade

    # Through the browser.

    def answer(self, request):
        path = request.path.removeprefix(self.site.removeprefix(self.origin))
        handlers = {
            "/page": self.show_page,
            "/login": self.begin_login,
            "/chosen": self.take_choice,
            self.authorize_path: self.authorize,
            self.token_path: self.give_token,
            self.keys_path: lambda _: (200, self.key_set, {}),
        }
        if path in handlers:
            return handlers[path](request)
        for service, pattern in self.service_paths.items():
            if found := re.fullmatch(pattern, path):
                self.admit(request, service)
                require(all(int(key) in self.links for key in found.groups()), 404, "no such item")
                links = [self.links[int(key)] for key in found.groups()]
                return getattr(self, f"serve_{service}")(request, *links)
        return 404, "", {}

    def show_page(self, request):
        frame = f"{self.site}/login?{urlencode(request.query)}"
        return 200, f'<iframe title="Tool" width="900" height="560" src="{frame}"></iframe>', {}

    def begin_login(self, request):
        hint, user = uuid.uuid4().hex, self.users[request.query["who"]]
        self.hints[hint] = user, request.query.get("link")
        fields = {"iss": self.issuer, "client_id": self.client_id, "login_hint": user.id}
        more = {"lti_message_hint": hint, "target_link_uri": self.launch_url}
        return posting(self.login_url, {**fields, **more})

    def authorize(self, request):
        fields = request.fields
        require(fields.get("lti_message_hint") in self.hints, 400, "launch_no_longer_valid")
        user, link = self.hints.pop(fields["lti_message_hint"])
        wanted = {
            "scope": "openid",
            "response_type": "id_token",
            "response_mode": "form_post",
            "prompt": "none",
            "client_id": self.client_id,
            "redirect_uri": self.launch_url,
            "login_hint": user.id,
        }
        require(wanted.items() <= fields.items() and fields.get("nonce"), 400, "invalid_request")
        claims = {
            "iss": self.issuer,
            "aud": self.client_id,
            "sub": user.id,
            "nonce": fields["nonce"],
            "name": user.name,
            "email": user.email,
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}deployment_id": self.deployment,
            f"{CLAIM}target_link_uri": self.launch_url,
            f"{CLAIM}roles": self.roles[user.role],
            f"{SPEC}lti-nrps/claim/namesroleservice": {"context_memberships_url": self.members_url},
            **self.own_claims(user),
            **self.message(link),
        }
        claims[f"{CLAIM}custom"] = {**claims.get(f"{CLAIM}custom", {}), **self.custom(user)}
        answer = {"id_token": self.id_token(**claims), "state": fields["state"]}
        return posting(self.launch_url, answer)

    def message(self, link):
        endpoint = {"lineitems": self.columns_url, "scope": [*SCOPES.values()][1:]}
        claims = {f"{SPEC}lti-ags/claim/endpoint": endpoint}
        if link == CHOOSE:
            asked = {"deep_link_return_url": f"{self.site}/chosen?key=a", "data": "opaque"}
            claims[f"{LINKING}deep_linking_settings"] = asked
            return {**claims, f"{CLAIM}message_type": "LtiDeepLinkingRequest"}
        if link:
            endpoint["lineitem"] = self.column_url(link)
            claims[f"{CLAIM}custom"] = self.links[int(link)].item["custom"]
        resource = {f"{CLAIM}resource_link": {"id": link or "menu"}}
        return {**claims, **resource, f"{CLAIM}message_type": "LtiResourceLinkRequest"}

    def read_tools_token(self, token, audience, *needed):
        keys = fetch(self.keys_url).json["keys"]
        named = [key for key in keys if key["kid"] == jwt.get_unverified_header(token).get("kid")]
        require(named and named[0]["alg"] == "RS256" and "d" not in named[0], 400, "no such key")
        options = {"require": ["iss", "aud", "exp", "iat", *needed]}
        options.update(verify_exp=False, verify_iat=False)
        key = jwt.PyJWK(named[0]).key
        try:
            claims = jwt.decode(
                token, key, ["RS256"], options, audience=audience, issuer=self.client_id
            )
        except jwt.InvalidTokenError as fault:
            raise Refusal(400, str(fault)) from fault
        require(self.now() - 300 < claims["iat"] <= self.now(), 400, "the 'iat' is out of range")
        require(claims["exp"] > self.now(), 400, "expired")
        return claims

    def take_choice(self, request):
        claims = self.read_tools_token(request.fields["JWT"], self.issuer, "nonce")
        wanted = {
            f"{CLAIM}message_type": "LtiDeepLinkingResponse",
            f"{CLAIM}version": "1.3.0",
            f"{CLAIM}deployment_id": self.deployment,
            f"{LINKING}data": "opaque",
        }
        require(wanted.items() <= claims.items(), 400, "no answer to this request")
        (item,) = claims[f"{LINKING}content_items"]
        require(item["type"] == "ltiResourceLink" and self.takes(item), 400, "no link of the tool")
        link = Link(item, item.get("lineItem", {}).get("scoreMaximum"))
        self.links[max(self.links, default=0) + 1] = link
        return 200, f"<p>Added {escape(item['title'])}</p>", {}

    # Services.

    def give_token(self, request):
        fields, kind = request.fields, "urn:ietf:params:oauth:client-assertion-type:jwt-bearer"
        wanted = {"grant_type": "client_credentials", "client_assertion_type": kind}
        is_form = request.headers["Content-Type"] == "application/x-www-form-urlencoded"
        require(is_form and wanted.items() <= fields.items(), 400, "invalid_request")
        audience = self.site + self.token_path
        claims = self.read_tools_token(fields["client_assertion"], audience, "sub", "jti")
        require(claims["sub"] == self.client_id, 400, "invalid_client")
        require(claims["jti"] not in self.assertions, 400, "the 'jti' is invalid")
        require(set(fields["scope"].split()) <= set(self.scopes), 400, "invalid_scope")
        self.assertions.add(claims["jti"])
        token = uuid.uuid4().hex
        self.tokens[f"Bearer {token}"] = fields["scope"].split()
        return 200, {"access_token": token, "token_type": "Bearer", "expires_in": 3600}, {}

    def admit(self, request, service):
        granted = self.tokens.get(request.headers["Authorization"], [])
        require(SCOPES[service] in granted, 401, "invalid access token")
        method, header = ("POST", "Content-Type") if service == "scores" else ("GET", "Accept")
        require((request.method, request.headers[header]) == (method, MEDIA[service]), 400, "type")

    def paged(self, request, items):
        page = int(request.query.get("page", 0))
        part = items[page * self.page_size :][: self.page_size]
        pages = {"current": page, "next": page + 1, "first": 0}
        if (page + 1) * self.page_size >= len(items):
            del pages["next"]
        links = [
            f"<{self.origin}{request.path}?{urlencode({**request.query, 'page': number})}>; "
            f'rel="{relation}"'
            for relation, number in pages.items()
        ]
        return part, {"Link": ",".join(links)}

    def serve_members(self, request):
        members = [
            {
                "status": "Active",
                "user_id": user.id,
                "name": user.name,
                "email": user.email,
                "lis_person_sourcedid": user.sis,
                "roles": self.listed_roles[user.role],
                **self.listed_message(request, user),
            }
            for user in self.users.values()
            if user.role in self.listed_roles
        ]
        part, headers = self.paged(request, members)
        return 200, {"id": self.members_url, "members": part}, headers

    def custom(self, user):
        return {}

    def listed_message(self, request, user):
        return {}

    def serve_columns(self, request):
        columns = [
            {**self.listed_column(link), "id": self.column_url(key), "scoreMaximum": link.maximum}
            for key, link in self.links.items()
            if link.maximum
        ]
        return 200, *self.paged(request, columns)

    def serve_results(self, request, link):
        user = request.query["user_id"]
        if user not in link.grades or not self.shows_result(link, user):
            return 200, [], {}
        result = {"userId": user, "resultScore": link.grades[user], "resultMaximum": link.maximum}
        return 200, [result], {}

    def serve_scores(self, request, link):
        score = json.loads(request.body)
        needed = {"userId", "timestamp", "gradingProgress", "activityProgress"}
        require(needed <= score.keys(), 400, "incorrect score received")
        user, moment = score["userId"], datetime.fromisoformat(score["timestamp"]).timestamp()
        is_student = any((each.id, each.role) == (user, "student") for each in self.users.values())
        self.check_score(link, score, is_student, moment)
        link.times[user] = moment
        if score["gradingProgress"] == "FullyGraded":
            link.grades[user] = self.grade_for(link, score)
        self.taken.append(score)
        return 200, "", {}


class Canvas(Platform):
    issuer, course_path = "https://canvas.instructure.com", f"/courses/{COURSE}"
    authorize_path, token_path = "/api/lti/authorize_redirect", "/login/oauth2/token"
    keys_path = "/api/lti/security/jwks"
    service_paths = {
        "members": f"/api/lti/courses/{COURSE}/names_and_roles",
        "columns": f"/api/lti/courses/{COURSE}/line_items",
        "results": rf"/api/lti/courses/{COURSE}/line_items/(\d+)/results",
        "scores": rf"/api/lti/courses/{COURSE}/line_items/(\d+)/scores",
    }
    listed_roles = {
        "student": [f"{MEMBERSHIP}#Learner"],
        "assistant": [f"{MEMBERSHIP}#Instructor", f"{MEMBERSHIP}/Instructor#TeachingAssistant"],
        "instructor": [f"{MEMBERSHIP}#Instructor"],
        "observer": [f"{MEMBERSHIP}#Mentor"],
    }
    # Whoever teaches any course has the institution's role in all of them.
    roles = {
        role: [*names, f"{VOCABULARY}lis/v2/institution/person#Instructor"]
        for role, names in listed_roles.items()
    } | {"test student": [f"{MEMBERSHIP}#Learner", f"{VOCABULARY}lti/system/person#TestUser"]}
    site = property(lambda self: self.origin)
    services = property(lambda self: f"{self.site}/api/lti/courses/{self.course}")
    context = property(lambda self: uuid.uuid5(uuid.NAMESPACE_URL, self.services).hex)
    members_url = property(lambda self: f"{self.services}/names_and_roles")
    columns_url = property(lambda self: f"{self.services}/line_items")

    def column_url(self, link):
        return f"{self.columns_url}/{link}"

    def new_id(self):
        return str(uuid.uuid4())

    def register(self, printed):
        tool = json.loads(printed)
        self.login_url, self.launch_url = tool["oidc_initiation_url"], tool["target_link_uri"]
        self.keys_url, self.scopes = tool["public_jwk_url"], tool["scopes"]
        self.custom_fields = tool.get("custom_fields", {})

    def custom(self, user):
        known = {"$com.instructure.User.sectionNames": json.dumps(user.sections)}
        return {name: known.get(value, value) for name, value in self.custom_fields.items()}

    def listed_message(self, request, user):
        if "rlid" not in request.query:
            return {}
        require(request.query["rlid"] == self.context, 400, "Invalid 'rlid' parameter")
        return {"message": [{f"{CLAIM}custom": self.custom(user)}]}

    def own_claims(self, user):
        return {
            "azp": self.client_id,
            f"{CLAIM}context": {"id": self.context},
            f"{CLAIM}lis": {"person_sourcedid": user.sis or "$Person.sourcedId"},
        }

    def takes(self, item):
        return item.get("url") == self.launch_url

    def listed_column(self, link):
        """Not every version keeps the link's resourceId."""
        return {"label": link.item["title"]}

    def shows_result(self, link, user):
        return user in link.times

    def check_score(self, link, score, is_student, moment):
        require(is_student, 422, "User not found in course or is not a student")
        require(link.is_published, 422, "This assignment is still unpublished")
        require(moment >= link.times.get(score["userId"], 0), 400, "before last updated timestamp")
        require(score["scoreMaximum"] > 0 and score["scoreGiven"] >= 0, 422, "out of range")

    def grade_for(self, link, score):
        """Its course deducts half for a submission that is made now."""
        extension = score.get("https://canvas.instructure.com/lti/submission", {})
        share = 0.5 if extension.get("new_submission", True) else 1
        return share * score["scoreGiven"] * link.maximum / score["scoreMaximum"]


class Moodle(Platform):
    course_path = f"/course/view.php?id={COURSE}"
    authorize_path, token_path = "/mod/lti/auth.php", "/mod/lti/token.php"
    keys_path = "/mod/lti/certs.php"
    service_paths = {
        "members": f"/mod/lti/services.php/CourseSection/{COURSE}/bindings/3/memberships",
        "columns": f"/mod/lti/services.php/{COURSE}/lineitems",
        "results": rf"/mod/lti/services.php/{COURSE}/lineitems/(\d+)/lineitem/results",
        "scores": rf"/mod/lti/services.php/{COURSE}/lineitems/(\d+)/lineitem/scores",
    }
    # A teacher who may not edit the course is a learner to it.
    listed_roles = {"student": ["Learner"], "assistant": ["Learner"], "instructor": ["Instructor"]}
    roles = {role: [f"{MEMBERSHIP}#{names[0]}"] for role, names in listed_roles.items()}
    scopes, last_id = list(SCOPES.values()), 100
    issuer = site = property(lambda self: f"{self.origin}/moodle")
    members_url = property(lambda self: self.site + self.service_paths["members"])
    columns_url = property(lambda self: f"{self.site}{self.service_paths['columns']}?type_id=3")

    @property
    def settings(self):
        assistants = [user.id for user in self.users.values() if user.role == "assistant"]
        return {**super().settings, "assistants": assistants}

    def column_url(self, link):
        return self.columns_url.replace("?", f"/{link}/lineitem?")

    def new_id(self):
        self.last_id += 1
        return str(self.last_id)

    def register(self, printed):
        fields = dict(re.findall(r"^  (.*?)  +(.*)$", printed, re.M))
        self.login_url, self.keys_url = fields["Initiate login URL"], fields["Public keyset"]
        self.launch_url = fields["Redirection URI(s)"]

    def own_claims(self, user):
        context = {f"{CLAIM}context": {"id": str(self.course)}}
        return {**context, f"{CLAIM}lis": {"person_sourcedid": user.sis}}

    def takes(self, item):
        return "url" not in item

    def admit(self, request, service):
        super().admit(request, service)
        require(service == "members" or request.query.get("type_id") == "3", 403, "no type_id")

    def listed_column(self, link):
        return link.item["lineItem"]

    def shows_result(self, link, user):
        return True

    def check_score(self, link, score, is_student, moment):
        require(is_student, 400, "Incorrect score received")
        is_later = int(moment) > int(link.times.get(score["userId"], 0))
        require(is_later, 409, "Refusing score with an earlier timestamp")

    def grade_for(self, link, score):
        return score["scoreGiven"] * link.maximum / score["scoreMaximum"]
