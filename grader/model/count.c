#include "model/count.h"

RunCount run_count_copy(Arena *arena, const RunCount *count) {
    RunCount copy = *count;
    copy.advice = (SpeedAdvices){0};
    VEC_EACH (advice, &count->advice)
        *VEC_ADD(arena, &copy.advice) =
            (SpeedAdvice){arena_strdup(arena, advice->kind), arena_strdup(arena, advice->where),
                          arena_strdup(arena, advice->text), advice->weight};
    return copy;
}

const char *advice_line(Arena *arena, const SpeedAdvice *advice) {
    return arena_format(arena, "%s: %s", advice->where, advice->text);
}
