#include "judge/verdict.h"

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

Ruling ruling_passed(void) {
    return (Ruling){.verdict = VERDICT_PASSED, .message = "", .share = 1};
}

Ruling ruling_of(Arena *arena, Verdict verdict, const char *format, ...) {
    Buf message = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&message, format, arguments);
    va_end(arguments);
    while (message.size && message.data[message.size - 1] == '\n')
        buf_resize(&message, message.size - 1);
    return (Ruling){.verdict = verdict,
                    .message = buf_finish(&message, arena),
                    .share = verdict == VERDICT_PASSED};
}

Ruling ruling_copy(Arena *arena, const Ruling *ruling) {
    Ruling copy = *ruling;
    copy.message = arena_strdup(arena, ruling->message);
    copy.transcript = ruling->transcript ? arena_strdup(arena, ruling->transcript) : NULL;
    copy.warnings = (Strings){0};
    strings_add_all(arena, &copy.warnings, &ruling->warnings);
    return copy;
}
