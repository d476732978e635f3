// A task's policy as it holds for one student, with staff's decisions.
#ifndef GRADES_TERMS_H
#define GRADES_TERMS_H

#include "course/policy.h"
#include "model/class.h"
#include "model/decision.h"
#include "model/fetch.h"
#include "model/graded_work.h"
#include "model/submission.h"

// Of a student's late days. The two differ if it is not known when some work came.
typedef struct {
    int least, most;
} DaysUsed;

typedef struct {
    Arena *arena; // for all that is worked out under these terms
    const char *student;
    Policy policy;
    Decisions decisions;       // in force, oldest first
    const Decision *extension; // that moved `due`, or NULL
    int64_t due, closes;       // 0 for none
    int64_t choices;           // changes with each decision that bears on which work is graded
    // These two are set only for choosing the work.
    Reveal reveal;        // of the hidden tests
    Outages outages;      // of the server
    DaysUsed used_before; // by tasks with earlier due times; see late_days_add
} Terms;

// With the dates of the student's section. A team hands in once, so it has those of the member who
// has the most time.
Policy terms_policy_for(const Policy *policy, const Class *class, const char *student);
// `policy` is the student's own. `decisions` are all that concern the student, with those that were
// taken back.
Terms terms_of(Arena *arena, const Policy *policy, const char *student, const Decisions *decisions);
// The last one in force of a kind, or NULL. `item` is for marks.
const Decision *terms_last(const Terms *terms, DecisionKind kind, const char *item);
bool terms_settles(const Decision *decision, HoldKind kind);
// The first settlement that accepts such a hold on work first seen at `since`, or NULL.
const Decision *terms_settlement(const Terms *terms, HoldKind kind, int64_t since);
// A range of times becomes one time once staff have settled it.
Dating terms_dating(const Terms *terms, Dating dating);
// Whether work that came now could earn points. It assumes that no late day is spent yet.
bool terms_accept_work(const Terms *terms, int64_t now);
// "2026-10-31 20:00:00 EDT"
const char *terms_format_time(const Terms *terms, int64_t time);

// One that was given as so many days moves with the task's due time, but never back.
int64_t terms_extended_due(const Policy *policy, const Decision *extension);
// An extension moves the closing time with the due time, and grace is never cut short.
int64_t terms_closing(const Policy *policy, int64_t due);

#endif
