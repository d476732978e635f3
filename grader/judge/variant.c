#include "judge/variant.h"

#include "base/text.h"
#include "judge/result.h"

typedef struct {
    const json_t *failure; // the first run that failed, or the result if none ran
    size_t runs, open, errors;
    bool open_before_failure;
} Survey;

static Survey survey(const json_t *result) {
    Survey found = {0};
    size_t index;
    const json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run) {
        Verdict verdict = result_verdict(run);
        found.runs++;
        found.open += !verdict_is_final(verdict);
        found.errors += verdict == VERDICT_INTERNAL_ERROR;
        if (!found.failure && verdict != VERDICT_PASSED && verdict_is_final(verdict)) {
            found.failure = json_get_bool(result, "ran") ? run : result;
            found.open_before_failure = found.open > 0;
        }
    }
    return found;
}

static bool says(const json_t *failure, const char *pattern) {
    SCOPED(buf_dispose) Buf unused = {0};
    return match_output(&unused, MATCH_REGEX, bytes_of(pattern),
                        bytes_of(json_get_text(failure, "message")),
                        &(MatchOptions){0}) == MATCH_HOLDS;
}

VariantCheck judge_variant(Arena *arena, const Variant *variant, const json_t *result) {
    Survey found = survey(result);
    Verdict got = found.failure ? result_verdict(found.failure) : VERDICT_PASSED;
    bool must_pass = string_equal(variant->verdict, "passed");
    bool as_declared =
        variant->verdict ? verdict_parse(variant->verdict) == got : got != VERDICT_PASSED;
    bool as_worded = !variant->says || !found.failure || says(found.failure, variant->says);
    // A run before the failure that was left open might have failed as declared.
    bool undecided = found.failure
                         ? found.open_before_failure && !(as_declared && as_worded) && !must_pass
                         : found.open > 0;
    if (undecided || (found.errors && as_declared))
        return (VariantCheck){found.errors ? OUTCOME_ERROR : OUTCOME_SKIPPED,
                              arena_format(arena, "%zu of %zu run%s could not be judged",
                                           found.open, found.runs, text_plural(found.runs))};
    if (!as_declared)
        return (VariantCheck){OUTCOME_FAILED,
                              arena_format(arena, "expected %s, got %s",
                                           variant->verdict ? variant->verdict : "a failure",
                                           verdict_name(got))};
    if (!as_worded)
        return (VariantCheck){OUTCOME_FAILED,
                              arena_format(arena, "%s, but the message does not match \"%s\"",
                                           verdict_name(got), variant->says)};
    return (VariantCheck){OUTCOME_HELD, must_pass
                                            ? arena_format(arena, "passed %zu run%s", found.runs,
                                                           text_plural(found.runs))
                                            : verdict_name(got)};
}
