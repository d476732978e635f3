// What the class's page needs of each student, gathered one student report at a time.
#ifndef PAGES_OVERVIEW_H
#define PAGES_OVERVIEW_H

#include "model/grade.h"
#include "pages/groups.h"
#include "pages/leaderboard.h"

// Of the programs that got a verdict of their own in a run.
typedef struct {
    const char *label;
    size_t judged, passed;
    bool hidden;
} PassRate;

typedef struct {
    Arena *arena;
    const TaskReport *task_report;
    Html rows; // of the class table
    bool has_teams;
    size_t verdicts[VERDICT_COUNT]; // of those who are not excused
    size_t filed[VERDICT_COUNT];    // likewise, with those who fail any run so
    size_t excused, late, unsettled, released;
    VEC(double) scores;
    double max_score;
    VEC(PassRate) rates;
    Groups mistakes, concerns;
    Leaderboard board;
} Overview;

Overview overview_start(Arena *arena, const TaskReport *task_report);
void overview_dispose(Overview *overview);
void overview_add(Overview *overview, const StudentReport *student_report, const Grade *grade);

#endif
