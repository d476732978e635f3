"""The JSON Schemas accept what pargrade accepts, and know the same keys."""

import json
import re

import jsonschema
import pytest
import yaml
from classroom import TASK, TESTS, Classroom
from courses import SOURCE

FOLDER = SOURCE / "packaging/schemas"
SCHEMAS = {path.name: json.loads(path.read_text()) for path in FOLDER.glob("*.json")}


class EditorsLoader(yaml.SafeLoader):
    """Editors read YAML 1.2, in which a date is text."""


EditorsLoader.add_constructor("tag:yaml.org,2002:timestamp", EditorsLoader.construct_yaml_str)


def faults(kind, text):
    schema = SCHEMAS[f"{kind}.schema.json"]
    jsonschema.Draft7Validator.check_schema(schema)
    resolver = jsonschema.RefResolver((FOLDER / f"{kind}.schema.json").as_uri(), schema)
    validator = jsonschema.Draft7Validator(schema, resolver=resolver)
    return [fault.message for fault in validator.iter_errors(yaml.load(text, EditorsLoader))]


@pytest.mark.parametrize(
    "kind, pattern", [("task", "scaffolds/*/task.yaml"), ("tests", "testcases/*/tests.yaml")]
)
def test_the_bundled_files_are_valid(kind, pattern):
    found = {path: faults(kind, path.read_text()) for path in SOURCE.glob(pattern)}
    assert len(found) > 5 and not {path: texts for path, texts in found.items() if texts}


def test_the_manuals_course_files_are_valid():
    pages = "".join(page.read_text() for page in SOURCE.glob("docs/*.md"))
    blocks = re.findall(r"```yaml\n((?:timezone|tasks|totals|quota|oidc|lti):.*?)```", pages, re.S)
    assert len(blocks) > 3 and not [fault for text in blocks for fault in faults("course", text)]


@pytest.mark.parametrize(
    "kind, text",
    [
        ("task", "{language: c}"),
        ("task", "{language: c, submit: a.c, memory: 512}"),
        ("tests", "[{name: a, expect: [{table: a.txt, tolerence: 1}]}]"),
        ("tests", "[{name: a, ranks: [2, 0]}]"),
        ("course", "{tasks: {a: {attempts: first}}}"),
        ("course", "{quota: {trials: 20 an hour}}"),
    ],
)
def test_mistakes_are_found(kind, text):
    assert faults(kind, text)


ODD = {"zzzzzzzzzzzz": 1}
SECTIONS = [
    ("course", "", ODD),
    *(("course", f"properties/{key}", {key: ODD}) for key in ("defaults", "slurm", "git", "gpus")),
    *(("course", f"properties/{key}", {key: ODD}) for key in ("oidc", "lti")),
    ("course", "definitions/late", {"late": ODD}),
    ("course", "definitions/quota", {"quota": ODD}),
    ("course", "properties/tasks/additionalProperties", {"tasks": {"task": ODD}}),
    ("task", "", ODD),
    ("task", "properties/build", {"build": ODD}),
    ("tests", "items", ODD),
    ("tests", "items/properties/speed", {"speed": ODD}),
    ("tests", "items/properties/traffic", {"traffic": ODD}),
    ("tests", "definitions/expectation", {"expect": ODD}),
    ("tests", "definitions/plot", {"plots": ODD}),
]


@pytest.mark.parametrize("kind, path, odd", SECTIONS, ids=[f"{k}:{p}" for k, p, _ in SECTIONS])
def test_each_section_has_the_keys_that_pargrade_lists(tmp_path, kind, path, odd):
    room = Classroom(tmp_path)
    task = {**TASK, "uses": ["mpi"], **(odd if kind == "task" else {})}
    room.add_task(task, [{**TESTS[0], **(odd if kind == "tests" else {})}])
    room.configure(**(odd if kind == "course" else {}))
    message = room.run("verify", "task").errors.splitlines()[0]
    listed = set(message.split("the choices are: ")[1].split(", "))
    section = SCHEMAS[f"{kind}.schema.json"]
    for step in filter(None, path.split("/")):
        section = section[step]
    assert listed == set(section["properties"])
