"""A student's macro may have the name of one of the foot's own constants."""

from tiny_tasks import FRAMED, HEAD, PRINTS_42

FOOT = """enum { FIRST = 1 };
int main(void) {
    const int THREADS = 16, STEPS = 4;
    printf("%d\\n", CHOSEN == 7 ? twice(FIRST + THREADS + STEPS) : 0);
}
"""
ANSWER = """#define FIRST 5
#define THREADS 64
#define STEPS 32
#define CHOSEN 7
int twice(int n) { return n * THREADS / STEPS; }
"""


def test_the_foot_keeps_its_constants_and_sees_other_macros(course):
    course.add_task(FRAMED, PRINTS_42, scaffold={"head.c": HEAD, "foot.c": FOOT})
    result = course.test({"answer.c": ANSWER})
    assert result["verdict"] == "passed", result["message"]
