// What the ranks' logs show when they are held against one another. Every doubt counts as "right".
#ifndef PROBE_FINDINGS_H
#define PROBE_FINDINGS_H

#include "mpi/severity.h"
#include "probe/matching.h"

// A call, as one side of a finding.
typedef struct {
    int rank;
    uint32_t function, site;
} Side;

typedef struct {
    Severity severity;
    const char *text;
    Side sides[2];         // the second's rank is -1 if there is only one
    uint64_t communicator; // of collectives that do not agree; else COMMUNICATOR_UNKNOWN
    uint64_t number;
} LogFinding;

typedef VEC(LogFinding) LogFindings;

typedef struct {
    int rank;
    const LogEntry *entry;
} Logged;

typedef VEC(Logged) LoggedList;

// A send and its receive, or the calls of one collective.
typedef struct {
    LoggedList parties;
    size_t arrived;
} Meeting;

typedef struct {
    Arena *arena;
    CallMatcher *matcher;
    LogFindings findings;
    VEC(Meeting) meetings;
} Comparison;

// ---- findings.c

// Whether all records are sound, and have none of these gaps.
bool records_are_whole(const Records *records, unsigned gaps);
// Without what a gap in a record leaves in doubt.
LogFindings findings_of_collectives(Arena *arena, CallMatcher *matcher);
LogFindings findings_of_run(Arena *arena, CallMatcher *matcher);

// A mismatch in this collective, or in one shortly before it; else NULL.
const LogFinding *find_mismatch_before(const LogFindings *findings, const Operation *collective);

Side side_of(Logged logged);
const char *logged_name(const Comparison *comparison, Logged logged);
// Adds it unless these two calls have one already. Returns it, or NULL.
LogFinding *finding_add(Comparison *comparison, Severity severity, Side first, Side second,
                        const char *format, ...) PRINTF_LIKE(5, 6);
// The entries of one log with roles in this range, of all ranks, in the order of their calls.
LoggedList logged_in(Comparison *comparison, LogKind kind, Role first, Role last);
// The same, by communicator, number and rank.
void logged_sort(LoggedList *list);
// How many entries from this one on have its communicator and number.
size_t logged_group(const LoggedList *list, size_t start);

// ---- signatures.c

typedef struct {
    const RecordType *type; // NULL if it is not known
    uint64_t count, bytes;
} Data;

typedef enum { TYPES_AGREE, TYPES_ALIKE, TYPES_DIFFER } Likeness;

Data data_of(const Comparison *comparison, Logged logged);
// Of the elements that both have. Alike are bytes and any type, and integers of one size.
Likeness data_compare(Data one, Data other);
// "3 MPI_INT", or "2 x {1 MPI_INT, 1 MPI_DOUBLE}"
const char *data_words(Arena *arena, Data data);
// The same without the count.
const char *data_type_words(Arena *arena, Data data);

// ---- compare_*.c

void compare_collectives(Comparison *comparison);
void compare_messages(Comparison *comparison);
void compare_accesses(Comparison *comparison);

// ---- replay.c

// Warns if the meetings could hang where the library lets each call wait for its partners.
void replay_meetings(Comparison *comparison);

#endif
