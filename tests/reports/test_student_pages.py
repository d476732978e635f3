"""What a student's page shows, and what it never holds."""

import json
import re
import shutil

import pytest
import sample_classes as samples
from classroom import Classroom, nothing_can_run
from sample_classes import body, enrol, products, release, report, section, words
from tiny_tasks import WHOLE_MPI_PROGRAM, mpi_program


def marked(markup):
    return re.findall(r"<mark>(.*?)</mark>", markup)


def remarks(page):
    """{line: what is said of it}"""
    rows = re.findall(r'<tr class="hit \w+" id="[^"]*"><th>(\d+)<td>.*?<td><td>(.*?)<', body(page))
    return {int(line): words(text) for line, text in rows}


def test_wrong_cells_are_marked_on_both_sides(pages):
    feedback = section(pages / "students/adds-1.html", "feedback")
    assert marked(feedback) == ["6", "5"]
    assert "row 3, cell 3: expected 6, got 5" in feedback and "expected:" not in feedback
    assert "0 0 0 1 2 3 2 4 5" in words(feedback.split("Standard output")[1])


def test_errors_stand_on_their_lines(pages):
    assert "'colunm' undeclared" in remarks(pages / "students/typo-2.html")[3]
    assert "crashed with signal 11" in remarks(pages / "students/crash-2.html")[5]
    assert remarks(pages / "students/right.html") == {}


def test_the_statement_is_there(pages):
    assert "<strong>multiplies</strong>" in section(pages / "students/absent.html", "task")


def test_a_page_holds_nothing_of_others_of_hidden_tests_or_of_the_machine(mixed, pages):
    secrets = [*samples.HIDDEN_ROWS, samples.RESULT_ROWS, "secret solution", "/no/such"]
    secrets += [str(mixed.folder), "repos/", "expected 7000", "index.html"]
    own = {"mark-of-right": "right.html", "Sample zeros": "zeros.html", "424242": "large.html"}
    for page in (pages / "students").iterdir():
        text = re.sub(r"<dd>[0-9a-f]{10}</dd>", "", body(page))
        assert [secret for secret in secrets if secret in text] == [], page
        assert all((mark in text) == (page.name == name) for mark, name in own.items()), page


def test_staff_see_hidden_detail(pages):
    feedback = section(pages / "staff/large.html", "feedback")
    assert "large, rows=7719" in feedback and "-424242" in marked(feedback)
    assert re.search(r"[\d.]+ KiB of [\d.]+ KiB left out", feedback)
    assert "/no/such/folder" in body(pages / "staff/unreachable.html")


def test_our_fault_is_no_zero(pages):
    text = words(body(pages / "students/unreachable.html"))
    assert "no score yet" in text and "not counted against you" in text


def test_hidden_runs_are_told_apart_without_their_values(mixed, pages):
    runs = mixed.results()["large"]["runs"]
    assert [run["label"] for run in runs] == ["small", "large, case 1", "large, case 2", "final"]
    assert "case 2: wrong answer" in section(pages / "students/large.html", "tests")


def test_what_finds_the_evidence_stays_inside(mixed):
    assert "provenance" in mixed.sql("SELECT result FROM results WHERE student = 'zeros'")[0][0]
    assert "provenance" not in json.dumps(mixed.results("--show-hidden"))
    assert "provenance" not in json.dumps(mixed.test(samples.ADDS, "--show-hidden"))


def test_a_release_opens_hidden_tests_but_not_those_that_give_only_a_result(tmp_path):
    room = products(tmp_path)
    enrol(room, "a", samples.FAILS_WHEN_LARGE)
    room.grade()

    def disclosed():
        texts = [body(report(room) / "students/a.html"), room.run("show", "a").output]
        runs = room.results()["a"]["runs"]
        assert runs[3]["message"] == "wrong answer in a hidden test"
        assert not any("of 23181 cells" in text for text in texts)
        return {"of 23157 cells" in text for text in [*texts, runs[1]["message"]]}

    assert "of 23181 cells" in room.results("--show-hidden")["a"]["runs"][3]["message"]
    assert disclosed() == {False}
    release(room)
    assert disclosed() == {True}
    release(room, False)
    assert disclosed() == {False}


def test_a_note_does_not_respell_the_file_that_it_starts_with(tmp_path):
    room = products(tmp_path, samples.TESTS[:1])
    enrol(room, "a", {"lab1.c": samples.ADDS["answer.c"]})
    room.grade()
    assert ">lab1.c was graded as answer.c." in body(report(room) / "students/a.html")


def test_pages_show_what_is_stored_when_the_task_has_changed(tmp_path):
    room = products(tmp_path, samples.TESTS[:1])
    enrol(room, "a", samples.ADDS)
    room.grade()
    room.write({"testcases/task/small.txt": "0 0 0\n1 2 3\n2 4 5\n"})
    evidence = room.evidence()
    page = report(room, status=[3], env=nothing_can_run(tmp_path / "bin")) / "students/a.html"
    assert "expected 6, got 5" in body(page) and "has changed since" in body(page)
    assert not marked(body(page)) and room.evidence() == evidence

    room.write({"testcases/task/tests.yaml": json.dumps([{**samples.TESTS[0], "name": "other"}])})
    assert "expected 6, got 5" in body(report(room) / "students/a.html")

    room.write({"testcases/task/tests.yaml": json.dumps([{**samples.TESTS[0], "hidden": True}])})
    assert "expected 6" not in body(report(room) / "students/a.html")
    assert "expected 6" not in json.dumps(room.results())


def test_a_generated_table_is_found_again_and_may_be_gone(tmp_path):
    expect = {"table": "t.txt", "generated": True}
    room = products(tmp_path, [{"name": "g", "args": ["2"], "generate": "g.sh", "expect": expect}])
    room.write({"testcases/task/g.sh": "mkdir expected; printf '0 0 0\\n1 2 3\\n' >expected/t.txt"})
    enrol(room, "a", samples.cell("return row * column == 3 ? 9 : row * column;"))
    room.grade()
    assert marked(body(report(room) / "students/a.html")) == ["3", "9"]
    shutil.rmtree(room.state / "cache")
    shutil.rmtree(room.state / "objects")
    text = body(report(room) / "students/a.html")
    assert "no longer on record" in text and "cannot be read" in text


def test_results_of_state_format_1_have_their_messages_and_code(tmp_path):
    room = Classroom(tmp_path)
    room.restore(1)
    pages = report(room)
    assert "int twice" in section(pages / "students/picked.html", "code")
    stale = words(body(pages / "students/stale.html"))
    assert "wrong answer" in stale and "not on record" in stale and "last fetch failed" in stale


def test_the_score_says_how_it_came_about(tmp_path):
    pages = report(samples.late_class(tmp_path), status=[0])
    score = words(section(pages / "students/late.html", "score"))
    assert re.search(r"tests 4 / 4 2 days late.* −0.8 a <neat> loop .*\+0.5 Score 3.7 / 4", score)
    assert "the-ta" not in score and "the-ta" in body(pages / "staff/late.html")
    away = words(body(pages / "students/away.html"))
    assert "Score excused" in away and "private" not in away
    assert "3.7 mean" in words(section(pages / "index.html", "overview"))


@pytest.fixture(scope="module")
def ring(tmp_path_factory):
    return report(samples.ring_class(tmp_path_factory.mktemp("ring"))) / "students"


def test_a_deadlock_shows_who_waits_for_whom(ring):
    cycle, barrier = body(ring / "cycle.html"), body(ring / "barrier.html")
    assert "rank 0: in MPI_Recv, for rank 2; rank 1: in MPI_Recv, for rank 0; rank 2" in cycle
    assert cycle.count('class="node bad"') == 3
    assert "rank 0: in MPI_Recv, for rank 2; rank 1: in MPI_Barrier, for rank 0; rank 2" in barrier
    assert barrier.count('class="node bad"') == 2
    assert "2 more like it" in section(ring / "cycle.html", "code")
    assert "MPI_Recv from rank 2" in remarks(ring / "cycle.html")[11]


def test_many_ranks_that_wait_alike_share_a_box(tmp_path):
    room = Classroom(tmp_path)
    room.add_task(WHOLE_MPI_PROGRAM, [{"name": "grid", "ranks": 16, "expect": []}])
    stray = "MPI_Recv(&ranks, 1, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE)"
    room.enrol(s={"main.c": mpi_program(f"if (rank % 3 == 1) {stray};")})
    room.grade()
    page = body(report(room) / "students/s.html")
    assert "ranks 1, 4, …, 13: in MPI_Recv, for rank 0" in page
    assert page.count('class="node ') == 2


def test_traffic_and_each_ranks_output(ring):
    page = body(ring / "right.html")
    flows = ["0 to 1: 1 KiB", "1 to 2: 2 KiB", "2 to 0: 3 KiB"]
    assert re.findall(r"<title>(.*?) in 1 message</title>", page) == flows
    assert "rank 1 is done" in page.split("Output of rank 1")[1].split("Output of rank 2")[0]


def test_a_declared_plot_has_axes_units_and_error_bars(ring):
    plot = section(ring / "right.html", "measurements")
    assert "Message size (B)" in plot and "Round-trip time (µs)" in plot and ">1 MiB<" in plot
    assert plot.count('class="error"') == 11 and "1048576 351.5 ± 70.5" in words(plot)


def test_a_plot_takes_series_and_passes_over_what_it_cannot_show(tmp_path):
    lines = "size,time,kind\n2,1,<a>\n1,3,<a>\n1,5,b\n3,nan,b\n4,1e308,b\n5,-1,b\n\xff,\n"
    axes = {"x": {"column": 1, "label": "n"}, "y": {"column": 2, "label": "t", "scale": "log"}}
    plot = {**axes, "separator": ",", "series": 3}
    room = products(tmp_path, [{"name": "p", "args": ["1"], "exit": 0, "plots": [plot]}])
    printing = f"printf({json.dumps(lines, ensure_ascii=False)}); return 0;"
    enrol(room, "a", samples.cell(f"if (column > 1) return 0; {printing}"))
    room.grade()
    values = section(report(room) / "students/a.html", "measurements").split("</thead>")[1]
    assert words(values) == "<a> 1 3 <a> 2 1 b 1 5"
