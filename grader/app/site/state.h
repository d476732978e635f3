// The inside of a CourseSite, and what its actions share.
#ifndef APP_SITE_STATE_H
#define APP_SITE_STATE_H

#include "app/class/graded.h"
#include "app/serve/course_files.h"
#include "app/site.h"
#include "base/map.h"

#include <glib.h>

// The course's files, with the count of those who use them.
typedef struct SharedFiles {
    CourseFiles loaded;
    int users;
} SharedFiles;

struct CourseSite {
    const Notices *notices;
    const char *folder; // of the state
    struct Handshakes *handshakes;
    GMutex deciding; // so that staff's decisions are made one at a time
    GMutex mutex;    // for all below
    SharedFiles *shared;
    FileWatch files;
    GQueue idle_stores;
    int64_t last_beat;  // up to here, hand-ins could be taken
    double beat_uptime; // that time by a clock which counts a machine's sleep
    bool is_failing;    // one could not be stored, and nothing has been stored since
    Map webhooks;       // how many came since that time, by student; "" for the course's
    double webhooks_since;
};

// For the web process. It takes over the files, and records the time since the last server ended as
// an outage. The site lives until the process ends.
bool site_open(CourseSite **out, Caller *caller, const CourseFiles *inherited, Error *error);

// Records the outage that has just ended, if there was one, in the open transaction.
bool site_note_recovery(Visit *visit, Error *error);

// A task that the visitor may see, with its class. For a student it has opened and they are in it;
// `*member` is NULL for staff. Any other is not found.
bool visit_task(GradedTask *out, const Member **member, Visit *visit, const char *name,
                Error *error);
// The same for staff who are to see whose work is whose.
bool visit_named_task(GradedTask *out, Visit *visit, const char *name, Error *error);
// For an action of the command line, on the visitor's behalf.
Caller visit_caller(const Visit *visit);
bool visit_require(const Visit *visit, PersonRole least, Error *error);
// Of a form, which has no flag to name.
bool visit_check_reason(const char *reason, Error *error);

#endif
