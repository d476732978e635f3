"""A branch or tag that is asked for, and the other branches that could hold work."""

import pytest
from courses import write_files
from git_servers import commit_files, git, make_repository

STARTER, WORK = {"answer.c": "starter"}, {"answer.c": "work"}


def add_branch(work, name, files=WORK):
    git(work, "checkout", "-qb", name)
    commit = commit_files(work, files)
    git(work, "checkout", "-q", "main")
    return commit


def test_only_branches_with_commits_of_their_own_are_listed(fetch, work, address):
    git(make_repository(work, {}), "branch", "behind")
    commit_files(work, STARTER)
    git(work, "branch", "level")
    assert fetch(address).branches is None
    for name in ("hw2", "dev", "feedback", "pargrade-feedback/task"):
        add_branch(work, name)
    git(work, "tag", "v1", "dev")
    first = fetch(address)
    assert (first.files, first.branches) == (STARTER, "dev, hw2")
    git(work, "branch", "-qD", "dev")
    again = fetch(address, known_commit=first.commit, known_snapshot=first.snapshot)
    assert (again.files, again.branches, again.edits) == (STARTER, "hw2", None)


def test_the_list_is_bounded(fetch, work):
    commit = add_branch(make_repository(work, STARTER), "a")
    orders = "".join(f"create refs/heads/b{n:030} {commit}\n" for n in range(300))
    git(work, "update-ref", "--stdin", stdin=orders.encode())
    branches = fetch(work).branches
    assert branches.startswith("a, b0") and branches.endswith(", ...") and len(branches) < 1024


def test_a_clone_has_the_branches_of_its_origin(fetch, work, tmp_path):
    add_branch(make_repository(work, STARTER), "dev")
    git(tmp_path, "clone", "-q", work, "clone")
    assert fetch(tmp_path / "clone").branches == "origin/dev"
    assert fetch(tmp_path / "clone", branch="dev").files == WORK


def test_work_that_was_never_committed_is_noted(fetch, work):
    write_files(make_repository(work), WORK)
    assert (fetch(work).outcome, fetch(work).branches) == ("empty", "(uncommitted changes)")
    commit_files(work, {**STARTER, ".gitignore": "*.o\n"})
    write_files(work, {"answer.o": ""})
    assert fetch(work).branches is None
    write_files(work, WORK)
    assert (fetch(work).files["answer.c"], fetch(work).branches) == (
        "starter",
        "(uncommitted changes)",
    )


@pytest.mark.parametrize("tag", [None, [], ["-am", "Sample"]])
def test_a_named_branch_or_tag(fetch, work, address, tag):
    commit = add_branch(make_repository(work, STARTER), "hw2")
    if tag is not None:
        git(work, "tag", *tag, "hw2", commit)
        git(work, "branch", "-qD", "hw2")
    result = fetch(address, branch="hw2")
    assert (result.files, result.commit, result.branches) == (WORK, commit, None)
    commit_files(work, {"README": ""})
    assert fetch(address, branch="hw2").branches == "main"


def test_a_branch_goes_before_a_tag_of_its_name(fetch, work, address):
    git(make_repository(work, STARTER), "branch", "hw2")
    git(work, "tag", "hw2", add_branch(work, "dev"))
    result = fetch(address, branch="hw2")
    assert (result.files, result.branches) == (STARTER, "dev, tags/hw2")


@pytest.mark.parametrize("name", ["hw2", "pargrade-feedback/task"])
def test_a_named_branch_that_is_not_there(fetch, work, address, name):
    add_branch(make_repository(work, STARTER), "HW2")
    add_branch(work, "pargrade-feedback/task")
    result = fetch(address, branch=name)
    result.assert_is("empty", f'no branch or tag "{name}"')
    assert result.branches == "HW2, main"


def test_a_named_branch_that_may_not_be_read_is_not_taken_for_absent(fetch, work):
    add_branch(make_repository(work, STARTER), "hw2")
    fetch.obey_permissions()
    (work / ".git/refs/heads/hw2").chmod(0)
    fetch(work, branch="hw2").assert_is("failed", "may read it")
    assert fetch(work).files == STARTER
