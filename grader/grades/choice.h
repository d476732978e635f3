// Chooses from a student's fetches what to grade, and dates it.
#ifndef GRADES_CHOICE_H
#define GRADES_CHOICE_H

#include "grades/terms.h"
#include "model/fetch.h"
#include "model/graded_work.h"

// What a snapshot holds for the task.
typedef struct {
    const char *snapshot;
    const char *fault;   // why it cannot be read, or NULL
    bool has_answer;     // or several
    Digest work;         // of the files that are handed in
    const char *message; // why there is not one answer, or ""
    bool is_starter;
    Strings paths;       // of the files that are handed in
    const char *doubt;   // what else in it could be the work, or NULL
    bool outside_folder; // that is an answer, but not in the roster's folder
    const char *foreign; // what in it was passed over as another task's, or NULL
    bool is_guess;       // the answer is a file of another name
} Content;

// Looking into a snapshot is slow, so it is done only where the choice depends on it.
typedef struct {
    Content (*read)(Arena *arena, const char *snapshot, void *context);
    void *context;
} ContentReader;

// A version of the work that could count.
typedef struct {
    Digest graded;      // the snapshot for the tests
    const char *ruling; // unless NULL, it stands with the verdict in place of any test
    Verdict verdict;
    const char *snapshot, *commit; // the student's own, also where staff have mended it
    const char *work;              // as in Receipt
    int64_t first_seen;
    Dating dating;
    int64_t fix;
    bool is_starter, was_sent;
    bool after_reveal; // it was first seen when its student knew the hidden tests
} Candidate;

typedef struct {
    VEC(Candidate) candidates; // newest first; at least one
    Notes notes;
    Holds doubts;
    int64_t looked;     // as in Attempts
    int64_t last_fetch; // the number of the last one that was taken into account
} Choice;

// `history` is from every location that the roster has ever named, and `location` is the present
// one. The choice lives in `arena`.
Choice choice_make(Arena *arena, const Terms *terms, const char *location,
                   const FetchRecords *history, const ContentReader *reader);
// It points into the candidate.
Receipt candidate_receipt(const Candidate *candidate);

#endif
