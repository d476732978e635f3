// The server's inbox. The web process adds to it, and the grading process works it off.
#ifndef STORE_SUBMISSIONS_H
#define STORE_SUBMISSIONS_H

#include "model/submission.h"
#include "store/store.h"

// Sets the number and the id. The files are kept with it until they are unpacked. `key` is the
// sender's own name for it, or NULL.
bool submissions_add(Submission *submission, Arena *arena, Store *store, const SentFiles *files,
                     const char *key, Error *error);

// Each of these gives one whose `id` is NULL if there is none.
bool submissions_find(Submission *out, Arena *arena, Store *store, const char *id, Error *error);
bool submissions_find_by_key(Submission *out, Arena *arena, Store *store, const char *student,
                             const char *key, Error *error);
// In the task of `like`, by its student or team.
bool submissions_last_hand_in(Submission *out, Arena *arena, Store *store, const Submission *like,
                              Error *error);

// Those that the student or their team sent, newest first, with their results.
bool submissions_of(Submissions *out, Arena *arena, Store *store, const char *task,
                    const char *student, const char *team, size_t most, Error *error);
// Of all tasks, oldest first, without results.
bool submissions_unfinished(Submissions *out, Arena *arena, Store *store, Error *error);

typedef struct {
    int64_t received;
    bool is_trial, is_done;
    double gpu_seconds;
} Use;

typedef VEC(Use) Uses;

// What the student or their team sent, oldest first. A push uses nothing up.
bool submissions_uses(Uses *out, Arena *arena, Store *store, const char *task, const char *student,
                      const char *team, Error *error);

bool submissions_files(SentFiles *out, Arena *arena, Store *store, int64_t number, Error *error);
// Stores its snapshot or refusal, and drops its files. `*is_first` is false if another process has
// done so already.
bool submissions_set_unpacked(bool *is_first, Store *store, const Submission *submission,
                              Error *error);
// Stores that it was pushed, with its snapshot, its commit and the place of its answer.
bool submissions_set_push(Store *store, const Submission *submission, Error *error);
// Stores its state and result.
bool submissions_update(Store *store, const Submission *submission, double gpu_seconds,
                        Error *error);

#endif
