// Each student's results, and the files that each pass graded with.
#ifndef STORE_RESULTS_H
#define STORE_RESULTS_H

#include "model/graded_work.h"
#include "store/store.h"

// What a result was worked out from: the numbers of the pass, the last pick and the last fetch.
typedef struct {
    int64_t pass, pick, fetch;
} Basis;

// A result that differs from the last one is added; none is overwritten.
bool results_put(Store *store, const char *task, const char *student, Basis basis,
                 const GradedWork *work, Error *error);
// The last one. `*out` is NULL if there is none. It is read from its summary, and so its runs have
// no provenance.
bool results_last(const GradedWork **out, Basis *basis, Arena *arena, Store *store,
                  const char *task, const char *student, Error *error);
bool results_last_in_full(const GradedWork **out, Basis *basis, Arena *arena, Store *store,
                          const char *task, const char *student, Error *error);
// Whether a snapshot was collected for grading, or work was sent to the server, after the result
// was worked out.
bool results_have_newer_work(bool *out, Store *store, const char *task, const char *student,
                             Basis basis, Error *error);

// With any outcome.
bool results_have_newer_fetch(bool *out, Store *store, const char *task, const char *student,
                              int64_t fetch, Error *error);
// The students whose result is older than that pass or than a fetch, the roster's last one first.
bool results_behind(Strings *out, Arena *arena, Store *store, const char *task, int64_t pass,
                    Error *error);

// The task's files that a pass graded with. `*out` is NULL if none were noted.
bool records_set_files(Store *store, int64_t pass, const json_t *files, Error *error);
bool records_files(json_t **out, Store *store, int64_t pass, Error *error);

#endif
