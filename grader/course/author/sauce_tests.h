// The tests of a SAUCE page as tests.yaml and its files. Private to this module.
#ifndef AUTHOR_SAUCE_TESTS_H
#define AUTHOR_SAUCE_TESTS_H

#include "author/sauce_page.h"
#include "author/sketch.h"

// Each list of `counts` is empty, has one count for all tests, or one for each.
bool sauce_add_tests(Draft *draft, const SaucePage *page, const Counts *counts, Error *error);
// "10s" for "10.0 seconds"; `out` stays as it is if the page lacks the field.
bool sauce_timeout(const char **out, Arena *arena, const SaucePage *page, const SauceField *field,
                   Error *error);

#endif
