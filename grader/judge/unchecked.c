#include "judge/unchecked.h"

#include "judge/facts.h"

bool judge_wants_unchecked(const Evidence *checked) {
    bool cut_short = string_equal(facts_text(checked->facts, "limit"), "timeout") &&
                     !json_object_get(checked->facts, "deadlock");
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(checked->facts, "ranks"), number, rank) {
        if (facts_event(rank, "finding") || facts_state(rank, "unsettled"))
            return false;
        cut_short |= facts_state(rank, "spent");
    }
    return cut_short;
}

static bool is_remark(const json_t *event) {
    const char *kind = facts_text(event, "event");
    return string_equal(kind, "warning") || string_equal(kind, "unset") ||
           string_equal(kind, "unordered");
}

void judge_keep_remarks(Evidence *unchecked, const Evidence *checked) {
    size_t number, index;
    json_t *rank, *event;
    json_array_foreach (json_object_get(checked->facts, "ranks"), number, rank) {
        json_t *twin = json_array_get(json_object_get(unchecked->facts, "ranks"), number);
        json_array_foreach (json_object_get(rank, "events"), index, event)
            if (is_remark(event))
                json_array_append(json_object_get(twin, "events"), event);
    }
}

void judge_note_unchecked(Ruling *ruling, Arena *arena) {
    if (verdict_is_final(ruling->verdict))
        strings_add(arena, &ruling->warnings,
                    "only the first part of this run was checked for races and stray accesses; it "
                    "is too long for that on the CPU, and was done again without the checks");
}
