"""The site in a real browser."""

import contextlib
import os
import signal
import zipfile

import pytest
from browsers import AXE, accessibility_faults, chromium, emulate
from classroom import CRASHING, RIGHT, SCAFFOLD, TASK, TESTS, WRONG, wait_until
from deadlines import DUE, HOUR, set_policy
from serving import enrol, serving

TAB, ENTER, SHIFT, CONTROL, ESCAPE = "\ue004", "\ue007", "\ue008", "\ue009", "\ue00c"
PHONE = 360
STATEMENT = r"""# Twice

Return $2 \cdot \vec{n}$, and not $\nonsense$: $$\sum_{i=1}^{2} n$$

![A line](line.svg)
"""
PICTURE = (
    '<svg xmlns="http://www.w3.org/2000/svg" width="900" height="9"><path d="M0 0h900v9"/></svg>'
)
FOOT = """int getchar(void);
int main(int count, char **words) {
    printf("%d\\n", twice(21));
    if (count > 1) printf("%s and %c\\n", words[1], getchar());
}
"""


class Student:
    """Who has a keyboard, and no mouse."""

    def __init__(self, browser):
        self.browser = browser
        self.run = browser.execute_script

    def text(self, selector="main"):
        return self.run("return document.querySelector(arguments[0])?.innerText ?? ''", selector)

    def sees(self, text, selector="main"):
        wait_until(lambda: text.lower() in self.text(selector).lower())

    def press(self, keys, held=None):
        chain = pytest.importorskip("selenium.webdriver").ActionChains(self.browser, duration=0)
        if held:
            chain.key_down(held).send_keys(keys).key_up(held)
        else:
            chain.send_keys(keys)
        chain.perform()

    def reach(self, name, backwards=False):
        for _ in range(60):
            if self.browser.switch_to.active_element.accessible_name.startswith(name):
                return
            self.press(TAB, SHIFT if backwards else None)
        pytest.fail(f"the keyboard does not reach {name}")

    def choose(self, name, backwards=False):
        self.reach(name, backwards)
        self.press(ENTER)

    def follow(self, name, backwards=False):
        self.run("window.isOld = true")
        self.choose(name, backwards)
        wait_until(lambda: self.run("return !window.isOld && document.readyState === 'complete'"))

    def write(self, text, backwards=False):
        self.reach("answer.c", backwards)
        self.press("a", CONTROL)
        self.press(text + ESCAPE)

    @property
    def code(self):
        return self.run("return document.querySelector('.CodeMirror').CodeMirror.getValue()")

    def sign_in(self, server, who, role=None, path=None):
        self.browser.get(server.invite(who, role)["link"])
        self.follow("Sign in")
        if path:
            self.browser.get(server.url + path)

    def check_screen(self):
        for scheme in ("light", "dark"):
            emulate(self.browser, PHONE, scheme, height=740)
            assert accessibility_faults(self.browser) == [], (self.browser.title, scheme)
        assert self.run("return document.documentElement.scrollWidth") <= PHONE


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        browser.set_script_timeout(300)
        yield browser


@pytest.fixture
def student(browser):
    """A refused style or script is an error on the console, and so is a refused request."""
    emulate(browser, PHONE, height=740)
    yield Student(browser)
    browser.get("about:blank")
    logged = [entry["message"] for entry in browser.get_log("browser")]
    assert [
        line for line in logged if "Failed to load resource" not in line or "/assets/" in line
    ] == []


needs_axe = pytest.mark.skipif(not AXE.exists(), reason="no axe-core; run scripts/setup test")


@contextlib.contextmanager
def setting(browser, command, on, off):
    browser.execute_cdp_cmd(command, on)
    try:
        yield
    finally:
        browser.execute_cdp_cmd(command, off)


def offline(browser):
    browser.execute_cdp_cmd("Network.enable", {})
    usual = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": -1}
    return setting(browser, "Network.emulateNetworkConditions", {**usual, "offline": True}, usual)


@contextlib.contextmanager
def grader_stopped(room, server):
    wait_until(lambda: None not in room.column("score").values())
    grader = server.children()[-1]
    os.kill(grader, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(grader, signal.SIGCONT)


@needs_axe
def test_a_students_whole_way_on_a_phone_by_keyboard(room, clock, student):
    scaffold = {**SCAFFOLD, "foot.c": FOOT, "README.md": STATEMENT, "line.svg": PICTURE}
    hidden = {"name": "more", "hidden": True, "points": 5, "expect": {"regex": "42"}}
    room.add_task({**TASK, "title": "Twice"}, [*TESTS, hidden], scaffold=scaffold)
    set_policy(room, late={"penalty": "10% per day", "days": 2}, quota={"trials": "5 per hour"})
    enrol(room, "one")
    clock.set(DUE - 4 * HOUR + 1)
    zone = ("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"}, {"timezoneId": ""})
    with serving(room) as server, setting(student.browser, *zone):
        student.browser.get(server.url)
        student.sees("personal link")
        student.check_screen()
        student.browser.get(server.invite("one")["link"])
        student.check_screen()
        student.follow("Sign in")
        assert "Jun 10, 2024, 9:00 PM GMT+9 in 3 h" in " ".join(student.text().split())
        student.check_screen()

        student.follow("Twice")
        assert student.run("return document.querySelectorAll('.katex').length") == 2
        assert student.run("return document.querySelector('.statement img').naturalWidth") == 900
        assert r"$\nonsense$" in student.text() and "int usleep" in student.text(".locked")
        student.write("int twice(int n) {\nreturn m;\n}")
        student.choose("Try it")
        student.sees("undeclared", ".marked .remark")
        assert "return m;" in student.text(".marked") and "compile error" in student.text("#news")
        student.sees("4 of 5 trials")
        student.check_screen()

        student.write(WRONG["answer.c"], backwards=True)
        student.choose("Try it with")
        student.press(f"{TAB}words{TAB}x")
        student.choose("Run with these")
        student.sees("words and x", "#result")
        assert student.text(".marked") == ""
        student.choose("Hand in", backwards=True)
        student.sees("0 of 2 runs passed")
        student.check_screen()

        student.write(RIGHT["answer.c"], backwards=True)
        student.choose("Hand in")
        student.sees("15 / 15", "#card")
        assert room.column("score") == {"one": 15}
        for link, text in [
            ("History", "counts"),
            ("What changed", "+ int twice"),
            ("Grade", "What counts"),
            ("Account", "Another device"),
            ("Make a token", "Your new token"),
        ]:
            student.follow(link)
            student.sees(text)
            student.check_screen()
        student.follow("Sign out")
        student.sees("personal link")


def test_a_draft_survives_a_reload_and_a_lost_connection(room, student):
    room.configure(quota={"hand_ins": 1})
    enrol(room, "one", "other")
    with serving(room) as server:
        student.sign_in(server, "one", path="/tasks/task")
        with offline(student.browser):
            student.write(CRASHING["answer.c"])
            student.choose("Hand in")
            student.sees("may not have arrived", "#trouble")
        student.browser.refresh()
        assert student.code == CRASHING["answer.c"] and "Draft saved" in student.text(".saved")

        # The hand-in arrives, and the answer is lost.
        student.run(
            "const real = fetch; window.fetch = (...request) =>"
            " { window.fetch = real; return real(...request).then(() => Promise.reject()); }"
        )
        student.choose("Hand in")
        student.sees("may not have arrived", "#trouble")
        student.press(ENTER)
        student.sees("signal 11", ".marked .remark")
        assert room.sql("SELECT count(*) FROM submissions") == [(1,)]

        student.write(RIGHT["answer.c"], backwards=True)
        student.choose("Hand in")
        student.sees("you have used the 1", "#trouble")
        student.sign_in(server, "other", path="/tasks/task")
        assert student.code == ""
        student.sign_in(server, "one", path="/tasks/task")
        assert student.code == RIGHT["answer.c"] and student.text(".marked") == ""
        student.choose("Back to last sent")
        assert student.code == CRASHING["answer.c"]

        server.client("one").grade(WRONG, trial=True)
        student.browser.refresh()
        assert student.code == WRONG["answer.c"]
        student.write("// unsent")
        student.follow("Account", backwards=True)
        student.follow("Sign out")
        assert student.run("return Object.keys(localStorage).filter(key => /one/.test(key))") == []


def test_a_result_comes_run_by_run_and_outlasts_a_restart(room, student):
    foot = """int main(int count, char **words) {
    while (count > 1) usleep(9999); printf("%d", twice(21)); }"""
    tests = [*TESTS, {**TESTS[0], "name": "endless", "args": ["x"], "timeout": 600}]
    room.add_task(TASK, tests, scaffold={**SCAFFOLD, "foot.c": foot})
    enrol(room, "one", "other")
    with serving(room) as server:
        student.sign_in(server, "one", path="/tasks/task")
        student.write(RIGHT["answer.c"])
        with grader_stopped(room, server):
            server.client("other").submit({"notes.txt": ""})
            student.press(ENTER, CONTROL)
            student.sees("Place 2 in the queue")
        student.sees("1 of 2 runs done")
        assert "passed" in student.text("#tests") and "endless" not in student.text("#tests")
    student.sees("No connection", "#offline")
    room.add_task(TASK, TESTS, scaffold=SCAFFOLD)
    with serving(room, "--listen", server.url.split("/")[2]):
        student.sees("Every visible test passed")
        wait_until(lambda: student.text("#offline") == "")


def test_a_script_is_marked_in_the_right_one_of_two_editors(room, student):
    task = {"language": "python", "head": "head.py", "foot": "foot.py"}
    scaffold = {"head.py": "def twice(n):\n", "foot.py": "print(twice(21))\n"}
    room.add_task({**task, "submit": ["answer.py", "more.py"]}, TESTS, scaffold=scaffold)
    enrol(room, "one")
    with serving(room) as server:
        files = {"answer.py": "import more\nreturn n / more.ZERO\n", "more.py": "ZERO = 0\n"}
        server.client("one").grade(files)
        student.sign_in(server, "one", path="/tasks/task")
        assert student.code == files["answer.py"] and "ZERO = 0" in student.text(
            ".source + .source"
        )
        assert "n / more.ZERO" in student.text(".marked") and "ZeroDivision" in student.text(
            ".remark"
        )


def test_an_archive_is_handed_in_without_scripts(room, student):
    with zipfile.ZipFile(room.folder / "work.zip", "w") as archive:
        archive.writestr("work/answer.c", RIGHT["answer.c"])
    enrol(room, "one")
    find = student.browser.find_element
    scripts = ("Emulation.setScriptExecutionDisabled", {"value": True}, {"value": False})
    with serving(room) as server, setting(student.browser, *scripts):
        student.sign_in(server, "one", path="/tasks/task")
        assert student.text(".CodeMirror") == ""
        find("id", "files").send_keys(str(room.folder / "work.zip"))
        with grader_stopped(room, server):
            student.follow("Hand in")
            student.sees("Place 1 in the queue")
        student.sees("Every test passed")


@needs_axe
def test_the_staffs_pages_follow_the_class(room, student):
    enrol(room, "one", "two")
    with serving(room) as server:
        student.sign_in(server, "ta", "assistant")
        with grader_stopped(room, server):
            server.client("two").submit(WRONG)
            student.sees("two", "#queue")
            student.check_screen()
        student.follow("task")
        student.choose("Score")
        student.press(ENTER)
        server.client("two").grade(RIGHT)
        student.sees("two", "#class tbody tr:has(.good):first-child")
        assert student.browser.switch_to.active_element.accessible_name == "Score"
        student.check_screen()
        student.follow("two")
        student.sees("return 2 * n")
        student.check_screen()
