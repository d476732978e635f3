"""A student's folder never leads to another's work."""

import os
import shutil

import pytest
from courses import Link, write_files
from git_servers import commit_files, git, make_repository

OWN, THEIRS = {"answer.c": "own"}, {"answer.c": "theirs"}
as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")


@pytest.fixture
def other(tmp_path):
    """The .git folder of another student."""
    return make_repository(tmp_path / "other", THEIRS) / ".git"


def assert_refused(fetch, location, *words):
    result = fetch(location)
    result.assert_is("refused", *words)
    assert not fetch.stored() and result.branches is None


def take_branch(work, other):
    """An empty repository whose branch names the other's commit."""
    shutil.copy(other / "refs/heads/main", make_repository(work) / ".git/refs/heads")
    return work / ".git"


@pytest.mark.parametrize("kind", ["file", "link", "linked work tree"])
def test_a_git_entry_that_points_elsewhere(fetch, work, other, kind):
    if kind == "linked work tree":
        git(other.parent, "worktree", "add", "-q", "../second")
        other = other / "worktrees/second"
    write_files(work, {".git": Link(str(other)) if kind == "link" else f"gitdir: {other}\n"})
    assert_refused(fetch, work, "not its own")
    assert_refused(fetch, work.as_uri(), "not its own")


@pytest.mark.parametrize("place", ["work/.git", "beside"])
def test_a_made_up_linked_work_tree(fetch, work, other, tmp_path, place):
    files = {
        "HEAD": "ref: refs/heads/main\n",
        "commondir": f"{other}\n",
        "gitdir": f"{work}/.git\n",
    }
    write_files(tmp_path / place, files)
    if place == "beside":
        write_files(work, {".git": f"gitdir: {tmp_path / place}\n"})
    assert_refused(fetch, work, "not its own")


def test_borrowed_objects(fetch, work, other):
    write_files(take_branch(work, other), {"objects/info/alternates": f"{other}/objects\n"})
    assert_refused(fetch, work, "borrows objects", "git repack")
    git(work, "repack", "-qad")
    (work / ".git/objects/info/alternates").unlink()
    assert fetch(work).files == THEIRS


@pytest.mark.parametrize("part", ["objects", "objects/pack", "refs/heads"])
def test_a_link_inside_the_repository(fetch, work, other, part):
    git(other, "repack", "-qad")
    shutil.rmtree(take_branch(work, other) / part)
    (work / ".git" / part).symlink_to(other / part)
    assert_refused(fetch, work, f'"{part}"', "link")


def test_a_link_in_a_folder_that_cannot_be_listed(fetch, work, other):
    git(other, "repack", "-qad")
    objects = take_branch(work, other) / "objects"
    (objects / "pack").rmdir()
    (objects / "pack").symlink_to(other / "objects/pack")
    fetch.obey_permissions()
    objects.chmod(0o111)
    result = fetch(work)
    objects.chmod(0o700)
    result.assert_is("failed", "may read it")


def test_a_work_tree_setting_changes_nothing(fetch, work, other):
    git(make_repository(work, OWN), "config", "core.worktree", other.parent)
    result = fetch(work)
    assert (result.files, result.branches) == (OWN, None)


def test_a_folder_inside_anothers_repository_is_only_itself(fetch, other):
    assert fetch(write_files(other.parent / "mine", OWN)).files == OWN


def test_ones_own_linked_work_tree_and_submodule(fetch, work, tmp_path):
    git(make_repository(work, {}), "worktree", "add", "-q", "../linked")
    commit_files(tmp_path / "linked", OWN)
    top = make_repository(tmp_path / "class", {})
    git(top, "-c", "protocol.file.allow=always", "submodule", "add", "-q", "../linked", "one")
    for checkout in (tmp_path / "linked", top / "one"):
        result = fetch(checkout)
        assert result.files == OWN and result.commit
    write_files(top / "two", {".git": "gitdir: ../.git/modules/one\n"})
    fetch(top / "two").assert_is("refused", "not its own")


@as_root
@pytest.mark.parametrize("rest", ["", "/answer.c"])
def test_a_students_link_to_another_users_files(fetch, other, tmp_path, rest):
    write_files(tmp_path, {"mine": Link("other"), "staffs": Link("mine")})
    os.lchown(tmp_path / "mine", 65534, -1)
    for name in ("mine", "staffs"):
        assert_refused(fetch, f"{tmp_path / name}{rest}", "mine is a link", "another user")
    os.chown(other.parent, 65534, -1)
    assert fetch(f"{tmp_path}/staffs{rest}").files == THEIRS


def test_a_committed_link_out_of_a_clone(fetch, work, other):
    make_repository(work, {"hw1": Link("../other"), "hw2": Link("real"), "real/answer.c": "own"})
    assert_refused(fetch, work / "hw1", "out of its repository")
    assert fetch(work / "hw2").files == OWN


def test_the_courses_own_links_are_followed(fetch, other):
    course = make_repository(fetch.objects.parent, {"one": Link("../other")})
    assert fetch(course / "one").files == THEIRS
