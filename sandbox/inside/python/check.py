"""Usage: check.py FILE...

Stands in for a compiler: reports syntax errors and warnings in GCC's form, and runs nothing.
"""

import re
import sys
import warnings


def report(path: str, error: SyntaxError) -> None:
    # A line that the message names needs its file, for the grader to find out whose it is.
    cause = re.sub(r"\b(?:on|at) line (\d+)", lambda found: f"at {path}:{found[1]}", error.msg)
    print(f"{path}:{error.lineno or 1}: error: {type(error).__name__}: {cause}", file=sys.stderr)
    lines = (error.text or "").splitlines()
    if lines:
        shown = lines[0].lstrip()
        column = max((error.offset or 0) - 1 - (len(lines[0]) - len(shown)), 0)
        print(f"    {shown}\n    {' ' * column}^", file=sys.stderr)


def check(path: str) -> bool:
    with open(path, "rb") as file, warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("always")
        try:
            compile(file.read(), path, "exec", dont_inherit=True)
        except SyntaxError as error:
            report(path, error)
            return False
        except (ValueError, RecursionError, MemoryError) as error:
            print(f"{path}: error: {type(error).__name__}: {error}", file=sys.stderr)
            return False
    for warning in warned:
        print(f"{path}:{warning.lineno}: warning: {warning.message}", file=sys.stderr)
    return True


if __name__ == "__main__":
    sys.exit(not all([check(path) for path in sys.argv[1:]]))
