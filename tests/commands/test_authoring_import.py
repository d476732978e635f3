"""`import`, on sample pages that are laid out like SAUCE's."""

import pytest
from courses import SOURCE, Course, write_files

SAMPLES = SOURCE / "tests/data/sauce"
GERMAN, ENGLISH, HEAD, FOOT, ANSWER = (
    (SAMPLES / name).read_text(encoding="utf-8")
    for name in ("german.txt", "english.txt", "head.c", "foot.c", "answer.c")
)
SETTINGS = "# mine\ntimezone: Europe/Berlin  # here\n"
DATES = "task: {opens: 2018-10-22 10:51:00, due: 2019-03-01 12:00:00}"


def import_page(folder, page, *flags, settings=SETTINGS):
    course = Course(folder).write({"course.yaml": settings})
    write_files(folder, {"page.txt": page})
    return course, course.run("import", "task", folder / "page.txt", *flags)


def files_of(course):
    paths = (path for path in course.root.rglob("*") if path.is_file())
    return {path.name: path.read_text(encoding="utf-8") for path in paths}


def with_code(change):
    """The German page, with the lines of its head and its foot changed."""
    page = GERMAN
    for code in (HEAD, FOOT):
        page = page.replace(code, change(code.splitlines()) + "\n")
    return page


def numbered(form):
    return with_code(lambda lines: "\n".join(form.format(*pair) for pair in enumerate(lines, 1)))


def with_column(gap):
    return with_code(
        lambda lines: "\n".join(f"{n + 1:2}" for n in range(len(lines))) + gap + "\n".join(lines)
    )


def test_a_page_becomes_a_task_that_grades(tmp_path):
    course, outcome = import_page(tmp_path, GERMAN, "--ranks", "2,3")
    files = files_of(course)
    assert (files["head.c"], files["foot.c"]) == (HEAD, FOOT)
    assert files["course.yaml"] == f"{SETTINGS}\ntasks:\n  {DATES}\n"
    assert files["expected-2.txt"] == "Start time: 0\n{x}\ntotal 21\n"
    assert files["README.md"].startswith("# Sample: Summe über Ränge\n\nEine Beispielseite.")
    assert "timeout: 20s\n" in files["task.yaml"]
    assert "reference/task/answer.c" in outcome.output and "has passed" in outcome.output
    assert "guess" not in outcome.output
    course.write({"reference/task/answer.c": ANSWER})
    assert course.run("verify").status == 0
    assert course.test({"answer.c": HEAD + ANSWER + FOOT})["score"] == 2


PASTES = {
    "crlf and a mark": "\ufeff" + GERMAN.replace("\n", "\r\n"),
    "utf-16": GERMAN.encode("utf-16"),
    "windows-1252": GERMAN.encode("cp1252"),
    "decomposed": GERMAN.replace("ä", "a\u0308"),
    "no-break spaces": GERMAN.replace(" ", "\u00a0"),
    "tabs as spaces": GERMAN.replace("\t", "    "),
    "values beside labels": GERMAN.replace("time:\n", "time: ").replace("out:\n", "out: "),
    "german labels": GERMAN.replace("Start time:\n", "Startzeit:\n")
    .replace("End time", "Endzeit")
    .replace("20.0 seconds", "20,0 Sekunden"),
    "indented": with_code(lambda lines: "\n".join("    " + line for line in lines)),
    "numbers before": numbered("{:2} {}"),
    "numbers and tabs": numbered("{}\t{}"),
    "numbers and dots": numbered("{}. {}"),
    "numbers joined": numbered("{}{}"),
    "numbers between": numbered("{}\n{}"),
    "a column": with_column("\n\t\n"),
    "a column and a tab": with_column("\t"),
}


@pytest.mark.parametrize("paste", PASTES)
def test_a_page_as_pasted_reads_like_a_clean_one(tmp_path, paste):
    clean, _ = import_page(tmp_path / "clean", GERMAN)
    pasted, outcome = import_page(tmp_path / "pasted", PASTES[paste])
    assert "4 is a guess" in outcome.output
    assert files_of(pasted) == files_of(clean)


def test_options_carry_over(tmp_path, clock):
    course, _ = import_page(tmp_path, ENGLISH, "--threads", "2")
    files = files_of(course)
    assert "language: c++\nuses: [openmp]\n" in files["task.yaml"]
    assert "{opens: 2035-10-22 10:51:00, due: 2035-11-01 20:00:00}" in files["course.yaml"]
    assert files["tests.yaml"] == (
        "- name: test-1\n  threads: 2\n  args: [input.txt, output.txt]\n  timeout: 4s\n"
        "  hidden: true\n  files: [{from: input-1.txt, to: input.txt}]\n  expect:\n"
        "    - table: expected-1.txt\n      file: output.txt\n      ignore_lines: ['^\\s*\\*']\n"
        '      separator: ";"\n      group_by_rank: true\n      any_order: true\n'
        "      tolerance: 1e-2\n"
    )


def test_a_page_without_tests_gives_no_points_away(tmp_path):
    course, outcome = import_page(tmp_path, GERMAN[: GERMAN.index("Tests\n")])
    assert outcome.status == 0 and "pargrade record task" in outcome.output
    assert course.run("test", "task", SAMPLES / "answer.c").status == 2


@pytest.mark.parametrize(
    "page, settings, said",
    [
        (GERMAN, '{"timezone": "UTC"}', DATES),
        (GERMAN.replace("Mo 22 Okt 2018 10:51", "28.10.2018 02:30"), SETTINGS, "happens twice"),
        (GERMAN.replace("Mo 22 Okt 2018", "22.10.2019"), SETTINGS, "end is before the start"),
    ],
    ids=["json", "clock change", "order"],
)
def test_dates_that_cannot_be_added_are_printed(tmp_path, page, settings, said):
    course, outcome = import_page(tmp_path, page, settings=settings)
    assert outcome.status == 0 and said in outcome.output and "no dates yet" in outcome.output
    assert files_of(course)["course.yaml"] == settings


def test_an_ambiguous_date_is_left_out(tmp_path):
    course, outcome = import_page(tmp_path, GERMAN.replace("Fr 01 Mär 2019", "01/03/2019"))
    assert 'page.txt:30: "01/03/2019 12:00:00" is not plainly a date' in outcome.output
    assert "due" not in files_of(course)["course.yaml"]


FAULTS = {
    "copy all the text": ("some notes\n", []),
    "is HTML": (f"<html>{GERMAN}</html>", []),
    "is not plain text": (b"PK\x03\x04\x14\0\0\0\x08\x01\x02\x03", []),
    "is not a timeout": (GERMAN.replace("20.0 seconds", "2 minutes"), []),
    "where line 5 should": (numbered("{} {}").replace("\n5 ", "\n"), []),
    "one assignment's page": (GERMAN + GERMAN, []),
    "one for each in order": (GERMAN, ["--ranks", "1,2,3"]),
    "give --language": (GERMAN[GERMAN.index("Start time:\n") :], []),
    "takes c, c++ or cuda": (GERMAN, ["--language", "java"]),
    "so none was made": (GERMAN.replace("total 10", "{{(}}"), []),
}


@pytest.mark.parametrize("said", FAULTS)
def test_a_fault_makes_no_task(tmp_path, said):
    page, flags = FAULTS[said]
    course, outcome = import_page(tmp_path, page, *flags)
    assert outcome.status == 2 and said in outcome.errors, outcome
    assert files_of(course) == {"course.yaml": SETTINGS}
