"""Of a large repository, only what is new is fetched again."""

import random

import pytest
from classroom import RIGHT, WRONG
from git_servers import answering_server, git, git_backend, make_repository

SIZE = 2_000_000


@pytest.fixture
def graded(room):
    """Grades, and gives the bytes that the host sent and the score."""
    make_repository(room.repository("one"), {**WRONG, "data": random.Random(1).randbytes(SIZE)})
    backend, sent = git_backend(room.root / "repos"), []

    def answer(*request):
        sent.append((reply := backend(*request))[2])
        return reply

    def grade():
        sent.clear()
        room.grade()
        return sum(map(len, sent)), room.column("score")["one"]

    with answering_server(answer) as server:
        room.list("one", server.url("one"))
        assert grade()[0] > SIZE
        yield grade


def test_a_small_push_is_a_small_transfer(room, graded):
    room.push("one", RIGHT)
    size, score = graded()
    assert size < SIZE / 100 and score == 10
    git(room.repository("one"), "reset", "--hard", "HEAD~")
    room.push("one", {"README": "history is rewritten"})
    size, score = graded()
    assert size < SIZE / 100 and score == 0


@pytest.mark.parametrize("damaged", ["objects/pack/*.pack", "objects/pack/*.idx", "HEAD"])
def test_a_damaged_clone_is_fetched_afresh(room, graded, damaged):
    [path] = room.state.glob(f"clones/*/{damaged}")
    content = path.read_bytes()
    path.unlink()
    if damaged != "HEAD":
        path.write_bytes(content[: len(content) // 2] + bytes(len(content) - len(content) // 2))
    room.push("one", RIGHT)
    size, score = graded()
    assert size > SIZE and score == 10
