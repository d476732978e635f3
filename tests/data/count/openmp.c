#include "common.h"
#include <omp.h>

enum { SIZE = 1000 };

static long split(int depth) {
    long left, right;
    if (!depth) return work(20);
#pragma omp task shared(left)
    left = split(depth - 1);
#pragma omp task shared(right) if (depth > 2)
    right = split(depth - 1);
#pragma omp taskwait
    return left + right;
}

static void add_terms(double *sum, const double *terms, int count) {
    for (int i = 0; i < count; i++)
        *sum += terms[i % 8]; // neighbours
}

int main(int argc, char **argv) {
    const long threads = omp_get_max_threads(), jobs = 40 * threads;
    long sum = 0, next = 0;
    MODE("static") {
#pragma omp parallel for reduction(+ : sum)
        for (long i = 0; i < jobs; i++) sum += work(20);
        assert(sum == 20 * jobs);
    }
    MODE("triangle") {
#pragma omp parallel for
        for (long i = 0; i < jobs; i++) work(100 * i / jobs);
    }
    MODE("dynamic") {
#pragma omp parallel for schedule(dynamic)
        for (long i = 0; i < jobs; i++) work(50 * i / jobs);
    }
    MODE("guided") {
#pragma omp parallel for schedule(guided) reduction(+ : sum)
        for (unsigned long long i = 0; i < (unsigned long long)jobs; i++) sum += work(20);
    }
    MODE("fine") {
#pragma omp parallel for schedule(runtime) reduction(+ : sum)
        for (long i = 0; i < 50000; i++) sum += work(1);
        assert(sum == 50000);
    }
    MODE("short-loops") {
#pragma omp parallel
        for (int round = 0; round < 2000; round++)
#pragma omp for schedule(dynamic)
            for (long i = 0; i < threads; i++)
                for (volatile int step = 0; step < 30; step++) continue;
    }
    MODE("one-chunk") {
#pragma omp parallel for schedule(dynamic, jobs)
        for (long i = 0; i < jobs; i++) work(20);
    }
    MODE("critical") {
#pragma omp parallel for
        for (long i = 0; i < jobs; i++)
#pragma omp critical // everything
            sum += work(20);
    }
    MODE("fine-critical") {
#pragma omp parallel for schedule(dynamic)
        for (long i = 0; i < 50000; i++)
#pragma omp critical(sum)
            sum += work(1);
    }
    MODE("short-critical") {
#pragma omp parallel for
        for (long i = 0; i < 50 * jobs; i++) {
            long part = work(1);
#pragma omp critical
            sum += part;
        }
        assert(sum == 50 * jobs);
    }
    MODE("ordered") {
#pragma omp parallel for ordered schedule(static, 1)
        for (long i = 0; i < jobs; i++) {
            work(20);
#pragma omp ordered
            assert(next++ == i);
        }
    }
    MODE("all-ordered") {
#pragma omp parallel for ordered schedule(dynamic)
        for (long i = 0; i < jobs; i++)
#pragma omp ordered
            work(20);
    }
    MODE("atomic-queue") {
#pragma omp parallel
        for (long mine = 0; mine < jobs; work(20))
#pragma omp atomic capture
            mine = ++next;
    }
    MODE("lock-queue") {
        omp_lock_t lock;
        omp_init_lock(&lock);
#pragma omp parallel
        for (long mine = 0; mine < jobs; work(20)) {
            omp_set_lock(&lock);
            mine = ++next;
            omp_unset_lock(&lock);
        }
    }
    MODE("single") {
#pragma omp parallel
        {
            long size;
#pragma omp single copyprivate(size)
            size = work(SIZE);
            assert(size == SIZE);
        }
    }
    MODE("sections") {
#pragma omp parallel sections
        {
            work(SIZE);
#pragma omp section
            work(SIZE + 1);
        }
    }
    MODE("tasks") {
#pragma omp parallel
#pragma omp single
        sum = split(9);
        assert(sum == 20 * 512);
    }
    MODE("taskloop") {
#pragma omp parallel
#pragma omp single
#pragma omp taskloop grainsize(1) reduction(+ : sum)
        for (long i = 0; i < jobs; i++) sum += work(50);
        assert(sum == 50 * jobs);
    }
    MODE("tasks-with-lock") {
#pragma omp parallel
#pragma omp single
        for (long i = 0; i < 10 * jobs; i++) {
            work(1);
#pragma omp task
            {
                work(50);
#pragma omp critical
                sum += work(1);
            }
        }
        assert(sum == 10 * jobs);
    }
    MODE("task-chain") {
#pragma omp parallel
#pragma omp single
        for (long i = 0; i < jobs; i++)
#pragma omp task depend(inout : sum)
            sum += work(20);
        assert(sum == 20 * jobs);
    }
    MODE("nested") {
        omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel num_threads(threads / 2)
        work(SIZE);
    }
    MODE("serial-start") {
        volatile double total = 0;
        for (long i = 0; i < 1000 * SIZE; i++) total += 1.0 / (i + 1); // alone
#pragma omp parallel
        work(SIZE);
    }
    MODE("sums") {
        static double terms[8], sums[64 * 16];
        const int stride = atoi(argv[2]);
        void (*volatile add)(double *, const double *, int) = add_terms;
#pragma omp parallel
        add(&sums[stride * omp_get_thread_num()], terms, 500000);
    }
    puts("done");
}
