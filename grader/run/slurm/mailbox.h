// The folder of a worker that stays, through which it and the grading process talk:
//
//     order.json     opens its runner; it leaves when this is removed
//     job.sh, log    what sbatch is given, and what that prints
//     board          from the server: {"beat", "portions": {NAME: how it stands in the queue}}
//     portions/NAME  from the server: an order for one hand-in, and the evidence on record
//     status         from the worker: {"beat", "cores", "slow": {NAME: true}}
//     results/       from the worker: each portion's result so far and new evidence, in order of
//     time
//
// Each side rewrites its file every second with another "beat". The other only looks for a change,
// so their clocks need not agree. Private to this folder.
#ifndef SLURM_MAILBOX_H
#define SLURM_MAILBOX_H

#include "base/error.h"
#include "base/json.h"

#define BEAT_SECONDS 1.0

typedef struct {
    double beat;     // as last read
    double heard_at; // when that was new, by clock_seconds
} Pulse;

// Adds the beat.
bool mailbox_write(const char *folder, const char *name, json_t *content, Error *error);
// NULL unless the file is there with a new beat.
json_t *mailbox_read_news(Pulse *pulse, const char *folder, const char *name);

#endif
