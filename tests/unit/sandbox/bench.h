// A workbench for sandbox tests, which run once for each way of holding the limits and each user.
#ifndef TESTS_SANDBOX_BENCH_H
#define TESTS_SANDBOX_BENCH_H

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "sandbox/sandbox.h"

#include "check.h"

typedef struct {
    Scratch *scratch;
    Arena *arena;
    Error *error;
    SandboxPolicy policy;   // may be changed until the box is first used
    SandboxCommand command; // all but its argv is used for each run
    Sandbox *box;
    SandboxOutcome outcome; // of the last run
} Bench;

int bench_set_up(void **state);
int bench_tear_down(void **state);
#define BENCH_TEST(function)                                                                       \
    cmocka_unit_test_setup_teardown(function, bench_set_up, bench_tear_down)

// Runs the tests with the machine's best limiter, with the watchdog, and, if `also_unsandboxed`,
// without isolation. Under root, all of that is done again as an ordinary user.
int bench_main(const struct CMUnitTest *tests, size_t count, bool also_unsandboxed);

Sandbox *bench_box(Bench *bench);
void bench_lend(Bench *bench, const char *name, const char *path);
// Runs a shell script, in which $M is tests/data/misbehaving/misbehave.c.
bool bench_try(Bench *bench, const char *script);
SandboxEnding bench_run(Bench *bench, const char *script);
// What a script prints that must succeed.
const char *bench_output(Bench *bench, const char *script);
// The message of a box that must fail to start.
const char *bench_refusal(Bench *bench);

#endif
