#include "judge/variant.h"

#include "base/text.h"
#include "judge/result.h"

typedef struct {
    const RunResult *failure; // the first run that failed
    size_t runs, unjudged, errors;
    bool unjudged_before_failure;
} Survey;

static Survey survey(const Result *result) {
    Survey found = {.runs = result->runs.count};
    VEC_EACH (run, &result->runs) {
        found.unjudged += !verdict_is_final(run->verdict);
        found.errors += run->verdict == VERDICT_INTERNAL_ERROR;
        if (!found.failure && run->verdict != VERDICT_PASSED && verdict_is_final(run->verdict)) {
            found.failure = run;
            found.unjudged_before_failure = found.unjudged > 0;
        }
    }
    return found;
}

static bool says(const char *message, const char *pattern) {
    SCOPED(buf_dispose) Buf unused = {0};
    return match_output(&unused, MATCH_REGEX, bytes_of(pattern), bytes_of(message),
                        &(MatchOptions){0}) == MATCH_HOLDS;
}

VariantCheck judge_variant(Arena *arena, const Variant *variant, const Result *result) {
    Survey found = survey(result);
    Verdict got = found.failure ? found.failure->verdict : VERDICT_PASSED;
    bool must_pass = string_equal(variant->verdict, "passed");
    bool as_declared =
        variant->verdict ? verdict_parse(variant->verdict) == got : got != VERDICT_PASSED;
    bool as_worded = !variant->says || !found.failure ||
                     says(result->ran ? found.failure->message : result->message, variant->says);
    // A run before the failure that was left unjudged might have failed as declared.
    bool undecided =
        found.failure ? found.unjudged_before_failure && !(as_declared && as_worded) && !must_pass
                      : found.unjudged > 0;
    if (undecided || (found.errors && as_declared))
        return (VariantCheck){found.errors ? OUTCOME_ERROR : OUTCOME_SKIPPED,
                              arena_format(arena, "%zu of %zu run%s could not be judged",
                                           found.unjudged, found.runs, text_plural(found.runs))};
    const char *way_out =
        variant->verdict && string_equal(variant->name, "starter")
            ? "; if that is as it should be, remove starter_verdict from task.yaml"
            : "";
    if (!as_declared)
        return (VariantCheck){
            OUTCOME_FAILED, arena_format(arena, "expected %s, got %s%s",
                                         variant->verdict ? variant->verdict : "a failure",
                                         verdict_name(got), got == VERDICT_PASSED ? "" : way_out)};
    if (!as_worded)
        return (VariantCheck){OUTCOME_FAILED,
                              arena_format(arena, "%s, but the message does not match \"%s\"",
                                           verdict_name(got), variant->says)};
    return (VariantCheck){OUTCOME_HELD, must_pass
                                            ? arena_format(arena, "passed %zu run%s", found.runs,
                                                           text_plural(found.runs))
                                            : verdict_name(got)};
}
