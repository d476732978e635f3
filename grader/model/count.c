#include "model/count.h"

SpeedAdvices advice_copy(Arena *arena, const SpeedAdvices *list) {
    SpeedAdvices copy = {0};
    VEC_EACH (advice, list)
        *VEC_ADD(arena, &copy) =
            (SpeedAdvice){arena_strdup(arena, advice->kind), arena_strdup(arena, advice->where),
                          arena_strdup(arena, advice->text), advice->weight};
    return copy;
}

RunCount run_count_copy(Arena *arena, const RunCount *count) {
    RunCount copy = *count;
    copy.advice = advice_copy(arena, &count->advice);
    return copy;
}

const char *advice_line(Arena *arena, const SpeedAdvice *advice) {
    return arena_format(arena, "%s: %s", advice->where, advice->text);
}
