#include "model/verdict.h"

#include "base/buf.h"

static const struct {
    const char *name, *words;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_PASSED] = {"passed", "passed"},
    [VERDICT_WRONG_ANSWER] = {"wrong_answer", "wrong answer"},
    [VERDICT_COMPILE_ERROR] = {"compile_error", "compile error"},
    [VERDICT_RUNTIME_ERROR] = {"runtime_error", "runtime error"},
    [VERDICT_TIMEOUT] = {"timeout", "timeout"},
    [VERDICT_DEADLOCK] = {"deadlock", "deadlock"},
    [VERDICT_MEMORY_LIMIT] = {"memory_limit", "memory limit"},
    [VERDICT_OUTPUT_LIMIT] = {"output_limit", "output limit"},
    [VERDICT_RULE_VIOLATION] = {"rule_violation", "rule violation"},
    [VERDICT_FLAKY] = {"flaky", "flaky"},
    [VERDICT_TOO_SLOW] = {"too_slow", "too slow"},
    [VERDICT_MISSING] = {"missing", "missing"},
    [VERDICT_SKIPPED] = {"skipped", "skipped"},
    [VERDICT_INTERNAL_ERROR] = {"internal_error", "internal error"},
};

const char *verdict_name(Verdict verdict) {
    return verdicts[verdict].name;
}

const char *verdict_words(Verdict verdict) {
    return verdicts[verdict].words;
}

Verdict verdict_parse(const char *name) {
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (string_equal(verdicts[verdict].name, name))
            return (Verdict)verdict;
    return VERDICT_INTERNAL_ERROR;
}

bool verdict_is_final(Verdict verdict) {
    return verdict != VERDICT_SKIPPED && verdict != VERDICT_INTERNAL_ERROR;
}
