#include "pages/mistake.h"

#include "pages/place.h"
#include "parts/parts.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DIGITS "0123456789"

enum { COMPARED_BYTES = 2000 };

static bool is_in_word(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

// The length of "name.ext:12" or "name.ext:12:5" at the start of `text`, or 0.
static size_t place_length(const char *text) {
    size_t name = strcspn(text, ": \n()");
    if (text[name] != ':' || !isdigit((unsigned char)text[name + 1]) || !memchr(text, '.', name) ||
        !isalpha((unsigned char)((const char *)memrchr(text, '.', name))[1]))
        return 0;
    size_t end = name;
    while (text[end] == ':' && isdigit((unsigned char)text[end + 1]))
        end += 1 + strspn(text + end + 1, DIGITS);
    return end;
}

static void drop_ending(Buf *text, const char *ending) {
    if (string_ends_with(buf_text(text), ending))
        buf_resize(text, text->size - strlen(ending));
}

static const char *without_places(Arena *arena, const char *text) {
    Buf out = {0};
    for (const char *at = text; *at;) {
        size_t length = at == text || strchr(" \n(", at[-1]) ? place_length(at) : 0;
        if (!length) {
            buf_add_char(&out, *at++);
            continue;
        }
        at += length;
        at += *at == ')' && string_ends_with(buf_text(&out), " (in ");
        drop_ending(&out, " (in ");
        drop_ending(&out, " at ");
        at += out.size ? 0 : strspn(at, ": ");
    }
    return buf_finish(&out, arena);
}

static bool is_time(const Buf *before, const char *after) {
    static const char *const units[] = {"s", "ms", "us", "µs", "ns", "sec", "seconds"};
    static const char *const names[] = {"time", "elapsed", "took"};
    after += strspn(after, " ");
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_starts_with(after, units[i]) && !is_in_word(after[strlen(units[i])]))
            return true;
    size_t end = before->size;
    while (end && strchr(" :=", before->data[end - 1]))
        end--;
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (end >= strlen(names[i]) &&
            !strncasecmp(before->data + end - strlen(names[i]), names[i], strlen(names[i])))
            return true;
    return false;
}

// A wrong value tells mistakes apart, but not by its rounding, and not if it is stray memory.
static void add_value(Buf *out, const char *start, const char *end, double value) {
    bool is_stray = value > 0 && (value > 1e30 || value < 1e-30);
    if (is_stray)
        drop_ending(out, "-");
    if (string_starts_with(start, "0x") || is_stray || is_time(out, end))
        buf_add_char(out, '#');
    else if (start + strspn(start, DIGITS) == end)
        buf_add(out, (Bytes){start, (size_t)(end - start)});
    else
        buf_format(out, "%.4g", value);
}

// "ranks 0, 2 and 5-7" and "rank 3" both give "rank #".
static const char *skip_list(Buf *out, const char *at) {
    static const char *const joints[] = {", ", " and ", "-"};
    for (size_t i = 0; i < COUNT_OF(joints); i++)
        if (string_starts_with(at, joints[i]) && isdigit((unsigned char)at[strlen(joints[i])]))
            return skip_list(out, at + strlen(joints[i]) + strspn(at + strlen(joints[i]), DIGITS));
    if (string_ends_with(buf_text(out), "ranks ")) {
        drop_ending(out, "s ");
        buf_add_char(out, ' ');
    }
    buf_add_char(out, '#');
    return at;
}

static const char *without_noise(Arena *arena, const char *text, bool keeps_values) {
    Buf out = {0};
    for (const char *at = text; *at;) {
        if (!isdigit((unsigned char)*at) || (at > text && is_in_word(at[-1]))) {
            buf_add_char(&out, *at++);
            continue;
        }
        char *end;
        double value = strtod(at, &end);
        if (!keeps_values && !string_ends_with(buf_text(&out), " code ")) {
            at = skip_list(&out, end);
            continue;
        }
        add_value(&out, at, end, value);
        at = end;
    }
    return buf_finish(&out, arena);
}

// The first error, without what depends on the code around it.
static const char *compiler_complaint(Arena *arena, const char *message) {
    static const char *const starts[] = {"undefined reference", "multiple definition", "error: "};
    static const char *const tails[] = {" before ", "; did you mean", " (first use", " [-", "; /"};
    for (Bytes row, rest = bytes_of(message); bytes_next_line(&row, &rest);) {
        char *line = arena_copy(arena, row.data, row.size), *start = NULL;
        for (size_t i = 0; !start && i < COUNT_OF(starts); i++)
            start = strstr(line, starts[i]);
        for (size_t i = 0; start && i < COUNT_OF(tails); i++)
            if (strstr(start, tails[i]))
                *strstr(start, tails[i]) = '\0';
        if (start)
            return start;
    }
    return first_line(arena, message);
}

// The MPI and NCCL calls that are named below the first line, each once.
static const char *calls_in(Arena *arena, const char *message) {
    Strings words = {0}, calls = {0};
    strings_split(arena, &words, message + strcspn(message, "\n"), " \n,");
    VEC_EACH (word, &words)
        if ((string_starts_with(*word, "MPI_") || string_starts_with(*word, "nccl")) &&
            !strings_contain(&calls, *word))
            strings_add(arena, &calls, *word);
    strings_sort(&calls);
    Buf list = {0};
    strings_join(&list, &calls, " ");
    return buf_finish(&list, arena);
}

// A pattern that is not found says nothing of the mistake; the output below it does.
static Mistake wrong_output(Arena *arena, const RunResult *run, const char *message) {
    static const char got[] = "\ngot:\n";
    const char *summary = first_line(arena, message), *rest = message + strlen(summary);
    bool quotes = strstr(summary, " matches /") && string_starts_with(rest, got);
    Mistake mistake = {without_noise(arena, quotes ? message : summary, true), summary, run->label};
    if (quotes) {
        rest += strlen(got);
        rest += strspn(rest, " ");
        rest += strspn(rest, DIGITS); // the line's number
        mistake.summary = arena_format(arena, "%s; it starts with \"%s\"", summary,
                                       first_line(arena, rest + strspn(rest, " ")));
    }
    return mistake;
}

// Crashes and hangs look alike, and are told apart by the function that they happen in.
static Mistake bad_ending(Arena *arena, const RunResult *run, const char *message,
                          const Excerpts *sources) {
    Verdict verdict = run->verdict;
    Place place;
    const char *function =
        place_find(&place, arena, message, sources) ? place_function(arena, &place) : "";
    const char *summary = without_places(arena, first_line(arena, message));
    const char *calls = verdict == VERDICT_RUNTIME_ERROR ? "" : calls_in(arena, message);
    return (Mistake){
        arena_format(arena, "%s\n%s", without_noise(arena, summary, false), calls), summary,
        arena_format(arena, "%s%s%s", run->test, function[0] ? ", in " : "", function)};
}

static Mistake plainly(Arena *arena, const char *line, const char *where) {
    const char *summary = without_places(arena, line);
    return (Mistake){without_noise(arena, summary, false), summary, where};
}

static Mistake describe(Arena *arena, const RunResult *run, const Excerpts *sources) {
    const char *whole = run->message;
    const char *message = arena_copy(arena, whole, strnlen(whole, COMPARED_BYTES));
    switch (run->verdict) {
    case VERDICT_COMPILE_ERROR:
        return plainly(arena, compiler_complaint(arena, message), "");
    case VERDICT_RULE_VIOLATION:
        return plainly(arena, first_line(arena, message), "");
    case VERDICT_WRONG_ANSWER:
        return wrong_output(arena, run, message);
    case VERDICT_TOO_SLOW:
        return plainly(arena, "right, but short of full speed marks", run->test);
    case VERDICT_FLAKY:
        return plainly(arena, "the outcome differs from run to run", run->test);
    default:
        return bad_ending(arena, run, message, sources);
    }
}

FailedRuns mistake_runs(Arena *arena, const Result *result) {
    bool seen[VERDICT_COUNT] = {[VERDICT_PASSED] = true, [VERDICT_MISSING] = true};
    FailedRuns failed = {0};
    for (size_t i = 0; i < (result->ran ? result->runs.count : 1); i++) {
        RunResult run = result->ran ? result->runs.items[i] : result_as_run(result);
        if (verdict_is_final(run.verdict) && !seen[run.verdict])
            *VEC_ADD(arena, &failed) = (FailedRun){i, run};
        seen[run.verdict] = true;
    }
    return failed;
}

Mistake mistake_of(Arena *arena, const RunResult *run, const Excerpts *sources) {
    Mistake mistake = describe(arena, run, sources);
    mistake.key =
        arena_format(arena, "%s\n%s\n%s", verdict_name(run->verdict), mistake.where, mistake.key);
    return mistake;
}
