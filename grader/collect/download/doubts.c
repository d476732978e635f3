#include "download/doubts.h"

#include "roster/identity.h"

// All that the worksheet gives start so.
#define MOODLE "Moodle"

static const char *doubt_of_absence(const MoodleStatus *status, const FetchRecord *kept) {
    int64_t known = !kept->snapshot ? 0 : kept->handed_in ? kept->handed_in : kept->time;
    if (status->state == MOODLE_NOTHING)
        return kept->handed_in ? MOODLE " no longer has this hand-in" : NULL;
    if (status->state == MOODLE_REOPENED)
        return known ? NULL
                     : MOODLE
                   " has reopened the hand-in, so the download lacks the earlier attempt";
    if (status->modified > known || (!known && status->state != MOODLE_UNSAID))
        return known ? MOODLE " has a newer hand-in, which is not in the download"
                     : MOODLE " has a hand-in, which is not in the download";
    return NULL;
}

const char *doubt_from_worksheet(const Standing *standing, const FetchRecord *record, bool present,
                                 const FetchRecord *last) {
    if (!standing->listed) {
        bool same = last && last->outcome == record->outcome &&
                    (!record->snapshot || string_equal(last->snapshot, record->snapshot));
        return same && last->doubt && string_starts_with(last->doubt, MOODLE) ? last->doubt : NULL;
    }
    const char *absent = present ? NULL : doubt_of_absence(&standing->status, record);
    if (absent)
        return absent;
    if (standing->status.state == MOODLE_DRAFT)
        return MOODLE " has this work as a draft, which was not submitted";
    int64_t time = record->handed_in ? record->handed_in : record->time;
    return record->snapshot && time > standing->costly_after ? standing->late_doubt : NULL;
}

const char *doubt_from_order(const FetchRecord *record, const FetchRecords *history) {
    bool seen = false, replaced = false, outdated = false;
    VEC_EACH (fetch, history) {
        if (!fetch->snapshot || string_equal(fetch->doubt, DOUBT_OLDER) ||
            !string_equal(fetch->location, record->location))
            continue;
        bool same = string_equal(fetch->snapshot, record->snapshot);
        seen = seen || same;
        replaced = seen && !same;
        outdated = outdated || (!same && fetch->handed_in > record->handed_in);
    }
    return record->snapshot && (record->handed_in ? outdated : record->marked && replaced)
               ? DOUBT_OLDER
               : NULL;
}

const char *doubt_from_team(const Download *download, const Student *student) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *own = name_letters(&arena, student->team ? student->team : "");
    VEC_EACH (delivery, &download->deliveries)
        if (own[0] && delivery->owner && delivery->owner->team &&
            string_equal(own, name_letters(&arena, delivery->owner->team)))
            return "a team with nearly the same name has a hand-in; if they are one, spell them "
                   "alike";
    VEC_EACH (delivery, &download->deliveries)
        if (delivery->has_other_name && !student->team && !student->download[0])
            return "Canvas has a hand-in under another name than its student's, as it has a "
                   "group's; if this task is done in groups, name Canvas's group export under "
                   "`teams` in course.yaml";
    return NULL;
}
