"""`init` and `new`."""

import pytest
from courses import SOURCE, Course, pargrade, write_files

SQUARES = """#include <stdio.h>
#include "lib/scale.h"
// BEGIN STUDENT
static int secret_trick(int n) { return n * n; }
int square(int n) { return secret_trick(n); }
// END STUDENT
int main(int argc, char **argv) {
    int n;
    if (scanf("%d", &n) == 1)
        printf("%s %d\\n", argv[argc - 1], SCALE * square(n));
}
"""

TEAM = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char **argv) {
    int own = 0, all = 0;
    MPI_Init(&argc, &argv);
    /* begin student */
#pragma omp parallel reduction(+ : own)
    own++;
    MPI_Allreduce(&own, &all, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
    /* end student */
    printf("%d\\n", all);
    MPI_Finalize();
}
"""


def program(answer, foot=""):
    return (
        "#include <stdio.h>\n#include <time.h>\nint main(void) {\n"
        f"// BEGIN STUDENT\n{answer}\n// END STUDENT\n{foot}\n}}\n"
    )


def listing(root):
    paths = (path.relative_to(root) for path in root.rglob("*"))
    return sorted(str(path) for path in paths if path.parts[0] != ".pargrade")


@pytest.fixture
def course(tmp_path):
    made = Course(tmp_path)
    assert pargrade("init", made.root, "--timezone", "Europe/Berlin").status == 0
    return made


def cut(course, source, *flags, name="full.c"):
    write_files(course.folder, {name: source})
    return course.run("new", "task", "--solution", course.folder / name, *flags)


def assert_verifies(course, held):
    outcome = course.run("verify")
    assert outcome.status == 0 and f"{held} ok, 0 failed" in outcome.output, outcome


@pytest.mark.parametrize("command", ["init", "new", "record", "import"])
def test_help_has_examples(command):
    assert f"Examples:\n  pargrade {command}" in pargrade(command, "--help").output


def test_the_steps_that_init_suggests_work(tmp_path):
    made = pargrade("init", "my course", cwd=tmp_path, env={"TZ": "Asia/Tokyo"})
    root = tmp_path / "my course"
    assert made.status == 0 and "cd 'my course'\n" in made.output
    assert "\ntimezone: Asia/Tokyo\n" in (root / "course.yaml").read_text()
    assert ".pargrade/" in (root / ".gitignore").read_text().split()
    assert pargrade("new", "first-task", "--template", "c", cwd=root / "scaffolds").status == 0
    answer = (root / "reference/first-task/answer.c").read_text()
    roster = (root / "roster.csv").read_text().replace("Sample One,", "Sample One,one")
    write_files(root, {"one/answer.c": answer, "roster.csv": roster})
    assert pargrade("grade", "first-task", "--roster", "roster.csv", cwd=root).status == 0
    students = pargrade("export", "first-task", "--format", "json", cwd=root).json["students"]
    assert [student["score"] for student in students] == [10, 0]


def test_the_examples_in_course_yaml_are_valid(course):
    path = course.root / "course.yaml"
    lines = path.read_text().splitlines()
    examples = [line[2:] for line in lines if line.startswith("#") and line.endswith(("}", ":"))]
    assert len(examples) == 6
    assert course.run("new", "first-task").status == 0
    path.write_text("\n".join(examples))
    assert course.run("new", "second-task").status == 0


def test_init_overwrites_nothing(tmp_path):
    write_files(tmp_path, {"roster.csv": "mine", ".gitignore": "mine"})
    first = pargrade("init", cwd=tmp_path)
    assert first.status == 0 and "roster.csv was there already" in first.output
    assert (tmp_path / "roster.csv").read_text() == (tmp_path / ".gitignore").read_text() == "mine"
    second = pargrade("init", cwd=tmp_path)
    assert second.status == 2 and "course.yaml exists already" in second.errors


def test_a_failed_init_leaves_nothing(tmp_path):
    slip = pargrade("init", tmp_path / "a", "--timezone", "Europe/Berln")
    assert slip.status == 2 and 'did you mean "Europe/Berlin"' in slip.errors
    write_files(tmp_path, {"reference": "a file"})
    assert "cannot make the folder" in pargrade("init", tmp_path).errors
    assert listing(tmp_path) == ["reference"]


@pytest.mark.parametrize("template", ["c", "c++", "mpi", "openmp", "cuda"])
def test_templates_verify(course, template):
    flags = [] if template == "mpi" else ["--template", template]
    assert course.run("new", "übung-1", *flags).status == 0
    assert "pargrade test übung-1 " in (course.root / "scaffolds/übung-1/README.md").read_text()
    assert_verifies(course, held=3 if template in ("c", "c++") else 4)


def test_a_bundled_task_is_copied(course):
    made = course.run("new", "train", "--from", "data-parallel")
    assert "students can find it" in made.output and "gpus: {share: true}" in made.output
    for part in ("scaffolds", "testcases", "reference"):
        assert listing(course.root / part / "train") == listing(SOURCE / part / "data-parallel")
    assert "pargrade test train " in (course.root / "scaffolds/train/README.md").read_text()


@pytest.mark.slow
def test_a_bundled_copy_verifies(course):
    assert course.run("new", "pool", "--from", "max-pooling").status == 0
    assert_verifies(course, held=6)


@pytest.mark.parametrize(
    "words, said",
    [
        (["../out"], "cannot be a task's name"),
        ([".hidden"], "cannot be a task's name"),
        ([""], "cannot be a task's name"),
        (["taken"], "reference/taken exists already"),
        (["a", "--template", "rust"], "choose one of c, c++, cuda, mpi, openmp"),
        (["a", "--from", "pooling"], "max-pooling"),
        (["a", "--from", "integral", "--template", "c"], "only one of"),
        (["a", "--ranks", "2"], "--ranks goes with --solution"),
        (["a", "--solution", "absent.c"], "cannot read absent.c"),
        (["a", "--solution", "a.c", "--ranks", "2,x"], "--ranks takes numbers"),
    ],
)
def test_bad_calls_change_nothing(course, words, said):
    course.write({"reference/taken/answer.c": "mine"})
    before = listing(course.root)
    outcome = course.run("new", *words)
    assert outcome.status == 2 and said in outcome.errors
    assert listing(course.root) == before


def test_a_failed_write_is_taken_back(tmp_path):
    course = Course(tmp_path).write({"course.yaml": "", "reference": "a file"})
    assert "cannot make the folder" in course.run("new", "task").errors
    assert listing(course.root) == ["course.yaml", "reference"]


def test_a_solution_saved_on_windows_becomes_a_task(course):
    write_files(course.folder, {"lib/scale.h": "#define SCALE 2\n", "in.txt": "7\n"})
    saved = SQUARES.replace("\n", "\r\n").encode("utf-16")
    made = cut(course, saved, "--stdin", course.folder / "in.txt", "--args", "-v 'a {b}'")
    assert made.status == 0, made
    assert (course.root / "testcases/task/expected.txt").read_text() == "a {b} 98\n"
    public = [path for path in (course.root / "scaffolds").rglob("*") if path.is_file()]
    assert not any("secret_trick" in path.read_text() for path in public)
    assert course.test(course.root / "scaffolds/task/starter.c")["verdict"] == "wrong_answer"
    assert course.test(course.folder / "full.c")["verdict"] == "passed"
    assert_verifies(course, held=2)


def test_each_shape_gets_its_table(course):
    assert cut(course, TEAM, "--ranks", "1,2", "--threads", "3").status == 0
    assert "uses: [mpi, openmp]\n" in (course.root / "scaffolds/task/task.yaml").read_text()
    assert (course.root / "testcases/task/expected-1.txt").read_text() == "3\n"
    assert (course.root / "testcases/task/expected-2.txt").read_text() == "6\n6\n"
    assert_verifies(course, held=2)


@pytest.mark.parametrize("head, language", [("", "c"), ("#include <cmath>\n", "c++")])
def test_a_capital_extension_goes_by_the_code(course, head, language):
    assert cut(course, head + program('puts("7");'), name="FULL.C").status == 0
    assert f"language: {language}\n" in (course.root / "scaffolds/task/task.yaml").read_text()


def test_emulated_output_is_called_so(course):
    made = cut(course, program('puts("7");'), "--emulate", name="full.cu")
    assert made.status == 0 and "emulated on the CPU" in made.output


def test_a_starter_that_passes_is_pointed_out(course):
    assert "starter passes too" in cut(course, program("int unused;", 'puts("7");')).output
    assert_verifies(course, held=2)
    course.write({"scaffolds/task/starter.c": "return 1;"})
    assert "remove starter_verdict" in course.run("verify").output


@pytest.mark.parametrize(
    "source, said",
    [
        ("int a;\n// BEGIN STUDENT\n", "full.c:2: this mark has no"),
        (program("oops;"), "compile error"),
        (program("return 3;"), "runtime error"),
        (program("return 0;"), "prints nothing"),
        (
            program('struct timespec t; clock_gettime(0, &t); printf("%ld", t.tv_nsec);'),
            "is run twice",
        ),
    ],
)
def test_an_unfit_solution_makes_no_task(course, source, said):
    before = listing(course.root)
    outcome = cut(course, source)
    assert outcome.status == 2 and said in outcome.errors, outcome
    assert listing(course.root) == before


def test_a_solution_without_marks_is_a_whole_program(tmp_path):
    whole = "".join(line for line in SQUARES.splitlines(True) if "STUDENT" not in line)
    write_files(tmp_path, {"whole.c": whole, "lib/scale.h": "#define SCALE 1\n", "in.txt": "7\n"})
    course = Course(tmp_path).write({"course.yaml": "{}"})
    words = ["--solution", tmp_path / "whole.c", "--stdin", tmp_path / "in.txt", "--args", "n"]
    made = course.run("new", "task", *words)
    assert made.status == 0 and "whole program" in made.output + made.errors, made
    assert (course.root / "reference/task/answer.c").read_text() == whole
    assert (course.root / "scaffolds/task/starter.c").read_text() == (
        '#include <stdio.h>\n#include "lib/scale.h"\n\n'
        "int main(int argc, char **argv) {\n    // Your code here.\n    return 0;\n}\n"
    )
    assert course.run("verify").status == 0
