"""The bundled C and C++ tasks verify."""

import pytest
from bundled import add_untimed, tasks_in
from courses import SOURCE


@pytest.mark.parametrize("task", tasks_in("c", "c++"))
def test_the_task_verifies(course, task):
    outcome = add_untimed(course, task).run("verify", task)
    assert outcome.status == 0, outcome.output
    variants = len(list((SOURCE / "reference" / task / "wrong").iterdir()))
    assert f"{variants + 2} ok, 0 failed, 0 skipped" in outcome.output
