#include "reports/hold_tally.h"

#include "base/text.h"

enum { LISTED = 5 };

static void count_cause(Arena *arena, HoldGroup *group, const Hold *hold, const char *student) {
    group->students++;
    if (!hold_has_common_way_out(hold->kind) && group->ways_out.count < LISTED &&
        !strings_contain(&group->ways_out, hold->way_out))
        strings_add(arena, &group->ways_out, hold->way_out);
    VEC_EACH (cause, &group->causes) {
        if (string_equal(cause->text, hold->text)) {
            cause->students++;
            return;
        }
    }
    if (group->causes.count < LISTED)
        *VEC_ADD(arena, &group->causes) =
            (HoldCause){arena_strdup(arena, hold->text), arena_strdup(arena, student), 1};
}

void hold_tally_add(HoldTally *tally, const Grade *grade) {
    tally->students += grade->holds.count > 0;
    VEC_EACH (hold, &grade->holds)
        if (hold == holds_find(&grade->holds, hold->kind))
            count_cause(tally->arena, &tally->kinds[hold->kind], hold, grade->id);
}

static void write_group(const Terminal *terminal, const HoldGroup *group, HoldKind kind,
                        const char *task) {
    SCOPED(arena_dispose) Arena arena = {0};
    size_t listed = 0;
    terminal_write(terminal, TONE_PENDING,
                   arena_format(&arena, "\n%zu student%s: %s (held: %s).\n", group->students,
                                text_plural(group->students), hold_kind_summary(kind),
                                hold_kind_name(kind)));
    VEC_EACH (cause, &group->causes) {
        listed += cause->students;
        terminal_write_block(
            terminal, "  ",
            cause->students > 1 || kind == HOLD_UNJUDGED
                ? arena_format(&arena, "%zu x %s", cause->students, cause->text)
                : arena_format(&arena, "%s: %s", cause->first_student, cause->text));
    }
    if (listed < group->students)
        fprintf(terminal->stream, "  and %zu more\n", group->students - listed);
    VEC_EACH (way_out, &group->ways_out)
        terminal_write_block(terminal, "  -> ", *way_out);
    if (hold_has_common_way_out(kind))
        terminal_write_block(terminal, "  -> ", hold_way_out(&arena, kind, task, NULL));
}

void hold_tally_write(const Terminal *terminal, const HoldTally *tally, const char *task) {
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (tally->kinds[kind].students)
            write_group(terminal, &tally->kinds[kind], kind, task);
}
