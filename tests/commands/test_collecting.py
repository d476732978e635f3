"""`grade` over every kind of source, and when sources fail, change or move."""

import shutil
import time

import pytest
from classroom import DAY, RIGHT, WRONG, nothing_can_run, wait_until
from courses import Link, write_files
from git_servers import (
    answering_server,
    down_server,
    git,
    git_backend,
    hanging_server,
    http_server,
    make_repository,
    ssh_server,
)
from watching import hosted, watching

TOKEN = "sample-token-0123"


def test_repositories_folders_files_and_archives(room):
    place = room.root / "in"
    for branch in ("master", "trunk"):
        make_repository(place / branch, {**RIGHT, "main": "a file"}, branch, bare=True)
    git(make_repository(place / "detached", RIGHT), "checkout", "--quiet", "--detach")
    write_files(make_repository(place / "dirty", RIGHT), WRONG)
    make_repository(place / "linked", {"x.txt": RIGHT["answer.c"], "answer.c": Link("x.txt")})
    write_files(place, {"HW 1/q3/answer.c": RIGHT["answer.c"], "mine.c": RIGHT["answer.c"]})
    for kind in ("zip", "gztar"):
        shutil.make_archive(place / "packed", kind, place / "HW 1")
    for path in place.iterdir():
        room.list(path.name, f"in/{path.name}")
    room.list("url", f"file://{make_repository(room.root / 'by-url', RIGHT, bare=True)}")
    room.grade()
    results = room.results()
    assert len(results) == 10 and {result["score"] for result in results.values()} == {10}
    assert results["trunk"]["commit"] == git(place / "trunk", "rev-parse", "HEAD")
    assert results["packed.zip"]["commit"] is None


def test_what_stands_in_place_of_the_answer_is_named(room):
    pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 9\n"
    outside = write_files(room.folder / "outside", RIGHT) / "answer.c"
    room.enrol(dangling={"answer.c": Link("gone.c")}, outside={"answer.c": Link(str(outside))})
    room.enrol(lfs={"answer.c": pointer}, submodule={"README.md": ""})
    entry = f"160000,{'1' * 40},answer.c"
    git(room.repository("submodule"), "update-index", "--add", "--cacheinfo", entry)
    git(room.repository("submodule"), "commit", "--quiet", "--message=Sample")
    room.grade(status=3)
    said = {"dangling": "link", "outside": "link", "lfs": "LFS", "submodule": "submodule"}
    for student, result in room.results().items():
        assert result["verdict"] == "missing"
        assert [hold["kind"] for hold in result["holds"]] == ["answer"]
        assert "answer.c" in result["message"] and said[student] in result["message"]


def stored_anywhere(room, text):
    return any(text.encode() in p.read_bytes() for p in room.state.rglob("*") if p.is_file())


def test_http_with_a_token_that_is_never_stored(room):
    room.enrol(one=RIGHT, two=RIGHT)
    with http_server(room.root / "repos", TOKEN) as server:
        room.list("one", server.url("one"))
        room.list("two", server.url("two").replace("//", f"//sample:{TOKEN}@"))
        outcome = room.grade(status=3, env={"PARGRADE_GIT_TOKEN": None})
        assert room.column("score") == {"one": None, "two": 10}
        assert "token" in room.results()["one"]["message"] and TOKEN not in outcome.output
        room.grade(env={"PARGRADE_GIT_TOKEN": TOKEN})
        assert room.column("score") == {"one": 10, "two": 10}
        server.requests.clear()
        room.grade(env={"PARGRADE_GIT_TOKEN": TOKEN})
        assert {request.method for request in server.requests} == {"GET"}
        server.requests.clear()
        room.grade("--no-fetch")
        assert not server.requests
    assert not stored_anywhere(room, TOKEN)


def test_a_host_that_one_student_names_gets_the_token_only_if_it_is_listed(room):
    room.enrol(one=RIGHT, two=RIGHT, stray=RIGHT)
    env, repos = {"PARGRADE_GIT_TOKEN": TOKEN}, room.root / "repos"
    with http_server(repos, TOKEN) as usual, http_server(repos, TOKEN) as other:
        room.list("one", usual.url("one"))
        room.list("two", usual.url("two"))
        room.list("stray", f"http://localhost:{other.port}/stray")
        room.grade(status=3, env=env)
        assert room.column("score") == {"one": 10, "two": 10, "stray": None}
        assert "git.token_hosts" in room.results()["stray"]["message"]
        with watching(room, env=env) as watch:
            watch.wait_for("polled 3 repositories")
            watch.stop()
        assert other.requests and not any(request.credential for request in other.requests)
        room.configure(git={"token_hosts": ["127.0.0.1", "localhost"]})
        room.grade(env=env)
        room.configure()
        other.requests.clear()
        assert "git.token_hosts" in str(room.run("release", "task", "--push", "--yes", env=env))
        assert other.requests and not any(request.credential for request in other.requests)


def test_ssh_with_a_key(room, tmp_path):
    room.enrol(one=RIGHT)
    settings = {"HOME": tmp_path / "home", "SSH_AUTH_SOCK": None}
    with ssh_server(room.root / "repos") as server:
        room.configure(git={"ssh_key": str(server.key)})
        room.list("one", server.url("one"))
        assert "ssh-keyscan" in room.grade(status=3, env=settings).output
        server.trust(settings["HOME"])
        room.grade(env=settings)
    assert room.column("score") == {"one": 10}


def test_the_class_goes_on_past_hosts_that_fail(room):
    room.enrol(fine=RIGHT)
    room.configure(git={"timeout": "3s"})
    room.list("typo", "repos/nowhere")
    with down_server() as down, hanging_server() as hanging:
        room.list("down", down.url("x"))
        room.list("hanging", hanging.url("x"))
        room.grade(status=3)
    results = room.results()
    assert results.pop("fine")["score"] == 10
    for result in results.values():
        assert (result["verdict"], result["score"]) == ("internal_error", None)
        assert not result["complete"] and result["max_score"] == 10
    assert "time limit" in results["hanging"]["message"]
    assert room.sql("SELECT count(*) FROM fetches WHERE outcome = 'failed'") == [(3,)]


def test_a_host_that_has_stopped_answering_is_given_up(room):
    room.configure(git={"timeout": "300ms"})
    with hanging_server() as server:
        for number in range(40):
            room.list(f"s{number}", server.url(f"{number}"))
        room.grade(status=3)
    assert set(room.column("score").values()) == {None}
    assert "stopped answering" in room.results()["s39"]["message"]


@pytest.mark.parametrize("refusal", [(429, {"Retry-After": "1"}, b""), (500, {}, b"")])
def test_one_refusal_by_the_host_costs_nothing(room, refusal):
    room.enrol(one=RIGHT)
    left, serve = [refusal], git_backend(room.root / "repos")
    with answering_server(lambda *request: left.pop() if left else serve(*request)) as server:
        room.list("one", server.url("one"))
        room.grade()
    assert not left and room.column("score") == {"one": 10}


def test_a_fetch_is_dated_when_its_branch_was_read(room):
    room.enrol(one=RIGHT)
    serve, answered = git_backend(room.root / "repos"), {}

    def slowly(request, *rest):
        time.sleep(2)
        answered[request.method] = int(time.time())
        return serve(request, *rest)

    with answering_server(slowly) as server:
        room.list("one", server.url("one"))
        room.grade()
    [(dated,)] = room.sql("SELECT time FROM fetches")
    assert answered["GET"] <= dated < answered["POST"]


def push_to(room, student, branch, files):
    git(room.repository(student), "checkout", "--quiet", "-B", branch)
    room.push(student, files)
    git(room.repository(student), "checkout", "--quiet", "main")


def last_fetches(room):
    rows = room.sql("SELECT student, outcome, branches FROM fetches ORDER BY number")
    return {student: tuple(rest) for student, *rest in rows}


def test_work_on_another_branch_is_recorded_though_the_commit_is_known(room):
    room.enrol(one=RIGHT)
    with hosted(room):
        room.grade()
        push_to(room, "one", "dev", WRONG)
        for _ in range(2):
            room.grade()
            assert last_fetches(room) == {"one": ("ok", "dev")}


def test_watch_notices_a_push_to_another_branch_and_downloads_once(room):
    room.enrol(one=RIGHT)
    git(room.repository("one"), "branch", "merged")
    commit = room.push("one", {"README": ""})
    with http_server(room.root / "repos") as server:
        room.list("one", server.url("one"))
        with watching(room) as watch:
            watch.wait_for("one: new commit")
            push_to(room, "one", "dev", WRONG)
            wait_until(lambda: last_fetches(room) == {"one": ("ok", "dev")})
            server.requests.clear()
            wait_until(lambda: len(server.requests) >= 3)
            watch.stop()
    assert {request.method for request in server.requests} == {"GET"}
    rows = room.sql("SELECT commit_id, branches FROM fetches ORDER BY number")
    assert rows == [(commit, None), (commit, "dev")]


@pytest.mark.parametrize(
    "settings", [{"branch": "hw2"}, {"branch": "other", "tasks": {"task": {"branch": "hw2"}}}]
)
def test_the_branch_that_the_course_names_is_graded_tested_and_watched(room, settings):
    room.enrol(one=WRONG)
    push_to(room, "one", "hw2", RIGHT)
    room.configure(**settings)
    room.grade()
    assert room.column("score") == {"one": 10}
    assert room.test(f"file://{room.repository('one')}")["verdict"] == "passed"
    room.enrol(two=RIGHT)
    with watching(room) as watch:
        watch.wait_for('no branch or tag "hw2"')
        watch.stop()
    assert last_fetches(room) == {"one": ("ok", None), "two": ("empty", "main")}


def test_a_task_can_go_back_to_the_default_branch(room):
    room.enrol(one=RIGHT)
    room.configure(branch="hw2", tasks={"task": {"branch": "HEAD"}})
    room.grade()
    assert room.column("score") == {"one": 10}


@pytest.mark.parametrize("name", ["", "hw 2", "{task}", "refs/heads/hw2"])
def test_a_branch_that_cannot_exist_is_refused(room, name):
    room.enrol(one=RIGHT)
    room.configure(branch=name)
    errors = room.grade(status=2).errors
    assert "course.yaml:" in errors and "plain name of one branch" in errors


def test_a_git_file_does_not_bring_anothers_work(room):
    room.enrol(one=RIGHT)
    write_files(room.repository("two"), {".git": f"gitdir: {room.repository('one')}/.git\n"})
    room.list("two", "repos/two")
    room.run("grade", "task", "--roster", room.roster)
    assert last_fetches(room) == {"one": ("ok", None), "two": ("refused", None)}
    result = room.results()["two"]
    assert not result["score"] and "not its own" in result["message"]


def test_a_deleted_repository_is_graded_stale(room):
    room.enrol(one=RIGHT)
    room.grade()
    commit = room.column("commit")
    hidden = room.repository("one").rename(room.folder / "hidden")
    outcome = room.grade(status=3)
    assert "[stale]" in outcome.output and "no such file or folder" in outcome.output
    assert room.column("earned") == {"one": 10} and room.column("stale") == {"one": True}
    assert room.column("score") == {"one": None}
    assert room.column("commit") == commit
    hidden.rename(room.repository("one"))
    room.grade()
    assert room.column("stale") == {"one": False}


def force_push(room, student, files):
    shutil.rmtree(room.repository(student))
    make_repository(room.repository(student), files)


def test_after_a_force_push_the_stored_snapshot_can_be_graded_again(room):
    room.enrol(one=RIGHT)
    room.grade()
    before = room.results()
    force_push(room, "one", WRONG)
    room.set_task(flags=["-DBUILD_AGAIN"])
    room.grade("--no-fetch")
    assert room.column("score") == {"one": 10}
    assert room.results()["one"]["commit"] == before["one"]["commit"]
    room.grade()
    assert room.column("score") == {"one": 0}


def test_taking_the_answer_away_does_not_undo_a_hand_in(room):
    room.enrol(emptied=RIGHT, cleaned=RIGHT, unlisted=RIGHT)
    archive = shutil.make_archive(room.root / "one", "zip", write_files(room.folder / "z", RIGHT))
    room.list("damaged", "one.zip")
    room.grade()
    force_push(room, "emptied", None)
    room.push("cleaned", {"answer.c": None, "next.txt": ""})
    room.list("unlisted", "")
    with open(archive, "r+b") as damaged:
        damaged.truncate(40)
    assert "4 students: the answer is gone" in room.grade().output
    for result in room.results().values():
        assert result["score"] == 10 and result["answer_gone"] and not result["stale"]


def test_a_mended_location_does_not_inherit_anothers_work(room):
    room.enrol(one=RIGHT, two=WRONG)
    room.list("two", "repos/one")
    room.grade(status=3)
    room.list("two", "repos/nowhere")
    room.grade(status=3)
    assert room.column("score") == {"one": 10, "two": None}
    room.list("two", "repos/two")
    room.grade("--no-fetch", status=3)
    assert room.column("score") == {"one": 10, "two": None}
    room.grade()
    assert room.column("score") == {"one": 10, "two": 0}


def grade_before_closing(room, *flags):
    room.grade(*flags)
    room.let_pass(9000 * DAY)
    room.configure(tasks={"task": {"due": "2020-01-01", "closes": "2020-01-02"}})


def test_a_repository_under_a_new_address_keeps_its_history(room):
    room.enrol(one=RIGHT)
    grade_before_closing(room)
    room.list("one", f"file://{room.repository('one')}")
    room.grade()
    assert room.column("score") == {"one": 10} and room.column("late") == {"one": False}


@pytest.mark.parametrize("roster_vanishes", [False, True])
def test_a_moved_course_keeps_its_history_and_evidence(room, tmp_path, roster_vanishes):
    room.enrol(one=RIGHT)
    grade_before_closing(room)
    room.push("one", WRONG)
    evidence = room.evidence()
    room.move_to(tmp_path / "next year")
    if roster_vanishes:
        room.roster.unlink()
    room.grade(env=nothing_can_run(tmp_path / "bin"))
    result = room.results()["one"]
    assert (result["score"], result["late"], result["stale"]) == (10, False, False)
    assert result["changed_after_closing"] and room.evidence() == evidence


def test_a_copied_course_reads_its_own_roster_and_repositories(room, tmp_path):
    room.enrol(one=WRONG)
    room.grade()
    original, room.root = room.root, shutil.copytree(room.root, tmp_path / "copy")
    room.push("one", RIGHT)
    room.grade()
    assert room.column("score") == {"one": 10}
    room.root = original
    assert room.column("score") == {"one": 0}


def test_a_roster_beside_the_course_may_move_with_it_or_stay(room, tmp_path):
    term = tmp_path / "term"
    write_files(term, {"lists/all.csv": "id,repo\none,../one\n"})
    make_repository(term / "one", RIGHT)
    room.move_to(term / "course")
    room.grade("--roster", term / "lists/all.csv")
    room.root = term.rename(tmp_path / "old term") / "course"
    assert room.grade().errors.count("is gone") == 0
    room.move_to(tmp_path / "alone")
    assert room.grade().errors.count("is gone") == 0
    assert room.column("score") == {"one": 10}
