// Writes a snapshot's files into a folder, for people to read or edit.
#ifndef SNAPSHOT_COPY_OUT_H
#define SNAPSHOT_COPY_OUT_H

#include "snapshot/snapshot.h"

// Makes no link and nothing executable, and leaves out what git would take for its own folder.
bool snapshot_copy_out(const Snapshot *snapshot, const char *folder, Error *error);

#endif
