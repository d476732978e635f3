"""One course from its first command to its gradebook, against real git servers."""

import csv
import io
import shutil

from classroom import Classroom, wait_until
from courses import SOURCE, environment, pargrade, write_files
from deadlines import DAY, DUE, HOUR
from git_servers import answering_server, commit_files, git_backend, make_repository, ssh_server
from watching import date, watching

TOKEN = "sample-token"
SAUCE = SOURCE / "tests/data/sauce"
RIGHT = {"answer.c": (SAUCE / "answer.c").read_text()}
WRONG = {"answer.c": RIGHT["answer.c"].replace("MPI_SUM", "MPI_MAX")}
BROKEN = {"answer.c": RIGHT["answer.c"].replace(";", "", 1)}
FIRST_WORK = {
    "punctual": WRONG,
    "forger": WRONG,
    "cut-off": WRONG,
    "ill": WRONG,
    "by-ssh": RIGHT,
    "typo": BROKEN,
    "absent": {"README.md": "nothing yet"},
}
GRADEBOOK = "Student,ID,SIS User ID,SIS Login ID,Section,task (1),Homework (2)\n"
GRADEBOOK += "Points Possible,,,,,2,100\n"
GRADEBOOK += "".join(f"Sample,{n},{who},,A,,\n" for n, who in enumerate(FIRST_WORK))


class Semester(Classroom):
    """Nothing in the course is written by the test but what an instructor would edit by hand."""

    def __init__(self, folder):
        self.folder, self.root, self.rows = folder, folder / "course", {}
        self.hosted, self.through = folder / "hosted", []
        self.settings = {"PARGRADE_GIT_TOKEN": TOKEN, "HOME": str(folder / "home")}

    def do(self, *words, status=0):
        outcome = self.run(*words, env=self.settings)
        assert outcome.status == status, outcome
        return outcome

    def edit(self, name, old, new):
        path = self.root / name
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))

    def push(self, student, files, **options):
        commit_files(self.hosted / student, files, **options)

    def held(self):
        holds = self.column("holds")
        return {who: [hold["kind"] for hold in holds[who]] for who in holds if holds[who]}

    def scores(self):
        return list(self.column("score").values())


def author(course):
    assert pargrade("init", course.root, "--timezone", "UTC").status == 0
    course.do("import", "task", SAUCE / "german.txt", "--ranks", "2,3")
    course.write({"reference/task/answer.c": RIGHT["answer.c"]})
    course.do("new", "second")
    course.do("verify")


def set_rules(course, key, due):
    course.write(
        {
            "course.yaml": f"git: {{ssh_key: {key}}}\n"
            "late: {penalty: 25% per day}\n"
            "totals: {Homework: {task: 60, second: 40}}\n"
            f"tasks:\n  task: {{due: {date(due)}}}\n"
        }
    )


def watch_the_deadline(course, clock, failing, key):
    set_rules(course, key, DUE + 10 * DAY)
    with watching(course, interval="1s", env=environment(**course.settings)) as watch:
        watch.wait_for(f"polled {len(FIRST_WORK)} repositories")
        failing.add("cut-off")
        watch.wait_for("cut-off: failed")
        course.push("cut-off", RIGHT)
        course.push("punctual", RIGHT)
        set_rules(course, key, DUE)
        watch.reach(clock, DUE)
        watch.wait_for("not reached")
        clock.set(DUE + 1)
        course.push("forger", RIGHT, when=DUE - HOUR)
        course.push("ill", RIGHT)
        failing.clear()
        wait_until(lambda: list(course.column("earned").values()) == [2, 1.5, 2, 1.5, 2, 0, 0])
        watch.stop()


def settle_lateness(course):
    results = course.results()
    assert [who for who in results if results[who]["late"]] == ["forger", "cut-off", "ill"]
    # Of a watched deadline, only the repository that could not be read is in doubt.
    assert course.held() == {"cut-off": ["lateness"]} and results["cut-off"]["provisional"]
    assert date(DUE - HOUR) in results["forger"]["notes"][0]
    assert "cut-off" in course.do("status", "task", status=3).output
    course.do("redate", "task", "cut-off", date(DUE - 2), "--why", "the host's log")
    course.do("extend", "task", "ill", "--by", "2d", "--why", "a doctor's note")
    course.do("grade", "task", "--no-fetch")
    assert course.scores() == [2, 1.5, 2, 2, 2, 0, 0]


def decide_by_hand(course):
    mended = write_files(course.folder / "mended", RIGHT)
    course.do("fix", "task", "typo", mended, "--deduct", "0.5", "--why", "a semicolon")
    course.do("adjust", "task", "forger", "--points", "-1", "--why", "a forged date")
    course.do("excuse", "task", "absent", "--why", "joined late")
    course.do("grade", "task", "--no-fetch")
    assert course.scores() == [2, 0.5, 2, 2, 2, 1.5, None]


def break_and_mend_a_test(course):
    scores, work = course.scores(), course.evidence()
    course.edit("testcases/task/expected-2.txt", "total 21", "total 22")
    assert "reference" in course.do("grade", "task", "--no-fetch", status=3).output
    assert course.scores() == [None] * len(FIRST_WORK)
    course.edit("testcases/task/expected-2.txt", "total 22", "total 21")
    course.do("grade", "task", "--no-fetch")
    assert course.scores() == scores and set(work) <= set(course.evidence())


def grade_the_second_task(course):
    solution = course.root / "reference/second"
    for student in list(FIRST_WORK)[1:]:
        shutil.copytree(solution, course.folder / "in" / student, ignore=lambda *_: ["wrong"])
    write_files(course.folder / "in/punctual", {"README.md": "forgot"})
    course.do("grade", "second", "--from", course.folder / "in")


def column_of(course, name, heading):
    path = write_files(course.folder, {"grades.csv": GRADEBOOK}) / "grades.csv"
    filled = course.do("export", name, "--format", "canvas", "--into", path).output
    return [row[heading] for row in csv.DictReader(io.StringIO(filled))][1:]


def test_a_semester(tmp_path, clock):
    course, failing = Semester(tmp_path), set()
    author(course)
    for student, files in FIRST_WORK.items():
        make_repository(course.hosted / student, files)
    serve = git_backend(course.hosted, TOKEN)

    def answer(request, headers, body):
        down = request.path.split("/")[1] in failing
        return (503, {}, b"") if down else serve(request, headers, body)

    with answering_server(answer) as http, ssh_server(course.hosted) as ssh:
        ssh.trust(course.settings["HOME"])
        for student in FIRST_WORK:
            course.list(student, (ssh if student == "by-ssh" else http).url(student))
        watch_the_deadline(course, clock, failing, ssh.key)
    shutil.rmtree(course.hosted)
    settle_lateness(course)
    decide_by_hand(course)
    break_and_mend_a_test(course)
    course.do("replay", "task", "forger")
    grade_the_second_task(course)
    assert column_of(course, "task", "task (1)") == "2.00 0.50 2.00 2.00 2.00 1.50 EX".split()
    homework = "60.00 55.00 100.00 100.00 100.00 85.00 100.00".split()
    assert column_of(course, "Homework", "Homework (2)") == homework
    course.do("archive", tmp_path / "course.zip")
    shutil.rmtree(course.root)
    shutil.unpack_archive(tmp_path / "course.zip", tmp_path)
    assert column_of(course, "Homework", "Homework (2)") == homework
