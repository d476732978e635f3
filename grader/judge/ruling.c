#include "judge/ruling.h"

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
    copy.transcript = rank_outputs_copy(arena, &ruling->transcript);
    copy.count = run_count_copy(arena, &ruling->count);
    copy.gpu_profile = gpu_profile_copy(arena, &ruling->gpu_profile);
    copy.warnings = (Strings){0};
    strings_add_all(arena, &copy.warnings, &ruling->warnings);
    return copy;
}
