#include "source/packer.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_gzipped(const char *path) {
    return string_ends_with(path, ".tar.gz") || string_ends_with(path, ".tgz");
}

bool is_archive_name(const char *path) {
    return is_gzipped(path) || string_ends_with(path, ".tar") || string_ends_with(path, ".zip");
}

static bool fail_packing(const Packer *packer, Error *error) {
    const char *why = archive_error_string(packer->archive);
    int number = archive_errno(packer->archive);
    return fail(error, "cannot write %s: %s", packer->path,
                number > 0 ? strerror(number)
                : why      ? why
                           : "a file changed meanwhile");
}

static bool choose_format(struct archive *archive, const char *path) {
    if (string_ends_with(path, ".zip") ? archive_write_set_format_zip(archive)
                                       : archive_write_set_format_gnutar(archive))
        return false;
    return !is_gzipped(path) ||
           (archive_write_add_filter_gzip(archive) == ARCHIVE_OK &&
            archive_write_set_filter_option(archive, "gzip", "timestamp", NULL) == ARCHIVE_OK);
}

bool packer_start(Packer *out, const char *path, mode_t mode, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *folder = path_folder(&arena, path);
    *out = (Packer){.path = path, .fd = -1, .time = clock_unix_time()};
    if (folder[0] && !fs_make_folders(folder, 0777, error))
        return false;
    out->partial = xformat("%s.%d.part", path, (int)getpid());
    unlink(out->partial);
    out->fd = open(out->partial, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (out->fd < 0)
        return fail_errno(error, "cannot write %s", path);
    out->unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    out->archive = archive_write_new();
    return (choose_format(out->archive, path) &&
            archive_write_set_bytes_in_last_block(out->archive, 1) == ARCHIVE_OK &&
            archive_write_open_fd(out->archive, out->fd) == ARCHIVE_OK) ||
           fail_packing(out, error);
}

static bool begin_file(const Packer *packer, const char *name, size_t size, bool executable) {
    // A zip file marks its names as UTF-8 only if the locale says that they are.
    locale_t former = uselocale(packer->unicode);
    struct archive_entry *entry = archive_entry_new();
    archive_entry_copy_pathname(entry, name);
    archive_entry_set_mode(entry, AE_IFREG | (executable ? 0755 : 0644));
    archive_entry_set_size(entry, (la_int64_t)size);
    archive_entry_set_mtime(entry, packer->time, 0);
    bool begun = archive_write_header(packer->archive, entry) >= ARCHIVE_WARN;
    archive_entry_free(entry);
    uselocale(former);
    return begun;
}

static bool add_bytes(const Packer *packer, Bytes bytes) {
    return !bytes.size ||
           archive_write_data(packer->archive, bytes.data, bytes.size) == (la_ssize_t)bytes.size;
}

bool packer_add(Packer *packer, const char *name, Bytes content, bool executable, Error *error) {
    return (begin_file(packer, name, content.size, executable) && add_bytes(packer, content)) ||
           fail_packing(packer, error);
}

bool packer_add_file(Packer *packer, const char *name, const char *path, Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    SCOPED(buf_dispose) Buf piece = {0};
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return fail_errno(error, "cannot read %s", path);
    if (!begin_file(packer, name, (size_t)status.st_size, status.st_mode & S_IXUSR))
        return fail_packing(packer, error);
    for (size_t left = (size_t)status.st_size; left; left -= piece.size) {
        buf_resize(&piece, 0);
        if (!fd_read_up_to(&piece, fd, left < MIB ? left : MIB))
            return fail_errno(error, "cannot read %s", path);
        if (!piece.size || !add_bytes(packer, buf_bytes(&piece)))
            return fail_packing(packer, error);
    }
    return true;
}

bool packer_finish(Packer *packer, Error *error) {
    if (archive_write_close(packer->archive) != ARCHIVE_OK)
        return fail_packing(packer, error);
    return (fsync(packer->fd) == 0 && rename(packer->partial, packer->path) == 0) ||
           fail_errno(error, "cannot write %s", packer->path);
}

void packer_dispose(Packer *packer) {
    if (packer->archive)
        archive_write_free(packer->archive);
    if (packer->unicode)
        freelocale(packer->unicode);
    if (packer->partial) {
        fd_dispose(&packer->fd);
        unlink(packer->partial);
    }
    string_dispose(&packer->partial);
    *packer = (Packer){0};
}
