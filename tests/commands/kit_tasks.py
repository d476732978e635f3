"""A task with a secret in every place that can hold one, and ways to look into its kit."""

import subprocess
import tarfile
import zipfile

from courses import pargrade
from tiny_tasks import FRAMED

HEAD = "#include <stdio.h>\n#include <stdlib.h>\nint twice(int n);\n"
FOOT = """int main(int argc, char **argv) {
    FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin;
    for (int n; fscanf(in, "%d", &n) == 1;) printf("%d\\n", twice(n));
    return 0;
}
"""
RIGHT = "int twice(int n) {\n    return n + n;\n}\n"
WRONG = "int twice(int n) {\n    return n + 1;\n}\n"
STARTER = "int twice(int n) { return 0; }\n"
SOLUTION = "// SECRET-solution\nint twice(int n) { return 2 * n; }\n"

GENERATOR = """# SECRET-generator
n=$(($1 % 1000 + $2))
echo "$n" | tee numbers.txt
echo $((2 * n)) >expected/doubled.txt
"""
CHECKER = '[ "$(cat)" = "$(cat "$2")" ] && exit 42 || exit 43\n'

TESTS = """# SECRET-comment
- name: SECRET-hidden-name
  hidden: true
  points: 4
  stdin: SECRET-file.in
  <<: &SECRET-anchor {timeout: 30s}
  expect: {table: SECRET-file.txt}
- name: given # SECRET-remark
  <<: *SECRET-anchor
  stdin: given.in
  expect: [{table: given.txt}, {regex: '^\\d+$'}]
- name: generated
  params: {n: [1, 2]}
  points: 2
  args: [numbers.txt]
  generate: {program: SECRET-gen.sh, args: ["{seed}", "{n}"]}
  expect: [{table: doubled.txt, generated: true}, {reference: text, rank: each}]
- name: checked
  stdin: given.in
  expect: {checker: SECRET-check.sh, answer: reference}
- name: openly-checked
  stdin: given.in
  expect: {checker: open.sh, answer: reference}
- name: fast
  stdin: given.in
  speed: {by: reference, scale: {1000: 100%, 2000: 0%}}
  expect: {reference: true}
- name: SECRET-result-only
  visibility: result
  stdin: SECRET-file.in
  expect: {table: SECRET-file.txt}
"""


def add_plain(course, tests=None, scaffold=None, reference=None, testcases=None, **settings):
    return course.add_task(
        {**FRAMED, **settings},
        tests or [{"name": "given", "stdin": "given.in", "expect": {"table": "given.txt"}}],
        scaffold={
            "head.c": HEAD,
            "foot.c": FOOT,
            "answer.c": STARTER,
            "README.md": "# Twice\n",
            **(scaffold or {}),
        },
        testcases={"given.in": "21\n", "given.txt": "42\n", **(testcases or {})},
        reference={"answer.c": SOLUTION, **(reference or {})},
    )


def add_secretive(course):
    course.add_task({"language": "c", "submit": "SECRET.c"}, [], name="SECRET-other-task")
    add_plain(
        course,
        scaffold={"answer.c~": SOLUTION, ".notes": "SECRET-notes", "public.c": "int helper;\n"},
        reference={"wrong/SECRET.c": WRONG, "helper.c": "int helper; // SECRET-library\n"},
        testcases={
            "SECRET-file.in": "987654\n",
            "SECRET-file.txt": "1975308\n",
            "SECRET-gen.sh": GENERATOR,
            "SECRET-check.sh": "# SECRET-checker\n" + CHECKER,
            "open.sh": CHECKER,
            "unused.txt": "SECRET-unused",
        },
    )
    return course.write(
        {
            "testcases/task/tests.yaml": TESTS,
            "scaffolds/task/task.yaml": "language: mine # SECRET-task-comment\nsubmit: answer.c\n"
            "head: head.c\nfoot: foot.c\nlibrary: helper.c\nkit_library: public.c\n"
            "kit_checkers: open.sh\n",
            "scaffolds/task/head.c": HEAD + '_Static_assert(FROM_COURSE + FROM_TOOLCHAIN, "");\n',
            "course.yaml": "# SECRET-course\ndefaults: {flags: [-DFROM_COURSE]}\n"
            "repo: https://SECRET.example/{id}\ngit: {token_variable: SECRET_TOKEN}\n"
            "tasks: {SECRET-other-task: {due: 2030-01-01}}\n",
            "toolchains/mine.yaml": "extends: [c, shared/ours] # SECRET-toolchain-comment\n",
            "toolchains/shared/ours.yaml": "flags: [-DFROM_TOOLCHAIN]\n",
            "toolchains/SECRET.yaml": "extends: [c]\n",
            "roster.csv": "id,name,repo\n1,SECRET-student,x\n",
        }
    )


def make_kit(course, *flags, task="task", name="kit", **options):
    kit = course.folder / name
    made = course.run("kit", task, "-o", kit, *flags, **options)
    assert made.status == 0, made
    return kit


def self_test(folder, *flags):
    outcome = pargrade("test", "--json", *flags, cwd=folder)
    assert outcome.output, outcome.errors
    return {**outcome.json, "status": outcome.status}


def contents(path):
    """{name: bytes} of a folder or an archive."""
    if path.is_dir():
        return {str(p.relative_to(path)): p.read_bytes() for p in path.rglob("*") if p.is_file()}
    if path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            return {name: archive.read(name) for name in archive.namelist()}
    with tarfile.open(path) as archive:
        return {entry.name: archive.extractfile(entry).read() for entry in archive}


def holding(files, secret):
    return [name for name, data in files.items() if secret.encode() in name.encode() + data]


def shell(line, **options):
    return subprocess.run(
        ["sh", "-c", line], capture_output=True, text=True, timeout=300, **options
    )
