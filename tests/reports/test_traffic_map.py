"""Collectives in the map of traffic."""

import re

from classroom import Classroom
from sample_classes import body, enrol, report

# Arguments that matter only at the root, or not with MPI_IN_PLACE, are unusable elsewhere.
PROGRAM = """#include <mpi.h>
#include <stddef.h>
int main(void) {
    static char in[900], out[900];
    int rank, counts[] = {0, 10, 20}, ones[] = {1, 1, 1}, at[] = {0, 100, 200};
    MPI_Datatype bytes[] = {MPI_BYTE, MPI_BYTE, MPI_BYTE}, none = MPI_DATATYPE_NULL;
    MPI_Comm all = MPI_COMM_WORLD, turned;
    MPI_Request request;
    MPI_Init(NULL, NULL);
    MPI_Comm_rank(all, &rank);
    MPI_Comm_split(all, 0, -rank, &turned);
    MPI_Scatterv(out, rank ? NULL : counts, at, rank ? none : MPI_BYTE, in, 10 * rank, MPI_BYTE,
                 0, all);
    MPI_Igather(out, 25, MPI_INT, in, 25, MPI_INT, 0, turned, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    MPI_Allgatherv(MPI_IN_PLACE, 7, none, in, (int[]){2, 0, 4}, at, MPI_BYTE, all);
    MPI_Alltoallw(out, ones, at, bytes, in, ones, at, bytes, all);
    return MPI_Finalize();
}
"""


def test_collectives_are_in_the_map_but_are_no_messages_to_the_rules(tmp_path):
    room = Classroom(tmp_path)
    room.add_task(
        {"language": "c", "uses": ["mpi"], "submit": "a.c", "timeout": 120},
        [{"name": "t", "ranks": 3, "traffic": {"max_messages": 0, "max_bytes": 0}}],
    )
    enrol(room, "ann", {"a.c": PROGRAM})
    room.grade()
    assert room.column("verdict") == {"ann": "passed"}, room.column("message")
    flows = re.findall(r"<title>(\d) to (\d): (\d+) ", body(report(room) / "students/ann.html"))
    assert {source + target: int(size) for source, target, size in flows} == {
        "01": 10 + 2 + 1,
        "02": 20 + 100 + 2 + 1,
        "10": 1,
        "12": 100 + 1,
        "20": 4 + 1,
        "21": 4 + 1,
    }
