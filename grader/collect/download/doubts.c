#include "download/doubts.h"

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
