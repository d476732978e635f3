#include "author/sauce_tests.h"

#include "author/arguments.h"
#include "author/words.h"
#include "base/text.h"
#include "base/units.h"

enum { MAX_PRECISION = 15 };

typedef struct {
    Draft *draft;
    const SaucePage *page;
    const SauceFields *own;
    size_t number;
    Buf *yaml;
} Test;

static const SauceField *field_of(const Test *test, SauceLabel label) {
    const SauceField *own = &test->own->fields[label];
    return own->line ? own : &test->page->general.fields[label];
}

static const char *option(const Test *test, SauceLabel label, const char *otherwise) {
    const SauceField *field = field_of(test, label);
    const char *value = field->line ? sauce_value(test->draft->arena, field) : otherwise;
    return string_equal(value, "None") ? "" : value;
}

static bool is_on(const Test *test, SauceLabel label, bool otherwise) {
    return sauce_switch(option(test, label, otherwise ? "on" : "off")) > 0;
}

bool sauce_timeout(const char **out, Arena *arena, const SaucePage *page, const SauceField *field,
                   Error *error) {
    const char *value = sauce_value(arena, field);
    char *number = arena_copy(arena, value, strspn(value, "0123456789.,"));
    Strings unit = words_of(arena, value + strlen(number));
    double seconds;
    if (!field->line || string_equal(value, "None"))
        return true;
    if (strchr(number, ','))
        *strchr(number, ',') = '.';
    if (!parse_number(&seconds, number) || seconds <= 0 ||
        (unit.count && !is_among(unit.items[0], "s second seconds sekunde sekunden")))
        return fail_input(error, "%s:%zu: \"%s\" is not a timeout, such as 10.0 seconds",
                          page->name, field->line, text_shown(arena, value));
    *out = arena_format(arena, "%gs", seconds);
    return true;
}

// Data keeps its own indentation, which a program may read.
static const char *data_of(const Test *test, SauceLabel label) {
    const Strings *lines = &test->own->fields[label].lines;
    size_t start = 0, end = lines->count;
    while (start < end && is_blank(lines->items[start]))
        start++;
    while (start < end && is_blank(lines->items[end - 1]))
        end--;
    return lines_joined(test->draft->arena, lines, start, end);
}

static const char *file_for(const Test *test, SauceLabel label, const char *placeholder,
                            const char *otherwise) {
    const char *name = option(test, label, "");
    return name[0] ? name : strstr(data_of(test, SAUCE_ARGUMENTS), placeholder) ? otherwise : NULL;
}

static bool add_arguments(const Test *test, const char *input, const char *output, Error *error) {
    const char *const pairs[][2] = {{"{infile}", input}, {"{outfile}", output}, {"{path}", "."}};
    Arena *arena = test->draft->arena;
    const char *text = data_of(test, SAUCE_ARGUMENTS);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        size_t done = 0;
        for (const char *found; pairs[i][1] && (found = strstr(text + done, pairs[i][0]));) {
            done = (size_t)(found - text) + strlen(pairs[i][1]);
            text = arena_format(arena, "%.*s%s%s", (int)(found - text), text, pairs[i][1],
                                found + strlen(pairs[i][0]));
        }
    }
    Strings words = {0};
    if (!command_line_split(&words, arena, text))
        return fail_input(error, "%s:%zu: the arguments have a quote that is not closed",
                          test->page->name, test->own->fields[SAUCE_ARGUMENTS].line);
    command_line_write(test->yaml, &words);
    return true;
}

static void add_input(const Test *test, const char *file) {
    Arena *arena = test->draft->arena;
    const char *data = data_of(test, SAUCE_INPUT);
    const char *name = arena_format(arena, "input-%zu.txt", test->number);
    if (!file && (!data[0] || string_equal(data, "None\n")))
        return;
    draft_put(test->draft, "testcases", name, bytes_of(data));
    if (file)
        buf_format(test->yaml, "  files: [{from: %s, to: %s}]\n", name, yaml_scalar(arena, file));
    else
        buf_format(test->yaml, "  stdin: %s\n", name);
}

static void add_comment_prefix(const Test *test, const char *expected) {
    // Dropping a # that the page shows as expected would leave less to check than it seems.
    const char *prefix = option(test, SAUCE_COMMENT_PREFIX, strchr(expected, '#') ? "" : "#");
    if (!prefix[0])
        return;
    buf_add_text(test->yaml, "      ignore_lines: ['^\\s*");
    for (; *prefix; prefix++)
        buf_format(test->yaml, "%s%c",
                   *prefix == '\''                      ? "'"
                   : strchr("\\^$.|?*+()[]{}", *prefix) ? "\\"
                                                        : "",
                   *prefix);
    buf_add_text(test->yaml, "']\n");
}

static bool add_tolerance(const Test *test, Error *error) {
    const char *precision = option(test, SAUCE_PRECISION, "");
    int64_t digits = 0;
    if (precision[0] &&
        (!parse_integer(&digits, precision) || digits < 0 || digits > MAX_PRECISION))
        return fail_input(error, "%s:%zu: the float precision is a number of digits, up to %d",
                          test->page->name, field_of(test, SAUCE_PRECISION)->line, MAX_PRECISION);
    if (!digits)
        return true;
    buf_format(test->yaml, "      tolerance: 1e-%d\n", (int)digits);
    draft_note(test->draft, "A float precision became a tolerance, which is relative beyond 1.");
    return true;
}

static bool add_expectation(const Test *test, const char *file, Error *error) {
    Draft *draft = test->draft;
    const char *name = arena_format(draft->arena, "expected-%zu.txt", test->number);
    const char *expected = data_of(test, SAUCE_OUTPUT);
    const char *separator = option(test, SAUCE_SEPARATOR, "");
    if (expected[0])
        draft_put(draft, "testcases", name, bytes_of(expected));
    else
        draft_note(draft,
                   "The page lacks an expected output. The task cannot be graded until "
                   "`pargrade record %s` has made it from the reference.",
                   draft->task);
    buf_format(test->yaml, "  expect:\n    - table: %s\n", name);
    if (file)
        buf_format(test->yaml, "      file: %s\n", yaml_scalar(draft->arena, file));
    if (is_on(test, SAUCE_IGNORE_CASE, true))
        buf_add_text(test->yaml, "      ignore_case: true\n");
    add_comment_prefix(test, expected);
    if (separator[0])
        buf_format(test->yaml, "      separator: %s\n", yaml_scalar(draft->arena, separator));
    if (is_on(test, SAUCE_PARALLEL_SORT, false))
        buf_add_text(test->yaml, "      group_by_rank: true\n");
    if (is_on(test, SAUCE_SORT, false)) {
        buf_add_text(test->yaml, "      any_order: true\n");
        draft_note(draft, "Sorting became any_order: rows may come in any order, but not cells.");
    }
    return add_tolerance(test, error);
}

static void add_counts(const Test *test, const char *key, const Strings *counts) {
    bool one_each = test->page->tests.count > 1 && counts->count > 1;
    counts_write(test->yaml, key,
                 one_each ? &(Strings){counts->items + test->number - 1, 1, 1} : counts);
}

static bool add_test(const Test *test, const Counts *counts, Error *error) {
    const char *input = file_for(test, SAUCE_INPUT_FILE, "{infile}", "input.txt");
    const char *output = file_for(test, SAUCE_OUTPUT_FILE, "{outfile}", "output.txt");
    const char *timeout = NULL, *visibility = option(test, SAUCE_VISIBILITY, "visible");
    buf_format(test->yaml, "%s- name: test-%zu\n", test->number > 1 ? "\n" : "", test->number);
    add_counts(test, "ranks", &counts->ranks);
    add_counts(test, "threads", &counts->threads);
    if (!sauce_timeout(&timeout, test->draft->arena, test->page, field_of(test, SAUCE_TIMEOUT),
                       error) ||
        !add_arguments(test, input, output, error))
        return false;
    if (timeout)
        buf_format(test->yaml, "  timeout: %s\n", timeout);
    if (!is_among(visibility, "visible Visible sichtbar data_only"))
        buf_add_text(test->yaml, "  hidden: true\n");
    if (is_on(test, SAUCE_IGNORE_STATUS, true))
        buf_add_text(test->yaml, "  exit: any\n");
    add_input(test, input);
    return add_expectation(test, output, error);
}

static bool check_counts(const SaucePage *page, const char *name, const Strings *counts,
                         Error *error) {
    size_t tests = page->tests.count;
    return tests <= 1 || counts->count <= 1 || counts->count == tests ||
           fail_input(error,
                      "%s has %zu tests; give %s one count for all, or one for each in order",
                      page->name, tests, name);
}

bool sauce_add_tests(Draft *draft, const SaucePage *page, const Counts *counts, Error *error) {
    static const SauceFields unknown;
    SCOPED(buf_dispose) Buf yaml = {0};
    if (!check_counts(page, "--ranks", &counts->ranks, error) ||
        !check_counts(page, "--threads", &counts->threads, error))
        return false;
    for (size_t i = 0; i == 0 || i < page->tests.count; i++) {
        Test test = {draft, page, page->tests.count ? &page->tests.items[i] : &unknown, i + 1,
                     &yaml};
        if (!add_test(&test, counts, error))
            return false;
    }
    draft_put(draft, "testcases", "tests.yaml", buf_bytes(&yaml));
    draft_note(
        draft,
        "The page shows %zu test%s; SAUCE may have invisible ones too. Each is worth 1 point.",
        page->tests.count, text_plural(page->tests.count));
    draft_note(draft, "Options that the page does not show are SAUCE's defaults: case, lines that "
                      "start with # and the exit status do not count. Here line breaks do.");
    return true;
}
