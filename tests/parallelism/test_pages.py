"""What a student's page shows of the counted runs."""

import re

from classroom import Classroom
from courses import write_files
from summing import ADD_UP, LARGE, SHARED, add_sum, answer

UNEVEN = answer(
    "long i = n * rank * rank / ranks / ranks; "
    "i < n * (rank + 1) * (rank + 1) / ranks / ranks; i++",
    ADD_UP,
)
STRONG = {"ranks": [2, 6], "speed": {"by": "counted", "scale": {"1": "0%", "1.9": "100%"}}}
WEAK = {
    "ranks": [2, 4],
    "args": [LARGE, "{ranks}"],
    "hidden": True,
    "speed": {"by": "weak", "scale": {"0.5": "0%", "0.9": "100%"}},
}


def test_the_page_has_advice_curves_and_timelines_but_not_of_hidden_runs(tmp_path):
    room = add_sum(Classroom(tmp_path), "mpi", SHARED, STRONG, WEAK)
    work = write_files(tmp_path / "work", {"answer.c": UNEVEN})
    write_files(tmp_path, {"class.csv": f"id,repo\nsample,{work}\n"})
    assert room.run("grade", "task", "--roster", tmp_path / "class.csv").status == 0
    assert room.run("report", "task", "-o", tmp_path / "report").status == 0
    own, staffs = (
        (tmp_path / "report" / who / "sample.html").read_text() for who in ("students", "staff")
    )
    assert re.search(r"Advice on speed.*>answer\.c:3</a>: Rank 5 has", own, re.S)
    assert re.findall(r"<h3>(\w+) scaling, counted", own) == ["Strong"]
    assert re.findall(r"<h3>(\w+) scaling, counted", staffs) == ["Strong", "Weak"]
    assert (own.count("Who works when"), staffs.count("Who works when")) == (1, 2)
    shares = re.findall(r"rank \d computes for (\d+)%", own)
    assert [int(share) for share in shares] == [round(100 * n / 11) for n in range(1, 12, 2)]
    [reference] = re.findall(r'<td>reference<td class="num">6<td class="num">([\d.]+)', own)
    assert 5.9 < float(reference) <= 6
