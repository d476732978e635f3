// Chooses from a student's history what to grade, and dates it. Private to this folder.
#ifndef CLASS_CHOICE_H
#define CLASS_CHOICE_H

#include "assess/executor.h"
#include "grades/entry.h"
#include "grades/terms.h"
#include "store/records.h"

typedef struct {
    Submission submission;
    Ruling ruling; // if it has a message, this stands in place of grading the submission
    const char *snapshot, *commit; // the student's own, also where staff have mended it
    int64_t first_seen;
    Dating dating;
    int64_t fix;
} Attempt;

typedef struct {
    const char *flag, *text;
} Remark;

typedef struct {
    VEC(Attempt) attempts; // newest first; at least one
    VEC(Remark) remarks;
    int64_t last_fetch; // the number of the last one that was taken into account
} Choice;

// The choice lives in `arena`. `picked` may be NULL.
bool choice_make(Choice *out, Arena *arena, const Terms *terms, const Task *task,
                 const Member *member, const char *picked, Error *error);
// Adds what a result says of the collection: commit, first_seen, stale, notes and the like.
void choice_describe(json_t *result, const Choice *choice, const Attempt *attempt);

#endif
