// A file that carries evidence between the login node and a worker, either way. It is itself an
// Evidence, whose other facts are the sender's. Private to this folder.
#ifndef SLURM_PARCEL_H
#define SLURM_PARCEL_H

#include "store/store.h"

void parcel_add(Evidence *parcel, const char *key, const Evidence *evidence);
// Calls `take` for each, until that returns false.
typedef bool ParcelTaker(const Digest *key, const Evidence *evidence, void *context, Error *error);
bool parcel_unpack(const Evidence *parcel, ParcelTaker *take, void *context, Error *error);

// Not atomic: the caller renames it into place, or makes it known only afterwards.
bool parcel_write(const char *path, Evidence *parcel, bool durable, Error *error);
// False if it is absent or not whole.
bool parcel_read(Evidence *out, const char *path);

#endif
