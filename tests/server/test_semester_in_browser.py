"""A task from its link in the learning platform to that platform's gradebook, in a real browser.
No command is run once the site is served and registered."""

import pytest
from browsers import emulate
from classroom import SCAFFOLD, TASK, TESTS, wait_until
from deadlines import DAY, DUE, HOUR, iso
from learning_platforms import CHOOSE, Canvas, Moodle
from other_sites import running
from test_in_browser import Student, browser  # noqa: F401

HIDDEN = {"name": "secret", "hidden": True, "points": 5, "expect": {"regex": "^42$"}}
RIGHT = "int twice(int n) {\nreturn 2 * n;\n}"
CRASHING = "int twice(int n) {\nreturn *(volatile int *)0 + n;\n}"
SECTIONS = {"right": "A", "crashing": "A", "alike": "A", "late": "B", "absent": "B"}


class Visitor(Student):
    """One browser, at which the course's people take turns."""

    def __init__(self, browser, platform):  # noqa: F811
        super().__init__(browser)
        self.platform = platform

    def find(self, words, within="", kinds="self::a or self::button or self::summary"):
        path = f'{within}//*[{kinds}][starts-with(normalize-space(), "{words}")]'
        wait_until(lambda: self.browser.find_elements("xpath", path))
        return self.browser.find_element("xpath", path)

    def click(self, words, within=""):
        self.run("window.isOld = true")
        self.find(words, within).click()
        wait_until(lambda: self.run("return !window.isOld && document.readyState === 'complete'"))

    def fill(self, within="", **fields):
        for name, text in fields.items():
            path = f'{within}//*[@name="{name.replace("_", "-")}"]'
            field = self.browser.find_element("xpath", path)
            if field.tag_name != "select":
                field.clear()
            field.send_keys(text)

    def open_frame(self, who, link):
        self.browser.get(self.platform.page(who, link))
        self.browser.switch_to.frame(0)

    def launch(self, who):
        self.open_frame(who, self.platform.link_of("task"))
        self.find("Open in a new tab").click()
        wait_until(lambda: len(self.browser.window_handles) == 2)
        self.browser.close()
        self.browser.switch_to.window(self.browser.window_handles[0])
        emulate(self.browser)
        self.sees("Twice", "h1")

    def hand_in(self, who, code):
        self.launch(who)
        wait_until(lambda: self.browser.find_elements("css selector", ".CodeMirror"))
        self.browser.find_element("css selector", ".CodeMirror-scroll").click()
        self.press("a", "\ue009")
        self.press(code)
        self.find("Hand in").click()
        self.sees("runs passed" if code == CRASHING else "test passed", "#result")

    def open_hand_in(self, name):
        self.click("Marking")
        self.click(name)

    def mark(self, points):
        self.fill(points_0=str(points))
        self.click("Save, and mark the next")


def give_students(head, assistant, section, by_section):
    card = f'//section[h2="{assistant}"]'
    if by_section:
        head.find(f"section {section}", card, "self::label").click()
    else:
        head.fill(card, ids=", ".join(who for who in SECTIONS if SECTIONS[who] == section))
    head.fill(card, why=f"leads lab {section}")
    head.click("Save", card)


def mark_section_a(ta):
    ta.launch("first")
    ta.open_hand_in("Crashing")
    ta.click("Comment for all who failed in this way")
    ta.fill(text="This reads through a null pointer.", points="1", item="style")
    ta.click("Give it to the group")
    ta.sees("null pointer", "#comments")
    ta.mark(4)
    ta.sees("Right", "h1")
    ta.browser.find_element("css selector", 'label:has([value="answer.c:2"])').click()
    ta.fill(text="This could overflow.", points="2")
    ta.click("Add the comment")
    ta.mark(5)
    ta.sees("Alike", "h1")
    ta.mark(3)
    ta.sees("3 of 3", "#markers")


def mark_section_b(ta):
    ta.launch("second")
    ta.click("Marking")
    assert "Right" not in ta.text()
    ta.click("Mark the next")
    ta.sees("Late", "h1")
    ta.mark(5)


def dispute_a_comment(person):
    person.launch("right")
    person.click("Grade")
    person.sees("This could overflow.")
    person.click("Requests")
    person.fill(about="the comment on answer.c:2", text="The statement bounds n.")
    person.click("Send the request")

    person.launch("first")
    person.click("Staff")
    person.click("1 regrade request")
    person.click("the comment on answer.c:2")
    person.click("Replay its tests")
    person.sees("The tests gave", ".thread")
    person.click("Open the hand-in")
    person.click("Remove")
    person.click("Staff")
    person.click("1 regrade request")
    person.click("the comment on answer.c:2")
    person.fill(text="So it does.")
    person.click("Answer and close")

    person.launch("right")
    person.sees("20 / 20", "#card")
    person.click("Requests")
    person.sees("So it does.")
    assert "The tests gave" not in person.text()


@pytest.mark.slow
@pytest.mark.parametrize("kind", [Canvas, Moodle])
def test_from_the_launch_to_the_gradebook(browser, room, clock, kind):  # noqa: F811
    room.add_task({**TASK, "title": "Twice"}, [*TESTS, HIDDEN], scaffold=SCAFFOLD)
    dates = {"due": iso(DUE), "closes": iso(DUE + 2 * DAY), "rubric": {"style": 5}}
    clock.set(DUE - DAY)
    with running(kind()) as platform:
        platform.now = lambda: clock.now
        for who, role in {
            "head": "instructor",
            "first": "assistant",
            "second": "assistant",
        }.items():
            platform.add(who, role)
        for who, section in SECTIONS.items():
            platform.add(who, "student", sections=("Lecture", section))
        room.configure(
            lti=platform.settings, late={"penalty": "10% per day"}, tasks={"task": dates}
        )
        with platform.serving(room):
            room.run = lambda *words: pytest.fail(f"a command was run: {words}")
            person = Visitor(browser, platform)
            person.open_frame("head", CHOOSE)
            person.find("Choose", kinds="self::button").click()
            wait_until(lambda: platform.links)

            person.hand_in("right", RIGHT)
            person.hand_in("crashing", CRASHING)
            person.hand_in("alike", CRASHING)
            clock.set(DUE + HOUR)
            person.hand_in("late", RIGHT)
            clock.set(DUE + 3 * DAY)

            # An assistant is known to the site from the platform's list.
            person.launch("head")
            person.click("Staff")
            person.click("Assistants")
            give_students(person, "First", "A", kind is Canvas)
            give_students(person, "Second", "B", kind is Canvas)
            mark_section_a(person)
            mark_section_b(person)

            person.launch("head")
            person.click("Release")
            assert platform.gradebook("task") == {}
            person.fill(why="all is marked")
            person.click("Confirm")
            scores = {"right": 18, "crashing": 3, "alike": 2, "late": 18}
            scores.update({"absent": 0} if kind is Moodle else {})
            wait_until(lambda: len(platform.gradebook("task")) == len(scores))
            assert platform.gradebook("task") == scores

            dispute_a_comment(person)
            wait_until(lambda: platform.gradebook("task") != scores)
            assert platform.gradebook("task") == {**scores, "right": 20}
            assert platform.refusals == []
