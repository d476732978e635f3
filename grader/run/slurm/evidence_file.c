#include "slurm/evidence_file.h"

#include <fcntl.h>
#include <unistd.h>

void evidence_file_add(Evidence *evidence_file, const char *key, const Evidence *evidence) {
    json_array_append_new(json_put_array(evidence_file->facts, "evidence"),
                          json_pack("{sssO}", "key", key, "facts", evidence->facts));
    evidence_attach(evidence_file, key, buf_bytes(&evidence->data));
}

bool evidence_file_unpack(const Evidence *evidence_file, EvidenceFileTaker *take, void *context,
                          Error *error) {
    size_t index;
    const json_t *entry;
    json_array_foreach (json_object_get(evidence_file->facts, "evidence"), index, entry) {
        SCOPED(evidence_dispose)
        Evidence evidence = {.facts = json_incref(json_object_get(entry, "facts"))};
        Digest key;
        if (!digest_parse(&key, json_get_text(entry, "key")))
            continue;
        buf_add(&evidence.data, evidence_get(evidence_file, key.hex));
        if (!take(&key, &evidence, context, error))
            return false;
    }
    return true;
}

bool evidence_file_write(const char *path, const Evidence *evidence_file, bool durable,
                         Error *error) {
    SCOPED(fd_dispose) int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0660);
    return (fd >= 0 && evidence_write(fd, evidence_file) && (!durable || fdatasync(fd) == 0)) ||
           fail_errno(error, "cannot write %s", path);
}

bool evidence_file_read(Evidence *out, const char *path) {
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return fd >= 0 && evidence_read(out, fd);
}
