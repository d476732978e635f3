#include "store/team_history.h"

#include "store/query.h"

#define COLUMNS                                                                                    \
    "location, time, ended, outcome, message, snapshot, commit_id, commit_time, last_time, "       \
    "handed_in, marked, pass, branches, edits, doubt, branch"

// The longest history is that of the member who comes first; on a tie it is the member's own.
static const char SHARE[] =
    "INSERT INTO fetches (task, student, " COLUMNS ") SELECT task, ?2, " COLUMNS " FROM fetches "
    "WHERE task = ?1 AND location = ?3 AND student = nullif(("
    "  SELECT student FROM fetches WHERE task = ?1 AND location = ?3 AND snapshot NOT NULL"
    "  AND student IN (SELECT id FROM students WHERE task = ?1 AND team = ?4)"
    "  ORDER BY time, student != ?2 LIMIT 1), ?2) "
    "ORDER BY number";

bool team_history_share(Store *store, const char *task, const Class *class, Error *error) {
    VEC_EACH (member, &class->members) {
        if (!member->team)
            continue;
        Query query = query_about_student(store, SHARE, task, member->id);
        query_text(&query, member->location);
        query_text(&query, member->team);
        if (!query_finish(&query, error))
            return false;
    }
    return true;
}
