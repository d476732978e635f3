// Right programs that a launch setting could break. The argument names one; rank 0 prints "ok".
#include <assert.h>
#include <mpi.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define WORLD MPI_COMM_WORLD
static int rank, size, next, previous;

static void many_gets(void) {
    enum { COUNT = 300000 };
    int *own = malloc(COUNT * sizeof *own), *got = malloc(COUNT * sizeof *got);
    for (int i = 0; i < COUNT; i++)
        own[i] = i + rank;
    MPI_Win window;
    MPI_Win_create(own, COUNT * sizeof *own, sizeof *own, MPI_INFO_NULL, WORLD, &window);
    MPI_Win_fence(0, window);
    for (int i = 0; i < COUNT; i++)
        MPI_Get(&got[i], 1, MPI_INT, next, i, 1, MPI_INT, window);
    MPI_Win_fence(0, window);
    assert(got[COUNT - 1] == COUNT - 1 + next);
    MPI_Win_free(&window);
}

static void count_in(MPI_Win window, MPI_Aint place) {
    int one = 1, before, nobody = -1;
    MPI_Barrier(WORLD);
    MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
    MPI_Fetch_and_op(&one, &before, MPI_INT, 0, place, MPI_SUM, window);
    MPI_Accumulate(&one, 1, MPI_INT, 0, place, 1, MPI_INT, MPI_SUM, window);
    MPI_Win_unlock(0, window);
    MPI_Barrier(WORLD);
    MPI_Win_lock_all(0, window);
    MPI_Compare_and_swap(&one, &nobody, &before, MPI_INT, 0, place, window);
    MPI_Win_unlock_all(window);
    assert(before == 2 * size);
    MPI_Win_free(&window);
}

static void created(void) {
    int counter = 0;
    MPI_Win window;
    MPI_Win_create(&counter, sizeof counter, 1, MPI_INFO_NULL, WORLD, &window);
    count_in(window, 0);
}

static void allocated(void) {
    int *counter;
    MPI_Win window;
    MPI_Win_allocate(sizeof *counter, 1, MPI_INFO_NULL, WORLD, &counter, &window);
    *counter = 0;
    count_in(window, 0);
}

static void dynamic(void) {
    int counter = 0;
    MPI_Aint place;
    MPI_Win window;
    MPI_Win_create_dynamic(MPI_INFO_NULL, WORLD, &window);
    MPI_Win_attach(window, &counter, sizeof counter);
    MPI_Get_address(&counter, &place);
    MPI_Bcast(&place, 1, MPI_AINT, 0, WORLD);
    count_in(window, place);
}

static void shared(void) {
    MPI_Comm node;
    MPI_Win window;
    MPI_Aint bytes;
    int *own, *other, unit, together;
    MPI_Comm_split_type(WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    MPI_Comm_size(node, &together);
    MPI_Win_allocate_shared(64 << 20, 1, MPI_INFO_NULL, node, &own, &window);
    MPI_Win_shared_query(window, next, &bytes, &unit, &other);
    *own = rank;
    MPI_Win_fence(0, window);
    assert(together == size && *other == next);
    MPI_Win_free(&window);
}

static void files(void) {
    MPI_File file;
    int got;
    assert(!MPI_File_open(WORLD, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file));
    assert(!MPI_File_write_ordered(file, &rank, 1, MPI_INT, MPI_STATUS_IGNORE));
    MPI_File_sync(file);
    MPI_Barrier(WORLD);
    assert(!MPI_File_read_at_all(file, next * sizeof got, &got, 1, MPI_INT, MPI_STATUS_IGNORE));
    assert(got == next && !MPI_File_close(&file));
}

static void large(void) {
    enum { BYTES = 32 << 20 };
    char *out = memset(malloc(BYTES), rank, BYTES), *in = malloc(BYTES);
    MPI_Sendrecv(out, BYTES, MPI_CHAR, next, 0, in, BYTES, MPI_CHAR, previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
    assert(in[BYTES - 1] == previous);
    MPI_Alltoall(out, BYTES / size, MPI_CHAR, in, BYTES / size, MPI_CHAR, WORLD);
    assert(in[0] == 0);
}

static void *pass_on(void *tag) {
    for (int i = 0, got; i < 200; i++) {
        MPI_Sendrecv(&i, 1, MPI_INT, next, (int)(long)tag, &got, 1, MPI_INT, previous,
                     (int)(long)tag, WORLD, MPI_STATUS_IGNORE);
        assert(got == i);
    }
    return NULL;
}

static void threads(void) {
    pthread_t all[10];
    for (long i = 0; i < 10; i++)
        pthread_create(&all[i], NULL, pass_on, (void *)i);
    for (int i = 0; i < 10; i++)
        pthread_join(all[i], NULL);
}

static void ports(void) {
    MPI_Comm half, others, all;
    char port[MPI_MAX_PORT_NAME] = "";
    MPI_Comm_split(WORLD, rank > 0, 0, &half);
    if (!rank)
        MPI_Open_port(MPI_INFO_NULL, port);
    MPI_Bcast(port, sizeof port, MPI_CHAR, 0, WORLD);
    (rank ? MPI_Comm_connect : MPI_Comm_accept)(port, MPI_INFO_NULL, 0, half, &others);
    MPI_Intercomm_merge(others, rank > 0, &all);
    MPI_Barrier(all);
    MPI_Comm_free(&all);
    MPI_Comm_disconnect(&others);
}

static void neighbours(void) {
    MPI_Comm ring;
    MPI_Request request;
    int got[2], own;
    MPI_Cart_create(WORLD, 1, &size, &(int){1}, 1, &ring);
    MPI_Comm_rank(ring, &own);
    MPI_Ineighbor_allgather(&own, 1, MPI_INT, got, 1, MPI_INT, ring, &request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    assert(got[1] == (own + 1) % size);
}

int main(int argc, char **argv) {
    int level = strcmp(argv[2], "multiple") ? MPI_THREAD_SINGLE : MPI_THREAD_MULTIPLE, provided;
    MPI_Init_thread(&argc, &argv, level, &provided);
    assert(provided >= level);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    next = (rank + 1) % size, previous = (rank + size - 1) % size;
#define TRY(name) (!strcmp(argv[1], #name) && (name(), 1))
    if ((TRY(many_gets) || TRY(created) || TRY(allocated) || TRY(dynamic) || TRY(shared) || TRY(files) ||
         TRY(large) || TRY(threads) || TRY(ports) || TRY(neighbours)) &&
        !rank)
        puts("ok");
    MPI_Finalize();
}
