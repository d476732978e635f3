// A course folder and its course.yaml.
#ifndef COURSE_COURSE_H
#define COURSE_COURSE_H

#include "base/error.h"
#include "base/vec.h"
#include "course/footprint.h"
#include "course/marking.h"
#include "course/policy.h"
#include "course/slurm.h"
#include "course/totals.h"

#include "course/quota.h"
#include <stdint.h>

typedef struct {
    const char *text;  // with its placeholders; NULL where course.yaml gives none
    const char *place; // "course.yaml:3:9"
} CoursePattern;

// Where the students' work is.
typedef struct {
    CoursePattern repo, folder;
    CoursePattern teams; // "none", a column of the roster, or a file
    const char *branch;  // or tag; NULL for each repository's default branch
} Whereabouts;

// When the server grades a task again after an edit; see app/serve/review.h.
typedef enum { REGRADE_UNTIL_CLOSED, REGRADE_AT_ONCE, REGRADE_WHEN_ASKED } RegradeRule;

// Seconds since 1970; 0 where course.yaml gives none.
typedef struct {
    const char *task;
    int64_t opens, due, closes;
    Whereabouts whereabouts;
    Policy policy; // read it through course_policy
    Quota quota;
    RegradeRule regrade;
    MarkingRules marking;
} Schedule;

typedef struct Course {
    const char *root;     // absolute
    const char *timezone; // an IANA name; "UTC" by default
    VEC(Schedule) schedules;
    Policy policy;        // for tasks without a schedule
    Quota quota;          // likewise
    MarkingRules marking; // likewise
    Totals totals;
    Whereabouts whereabouts; // for every task
    Strings task_names;      // the folders in scaffolds/ that hold a task.yaml
    Footprints footprints;   // of those
    Strings languages; // the toolchains: share/pargrade/toolchains/*.yaml and the course's own
    const char *mpi;   // the folder of the Open MPI to use, or NULL for the one on PATH
    double fetch_timeout;
    const char *token_variable;  // the environment variable that holds the git token
    Strings token_hosts;         // the hosts that may be sent it
    const char *ssh_key;         // a path, or NULL
    bool share_gpus;             // NCCL ranks may share a GPU when there are too few
    bool emulate_gpus;           // `grade` may run CUDA on the CPU
    const struct Node *defaults; // settings for every task.yaml, or NULL
    bool for_recording;          // a task's expected tables and texts may be absent
    SlurmSettings slurm;
    const struct OidcSettings *oidc; // these two may be NULL; see platforms.h
    const struct LtiSettings *lti;
} Course;

// With `folder` NULL the course is the current folder or the nearest parent that is one.
bool course_load(const Course **out, Arena *arena, const char *folder, Error *error);
// Whether the current folder or a parent is a course.
bool course_is_at_hand(void);
// Never NULL: a task without dates has a schedule of zeros.
const Schedule *course_schedule(const Course *course, const char *task);
// The task's own rules over the course's, with its dates.
Policy course_policy(const Course *course, const char *task);
// For a student of that section, which may be NULL.
int64_t course_opening(const Course *course, const char *task, const char *section);
// For whoever comes first.
int64_t course_first_opening(const Course *course, const char *task);
Quota course_quota(const Course *course, const char *task);
MarkingRules course_marking(const Course *course, const char *task);
// The task's own patterns, and the course's for those it lacks.
Whereabouts course_whereabouts(const Course *course, const char *task);
// "2026-10-31 20:00:00 EDT", in the course's zone.
const char *course_format_time(Arena *arena, const Course *course, int64_t time);

#endif
