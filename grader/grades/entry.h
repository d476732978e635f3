// What a stored result keeps of the attempts behind it, so that it can be priced again when an
// extension or another task's late days change. It never leaves the store.
#ifndef GRADES_ENTRY_H
#define GRADES_ENTRY_H

#include "base/json.h"
#include "base/vec.h"

typedef enum {
    DATED_BY_SIGHT,    // when pargrade first saw it
    DATED_BY_COMMIT,   // the commit's own date
    DATED_BY_PLATFORM, // the time in a learning platform's export
    DATED_BY_MARK,     // only a platform's word that it was late, or on time
    DATED_BY_STAFF,
} DatedBy;

// The work was handed in between these times; both are 0 if nothing was.
typedef struct {
    int64_t earliest, latest;
    DatedBy by;
    int64_t committed; // what the commit claims, or 0
} Dating;

typedef struct {
    Dating dating;
    double points; // from the tests; while it is `open`, the most that they could give
    bool open;
    bool absent; // it holds no answer
    int64_t fix; // the decision by which staff mended it, or 0
} Entry;

typedef struct {
    VEC(Entry) entries; // newest first
    size_t chosen;
    int64_t closes, choices; // of the terms under which they were gathered
} Entries;

void entries_put(json_t *result, const Entries *entries);
// Takes them out of the result. False if it has none, as in state format 1.
bool entries_take(Entries *out, Arena *arena, json_t *result);

#endif
