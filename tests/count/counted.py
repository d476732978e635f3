"""Counts the modes of the programs in tests/data/count."""

from courses import SOURCE

PROGRAMS = SOURCE / "tests/data/count"
MARKED = {"speed": {"by": "counted", "scale": {"0.01": "0%", "0.02": "100%"}}}


def count_modes(course, file, uses, modes, **shape):
    """The runs by mode. `modes` are the program's arguments, or map those to more settings."""
    settings = modes if isinstance(modes, dict) else dict.fromkeys(modes, {})
    tests = [
        {
            "name": mode.replace(" ", "-").strip("_"),
            "args": mode.split(),
            "expect": [{"regex": "^done$"}],
            **shape,
            **more,
        }
        for mode, more in settings.items()
    ]
    task = {
        "language": "c++" if file.endswith(".cpp") else "c",
        "uses": uses,
        "submit": [file, "common.h"],
        "link_flags": ["-pthread"],
        "timeout": "20s",
    }
    course.add_task(task, tests)
    result = course.test({name: (PROGRAMS / name).read_text() for name in (file, "common.h")})
    assert len(result["runs"]) == len(settings), result["message"]
    return dict(zip(settings, result["runs"]))


def assert_parallelism(run, least, most):
    assert run["verdict"] == "passed", run["message"]
    assert least <= run["parallelism"] <= most, run


def kinds(run):
    assert run["verdict"] == "passed" and run["work"], run
    return [advice["kind"] for advice in run.get("advice", [])]


def line_with(file, text):
    lines = (PROGRAMS / file).read_text().splitlines()
    return f"{file}:{1 + next(i for i, line in enumerate(lines) if text in line)}"


def places(run):
    return [(advice["kind"], advice["where"]) for advice in run["advice"]]
