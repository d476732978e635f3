"""Usage: finish.py FOLDER ISOLATION < what pargrade printed

Writes FOLDER/results/results.json, with a word on lateness from submission_metadata.json. Without
a result from pargrade, it writes one that has no score.
"""

import json
import sys
from datetime import datetime
from pathlib import Path
from typing import Any, Optional

NOT_GRADED = (
    "Not graded: the autograder did not get to its end. This is not a zero; "
    "please tell the course staff.\n"
)


def read_object(text: bytes) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def time_of(text: str) -> datetime:
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def seconds_late(path: Path) -> Optional[float]:
    """A student's own dates, as after an extension, win. A group has the latest of them."""
    try:
        metadata = read_object(path.read_bytes())
        common = (metadata.get("assignment") or {}).get("due_date")
        dates = [
            (user.get("assignment") or {}).get("due_date") or common
            for user in metadata.get("users") or [{}]
        ]
        due = max(time_of(date) for date in dates)
        return max(0.0, (time_of(metadata["created_at"]) - due).total_seconds())
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as problem:
        print(f"{path} does not say whether this is late: {problem!r}", file=sys.stderr)
        return None


def main(top: Path, isolation: str) -> None:
    result = read_object(sys.stdin.buffer.read())
    late = seconds_late(top / "submission_metadata.json") if result else None
    result = result or {"output": NOT_GRADED, "stdout_visibility": "hidden"}
    if late:
        hours, minutes = divmod(int(-(-late // 60)), 60)
        result["output"] += (
            f"Handed in {hours} h {minutes} min after the due time; "
            "the autograder deducts nothing for that.\n"
        )
    result["extra_data"] = {"isolation": isolation, "seconds_late": late}
    unfinished = top / "results" / "results.part"
    unfinished.write_text(json.dumps(result, indent=2))
    unfinished.replace(top / "results" / "results.json")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
