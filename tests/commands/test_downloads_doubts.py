"""What a platform's lists say beyond the files: extensions, drafts, absent work, and names."""

import pytest
from test_downloads import BAD, EARLY, GOOD, GRADEBOOK, LATE, listed, moodle, save

SUBMITTED, DRAFT = "Submitted for grading", "Draft (not submitted)"
GRANTED = " - Extension granted until: Friday, 8 March 2019, 12:00 PM"
HEADER = "Identifier,Full name,Email address,Status,Grade,Maximum grade,Grade can be changed,"
HEADER += "Last modified (submission),Last modified (grade),Group,Due date\n"


@pytest.fixture(autouse=True)
def with_a_penalty(room):
    room.configure(
        timezone="Europe/Berlin",
        late={"penalty": "50%"},
        tasks={"task": {"due": "2019-03-01 12:00"}},
    )


def row(n, status, time, group="", due=""):
    return f'Participant {n},Person{n},{n}@x,"{status}",,10,Yes,"{time}",-,{group},"{due}"\n'


def grade(room, files, *rows, roster=None):
    text = roster or HEADER + "".join(row(n, *cells) for n, cells in enumerate(rows, 1))
    words = "--from", save(room, files), "--roster", listed(room, text)
    outcome = room.run("grade", "task", *words, "--downloaded", "2019-04-01")
    assert outcome.status in (0, 3), outcome
    return outcome


def doubts(room):
    newest = dict(room.sql("SELECT student, doubt FROM fetches ORDER BY number"))
    found = {student: doubt for student, doubt in newest.items() if doubt}
    results = room.results()
    assert all(results[student]["score"] is None for student in found)
    return found


def extensions(room):
    return room.sql("SELECT student, reason FROM decisions WHERE kind = 'extension'")


@pytest.mark.parametrize(
    "status",
    [
        SUBMITTED + " - Graded" + GRANTED,
        (SUBMITTED + GRANTED).replace("-", "–").replace(" ", "\u00a0"),
        "Zur Bewertung abgegeben - Verlängertes Abgabeende bis: Freitag, 8. März 2019, 12:00",
    ],
)
def test_moodles_extension_counts_and_is_recorded_once(room, status):
    files = {**moodle(1, GOOD), **moodle(2, GOOD)}
    for _ in range(2):
        grade(room, files, (status, LATE), (SUBMITTED + " - 1 min late", LATE))
        assert room.column("score") == {"1@x": 10, "2@x": 5}
    assert room.column("due")["1@x"] == "2019-03-08T11:00:00Z"
    [(student, reason)] = extensions(room)
    assert student == "1@x" and "Moodle" in reason and not doubts(room)


@pytest.mark.parametrize("words", [("undo", "1"), ("extend", "1@x", "--by", "1h")])
def test_what_staff_make_of_moodles_extension_stands(room, words):
    cells = SUBMITTED + GRANTED, "Monday, 4 March 2019, 9:00 AM"
    grade(room, moodle(1, GOOD), cells)
    assert room.run(words[0], "task", *words[1:], "--why", "a slip").status == 0
    grade(room, moodle(1, GOOD), cells)
    assert room.column("score") == {"1@x": 5}


def test_moodles_extension_does_not_shorten_one_that_staff_gave(room):
    assert room.run("extend", "task", "1@x", "--by", "20d", "--why", "ill").status == 0
    grade(room, moodle(1, GOOD), (SUBMITTED + GRANTED, "Friday, 15 March 2019, 9:00 AM"))
    assert room.column("score") == {"1@x": 10} and extensions(room) == [("1@x", "ill")]


@pytest.mark.parametrize(
    "status, due, says",
    [
        ("Remis pour évaluation", "", "cannot be read"),
        (SUBMITTED + " - More time until: Friday, 8 March 2019, 12:00 PM", "", "cannot be read"),
        (SUBMITTED + " - Extension granted until: 03/08/2019", "", "cannot be read"),
        (SUBMITTED, "Friday, 8 March 2019, 12:00 PM", "until 2019-03-08 12:00"),
    ],
)
def test_a_due_time_in_doubt_matters_only_for_late_work(room, status, due, says):
    files = {**moodle(1, GOOD), **moodle(2, GOOD)}
    rows = (status, LATE, "", due), (status, EARLY, "", due)
    grade(room, files, *rows)
    assert list(doubts(room)) == ["1@x"] and says in doubts(room)["1@x"]
    assert room.run("extend", "task", "1@x", "--by", "7d", "--why", "as in Moodle").status == 0
    grade(room, files, *rows)
    assert not doubts(room)


def test_work_that_a_download_lacks_is_in_doubt_until_it_comes(room):
    rows = [(SUBMITTED, EARLY), (SUBMITTED, EARLY), ("No submission", "-"), ("Reopened", "-")]
    grade(room, moodle(1, BAD), *rows)
    assert set(doubts(room)) == {"2@x", "4@x"} and "not in the download" in doubts(room)["2@x"]
    grade(room, moodle(2, GOOD), *rows)
    assert set(doubts(room)) == {"4@x"}
    rows[0] = SUBMITTED, LATE
    grade(room, moodle(2, GOOD), *rows)
    assert set(doubts(room)) == {"1@x", "4@x"} and "newer" in doubts(room)["1@x"]
    count = room.sql("SELECT count(*) FROM fetches")
    grade(room, moodle(2, GOOD), *rows)
    assert room.sql("SELECT count(*) FROM fetches") == count
    grade(room, moodle(1, GOOD), *rows)
    assert set(doubts(room)) == {"4@x"} and room.column("score")["1@x"] == 5


def test_a_draft_is_in_doubt_until_it_is_submitted(room):
    for status, doubted in [(SUBMITTED, False), (DRAFT, True), (SUBMITTED, False), (DRAFT, True)]:
        grade(room, moodle(1, GOOD), (status, EARLY))
        assert ("draft" in doubts(room).get("1@x", "")) == doubted
    room.roster.unlink()
    room.run("grade", "task")
    assert "draft" in doubts(room)["1@x"]


def test_a_text_or_a_link_alone_is_in_doubt(room):
    files = {
        "sample_101_text.html": "int",
        "sample_102_link.html": "url",
        "sample_103_9_answer.c": GOOD,
    }
    for download in ({**files, "sample_103_text.html": "hello"}, {"sample_103_9_answer.c": GOOD}):
        grade(room, download, roster=GRADEBOOK)
        assert set(doubts(room)) == {"101", "102"} and "text or a link" in doubts(room)["101"]


def test_a_hand_in_that_matches_nobody_puts_earlier_work_in_doubt_too(room):
    roster = "id\nann\nbob\ncyd\n"
    grade(room, {"ann/answer.c": BAD, "bob/answer.c": GOOD}, roster=roster)
    files = {"ann new/answer.c": GOOD, "bob/answer.c": GOOD, "cyd 2/answer.c": GOOD}
    grade(room, files, roster=roster)
    assert set(doubts(room)) == {"ann", "cyd"} and "matches nobody" in doubts(room)["ann"]
    grade(room, {"bob/answer.c": GOOD}, roster=roster)
    assert not doubts(room)


def test_a_groups_exact_name_wins(room):
    groups = {"Group A": GOOD, "Group AE": BAD, "Team 1_2": GOOD, "Team 12": BAD, "Grüne": GOOD}
    files = {}
    for number, (group, content) in enumerate(groups.items(), 50):
        files.update(moodle(number, content, group.replace("_", " ").replace("ü", "ue")))
    outcome = grade(room, files, *[(SUBMITTED, EARLY, group) for group in groups])
    assert list(room.column("score").values()) == [10, 0, 10, 0, 10]
    assert '"Group AE" are two teams' not in outcome.errors


def test_a_group_does_not_get_the_work_of_one_with_a_similar_name(room):
    files = {**moodle(50, GOOD, "Group AE"), **moodle(51, GOOD, "Red")}
    grade(room, files, ("No submission", "-", "Group A"), (SUBMITTED, EARLY, "Red"))
    assert room.column("score") == {"1@x": None, "2@x": 10}


@pytest.mark.parametrize(
    "last_rows, enrolled",
    [
        ('"prueba, Estudiante de",999,,{0},A,\n', []),
        (
            '"Student, Test",105,,real,A,\n"Other, N",106,,{0},A,\n测试学生,999,,{0},A,\n',
            ["105", "106"],
        ),
        ('"Other, N",105,s105,{0},A,\n', ["105"]),
        ("".join(f"N,{n},,{{0}},A,\n" for n in range(105, 111)), list(map(str, range(105, 111)))),
    ],
    ids=["translated", "look-alikes", "with-an-sis-id", "all-digests"],
)
def test_canvas_test_student_is_known_by_its_place_and_ids(room, last_rows, enrolled):
    grade(room, {"a_101_9_answer.c": GOOD}, roster=GRADEBOOK + last_rows.format("3f" * 20))
    assert list(room.results())[4:] == enrolled


def test_work_that_moodle_does_not_count_as_late_is_in_doubt(room):
    files = {**moodle(1, GOOD), **moodle(2, GOOD), **moodle(3, GOOD)}
    later = SUBMITTED + " - 2 hours late", "Friday, 1 March 2019, 8:00 PM"
    grade(room, files, (SUBMITTED, "Friday, 1 March 2019, 5:00 PM"), later, (SUBMITTED, EARLY))
    assert list(doubts(room)) == ["1@x"] and "time zone" in doubts(room)["1@x"]


def test_an_older_moodle_download_is_in_doubt_until_the_newest_comes_again(room):
    for content, time, doubted in [(GOOD, LATE, False), (BAD, EARLY, True), (GOOD, LATE, False)]:
        grade(room, moodle(1, content), (SUBMITTED, time))
        assert ("older" in doubts(room).get("1@x", "")) == doubted


def test_an_older_canvas_download_is_in_doubt_until_the_newest_comes_again(room):
    for content, doubted in [(BAD, False), (GOOD, False), (BAD, True), (BAD, True), (GOOD, False)]:
        grade(room, {"a_101_9_answer.c": content}, roster=GRADEBOOK)
        assert ("older" in doubts(room).get("101", "")) == doubted


def test_a_slip_in_a_teams_name_is_no_zero(room):
    grade(room, {"Red/answer.c": GOOD}, roster="id,team\na,Red\nb,Red.\nc,Blue\n")
    assert list(doubts(room)) == ["b"] and "nearly the same name" in doubts(room)["b"]


def test_one_team_may_be_typed_in_several_ways(room):
    roster = "id,team\na,Grüne 1\nb,GRÜNE 1\nc,Gru\u0308ne\u00a01\n"
    grade(room, {"a/answer.c": GOOD}, roster=roster)
    assert room.column("team") == dict.fromkeys("abc", "Grüne 1")
    assert set(room.column("verdict").values()) == {"passed"}
