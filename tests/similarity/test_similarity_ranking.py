"""What is found, and what is not."""

import re
import shutil

import pytest
from courses import SOURCE, write_files
from similar_classes import ORIGINAL, PLAIN, STARTER, TERSE, UNBUILT
from similar_classes import disguised, graded, ranking, renamed, scores, states, unrelated


def test_a_disguised_copy_stands_out_from_independent_answers(tmp_path):
    answers = {"a": ORIGINAL, "plain": PLAIN, "terse": TERSE, "copy": disguised(ORIGINAL)}
    found = scores(ranking(graded(tmp_path, answers, scaffold={"starter.c": STARTER})))
    assert found.pop(("a", "copy")) >= 95
    assert max(found.values()) < 30


def test_padding_hides_nothing(tmp_path):
    interleaved = re.sub(
        r";\n", lambda end: f"; int u{end.start()} = 1; u{end.start()}++;\n", PLAIN
    )
    answers = {"a": ORIGINAL, "b": unrelated(1, 400) + ORIGINAL, "c": PLAIN, "d": interleaved}
    found = ranking(graded(tmp_path, answers))
    assert scores(found)["a", "b"] >= 95 and scores(found)["c", "d"] == 100
    padded = next(pair for pair in found["pairs"][:2] if pair["second"]["id"] == "b")
    assert padded["second"]["percent"] < 20
    assert padded["passages"][-1]["second"]["to"] == padded["passages"][-1]["first"]["to"] + 402


def test_a_class_of_two_and_of_one(tmp_path):
    (pair,) = ranking(graded(tmp_path / "2", {"a": TERSE, "b": TERSE}))["pairs"]
    assert (pair["percent"], pair["identical"], pair["group"]) == (100, True, None)
    assert (
        "no two hand-ins" in graded(tmp_path / "1", {"a": TERSE}).run("similarity", "task").output
    )


def test_what_most_share_is_taken_out(tmp_path):
    answers = {f"s{n}": ORIGINAL + unrelated(n) for n in range(10)}
    found = scores(ranking(graded(tmp_path, {**answers, "copy": disguised(answers["s3"])})))
    assert found.pop(("s3", "copy")) >= 95
    assert max(found.values(), default=0) < 10


def test_padding_both_hides_nothing(tmp_path):
    padded = {name: unrelated(name, 400) + ORIGINAL for name in "ab"}
    answers = {**padded, **{f"s{n}": unrelated(n, 20) for n in range(8)}}
    pair = ranking(graded(tmp_path, answers))["pairs"][0]
    assert (pair["first"]["id"], pair["second"]["id"]) == ("a", "b")
    assert pair["percent"] > 70 and pair["first"]["percent"] < 20


@pytest.mark.parametrize("size, padding", [(6, 4), (14, 1)])
def test_a_ring_that_is_most_of_the_class_stays_and_crowds_nobody_out(tmp_path, size, padding):
    ring = {f"r{n}": renamed(ORIGINAL, "r i", n) + unrelated(n, padding) for n in range(size)}
    others = {"terse": TERSE, "half": TERSE[: len(TERSE) // 2] + "}\n" + unrelated(99)}
    found = ranking(graded(tmp_path, {**ring, **others}))
    assert found["groups"] == [list(ring)]
    assert [pair["group"] for pair in found["pairs"][:11]] == [1] * 10 + [None]
    assert list(scores(found))[10] == ("terse", "half")


def test_given_code_is_nobodys_and_short_answers_say_so(tmp_path):
    given = {name: unrelated(n) for n, name in enumerate(["starter.c", "head.c", "foot.c", "u.c"])}
    whole = "".join(given[name] for name in ("head.c", "starter.c", "u.c")) + "%s" + given["foot.c"]
    answers = {
        "a": whole.replace("%s", unrelated(7)),
        "b": whole.replace("%s", unrelated(8)),
        "idle": given["starter.c"],
        "tiny": "int twice(int n) { return 2 * n; }",
        "absent": None,
    }
    room = graded(tmp_path, answers, scaffold=given, head="head.c", foot="foot.c", supplied=["u.c"])
    found = ranking(room)
    assert found["pairs"] == []
    assert list(states(found).values()) == ["compared"] * 2 + ["too_short"] * 2 + ["no_answer"]
    assert "too short to tell (2): idle, tiny" in room.run("similarity", "task").output


def test_a_team_is_one_hand_in(tmp_path):
    room = graded(tmp_path, dict.fromkeys("abc", TERSE), teams={"a": "red", "b": "red"})
    found = ranking(room)
    assert scores(found) == {("a", "c"): 100}
    assert found["hand_ins"][0]["members"] == ["a", "b"]


def test_a_fix_by_staff_is_not_read_and_no_grade_changes(tmp_path):
    room = graded(tmp_path, {"a": TERSE, "b": unrelated(1)})
    mended = room.hand_in({"answer.c": UNBUILT + TERSE})
    assert room.run("fix", "task", "b", mended, "--deduct", "0", "--why", "a sample").status == 0
    room.run("grade", "task", "--no-fetch")
    before = room.results()
    assert before["b"]["fixed_snapshot"]
    assert ranking(room)["pairs"] == []
    assert room.results() == before


@pytest.mark.parametrize(
    "language, path, other, names, comment",
    [
        ("cuda", "skeletons/answer.cu", "integral/answer.cu", "i n in out", "//"),
        ("java", "tf-icf-mapreduce/TfIcf.java", "tf-icf-spark/TfIcf.java", "context word", "//"),
        ("python", "torch-evaluation/answer.py", "keras-multiworker/answer.py", "model rank", "#"),
    ],
)
def test_other_languages(tmp_path, language, path, other, names, comment):
    text, another = ((SOURCE / "reference" / name).read_text() for name in (path, other))
    copy = re.sub(r"\b0\b(?!\.)", "1.5e-3", renamed(text, names))
    copy = copy.replace("\n\n", f"\n{comment} it's a sample (\n\n")
    assert renamed(text, names) != text
    answers = {"a": text, "copy": copy, "other": another}
    found = scores(ranking(graded(tmp_path, answers, path.split("/")[1], language=language)))
    assert found.pop(("a", "copy")) >= 95
    assert max(found.values(), default=0) < 25


def test_answers_from_outside_and_code_to_ignore(tmp_path):
    room = graded(tmp_path, {"a": disguised(ORIGINAL), "b": TERSE})
    room.write({"public.c": ORIGINAL, "old/x/answer.c": TERSE, "old/y.c": TERSE, "old/z/n.md": ""})
    flags = ["--against", "public.c", "--against-each", "old"]
    found = ranking(room, *flags)
    high = {pair for pair, score in scores(found).items() if score > 90}
    assert high == {("a", "public.c"), ("b", "old/x"), ("b", "old/y.c")}
    assert states(found)["old/z"] == "no_answer"
    assert len(ranking(room, *flags, "--top", "1")["pairs"]) == 1
    assert states(ranking(room, "--ignore", "public.c"))["a"] == "too_short"


def test_odd_text_is_read_as_any_other(tmp_path):
    room = graded(
        tmp_path, {"a": TERSE, "odd": '#include <x>\n}}))"\n#\n/*', "huge": "// long\n" * 300000}
    )
    saved = ("\ufeff" + TERSE.replace("\n", "\r\n")).encode("utf-16-le")
    found = ranking(room, "--against", write_files(tmp_path / "w", {"answer.c": saved}))
    assert list(scores(found).values()) == [100]
    assert "only the first 2 MiB" in found["hand_ins"][2]["message"].replace(".0", "")


def test_a_lost_snapshot_is_named(tmp_path):
    room = graded(tmp_path, {"a": TERSE})
    shutil.rmtree(room.state / "objects")
    assert states(ranking(room, status=3)) == {"a": "unreadable"}
