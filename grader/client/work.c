#include "client/work.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "collect/inbox.h"
#include "source/fetch.h"
#include "source/packer.h"
#include "splice/content.h"
#include "splice/hand_in_files.h"
#include "splice/names.h"

#include <string.h>

#define PACKED_NAME "work.tar.gz"
enum { MOST_NAMED = 8 };

typedef struct {
    Arena *arena;
    const Notices *notices;
    char *scratch;
    Snapshot snapshot;
    Packer packer;
    size_t files, size;
    const SnapshotEntry *largest;
    Strings left_out;
} Packing;

static void packing_dispose(Packing *packing) {
    packer_dispose(&packing->packer);
    if (packing->scratch)
        fs_remove_tree(packing->scratch);
}

static bool read_folder(Packing *packing, const char *folder, Error *error) {
    const char *objects = path_join(packing->arena, packing->scratch, "objects");
    Fetch fetch = source_fetch(packing->arena, &(FetchRequest){.location = folder,
                                                               .objects = objects,
                                                               .scratch = packing->scratch,
                                                               .prefer_work_tree = true});
    if (fetch.outcome != FETCH_OK)
        return fail_input(error, "%s", fetch.message);
    return snapshot_open(&packing->snapshot, packing->arena, objects, &fetch.snapshot, error);
}

// Of a folder that is left out, only its own name is noted.
static bool leave_out(Packing *packing, const char *path) {
    while (is_clutter(packing->arena, path) && strchr(path, '/'))
        path = path_folder(packing->arena, path);
    path = text_shown(packing->arena, path);
    if (packing->left_out.count <= MOST_NAMED && !strings_contain(&packing->left_out, path))
        strings_add(packing->arena, &packing->left_out,
                    packing->left_out.count < MOST_NAMED ? path : "and more");
    return true;
}

static void tell_what_is_sent(const Packing *packing, const char *folder) {
    SCOPED(buf_dispose) Buf names = {0};
    strings_join(&names, &packing->left_out, ", ");
    notify(packing->notices, "sending %zu file%s (%s) from %s%s%s", packing->files,
           text_plural(packing->files), format_size(packing->arena, packing->size),
           text_shown(packing->arena, folder), names.size ? ", without " : "", buf_text(&names));
}

static bool add_entry(Packing *packing, const SnapshotEntry *entry, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    if (path_name(entry->path)[0] == '.' || is_clutter(packing->arena, entry->path))
        return leave_out(packing, entry->path);
    if (entry->kind != ENTRY_FILE) {
        notify(packing->notices, "left out: %s", entry_problem(packing->arena, entry));
        return true;
    }
    if (!snapshot_read(&content, &packing->snapshot, entry, error))
        return false;
    if (is_machine_code(buf_bytes(&content)))
        return leave_out(packing, entry->path);
    packing->size += content.size;
    if (!packing->largest || entry->size > packing->largest->size)
        packing->largest = entry;
    if (++packing->files > INBOX_MOST_ENTRIES || packing->size > INBOX_LARGEST_UNPACKED)
        return fail_input(error,
                          "the site takes at most %s in %d files; move data such as %s out of the "
                          "folder, or name the answer's file",
                          format_size(packing->arena, INBOX_LARGEST_UNPACKED), INBOX_MOST_ENTRIES,
                          text_shown(packing->arena, packing->largest->path));
    return packer_add(&packing->packer, entry->path, buf_bytes(&content), entry->executable, error);
}

static bool read_file(SentFile *out, Arena *arena, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    if (!fs_read(&content, path, INBOX_LARGEST_UNPACKED, error))
        return fail_input(error, "%s", error_text(error));
    size_t size = content.size;
    *out = (SentFile){path_name(path), {buf_finish(&content, arena), size}};
    return true;
}

static bool pack_folder(SentFile *out, Packing *packing, const char *folder, Error *error) {
    Arena *arena = packing->arena;
    if (!fs_make_temporary(&packing->scratch, arena, NULL, "pargrade-submit-", error))
        return false;
    const char *packed = path_join(arena, packing->scratch, PACKED_NAME);
    if (!read_folder(packing, folder, error) ||
        !packer_start(&packing->packer, packed, 0600, error))
        return false;
    packing->packer.time = 0;
    VEC_EACH (entry, &packing->snapshot.entries)
        if (!add_entry(packing, entry, error))
            return false;
    if (!packing->files)
        return fail_input(error, "%s has no file to hand in", text_shown(arena, folder));
    tell_what_is_sent(packing, folder);
    return packer_finish(&packing->packer, error) && read_file(out, arena, packed, error);
}

bool work_pack(SentFile *out, Arena *arena, const char *path, const Notices *notices,
               Error *error) {
    SCOPED(packing_dispose) Packing packing = {.arena = arena, .notices = notices};
    if (!fs_exists(path))
        return fail_input(error,
                          "%s does not exist; give a file, a folder, an archive or a notebook",
                          text_shown(arena, path));
    return fs_is_folder(path) ? pack_folder(out, &packing, path_resolve(arena, path), error)
                              : read_file(out, arena, path, error);
}
