// One round of grading, in a process of its own.
#ifndef APP_WATCH_ROUND_H
#define APP_WATCH_ROUND_H

#include "app/watch/state.h"

// A round serves the first of these that has anybody in it.
typedef enum {
    LANE_NEWEST, // each student's newest attempt
    LANE_SLOW,   // the same, of those who have held others up or ran out of time
    LANE_CHORES, // older attempts, and results that ended in a fault of ours
    LANE_NONE,
} Lane;

// `context` is the Watch, with `graded` set. The facts are "lane"; "chosen" and "finished", which
// count students; "gave_way"; "follow_up_fault"; "slow", the new value of that field; and
// "set_aside", the id that it has gained.
Work round_work;

#endif
