"""An instructor's way from the holds to the release, in a real browser and by keyboard."""

import pytest
from browsers import accessibility_faults, chromium, emulate
from classroom import RIGHT, TESTS, WRONG, answer, wait_until
from deadlines import DUE, HOUR, iso, set_policy
from serving import serving
from test_in_browser import ENTER, PHONE, TAB, Student, needs_axe, setting

HIDDEN = {"name": "large", "hidden": True, "points": 0, "expect": [{"regex": "^42$"}]}
STEPS = " ".join(
    f"for (int i = 0; i < n; i++)\n n = (n * {k} + i) % ({k} - i);\n" for k in range(9)
)
COPIED = answer(f"if (n < 0) {{ {STEPS} while (n--) switch (n) {{ case 1: n++; }} }} return 2 * n;")


class Instructor(Student):
    def fill(self, label, text):
        self.reach(label)
        self.press(text)

    def send(self, reason):
        self.fill("Reason", reason)
        self.run("window.isOld = true")
        self.press(ENTER)
        wait_until(lambda: self.run("return !window.isOld && document.readyState === 'complete'"))

    def look(self):
        for width, scheme in ((1200, "light"), (PHONE, "dark")):
            emulate(self.browser, width, scheme)
            assert accessibility_faults(self.browser) == [], (self.browser.title, scheme)
            assert self.run("return document.documentElement.scrollWidth") <= width
        emulate(self.browser)


def make_class(room):
    two = {"draft/answer.c": WRONG["answer.c"], "final/answer.c": RIGHT["answer.c"]}
    room.set_task([*TESTS, HIDDEN])
    room.enrol(s1=COPIED, s2=COPIED, s3=WRONG, s4=two)
    rows = [f"s{n},Sample {n},repos/s{n},{'AB'[n % 2]}\n" for n in range(1, 5)]
    room.roster.write_text("id,name,repo,section\n" + "".join(rows))
    set_policy(room, task={"closes": iso(DUE + HOUR)})


@pytest.mark.slow
@needs_axe
def test_from_the_holds_to_the_release(room, tmp_path):
    make_class(room)
    with serving(room) as server, chromium(tmp_path / "profile") as browser:
        browser.set_script_timeout(300)
        head = Instructor(browser)
        without_scripts = (
            "Emulation.setScriptExecutionDisabled",
            {"value": True},
            {"value": False},
        )
        server.invite("Sample TA", "assistant")
        emulate(browser)
        head.sign_in(server, "head", "instructor")
        head.sees("several files could be the answer")
        head.look()
        head.follow("Settle or mend")
        head.look()
        with setting(browser, *without_scripts):
            browser.refresh()
            head.fill("The answer is", "final")
            head.send("the draft is a draft")
            wait_until(lambda: browser.refresh() or "Accept all 3" in head.text())
            head.fill("Reason", "the host was down")
            head.follow("Accept all 3")
        head.sees("No score is held")

        head.follow("Class")
        head.follow("s3")
        head.choose("Decisions")
        head.choose("Add or take off")
        head.fill("Points", "two")
        head.send("the statement was unclear")
        head.sees("Nothing was changed")
        head.look()
        head.fill("Points", "2" + TAB)
        head.follow("Send again")
        head.sees("added 2 points", "#decisions")
        head.choose("Give an extension")
        head.look()
        head.follow("View the site as")
        head.sees("shown as s3", ".viewing")
        head.look()
        head.follow("Stop viewing")

        head.follow("Assistants")
        head.fill("section A", " ")
        head.send("leads lab A")
        head.sees("Has section A")
        head.look()

        room.set_task([{**TESTS[0], "points": 8}, HIDDEN])
        head.follow("Staff")
        head.sees("has been edited")
        head.follow("previews and applies")
        head.follow("Preview who would move")
        head.sees("8/8", "#moves")
        head.look()
        head.send("the test is worth 8")
        head.sees("Regraded for head")

        head.follow("Similarity")
        head.follow("Compare the hand-ins")
        head.sees("identical")
        head.look()
        head.follow("side by side")
        head.look()

        head.follow("Release")
        head.look()
        head.send("all is settled")
        head.sees("head released it to the whole class")
        head.look()
        assert room.column("score") == {"s1": 8, "s2": 8, "s3": 2, "s4": 8}
