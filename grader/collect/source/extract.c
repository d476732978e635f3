#include "source/extract.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "source/unpack.h"
#include "source/upload.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

enum { PIECE_SIZE = 65536, LEAST_COST = 8192 };

typedef struct {
    Arena *arena;
    const char *folder;
    Casualties *casualties;
    struct archive *archive;
    size_t done;        // entries
    bool derailed;      // the reader cannot go on after this entry
    const char *shared; // the folder that all other folders lie in
    Map *spent;         // bytes, by what lies directly in `shared`
    VEC(UploadFile) links;
} Extraction;

typedef bool Visit(Extraction *, struct archive_entry *, const char *path, Error *);

static const char *complaint(const Extraction *extraction) {
    const char *text = archive_error_string(extraction->archive);
    return text_shown(extraction->arena, text ? text : "it ends too early");
}

static bool lose(Extraction *extraction, const char *path, bool too_large, const char *why) {
    *VEC_ADD(extraction->arena, extraction->casualties) =
        (Casualty){path_join(extraction->arena, extraction->folder, path), why, too_large};
    return true;
}

static bool narrow_shared(Extraction *extraction, struct archive_entry *entry, const char *path,
                          Error *error) {
    (void)error;
    if (!strchr(path, '/') || archive_entry_filetype(entry) != AE_IFREG)
        return true;
    if (!extraction->shared)
        extraction->shared = path_folder(extraction->arena, path);
    while (extraction->shared[0] && !path_is_under(path, extraction->shared))
        extraction->shared = path_folder(extraction->arena, extraction->shared);
    return true;
}

static const char *owner_of(const Extraction *extraction, const char *path) {
    const char *shared = extraction->shared ? extraction->shared : "";
    size_t start = shared[0] && path_is_under(path, shared) ? strlen(shared) : 0;
    start += path[start] == '/';
    return arena_copy(extraction->arena, path, start + strcspn(path + start, "/"));
}

static bool copy_data(size_t *size, Extraction *extraction, int fd, const char *path, size_t limit,
                      Error *error) {
    char piece[PIECE_SIZE];
    for (la_ssize_t count = 1; count && *size <= limit; *size += (size_t)count) {
        count = archive_read_data(extraction->archive, piece, sizeof piece);
        extraction->derailed = count < 0;
        if (count < 0)
            return lose(extraction, path, false, complaint(extraction));
        if (!fd_write_all(fd, (Bytes){piece, (size_t)count}))
            return fail_errno(error, "cannot unpack into %s", extraction->folder);
    }
    return true;
}

// A name that clashes with another, or is too long, is that entry's loss alone.
static bool cannot_make(Extraction *extraction, const char *path, Error *error) {
    if (errno == ENOTDIR || errno == EISDIR || errno == EEXIST || errno == ENAMETOOLONG)
        return lose(extraction, path, false, arena_strdup(extraction->arena, strerror(errno)));
    return fail_errno(error, "cannot unpack into %s", extraction->folder);
}

static bool write_file(size_t *size, Extraction *extraction, struct archive_entry *entry,
                       const char *path, size_t limit, Error *error) {
    SCOPED(fd_dispose)
    int fd = open(path_join(extraction->arena, extraction->folder, path),
                  O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC,
                  0600 | (archive_entry_perm(entry) & S_IXUSR));
    if (fd < 0)
        return cannot_make(extraction, path, error);
    if (archive_entry_size(entry) <= (la_int64_t)limit)
        return copy_data(size, extraction, fd, path, limit, error);
    if (upload_is_archive_name(path_name(path)))
        *size = limit + 1;
    return ftruncate(fd, (off_t)limit + 1) == 0 || cannot_make(extraction, path, error);
}

static bool write_entry(Extraction *extraction, struct archive_entry *entry, const char *path,
                        Error *error) {
    Arena *arena = extraction->arena;
    const char *owner = owner_of(extraction, path), *target = archive_entry_symlink(entry);
    const char *whole = path_join(arena, extraction->folder, path);
    size_t spent = map_get(extraction->spent, owner), size = 0;
    size_t most = SOURCE_LIMITS.total_size;
    bool is_folder = archive_entry_filetype(entry) == AE_IFDIR ||
                     string_ends_with(archive_entry_pathname(entry), "\\");
    if (spent > most)
        return true;
    if (!fs_make_folders(is_folder ? whole : path_folder(arena, whole), 0700, error))
        return cannot_make(extraction, path, error);
    if (target)
        *VEC_ADD(arena, &extraction->links) = (UploadFile){arena_strdup(arena, target), whole};
    else if (archive_entry_hardlink(entry))
        lose(extraction, path, false, "it is a hard link");
    else if (!is_folder && archive_entry_filetype(entry) == AE_IFREG &&
             !write_file(&size, extraction, entry, path,
                         upload_is_archive_name(path_name(path)) ? most : SOURCE_LIMITS.file_size,
                         error))
        return false;
    spent += size + LEAST_COST;
    map_put(extraction->spent, owner, spent);
    return spent <= most ||
           lose(extraction, owner, true,
                arena_format(arena, "the hand-in's files take more than the limit of %s",
                             format_size(arena, most)));
}

static bool visit_entry(Extraction *extraction, struct archive_entry *entry, Visit *visit,
                        Error *error) {
    Arena *arena = extraction->arena;
    const char *name = archive_entry_pathname(entry);
    const char *path =
        name ? unpack_clean_path(arena, unpack_decode_name(arena, name), true) : NULL;
    if (archive_entry_is_encrypted(entry))
        return fail_input(error, "it has a password; unpack it, and give the folder");
    if (!name || strlen(path_name(name)) > NAME_MAX)
        return visit == narrow_shared || lose(extraction, name ? name + strspn(name, "/") : "?",
                                              false, "its name is too long, or is damaged");
    return !path || visit(extraction, entry, path, error);
}

// Goes on from the entry after the last one that was done.
static bool visit_rest(Extraction *extraction, int fd, Visit *visit, Error *error) {
    SCOPED(unpack_reader_dispose) ArchiveReader reader = {0};
    if (!unpack_reader_open(&reader, fd, error))
        return false;
    extraction->archive = reader.archive;
    extraction->derailed = false;
    for (size_t index = 0; !extraction->derailed; index++) {
        struct archive_entry *entry;
        int status =
            reader.opened ? archive_read_next_header(reader.archive, &entry) : ARCHIVE_FATAL;
        if (status == ARCHIVE_EOF)
            break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_input(
                error,
                "it is damaged, cut short, or neither a zip, a tar nor a folder (%s); "
                "download it again",
                complaint(extraction));
        if (index < extraction->done)
            continue;
        extraction->done++;
        if (!visit_entry(extraction, entry, visit, error))
            return false;
    }
    return true;
}

static bool visit_all(Extraction *extraction, int fd, Visit *visit, Error *error) {
    extraction->done = 0;
    do {
        if (!visit_rest(extraction, fd, visit, error))
            return false;
    } while (extraction->derailed);
    return true;
}

bool extract_archive(Casualties *out, Arena *arena, const char *path, const char *folder,
                     Error *error) {
    SCOPED(map_dispose) Map spent = {0};
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    Extraction extraction = {.arena = arena, .folder = folder, .casualties = out, .spent = &spent};
    if (fd < 0)
        return fail_input(error, "cannot read %s: %s", path, strerror(errno));
    if (unpack_is_empty_zip(fd))
        return true;
    if (!visit_all(&extraction, fd, narrow_shared, error) ||
        !visit_all(&extraction, fd, write_entry, error))
        return fail_within(error, "%s", path);
    // Last, so that nothing is written through one. The folders above each are real by now.
    VEC_EACH (link, &extraction.links)
        if (symlink(link->name, link->path) != 0 && errno == ENOSPC)
            return fail_errno(error, "cannot unpack into %s", folder);
    return true;
}
