"""Sample answers, disguises for them, and classes that hand them in."""

import random
import re

from classroom import Classroom, nothing_can_run
from courses import SOURCE, write_files

ORIGINAL = (SOURCE / "reference/derivative/answer.c").read_text()
PLAIN = (SOURCE / "tests/data/similarity/plain.c").read_text()
TERSE = (SOURCE / "tests/data/similarity/terse.c").read_text()
STARTER = (SOURCE / "scaffolds/derivative/starter.c").read_text()
# It breaks a rule, so grading builds nothing.
UNBUILT = "#line 1\n"


def renamed(text, names, suffix=2):
    return re.sub(rf"\b({'|'.join(names.split())})\b", rf"\1_{suffix}", text)


def disguised(text):
    """New names, literals, types, comments, layout and order of functions."""
    text = renamed(text, "block left right first last requests r i mine all shift HALO_TAG")
    text = re.sub(r"\b\d+\b", lambda number: hex(int(number[0]) + 1), text)
    text = re.sub(r"//.*", "", text).replace("const ", "").replace("int ", "unsigned long ")
    text = "\n\n".join(reversed(text.split("\n\n")))
    return text.replace(", ", " , /* a sample comment */\n\t").replace(" {", "\n{")


def unrelated(seed, statements=25):
    """A function that shares nothing with that of another seed."""
    pick = random.Random(seed).choice
    terms = "a b c 1 a[b] c[1] -b g(a) h(b,c) (a+c) (*c)".split()
    lines = (
        f"    {pick('abc')} = {''.join(pick(terms) + pick('+-*/%^|') for _ in range(6))}a;\n"
        for _ in range(statements)
    )
    return f"void filler_{seed}(int a, int b, int c) {{\n{''.join(lines)}}}\n"


def graded(folder, answers, submit="answer.c", scaffold=None, teams=None, **settings):
    room = Classroom(folder)
    task = {"language": "c", "submit": submit, **settings}
    room.add_task(task, [{"name": "any", "expect": [{"regex": "x"}]}], scaffold=scaffold)
    rows = ["id,name,repo,team"]
    for number, (student, text) in enumerate(answers.items()):
        start = UNBUILT if submit.endswith((".c", ".cu")) else ""
        files = {"notes.txt": "none"} if text is None else {submit: start + text}
        team = (teams or {}).get(student, "")
        place = f"hand-ins/{team or number}"
        write_files(room.root / place, files)
        rows.append(f"{student},Sample <i>{number}</i>,{place},{team}")
    room.write({"roster.csv": "\n".join(rows)})
    outcome = room.run(
        "grade", "task", "--roster", room.roster, env=nothing_can_run(folder / "bin")
    )
    assert outcome.status in (0, 3), outcome
    return room


def ranking(room, *flags, status=0):
    outcome = room.run("similarity", "task", "--json", *flags)
    assert outcome.status == status, outcome
    return outcome.json


def scores(found):
    return {(pair["first"]["id"], pair["second"]["id"]): pair["percent"] for pair in found["pairs"]}


def states(found):
    return {work["id"]: work["state"] for work in found["hand_ins"]}
