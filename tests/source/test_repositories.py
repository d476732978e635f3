"""Which commit of a repository is taken, and how it is read."""

import os
import subprocess

import pytest
from courses import write_files
from git_servers import COMMIT_TIME, commit_files, git, make_repository

FILES = {"answer.c": "int x;\n", "main": "a file named like a branch\n"}


@pytest.mark.parametrize("branch", ["main", "trunk"])
def test_head_is_taken_whatever_its_name(fetch, work, address, branch):
    make_repository(work, {"answer.c": "old"}, "master")
    git(work, "checkout", "-qb", branch)
    commit = commit_files(work, FILES, when=COMMIT_TIME + 5)
    result = fetch(address)
    assert (result.files, result.commit, result.commit_time) == (FILES, commit, COMMIT_TIME + 5)


def test_a_detached_head(fetch, work, address):
    git(make_repository(work, {}), "checkout", "-q", "--detach")
    commit_files(work, FILES)
    assert fetch(address).files == FILES


@pytest.mark.parametrize("branch, others", [("only", []), ("main", ["a"]), ("master", ["a", "z"])])
def test_an_unborn_head(fetch, work, address, branch, others):
    make_repository(work, {}, branch)
    for other in others:
        git(work, "branch", other)
    commit_files(work, FILES)
    git(work, "tag", "v1")
    git(work, "symbolic-ref", "HEAD", "refs/heads/absent")
    assert fetch(address).files == FILES


def test_an_unborn_head_and_no_branch_to_prefer(fetch, work, address):
    git(make_repository(work, FILES, "one"), "branch", "two")
    git(work, "symbolic-ref", "HEAD", "refs/heads/absent")
    result = fetch(address)
    result.assert_is("empty", "default branch does not exist")
    assert result.branches.endswith("one, two")


def test_no_commits(fetch, work, address):
    write_files(make_repository(work), FILES)
    fetch(address).assert_is("empty", "no commits")


def test_a_submodule_is_an_entry(fetch, work, address):
    make_repository(work, FILES)
    git(work, "update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},hw/lib")
    git(work, "commit", "-qm", "Sample")
    assert fetch(address).files == {**FILES, "hw/lib": "<submodule>"}


def test_bare_repositories_and_file_urls(fetch, tmp_path):
    bare = make_repository(tmp_path / "a b.git", FILES, bare=True)
    git(bare, "gc", "-q")
    for location in (bare, f"{bare}/", f"file://{bare}", bare.as_uri(), f"file://localhost{bare}"):
        assert fetch(location, prefer_work_tree=True).files == FILES


def test_a_work_tree_as_committed_or_as_on_disk(fetch, work):
    write_files(make_repository(work, FILES), {"answer.c": "edited"})
    assert fetch(work).files == fetch(work.as_uri(), prefer_work_tree=True).files == FILES
    on_disk = fetch(work, prefer_work_tree=True)
    assert (on_disk.files, on_disk.commit) == ({**FILES, "answer.c": "edited"}, None)


def test_a_folder_inside_a_repository_is_a_folder(fetch, work):
    write_files(make_repository(work, {"hw/answer.c": "old", "x": ""}), {"hw/answer.c": "new"})
    result = fetch(work / "hw")
    assert (result.files, result.commit) == ({"answer.c": "new"}, None)


def test_linked_work_trees_and_shallow_clones(fetch, work, tmp_path):
    commit_files(make_repository(work, {}), FILES)
    git(tmp_path, "clone", "-q", "--depth=1", work.as_uri(), "shallow")
    git(work, "worktree", "add", "-q", "../linked")
    git(work, "sparse-checkout", "set", "nothing")
    for name in ("shallow", "linked", "work"):
        assert fetch(tmp_path / name).files == FILES


def test_attributes_change_nothing(fetch, work):
    files = {**FILES, ".gitattributes": "*.c eol=crlf export-ignore\n"}
    assert fetch(make_repository(work, files)).entries["answer.c"]["size"] == len("int x;\n")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a folder away")
def test_a_repository_of_another_user(fetch, work):
    subprocess.run(["chown", "-R", "65534", make_repository(work, FILES)], check=True)
    assert fetch(work).files == FILES


@pytest.mark.parametrize("head", ["main", "absent"])
@pytest.mark.parametrize(
    "part", ["", "HEAD", "refs", "refs/heads", "refs/heads/main", "packed-refs", "objects"]
)
def test_what_may_not_be_read_is_not_taken_for_empty(fetch, work, part, head):
    git(make_repository(work, FILES), "symbolic-ref", "HEAD", f"refs/heads/{head}")
    if part == "packed-refs":
        git(work, "pack-refs", "--all")
    fetch.obey_permissions()
    (work / ".git" / part).chmod(0)
    result = fetch(work)
    (work / ".git" / part).chmod(0o700)
    result.assert_is("failed", "may read it")


def test_a_lost_blob_is_not_the_students_failure(fetch, work):
    blob = git(make_repository(work, FILES), "rev-parse", "HEAD:answer.c")
    (work / ".git/objects" / blob[:2] / blob[2:]).unlink()
    fetch(work).assert_is("failed", "answer.c", "git fsck")


def point_head_at(work, tree):
    git(work, "update-ref", "HEAD", git(work, "commit-tree", "-m", "Sample", tree))


def test_names_that_git_itself_would_not_write_are_left_out(fetch, work):
    blob = bytes.fromhex(git(make_repository(work, FILES), "rev-parse", "HEAD:answer.c"))
    names = [b"..", b"../up.c", b".git", b"/root.c", b"answer.c"]
    raw = b"".join(b"100644 " + name + b"\0" + blob for name in names)
    point_head_at(
        work, git(work, "hash-object", "-wt", "tree", "--literally", "--stdin", stdin=raw)
    )
    assert list(fetch(work).files) == ["answer.c"]


def test_trees_that_repeat_each_other(fetch, work):
    tree = git(make_repository(work), "mktree", stdin=b"")
    for _ in range(10):
        listing = "".join(f"040000 tree {tree}\t{name}\n" for name in range(10))
        tree = git(work, "mktree", stdin=listing.encode())
    point_head_at(work, tree)
    fetch(work).assert_is("refused", "limit of 200000 files and folders")
