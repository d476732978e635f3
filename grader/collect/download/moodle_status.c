#include "download/moodle_status.h"

#include "base/text.h"
#include "base/units.h"
#include "course/dates.h"
#include "roster/heading.h"

#include <fnmatch.h>
#include <glib.h>

#define GAP " [-–—] " // a spreadsheet may have made a dash of the hyphen
#define EXTENSION                                                                                  \
    "Extension granted until|Verlängertes Abgabeende bis|Erweiterung der Abgabe möglich bis"

static const char *const STATES[] = {
    [MOODLE_NOTHING] = "No submission|New submission|Keine Abgabe|Neue Abgabe",
    [MOODLE_DRAFT] = "Draft (not submitted)|Entwurf (nicht abgegeben)",
    [MOODLE_HANDED_IN] = "Submitted for grading|Zur Bewertung abgegeben",
    [MOODLE_REOPENED] = "Reopened|Erneut geöffnet"};

static int64_t time_in(const char *text, const char *zone) {
    SCOPED(error_dispose) Error ignored = {0};
    int64_t time;
    return date_parse_earliest(&time, text, zone, &ignored) ? time : 0;
}

// Of the remarks after the state, only an extension has a date. False if it may be one after all.
static bool read_remark(MoodleStatus *status, const char *remark, const char *zone) {
    status->late |= string_ends_with(remark, " late") || string_ends_with(remark, " zu spät");
    const char *colon = strchr(remark, ':');
    if (!colon || !heading_is((Bytes){remark, (size_t)(colon - remark)}, EXTENSION))
        return fnmatch("*20[0-9][0-9]*", remark, 0) != 0;
    status->extension = time_in(colon + 1, zone);
    return status->extension;
}

// "Submitted for grading - Graded - Extension granted until: Friday, 8 March 2019, 12:00 PM"
MoodleStatus moodle_status_read(Arena *arena, const Student *row, const char *zone) {
    MoodleStatus status = {.modified = time_in(row->submitted, zone),
                           .due = time_in(row->due, zone)};
    bool readable = true;
    g_auto(GStrv) parts = g_regex_split_simple(GAP, with_plain_spaces(arena, row->status), 0, 0);
    for (size_t i = 0; parts[i]; i++) {
        const char *part = parts[i];
        for (MoodleState state = MOODLE_NOTHING; state < COUNT_OF(STATES); state++)
            status.state = heading_is(bytes_of(part), STATES[state]) ? state : status.state;
        readable = read_remark(&status, part, zone) && readable;
    }
    if (row->status[0] && (!readable || (!status.state && !status.extension)))
        status.unreadable = text_shown(arena, row->status);
    return status;
}
