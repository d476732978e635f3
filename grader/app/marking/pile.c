#include "app/marking/pile.h"

#include "app/site_staff.h"
#include "base/map.h"
#include "pages/task_report.h"
#include "store/duties.h"

#include <stdlib.h>
#include <string.h>

enum { KEY_DIGITS = 16 };

Members hand_in_owners(Arena *arena, const Class *class) {
    SCOPED(map_dispose) Map teams = {0};
    Members owners = {0};
    VEC_EACH (member, &class->members) {
        if (!map_get(&teams, member->team))
            *VEC_ADD(arena, &owners) = member;
        if (member->team)
            map_put(&teams, member->team, true);
    }
    return owners;
}

const char *pile_key(const Pile *pile, const Member *member) {
    VEC_EACH (mate, member->team ? &pile->graded->class.members : &(Class){0}.members)
        if (mate < member && string_equal(mate->team, member->team))
            member = mate;
    if (!pile->secret)
        return html_file_stem(pile->arena, member->id);
    Digest key = digest_of(bytes_of(arena_format(pile->arena, "%s %s", pile->secret, member->id)));
    return arena_copy(pile->arena, key.hex, KEY_DIGITS);
}

Marked pile_name(const Pile *pile, const Member *member) {
    Marked who = {pile_key(pile, member), member->id, NULL};
    if (pile->secret)
        who.label = task_report_alias(pile->arena, &(TaskReport){.secret = pile->secret}, member);
    else if (member->team)
        who.label = arena_format(pile->arena, "Team %s", member->team);
    else if (member->name[0])
        who = (Marked){who.key, member->name, member->id};
    return who;
}

static int by_key(const void *left, const void *right) {
    return strcmp(((const PileEntry *)left)->key, ((const PileEntry *)right)->key);
}

// The aliases are not the leaderboard's, which the class's page gives away.
bool pile_make(Pile *out, Arena *arena, const GradedTask *graded, Error *error) {
    const Task *task = graded->task;
    *out = (Pile){.arena = arena, .graded = graded};
    if (course_marking(task->course, task->name).is_anonymous) {
        if (!records_secret(&out->secret, arena, graded->store, task->name, error))
            return false;
        out->secret = arena_format(arena, "marking %s", out->secret);
    }
    Members owners = hand_in_owners(arena, &graded->class);
    VEC_EACH (owner, &owners)
        *VEC_ADD(arena, &out->entries) = (PileEntry){*owner, pile_key(out, *owner)};
    if (out->secret && owners.count)
        qsort(out->entries.items, owners.count, sizeof(PileEntry), by_key);
    return true;
}

MarkingState marking_state_of(const Grade *grade) {
    size_t items = 0, marks = 0, comments = 0;
    VEC_EACH (line, &grade->breakdown) {
        items += line->kind == LINE_RUBRIC;
        marks += line->kind == LINE_RUBRIC && line->decision;
    }
    VEC_EACH (comment, &grade->comments)
        comments += !comment->is_earlier;
    if (notes_have(&grade->notes, NOTE_MARKED_EARLIER) || holds_find(&grade->holds, HOLD_DEDUCTION))
        return MARKING_CHANGED;
    return (items ? !grade->unmarked.count : comments > 0) ? MARKING_DONE
           : marks || comments                             ? MARKING_BEGUN
                                                           : MARKING_NOT_BEGUN;
}

static MarkerProgress *marker_named(MarkingProgress *progress, Arena *arena, const char *name) {
    VEC_EACH (marker, &progress->markers)
        if (string_equal(marker->name, name))
            return marker;
    MarkerProgress *added = VEC_ADD(arena, &progress->markers);
    added->name = arena_strdup(arena, name);
    return added;
}

static MarkerProgress *credit(MarkingProgress *progress, Arena *arena, HandInProgress *hand_in,
                              const char *name) {
    MarkerProgress *marker = marker_named(progress, arena, name);
    if (!strings_contain(&hand_in->markers, name)) {
        *VEC_ADD(arena, &hand_in->markers) = marker->name;
        marker->hand_ins++;
    }
    return marker;
}

static bool count_for_assistants(MarkingProgress *progress, const Pile *pile, const Duties *duties,
                                 const Member *member, MarkingState state, Error *error) {
    VEC_EACH (duty, duties) {
        bool is_theirs;
        if (!duties_cover(&is_theirs, pile->graded->store, duty->assistant,
                          pile->graded->task->name, member->id, error))
            return false;
        MarkerProgress *marker = marker_named(progress, pile->arena, duty->assistant);
        marker->given += is_theirs;
        marker->given_done += is_theirs && state == MARKING_DONE;
    }
    return true;
}

static bool add_hand_in(MarkingProgress *progress, const Pile *pile, const Duties *duties,
                        const Member *member, Visit *visit, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    LOCK_FOR_READING(pile->graded->store);
    Grade grade;
    bool is_listed = true;
    if (!graded_grade(&grade, &arena, pile->graded, member, error) ||
        (visit && !staff_may_act_for(&is_listed, visit, grade.tests.task, member->id, error)))
        return false;
    if (!receipt_graded_snapshot(&grade.receipt) || (grade.excused && !member->team))
        return true;
    HandInProgress hand_in = {.who = pile_name(pile, member),
                              .verdict = grade.tests.verdict,
                              .state = marking_state_of(&grade),
                              .comments = grade.comments.count};
    VEC_EACH (line, &grade.breakdown)
        if (line->by && (line->kind == LINE_RUBRIC || line->kind == LINE_DEDUCTION))
            credit(progress, pile->arena, &hand_in, line->by)->points += line->points;
    VEC_EACH (comment, &grade.comments)
        credit(progress, pile->arena, &hand_in, comment->by)->comments++;
    if (is_listed)
        *VEC_ADD(pile->arena, &progress->hand_ins) = hand_in;
    progress->states[hand_in.state] += is_listed;
    return count_for_assistants(progress, pile, duties, member, hand_in.state, error);
}

bool pile_progress(MarkingProgress *out, const Pile *pile, Visit *visit, Error *error) {
    Duties duties;
    *out = (MarkingProgress){.is_anonymous = pile->secret != NULL};
    if (!duties_list(&duties, pile->arena, pile->graded->store, error))
        return false;
    VEC_EACH (entry, &pile->entries)
        if (!add_hand_in(out, pile, &duties, entry->member, visit, error))
            return false;
    return true;
}
