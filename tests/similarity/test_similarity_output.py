"""Pages, exports and bad calls."""

import csv
import json
import subprocess

import pytest
from browsers import chromium, emulate
from similar_classes import ORIGINAL, PLAIN, STARTER, disguised, graded

HOSTILE = "../<b>Sample</b>"
MARKUP = 'char *s = "</td><script>alert(1)</script>\x1b[2J";\n'


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    answers = {"a": ORIGINAL, HOSTILE: MARKUP + disguised(ORIGINAL), "plain": PLAIN, "none": None}
    room = graded(tmp_path_factory.mktemp("room"), answers, scaffold={"starter.c": STARTER})
    return room.write({"old.c": PLAIN, "empty/notes.md": ""})


def test_pages_keep_text_as_text_and_drop_old_pairs(room, tmp_path):
    outcome = room.run("similarity", "task", "-o", tmp_path)
    assert outcome.status == 0 and HOSTILE in outcome.output.splitlines()[1]
    assert len(list(tmp_path.glob("staff/*"))) > 1
    room.run("similarity", "task", "-o", tmp_path, "--top", "1")
    (page,) = (path.read_text() for path in tmp_path.glob("staff/*"))
    assert "&lt;script&gt;alert" in page and "evidence for a person" in page
    assert not any(raw in page for raw in ("<script", "<b>Sample", "<i>", "\x1b"))


def test_a_report_is_not_replaced(room, tmp_path):
    room.run("report", "task", "-o", tmp_path)
    before = (tmp_path / "index.html").read_text()
    assert room.run("similarity", "task", "-o", tmp_path).status == 2
    assert (tmp_path / "index.html").read_text() == before


def test_passages_lead_to_their_counterparts_in_a_browser(room, tmp_path):
    room.run("similarity", "task", "-o", tmp_path / "pages")
    with chromium(tmp_path / "profile") as browser:
        emulate(browser)
        browser.get((tmp_path / "pages/index.html").as_uri())
        browser.find_element("link text", "side by side").click()
        left, right = browser.find_elements("css selector", ".pane")
        assert left.location["y"] == right.location["y"]
        browser.find_element("id", "first-1").click()
        assert browser.execute_script("return document.querySelector(':target').id") == "second-1"
        assert right.get_property("scrollTop") > 0
        assert browser.execute_script(
            "return [...document.links].every(a => !a.hash || document.querySelector(a.hash))"
        )
        assert browser.get_log("browser") == []


@pytest.mark.parametrize(
    "tool, command",
    [
        ("jplag", "java -jar jplag.jar -l c -bc starter --old=others students"),
        ("dolos", "dolos run -l c -f web --ignore starter/all.c info.csv"),
        ("moss", "moss -l c -d -b starter/1-starter.c students/*/* others/*/*"),
    ],
)
def test_exports(room, tmp_path, tool, command):
    folder = tmp_path / "an export"
    flags = ["--export", tool, "-o", folder, "--against", "old.c"]
    outcome = room.run("similarity", "task", *flags)
    assert outcome.output == f"cd -- '{folder}' && {command}\n"
    assert "none: no answer was found" in outcome.errors
    paths = [word for word in command.split() if "/" in word]
    subprocess.run(["sh", "-c", f"ls {' '.join(paths)}"], cwd=folder, check=True)
    index = json.loads((folder / "hand-ins.json").read_text())
    assert [work["id"] for work in index.values()] == ["a", HOSTILE, "plain", "old.c"]
    files = [file for name in index for file in (folder / name).iterdir()]
    assert len(files) == 4 and files[0].read_text().endswith(ORIGINAL)
    if tool == "dolos":
        rows = csv.DictReader((folder / "info.csv").read_text().splitlines())
        assert [folder / row["filename"] for row in rows] == files
    assert "new or empty folder" in room.run("similarity", "task", *flags).errors


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--top 0", "from 1 to"),
        ("--export moss", "-o FOLDER"),
        ("--export other -o x", "jplag, dolos or moss"),
        ("--against nowhere", "no such file"),
        ("--against empty", "holds no answer.c"),
        ("--against-each old.c", "use --against"),
        ("--ignore empty", "holds no C"),
    ],
)
def test_bad_calls(room, flags, words):
    outcome = room.run("similarity", "task", *flags.split())
    assert outcome.status == 2 and words in outcome.errors
