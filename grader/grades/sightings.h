// What a student's fetches show: which hold the same work, and when that work came. Private to this
// folder.
#ifndef GRADES_SIGHTINGS_H
#define GRADES_SIGHTINGS_H

#include "grades/choice.h"

typedef struct {
    const Terms *terms;
    const ContentReader *reader;
    FetchRecords history;
    VEC(const Content *) known; // each snapshot is looked into once, and only if need be
} Sightings;

const Content *sightings_content(Sightings *sightings, const char *snapshot);
// One that cannot be read counts, so that it ends as our fault and not as `missing`.
bool sightings_has_answer(Sightings *sightings, const char *snapshot);
// Whether two snapshots differ at most in files that are not handed in. False for a NULL.
bool sightings_same_work(Sightings *sightings, const char *one, const char *other);
// The last one in force that was made about this work, or NULL.
const Decision *sightings_decision(Sightings *sightings, DecisionKind kind, const char *snapshot);

// The first time at which what the fetch found can have come: just after the last look before it.
// 0 if there was none.
int64_t sightings_unread_since(const Sightings *sightings, const FetchRecord *fetch);
// What the fetch's commits claim about the files that are handed in.
typedef struct {
    int64_t newest; // when they were last changed; 0 if no commit says
    int64_t oldest; // when an earlier version may first have been there; 0 if there was none
} Claims;

Claims sightings_claims(Sightings *sightings, const FetchRecord *fetch);
// When this one fetch's content came.
Dating sightings_date_fetch(Sightings *sightings, const FetchRecord *fetch);

typedef struct {
    Dating dating;
    const FetchRecord *first;
    const char *doubt; // unless NULL, it may have been there in time, and nobody can tell
} FirstSighting;

// When the work in it first came, whatever else changed in between.
FirstSighting sightings_date_work(Sightings *sightings, const FetchRecord *fetch);

#endif
