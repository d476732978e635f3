#include "snapshot/objects.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

// Above this many new objects, flushing their file system once is cheaper than flushing each.
enum { MAX_SINGLE_FLUSHES = 32 };
static const size_t MAX_PENDING = MIB, MAX_OBJECT_SIZE = 256 * MIB;
static const char PART[] = "part";

const char *object_path(Arena *arena, const char *objects, const Digest *id) {
    return arena_format(arena, "%s/%.2s/%s", objects, id->hex, id->hex + 2);
}

bool object_is_sound(const char *objects, const Digest *id) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *path = object_path(&arena, objects, id);
    Digest found;
    return fs_is_file(path) && digest_of_file(&found, path, &ignored) && digest_equal(&found, id);
}

bool object_read(Buf *out, const char *objects, const Digest *id, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = object_path(&arena, objects, id);
    size_t start = out->size;
    if (!fs_read(out, path, MAX_OBJECT_SIZE, error))
        return fail(error, "%s; collect the hand-in again to mend the store", error_text(error));
    Digest found = digest_of(bytes_slice(buf_bytes(out), start, out->size));
    if (digest_equal(&found, id))
        return true;
    buf_resize(out, start);
    return fail(error, "%s is damaged; collect the hand-in again to mend the store", path);
}

ObjectWriter object_writer_start(ObjectBatch *batch) {
    return (ObjectWriter){.batch = batch, .hasher = hasher_start(), .fd = -1};
}

static bool fail_to_store(const ObjectBatch *batch, Error *error) {
    return fail_errno(error, "cannot store a file in %s", batch->objects);
}

static bool write_pending(ObjectWriter *writer, Error *error) {
    if (writer->fd < 0) {
        SCOPED(string_dispose) char *part = xformat("%s/%s", writer->batch->staging, PART);
        unlink(part); // of a writer that was given up
        writer->fd = open(part, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0444);
    }
    if (writer->fd < 0 || !fd_write_all(writer->fd, buf_bytes(&writer->pending)))
        return fail_to_store(writer->batch, error);
    buf_resize(&writer->pending, 0);
    return true;
}

bool object_writer_add(ObjectWriter *writer, Bytes bytes, Error *error) {
    hasher_add_raw(&writer->hasher, bytes);
    buf_add(&writer->pending, bytes);
    writer->size += bytes.size;
    return writer->pending.size < MAX_PENDING || write_pending(writer, error);
}

static size_t folder_number(const Digest *id) {
    return strtoul((char[]){id->hex[0], id->hex[1], '\0'}, NULL, 16);
}

bool object_writer_finish(Digest *out, ObjectWriter *writer, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    ObjectBatch *batch = writer->batch;
    *out = hasher_finish(&writer->hasher);
    batch->folder_used[folder_number(out)] = true;
    const char *staged = path_join(&arena, batch->staging, out->hex);
    if (fs_exists(staged) || object_is_sound(batch->objects, out))
        return true;
    if (!write_pending(writer, error))
        return false;
    int fd = writer->fd;
    writer->fd = -1;
    if (close(fd) != 0 || rename(path_join(&arena, batch->staging, PART), staged) != 0)
        return fail_to_store(batch, error);
    batch->staged++;
    return true;
}

void object_writer_dispose(ObjectWriter *writer) {
    buf_dispose(&writer->pending);
    fd_dispose(&writer->fd);
}

static bool flush(const char *path, int (*how)(int fd), Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    // EINVAL: some network file systems have nothing to flush for a folder.
    if (fd >= 0 && (how(fd) == 0 || errno == EINVAL))
        return true;
    return fail_errno(error, "cannot write %s to the disk", path);
}

// The content is on the disk before it has its name, so a crash never leaves a named part.
static bool publish_one(const ObjectBatch *batch, const Digest *id, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *staged = path_join(&arena, batch->staging, id->hex);
    const char *path = object_path(&arena, batch->objects, id);
    if (batch->staged <= MAX_SINGLE_FLUSHES && !flush(staged, fsync, error))
        return false;
    return fs_make_folders(path_folder(&arena, path), 0777, error) &&
           (rename(staged, path) == 0 || fail_to_store(batch, error));
}

static bool publish_all(const ObjectBatch *batch, Error *error) {
    DIR *listing = opendir(batch->staging);
    if (!listing)
        return fail_to_store(batch, error);
    size_t published = 0;
    bool sound = true;
    for (const struct dirent *entry; sound && (entry = readdir(listing));) {
        Digest id;
        if (digest_parse(&id, entry->d_name)) {
            sound = publish_one(batch, &id, error);
            published++;
        }
    }
    closedir(listing);
    return sound && (published == batch->staged ||
                     fail(error, "files vanished from %s; try again", batch->staging));
}

// Also those of objects that were there already: their writer may not have come this far yet.
static bool flush_folders(const ObjectBatch *batch, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    for (unsigned i = 0; i < OBJECT_FOLDERS; i++)
        if (batch->folder_used[i] &&
            !flush(arena_format(&arena, "%s/%02x", batch->objects, i), fsync, error))
            return false;
    return flush(batch->objects, fsync, error);
}

bool object_batch_publish(ObjectBatch *batch, Error *error) {
    if (batch->staged <= MAX_SINGLE_FLUSHES)
        return publish_all(batch, error) && flush_folders(batch, error);
    return flush(batch->objects, syncfs, error) && publish_all(batch, error) &&
           flush(batch->objects, syncfs, error);
}
