// One student, from choosing the versions that could count until their result is stored.
#ifndef APP_CLASS_STUDENT_WORK_H
#define APP_CLASS_STUDENT_WORK_H

#include "app/class/graded.h"
#include "assess/executor.h"
#include "grades/choice.h"

typedef struct {
    Arena arena;
    Choice choice;
    Pick pick;
    const char *folder;            // the roster's
    int64_t pass, closes, choices; // that the choice was made under
    const Result **results;        // by candidate; NULL for one that is not graded
} StudentWork;

// Candidates that need no test have their result at once.
bool student_work_begin(StudentWork *out, const GradedTask *graded, const Member *member,
                        Error *error);
void student_work_dispose(StudentWork *student);

// It lives in the student's arena.
HandIn student_work_hand_in(const StudentWork *student, size_t candidate);
void student_work_keep(StudentWork *student, size_t candidate, const Result *result);

// Chooses the attempt that counts. The work lives in the terms' arena, and points into the
// student's.
bool student_work_choose(GradedWork *out, Terms *terms, const GradedTask *graded,
                         const StudentWork *student, bool unsandboxed, Error *error);
// The same, into the store, in a transaction that the caller commits.
bool student_work_store(const GradedTask *graded, const char *id, const StudentWork *student,
                        bool unsandboxed, Error *error);

#endif
