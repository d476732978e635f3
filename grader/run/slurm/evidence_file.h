// A file that carries evidence between the login node and a worker, either way. It is itself an
// Evidence, whose other facts are the sender's. Private to this folder.
#ifndef SLURM_EVIDENCE_FILE_H
#define SLURM_EVIDENCE_FILE_H

#include "store/store.h"

void evidence_file_add(Evidence *evidence_file, const char *key, const Evidence *evidence);
// Calls `take` for each, until that returns false.
typedef bool EvidenceFileTaker(const Digest *key, const Evidence *evidence, void *context,
                               Error *error);
bool evidence_file_unpack(const Evidence *evidence_file, EvidenceFileTaker *take, void *context,
                          Error *error);

// Not atomic: the caller renames it into place, or makes it known only afterwards.
bool evidence_file_write(const char *path, const Evidence *evidence_file, bool durable,
                         Error *error);
// False if it is absent or not whole.
bool evidence_file_read(Evidence *out, const char *path);

#endif
