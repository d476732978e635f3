#include "model/hold.h"

static const char *const names[HOLD_KIND_COUNT] = {
    [HOLD_UNJUDGED] = "unjudged", [HOLD_UNMARKED] = "unmarked",   [HOLD_OUTDATED] = "outdated",
    [HOLD_STALE] = "stale",       [HOLD_LATENESS] = "lateness",   [HOLD_AMBIGUOUS] = "ambiguous",
    [HOLD_ANSWER] = "answer",     [HOLD_FOLDER] = "folder",       [HOLD_BRANCH] = "branch",
    [HOLD_PLATFORM] = "platform", [HOLD_REVEALED] = "revealed",   [HOLD_SHARED] = "shared",
    [HOLD_RENAMED] = "renamed",   [HOLD_UNVOUCHED] = "unvouched", [HOLD_ADJUSTMENT] = "adjustment",
    [HOLD_POLICY] = "policy"};

const char *hold_kind_name(HoldKind kind) {
    return names[kind];
}

bool hold_kind_parse(HoldKind *out, const char *name) {
    for (*out = 0; *out < HOLD_KIND_COUNT; ++*out)
        if (string_equal(names[*out], name))
            return true;
    return false;
}

Hold *holds_add(Holds *holds, Arena *arena, HoldKind kind, const char *format, ...) {
    Buf text = {0};
    va_list arguments;
    va_start(arguments, format);
    buf_format_list(&text, format, arguments);
    va_end(arguments);
    Hold *hold = VEC_ADD(arena, holds);
    *hold = (Hold){kind, buf_finish(&text, arena), NULL};
    return hold;
}

const Hold *holds_find(const Holds *holds, HoldKind kind) {
    VEC_EACH (hold, holds)
        if (hold->kind == kind)
            return hold;
    return NULL;
}
