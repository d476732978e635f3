"""The demo, as a newcomer runs it, and its pages in a real browser."""

import re
import subprocess
from pathlib import Path

import pytest
from browsers import chromium
from classroom import wait_until
from courses import BUILD, SOURCE, environment
from serving import Client


@pytest.mark.slow
def test_the_demo_ends_with_a_report_that_works(tmp_path):
    with chromium(tmp_path / "profile") as browser:
        output = subprocess.check_output(
            [SOURCE / "scripts/demo", BUILD / "demo"], env=environment(TMPDIR=tmp_path), text=True
        )
        assert (
            "10 students: 2 passed, 2 wrong answer, 1 compile error, 1 runtime error, 1 timeout, "
            "2 deadlock, 1 missing"
        ) in output
        index = Path(output.splitlines()[-1].strip().removeprefix("file://"))
        for page in index.parent.rglob("*.html"):
            browser.get(page.as_uri())
            assert browser.find_element("css selector", "h1").text
        browser.get(index.as_uri())
        browser.find_element("css selector", "input").send_keys("deadlock")
        for _ in range(2):
            browser.find_element("css selector", "#class button").click()
        links = browser.find_elements("css selector", "#class tr:not([hidden]) a")
        assert [link.text for link in links] == ["sample-deadlocked-too", "sample-deadlocked"]
        links[0].click()
        assert browser.find_element("css selector", ".waits").is_displayed()
        assert browser.get_log("browser") == []


def signed_in(link):
    url, secret = link.split("/sign-in/")
    cookie = Client(url).post(f"/sign-in/{secret}").headers["Set-Cookie"]
    return Client(url, {"Cookie": cookie.split(";")[0]})


@pytest.mark.slow
def test_the_served_demo_gives_links_to_a_course_with_hand_ins(tmp_path):
    words, output = [SOURCE / "scripts/demo", "--serve", BUILD / "demo"], ""
    options = {"env": environment(TMPDIR=tmp_path), "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(words, **options) as demo:
        try:
            while "The log is" not in output and (line := demo.stdout.readline()):
                output += line
            student, instructor = map(signed_in, re.findall(r"http\S+/sign-in/\w+", output))
            assert (student.get("/staff").status, instructor.get("/staff").status) == (403, 200)
            tasks = [task["name"] for task in student.get("/api/v1/tasks").json["tasks"]]
            assert tasks == ["max-pooling", "histogram", "reduction"]
            receipts = re.findall(r"max-pooling received .* receipt (\w+)", output)
            verdicts = [instructor.result(receipt)["verdict"] for receipt in receipts]
            assert verdicts == "deadlock wrong_answer passed wrong_answer compile_error".split()
            assert student.get("/tasks/histogram/leaderboard").status == 200
            wait_until(lambda: student.get("/tasks/max-pooling/kit").status == 200)
        finally:
            demo.terminate()
    with pytest.raises(ConnectionRefusedError):
        student.get("/health")
