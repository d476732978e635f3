"""The demo, as a newcomer runs it, and its pages in a real browser."""

import subprocess
from pathlib import Path

import pytest
from browsers import chromium
from courses import BUILD, SOURCE, environment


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
