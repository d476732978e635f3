// Marking at the server. An assistant reads and marks only the hand-ins that were given to them.
#ifndef APP_SITE_MARKING_H
#define APP_SITE_MARKING_H

#include "app/comment.h"
#include "app/site.h"
#include "html/html.h"
#include "model/grade.h"

// One hand-in of a task.
typedef struct {
    const char *task, *key;
} HandInKey;

// What a failure has in common with others'.
typedef struct {
    size_t run; // its place among the result's runs, from 0
    Verdict verdict;
    const char *summary, *where;
} Failure;

typedef struct {
    const char *item;
    double most, deducted;
    const Decision *mark; // or NULL
} ItemMark;

typedef struct {
    Marked who;
    const char *previous, *next; // keys, or NULL
    const char *version;         // for the forms
    Grade grade;                 // it has nothing that names the student
    MarkingState state;
    VEC(ItemMark) marks;
    Deductions deductions;
    VEC(Failure) failures;
    Strings files; // all that were handed in
} MarkingView;

// Adds the code, whose line numbers are the choices of the field `place` in the form `comment`,
// and the results. It grades no other student.
bool app_marking_view(MarkingView *out, Html *code, Html *results, Visit *visit, HandInKey hand_in,
                      Error *error);
bool app_handed_in_file(Buf *out, Visit *visit, HandInKey hand_in, const char *path, Error *error);
bool app_site_marking_progress(MarkingProgress *out, Visit *visit, const char *task, Error *error);
// The first of the visitor's after that one, round the class, that is not marked; NULL if all are.
bool app_next_to_mark(const char **out, Visit *visit, HandInKey after, Error *error);

bool app_site_comment(Visit *visit, HandInKey hand_in, const CommentOptions *comment, Error *error);
bool app_site_remove_comment(Visit *visit, HandInKey hand_in, const char *number, Error *error);

typedef struct {
    const char *item;
    const char *points, *remark; // NULL for none
    const char *shown;           // the number of the mark that the form had, or NULL
} GivenMark;

typedef VEC(GivenMark) GivenMarks;

// The reason of a mark that has no remark.
#define NO_REMARK "marked"

// Records those that the marker has changed. If somebody else has changed one of these since the
// form was made, none is recorded.
bool app_site_mark(Visit *visit, HandInKey hand_in, const char *version, const GivenMarks *marks,
                   Error *error);

typedef struct {
    Marked who;
    const char *place, *quote; // where it failed, or NULL
} AlikeHandIn;

typedef struct {
    Failure failure;
    VEC(AlikeHandIn) hand_ins; // the visitor's
    size_t others;
    const char *version; // of the whole group, for the form
    Deductions deductions;
    Strings items; // of the rubric
} AlikeGroup;

// Those who failed as that hand-in did in that run.
bool app_alike_group(AlikeGroup *out, Visit *visit, HandInKey hand_in, const char *run,
                     Error *error);
// `spared` has keys. It is refused if the group is no longer the comment's `version`.
bool app_site_comment_on_alike(Visit *visit, HandInKey hand_in, const char *run,
                               const CommentOptions *comment, const Strings *spared, Error *error);

typedef struct {
    UsedDeductions deductions;
    Strings items; // of the rubric
} DeductionList;

bool app_site_deductions(DeductionList *out, Visit *visit, const char *task, Error *error);

typedef struct {
    const char *task;
    const char *number, *edit; // as the form had them; NULL for a new one
    const char *reason;
    const Wording *wording; // NULL withdraws it from everyone
} DeductionChange;

// An assistant may change one only while none but their own students have it.
bool app_site_change_deduction(Visit *visit, const DeductionChange *change, Error *error);

#endif
