// Those whose programs were right in every timed run, by their total time.
#ifndef PAGES_LEADERBOARD_H
#define PAGES_LEADERBOARD_H

#include "pages/student_report.h"

typedef struct {
    const Member *member; // the first of a team
    const char *alias;
    double *seconds; // by timed run; 0 where there is no time
    double total;
} Entrant;

typedef struct {
    const Run *run;
    bool withheld;
} TimedRun;

typedef struct {
    Arena *arena;
    const TaskReport *task_report;
    const char *own_alias; // of the reader, whose row stands out; or NULL
    VEC(TimedRun) runs;
    VEC(Entrant) entrants;
} Leaderboard;

Leaderboard leaderboard_start(Arena *arena, const TaskReport *task_report);
void leaderboard_add(Leaderboard *board, const StudentReport *student_report);
// Whether there is a timed run whose times students may see.
bool leaderboard_is_public(const Leaderboard *board);
// For staff: over all timed runs, and with who is who.
void leaderboard_write(Html *html, Leaderboard *board);
// Nothing but aliases and the times that students may see.
void leaderboard_write_public(Html *html, Leaderboard *board);
// The same as a page.
void leaderboard_render(Buf *out, Leaderboard *board);

#endif
