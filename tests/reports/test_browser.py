"""The pages in a real browser."""

import pytest
import sample_classes as samples
from browsers import chromium, emulate

TAB, ENTER, BACKSPACE = "\ue004", "\ue007", "\ue003"


@pytest.fixture(scope="module")
def shared_browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        yield browser


@pytest.fixture
def browser(shared_browser):
    """A refused style, script or request is a console error too."""
    emulate(shared_browser)
    yield shared_browser
    assert shared_browser.get_log("browser") == []


def find(browser, selector):
    return browser.find_element("css selector", selector)


def column(browser, number, table="class"):
    return browser.execute_script(
        "return [...document.getElementById(arguments[0]).tBodies[0].rows]"
        ".filter(row => row.offsetHeight).map(row => row.cells[arguments[1]].textContent)",
        table,
        number,
    )


def test_scores_sort_as_numbers_with_open_ones_last(browser, pages):
    browser.get((pages / "index.html").as_uri())
    heading = find(browser, "#class th.num")
    find(heading, "button").click()
    assert column(browser, 2) == ["0"] * 11 + ["4", "10", "10", "–"]
    assert heading.get_attribute("aria-sort") == "ascending"
    find(heading, "button").click()
    assert column(browser, 2) == ["10", "10", "4"] + ["0"] * 11 + ["–"]


def test_filters_combine_and_ignore_case_and_accents(browser, pages):
    browser.get((pages / "index.html").as_uri())
    search = find(browser, "input")
    search.send_keys("sample UPPER")
    assert column(browser, 0) == ["RIGHT"] and find(browser, "output").text == "1 of 15"
    search.send_keys(BACKSPACE * 12)
    find(browser, "option[value=compile_error]").click()
    assert column(browser, 0) == ["typo-1", "typo-2", "semicolon"]
    search.send_keys("typo")
    assert column(browser, 0) == ["typo-1", "typo-2"]


def test_the_keyboard_is_enough(browser, pages):
    def press(keys):
        browser.switch_to.active_element.send_keys(keys)
        return browser.switch_to.active_element

    browser.get((pages / "index.html").as_uri())
    find(browser, "input").send_keys("adds")
    assert [press(TAB).accessible_name for _ in range(3)] == ["Show only", "Students", "Id"]
    press(ENTER + ENTER)
    assert column(browser, 0) == ["adds-2", "adds-1"]
    assert [press(TAB).text for _ in range(5)][-1] == "adds-2"
    press(ENTER)
    output = find(browser, "#run-1 .more")
    assert browser.current_url.endswith("staff/adds-2.html") and "2 4 5" not in output.text
    find(output, "summary").send_keys(ENTER)
    assert "2 4 5" in output.text


def test_hostile_names_code_and_output_stay_text(browser, pages):
    browser.get((pages / "index.html").as_uri())
    assert samples.MARKUP in column(browser, 1)
    browser.find_element("css selector", "#class a[href*=hostile]").click()
    browser.find_element("partial link text", "own page").click()
    browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
    assert find(browser, "h1").text == samples.MARKUP and "<b>Hostile</b>" in browser.title
    assert samples.MARKUP + r"\x1b[2J\xff" in find(browser, "#feedback").text
    assert samples.MARKUP in find(browser, "#code").text
    assert browser.find_elements("css selector", "img, script") == []


def test_the_policy_would_stop_what_slipped_through(browser, pages, tmp_path):
    page = (pages / "index.html").read_text()
    planted = "<script>document.title = 'ran'</script></body>"
    (tmp_path / "page.html").write_text(page.replace("</body>", planted))
    browser.get((tmp_path / "page.html").as_uri())
    assert browser.title != "ran"
    assert "Content Security Policy" in browser.get_log("browser")[0]["message"]


def test_every_page_fits_a_phone(browser, pages):
    emulate(browser, width=360)
    for page in [pages / "index.html", pages / "staff/large.html", *pages.glob("students/*")]:
        browser.get(page.as_uri())
        browser.execute_script("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert browser.execute_script("return document.documentElement.scrollWidth") <= 360, page


def test_it_is_dark_on_a_dark_screen_but_not_on_paper(browser, pages):
    def lightness(**setting):
        emulate(browser, **setting)
        colour = find(browser, "body").value_of_css_property("background-color")
        return int(colour.split("(")[1].split(",")[0])

    browser.get((pages / "index.html").as_uri())
    assert lightness(scheme="dark") < 50 < 200 < lightness(scheme="light")
    assert lightness(scheme="dark", media="print") == 255
    assert not find(browser, "input").is_displayed() and len(column(browser, 0)) == 15


def test_the_leaderboard_sorts_by_time_across_units(browser, tmp_path):
    room = samples.timed_class(tmp_path, {"a": [9, 0.9, 0.9], "b": [0.5, 2, 12]})
    browser.get((samples.report(room) / "leaderboard.html").as_uri())
    find(browser, "#board th.num button").click()
    assert column(browser, 2, "board") == ["500 ms", "9.00 s"]
    assert column(browser, 0, "board") == ["2", "1"]
