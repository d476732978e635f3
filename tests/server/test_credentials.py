"""Links, sessions and tokens, and the ways by which they may come."""

import ctypes
import hashlib
import os
import re
import signal
import subprocess

import pytest
from classroom import RIGHT, wait_until
from deadlines import DAY
from serving import Client, enrol, serving

HTTPS = {"X-Forwarded-Proto": "https"}
# These exist only in the test's own network.
PROXY, STRANGER = "198.51.100.1", "198.51.100.2"


def path_of(invitation):
    return invitation["link"][invitation["link"].index("/sign-in/") :]


@pytest.fixture
def own_network():
    """This thread and what it starts have nothing but a loopback interface of their own."""
    libc, network = ctypes.CDLL(None), 0x40000000
    with open("/proc/thread-self/ns/net") as former:
        if libc.unshare(network):
            pytest.skip("this user may not make a network namespace")
        try:
            script = f"link set lo up\naddress add {PROXY} dev lo\naddress add {STRANGER} dev lo\n"
            subprocess.run(["ip", "-batch", "-"], input=script, text=True, check=True)
            yield
        finally:
            assert libc.setns(former.fileno(), network) == 0


def test_it_listens_on_loopback_unless_told_otherwise(room, own_network):
    enrol(room, "one")
    with room.started("serve", "--roster", room.roster) as process:
        assert process.stdout.readline() == b"listening on http://127.0.0.1:8080\n"
        sockets = subprocess.check_output(["ss", "-Hltn"], text=True)
        assert [line.split()[3] for line in sockets.splitlines()] == ["127.0.0.1:8080"]


def test_another_machine_must_be_a_named_proxy_that_speaks_tls(room, own_network):
    enrol(room, "one")
    with serving(room, "--proxy", PROXY) as server:
        token, link = server.client("one").headers, path_of(server.invite("one"))
        proxy, stranger = (
            Client(server.url, token, source_address=(address, 0)) for address in (PROXY, STRANGER)
        )
        for client, headers in [
            (stranger, {}),
            (stranger, HTTPS),
            (proxy, {}),
            (proxy, {"X-Forwarded-For": "127.0.0.1"}),
        ]:
            replies = [client.send(RIGHT, headers=headers), client.post(link, headers)]
            assert all(reply.status == 403 and "plain HTTP" in reply.text for reply in replies)
        assert stranger.get("/health").status == 200
        assert proxy.send(RIGHT, headers=HTTPS).status == 201
        assert "; Secure" in proxy.post(link, HTTPS).headers["Set-Cookie"]


def test_what_was_forwarded_to_loopback_must_have_come_by_tls(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        for headers, status in [
            ({"X-Forwarded-For": STRANGER, **HTTPS}, 200),
            ({"X-Forwarded-For": "::1", "X-Forwarded-Proto": "http"}, 200),
            ({"Host": "LocalHost:9000"}, 200),
            ({"Host": "[::1]:9000"}, 200),
            ({"X-Forwarded-For": STRANGER}, 403),
            ({"X-Forwarded-For": f"127.0.0.1, {STRANGER}"}, 403),
            ({"X-Forwarded-Proto": "https, http"}, 403),
            ({**HTTPS, "x-forwarded-proto": "http"}, 403),
            ({"Forwarded": f"for={STRANGER}"}, 403),
            ({"Host": "elsewhere.example"}, 403),
            ({"Host": "127.elsewhere.example"}, 403),
            ({"Host": "["}, 403),
        ]:
            assert one.get("/api/v1/tasks", **headers).status == status, headers


def test_no_link_is_made_from_the_host_header(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.signed_in("one")
        foreign = {"Host": "elsewhere.example", "X-Forwarded-Host": "elsewhere.example", **HTTPS}
        page = one.post("/account", foreign, make="link", csrf=one.csrf).text
        assert f"{server.url}/sign-in/" in page and "elsewhere" not in page
        assert one.post("/sign-out", foreign, csrf=one.csrf).headers["Location"] == "/"


def test_a_link_survives_a_get_and_signs_in_once(room):
    enrol(room, "one")
    with serving(room) as server:
        link, nobody = path_of(server.invite("one")), server.nobody
        for method in ("HEAD", "GET", "GET"):
            reply = nobody.request(method, link)
            assert reply.status == 200 and "Set-Cookie" not in reply.headers
        cookie, *flags = nobody.post(link).headers["Set-Cookie"].split("; ")
        assert flags == ["Path=/", f"Max-Age={180 * DAY}", "HttpOnly", "SameSite=Lax"]
        assert nobody.get(link).status == nobody.post(link).status == 404
        browser = Client(server.url, {"Cookie": f"other=1; {cookie}"})
        csrf = re.search(r'name="csrf" value="(\w+)"', browser.get("/account").text)[1]
        assert "Max-Age=0" in browser.post("/sign-out", csrf=csrf).headers["Set-Cookie"]
        assert browser.get("/").status == 401


def test_a_tls_host_of_its_own_has_a_cookie_that_no_other_can_set(room):
    enrol(room, "one")
    with serving(room, "--url", "https://grader.example.edu") as server:
        one = server.signed_in("one")
        assert one.get("/").headers["Strict-Transport-Security"]
        assert one.headers["Cookie"].startswith("__Host-")
        assert one.get("/", Cookie=one.headers["Cookie"].removeprefix("__Host-")).status == 401


def test_secrets_are_hashed_unlogged_and_good_for_one_use_only(room):
    enrol(room, "one")
    with serving(room) as server:
        invitation, browser = server.invite("one"), server.signed_in("one")
        link, token = invitation["link"].rsplit("/", 1)[1], invitation["token"]
        name, session = browser.headers["Cookie"].split("=")
        secrets, nobody = [link, session, token], server.nobody
        stored = [row[0] for row in room.sql("SELECT hash FROM tokens")]
        for secret in secrets:
            hashed = hashlib.sha256(secret.encode()).hexdigest()
            assert hashed in stored
            for given in (secret, hashed):
                replies = [
                    nobody.get(f"/sign-in/{given}"),
                    nobody.get("/", Cookie=f"{name}={given}"),
                    nobody.get("/", Authorization=f"Bearer {given}"),
                ]
                assert [reply.status == 200 for reply in replies] == [
                    given == each for each in secrets
                ]
        room.sql("ALTER TABLE tokens RENAME TO lost")
        assert browser.get("/").status == nobody.post(f"/sign-in/{link}").status == 503
        room.sql("ALTER TABLE lost RENAME TO tokens")
    assert "a request failed" in server.log
    for path in filter(os.path.isfile, room.folder.rglob("*")):
        assert not any(secret.encode() in path.read_bytes() for secret in secrets), path


def test_secrets_expire(room, clock):
    enrol(room, "one")
    with serving(room) as server:
        link, began = path_of(server.invite("one")), clock.now
        browser, terminal = server.signed_in("one"), server.client("one")
        for days, statuses in [
            (29, [200, 200, 200]),
            (30, [404, 200, 200]),
            (179, [404, 200, 200]),
            (180, [404, 401, 401]),
        ]:
            clock.set(began + days * DAY)
            replies = [server.nobody.get(link), browser.get("/"), terminal.get("/")]
            assert [reply.status for reply in replies] == statuses


def test_a_person_has_at_most_a_hundred_tokens(room):
    enrol(room, "one", "two")
    with serving(room) as server:
        oldest, two, one = server.client("one"), server.client("two"), server.signed_in("one")
        for count in range(3, 102):
            assert oldest.get("/").status == 200, count
            assert one.post("/account", make="token", csrf=one.csrf).status == 200
        assert [client.get("/").status for client in (oldest, two, one)] == [401, 200, 200]


def test_revoking_and_leaving_end_every_secret_and_stream(room):
    enrol(room, "revoked", "leaver", "other")
    with serving(room) as server:
        grader = server.pause_grading()
        clients = [server.client("revoked"), server.signed_in("revoked"), server.client("leaver")]
        other, link = server.client("other"), path_of(server.invite("revoked"))
        receipt = clients[0].submit(RIGHT)
        streams = [client.listen(receipt) for client in clients[:2]]
        kept = other.listen(other.submit(RIGHT))
        assert all(b"queued" in stream.readline() for stream in streams)
        assert room.run("invite", "revoked", "--revoke").status == 0
        assert [client.get("/").status for client in clients] == [401, 401, 200]
        assert server.nobody.get(link).status == 404
        assert [stream.read().strip(b":\n") for stream in streams] == [b"", b""]
        os.kill(grader, signal.SIGCONT)
        assert b"done" in kept.read()
        enrol(room, "revoked", "other")
        wait_until(lambda: clients[2].get("/").status == 401)
