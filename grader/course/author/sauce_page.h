// The text of an assignment's page in SAUCE, as it is copied from a browser, by its labels.
#ifndef AUTHOR_SAUCE_PAGE_H
#define AUTHOR_SAUCE_PAGE_H

#include "base/error.h"
#include "base/vec.h"

// In the order of the page.
typedef enum {
    SAUCE_HEAD,
    SAUCE_FOOT,
    SAUCE_START,
    SAUCE_END,
    SAUCE_GENERAL_TIMEOUT,
    SAUCE_OTHER, // of no use here, but it ends the field before it
    SAUCE_ARGUMENTS,
    SAUCE_INPUT,
    SAUCE_OUTPUT,
    // A test's options, which take one line each. Before the first test they are for all.
    SAUCE_TIMEOUT,
    SAUCE_VISIBILITY,
    SAUCE_INPUT_FILE,
    SAUCE_OUTPUT_FILE,
    SAUCE_COMMENT_PREFIX,
    SAUCE_SEPARATOR,
    SAUCE_PRECISION,
    // Those that are on or off.
    SAUCE_IGNORE_CASE,
    SAUCE_IGNORE_STATUS,
    SAUCE_SORT,
    SAUCE_PARALLEL_SORT,
    SAUCE_SPLIT,
    SAUCE_SPLIT_LINES,
    SAUCE_PARSE,
    SAUCE_LABEL_COUNT
} SauceLabel;

typedef struct {
    size_t line; // of its label; 0 if the page has none
    Strings lines;
} SauceField;

typedef struct {
    SauceField fields[SAUCE_LABEL_COUNT];
} SauceFields;

typedef struct {
    const char *name;  // the file as messages show it
    const char *title; // or NULL
    Strings description;
    SauceFields general;
    VEC(SauceFields) tests;
} SaucePage;

// Line ends must be LF.
bool sauce_page_parse(SaucePage *out, Arena *arena, const char *text, const char *name,
                      Error *error);
// The field's first line that is not blank, trimmed; "" if there is none.
const char *sauce_value(Arena *arena, const SauceField *field);
// 1 for on, 0 for off, -1 for any other text.
int sauce_switch(const char *value);

#endif
