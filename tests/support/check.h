// What every unit test includes, after the headers that it tests.
#ifndef TESTS_CHECK_H
#define TESTS_CHECK_H

#include "base/error.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

// cmocka has a macro of the same name.
#undef fail
#include <cmocka.h>

// Gives each test a scratch folder and an arena, both of which end with it.
typedef struct {
    Arena arena;
    Error error;
    char *folder;
} Scratch;

int scratch_set_up(void **state);
int scratch_tear_down(void **state);
#define SCRATCH_TEST(function)                                                                     \
    cmocka_unit_test_setup_teardown(function, scratch_set_up, scratch_tear_down)

// Writes a file under the scratch folder and returns its path.
const char *scratch_write(Scratch *scratch, const char *name, const char *text);

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains((text), (part), __FILE__, __LINE__)

void check_succeeded(bool succeeded, const Error *error, const char *file, int line);
#define assert_ok(call, error) check_succeeded((call), (error), __FILE__, __LINE__)

#endif
