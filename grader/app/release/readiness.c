#include "app/release/release.h"

#include "base/clock.h"
#include "base/text.h"
#include "reports/terminal.h"
#include "store/policies.h"

static void list_tests(Readiness *out, Arena *arena, const Task *task) {
    VEC_EACH (run, &task->runs) {
        Strings *list = run->result_only ? &out->result_only : &out->hidden;
        if ((run->hidden || run->result_only) && !strings_contain(list, run->test))
            strings_add(arena, list, run->test);
    }
}

static const char *describe_window(const Course *course, const Terms *terms, const char *who) {
    if (!terms->extension)
        return who;
    return arena_format(terms->arena, "%s (extended to %s)", who,
                        course_format_time(terms->arena, course, terms->due));
}

static void note_holds(Readiness *out, Arena *arena, const Grade *grade, const char *who) {
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (holds_find(&grade->holds, kind))
            strings_add(arena, &out->held[kind], who);
}

static bool check_member(Readiness *out, const Release *release, const Member *member,
                         Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Arena *arena = release->action->arena;
    const GradedTask *graded = &release->graded;
    Terms terms;
    Secrecy secrecy;
    Grade grade;
    if (!graded_terms(&terms, &scratch, graded, member->id, error) ||
        !graded_secrecy(&secrecy, graded, member, error) ||
        !graded_grade(&grade, &scratch, graded, member, error))
        return false;
    const char *who = text_shown(&scratch, member->id);
    bool chosen = is_recipient(&release->recipients, member);
    bool can_hand_in = release->options->hidden == HIDDEN_REVEAL && out->hidden.count &&
                       !secrecy.released && !grade.excused &&
                       terms_accept_work(&terms, clock_unix_time());
    if (can_hand_in)
        strings_add(arena, chosen ? &out->can_hand_in : &out->others_can_hand_in,
                    describe_window(graded->task->course, &terms, who));
    if (!chosen)
        return true;
    if (can_hand_in || grade.holds.count)
        *VEC_ADD(arena, &out->not_ready) = member->id;
    out->recipients++;
    out->released += secrecy.released;
    out->standings[member - graded->class.members.items] = standing_text(arena, &grade);
    note_holds(out, arena, &grade, who);
    return true;
}

bool readiness_check(Readiness *out, const Release *release, Error *error) {
    Arena *arena = release->action->arena;
    const GradedTask *graded = &release->graded;

    PolicyChange change;
    *out = (Readiness){.standings =
                           arena_alloc(arena, (graded->class.members.count + 1) * sizeof(char *))};
    list_tests(out, arena, graded->task);
    if (!policy_compare(&change, graded->store, graded->task->course, graded->task->name, error))
        return false;
    out->policy_changed = change == POLICY_CHANGES_DATES;
    VEC_EACH (member, &graded->class.members)
        if (!check_member(out, release, member, error))
            return false;
    return true;
}

bool readiness_is_clear(const Readiness *readiness) {
    for (HoldKind kind = 0; kind < HOLD_KIND_COUNT; kind++)
        if (readiness->held[kind].count)
            return false;
    return !readiness->can_hand_in.count && !readiness->policy_changed;
}
