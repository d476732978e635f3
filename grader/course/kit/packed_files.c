#include "kit/packed_files.h"

#include "base/json.h"
#include "base/text.h"
#include "base/units.h"

#include <archive.h>
#include <archive_entry.h>

#define MAX_ENTRY_SIZE (512 * MIB)
enum { MAX_DEPTH = 8, PIECE_SIZE = 65536 };

typedef struct {
    FileVisitor *visit;
    void *context;
    int depth;
} Walk;

static bool walk_file(Walk walk, const char *place, Bytes content, Error *error);

static void archive_dispose(struct archive **archive) {
    archive_read_free(*archive);
}

static struct archive *open_archive(Bytes content) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_zip(archive);
    archive_read_support_format_7zip(archive);
    archive_read_support_format_rar(archive);
    archive_read_support_format_rar5(archive);
    archive_read_support_format_raw(archive);
    if (archive_read_open_memory(archive, content.data, content.size) == ARCHIVE_OK)
        return archive;
    archive_read_free(archive);
    return NULL;
}

static bool walk_entry(Walk walk, struct archive *archive, const char *place, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf content = {0};
    for (la_ssize_t count = 1; count > 0 && content.size <= MAX_ENTRY_SIZE;) {
        count = archive_read_data(archive, buf_reserve(&content, PIECE_SIZE), PIECE_SIZE);
        buf_resize(&content, content.size + (count > 0 ? (size_t)count : 0));
    }
    if (content.size > MAX_ENTRY_SIZE || ++walk.depth > MAX_DEPTH)
        return fail_input(error,
                          "%s cannot be searched for the solution, as it is larger than %s or more "
                          "than %d archives deep; take it out, and hand it out by itself",
                          place, format_size(&arena, MAX_ENTRY_SIZE), MAX_DEPTH);
    return walk_file(walk, place, buf_bytes(&content), error);
}

static bool walk_archive(Walk walk, const char *place, Bytes content, Error *error) {
    SCOPED(archive_dispose) struct archive *archive = open_archive(content);
    struct archive_entry *entry;
    for (int status;
         archive && ((status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK ||
                     status == ARCHIVE_WARN);) {
        SCOPED(arena_dispose) Arena arena = {0};
        bool is_raw = archive_format(archive) == ARCHIVE_FORMAT_RAW;
        if (is_raw && archive_filter_code(archive, 0) == ARCHIVE_FILTER_NONE)
            return true;
        const char *name = is_raw ? NULL : archive_entry_pathname(entry);
        const char *inner =
            arena_format(&arena, "%s in %s", name ? text_shown(&arena, name) : "a file", place);
        if (!walk_entry(walk, archive, inner, error))
            return false;
    }
    return true;
}

static bool walk_notebook(Walk walk, const char *place, Bytes content, Error *error) {
    if (!bytes_contain(content, "\"cells\""))
        return true;
    SCOPED(json_dispose) json_t *notebook = json_loadb(content.data, content.size, 0, NULL);
    SCOPED(buf_dispose) Buf text = {0};
    size_t i, k;
    const json_t *cell, *line;
    json_array_foreach (json_object_get(notebook, "cells"), i, cell) {
        const json_t *source = json_object_get(cell, "source");
        buf_add_text(&text, json_is_string(source) ? json_string_value(source) : "");
        json_array_foreach (source, k, line)
            buf_add_text(&text, json_is_string(line) ? json_string_value(line) : "");
        buf_end_line(&text);
    }
    return walk.visit(place, buf_bytes(&text), walk.context, error);
}

static bool walk_file(Walk walk, const char *place, Bytes content, Error *error) {
    return walk.visit(place, content, walk.context, error) &&
           walk_notebook(walk, place, content, error) && walk_archive(walk, place, content, error);
}

bool packed_files_walk(const char *place, Bytes content, FileVisitor *visit, void *context,
                       Error *error) {
    return walk_file((Walk){visit, context, 0}, place, content, error);
}
