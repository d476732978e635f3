"""A launch inside the platform's frame, in a browser that blocks third-party cookies."""

from browsers import AXE, accessibility_faults, chromium
from classroom import wait_until
from learning_platforms import CHOOSE, Canvas
from other_sites import running


def text_of(browser):
    return browser.execute_script("return document.body?.innerText ?? ''")


def open_frame(browser, url, words):
    browser.get(url)
    browser.switch_to.frame(0)
    wait_until(lambda: words in text_of(browser))
    assert not AXE.exists() or not accessibility_faults(browser)


def test_choosing_a_task_and_opening_it(room, tmp_path):
    with running(Canvas()) as platform:
        platform.add("head", "instructor")
        platform.add("one", "student")
        room.configure(lti=platform.settings)
        with platform.serving(room) as server, chromium(tmp_path / "profile") as browser:
            open_frame(browser, platform.page("head", CHOOSE), "Choose a task")
            probe = "document.cookie = 'a=b; SameSite=None; Secure'; return document.cookie"
            assert browser.execute_script(probe) == ""
            browser.find_element("css selector", "[data-task=task]").click()
            wait_until(lambda: platform.links)

            open_frame(browser, platform.page("one", 1), "You come from Canvas as One")
            first = browser.current_window_handle
            for count in (2, 3):
                known = browser.window_handles
                browser.find_element("css selector", "button").click()
                wait_until(lambda: len(browser.window_handles) == count)
                browser.switch_to.window((set(browser.window_handles) - set(known)).pop())
                wait_until(lambda: "Hand in" in text_of(browser))
                assert browser.current_url == f"{server.url}/tasks/task"
                browser.switch_to.window(first)
                browser.switch_to.frame(0)
