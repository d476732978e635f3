"""`release --push`, against real repositories and servers."""

import contextlib
import os
import time

import pytest
import sample_classes as samples
from classroom import DAY, RIGHT, WRONG, Classroom
from deadlines import decide, iso
from courses import Executable, write_files
from git_servers import (
    answering_server,
    commit_files,
    git,
    git_backend,
    http_server,
    make_repository,
    ssh_server,
)

BRANCH = "pargrade-feedback/task"
TOKEN = "sample-token-5150"


@pytest.fixture
def room(tmp_path):
    return Classroom(tmp_path)


def push(room, *words, status=0, **options):
    outcome = room.run("release", "task", "--push", "--yes", *words, **options)
    assert outcome.status == status, outcome
    return outcome.output


def hosted(room, name, files):
    repository = make_repository(room.folder / "host" / name, files, bare=True)
    git(repository, "config", "http.receivepack", "true")
    return repository


def references(repository):
    listed = git(repository, "for-each-ref", "--format=%(refname:short) %(objectname)")
    found = dict(line.split() for line in listed.splitlines())
    return {**found, "HEAD": git(repository, "symbolic-ref", "HEAD")}


def history(repository):
    """Every line that the branch has ever held."""
    return git(repository, "log", "--patch", BRANCH)


@contextlib.contextmanager
def serving(room, way):
    """Gives the address of the host's folder, and the environment that opens it."""
    root = room.folder / "host"
    if way == "local":
        yield str(root), {}
    elif way == "ssh":
        with ssh_server(root) as server:
            server.trust(room.folder / "home")
            write_files(room.folder / "home", {".ssh/id_ed25519": server.key.read_bytes()})
            yield server.base, {"HOME": room.folder / "home", "SSH_AUTH_SOCK": None}
    else:
        with http_server(root, TOKEN, tls=True) as server:
            room.configure(git={"token_variable": "SAMPLE_TOKEN", "token_hosts": ["localhost"]})
            yield server.base, {"SAMPLE_TOKEN": TOKEN, "GIT_SSL_CAINFO": server.authority}


@pytest.mark.parametrize("way", ["local", "https", "ssh"])
def test_each_gets_a_branch_and_nothing_else_moves(tmp_path, way):
    room = samples.products(tmp_path)
    wrong = "return row == 7000 ? -424242 : row * column; // mark-of-"
    one, two = (hosted(room, who, samples.cell(wrong + who)) for who in ("one", "two"))
    empty = hosted(room, "empty", None)
    before = references(one)
    with serving(room, way) as (base, env):
        for who in ("one", "two", "empty"):
            room.list(who, f"{base}/{who}")
        room.grade(env=env)
        assert room.run("release", "task", "--push", env=env).status == 0
        assert references(one) == before
        said = push(room, "--keep-hidden", env=env)
        assert "2 pushed" in said and "nothing for empty: the repository is empty" in said
        assert "23157" not in history(one) and "rows=7719" not in history(one)
        assert "2 pushed" in push(room, env=env)
        assert "0 pushed, 2 up to date" in push(room, env=env)
    after = references(one)
    assert after.pop(BRANCH) and after == before and list(references(empty)) == ["HEAD"]
    assert git(one, "rev-list", "--count", BRANCH) == "2"
    assert git(one, "ls-tree", "--name-only", BRANCH).split() == ["README.md", "feedback.html"]
    for repository, own, other in ((one, "one", "two"), (two, "two", "one")):
        text = history(repository)
        assert f"mark-of-{own}" in text and f"mark-of-{other}" not in text
        assert "of 23157 cells" in text and "of 23181 cells" not in text
        git(repository, "fsck", "--strict")


@pytest.mark.parametrize("way", ["local", "https"])
def test_a_students_commits_are_kept_and_the_branch_is_no_hand_in(room, way):
    repository = hosted(room, "a", WRONG)
    with serving(room, way) as (base, env):
        room.list("a", f"{base}/a")
        room.grade(env=env)
        push(room, env=env)
        git(room.folder, "clone", "--quiet", "--branch", BRANCH, repository, "work")
        theirs = commit_files(room.folder / "work", RIGHT)
        git(room.folder / "work", "push", "--quiet")
        decide(room, "adjust", "a", "--points", "1")
        assert "--on-top" in push(room, status=3, env=env)
        assert references(repository)[BRANCH] == theirs
        assert "on top of others' commits" in push(room, "--on-top", env=env)
        assert git(repository, "rev-parse", f"{BRANCH}^") == theirs
        assert "answer.c" in git(repository, "ls-tree", BRANCH)

        git(repository, "symbolic-ref", "HEAD", f"refs/heads/{BRANCH}")
        room.grade(env=env)
        assert room.column("test_score") == {"a": 0}
        assert "is its default branch" in push(room, status=3, env=env)
        git(repository, "update-ref", "-d", "refs/heads/main")
        room.grade(env=env)
    assert room.sql("SELECT outcome FROM fetches ORDER BY number")[-1] == ("empty",)


def test_the_default_branch_counts_even_if_it_was_pushed_as_a_feedback_branch(room):
    repository = make_repository(room.folder / "host/a", WRONG)
    git(repository, "checkout", "--quiet", "-b", "develop")
    commit_files(repository, RIGHT)
    git(repository, "branch", BRANCH)
    with http_server(room.folder / "host") as server:
        room.list("a", server.url("a"))
        room.grade()
    assert room.column("score") == {"a": 10}


def test_a_teams_branch_holds_nothing_of_one_member(room):
    red = make_repository(room.repository("red"), RIGHT)
    room.roster.write_text("id,name,team,repo\nid-x,name-x,red,repos/red\nid-y,name-y,red,\n")
    late = {"penalty": "10% per day", "days": 1}
    room.configure(late=late, tasks={"task": {"due": iso(time.time() - 2.5 * DAY)}})
    room.grade(status=3)
    room.settle("lateness", "--by=seen")
    assert room.column("late_days_used") == {"id-x": 1, "id-y": 1}
    assert "1 pushed" in push(room, "id-y")
    text = history(red)
    assert "score: 10 of 10" in text
    assert [word for word in ("id-x", "name-x", "id-y", "name-y", "late day") if word in text] == []
    decide(room, "adjust", "id-x", "--points", "-3")
    assert "1 up to date" in push(room)
    decide(room, "excuse", "id-x")
    assert "1 up to date" in push(room)
    assert git(red, "status", "--porcelain") == ""


def test_a_repository_that_anyone_can_read_gets_nothing(room):
    repository = hosted(room, "a", RIGHT)
    with http_server(room.folder / "host") as server:
        room.list("a", server.url("a"))
        room.grade()
        assert "anyone can read this repository" in push(room, status=3)
        assert BRANCH not in references(repository)
        assert "1 pushed" in push(room, "--public")


def test_a_repository_that_two_name_gets_nothing(room):
    shared, local, own = (hosted(room, name, RIGHT) for name in ("shared.git", "local", "own"))
    (room.folder / "link").symlink_to(local)
    with http_server(room.folder / "host") as server:
        places = [server.url("shared.git"), server.url("shared/"), local, room.folder / "link"]
        for who, place in zip("abcde", [*places, server.url("own")]):
            room.list(who, place)
        room.list("folder", write_files(room.folder / "plain", RIGHT))
        room.grade(status=3)
        assert [who for who, holds in room.column("holds").items() if holds] == list("abcd")
        room.settle("shared")
        assert "nothing for a: b names the same repository" in push(room, "a", status=3)
        said = push(room, "--public", status=3)
        assert "nothing for d: c names the same" in said and "no git repository" in said
        room.list("e", server.url("local"))
        assert "the roster has changed" in push(room, "e", status=3)
    assert [BRANCH in references(each) for each in (shared, local, own)] == [False, False, True]


def test_failing_hosts_stop_nobody_else_and_a_second_call_finishes(room):
    names = ("fine", "down", "slow", "guarded")
    repositories = {name: hosted(room, name, RIGHT) for name in names}
    backend, trouble = git_backend(room.folder / "host"), set()

    def answer(request, headers, body):
        name = request.path.split("/")[1]
        while name == "slow" and name in trouble:
            time.sleep(0.05)
        return (503, {}, b"") if name in trouble else backend(request, headers, body)

    with answering_server(answer) as server:
        for name in names:
            room.list(name, server.url(name))
        room.grade()
        write_files(repositories["guarded"], {"hooks/update": Executable("#!/bin/sh\nexit 1\n")})
        trouble.update(["down", "slow"])
        try:
            said = push(room, "--public", "--except", "slow", status=3)
            room.configure(git={"timeout": "1s"})
            assert "no answer within the time limit" in push(room, "slow", status=3)
        finally:
            trouble.clear()
        assert "1 pushed" in said and "503" in said and "the host refused the branch" in said
        room.configure()
        (repositories["guarded"] / "hooks/update").unlink()
        assert "3 pushed, 1 up to date" in push(room, "--public")
    assert all(BRANCH in references(each) for each in repositories.values())


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_another_users_repository_is_not_written_in(room):
    room.enrol(a=RIGHT)
    room.grade()
    os.chown(room.repository("a"), 12345, 12345)
    assert "belongs to another user" in push(room, status=3)
    assert not (room.repository("a") / ".git/refs/heads" / BRANCH).exists()
