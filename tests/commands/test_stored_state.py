"""The state folder: its released format, and what happens when it is damaged or full."""

import resource
import shutil
import signal
import subprocess

import pytest
from classroom import RIGHT, WRONG, answer
from disks import small_disk

FORMATS = [1, 2, 3]
HISTORY = ["tasks", "passes", "fetches", "picks"]


@pytest.fixture
def released(room):
    room.restore(1)
    return room


@pytest.mark.parametrize("state_format", FORMATS)
def test_a_released_format_exports_as_it_did(room, state_format):
    students = room.restore(state_format)
    results = room.results("--show-hidden")
    for student in students:
        result = results.pop(student["id"])
        doubts = [key for key in ("stale", "provisional", "ambiguous") if student.get(key)]
        if doubts:
            student |= {"score": None, "complete": False}
            # A note's advice on a doubt has moved into the hold.
            for record in (student, result):
                record["notes"] = [note.split(";")[0] for note in record["notes"]]
        assert bool(result["holds"]) != student["complete"]
        assert student == {key: result[key] for key in student}
    assert not results


def test_format_2_is_graded_again_with_staffs_decisions(room):
    scores = {student["id"]: student["score"] for student in room.restore(2)}
    room.grade("--no-fetch", status=3)
    assert room.run("settle", "task", "--kind=lateness", "--by=seen", "--why=as before").status == 0
    assert room.column("score") == scores and scores["fixed"] == 7.2
    assert "; released 2026-12-25" in room.run("status").output


def test_format_1_is_graded_again_with_its_history_and_no_repository(released):
    keys = ["earned", "verdict", "late", "stale", "commit", "first_seen", "picked"]
    before = {key: released.column(key) for key in keys}
    history = {table: set(released.sql(f"SELECT * FROM {table}")) for table in HISTORY}
    released.grade("--no-fetch", status=3)
    assert {key: released.column(key) for key in keys} == before
    assert before["earned"] == {"00123": 10, "late": 10, "picked": 10, "stale": 0, "empty": 0}
    for table, rows in history.items():
        assert rows and rows <= set(released.sql(f"SELECT * FROM {table}"))


@pytest.mark.parametrize("state_format", FORMATS)
def test_a_new_database_has_the_schema_that_an_old_one_is_brought_to(room, state_format):
    def schema():
        return sorted(room.sql("SELECT name, sql FROM sqlite_master"))

    room.restore(state_format)
    room.results()
    upgraded = schema()
    shutil.rmtree(room.state)
    room.test({"README.md": ""})
    assert schema() == upgraded


def test_a_newer_format_is_refused_and_left_alone(released):
    released.sql("PRAGMA user_version = 999")
    before = (released.state / "state.db").read_bytes()
    for words in (["grade", "task"], ["export", "task"], ["test", "task", released.root]):
        outcome = released.run(*words)
        assert outcome.status == 2 and "upgrade pargrade" in outcome.errors
    assert (released.state / "state.db").read_bytes() == before


DAMAGE = {
    "text": lambda data: b"not a database\n" * 100,
    "empty": lambda data: b"",
    "cut": lambda data: data[:5000],
    "pages": lambda data: data[:4096] + b"\xff" * (len(data) - 4096),
    "foreign": lambda data: data[:68] + bytes(4) + data[72:],
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_database_is_named_and_left_alone(released, kind):
    database = released.state / "state.db"
    damaged = DAMAGE[kind](database.read_bytes())
    database.write_bytes(damaged)
    for command in ("grade", "export"):
        outcome = released.run(command, "task")
        assert (outcome.status, outcome.output) == (3, "")
        assert "state.db" in outcome.errors and "backup" in outcome.errors
    assert database.read_bytes() == damaged


def test_a_damaged_cache_of_the_users_is_begun_anew(room, tmp_path):
    database = tmp_path / "cache/pargrade/machine/state.db"
    database.parent.mkdir(parents=True)
    database.write_text("not a database\n" * 100)
    assert room.test(RIGHT, env={"XDG_CACHE_HOME": tmp_path / "cache"})["score"] == 10
    assert database.read_bytes().startswith(b"SQLite")


def test_a_damaged_snapshot_is_no_zero_and_is_mended_by_collecting(room):
    room.enrol(one=RIGHT)
    room.grade()
    for path in room.state.glob("objects/??/*"):
        if path.read_text() == RIGHT["answer.c"]:
            path.unlink()
            path.write_text(WRONG["answer.c"])
    room.grade("--no-fetch", status=3)
    assert room.column("score") == {"one": None}
    room.grade()
    assert room.column("score") == {"one": 10}


def test_a_database_that_cannot_grow_loses_nothing(room):
    room.enrol(one=RIGHT)
    room.grade()
    size = (room.state / "state.db").stat().st_size

    def cap_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    for number in range(300):
        room.list(f"s{number}", "")
    assert "free space" in room.grade(status=3, preexec_fn=cap_files).errors
    assert room.column("score") == {"one": 10}


def test_a_full_disk_is_never_a_students_zero(room):
    with small_disk(room.state) as room.through:
        run = room.run

        def shell(script):
            subprocess.run([*room.through, "sh", "-c", script, room.state], capture_output=True)

        failures = 0
        for free in range(0, 160, 20):
            room.enrol(**{f"s{free}": answer(f"return 2 * n + 0 * {free};")})
            shell(f'cat /dev/zero > "$0/filler"; truncate -s -{free}K "$0/filler"')
            failures += run("grade", "task", "--roster", room.roster).status == 3
            shell('rm "$0/filler"')
            export = run("export", "task", "--format", "json")
            for student in export.json["students"] if export.output else []:
                assert student["score"] in (10, None)
        assert failures and run("grade", "task", "--roster", room.roster).status == 0
        assert run("export", "task").output.count(",10,10,passed") == 8
