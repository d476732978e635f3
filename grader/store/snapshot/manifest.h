// The stored list of a snapshot's entries, whose digest is its id. docs/state.md has the format.
#ifndef SNAPSHOT_MANIFEST_H
#define SNAPSHOT_MANIFEST_H

#include "snapshot/snapshot.h"

void manifest_add_header(Buf *out, bool single_file);
void manifest_add_entry(Buf *out, const SnapshotEntry *entry);
// Fills `single_file` and `entries`, which point into `text`. False if it is not of this format.
bool manifest_parse(Snapshot *out, Arena *arena, Bytes text);

#endif
