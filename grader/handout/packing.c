// Drafts as zip files and tarballs.
#include "handout/parcel.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>

static bool is_gzipped(const char *path) {
    return string_ends_with(path, ".tar.gz") || string_ends_with(path, ".tgz");
}

bool names_an_archive(const char *path) {
    return is_gzipped(path) || string_ends_with(path, ".tar") || string_ends_with(path, ".zip");
}

static la_ssize_t take_output(struct archive *archive, void *out, const void *bytes, size_t size) {
    (void)archive;
    buf_add(out, (Bytes){bytes, size});
    return (la_ssize_t)size;
}

static bool start(struct archive *archive, Buf *out, const char *name) {
    if (string_ends_with(name, ".zip") ? archive_write_set_format_zip(archive)
                                       : archive_write_set_format_gnutar(archive))
        return false;
    if (is_gzipped(name) && (archive_write_add_filter_gzip(archive) ||
                             archive_write_set_filter_option(archive, "gzip", "timestamp", NULL)))
        return false;
    return archive_write_set_bytes_in_last_block(archive, 1) == ARCHIVE_OK &&
           archive_write_open(archive, out, NULL, take_output, NULL) == ARCHIVE_OK;
}

static bool add_file(struct archive *archive, const char *name, const DraftFile *file,
                     int64_t time) {
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | (file->executable ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)file->content.size);
    archive_entry_set_mtime(entry, time, 0);
    bool begun = archive_write_header(archive, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    return begun && archive_write_data(archive, file->content.data, file->content.size) ==
                        (la_ssize_t)file->content.size;
}

// `name` gives the format.
static bool pack(Buf *out, const Draft *draft, const char *name, const char *top, int64_t time,
                 Error *error) {
    // A zip file marks its names as UTF-8 only if the locale says that they are.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), former = uselocale(unicode);
    struct archive *archive = archive_write_new();
    bool packed = start(archive, out, name);
    VEC_EACH (file, &draft->files)
        packed = packed && add_file(archive, path_join(draft->arena, top, file->name), file, time);
    packed = packed && archive_write_close(archive) == ARCHIVE_OK;
    if (!packed)
        error_set(error, ERROR_SYSTEM, "cannot pack %s: %s", name, archive_error_string(archive));
    archive_write_free(archive);
    uselocale(former);
    if (unicode)
        freelocale(unicode);
    return packed;
}

bool draft_write_archive(const Draft *draft, const char *path, const char *top, mode_t mode,
                         Error *error) {
    SCOPED(buf_dispose) Buf packed = {0};
    return pack(&packed, draft, path, top, clock_unix_time(), error) &&
           fs_write(path, buf_bytes(&packed), mode, error);
}

static bool add_own_source(Draft *draft, const char *name, Error *error) {
    // The build installs these, so they must be there.
    static const char *const blanks[] = {"course.yaml", "scaffolds/.keep", "testcases/.keep",
                                         "reference/.keep", "templates/.keep"};
    // One time for all, so that the same source gives the same file, and CI's cache holds.
    enum { YEAR_2020 = 1577836800 };
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf packed = {0};
    Draft source = {.arena = &arena};
    const char *folder = path_installed(&arena, "share/pargrade/source");
    TaskFiles files = {0};
    if (!list_tidy_tree(&files, &arena, folder, error) ||
        !draft_copy_all(&source, "", &files, error))
        return false;
    if (!files.count)
        return fail(error, "%s is missing; install pargrade again", folder);
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        draft_put(&source, NULL, blanks[i], bytes_of(""));
    if (!pack(&packed, &source, name, "pargrade", YEAR_2020, error))
        return false;
    draft_put(draft, NULL, name, buf_bytes(&packed));
    return true;
}

// A toolchain's advice on installing it is taken up only if it is a plain list of packages.
static const char *packages_for(Arena *arena, const Plan *plan) {
    static const char command[] = "apt install ";
    Buf names = {0};
    buf_add_text(&names, "python3");
    VEC_EACH (kit, &plan->kits) {
        const char *advice = (*kit)->toolchain->install;
        if (advice && string_starts_with(advice, command) &&
            !advice[strspn(advice, "abcdefghijklmnopqrstuvwxyz0123456789+-. ")])
            buf_format(&names, " %s", advice + strlen(command));
    }
    return buf_finish(&names, arena);
}

bool draft_installer(Draft *draft, const char *folder, const Plan *plan, Error *error) {
    Arena *arena = draft->arena;
    Strings words = {0};
    strings_add_each(arena, &words, "@PACKAGES@", packages_for(arena, plan), (char *)NULL);
    return add_own_source(draft, path_join(arena, folder, "pargrade.tar.gz"), error) &&
           draft_fill(draft, path_join(arena, folder, "install.sh"), "autograder/install.sh",
                      &words, error);
}
