// The items under a test's `expect`.
#include "base/fs.h"
#include "base/text.h"
#include "base/units.h"
#include "course/diagnose.h"
#include "course/keys.h"
#include "course/loader.h"

enum { MAX_EXPECTED_SIZE = 64 * MIB, MAX_TOLERANCE = 1000000000 };

#define ANY_KIND "file", "stream", "rank"
#define BY_LINES ANY_KIND, "ignore_case", "ignore_lines", "group_by_rank"
#define BY_CELLS BY_LINES, "any_order", "tolerance", "separator", "partial"

typedef struct {
    const char *key;
    ExpectationOrigin origin;
    MatchKind kind;
    const char *const *options;
} Form;

static const Form FORMS[] = {
    {"table", EXPECT_GIVEN, MATCH_TABLE, KEYS(BY_CELLS, "generated")},
    {"text", EXPECT_GIVEN, MATCH_TEXT, KEYS(BY_LINES, "any_order", "generated")},
    {"regex", EXPECT_GIVEN, MATCH_REGEX, KEYS(BY_LINES)},
    {"not_regex", EXPECT_GIVEN, MATCH_NOT_REGEX, KEYS(BY_LINES)},
    {"reference", EXPECT_REFERENCE, MATCH_TABLE, KEYS(BY_CELLS)},
    {"checker", EXPECT_CHECKER, MATCH_TEXT, KEYS(ANY_KIND, "answer", "generated", "partial")},
};
static const Form REFERENCE_TEXT = {"reference", EXPECT_REFERENCE, MATCH_TEXT,
                                    KEYS(BY_LINES, "any_order")};

static bool find_form(const Form **out, const Node *item, Error *error) {
    *out = NULL;
    for (size_t i = 0; i < COUNT_OF(FORMS); i++) {
        const Node *node = node_get(item, FORMS[i].key);
        if (node && *out)
            return fail_at(error, node->key,
                           "\"%s\" and \"%s\" are two expectations; start each with its own \"- \"",
                           (*out)->key, FORMS[i].key);
        if (node)
            *out = FORMS[i].origin == EXPECT_REFERENCE && string_equal(node->text, "text")
                       ? &REFERENCE_TEXT
                       : &FORMS[i];
    }
    return *out || fail_at(error, item,
                           "an expectation needs one of table, text, regex, not_regex, "
                           "reference or checker; options go in the same item");
}

static bool check_options(const Form *form, const Node *item, Error *error) {
    VEC_EACH (value, &item->items) {
        const char *key = (*value)->name;
        if (node_get(item, key) && !string_equal(key, form->key) &&
            !names_contain(form->options, key))
            return fail_at(error, (*value)->key, "\"%s\" has no meaning for \"%s%s\"", key,
                           form->key, form == &REFERENCE_TEXT ? ": text" : "");
    }
    return true;
}

static bool read_pattern(const char **out, const Scope *scope, const Node *node, Error *error) {
    if (node->kind == NODE_LIST)
        return fail_at(error, node, "this reads as a list; put the pattern in single quotes");
    if (!fill(out, scope, node, FILL_PATTERN, error) || !diagnose_pattern(node, error))
        return false;
    if (!**out)
        return fail_at(error, node, "an empty pattern is found everywhere");
    MatchPlace place;
    return match_validate(&place, MATCH_REGEX, bytes_of(*out), &(MatchOptions){0}, error) ||
           fail_at(error, node, "%s", error_text(error));
}

static bool read_separator(const char **out, const Node *node, Error *error) {
    if (!node)
        return true;
    if (!node_string(out, node, error))
        return false;
    if (string_equal(*out, "\\t"))
        *out = "\t";
    return (**out && !strpbrk(*out, "\r\n")) ||
           fail_at(error, node, "a separator is one or more characters within a line");
}

static bool read_options(MatchOptions *options, const Scope *scope, const Node *item,
                         Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Nodes patterns = node_items(&scratch, node_get(item, "ignore_lines"));
    VEC_EACH (pattern, &patterns)
        if (!read_pattern(VEC_ADD(scope->loader->arena, &options->ignore_lines), scope, *pattern,
                          error))
            return false;
    const Node *ignored = node_get(item, "ignore_lines");
    if (ignored && ignored->kind == NODE_EMPTY)
        return fail_at(error, ignored,
                       "ignore_lines is empty; a pattern that starts with # needs quotes");
    return node_number(&options->tolerance, node_get(item, "tolerance"), 0, MAX_TOLERANCE, error) &&
           node_bool(&options->any_order, node_get(item, "any_order"), error) &&
           node_bool(&options->ignore_case, node_get(item, "ignore_case"), error) &&
           node_bool(&options->group_by_rank, node_get(item, "group_by_rank"), error) &&
           read_separator(&options->separator, node_get(item, "separator"), error);
}

static bool fill_name(const char **out, const Scope *scope, const Node *node, Error *error) {
    return fill(out, scope, node, FILL_NAME, error) &&
           name_clean(out, scope->loader->arena, *out, node, error);
}

static bool read_subject(Expectation *expectation, const Scope *scope, const Node *item,
                         Error *error) {
    static const char *const streams[] = {"stdout", "stderr", NULL};
    const Node *file = node_get(item, "file"), *stream = node_get(item, "stream");
    const Node *rank = node_get(item, "rank");
    int index = 0;
    if (!node_choice(&index, stream, streams, error))
        return false;
    expectation->standard_error = index;
    expectation->rank = file ? ALL_RANKS : scope->rank;
    if (file && stream)
        return fail_at(error, stream->key, "an expectation reads a file or a stream, not both");
    if (file && rank && !strstr(file->text, "{rank}"))
        return fail_at(error, rank->key,
                       "a file belongs to no rank; remove \"rank\", or put {rank} in its name");
    return !file || fill_name(&expectation->file, scope, file, error);
}

static bool load_file(LoadedFile **out, Loader *loader, const char *path, bool decoded,
                      Error *error) {
    VEC_EACH (file, &loader->loaded) {
        *out = file;
        if (file->decoded == decoded && string_equal(file->path, path))
            return true;
    }
    SCOPED(buf_dispose) Buf bytes = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&bytes, path, MAX_EXPECTED_SIZE, error))
        return false;
    if (decoded)
        text_decode(&text, buf_bytes(&bytes), CODE_PAGE_NONE);
    Buf *kept = decoded ? &text : &bytes;
    size_t size = kept->size;
    *out = VEC_ADD(loader->arena, &loader->loaded);
    **out = (LoadedFile){path, decoded, {buf_finish(kept, loader->arena), size}, NULL};
    return true;
}

static bool check_table(const Expectation *expectation, const Loader *loader, Error *error) {
    MatchPlace place = {1, 1};
    if (match_validate(&place, MATCH_TABLE, expectation->expected, &expectation->options, error))
        return true;
    Document table = {folder_shown(&loader->testcases, expectation->source), expectation->expected};
    document_error(error, &table, (Position){place.line, place.column}, "%s", error_text(error));
    return false;
}

static bool read_given(Expectation *expectation, const Scope *scope, const Node *node,
                       Error *error) {
    TaskFile found;
    LoadedFile *file;
    if (scope->loader->task->course->for_recording && !expectation->checker &&
        fill_name(&expectation->source, scope, node, error) &&
        !fs_exists(folder_path(&scope->loader->testcases, expectation->source)))
        return true;
    if (!fill_file(&found, scope, node, error))
        return false;
    if (!load_file(&file, scope->loader, found.path, !expectation->checker, error))
        return fail_at(error, node, "%s", error_text(error));
    expectation->source = found.name;
    expectation->expected = file->bytes;
    if (expectation->kind != MATCH_TABLE || file->checked_for == node)
        return true;
    file->checked_for = node;
    return check_table(expectation, scope->loader, error);
}

// A table, a text or a checker's answer: a file of the task's, or of its generator's.
static bool read_expected_file(Expectation *expectation, ExpectationOrigin *origin,
                               const Scope *scope, const Node *item, const Node *node,
                               Error *error) {
    const Node *flag = node_get(item, "generated");
    bool generated = false;
    if (!node_bool(&generated, flag, error))
        return false;
    if (!generated)
        return !node || read_given(expectation, scope, node, error);
    if (!scope->run->generator)
        return fail_at(error, flag->key,
                       "generated needs a generator; add \"generate\" to the test");
    if (!node)
        return fail_at(error, flag->key, "generated needs the file's name in \"answer\"");
    *origin = EXPECT_GENERATED;
    return fill_name(&expectation->source, scope, node, error);
}

static bool read_checker(Expectation *expectation, const Scope *scope, const Node *item,
                         Error *error) {
    const Node *answer = node_get(item, "answer"), *generated = node_get(item, "generated");
    if (!load_program(&expectation->checker, scope, node_get(item, "checker"), NULL, error))
        return false;
    if (!answer || !string_equal(answer->text, "reference"))
        return read_expected_file(expectation, &expectation->answer_origin, scope, item, answer,
                                  error);
    if (generated)
        return fail_at(error, generated->key,
                       "\"generated\" has no meaning for \"answer: reference\"");
    expectation->answer_origin = EXPECT_REFERENCE;
    return check_has_reference(scope->loader, answer, error);
}

static bool read_reference(Expectation *expectation, const Scope *scope, const Node *node,
                           Error *error) {
    bool on = false;
    if (expectation->kind == MATCH_TABLE && !(node_bool(&on, node, error) && on))
        return fail_at(error, node, "reference must be true (as a table) or text (exactly)");
    expectation->options.literal = true;
    return check_has_reference(scope->loader, node, error);
}

static bool read_partial(bool *out, const Run *run, const Node *node, Error *error) {
    return node_bool(out, node, error) &&
           (!*out || !run->speed ||
            fail_at(error, node->key,
                    "with \"speed\", a wrong answer could earn more than a right but slow one; "
                    "give partial credit in a test of its own"));
}

static bool read_expectation(Expectation *expectation, const Scope *scope, const Form *form,
                             const Node *item, Error *error) {
    *expectation =
        (Expectation){.origin = form->origin, .kind = form->kind, .expected = bytes_of("")};
    const Node *node = node_get(item, form->key);
    if (!charge(scope->loader, item, 2 * sizeof *expectation, error) ||
        !read_options(&expectation->options, scope, item, error) ||
        !read_partial(&expectation->partial, scope->run, node_get(item, "partial"), error) ||
        !read_subject(expectation, scope, item, error))
        return false;
    if (form->origin == EXPECT_CHECKER)
        return read_checker(expectation, scope, item, error);
    if (form->origin == EXPECT_REFERENCE)
        return read_reference(expectation, scope, node, error);
    if (form->kind == MATCH_TABLE || form->kind == MATCH_TEXT)
        return read_expected_file(expectation, &expectation->origin, scope, item, node, error);
    if (!read_pattern(&expectation->source, scope, node, error))
        return false;
    expectation->expected = bytes_of(expectation->source);
    return true;
}

static bool read_ranks(int *first, int *last, const Run *run, const Node *node, Error *error) {
    *first = *last = ALL_RANKS;
    if (!node)
        return true;
    if (string_equal(node->text, "each")) {
        *first = 0;
        *last = run->ranks - 1;
        return true;
    }
    if (!node_int(first, node, 0, INT32_MAX, error))
        return fail_at(error, node, "rank must be a rank's number, or each");
    *last = *first;
    return *first < run->ranks ||
           fail_at(error, node, "there is no rank %d in the run \"%s\"; ranks count from 0", *first,
                   run->label);
}

static bool read_item(Run *run, Loader *loader, const Node *item, Error *error) {
    if (item->kind != NODE_MAPPING)
        return fail_at(error, item,
                       "an expectation is a mapping, such as `table: FILE` or `regex: PATTERN`");
    const Form *form;
    int first, last;
    if (!check_section(item, SECTION_EXPECTATION, error) || !find_form(&form, item, error) ||
        !check_options(form, item, error) ||
        !read_ranks(&first, &last, run, node_get(item, "rank"), error))
        return false;
    for (Scope scope = {loader, run, first}; scope.rank <= last; scope.rank++)
        if (!read_expectation(VEC_ADD(loader->arena, &run->expectations), &scope, form, item,
                              error))
            return false;
    return true;
}

bool load_expectations(Run *run, Loader *loader, const Node *list, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Nodes items = node_items(&scratch, list);
    VEC_EACH (item, &items)
        if (!read_item(run, loader, *item, error))
            return false;
    return true;
}
