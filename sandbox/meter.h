// Measures one command against its box's limits.
#ifndef SANDBOX_METER_H
#define SANDBOX_METER_H

#include "sandbox/contention.h"

enum { MAX_FILES = 50000 }; // in each writable area, folders included

typedef struct {
    Sandbox *box;
    CgroupEvents events; // as they were at the start
    int64_t machine_oom_kills;
    Contention contention;
    double started, next_reading, next_listing, next_contention;
    double brief_until; // what a command lost before then does not matter if it ends by then
    size_t file_bytes, memory, peak_memory;
    bool exceeded;
    SandboxEnding ending; // the first limit that was exceeded
} Meter;

// `brief` is a number of seconds; see `brief_until`.
Meter meter_start(Sandbox *box, double brief);
void meter_dispose(Meter *meter);

// To be called by `next_reading`. `printed` is the size of the command's own output. Costly
// readings are taken when they are due, or now if `thorough`. False when the machine, not the box,
// ran out of something.
bool meter_read(Meter *meter, size_t printed, bool thorough, Error *error);
// For a command that ended by itself; false if it looks killed for the machine's lack of memory.
bool meter_trusts_end(const Meter *meter, int status, Error *error);
// Whether a process that got SIGKILL may have been the victim of the machine's lack of memory.
bool meter_doubts_kills(const Meter *meter);

#endif
