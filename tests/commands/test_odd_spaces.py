"""The spaces of word processors and web pages are spaces in every phrase."""

import pytest
from classroom import RIGHT, TESTS

COURSE = """late:
  grace: 15~min
  penalty: {penalty}
attempts: best{trailing}
tasks:
  task:
    due: 1~March~2019,~12:00~PM
"""


@pytest.mark.parametrize(
    "space, penalty, trailing, score",
    [
        ("\u00a0", "10%~per~day", "~", 0),
        ("\u00a0", "{1~day:~10~%,~3~days:~40%}", "", 6),
        ("\u202f", "10~%~per~2~weeks", "", 8),
        ("\u2009", "20~%", "", 8),
    ],
)
def test_an_odd_space_is_read_as_a_space(room, space, penalty, trailing, score):
    room.set_task([{**TESTS[0], "timeout": f"20{space}s", "memory": f"1{space}GiB"}])
    text = COURSE.format(penalty=penalty, trailing=trailing)
    room.write({"course.yaml": text.replace("~", space), "in/a/answer.c": RIGHT["answer.c"]})
    outcome = room.run("grade", "task", "--from", room.root / "in", "--downloaded", "2019-03-20")
    assert outcome.status == 3, outcome
    words = "settle", "task", "--kind", "lateness", "--by", "seen", "--why", "it came that day"
    assert room.run(*words).status == 0
    assert room.column("score") == {"a": score}
    assert room.run("extend", "task", "a", "--by", f"2{space}days", "--why", "ill").status == 0
    assert room.column("due") == {"a": "2019-03-03T12:00:00Z"}
