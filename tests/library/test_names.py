"""What a foot defines for itself is not in the way of an answer's own names."""

import re

import pytest
from bundled import reference_of, tasks_in
from courses import SOURCE
from gpu_tasks import NO_GPU

FUNCTION = re.compile(r"^(?!#|//)\S[^=;(\n]*?\b([a-z]\w*)\(", re.M)


def private_functions(task):
    [head], [foot] = (SOURCE.glob(f"scaffolds/{task}/{part}.*") for part in ("head", "foot"))
    names = set(FUNCTION.findall(foot.read_text())) - {"main", "operator"}
    return sorted(names - set(FUNCTION.findall(head.read_text())))


@pytest.mark.parametrize("task", tasks_in("c"))
def test_a_foot_in_c_prefixes_its_functions(task):
    names = private_functions(task)
    assert names and not [name for name in names if not name.startswith("scaffold_")]


# An unqualified call also looks where its arguments' types are declared, and would choose these.
@pytest.mark.slow
@pytest.mark.parametrize("task", [t for t in tasks_in("c++", "cuda") if private_functions(t)])
def test_a_foot_with_a_namespace_never_calls_the_answers_namesakes(course, task):
    reference = reference_of(task)
    answer = reference.read_text() + "".join(
        f"template <class... T> void {name}(T &&...) = delete;\n"
        for name in private_functions(task)
    )
    first_test = re.search(
        r"^- name: (\S+)", (SOURCE / "testcases" / task / "tests.yaml").read_text(), re.M
    )[1]
    result = course.add_bundled(task).test(
        {reference.name: answer}, "--only", first_test, task=task, env=NO_GPU
    )
    assert result["runs"][0]["verdict"] == "passed", result["message"]
