#include "snapshot/snapshot.h"

#include "base/text.h"
#include "snapshot/manifest.h"
#include "snapshot/objects.h"

static bool read_manifest(Bytes *out, Arena *arena, const Snapshot *snapshot, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    if (!object_read(&text, snapshot->objects, &snapshot->id, error))
        return false;
    out->size = text.size;
    out->data = buf_finish(&text, arena);
    return true;
}

bool snapshot_open(Snapshot *out, Arena *arena, const char *objects, const Digest *id,
                   Error *error) {
    *out = (Snapshot){.id = *id, .objects = arena_strdup(arena, objects)};
    Bytes text;
    if (!read_manifest(&text, arena, out, error))
        return false;
    return manifest_parse(out, arena, text) ||
           fail(error, "%s is not a snapshot that this pargrade reads; was a newer one used here?",
                object_path(arena, objects, &out->id));
}

static int compare_path(const void *path, const void *entry) {
    return strcmp(path, ((const SnapshotEntry *)entry)->path);
}

const SnapshotEntry *snapshot_find(const Snapshot *snapshot, const char *path) {
    if (!snapshot->entries.count)
        return NULL;
    return bsearch(path, snapshot->entries.items, snapshot->entries.count, sizeof(SnapshotEntry),
                   compare_path);
}

bool snapshot_read(Buf *out, const Snapshot *snapshot, const SnapshotEntry *entry, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    if (entry->kind != ENTRY_FILE)
        return fail(error, "%s has no stored content", text_shown(&arena, entry->path));
    return object_read(out, snapshot->objects, &entry->content, error);
}

const char *snapshot_object_path(Arena *arena, const Snapshot *snapshot,
                                 const SnapshotEntry *entry) {
    return object_path(arena, snapshot->objects, &entry->content);
}
