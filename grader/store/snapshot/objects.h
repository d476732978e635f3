// The folder of objects: read-only files named by the SHA-256 of their content.
#ifndef SNAPSHOT_OBJECTS_H
#define SNAPSHOT_OBJECTS_H

#include "base/hash.h"

enum { OBJECT_FOLDERS = 256 };

const char *object_path(Arena *arena, const char *objects, const Digest *id);
bool object_is_sound(const char *objects, const Digest *id);
// Appends the content, after checking it against `id`. Any failure is a system error.
bool object_read(Buf *out, const char *objects, const Digest *id, Error *error);

// New objects wait in `staging`, on the file system of `objects`, until they are published.
typedef struct {
    const char *objects, *staging;
    size_t staged;
    bool folder_used[OBJECT_FOLDERS];
} ObjectBatch;

// Makes every object of the batch visible, whole, and safe from a crash.
bool object_batch_publish(ObjectBatch *batch, Error *error);

// Writes one object. A batch has one writer at a time.
typedef struct {
    ObjectBatch *batch;
    Hasher hasher;
    size_t size;
    Buf pending; // what is not on disk yet: all of a small object
    int fd;
} ObjectWriter;

ObjectWriter object_writer_start(ObjectBatch *batch);
bool object_writer_add(ObjectWriter *writer, Bytes bytes, Error *error);
bool object_writer_finish(Digest *out, ObjectWriter *writer, Error *error);
void object_writer_dispose(ObjectWriter *writer);

#endif
