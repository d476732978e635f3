#include "common.h"
#include <mpi.h>

enum { SIZE = 1000, JOBS = 20, JOB = 100, STOP = 1 };
#define WORLD MPI_COMM_WORLD
#define IGNORE MPI_STATUS_IGNORE
static int rank, ranks;

static void expect_sum(long mine, long wanted) {
    long sum = 0;
    MPI_Reduce(&mine, &sum, 1, MPI_LONG, MPI_SUM, 0, WORLD);
    assert(rank || sum == wanted);
}

static int next_request(const char *how, MPI_Request *requests, long *results) {
    MPI_Status status;
    int index, flag = 0;
    if (!strcmp(how, "any-source")) {
        MPI_Recv(results, 1, MPI_LONG, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
    } else if (!strcmp(how, "irecv")) {
        MPI_Irecv(results, 1, MPI_LONG, MPI_ANY_SOURCE, 0, WORLD, requests);
        while (!flag) MPI_Test(requests, &flag, &status);
    } else if (!strcmp(how, "waitany")) {
        MPI_Waitany(ranks, requests, &index, &status);
    } else if (!strcmp(how, "test-each")) {
        for (index = 0; !flag; index = (index + 1) % ranks)
            if (requests[index] != MPI_REQUEST_NULL) MPI_Test(&requests[index], &flag, &status);
    } else {
        while (!flag) {
            MPI_Iprobe(MPI_ANY_SOURCE, 0, WORLD, &flag, &status);
            if (!flag && !strcmp(how, "iprobe-sleep")) usleep(100);
        }
        MPI_Recv(results, 1, MPI_LONG, status.MPI_SOURCE, 0, WORLD, IGNORE);
    }
    return status.MPI_SOURCE;
}

// Jobs of uneven sizes go to whoever asks.
static void farm(const char *how) {
    long done = 0, job = 0, wanted = 0, results[ranks];
    MPI_Request requests[ranks];
    MPI_Status status;
    int posts = !strcmp(how, "waitany") || !strcmp(how, "test-each");
    MPI_Bcast(&job, 1, MPI_LONG, 0, WORLD);
    for (int r = 0; r < ranks; r++) {
        requests[r] = MPI_REQUEST_NULL;
        if (!rank && r && posts) MPI_Irecv(&results[r], 1, MPI_LONG, r, 0, WORLD, &requests[r]);
    }
    for (int i = 0, jobs = JOBS * (ranks - 1); !rank && i < jobs + ranks - 1; i++) {
        int worker = next_request(how, requests, results);
        wanted += job = i < jobs ? JOB / 2 + i * 37 % JOB : 0;
        MPI_Send(&job, 1, MPI_LONG, worker, job ? 0 : STOP, WORLD);
        if (job && posts) MPI_Irecv(&results[worker], 1, MPI_LONG, worker, 0, WORLD, &requests[worker]);
    }
    while (rank) {
        MPI_Send(&done, 1, MPI_LONG, 0, 0, WORLD);
        MPI_Recv(&job, 1, MPI_LONG, 0, MPI_ANY_TAG, WORLD, &status);
        if (status.MPI_TAG == STOP) break;
        done += work(job);
    }
    expect_sum(done, wanted);
}

static void shared_counter(void) {
    long *counter, one = 1, job, done = 0;
    MPI_Win window;
    MPI_Win_allocate(sizeof *counter, sizeof *counter, MPI_INFO_NULL, WORLD, &counter, &window);
    *counter = 0;
    MPI_Barrier(WORLD);
    for (;;) {
        MPI_Win_lock(MPI_LOCK_EXCLUSIVE, 0, 0, window);
        MPI_Fetch_and_op(&one, &job, MPI_LONG, 0, 0, MPI_SUM, window);
        MPI_Win_unlock(0, window);
        if (job >= JOBS * ranks) break;
        done += work(JOB);
    }
    MPI_Win_free(&window);
    expect_sum(done, (long)JOBS * ranks * JOB);
}

// Many kinds of call, with even work between them.
static void assortment(void) {
    enum { LARGE = 5000 };
    static int out[LARGE], in[LARGE];
    int left = (rank + ranks - 1) % ranks, right = (rank + 1) % ranks, flag, count;
    MPI_Request requests[2], abort_request;
    MPI_Status status;
    MPI_Message message;
    MPI_Comm half, copy, bridge;
    MPI_File file;
    MPI_Comm_dup(WORLD, &copy);
    MPI_Irecv(&flag, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, copy, &abort_request);
    MPI_Send_init(out, LARGE, MPI_INT, right, 3, WORLD, &requests[0]);
    MPI_Recv_init(in, LARGE, MPI_INT, MPI_ANY_SOURCE, 3, WORLD, &requests[1]);
    for (int step = 0; step < 3; step++) {
        out[0] = rank + step;
        MPI_Startall(2, requests);
        work(SIZE);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        assert(in[0] == left + step);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
    MPI_Sendrecv_replace(in, LARGE, MPI_INT, left, 4, right, 4, WORLD, &status);
    assert(in[0] == rank + 2 && status.MPI_SOURCE == right);
    MPI_Sendrecv(out, 1, MPI_INT, MPI_PROC_NULL, 0, in, 1, MPI_INT, MPI_PROC_NULL, 0, WORLD, IGNORE);
    MPI_Issend(out, 7, MPI_INT, right, 5, WORLD, &requests[0]);
    MPI_Request_free(&requests[0]);
    MPI_Mprobe(MPI_ANY_SOURCE, 5, WORLD, &message, &status);
    MPI_Get_count(&status, MPI_INT, &count);
    assert(count == 7);
    MPI_Mrecv(in, 7, MPI_INT, &message, IGNORE);
    MPI_Comm_split(WORLD, rank % 2, -rank, &half);
    MPI_Iallreduce(&(int){1}, &count, 1, MPI_INT, MPI_SUM, half, &requests[0]);
    work(SIZE);
    MPI_Wait(&requests[0], IGNORE);
    assert(count == ranks / 2);
    MPI_Intercomm_create(half, 0, WORLD, ranks - 1 - rank % 2, 6, &bridge);
    MPI_Allreduce(&(int){1}, &count, 1, MPI_INT, MPI_SUM, bridge);
    MPI_Scan(&(int){1}, &count, 1, MPI_INT, MPI_SUM, WORLD);
    assert(count == rank + 1);
    MPI_File_open(WORLD, "ranks.dat", MPI_MODE_CREATE | MPI_MODE_WRONLY, MPI_INFO_NULL, &file);
    MPI_File_write_at_all(file, rank * 4, &rank, 1, MPI_INT, IGNORE);
    MPI_File_close(&file);
    MPI_Cancel(&abort_request);
    MPI_Wait(&abort_request, &status);
    MPI_Test_cancelled(&status, &flag);
    assert(flag);
    MPI_Comm_free(&bridge);
    MPI_Comm_free(&half);
    MPI_Comm_free(&copy);
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &ranks);
    long value = 0, values[500] = {0};
    MODE("even") expect_sum(work(SIZE), (long)SIZE * ranks);
    MODE("root") expect_sum(rank ? 0 : work(SIZE), SIZE);
    MODE("uneven") work(SIZE * (rank == 2 ? 4 : 1));
    MODE("turns") {
        if (rank) MPI_Recv(&value, 1, MPI_LONG, rank - 1, 0, WORLD, IGNORE);
        value += work(SIZE);
        if (rank + 1 < ranks) MPI_Send(&value, 1, MPI_LONG, rank + 1, 0, WORLD);
    }
    MODE("barriers") for (int turn = 0; turn < ranks; turn++) {
        if (turn == rank) work(SIZE);
        MPI_Barrier(WORLD);
    }
    // The others do not wait for the root of a reduction.
    MODE("overlap") {
        if (!rank) work(SIZE);
        expect_sum(1, ranks);
        if (rank) work(SIZE);
    }
    MODE("farm") farm(argv[2]);
    MODE("counter") shared_counter();
    MODE("assortment") assortment();
    MODE("tiny") for (int i = 0; i < 500; i++) {
        work(1);
        if (rank == 1) MPI_Send(&values[i], 1, MPI_LONG, 0, 0, WORLD); // tiny
        if (rank == 0) MPI_Recv(&values[i], 1, MPI_LONG, 1, 0, WORLD, IGNORE);
    }
    MODE("halo") for (int i = 0; i < 500; i++) {
        work(1);
        MPI_Sendrecv(&value, 1, MPI_LONG, (rank + 1) % ranks, 0, values, 1, MPI_LONG,
                     (rank + ranks - 1) % ranks, 0, WORLD, IGNORE);
    }
    MODE("handmade") for (int step = 0; step < 10; step++) {
        for (int r = 1; !rank && r < ranks; r++)
            MPI_Send(values, 500, MPI_LONG, r, 0, WORLD); // handmade
        if (rank) MPI_Recv(values, 500, MPI_LONG, 0, 0, WORLD, IGNORE);
        work(10);
    }
    // This works only because a broadcast's root does not wait.
    MODE("unsafe") {
        if (rank == 1) MPI_Recv(&value, 1, MPI_LONG, MPI_ANY_SOURCE, 0, WORLD, IGNORE);
        MPI_Bcast(values, 1, MPI_LONG, 0, WORLD);
        if (rank == 0) MPI_Send(&value, 1, MPI_LONG, 1, 0, WORLD);
    }
    MODE("hybrid") {
#pragma omp parallel for schedule(dynamic) reduction(+ : value)
        for (int i = 0; i < 100; i++) value += work(JOB);
        expect_sum(value, 100L * JOB * ranks);
    }
    if (!rank) puts("done");
    MPI_Finalize();
}
