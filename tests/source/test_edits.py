"""The commits that a fetch brings, each with the files that it changed."""

from courses import Link
from git_servers import COMMIT_TIME as T
from git_servers import commit_files, git, make_repository

FIRST = {"hw1/a.c": "a", "README": "r"}


def test_a_first_fetch_lists_every_commit(fetch, work, address):
    commit_files(make_repository(work, FIRST), {"hw1/a.c": "b", "hw2/a.c": "c"}, T + 1)
    (work / "hw2/a.c").unlink()
    commit_files(work, {"README": "s"}, T + 2)
    assert fetch(address).edits == [
        [T + 2, ["README", "hw2/a.c"]],
        [T + 1, ["hw1/a.c", "hw2/a.c"]],
        [T, ["README", "hw1/a.c"]],
    ]


def test_a_later_fetch_lists_the_new_commits(fetch, work, address):
    make_repository(work, FIRST)
    first = fetch(address)
    known = {"known_commit": first.commit, "known_snapshot": first.snapshot}
    assert fetch(address, **known).edits is None
    commit_files(work, {"README": "s"}, T + 1)
    assert fetch(address, **known).edits == [[T + 1, ["README"]]]


def test_a_rewritten_history_is_listed_whole(fetch, work):
    known = commit_files(make_repository(work, FIRST), {"README": "s"}, T + 1)
    git(work, "commit", "-q", "--amend", "-m", "Other", when=T + 9)
    edits = fetch(work, known_commit=known).edits
    assert edits == [[T + 9, ["README"]], [T, ["README", "hw1/a.c"]]]


def test_renames_and_modes_are_no_edits(fetch, work):
    make_repository(work, {"a.c": "same", "b.c": "same"})
    commit_files(work, {"a.c": "other"}, T + 1)
    commit_files(work, {"a.c": "same"}, T + 2)
    (work / "x").mkdir()
    (work / "y").mkdir()
    git(work, "mv", "a.c", "y/a.c")
    git(work, "mv", "b.c", "x/b.c")
    commit_files(work, {}, T + 3)
    git(work, "mv", "y/a.c", "answer.c")
    (work / "x/b.c").chmod(0o755)
    commit_files(work, {"a.c": "new"}, T + 4)
    assert fetch(work).edits == [
        [T + 4, ["a.c"]],
        [T + 3, []],
        [T + 2, ["answer.c"]],
        [T + 1, ["answer.c"]],
        [T, ["answer.c", "x/b.c"]],
    ]


def test_a_copy_for_a_link_changes_with_its_original(fetch, work):
    make_repository(work, {**FIRST, "answer.c": Link("hw1/a.c")})
    commit_files(work, {"latest": Link("hw1")}, T + 1)
    commit_files(work, {"hw1/a.c": "b"}, T + 2)
    assert fetch(work).edits[:2] == [
        [T + 2, ["answer.c", "hw1/a.c", "latest/a.c"]],
        [T + 1, ["latest", "latest/a.c"]],
    ]


def test_a_merge_is_compared_with_its_first_parent(fetch, work):
    git(make_repository(work, FIRST), "checkout", "-qb", "dev")
    commit_files(work, {"hw1/a.c": "b"}, T + 1)
    git(work, "checkout", "-q", "main")
    commit_files(work, {"README": "s"}, T + 2)
    git(work, "merge", "-qm", "Merge", "dev", when=T + 3)
    assert fetch(work).edits[:2] == [[T + 3, ["hw1/a.c"]], [T + 2, ["README"]]]


def test_what_a_shallow_clone_lacks_is_unknown(fetch, work, tmp_path):
    commit_files(make_repository(work, FIRST), {"hw1/a.c": "b"}, T + 1)
    commit_files(work, {"README": "s"}, T + 2)
    git(tmp_path, "clone", "-q", "--depth=2", work.as_uri(), "shallow")
    assert fetch(tmp_path / "shallow").edits == [[T + 2, ["README"]], [T + 1, None]]


def test_more_names_than_can_be_listed_are_unknown(fetch, work):
    names = {f"data/{'x' * 200}{n}": "" for n in range(400)}
    commit_files(make_repository(work, FIRST), names, T + 1)
    commit_files(work, {"README": "s"}, T + 2)
    assert fetch(work).edits == [[T + 2, ["README"]], [T + 1, None]]


def test_a_long_history_ends_as_unknown(fetch, work):
    commit = "commit refs/heads/main\ncommitter S <s@example.invalid> {} +0000\ndata 0\n"
    stream = "".join(commit.format(T + n) for n in range(1100))
    git(make_repository(work), "fast-import", "--quiet", stdin=stream.encode())
    edits = fetch(work).edits
    assert (len(edits), edits[-2:]) == (1001, [[T + 100, []], [T + 99, None]])


def test_trees_that_repeat_each_other_in_the_history(fetch, work):
    tree = git(make_repository(work, FIRST), "mktree", stdin=b"")
    for _ in range(10):
        listing = "".join(f"040000 tree {tree}\t{name}\n" for name in range(10))
        tree = git(work, "mktree", stdin=listing.encode())
    old = git(work, "commit-tree", "-m", "Sample", tree)
    git(work, "update-ref", "HEAD", git(work, "commit-tree", "-mS", "-p", old, "HEAD^{tree}"))
    assert fetch(work).edits == [[T, None]]
