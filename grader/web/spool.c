#include "web/spool.h"

#include "base/fs.h"

#include <fcntl.h>
#include <glib.h>
#include <unistd.h>

static bool move_to_file(Spool *spool) {
    SCOPED(string_dispose) char *path = xformat("%s/pargrade-spool-XXXXXX", g_get_tmp_dir());
    SCOPED(buf_dispose) Buf so_far = spool->bytes;
    spool->bytes = (Buf){0};
    spool->file = mkostemp(path, O_CLOEXEC);
    return spool->file >= 0 && unlink(path) == 0 && fd_write_all(spool->file, buf_bytes(&so_far));
}

bool spool_add(Spool *spool, Bytes bytes, Error *error) {
    spool->size += bytes.size;
    if (spool->size <= LARGEST_IN_MEMORY) {
        buf_add(&spool->bytes, bytes);
        return true;
    }
    return ((spool->file >= 0 || move_to_file(spool)) && fd_write_all(spool->file, bytes)) ||
           fail_errno(error, "cannot write a file in %s", g_get_tmp_dir());
}

bool spool_take(Buf *out, Spool *spool, Error *error) {
    SCOPED(spool_dispose) Spool taken = *spool;
    *spool = EMPTY_SPOOL;
    buf_add(out, buf_bytes(&taken.bytes));
    return taken.file < 0 ||
           (lseek(taken.file, 0, SEEK_SET) == 0 && fd_read_up_to(out, taken.file, taken.size)) ||
           fail_errno(error, "cannot read a file in %s", g_get_tmp_dir());
}

void spool_dispose(Spool *spool) {
    buf_dispose(&spool->bytes);
    fd_dispose(&spool->file);
    *spool = EMPTY_SPOOL;
}
