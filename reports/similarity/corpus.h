// The hand-ins that are compared, and the code that everybody was given. Their text is not kept.
#ifndef SIMILARITY_CORPUS_H
#define SIMILARITY_CORPUS_H

#include "base/units.h"
#include "model/class.h"
#include "model/graded_work.h"
#include "similarity/prints.h"

#define WORK_TEXT_LIMIT (2 * MIB)

typedef enum {
    WORK_COMPARED,
    WORK_TOO_SHORT,
    WORK_NO_ANSWER,
    WORK_UNREADABLE,
} WorkState;

// One hand-in. A team's members share one, if theirs are the same.
typedef struct {
    const char *id; // the first member's; the path, for one from outside the class
    const char *name, *team;
    Strings members; // empty outside the class
    const char *objects, *within;
    Digest snapshot;
    WorkState state;
    const char *problem; // why it is unreadable
    bool is_cut;         // at WORK_TEXT_LIMIT
    Digest text;
    Prints prints; // a set, without what was given
} OwnWork;

// Starts with its first two fields.
typedef struct {
    Arena *arena;
    const Task *task;
    Excerpts base; // the starter, and what staff ask to ignore
    Prints given;  // of those, the heads, the feet and the supplied files
    VEC(OwnWork) works;
} Corpus;

// Comes first. `ignored` holds files and folders.
bool corpus_add_given(Corpus *corpus, const Strings *ignored, Error *error);
// The graded snapshot as the member handed it in, never a fix by staff.
void corpus_add_member(Corpus *corpus, const char *objects, const Member *member,
                       const Receipt *receipt);
// One from outside the class. Its state says whether it has a snapshot to compare.
const OwnWork *corpus_add_outsider(Corpus *corpus, OwnWork work);

// The student's part of each source file, within the limit.
bool work_read(Excerpts *out, Arena *arena, const Corpus *corpus, const OwnWork *work,
               Error *error);
bool work_is_outsider(const OwnWork *work);
// The id, and the team if there is one.
const char *work_label(Arena *arena, const OwnWork *work);
// For files and links.
const char *work_stem(Arena *arena, const OwnWork *work);
// Why it was not compared, or not in full; NULL if it was.
const char *work_caveat(Arena *arena, const OwnWork *work);

#endif
