"""Sign-in by OpenID Connect: with a real Gitea, and with a provider that can be made to differ."""

import base64
import hashlib
import uuid
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import pytest
from classroom import Classroom, wait_until
from gitea_server import PASSWORD, USER, gitea_server
from other_sites import Form, OtherSite, fetch, query_of, require, running
from serving import Client, enrol, serving

SECRET = "a sample: secret"


def begin(server, to=""):
    """Where the browser is sent, and its cookie."""
    reply = server.nobody.get(f"/oidc/start?{urlencode({'to': to})}")
    assert reply.status == 303, reply
    return reply.headers["Location"], reply.headers["Set-Cookie"].split(";")[0]


def who_is(server, reply):
    assert reply.status == 303, reply
    cookie = reply.headers.get_all("Set-Cookie")[-1].split(";")[0]
    page = Client(server.url, {"Cookie": cookie}).get("/account").text
    return page.split("Signed in as ")[1].split("</bdi>")[0].replace("<bdi>", "")


def keep_secret(room, secret):
    room.write({"secret": secret + "\n"})
    (room.root / "secret").chmod(0o600)


def pass_through_gitea(gitea, url):
    """As a browser does. It gives the address that Gitea sends it back to."""
    origin, jar = f"http://127.0.0.1:{gitea.port}", SimpleCookie()

    def visit(url, fields=None):
        cookies = "; ".join(f"{name}={each.value}" for name, each in jar.items())
        reply = fetch(url, fields, Cookie=cookies)
        for line in reply.headers.get_all("Set-Cookie", []):
            jar.load(line)
        return reply

    visit(f"{origin}/user/login", {"user_name": USER, "password": PASSWORD})
    reply = visit(url)
    if reply.status == 200:
        reply = visit(f"{origin}/login/oauth/grant", {**Form(reply).fields, "granted": "true"})
    return reply.headers["Location"]


def test_with_gitea(room):
    enrol(room, USER, "Sample@example.invalid")
    with gitea_server() as gitea, serving(room) as server:
        client = gitea.make(
            "/user/applications/oauth2",
            name="pargrade",
            redirect_uris=[f"{server.url}/oidc/return"],
            confidential_client=True,
        )
        keep_secret(room, client["client_secret"])
        issuer = gitea.api.url.removesuffix("/api/v1")
        issuer = fetch(f"{issuer}/.well-known/openid-configuration").json["issuer"]
        settings = {"issuer": issuer, "client_id": client["client_id"], "secret_file": "secret"}
        for claim, id in (("preferred_username", USER), ("email", "Sample@example.invalid")):
            room.configure(oidc={**settings, "claim": claim, "name": claim})
            wait_until(lambda: f"Sign in with {claim}" in server.nobody.get("/tasks/task").text)
            url, cookie = begin(server, "/tasks/task")
            back = pass_through_gitea(gitea, url)
            reply = fetch(back, Cookie=cookie)
            assert who_is(server, reply) == f"student {id}"
            assert reply.headers["Location"] == "/tasks/task"
            assert fetch(back, Cookie=cookie).status == 403
    assert client["client_secret"] not in server.log


class Provider(OtherSite):
    """It gives the claims only at its userinfo endpoint, and takes the secret only in the form."""

    def __init__(self):
        super().__init__()
        self.codes, self.person = {}, {}

    def answer(self, request):
        fields = request.fields
        if request.path == "/authorize":
            self.codes[code := uuid.uuid4().hex] = fields
            back = urlencode({"code": code, "state": fields["state"]})
            return 302, "", {"Location": f"{fields['redirect_uri']}?{back}"}
        if request.path == "/token":
            return 200, self.redeem(fields), {}
        if request.path == "/userinfo":
            require(request.headers["Authorization"] == "Bearer access", 401, "invalid_token")
            return 200, {"sub": "1", **self.person}, {}
        if request.path == "/keys":
            return 200, self.key_set, {}
        places = {"authorization_endpoint": "authorize", "token_endpoint": "token"}
        places |= {"userinfo_endpoint": "userinfo", "jwks_uri": "keys"}
        about = {name: f"{self.origin}/{path}" for name, path in places.items()}
        about["token_endpoint_auth_methods_supported"] = ["client_secret_post"]
        return 200, {**about, "issuer": self.origin}, {}

    def redeem(self, fields):
        asked = self.codes.get(fields["code"])
        digest = hashlib.sha256(fields["code_verifier"].encode()).digest()
        challenge = base64.urlsafe_b64encode(digest).decode().rstrip("=")
        require(fields.get("client_secret") == SECRET, 401, "invalid_client")
        require(asked and asked["code_challenge"] == challenge, 400, "invalid_grant")
        token = self.id_token(iss=self.origin, aud=["course"], sub="1", nonce=asked["nonce"])
        return {"id_token": token, "access_token": "access"}

    def settings(self):
        client = {"issuer": self.origin, "client_id": "course", "secret_file": "secret"}
        staff = {"instructors": "head", "assistants": ["helper"]}
        return {**client, **staff, "claim": "email", "domain": "example.invalid"}

    def go_back(self, to="", **person):
        self.person = {"email": "one@example.invalid", "email_verified": True, **person}
        url, cookie = begin(self.server, to)
        return fetch(url).headers["Location"], cookie

    def sign_in(self, **options):
        back, cookie = self.go_back(**options)
        return fetch(back, Cookie=cookie)


@pytest.fixture(scope="module")
def provider(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("oidc"))
    enrol(room, "one")
    keep_secret(room, SECRET)
    with running(Provider()) as provider:
        room.configure(oidc=provider.settings())
        with serving(room) as provider.server:
            yield provider


@pytest.mark.parametrize(
    "email, person",
    [("One", "student one"), ("head", "instructor head"), ("helper", "assistant helper")],
)
def test_the_claim_decides_who_it_is(provider, email, person):
    assert who_is(provider.server, provider.sign_in(email=f"{email}@example.invalid")) == person


@pytest.mark.parametrize(
    "person, words",
    [
        ({"email_verified": False}, "not verified"),
        ({"email_verified": None}, "not verified"),
        ({"email_verified": "false"}, "not verified"),
        ({"email": None}, "gave no"),
        ({"email": "two@example.invalid"}, "not in this course"),
        ({"email": "head@other.invalid"}, "not in this course"),
        ({"email": "head"}, "not in this course"),
        ({"sub": "2"}, "another person"),
    ],
)
def test_who_matches_nobody(provider, person, words):
    reply = provider.sign_in(**person)
    assert reply.status == 403 and words in reply.text
    assert "pargrade_session" not in str(reply.headers)


def test_it_ends_once_and_in_the_browser_that_began_it(provider):
    (back, cookie), (other_back, other_cookie) = provider.go_back(), provider.go_back()
    for headers in ({}, {"Cookie": other_cookie}):
        assert "did not begin in this browser" in fetch(back, **headers).text
    swapped = back.replace(query_of(back)["code"], query_of(other_back)["code"])
    assert "invalid_grant" in fetch(swapped, Cookie=cookie).text
    assert fetch(back, Cookie=cookie).status == 303
    assert "used already" in fetch(back, Cookie=cookie).text


@pytest.mark.parametrize(
    "to", ["//other.example", "https://other.example", "/\\a", "/a\n", "/../a"]
)
def test_it_returns_only_to_this_site(provider, to):
    assert provider.sign_in(to=to).headers["Location"] == "/"


def test_the_providers_key_may_change_even_in_kind(provider):
    assert provider.sign_in().status == 303
    provider.key = "elliptic"
    wait_until(lambda: provider.sign_in().status == 303)


def test_a_missing_secret_stops_the_start(room):
    enrol(room, "one")
    with running(Provider()) as provider:
        room.configure(oidc=provider.settings())
        outcome = room.run("serve", "--roster", room.roster, "--listen", "127.0.0.1:0")
    assert outcome.status != 0 and "secret_file" in outcome.errors


def test_staff_who_are_taken_off_the_list_are_signed_out(room):
    enrol(room, "one")
    keep_secret(room, SECRET)
    with running(Provider()) as provider:
        room.configure(oidc=provider.settings())
        with serving(room) as provider.server:
            head, helper = (
                provider.sign_in(email=f"{who}@example.invalid") for who in ("head", "helper")
            )
            room.configure(oidc={**provider.settings(), "instructors": "other"})
            provider.server.wait_for("read the course's files again")
            cookies = [
                next(each for each in reply.headers.get_all("Set-Cookie") if "session" in each)
                for reply in (head, helper)
            ]
            pages = [provider.server.nobody.get("/staff", Cookie=each) for each in cookies]
            assert [page.status for page in pages] == [401, 200]
