"""Pages for what is wide, many or easily missed, in a real browser."""

import pytest
import sample_classes as samples
from browsers import chromium, emulate
from classroom import Classroom, wait_until
from sample_classes import body, enrol, report, section, words

GRID = """#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) {
    if (atoi(words[1]) == 2 && CRASHES) abort();
    for (int i = 0; i < 256; i++) printf("%d%c", 10000 + i + (WRONG), i % 16 == 15 ? 10 : 32);
}
"""
TABLE = "".join(f"{10000 + i}{chr(10) if i % 16 == 15 else ' '}" for i in range(256))


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    room = Classroom(tmp_path_factory.mktemp("wide"))
    tests = [{"name": f"t{n}", "args": [str(n)], "expect": {"table": "t.txt"}} for n in (1, 2, 3)]
    room.add_task({"language": "c", "submit": "main.c"}, tests)
    room.write({"testcases/task/t.txt": TABLE})
    for student, wrong, crashes in [("101", "0", "0"), ("102", "i % 16 == 15", "1")]:
        code = GRID.replace("WRONG", wrong).replace("CRASHES", crashes)
        enrol(room, student, {"main.c": code}, f"Sample {student[-1]}")
    room.list("103", "/no/such/folder", "Sample 3")
    room.grade(status=3)
    room.run("adjust", "task", "103", "--score", "1", "--why", "shown in the lab")
    room.run("release", "task", "101", "--yes")
    return room


@pytest.fixture(scope="module")
def folder(room):
    return report(room, status=[0])


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as browser:
        emulate(browser, width=360, height=640)
        yield browser


def find(browser, selector):
    return browser.find_element("css selector", selector)


def is_in_sight(browser, selector):
    return browser.execute_script(
        "const box = document.querySelector(arguments[0]).getBoundingClientRect();"
        "return box.left >= 0 && box.right <= innerWidth && box.width > 0",
        selector,
    )


def test_the_class_page_says_what_is_so(folder):
    page = words(body(folder / "index.html"))
    assert "released to 1 of 3" in page and "score set by staff" in page
    assert "Needs attention" not in page
    assert "102 Sample 2" in words(section(folder / "index.html", "failures"))


def test_either_verdict_finds_a_student_and_the_way_back_keeps_the_view(browser, folder):
    browser.get((folder / "index.html").as_uri())
    find(browser, "#class th.num button").click()
    for verdict in ("wrong_answer", "runtime_error"):
        find(browser, f"option[value={verdict}]").click()
        assert (
            "Sample 2" in find(browser, "#class").text and find(browser, "output").text == "1 of 3"
        )
    for go_back in (browser.back, lambda: find(browser, ".banner a.screen").click()):
        find(browser, "#class a[href*='102']").click()
        go_back()
        wait_until(lambda: find(browser, "output").text == "1 of 3")
        assert find(browser, "#class th.num").get_attribute("aria-sort") == "ascending"
        assert browser.execute_script("return scrollY") > 0


def test_a_wide_table_opens_at_its_wrong_cell_and_a_badge_opens_its_run(browser, folder):
    browser.get((folder / "students/102.html").as_uri())
    wait_until(lambda: is_in_sight(browser, "#run-1 .given mark"))
    assert is_in_sight(browser, "#run-1 .wanted mark")
    assert find(browser, "#run-1 .numbers th:last-child").text == "16"
    find(browser, "#run-1 .side").click()
    to_start = "arguments[0].scrollLeft = 0; return arguments[0].scrollLeft === 0"
    wait_until(lambda: browser.execute_script(to_start, find(browser, "#run-1 .side")))
    assert find(browser, "#run-3").get_attribute("open") is None
    find(browser, "a[href='#in-run-3']").click()
    wait_until(lambda: find(browser, "#run-3").get_attribute("open"))
    wait_until(lambda: is_in_sight(browser, "#run-3 .given mark"))
    find(browser, "#run-2 .message a").click()
    assert "abort()" in find(browser, "tr:target").text


def test_a_misspelt_function_is_named_without_the_linkers_words(tmp_path):
    room = samples.products(tmp_path, samples.TESTS[:1])
    enrol(room, "a", {"answer.c": "int cel(int row, int column) { return 0; }\n"})
    room.grade()
    message = room.results()["a"]["message"]
    assert "foot.c uses cell, which your code does not define" in message and "ld" not in message
