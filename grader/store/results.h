// Each student's results, and the policy and files that each pass graded with.
#ifndef STORE_RESULTS_H
#define STORE_RESULTS_H

#include "store/store.h"

// What a result was worked out from: the numbers of the pass, the last pick and the last fetch.
typedef struct {
    int64_t pass, pick, fetch;
} Basis;

// Until the hold is disposed of, all that is read is of one moment and takes the lock once. Writers
// wait meanwhile, so nothing slow belongs in it.
typedef struct {
    Store *store; // NULL if a transaction was open already
} ReadHold;

ReadHold read_hold_start(Store *store);
void read_hold_dispose(ReadHold *hold);
#define HOLD_FOR_READING(store)                                                                    \
    SCOPED(read_hold_dispose) __attribute__((unused)) ReadHold hold = read_hold_start(store)

// A result that differs from the last one is added; none is overwritten.
bool records_put_result(Store *store, const char *task, const char *student, Basis basis,
                        const json_t *result, Error *error);
// The last one. `*out` is NULL if there is none.
bool records_result(json_t **out, Basis *basis, Store *store, const char *task, const char *student,
                    Error *error);
// Whether a snapshot was collected for grading after the result was worked out.
bool records_has_newer_work(bool *out, Store *store, const char *task, const char *student,
                            Basis basis, Error *error);

// The task's files that a pass graded with. `*out` is NULL if none were noted.
bool records_set_files(Store *store, int64_t pass, const json_t *files, Error *error);
bool records_files(json_t **out, Store *store, int64_t pass, Error *error);

bool records_set_policy(Store *store, int64_t pass, const json_t *policy, Error *error);
// `*out` is NULL if no pass has one.
bool records_policy(json_t **out, Store *store, const char *task, Error *error);

#endif
