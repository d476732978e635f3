// A queue on a machine that is made up, with workers whose jobs end when the test says so.
// Jobs are named by one letter, so that a string lists them.
#ifndef TESTS_SCHEDULE_FAKE_H
#define TESTS_SCHEDULE_FAKE_H

#include "schedule/queue.h"

#include "check.h"

enum { CORES = 2, MEMORY = 1000, JOBS = 4, MOST_WORKERS = 32 };

typedef struct Fake Fake;

// An asker that wants one job.
typedef struct Wish {
    char name;
    Job job;            // what it needs of the machine; the rest is filled in
    Scope scope;        // SCOPE_COURSE unless changed
    int faults;         // how often the job fails before it works
    bool contended;     // the job reports a timeout under contention
    struct Wish *child; // is added to the queue in the first step
    struct Wish *next;  // its job is offered for a row with this one's in the first step

    Fake *fake;
    int steps;
    const char *gpus; // the names of those that the job was given
    const char *got;  // "fine", "patient" (if it ran alone), "timeout" or a fault; NULL until done
} Wish;

typedef struct {
    char name; // 0 for a free place
    bool ended;
    Evidence evidence;
} FakeWorker;

struct Fake {
    Scratch *scratch;
    Error error;
    Runner runner;
    Queue queue;
    FakeWorker workers[MOST_WORKERS];
    char performed;     // the name of the latest job
    bool kills_worker;  // the next one dies
    Buf started;        // the names of all jobs, in order
    double waited;      // the seconds that real workers would have been waited for
    bool ends_jobs;     // each wait ends one
    bool cannot_fork;   // no worker starts
    int pending_signal; // is reported once no ended job is left
};

int fake_set_up(void **state);
int fake_tear_down(void **state);
#define FAKE_TEST(function) cmocka_unit_test_setup_teardown(function, fake_set_up, fake_tear_down)

// Like a new call of pargrade in the same course.
void fake_restart(Fake *fake);
// They are named "0", "1", and so on.
void fake_add_gpus(Fake *fake, int count);
// Runs SQL on the course's store.
void fake_alter_store(Fake *fake, const char *script);

Wish *wish_new(Fake *fake, char name, Job needs);
// Also adds it to the queue.
Wish *wish(Fake *fake, char name, Job needs);

void end_jobs(Fake *fake, const char *names);
// Ends these jobs, and takes a turn that must succeed. Returns the jobs that run then, sorted.
const char *turn(Fake *fake, const char *ending);
#define assert_turn(fake, ending, running) assert_string_equal(turn((fake), (ending)), (running))
#define assert_started(fake, names) assert_string_equal(buf_text(&(fake)->started), (names))
#define assert_got(wish, text) assert_string_equal((wish)->got ? (wish)->got : "nothing", (text))

#endif
