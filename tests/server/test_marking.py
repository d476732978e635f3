"""Marking and regrade requests at the site, without scripts."""

import html
import re

import pytest
from classroom import DAY, Classroom, answer, wait_until
from serving import serving

RIGHT, CRASHING = answer("\n    return 2 * n;\n"), answer("\n    return *(volatile int *)0 + n;\n")
MARKING = "/staff/marking/task"
ROSTER = "id,name,section\n" + "".join(f"id-{n},Sample {n},{n[0]}\n" for n in ("a1", "a2", "b1"))


def hidden(page, form):
    """The fields of a form as the page has filled them."""
    markup = re.search(rf'<form[^>]* id="{form}".*?</form>', page, re.S)[0]
    inputs = re.findall(r'<input(?: type="hidden")? name="([^"]+)"[^>]*? value="([^"]*)"', markup)
    return {name: html.unescape(value) for name, value in inputs if value}


class Marker:
    def __init__(self, server, name, role="assistant", *duty):
        self.client = server.signed_in(name, role)
        if duty:
            assert server.room.run("assign", name, *duty, "--why", "a sample").status == 0

    def get(self, path, status=200):
        reply = self.client.get(path)
        assert reply.status == status, reply
        return reply.text

    def post(self, path, status=303, **fields):
        reply = self.client.post(path, **{"csrf": self.client.csrf, **fields})
        assert reply.status == status, reply
        return reply

    def form(self, student, form):
        return hidden(self.get(f"{MARKING}/{student}"), form)

    def comment(self, student, status=303, **fields):
        fields = {**self.form(student, "comment"), **fields}
        return self.post(f"{MARKING}/{student}/comments", status, **fields)

    def mark(self, student, form, status=303, **changes):
        changes = {name.replace("_", "-"): value for name, value in changes.items()}
        return self.post(f"{MARKING}/{student}/marks", status, **{**form, **changes})


class Site:
    def __init__(self, server):
        self.server, self.room = server, server.room
        self.receipts = {}
        for student, files in (("id-a1", RIGHT), ("id-a2", CRASHING), ("id-b1", CRASHING)):
            self.hand_in(student, files)
        self.head = Marker(server, "head", "instructor")
        self.ta = Marker(server, "ta", "assistant", "--section", "a")

    def hand_in(self, student, files):
        client = self.server.client(student)
        self.receipts[student] = client.submit(files)
        client.result(self.receipts[student])

    def comments(self, student):
        return [each["text"] for each in self.room.results()[student].get("comments", [])]


def opened(folder, **course):
    room = Classroom(folder)
    room.roster.write_text(ROSTER)
    room.configure(tasks={"task": {"rubric": {"style": 2, "report": 4}}}, **course)
    return serving(room)


@pytest.fixture
def site(tmp_path):
    with opened(tmp_path) as server:
        yield Site(server)


def test_two_markers_do_not_overwrite_each_other(site):
    head, ta = site.head, site.ta
    heads, tas = head.form("id-a1", "marks"), ta.form("id-a1", "marks")
    head.mark("id-a1", heads, points_0="2")
    ta.mark("id-a1", tas, points_1="3", remark_1="short")
    assert site.room.column("score")["id-a1"] == 15

    heads, tas = head.form("id-a1", "marks"), ta.form("id-a1", "marks")
    head.mark("id-a1", heads, points_0="1", points_1="4")
    refusal = ta.mark("id-a1", tas, 400, points_0="0.5").text
    assert "head has given style 1" in refusal and site.room.column("score")["id-a1"] == 15
    again = hidden(refusal, "marks")
    assert (again["points-0"], again["points-1"]) == ("0.5", "4")
    moved = ta.mark("id-a1", again, then="next")
    assert moved.headers["Location"] == f"{MARKING}/id-a2"
    assert site.room.column("score")["id-a1"] == 14.5
    assert "from 0 to 2" in ta.mark("id-a2", ta.form("id-a2", "marks"), 400, points_0="3").text

    progress = ta.get(MARKING)
    assert "1 of 2" in progress and "id-b1" not in progress and "id-b1" in head.get(MARKING)
    assert "id-b1" not in ta.get(f"{MARKING}/id-a2") and "id-b1" in head.get(f"{MARKING}/id-a2")
    assert ta.get(f"{MARKING}/id-a1/file?path=answer.c") == RIGHT["answer.c"]
    ta.get(f"{MARKING}/id-a1/file?path=../state.db", 404)
    ta.get(f"{MARKING}/id-b1", 403)
    ta.mark("id-b1", head.form("id-b1", "marks"), 403, points_0="1")
    ta.post(f"{MARKING}/id-b1/comments", 403, **head.form("id-b1", "comment"), text="x")


def test_a_comment_stays_with_its_version(site):
    ta, student = site.ta, site.server.signed_in("id-a1")
    ta.mark("id-a1", ta.form("id-a1", "marks"), points_0="2", points_1="4")
    ta.comment("id-a1", place="answer.c:1", text="<i>first</i>", points="1")
    page = student.get("/tasks/task/grade").text
    assert '<tr class="comment">' in page and "&lt;i&gt;first" in page and ">ta<" not in page
    earlier, before = site.receipts["id-a1"], ta.form("id-a1", "comment")
    site.hand_in("id-a1", answer("return n + n;"))

    refusal = ta.post(f"{MARKING}/id-a1/comments", 400, **before, text="typed in vain").text
    assert "newer work has come" in refusal and "typed in vain" in refusal
    page = student.get("/tasks/task/grade").text
    assert "on another version" in page and '<tr class="comment">' not in page
    assert '<tr class="comment">' in student.get(f"/submissions/{earlier}").text
    assert site.room.column("score")["id-a1"] is None
    number = site.room.results()["id-a1"]["comments"][0]["decision"]
    ta.post(f"{MARKING}/id-a2/removals", comment=number)
    assert site.comments("id-a1") == ["<i>first</i>"]
    ta.post(f"{MARKING}/id-a1/removals", comment=number)
    assert site.room.column("score")["id-a1"] == 16 and "work changed" in ta.get(f"{MARKING}/id-a1")
    ta.mark("id-a1", ta.form("id-a1", "marks"))
    assert "work changed" not in ta.get(f"{MARKING}/id-a1")


def test_a_group_and_its_deduction_stay_within_an_assistants_students(site):
    head, ta, group = site.head, site.ta, f"{MARKING}/id-a2/alike/1"
    assert "1 hand-in of other markers" in ta.get(group)
    ta.post(group, **hidden(ta.get(group), "comment"), text="null", points="1")
    assert [site.comments(each) for each in ("id-a1", "id-a2", "id-b1")] == [[], ["null"], []]

    change = {"number": 1, "edit": 1, "text": "a null pointer", "points": "2", "why": "agreed"}
    ta.post("/staff/deductions/task", **change)
    assert "has changed this" in head.post("/staff/deductions/task", 400, **change).text
    form = hidden(head.get(group), "comment")
    head.post(group, **form, deduction=1, spare="id-b1")
    assert site.comments("id-b1") == []
    head.post(group, **form, deduction=1)
    assert site.comments("id-a2") == site.comments("id-b1") == ["a null pointer"]
    ta.post("/staff/deductions/task", 403, **{**change, "edit": 3, "points": "0"})

    site.hand_in("id-a1", CRASHING)
    assert "group has changed" in head.post(group, 400, **form, text="more").text
    head.post("/staff/deductions/task", **{**change, "edit": 3, "withdraw": 1})
    assert site.comments("id-a2") == site.comments("id-b1") == []


def test_a_regrade_request_under_hidden_names(tmp_path):
    with opened(tmp_path, marking={"anonymous": True, "regrades": "2d"}) as server:
        site, path = Site(server), "/tasks/task/requests"
        room, ta = site.room, site.ta
        student, other = (Marker(server, who, None) for who in ("id-a2", "id-b1"))
        keys = list(dict.fromkeys(re.findall(rf'{MARKING}/(\w+)"', ta.get(MARKING))))
        assert len(keys) == 2
        ta.get(f"{MARKING}/id-a2", 404)
        for key in keys:
            ta.comment(key, text="unclear")
        assert "once the grades are released" in student.post(path, 403, text="early").text
        assert room.run("release", "task", "--force", "--yes").status in (0, 3)

        subjects = re.findall(r'<option value="(\w+)">([^<]*)', student.get(path))
        assert [text.split()[1] for _, text in subjects] == ["run", "comment", "score"]
        student.post(path, about=subjects[0][0], text="It <runs> here.")
        assert "asked about it" in student.post(path, 400, about=subjects[0][0], text="x").text
        other.post(f"{path}/1", 404, text="not mine")
        other.post(path, about=subjects[2][0], text="of another section")
        assert ">1 regrade request<" in ta.get("/staff")
        ta.get("/staff/requests/task/2", 403)
        ta.post("/staff/requests/task/2", 403, text="not mine")
        ta.post("/staff/requests/task/1/replay")
        wait_until(lambda: "Every run ended as recorded" in ta.get("/staff/requests/task/1"))
        ta.post("/staff/requests/task/1", text="It reads address 0.")
        named = [
            f"/staff/tasks/task/{page}" for page in ("index.html", "holds", "staff/id-a2.html")
        ]
        for page in named:
            assert "under aliases" in ta.get(page, 403) and "id-a2" in site.head.get(page)
        ta.get(f"/submissions/{site.receipts['id-a2']}", 404)
        ta.post("/staff/tasks/task/decisions", 403, deed="adjust", student="id-a2", points=1)
        viewing = f"{ta.client.headers['Cookie']}; pargrade_viewed=id-a2"
        assert ta.client.get("/tasks/task/grade", Cookie=viewing).status == 404
        pages = ["/staff", MARKING, "/staff/requests/task", "/staff/requests/task/1"]
        for page in [*pages, *(f"{MARKING}/{key}" for key in keys)]:
            assert not re.search("id-a|Sample a", ta.get(page)), page
        page = student.get(path)
        assert "It &lt;runs&gt; here." in page and "It reads address 0." in page
        assert "as recorded" not in page and ">ta<" not in page and "another section" not in page

        room.sql("UPDATE releases SET time = time - ?", 2 * DAY + 60)
        late = student.post(path, 403, about=subjects[1][0], text="too late").text
        assert "were taken until" in late and "too late" in late
        student.post(f"{path}/1", text="Why?")
        assert "#1  waiting   id-a2: the run" in room.run("requests", "task").output
        assert "Why?" in room.run("requests", "task", "1", "It is null.", "--close").output
        student.post(f"{path}/1", 403, text="But why?")
        assert "It is null." in student.get(path)
