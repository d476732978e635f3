#include "source/unpack.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <archive.h>
#include <archive_entry.h>
#include <ctype.h>
#include <errno.h>
#include <strings.h>
#include <unistd.h>

enum { BLOCK_SIZE = 512, PIECE_SIZE = 65536 };

typedef struct {
    Tree *tree;
    struct archive *archive;
    size_t unpacked_size;
    char piece[PIECE_SIZE];
} Unpacker;

static bool has_signature(const char *start) {
    static const struct {
        size_t offset;
        const char *bytes;
    } signatures[] = {
        {0, "PK\3\4"},     {0, "PK\5\6"},      {0, "PK\7\10"},    {0, "\x1f\x8b\x08"},
        {4, "1AY&SY"},     {0, "\xfd\x37zXZ"}, {0, "Rar!\x1a\7"}, {0, "\x28\xb5\x2f\xfd"},
        {0, "7z\xbc\xaf"}, {257, "ustar"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++) {
        const char *bytes = signatures[i].bytes;
        // A program may hold the word "ustar", but no NUL, which every tar header has.
        if (memcmp(start + signatures[i].offset, bytes, strlen(bytes)) == 0)
            return signatures[i].offset == 0 || start[BLOCK_SIZE - 1] == '\0';
    }
    return false;
}

static bool has_archive_name(const char *name) {
    static const char *const extensions[] = {".zip", ".tar", ".tgz", ".gz",
                                             ".bz2", ".xz",  ".zst", ".7z"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (strcasecmp(path_extension(name), extensions[i]) == 0)
            return true;
    return false;
}

bool unpack_is_archive(int fd, const char *name) {
    char start[BLOCK_SIZE];
    memset(start, ' ', sizeof start);
    ssize_t size = pread(fd, start, sizeof start, 0);
    bool is_text = size > 0 && !memchr(start, '\0', sizeof start);
    if (!is_text && size >= 0 && size < BLOCK_SIZE)
        start[BLOCK_SIZE - 1] = '\0';
    return has_signature(start) || (!is_text && has_archive_name(name));
}

static bool fail_to_unpack(Unpacker *unpacker, Error *error) {
    int cause = archive_errno(unpacker->archive);
    const char *text = archive_error_string(unpacker->archive);
    text = text_shown(&unpacker->tree->arena, text ? text : "it ends too early");
    if (cause == EIO || cause == ENOMEM || cause == ESTALE)
        return fail(error, "cannot read the archive: %s", text);
    return fail_input(error,
                      "the archive is damaged, cut short, or no zip, tar or 7z (%s); "
                      "pack it again as .zip or .tar.gz",
                      text);
}

static bool read_piece(Bytes *out, void *context, Error *error) {
    Unpacker *unpacker = context;
    la_ssize_t count = archive_read_data(unpacker->archive, unpacker->piece, PIECE_SIZE);
    *out = (Bytes){unpacker->piece, count < 0 ? 0 : (size_t)count};
    return count >= 0 || fail_to_unpack(unpacker, error);
}

static bool is_zip(const Unpacker *unpacker) {
    return (archive_format(unpacker->archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP;
}

const char *unpack_decode_name(Arena *arena, const char *name) {
    Buf decoded = {0};
    text_decode(&decoded, bytes_of(name), CODE_PAGE_ZIP);
    return buf_finish(&decoded, arena);
}

// `zip a.zip ../x.c` is an honest way to get a ".." step, so it is renamed and not refused.
const char *unpack_clean_path(Arena *arena, const char *name, bool zip) {
    if (zip && isalpha((unsigned char)name[0]) && name[1] == ':' && strspn(name + 2, "/\\"))
        name += 2;
    Strings steps = {0};
    strings_split(arena, &steps, name, zip ? "/\\" : "/");
    SCOPED(buf_dispose) Buf path = {0};
    VEC_EACH (step, &steps) {
        const char *kept = string_equal(*step, "..") ? "__" : *step;
        if (string_equal(kept, "."))
            continue;
        if (!tree_keeps_name(kept))
            return NULL;
        buf_format(&path, "%s%s", path.size ? "/" : "", kept);
    }
    return path.size ? buf_finish(&path, arena) : NULL;
}

static size_t declared_size(struct archive_entry *entry) {
    return archive_entry_size(entry) > 0 ? (size_t)archive_entry_size(entry) : 0;
}

static bool add_file(Unpacker *unpacker, struct archive_entry *entry, const char *path,
                     Error *error) {
    if (archive_entry_is_encrypted(entry))
        return fail_input(error, "%s in the archive is encrypted; pack it again without a password",
                          text_shown(&unpacker->tree->arena, path));
    FileSource source = {read_piece, unpacker, declared_size(entry),
                         (archive_entry_perm(entry) & S_IXUSR) != 0};
    return tree_add_file(unpacker->tree, path, &source, error);
}

static bool add_entry(Unpacker *unpacker, struct archive_entry *entry, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Tree *tree = unpacker->tree;
    const char *name = archive_entry_pathname(entry), *twin = archive_entry_hardlink(entry);
    if (!name) // libarchive withholds a name that claims to be UTF-8 and is not
        name = arena_format(&arena, "unreadable-name-%zu", tree->count);
    const char *path = unpack_clean_path(&arena, name, is_zip(unpacker));
    if (!path)
        return true;
    if (!tree_admit(tree, path, error))
        return false;
    if (twin) {
        const char *inside = unpack_clean_path(&arena, twin, false);
        // tar stores a file that is named twice as a hard link to itself.
        return (inside && string_equal(inside, path)) ||
               tree_add_link(tree, path, twin, inside ? inside : "", error);
    }
    if (archive_entry_filetype(entry) == AE_IFLNK) {
        const char *target = archive_entry_symlink(entry);
        return tree_add_link(tree, path, target ? target : "", NULL, error);
    }
    bool is_file = archive_entry_filetype(entry) == AE_IFREG &&
                   !(is_zip(unpacker) && string_ends_with(name, "\\"));
    return !is_file || add_file(unpacker, entry, path, error);
}

// A tar has no index, so even what is left out has to be decompressed.
static bool count_unpacked(Unpacker *unpacker, struct archive_entry *entry, Error *error) {
    size_t limit = unpacker->tree->limits->unpacked_size;
    if (is_zip(unpacker))
        return true;
    unpacker->unpacked_size += BLOCK_SIZE + declared_size(entry);
    return unpacker->unpacked_size <= limit ||
           fail_input(error, "the archive unpacks to more than the limit of %s; leave out the data",
                      format_size(&unpacker->tree->arena, limit));
}

// libarchive takes the file's end in place of the empty blocks that close a tar.
static bool is_cut_tar(const Unpacker *unpacker) {
    struct archive *archive = unpacker->archive;
    return (archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
           archive_filter_bytes(archive, 0) == archive_read_header_position(archive);
}

static bool add_entries(Unpacker *unpacker, Error *error) {
    for (;;) {
        struct archive_entry *entry;
        int status = archive_read_next_header(unpacker->archive, &entry);
        if (status == ARCHIVE_EOF)
            return !is_cut_tar(unpacker) || fail_to_unpack(unpacker, error);
        // A warning is about a name's encoding or an attribute.
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return fail_to_unpack(unpacker, error);
        if (!count_unpacked(unpacker, entry, error) || !add_entry(unpacker, entry, error))
            return false;
    }
}

static struct archive *new_reader(void) {
    struct archive *archive = archive_read_new();
    archive_read_support_filter_gzip(archive);
    archive_read_support_filter_bzip2(archive);
    archive_read_support_filter_xz(archive);
    archive_read_support_filter_zstd(archive);
    archive_read_support_format_tar(archive);
    archive_read_support_format_7zip(archive);
    // Not the streaming reader, which would take half a zip for a whole one.
    archive_read_support_format_zip_seekable(archive);
    return archive;
}

bool unpack_is_empty_zip(int fd) {
    char start[4];
    return pread(fd, start, sizeof start, 0) == sizeof start &&
           bytes_are((Bytes){start, sizeof start}, "PK\5\6");
}

bool unpack_reader_open(ArchiveReader *out, int fd, Error *error) {
    // libarchive gives names in the locale's encoding, and none that it cannot convert.
    out->utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
    if (!out->utf8)
        return fail_errno(error, "cannot read archives without the locale C.UTF-8");
    out->before = uselocale(out->utf8);
    out->archive = new_reader();
    lseek(fd, 0, SEEK_SET);
    out->opened = archive_read_open_fd(out->archive, fd, PIECE_SIZE) == ARCHIVE_OK;
    return true;
}

void unpack_reader_dispose(ArchiveReader *reader) {
    if (!reader->utf8)
        return;
    archive_read_free(reader->archive);
    uselocale(reader->before);
    freelocale(reader->utf8);
}

bool unpack_archive(Tree *tree, int fd, Error *error) {
    SCOPED(unpack_reader_dispose) ArchiveReader reader = {0};
    if (unpack_is_empty_zip(fd))
        return true;
    if (!unpack_reader_open(&reader, fd, error))
        return false;
    Unpacker unpacker = {.tree = tree, .archive = reader.archive};
    return reader.opened ? add_entries(&unpacker, error) : fail_to_unpack(&unpacker, error);
}
