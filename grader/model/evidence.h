// What a piece of work left behind: facts, and named runs of bytes such as each rank's output.
// docs/state.md lists the facts of each kind of work.
#ifndef MODEL_EVIDENCE_H
#define MODEL_EVIDENCE_H

#include "base/json.h"

typedef struct {
    json_t *facts;
    Buf data; // the attachments, one after another; facts["attached"] says where each is
} Evidence;

Evidence evidence_new(void);
Evidence evidence_of_fault(const char *text);
void evidence_dispose(Evidence *evidence);

void evidence_attach(Evidence *evidence, const char *name, Bytes bytes);
bool evidence_find(Bytes *out, const Evidence *evidence, const char *name);
// Empty when there is no such attachment.
Bytes evidence_get(const Evidence *evidence, const char *name);

// What a rank printed is attached as "stdout.N" and "stderr.N", a file as "file.NAME".
const char *evidence_stream_name(Arena *arena, bool standard_error, size_t rank);
const char *evidence_file_name(Arena *arena, const char *file);

// Why the work could not be done, through no fault of the hand-in's; else NULL.
const char *evidence_fault(const Evidence *evidence);
// True if it ran out of time while other processes held the cores.
bool evidence_contended(const Evidence *evidence);

// The facts as one line of JSON, with a digest of them and of the data.
void evidence_seal_facts(Buf *out, const Evidence *evidence);
// Gives facts to evidence that has only its data. False if either is damaged.
bool evidence_unseal_facts(Evidence *evidence, Bytes text);

// A worker hands evidence over as a file: one line of JSON, then the data.
bool evidence_write(int fd, const Evidence *evidence);
bool evidence_read(Evidence *out, int fd);

#endif
