"""Repositories on real HTTP, HTTPS and SSH servers."""

import os
import shutil
import subprocess
import time

import pytest
from classroom import wait_until
from courses import write_files
from git_servers import (
    COMMIT_TIME,
    answering_server,
    commit_files,
    down_server,
    git,
    git_backend,
    hanging_server,
    http_server,
    make_repository,
    make_ssh_key,
    redirecting_server,
    ssh_agent,
    ssh_server,
)

FILES = {"answer.c": "int x;\n"}
TOKEN = "sample/token-0123"
TOKEN_IN_URL = "sample%2Ftoken-0123"


@pytest.fixture
def root(tmp_path):
    return make_repository(tmp_path / "host/work", FILES).parent


@pytest.fixture
def private(root):
    with http_server(root, TOKEN) as server:
        yield server


@pytest.fixture
def sshd(root, fetch):
    with ssh_server(root) as server:
        server.trust(fetch.home)
        yield server


def sent(server):
    return [request.credential for request in server.requests if request.credential]


def with_user(url, user):
    return url.replace("://", f"://{user}@")


def test_a_token_fetches_the_commit(fetch, root, private):
    result = fetch(private.url("work"), token=TOKEN + "\n")
    assert result.files == FILES
    assert result.commit == git(root / "work", "rev-parse", "HEAD")
    assert result.commit_time == COMMIT_TIME
    assert result.snapshot == fetch(root / "work", prefer_work_tree=True).snapshot


@pytest.mark.parametrize("user", [f"me:{TOKEN_IN_URL}", f"me:{TOKEN}", TOKEN_IN_URL])
def test_a_token_in_the_url_is_used_and_never_shown(fetch, private, user):
    assert fetch(with_user(private.url("work"), user)).files == FILES
    result = fetch(with_user(private.url("absent"), user))
    result.assert_is("failed", private.url("absent"), "404", "check the URL")
    assert "token-0123" not in result.message


def test_a_wrong_token_is_offered_once(fetch, private):
    fetch(private.url("work"), token="wrong").assert_is("failed", "refused the token")
    assert sent(private) == ["x-access-token:wrong"]


def test_a_host_that_wants_a_password(fetch, private):
    fetch(private.url("work")).assert_is("failed", "asks for a password", "give a token")


def test_only_listed_hosts_get_a_token(fetch, private):
    url, others = private.url("work"), "localhost,127.0.0.1:1"
    fetch(url, token=TOKEN, token_hosts=others).assert_is("failed", "not among the hosts")
    fetch(with_user(url, TOKEN_IN_URL), token_hosts=others).assert_is("failed", "not among")
    assert sent(private) == []
    assert fetch(url, token=TOKEN, token_hosts="localhost,127.0.0.1").files == FILES


def test_a_token_does_not_follow_a_redirect_to_another_host(fetch, private):
    def ask_then_redirect(request, *_):
        if not request.credential:
            return 401, {"WWW-Authenticate": 'Basic realm="git"'}, b""
        return 302, {"Location": elsewhere + request.path}, b""

    elsewhere = f"http://localhost:{private.port}"
    for first in (redirecting_server(elsewhere), answering_server(ask_then_redirect)):
        with first as server:
            fetch(server.url("work"), token=TOKEN).assert_is("failed", "another host")
            fetch(with_user(server.url("work"), TOKEN_IN_URL)).assert_is("failed", "another host")
    assert private.requests and sent(private) == []


def test_a_token_does_not_follow_a_redirect_of_the_download(fetch, root, private):
    def redirect_download(request, *rest):
        if request.method == "GET":
            return git_backend(root, TOKEN)(request, *rest)
        return 307, {"Location": f"http://localhost:{private.port}{request.path}"}, b""

    with answering_server(redirect_download) as server:
        fetch(server.url("work"), token=TOKEN).assert_is("failed", "redirect")
    assert private.requests == []


def test_a_public_repository_may_move_to_another_host(fetch, root):
    with http_server(root) as new, redirecting_server(f"http://localhost:{new.port}") as old:
        assert fetch(old.url("work"), token=TOKEN).files == FILES
        assert sent(new) == []


def test_a_renamed_private_repository_is_followed(fetch, root):
    def renamed(request, *rest):
        if request.path.startswith("/old") and request.credential:
            return 301, {"Location": request.path.replace("/old", "/work")}, b""
        return git_backend(root, TOKEN)(request, *rest)

    with answering_server(renamed) as server:
        assert fetch(server.url("old"), token=TOKEN).files == FILES


@pytest.mark.parametrize(
    "status, words", [(403, "token may read"), (503, "try again later"), (200, "a web page")]
)
def test_what_a_host_says_instead(fetch, status, words):
    with answering_server(lambda *_: (status, {"Content-Type": "text/html"}, b"<p>")) as server:
        fetch(server.url("work")).assert_is("failed", words)


def stumbling(root, method, *refusals):
    """A host that gives these answers, as (status, headers), before it serves such a request."""
    left = list(refusals)

    def answer(request, *rest):
        if left and request.method == method:
            return *left.pop(0), b""
        return git_backend(root)(request, *rest)

    return answering_server(answer)


@pytest.mark.parametrize("method, status", [("GET", 429), ("GET", 500), ("POST", 502)])
def test_a_host_that_stumbles_is_asked_again(fetch, root, method, status):
    with stumbling(root, method, (status, {})) as server:
        assert fetch(server.url("work"), retries=True).files == FILES


@pytest.mark.parametrize("status, tries", [(503, 3), (404, 1), (403, 1)])
def test_a_host_is_not_asked_for_ever(fetch, root, status, tries):
    with stumbling(root, "GET", *[(status, {})] * 9) as server:
        fetch(server.url("work"), retries=True).assert_is("failed", str(status))
    assert len(server.requests) == tries


def test_a_host_is_not_asked_again_before_it_allows(fetch, root):
    allowed = []

    def answer(*request):
        if allowed and time.monotonic() >= allowed[0]:
            return git_backend(root)(*request)
        allowed.append(time.monotonic() + 2)
        return (429, {"retry-after": "2"}, b"") if len(allowed) == 1 else (403, {}, b"")

    with answering_server(answer) as server:
        assert fetch(server.url("work"), retries=True).files == FILES


@pytest.mark.parametrize("wait", ["3600", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_wait_beyond_the_time_limit_is_not_begun(fetch, root, wait):
    with stumbling(root, "GET", (429, {"Retry-After": wait})) as server:
        fetch(server.url("work"), retries=True).assert_is("failed", "limits requests")
    assert len(server.requests) == 1


def test_a_token_that_the_host_repeats_is_hidden(fetch):
    with answering_server(lambda *_: (200, {"Content-Type": f"x/{TOKEN}"}, b"x")) as server:
        result = fetch(server.url("work"), token=TOKEN)
    result.assert_is("failed", "x/****")
    assert TOKEN not in result.message


@pytest.mark.parametrize("keep", [0, 0.5])
def test_a_list_of_branches_that_is_cut_short_is_not_an_empty_repository(fetch, root, keep):
    def cut(*request):
        status, headers, body = git_backend(root)(*request)
        return status, headers, body[: body.index(b"0000") + 4 + int(keep * 100)]

    with answering_server(cut) as server:
        fetch(server.url("work"), timeout=3).assert_is("failed")


@pytest.mark.parametrize("scheme", ["http", "https", "ssh", "git"])
def test_a_host_that_is_down_or_hangs(fetch, scheme):
    with down_server() as down, hanging_server() as hanging:
        fetch(f"{scheme}://127.0.0.1:{down.port}/x").assert_is("failed", "refused", "host is up")
        result = fetch(f"{scheme}://127.0.0.1:{hanging.port}/x", timeout=0.3)
        result.assert_is("failed", "time limit of 0.3 s")


def test_what_a_killed_fetch_left_is_swept_but_not_a_live_one(fetch, root):
    with hanging_server() as hanging, http_server(root) as server:
        with fetch.start(hanging.url("x")) as waiting:
            try:
                while not list(fetch.scratch.glob("*/clone/HEAD")):
                    assert waiting.poll() is None
                    time.sleep(0.01)
                assert fetch.finish(fetch.start(server.url("work"))).files == FILES
                assert len(fetch.leftovers()) == 2
            finally:
                waiting.kill()
        # The lock is free once the child has died too.
        wait_until(lambda: fetch.finish(fetch.start(server.url("work"))) and not fetch.leftovers())


@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "GIT_SSL_CAINFO"])
def test_https_is_verified(fetch, root, variable):
    with http_server(root, TOKEN, tls=True) as server:
        fetch(server.url("work"), token=TOKEN).assert_is("failed", "certificate", "SSL_CERT_FILE")
        fetch.environment[variable] = str(server.authority)
        other_name = server.url("work").replace("localhost", "127.0.0.1")
        fetch(other_name, token=TOKEN).assert_is("failed", "certificate")
        assert server.requests == []
        assert fetch(server.url("work"), token=TOKEN).files == FILES
        fetch.environment[variable] = str(root / "absent.pem")
        fetch(server.url("work")).assert_is("failed", "absent.pem", variable)


def test_https_does_not_redirect_to_plain_http(fetch, private):
    plain = f"http://localhost:{private.port}"
    with answering_server(lambda r, *_: (301, {"Location": plain + r.path}, b""), True) as server:
        fetch.environment["SSL_CERT_FILE"] = str(server.authority)
        fetch(server.url("work"), token=TOKEN).assert_is("failed", "redirect")
    assert private.requests == []


def test_a_proxy_is_used_for_https_only(fetch, root, private):
    with down_server() as proxy, http_server(root, tls=True) as secure:
        fetch.environment.update(http_proxy=proxy.base, https_proxy=proxy.base)
        fetch.environment["SSL_CERT_FILE"] = str(secure.authority)
        assert fetch(private.url("work"), token=TOKEN).files == FILES
        fetch(secure.url("work")).assert_is("failed", "refused")
        fetch.environment["no_proxy"] = "localhost"
        assert fetch(secure.url("work")).files == FILES


def test_the_users_git_configuration_is_ignored(fetch, private):
    with down_server() as down:
        rewrite = f'[url "{down.base}"]\ninsteadOf = {private.base}\n'
        write_files(fetch.home, {".gitconfig": rewrite, ".config/git/config": "[broken"})
        assert fetch(private.url("work"), token=TOKEN).files == FILES


def test_a_known_commit_is_not_transferred_unless_the_store_is_damaged(fetch, root, private):
    def downloads():
        private.requests.clear()
        result = fetch(private.url("work"), token=TOKEN, known_commit_time=COMMIT_TIME, **known)
        assert (result.files, result.commit_time) == (FILES, COMMIT_TIME)
        return any(request.method == "POST" for request in private.requests)

    first = fetch(private.url("work"), token=TOKEN)
    known = {"known_commit": first.commit, "known_snapshot": first.snapshot}
    assert not downloads()
    os.unlink(first.entries["answer.c"]["object"])
    assert downloads()
    commit_files(root / "work", {})
    assert downloads()


def test_only_one_branch_is_transferred_and_within_a_limit(fetch, root, private):
    git(root / "work", "checkout", "-qb", "data")
    commit_files(root / "work", {"data": os.urandom(600_000)})
    git(root / "work", "tag", "-am", "Sample", "data-1")
    options = {"token": TOKEN, "transfer_size": 100 * 1024}
    fetch(private.url("work"), **options).assert_is("refused", "limit of 100 KiB")
    git(root / "work", "checkout", "-q", "main")
    assert fetch(private.url("work"), **options).files == FILES
    fetch(private.url("work"), token=TOKEN, transfer_objects=2).assert_is("refused", "2 git obj")


def test_ssh_with_a_given_key(fetch, root, sshd):
    assert fetch(sshd.url("work"), ssh_key=sshd.key).files == FILES
    without_user = "ssh://" + sshd.url("work").partition("@")[2]
    assert fetch(without_user, ssh_key=sshd.key).files == FILES
    make_repository(root / "empty", bare=True)
    fetch(sshd.url("empty"), ssh_key=sshd.key).assert_is("empty")
    fetch(sshd.url("absent"), ssh_key=sshd.key).assert_is("failed", "check the")


def test_ssh_in_the_form_of_scp(fetch, root, sshd):
    user = sshd.base.removeprefix("ssh://").partition("@")[0]
    assert fetch(f"[{user}@127.0.0.1:{sshd.port}]:{root}/work", ssh_key=sshd.key).files == FILES


def test_ssh_with_the_agent(fetch, sshd):
    with ssh_agent(sshd.key) as fetch.environment["SSH_AUTH_SOCK"]:
        assert fetch(sshd.url("work")).files == FILES


def test_ssh_goes_on_past_an_empty_agent_and_a_locked_key(fetch, sshd):
    sshd.authorize(make_ssh_key(fetch.home / ".ssh/id_ed25519", passphrase="sample phrase"))
    with ssh_agent() as fetch.environment["SSH_AUTH_SOCK"]:
        fetch(sshd.url("work")).assert_is("failed", "ssh-agent, ", "id_ed25519", "ssh-add")
        sshd.authorize(make_ssh_key(fetch.home / ".ssh/id_ecdsa", kind="ecdsa"))
        assert fetch(sshd.url("work")).files == FILES


def test_ssh_with_the_usual_key(fetch, sshd):
    fetch(sshd.url("work")).assert_is("failed", "accepted no SSH key (tried: none)")
    shutil.copy(sshd.key, fetch.home / ".ssh/id_ed25519")
    assert fetch(sshd.url("work")).files == FILES


def test_ssh_with_a_wrong_or_absent_key(fetch, sshd):
    key = fetch.home / "other"
    fetch(sshd.url("work"), ssh_key=key).assert_is("failed", f"cannot read the SSH key {key}")
    fetch(sshd.url("work"), ssh_key=make_ssh_key(key)).assert_is("failed", f"(tried: {key})")


@pytest.mark.parametrize("known", ["no file", "another port", "another key", "revoked"])
def test_ssh_checks_the_hosts_key(fetch, sshd, known):
    listing = fetch.home / ".ssh/known_hosts"
    if known == "no file":
        listing.unlink()
    elif known == "another port":
        listing.write_text(listing.read_text().replace(f":{sshd.port} ", ":1 "))
    elif known == "revoked":
        listing.write_text(f"{listing.read_text()}@revoked {listing.read_text()}")
    else:
        listing.write_text(f"[127.0.0.1]:{sshd.port} {sshd.key.with_suffix('.pub').read_text()}")
    result = fetch(sshd.url("work"), ssh_key=sshd.key)
    result.assert_is("failed", f"ssh-keyscan -p {sshd.port} 127.0.0.1 >> ~/.ssh/known_hosts")
    assert "Accepted" not in (sshd.folder / "log").read_text()


def test_known_hosts_as_people_have_it(fetch, sshd):
    listing = fetch.home / ".ssh/known_hosts"
    host, right = f"[127.0.0.1]:{sshd.port}", listing.read_text()
    other = make_ssh_key(fetch.home / "other", kind="ecdsa").with_suffix(".pub").read_text()
    listing.write_text(f"{host} {other}")
    fetch(sshd.url("work"), ssh_key=sshd.key).assert_is("failed", "ssh-keyscan")
    listing.write_text(f"{host} {other}{right}")
    subprocess.run(["ssh-keygen", "-qHf", listing], check=True, capture_output=True)
    assert host not in listing.read_text()
    clutter = f"# a comment\r\n\r\nleftover\n@cert-authority *.example {other}"
    listing.write_text(clutter + listing.read_text())
    assert fetch(sshd.url("work"), ssh_key=sshd.key).files == FILES
