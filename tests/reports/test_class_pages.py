"""The class's page, the leaderboard, and the folder that holds them."""

import html
import re

import pytest
import sample_classes as samples
from sample_classes import body, enrol, products, release, report, section, words

TIMES = {"slow": [9, 7, 6.5], "fast": [7, 3.6, 2], "even": [8, 4.4, 2.5]}


def groups(markup):
    cards = markup.split('class="card group"')[1:]
    return [[html.unescape(name) for name in re.findall(r">([^<]*)</a>", card)] for card in cards]


def test_the_same_mistake_is_joined_and_others_are_kept_apart(pages):
    found = groups(section(pages / "index.html", "failures"))
    assert found[:3] == [["adds-1", "adds-2"], ["crash-1", "crash-2"], ["typo-1", "typo-2"]]
    alone = ["zeros", "large", "crash-elsewhere", "semicolon", "../<b>Hostile</b>"]
    assert found[3:] == [[student] for student in alone]


def test_the_overview_counts_no_open_score_as_zero(pages):
    overview = section(pages / "index.html", "overview")
    assert "15 students 2 passed every test 1.7 mean" in words(overview)
    assert "11 from 0. 0 from 1." in overview and "small 3 / 10" in words(overview)


def test_what_needs_attention(pages):
    attention = section(pages / "index.html", "attention")
    assert "Nearly everyone fails large, rows=7719 (8 of 10)" in words(attention)
    assert groups(attention) == [["unreachable"]]


def test_a_hold_is_one_group_with_its_way_out(room):
    room.list("twin", "repos/0")
    room.grade(status=3)
    attention = section(report(room) / "index.html", "attention")
    assert groups(attention) == [["a", "twin"]]
    assert "settle task --kind shared --why TEXT held: shared" in words(attention)


def test_every_link_leads_to_a_page_or_a_place_in_it(pages):
    for page in pages.rglob("*.html"):
        links = re.findall(r'href="([^"]*)"', body(page))
        assert links
        for link in links:
            path, _, place = link.partition("#")
            target = page.parent / path if path else page
            assert f'id="{place}"' in body(target) if place else target.is_file()


@pytest.fixture
def room(tmp_path):
    room = products(tmp_path, samples.TESTS[:1])
    for student in ("a", "b"):
        enrol(room, student, samples.RIGHT)
    room.grade()
    return room


def test_a_team_is_named_but_a_teammate_is_not(room):
    rows = ["first,Sample One,repos/0,blue", "second,Sample Two,repos/0,blue", "alone,,repos/1,"]
    room.roster.write_text("\n".join(["id,name,repo,team", *rows]))
    room.grade()
    folder = report(room, status=[0])
    page = words(body(folder / "students/first.html"))
    assert "first · team blue" in page and "second" not in page and "Two" not in page
    assert "second Sample Two blue 4 passed" in words(section(folder / "index.html", "students"))


def test_hostile_ids_get_safe_and_distinct_files(room):
    ids = ["A", "../a", "a/", ".", "..", "con", "index", "é", "e\u0301", "-rf", "x" * 150, "a b"]
    for student in ids:
        room.list(student, "repos/0")
    room.grade(status=3)
    room.settle("shared")
    before = set(room.folder.iterdir())
    folder = report(room, status=[0])
    names = [page.name for page in (folder / "students").iterdir()]
    assert len(names) == len(ids) + 2 and "con.html" not in names
    assert all(re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,70}\.html", name) for name in names), names
    assert set(room.folder.iterdir()) - before == {folder}


def test_a_second_report_replaces_and_removes_only_its_own(room):
    folder = report(room)
    others = {
        "students/notes.html": "mine",
        "students/copy.html": (folder / "students/b.html").read_text(),
        "leaderboard.html": "mine too",
    }
    for name, text in others.items():
        (folder / name).write_text(text)
    unchanged = (folder / "students/a.html").stat().st_ino
    with (folder / "index.html").open() as reader:
        del room.rows["b"]
        room.save_roster()
        room.grade()
        report(room)
        assert "staff/b.html" in reader.read()
    assert "staff/b.html" not in body(folder / "index.html")
    assert not list(folder.rglob("b.html")) and not list(folder.rglob(".part*"))
    assert (folder / "students/a.html").stat().st_ino == unchanged
    assert {name: (folder / name).read_text() for name in others} == others
    assert folder.stat().st_mode & 0o007 == 0


def test_what_is_in_the_way_is_named_and_left_alone(room):
    def refusal(*words):
        outcome = room.run("report", *words)
        assert outcome.status == 2, outcome
        return outcome.errors

    site = room.folder / "site"
    site.mkdir()
    (site / "index.html").write_text("mine")
    assert "index.html is in the way" in refusal("task", "-o", site)
    assert [(path.name, path.read_text()) for path in site.iterdir()] == [("index.html", "mine")]
    assert "is a file" in refusal("task", "-o", site / "index.html")
    assert "-o FOLDER" in refusal("task")
    room.add_task({"language": "c", "submit": "a.c"}, [{"name": "t", "exit": 0}], name="next")
    assert "has not been graded" in refusal("next", "-o", site)
    room.run("grade", "next", "--roster", room.roster)
    assert "another task" in refusal("next", "-o", report(room))


def aliases(pages):
    found = {student: words(body(pages / f"students/{student}.html")) for student in TIMES}
    return {s: re.search(r"leaderboard (\w+ \w+ \w{4})", text)[1] for s, text in found.items()}


def test_the_leaderboard_has_only_aliases_that_last(tmp_path):
    room = samples.timed_class(tmp_path, TIMES)
    pages = report(room)
    alias, board = aliases(pages), words(body(pages / "leaderboard.html"))
    assert f"1 {alias['fast']} 7.00 s 3.60 s 2.00 s 12.60 s 2 {alias['even']}" in board
    assert not re.search(r"\b(slow|fast|even|Sample)\b|href", body(pages / "leaderboard.html"))
    assert f"{alias['slow']} slow" in words(section(pages / "index.html", "leaderboard"))
    values = words(section(pages / "students/fast.html", "measurements"))
    assert "your program 4 4 " in values and "reference 4 3.2 ideal 1 1 ideal 4 4" in values

    assert aliases(report(room, "again")) == alias
    room.sql("UPDATE tasks SET seed = 'another'")
    assert not set(aliases(report(room)).values()) & set(alias.values())


def test_hidden_times_are_published_only_after_the_release(tmp_path):
    room = samples.timed_class(tmp_path, TIMES, visibility="hidden")
    pages = report(room)
    assert not (pages / "leaderboard.html").exists()
    assert "12.60 s" in body(pages / "index.html")
    assert not section(pages / "students/fast.html", "measurements")
    release(room)
    assert "12.60 s" in body(report(room) / "leaderboard.html")
    release(room, False)
    assert not (report(room) / "leaderboard.html").exists()
