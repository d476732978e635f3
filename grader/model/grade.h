// What a student gets: the tests' result with lateness and staff's decisions applied.
#ifndef MODEL_GRADE_H
#define MODEL_GRADE_H

#include "model/comment.h"
#include "model/graded_work.h"

typedef enum {
    LINE_TESTS,
    LINE_RUBRIC,
    LINE_DEDUCTION,
    LINE_LATE,
    LINE_FIX,
    LINE_ADJUSTMENT,
    LINE_SCORE,
} ScoreLineKind;

// One of the steps that add up to a grade.
typedef struct {
    ScoreLineKind kind;
    double points;
    double max_points; // of the tests, or of a rubric's item
    const char *text, *item;
    int64_t decision, at; // 0 unless staff decided it
    const char *by,
        *account; // who did, and from which account if another; NULL in a student's view
} ScoreLine;

typedef VEC(ScoreLine) ScoreLines;

// One task's share in a total.
typedef struct {
    const char *task;
    double weight, score, max_score;
    bool enrolled, has_score, excused;
} TotalPart;

// The points of a task that a trial could not test.
typedef struct {
    bool counted; // the next two are
    double hidden, skipped;
    double rubric;
} Untested;

typedef enum {
    GRADE_OF_TASK,
    GRADE_OF_TRIAL, // of nobody: the tests' result as it is, with the commit
    GRADE_OF_TOTAL, // its `tests` have only the name, a message and `emulated`
} GradeKind;

typedef struct {
    GradeKind kind;
    const char *id, *name, *team;
    Result tests;
    Receipt receipt;
    double earned, max_score;
    Holds holds;
    bool complete; // it has none, so `earned` is the score, unless the task is excused
    bool for_student;
    bool excused;
    bool stale, outdated, provisional; // as docs/results.md defines them
    bool late, late_uncertain;
    int late_days, late_days_used;
    int64_t due;
    ScoreLines breakdown;
    Strings unmarked; // items of the rubric
    Comments comments;
    Notes notes;
    VEC(TotalPart) parts;
    Untested untested;
} Grade;

// A grade with nothing in it that its student must not read. Only student_view makes one.
typedef struct {
    Grade grade;
} StudentView;

static inline bool grade_has_score(const Grade *grade) {
    return grade->complete && !grade->excused;
}

static inline bool score_line_has_maximum(const ScoreLine *line) {
    return line->kind == LINE_TESTS || line->kind == LINE_RUBRIC;
}

static inline const char *score_line_name(ScoreLineKind kind) {
    return (const char *const[]){"tests", "rubric",     "deduction", "late",
                                 "fix",   "adjustment", "score"}[kind];
}

static inline Grade grade_of_trial(const Result *tests) {
    return (Grade){.kind = GRADE_OF_TRIAL,
                   .tests = *tests,
                   .earned = tests->earned,
                   .max_score = tests->max_score,
                   .complete = tests->complete};
}

// Before any policy or decision is applied. It shares the work's notes.
static inline Grade grade_of_work(const GradedWork *work) {
    Grade grade = grade_of_trial(&work->tests);
    grade.kind = GRADE_OF_TASK;
    grade.receipt = work->receipt;
    grade.notes = work->notes;
    grade.stale = notes_have(&work->notes, NOTE_STALE);
    grade.late = notes_have(&work->notes, NOTE_LATE);
    return grade;
}

#endif
