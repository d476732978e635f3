"""The Gradescope autograder and the CI workflows, run in a scratch folder."""

import json
import os
import shutil
import subprocess
import tempfile
import zipfile
from pathlib import Path

import pytest
from courses import BUILD, CACHE, environment, write_files
from kit_tasks import RIGHT, WRONG, add_plain, contents, holding, make_kit, shell
from tiny_tasks import WHOLE_MPI_PROGRAM, mpi_program

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can change users")

GIVEN = {"name": "given", "stdin": "given.in", "expect": {"table": "given.txt"}}
TESTS = [GIVEN, {**GIVEN, "name": "secret", "hidden": True, "points": 2}]
METADATA = {
    "created_at": "2026-11-01T01:29:59.365935-07:00",
    "assignment": {"due_date": "2026-10-31T23:00:00.000000-07:00"},
    "users": [{"email": "sample@example.com"}],
}


class Gradescope:
    """The files of /autograder, in a folder that all users can reach."""

    def __init__(self, folder):
        self.top = folder / "autograder"
        self.refusing = write_files(folder / "refusing", {"bwrap": "#!/bin/sh\nexit 1\n"})
        (self.refusing / "bwrap").chmod(0o755)

    def upload(self, course, built=True):
        made = course.run("autograder", "task", "-o", course.folder / "a.zip")
        assert made.status == 0, made
        zipfile.ZipFile(course.folder / "a.zip").extractall(self.top / "source")
        shutil.copy(self.top / "source" / "run_autograder", self.top)
        if built:
            (self.top / "pargrade").symlink_to(BUILD)
            (self.top / "source" / "cache").symlink_to(CACHE)
        return self

    def run(self, script, *words, namespaces=True):
        path = os.environ["PATH"] if namespaces else f"{self.refusing}:{os.environ['PATH']}"
        settings = environment(AUTOGRADER_FOLDER=self.top, PATH=path)
        return subprocess.run(
            ["bash", self.top / script, *words], env=settings, capture_output=True, text=True
        )

    def grade(self, files, metadata=METADATA, **options):
        write_files(self.top, {"submission_metadata.json": json.dumps(metadata)})
        write_files(self.top / "submission", files)
        done = self.run("run_autograder", **options)
        assert done.returncode == 0, done.stderr
        return json.loads((self.top / "results" / "results.json").read_text())


@pytest.fixture
def gradescope():
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Gradescope(Path(folder))


def test_a_submission_is_graded_and_lateness_is_mentioned(course, gradescope):
    result = gradescope.upload(add_plain(course, TESTS)).grade({"answer.c": RIGHT})
    assert result["score"] == 3 and result["extra_data"]["isolation"] == "sandbox"
    assert [test["visibility"] for test in result["tests"]] == ["visible", "after_published"]
    assert "2 h 30 min after the due time" in result["output"]
    extended = {**METADATA, "users": [{"assignment": {"due_date": "2026-11-02T00:00:00Z"}}]}
    result = gradescope.grade({"answer.c": WRONG}, extended)
    assert (result["score"], result["extra_data"]["seconds_late"]) == (0, 0)


@pytest.mark.parametrize("broken", ["source/course/testcases/task/tests.yaml", "pargrade"])
def test_our_fault_is_never_a_zero(course, gradescope, broken):
    gradescope.upload(add_plain(course, TESTS))
    (gradescope.top / broken).unlink()
    result = gradescope.grade({"answer.c": RIGHT}, metadata=[])
    assert "score" not in result and "tests" not in result
    assert "not a zero" in result["output"]


@as_root
def test_without_namespaces_the_secrets_and_the_result_are_out_of_reach(course, gradescope):
    top = gradescope.upload(add_plain(course, TESTS)).top
    paths = {
        f"{top}/source/course/reference/task/answer.c": "r",
        f"{top}/source/course/testcases/task/tests.yaml": "r",
        f"{top}/submission_metadata.json": "r",
        f"{top}/results/results.json": "a",
        "own-file": "w",
    }
    tries = "".join(
        f'putchar(fopen("{path}", "{mode}") ? 89 : 78);' for path, mode in paths.items()
    )
    result = gradescope.grade(
        {"answer.c": f"int twice(int n) {{ {tries} exit(0); }}"}, namespaces=False
    )
    assert result["extra_data"]["isolation"] == "users"
    assert "NNNNY" in result["tests"][0]["output"]
    assert all(Path(path).exists() for path in paths if path != "own-file")
    included = gradescope.grade({"answer.c": f'#include "{next(iter(paths))}"\n'}, namespaces=False)
    assert included["score"] == 0 and "Permission denied" in included["output"]
    assert gradescope.grade({"answer.c": RIGHT}, namespaces=False)["score"] == 3


@as_root
def test_without_namespaces_each_run_is_another_user_and_mpi_works(course, gradescope):
    program = "#include <unistd.h>\n" + mpi_program('if (!rank) printf("user%d\\n", getuid());')
    tests = [{"name": "who", "ranks": [2, 3], "expect": {"table": "none.txt"}}]
    reference = {"main.c": mpi_program('if (!rank) puts("x");')}
    course.add_task(WHOLE_MPI_PROGRAM, tests, testcases={"none.txt": "x"}, reference=reference)
    result = gradescope.upload(course).grade({"main.c": program}, namespaces=False)
    users = {int(test["output"].split("user")[1][:5]) for test in result["tests"]}
    assert len(users) == 2 and min(users) >= 20000


def test_an_autograder_that_could_not_grade_is_refused(course):
    add_plain(course, language="cuda")
    assert "lets grades come from" in course.run("autograder", "task", "-o", "a.zip").errors
    assert "takes a zip" in course.run("autograder", "task", "-o", "a.tar").errors


def test_the_source_that_goes_to_students_holds_no_task(course):
    kit = make_kit(add_plain(course), "--ci", "github", "--ci", "gitlab")
    files = contents(kit)
    for workflow in (".github/workflows/pargrade.yml", ".gitlab-ci.yml"):
        assert b"# Isolation: " in files[workflow]
    source = contents(kit / "task.pargrade" / "pargrade.tar.gz")
    assert "pargrade/grader/cli/main.c" in source
    for part in ("reference", "testcases", "scaffolds", "templates"):
        assert [name for name in source if name.startswith(f"pargrade/{part}/")] == [
            f"pargrade/{part}/.keep"
        ]
    assert holding(files, "@PACKAGES@") == []


@pytest.mark.slow
def test_setup_builds_pargrade_from_the_bundle(course, gradescope):
    gradescope.upload(add_plain(course, TESTS), built=False)
    done = gradescope.run("source/setup.sh")
    assert done.returncode == 0 and "task: reference" in done.stdout, done.stderr
    assert gradescope.grade({"answer.c": RIGHT})["score"] == 3
    kit = write_files(make_kit(course, "--ci", "gitlab"), {"answer.c": RIGHT})
    (kit / ".pargrade").mkdir()
    (kit / ".pargrade" / "installed").symlink_to(gradescope.top / "pargrade")
    script = (kit / ".gitlab-ci.yml").read_text().split("script:\n")[1].replace("    - ", "")
    assert shell(f"set -e\n{script}", cwd=kit, env=environment()).returncode == 0
