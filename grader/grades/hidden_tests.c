#include "grades/visibility.h"

#include "base/text.h"

static bool same_test(const RunResult *left, const RunResult *right) {
    return string_equal(left->test, right->test);
}

static bool same_shape(const RunResult *left, const RunResult *right) {
    return same_test(left, right) && left->ranks == right->ranks &&
           left->threads == right->threads && left->gpus == right->gpus;
}

static void add_count(Buf *label, int count, const char *noun) {
    buf_format(label, ", %d %s%s", count, noun, text_plural((size_t)count));
}

// Runs that differ only in their parameters are numbered, which gives no value away. A test's runs
// lie together, and within them those of one shape.
static const char *plain_label(Arena *arena, const RunResults *runs, const RunResult *run) {
    const RunResult *first = run, *next = run + 1;
    Buf label = {0};
    while (first > runs->items && same_shape(first - 1, run))
        first--;
    buf_add_text(&label, run->test);
    if (run->ranks > 1)
        add_count(&label, run->ranks, "rank");
    if (run->threads > 1)
        add_count(&label, run->threads, "thread");
    if (run->gpus && run->gpus != run->ranks)
        add_count(&label, run->gpus, "GPU");
    if (first < run || (next < runs->items + runs->count && same_shape(next, run)))
        buf_format(&label, ", case %td", run - first + 1);
    return buf_finish(&label, arena);
}

// It names what is kept, so that a field which runs gain later stays hidden.
static RunResult withheld(Arena *arena, const RunResults *runs, const RunResult *run) {
    const char *message =
        run->skipped_by_plan ? run->message
        : run->verdict == VERDICT_PASSED
            ? ""
            : arena_format(arena, "%s in a hidden test", verdict_words(run->verdict));
    return (RunResult){.test = run->test,
                       .label = plain_label(arena, runs, run),
                       .ranks = run->ranks,
                       .threads = run->threads,
                       .gpus = run->gpus,
                       .hidden = true,
                       .result_only = run->result_only,
                       .verdict = run->verdict,
                       .earned = run->earned,
                       .max_score = run->max_score,
                       .extra = run->extra,
                       .message = message,
                       .seconds = -1,
                       .emulated = run->emulated,
                       .shared_gpu = run->shared_gpu,
                       .skipped_by_plan = run->skipped_by_plan,
                       .withheld = true};
}

static bool is_secret(const RunResult *run, Secrecy secrecy) {
    bool hidden = run->hidden, for_good = run->result_only;
    for (size_t i = 0; secrecy.task && i < secrecy.task->runs.count; i++) {
        const Run *present = &secrecy.task->runs.items[i];
        if (string_equal(present->test, run->test))
            return for_good || present->result_only ||
                   (!secrecy.released && (hidden || present->hidden));
    }
    return for_good || (hidden && !secrecy.released);
}

Result result_without_hidden(Arena *arena, const Result *result, Secrecy secrecy) {
    Result shown = *result;
    bool secret = false;
    shown.runs = (RunResults){0};
    VEC_EACH (run, &result->runs) {
        if (run == result->runs.items || !same_test(run - 1, run))
            secret = is_secret(run, secrecy);
        *VEC_ADD(arena, &shown.runs) = secret ? withheld(arena, &result->runs, run) : *run;
    }
    const RunResult *decisive = result_decisive_run(&shown);
    if (shown.ran && decisive && decisive->withheld)
        shown.message = decisive->message;
    return shown;
}

Grade grade_without_hidden(Arena *arena, const Grade *grade, Secrecy secrecy) {
    Grade shown = *grade;
    shown.tests = result_without_hidden(arena, &grade->tests, secrecy);
    shown.holds = (Holds){0};
    VEC_EACH (hold, &grade->holds)
        *VEC_ADD(arena, &shown.holds) = *hold;
    // These quote a run's message or its label.
    VEC_EACH (hold, &shown.holds) {
        if (hold->kind == HOLD_UNJUDGED)
            hold->text = result_why_unjudged(&shown.tests);
        if (hold->kind == HOLD_UNVOUCHED)
            hold->text = hold_kind_summary(hold->kind);
    }
    return shown;
}
