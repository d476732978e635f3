#include "source/replacing.h"

#include "base/text.h"

#include <archive.h>
#include <archive_entry.h>
#include <locale.h>
#include <sys/stat.h>

enum { BLOCK_SIZE = 65536 };

static bool list_archive(Strings *out, Arena *arena, const char *path) {
    // Names beyond ASCII are read only in a locale that has them.
    locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), former = uselocale(unicode);
    struct archive *archive = archive_read_new();
    struct archive_entry *entry;
    archive_read_support_format_zip(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_filter_gzip(archive);
    int status = archive_read_open_filename(archive, path, BLOCK_SIZE);
    while (status == ARCHIVE_OK &&
           (status = archive_read_next_header(archive, &entry)) == ARCHIVE_OK) {
        const char *name = archive_entry_pathname(entry);
        strings_add(arena, out, arena_strdup(arena, name ? name : ""));
    }
    archive_read_free(archive);
    uselocale(former);
    if (unicode)
        freelocale(unicode);
    return status == ARCHIVE_EOF;
}

static bool ends_in_one(const char *name, const char *const *endings) {
    while (*endings && !string_ends_with(name, *endings))
        endings++;
    return *endings != NULL;
}

static bool is_of_kind(const Strings *names, const ArchiveKind *kind) {
    for (const char *const *name = kind->holds; name && *name; name++)
        if (!strings_contain(names, *name))
            return false;
    VEC_EACH (name, names)
        if (kind->endings && !ends_in_one(*name, kind->endings))
            return false;
    return true;
}

bool check_may_replace(const char *path, const ArchiveKind *kind, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings names = {0};
    struct stat status;
    if (stat(path, &status) != 0 ||
        (S_ISREG(status.st_mode) &&
         (!status.st_size || (list_archive(&names, &arena, path) && is_of_kind(&names, kind)))))
        return true;
    return fail_input(error, "%s exists, and is not %s; remove it or choose another name",
                      text_shown(&arena, path), kind->name);
}
