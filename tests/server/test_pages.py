"""The site's pages, as a browser without scripts gets them."""

import html
import json
import re
import shutil
from urllib.parse import urljoin, urlsplit

from classroom import RIGHT, SCAFFOLD, TASK, TESTS, WRONG, answer, wait_until
from courses import PARGRADE
from deadlines import DAY, DUE, HOUR, decide, set_policy
from serving import Client, enrol, multipart, serving

MARKUP = "<img src=x onerror=alert(1)>\"'</textarea>"


def words(reply):
    assert reply.status == 200, reply
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", reply.text.split("<main")[1])).split())


def editors(client):
    found = re.findall(
        r'"source:(.*?)".*?>\n(.*?)</textarea>', client.get("/tasks/task").text, re.S
    )
    return {name: html.unescape(text) for name, text in found}


def press(client, files, query="", **fields):
    """Sends the form as a browser does: with CRLF, and with its empty chooser."""
    typed = {f"source:{name}": text.replace("\n", "\r\n") for name, text in files.items()}
    body, kind = multipart({"": ""}, csrf=client.csrf, **typed, **fields)
    return client.request("POST", f"/tasks/task/submissions{query}", body, kind)


def result_of(client, reply):
    assert reply.status == 303, reply
    wait_until(lambda: "refresh" not in client.get(reply.headers["Location"]).text)
    return words(client.get(reply.headers["Location"]))


def crawl(client, start):
    """Every reply that links lead to, by its path. None of them may be broken."""
    replies, paths = {}, [start]
    for path in paths:
        reply = replies[path] = client.get(path)
        assert reply.status == 200, path
        if "text/html" not in reply.headers["Content-Type"]:
            continue
        assert "unsafe" not in reply.headers["Content-Security-Policy"]
        for link in re.findall(r'(?:href|src|data-part|data-events)="([^"#]+)', reply.text):
            link = urljoin(path, html.unescape(link))
            paths += [link] * (link not in paths and not urlsplit(link).scheme)
    return replies


def test_trying_handing_in_and_the_history_need_no_script(room):
    room.configure(quota={"hand_ins": 2})
    room.roster.write_text("id,name,team\none,Sample One,red\nmate,Sample Mate,red\n")
    with serving(room) as server:
        one, mate = server.signed_in("one"), server.signed_in("mate")
        assert "nothing handed in" in words(one.get("/"))
        tried = result_of(one, press(one, RIGHT, trial=1, args="left over"))
        assert "Every visible test passed" in tried and "nothing handed in" in tried
        own = result_of(one, press(one, WRONG, "?trial=1", own=1, args="a"))
        assert "The run has ended" in own and "Standard output 21" in own
        assert "This work counts" in result_of(one, press(one, WRONG, args="left over"))
        assert "Every test passed 10 / 10" in result_of(mate, press(mate, RIGHT))
        assert editors(one) == RIGHT and "0 of 2 hand-ins left" in words(one.get("/tasks/task"))

        history = one.get("/tasks/task/history")
        assert re.findall(
            r"(Hand-in|Trial|Own run) .*? by Sample (\w+)( counts)?", words(history)
        ) == [
            ("Hand-in", "Mate", " counts"),
            ("Hand-in", "One", ""),
            ("Own run", "One", ""),
            ("Trial", "One", ""),
        ]
        changes = one.get(re.search(r"/submissions/\w+/changes", history.text)[0]).text
        assert f"<del>- {WRONG['answer.c'].strip()}</del>" in changes
        assert f"<ins>+ {RIGHT['answer.c'].strip()}</ins>" in changes

        refused = press(one, answer("return 3; /* a night's work */"))
        assert refused.status == 429 and "a night&#39;s work" in refused.text


def test_every_link_works_under_a_prefix_and_none_leads_to_a_secret(room):
    foot = """#include <stdio.h>
    int main(int n, char **words) { printf("%d %s\\n", twice(21), n > 1 ? words[1] : ""); }"""
    hidden = {"name": "more", "hidden": True, "args": ["secret-input"]}
    tests = [
        {"name": "twice", "expect": {"regex": "^42"}},
        {**hidden, "expect": {"regex": "secret-pattern"}},
        {**hidden, "name": "table", "expect": {"table": "table.txt"}},
    ]
    scaffold = {"head.c": "", "foot.c": foot, "README.md": "$n$ <!-- secret-note -->"}
    room.add_task(
        TASK,
        tests,
        scaffold=scaffold,
        testcases={"table.txt": "secret-table\n"},
    )
    room.roster.write_text('id,name\none,"' + MARKUP.replace('"', '""') + '"\nother,secret-name\n')
    with serving(room, "--url", "http://127.0.0.1/cs/101") as server:
        server.client("other").grade(answer("return 1; /* secret-classmate */"))
        for trial in (True, False):
            server.client("one").grade(answer(f"return 2 * n; /* {MARKUP} */"), trial=trial)
        origin = "http://" + urlsplit(server.url).netloc
        seen = crawl(Client(origin, server.signed_in("one").headers), "/cs/101/")
        staffs = crawl(Client(origin, server.signed_in("ta", "assistant").headers), "/cs/101/")
        receipt = next(path for path in seen if "/submissions/" in path).split("/")[4]
        for path in (f"/submissions/{receipt}/result", f"/api/v1/submissions/{receipt}/events"):
            seen[f"/cs/101{path}"] = server.client("one").get(path)
    for page in ("history", "grade", "changes", "kit", "account", "codemirror.js", "katex.js"):
        assert any(path.endswith(page) for path in seen), page
    for path, reply in [*seen.items(), *staffs.items()]:
        assert path.startswith("/cs/101/") and b"<img src=x" not in reply.body
    assert [path for path, reply in seen.items() if b"secret-" in reply.body] == []
    report = "/cs/101/staff/tasks/task/"
    assert {"secret-input", "secret-pattern", "secret-table"} <= set(
        re.findall(r"secret-\w+", staffs[f"{report}staff/one.html"].text)
    )
    assert "secret-" not in staffs[f"{report}students/one.html"].text


def test_a_held_score_has_no_number_and_late_days_are_counted(room, clock):
    set_policy(room, task={"rubric": {"style": 5}}, late={"penalty": "20% per day", "days": 3})
    enrol(room, "one")
    clock.set(DUE + HOUR)
    with serving(room) as server:
        one, staff = server.signed_in("one"), server.signed_in("ta", "assistant")
        page = press(one, RIGHT)
        assert "when the staff have marked" in result_of(one, page)
        paths = ["/", "/tasks/task", "/tasks/task/history", "/tasks/task/grade"]
        for path in [*paths, page.headers["Location"]]:
            reply = one.get(path)
            assert "not marked yet" in words(reply) and "</b> / " not in reply.text, path
        assert "no mark yet for style" in words(staff.get("/staff"))
        decide(room, "mark", "one", "style", "4")
        wait_until(lambda: all("<b>14</b> / 15" in one.get(path).text for path in paths))
        assert "2 of 3 late days left" in words(one.get("/"))
        assert "No score is held" in words(staff.get("/staff"))


def test_a_closed_task_has_no_buttons_unless_the_student_has_an_extension(room, clock):
    set_policy(room, task={"closes": "2024-06-10 13:00"})
    enrol(room, "one", "ill")
    clock.set(DUE + DAY)
    with serving(room) as server:
        decide(room, "extend", "ill", "--by", "2d")
        closed, open_ = (words(server.signed_in(who).get("/tasks/task")) for who in ("one", "ill"))
        assert "has closed" in closed and "Hand in" not in closed
        assert "Due 2024-06-12" in open_ and "Hand in" in open_


def test_the_editor_starts_from_what_was_last_sent_in_whatever_form(room):
    scaffold = {**SCAFFOLD, "starter.c": "// start here\r\n"}
    room.add_task({**TASK, "starter": "starter.c"}, TESTS, scaffold=scaffold)
    enrol(room, "one")
    text = RIGHT["answer.c"]
    cell = {"cell_type": "code", "source": ["%%writefile answer.c\n", text]}
    edited = SCAFFOLD["head.c"] + text + SCAFFOLD["foot.c"].replace("21", "22")
    parts = {"answer.c": '#include "two.h"\n' + text, "two.h": "enum { TWO = 2 };\n"}
    with serving(room) as server:
        one = server.client("one")
        assert editors(one) == {"answer.c": "// start here\n"}
        for sent, shown in [
            ({"lab1.c": WRONG["answer.c"]}, WRONG),
            ({"answer.c": edited}, {"answer.c": edited}),
            (
                {"work.ipynb": json.dumps({"nbformat": 4, "cells": [cell]})},
                {"answer.c": "\n" + text},
            ),
            ({f"lab/{name}": content for name, content in parts.items()}, parts),
            ({"notes.txt": "no answer", "more.txt": ""}, parts),
        ]:
            one.grade(sent, trial=True)
            assert editors(one) == shown


def test_the_editor_keeps_a_scripts_imports_and_is_not_offered_for_a_report(room):
    task = {"language": "python", "head": "head.py", "foot": "foot.py", "submit": "answer.py"}
    scaffold = {"head.py": "def twice(n):\n", "foot.py": "print(twice(21))\n"}
    room.add_task(task, TESTS, scaffold=scaffold)
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        text = "import operator\nreturn operator.mul(n, 2)\n"
        assert one.grade({"lab/answer.py": text})["score"] == 10
        assert editors(one) == {"answer.py": text}
        room.add_task({**task, "submit": ["answer.py", "report.pdf"]}, TESTS, scaffold=scaffold)
        wait_until(lambda: editors(one) == {})


def test_the_leaderboard_names_nobody_and_waits_for_hidden_times(room):
    timed = {**TESTS[0], "speed": {"by": "reference", "scale": {"5": 1, "10": 0}}}
    room.set_task([timed], reference=RIGHT)
    room.roster.write_text("id,team\none,red\nmate,red\nrival,\n")
    with serving(room) as server:
        clients = [server.client(who) for who in ("one", "mate", "rival")]
        boards = [words(client.get("/tasks/task/leaderboard")) for client in clients]
        one, mate, rival = (re.search(r"Your alias is (\w+ \w+ \w+)", each)[1] for each in boards)
        assert one == mate != rival and "rival" not in boards[0]
        room.set_task([{**timed, "hidden": True}], reference=RIGHT)
        wait_until(lambda: clients[0].get("/tasks/task/leaderboard").status == 404)
        assert "Leaderboard" not in words(clients[0].get("/tasks/task"))


FORMULAS = {
    r"$a_1 * b_2 * c$ and $\{x \\ y\}$": [r"$a_1 * b_2 * c$", r"$\{x \\ y\}$"],
    "$$\n a < b\n$$": ["$$\na < b\n$$"],
    "```math\nx\n```": ["$$x\n$$"],
    r"$`a_b`$, $\$5$": ["$`a_b`$", r"$\$5$"],
    "from $5 to $6, $ x $, $$": [],
    r"\$a$ or `$b$` or $c `d$`": [],
    "    $HOME/$USER\n\nan open $a\\": [],
}


def test_formulas_are_told_from_prices_and_code(room):
    enrol(room, "one")
    with serving(room) as server:
        one = server.client("one")
        for markdown, formulas in FORMULAS.items():
            room.write({"scaffolds/task/README.md": markdown})
            page = one.get("/tasks/task").text
            found = re.findall('<span class="formula">(.*?)</span>', page, re.S)
            assert list(map(html.unescape, found)) == formulas
            assert ("katex" in page) == bool(formulas)


def test_no_script_outside_the_sites_folders_is_served(room):
    room.write({"private.js": "secret"})
    enrol(room, "one")
    with serving(room) as server:
        for path in ("katex/" + "../" * 8 + f"{room.root}/private.js", f"{room.root}/private.js"):
            assert server.nobody.get(f"/assets/{path}").status == 404


def test_pages_keep_their_style_when_an_upgrade_replaces_the_running_program(room, monkeypatch):
    program = room.folder / "prefix/bin/pargrade"
    program.parent.mkdir(parents=True)
    shutil.copy(PARGRADE, program)
    for part in ("share", "libexec"):
        (room.folder / "prefix" / part).symlink_to(PARGRADE.parent.parent / part)
    monkeypatch.setattr("classroom.PARGRADE", program)
    enrol(room, "one")
    with serving(room) as server:
        program.unlink()
        assert server.nobody.get("/assets/site.css").status == 200
