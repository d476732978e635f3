"""Marking in a real browser, by keyboard."""

import pytest
from browsers import accessibility_faults, emulate
from classroom import wait_until
from test_in_browser import CONTROL, ENTER, ESCAPE, TAB, browser, needs_axe, student  # noqa: F401
from test_marking import MARKING, Marker, Site, opened

DOWN = "\ue015"


def reloading(person, keys, held=None):
    person.run("window.isOld = true")
    person.press(keys, held)
    wait_until(lambda: person.run("return !window.isOld && document.readyState === 'complete'"))


def test_marking_by_keyboard(student, tmp_path):  # noqa: F811
    with opened(tmp_path) as server:
        site, marker = Site(server), student
        emulate(marker.browser)
        marker.sign_in(server, "ta", "assistant", f"{MARKING}/id-a1")
        marker.press("m2" + ESCAPE + "l" + DOWN + "c" + "jk is typed" + TAB + "0.5" + TAB * 2 + " ")
        assert marker.text("#where") == "answer.c:2"
        marker.reach("Take off", backwards=True)
        reloading(marker, ENTER, CONTROL)
        assert "jk is typed" in marker.text("tr.comment")
        marker.reach("Points for report")
        marker.press("3")
        reloading(marker, ENTER)
        assert site.room.column("score")["id-a1"] == 14.5 and "Sample a2" in marker.text("h1")
        reloading(marker, "1")
        assert site.comments("id-a2") == ["jk is typed"]
        reloading(marker, "k")
        assert "Sample a1" in marker.text("h1")


@needs_axe
@pytest.mark.slow
def test_every_screen_of_marking(student, tmp_path):  # noqa: F811
    with opened(tmp_path) as server:
        site, asker = Site(server), Marker(server, "id-a2", None)
        site.ta.comment("id-a2", place="answer.c:2", text="null", points="1", reusable="on")
        site.room.run("release", "task", "--force", "--yes")
        subject = asker.get("/tasks/task/requests").split('<option value="')[2].split('"')[0]
        asker.post("/tasks/task/requests", about=subject, text="Why?")
        site.ta.post("/staff/requests/task/1", text="See the line.")
        for who, role, paths in (
            ("id-a2", None, ["/tasks/task/grade", "/tasks/task/requests"]),
            ("ta", "assistant", [MARKING, f"{MARKING}/id-a2", f"{MARKING}/id-a2/alike/1"]),
            ("ta", "assistant", ["/staff/deductions/task", "/staff/requests/task"]),
            ("ta", "assistant", ["/staff/requests/task/1"]),
        ):
            student.sign_in(server, who, role)
            for path in paths:
                student.browser.get(server.url + path)
                student.check_screen()
        student.browser.get(f"{server.url}{MARKING}/id-a2")
        emulate(student.browser)
        student.press("l")
        assert accessibility_faults(student.browser) == []
