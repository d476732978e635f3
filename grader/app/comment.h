// Marking by hand beyond the rubric's marks: comments on a hand-in, the deductions that markers
// reuse, and how far they have come. Points and numbers are texts as staff wrote them.
#ifndef APP_COMMENT_H
#define APP_COMMENT_H

#include "app/decide.h"
#include "model/comment.h"
#include "model/verdict.h"

// What a comment or a deduction says, and costs. The last two may be NULL.
typedef struct {
    const char *text, *points;
    const char *item; // of the rubric, from whose mark the points come
} Wording;

typedef struct {
    const char *place;     // "answer.c:12"; NULL for the whole hand-in
    const char *deduction; // the number of a reusable one; or NULL, and then the wording counts
    Wording wording;
    bool is_reusable;    // the wording is also kept as a deduction
    const char *version; // that the marker had before them; NULL for whichever counts
} CommentOptions;

// On the work that counts for the first of the options' students. Nothing is recorded if that
// work has the same comment already.
bool app_comment(Decided *out, Caller *caller, const DecisionOptions *options,
                 const CommentOptions *comment, Error *error);
// The same for all whose work has that student's first mistake, as one reusable deduction. Each
// gets it on the line that their own failure names.
bool app_comment_on_alike(Decided *out, Caller *caller, const DecisionOptions *options,
                          const CommentOptions *comment, Error *error);

typedef struct {
    Deduction deduction;
    Strings students; // who have it; one for each hand-in
} UsedDeduction;

typedef VEC(UsedDeduction) UsedDeductions;

bool app_list_deductions(UsedDeductions *out, Caller *caller, const char *task, Error *error);
// Makes one, or with `number` changes that one for all who have it. What the wording leaves NULL
// then stays as it is; an `item` of "" takes the item away.
bool app_write_deduction(Decided *out, Caller *caller, const DecisionOptions *options,
                         const char *number, const Wording *wording, Error *error);

typedef enum {
    MARKING_NOT_BEGUN,
    MARKING_BEGUN,
    MARKING_CHANGED, // other work counts now than was marked
    MARKING_DONE,    // each item has a mark; without a rubric, there is a comment
    MARKING_STATE_COUNT
} MarkingState;

static inline const char *marking_state_name(MarkingState state) {
    return (const char *const[]){"not begun", "begun", "work changed", "marked"}[state];
}

// A student or a team, as the marking pages name them.
typedef struct {
    const char *key;   // for an address
    const char *label; // the name or the id, the team's name, or an alias
    const char *id;    // NULL under an alias, for a team, or if it is the label
} Marked;

typedef struct {
    Marked who;
    Verdict verdict;
    MarkingState state;
    size_t comments;
    Strings markers;
} HandInProgress;

typedef struct {
    const char *name;
    size_t given, given_done;  // hand-ins that an assistant has been given, and those marked
    size_t hand_ins, comments; // that they have marked or commented on; that they have written
    double points;             // their marks less their deductions, on all those hand-ins together
} MarkerProgress;

typedef struct {
    bool is_anonymous;
    VEC(HandInProgress) hand_ins;       // on the site, only the visitor's own
    size_t states[MARKING_STATE_COUNT]; // of those
    VEC(MarkerProgress) markers;
} MarkingProgress;

bool app_marking_progress(MarkingProgress *out, Caller *caller, const char *task, Error *error);

#endif
