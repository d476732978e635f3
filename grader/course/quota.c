#include "course/quota.h"

#include "base/units.h"
#include "course/keys.h"
#include "course/policy.h"

#include <string.h>

enum { DAY = 24 * 60 * 60, MOST = 1000000 };

static const char *const keys[] = {"trials", "hand_ins", "gpu_minutes", NULL};

static bool parse_ration(Ration *out, const char *text) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *per = strstr(text, " per "), *period = per ? per + strlen(" per ") : NULL;
    Span span = {0};
    *out = (Ration){.is_set = !string_equal(text, "none")};
    if (!out->is_set)
        return true;
    if (period && !span_parse(&span, period) &&
        !span_parse(&span, arena_format(&arena, "1 %s", period)))
        return false;
    out->per = (int64_t)span.days * DAY + span.seconds;
    return parse_number(&out->amount,
                        per ? arena_copy(&arena, text, (size_t)(per - text)) : text) &&
           out->amount >= 0 && out->amount <= MOST;
}

bool quota_read(Quota *quota, const Node *node, Error *error) {
    if (!node_check_keys(node, keys, error))
        return false;
    for (RationKind kind = 0; kind < RATION_COUNT; kind++) {
        const Node *value = node_get(node, keys[kind]);
        if (value && !parse_ration(&quota->rations[kind], value->text))
            return fail_at(error, value,
                           "\"%s\" takes a number, a rate such as \"20 per hour\", or none",
                           keys[kind]);
    }
    return true;
}

const char *ration_noun(RationKind kind) {
    return (const char *const[]){"trials", "hand-ins", "GPU minutes"}[kind];
}
