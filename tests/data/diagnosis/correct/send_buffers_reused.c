// ranks: 2
// expect: passed
// also: openmpi5
#include "suite.h"

static double large[4096];

static void receive(int count, MPI_Datatype type) {
    static double room[4096];
    MPI_Recv(room, count, type, left, 0, WORLD, IGNORE);
}

// Small sends end at once and share one handle, so the probe cannot tell these two apart.
static void swap_the_requests(void) {
    MPI_Request requests[2];
    MPI_Isend(&x, 1, MPI_INT, right, 0, WORLD, &requests[0]);
    MPI_Isend(&y, 1, MPI_INT, right, 0, WORLD, &requests[1]);
    receive(1, MPI_INT);
    receive(1, MPI_INT);
    MPI_Request first = requests[0];
    requests[0] = requests[1];
    requests[1] = first;
    MPI_Wait(&requests[0], IGNORE);
    y++;
    MPI_Wait(&requests[1], IGNORE);
}

static void write_into_a_gap(void) {
    MPI_Request request;
    MPI_Datatype every_other;
    MPI_Type_vector(1000, 1, 2, MPI_DOUBLE, &every_other);
    MPI_Type_commit(&every_other);
    MPI_Isend(large, 1, every_other, right, 0, WORLD, &request);
    large[1]++;
    receive(1000, MPI_DOUBLE);
    MPI_Wait(&request, IGNORE);
    MPI_Type_free(&every_other);
}

static void ask_whether_it_is_over(void) {
    MPI_Request request;
    MPI_Isend(large, 4096, MPI_DOUBLE, right, 0, WORLD, &request);
    receive(4096, MPI_DOUBLE);
    for (int over = 0; !over;)
        MPI_Request_get_status(request, &over, IGNORE);
    large[0]++;
    MPI_Wait(&request, IGNORE);
}

int main(void) {
    start();
    for (int round = 0; round < 20; round++) {
        swap_the_requests();
        write_into_a_gap();
        ask_whether_it_is_over();
    }
    return finish();
}
