// Holds, decisions, releases and assistants on the site. Each function checks the visitor's role,
// and then makes the call that the command line makes.
#ifndef APP_SITE_TRIAGE_H
#define APP_SITE_TRIAGE_H

#include "app/assign.h"
#include "app/decide.h"
#include "app/release.h"
#include "app/site.h"
#include "model/class.h"
#include "model/event.h"

typedef struct {
    const Member *member;
    const char *cause, *way_out;
    const char *figure; // so far: "7 / 10"
    Strings candidates; // for a pick, if that is a way out and the visitor may take it
    const char *stamp;  // for that pick
} HeldStudent;

typedef VEC(HeldStudent) HeldStudents;

enum { MOST_HELD_SHOWN = 200 };

typedef struct {
    HeldStudents kinds[HOLD_KIND_COUNT]; // only the first MOST_HELD_SHOWN have candidates
} TaskHolds;

bool app_task_holds(TaskHolds *out, Visit *visit, const char *task, Error *error);

// What a decision's `value` and `detail` are.
typedef enum {
    DEED_EXTEND, // a date or a span
    DEED_EXCUSE,
    DEED_ADJUST, // points
    DEED_SCORE,  // points
    DEED_REDATE, // a date; the snapshot
    DEED_PICK,   // a path, or NULL to take the pick back
    DEED_UNDO,   // a decision's number
    DEED_SETTLE, // a kind of hold; "commit", "seen" or NULL
    DEED_COUNT
} Deed;

typedef struct {
    Deed deed;
    DecisionOptions options; // with one student, except for DEED_SETTLE
    const char *value, *detail;
    // What the page showed: the student's stamp, or how many had the hold if none is named.
    const char *stamp;
} SiteDecision;

bool app_decide_on_site(Visit *visit, const SiteDecision *decision, Error *error);

// What staff have decided about one student's task, and what the visitor can.
typedef struct {
    const Course *course;
    const Member *member;
    Holds holds;
    History history;
    Strings candidates;
    const char *picked;      // or NULL
    const char *marking_key; // NULL if there is no work to mark
    int64_t due, closes;
    const char *stamp; // changes with each decision and pick
    bool may[DEED_COUNT];
} StudentFile;

bool app_student_file(StudentFile *out, Visit *visit, const char *task, const char *student,
                      Error *error);
bool staff_may_undo(const Person *person, const Decision *decision);

typedef enum {
    RELEASE_TO_ALL,
    RELEASE_TO_READY,
    RELEASE_DESPITE_DOUBTS,
    RELEASE_UNDONE
} ReleaseChoice;

typedef struct {
    Readiness readiness; // of a release to the whole class
    size_t students;
    const char *stamp; // changes with who is not ready
    ReleaseRecords records;
    bool takes_requests;
    const char *gradebook; // the platform that then gets the scores, or NULL
} ReleasePreview;

bool app_preview_release(ReleasePreview *out, Visit *visit, const char *task, Error *error);
bool app_release_on_site(Visit *visit, const char *task, ReleaseChoice choice, const char *reason,
                         const char *stamp, Error *error);

bool app_assistants_on_site(Assistants *out, Visit *visit, Error *error);
bool app_assign_on_site(Visit *visit, Duty *duty, Error *error);

// From here on the visit is the student's. One that would change anything is refused.
bool app_view_as(Visit *visit, const char *student, bool would_write, Error *error);

#endif
