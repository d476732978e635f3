#include "model/evidence.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

Evidence evidence_new(void) {
    return (Evidence){.facts = json_object()};
}

Evidence evidence_of_fault(const char *text) {
    Evidence evidence = evidence_new();
    json_put_text(evidence.facts, "fault", text);
    return evidence;
}

void evidence_dispose(Evidence *evidence) {
    json_dispose(&evidence->facts);
    buf_dispose(&evidence->data);
}

void evidence_attach(Evidence *evidence, const char *name, Bytes bytes) {
    if (!json_object_get(evidence->facts, "attached"))
        json_object_set_new(evidence->facts, "attached", json_object());
    json_object_set_new(json_object_get(evidence->facts, "attached"), name,
                        json_pack("[II]", (json_int_t)evidence->data.size, (json_int_t)bytes.size));
    buf_add(&evidence->data, bytes);
}

bool evidence_find(Bytes *out, const Evidence *evidence, const char *name) {
    const json_t *place = json_object_get(json_object_get(evidence->facts, "attached"), name);
    size_t start = (size_t)json_integer_value(json_array_get(place, 0));
    size_t size = (size_t)json_integer_value(json_array_get(place, 1));
    *out = bytes_slice(buf_bytes(&evidence->data), start, start + size);
    return place != NULL;
}

Bytes evidence_get(const Evidence *evidence, const char *name) {
    Bytes bytes;
    evidence_find(&bytes, evidence, name);
    return bytes;
}

const char *evidence_stream_name(Arena *arena, bool standard_error, size_t rank) {
    return arena_format(arena, "%s.%zu", standard_error ? "stderr" : "stdout", rank);
}

const char *evidence_file_name(Arena *arena, const char *file) {
    Buf name = {0};
    buf_add_text(&name, "file.");
    text_escape_line(&name, bytes_of(file), SIZE_MAX);
    return buf_finish(&name, arena);
}

const char *evidence_fault(const Evidence *evidence) {
    return json_get_text(evidence->facts, "fault");
}

bool evidence_contended(const Evidence *evidence) {
    return json_get_bool(evidence->facts, "contended");
}

// The facts begin with the digest of all that follows it.
static const char SEAL_START[] = "{\"seal\":\"";

static Digest seal_of(Bytes rest_of_facts, const Evidence *evidence) {
    Hasher hasher = hasher_start();
    hasher_add(&hasher, rest_of_facts);
    hasher_add(&hasher, buf_bytes(&evidence->data));
    return hasher_finish(&hasher);
}

void evidence_seal_facts(Buf *out, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf rest = {0};
    buf_add_text(&rest, json_object_size(evidence->facts) ? "\"," : "\"");
    json_write(&rest, evidence->facts, JSON_COMPACT | JSON_EMBED);
    buf_add_char(&rest, '}');
    buf_format(out, "%s%s", SEAL_START, seal_of(buf_bytes(&rest), evidence).hex);
    buf_add(out, buf_bytes(&rest));
}

bool evidence_unseal_facts(Evidence *evidence, Bytes text) {
    size_t start = strlen(SEAL_START), end = start + sizeof(Digest) - 1;
    Digest seal = seal_of(bytes_slice(text, end, text.size), evidence);
    bool is_intact = bytes_are(bytes_slice(text, start, end), seal.hex);
    evidence->facts = json_loadb(text.data, text.size, 0, NULL);
    // It is as it was written, so to make it again would not help.
    if (is_intact && !evidence->facts)
        evidence->facts = evidence_of_fault("a job's record cannot be read").facts;
    // Earlier releases sealed nothing. Their evidence is still shown, but no job has its key.
    bool has_seal = json_object_del(evidence->facts, "seal") == 0;
    return is_intact || (evidence->facts && !has_seal);
}

bool evidence_write(int fd, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf line = {0};
    evidence_seal_facts(&line, evidence);
    buf_add_char(&line, '\n');
    return fd_write_all(fd, buf_bytes(&line)) && fd_write_all(fd, buf_bytes(&evidence->data));
}

bool evidence_read(Evidence *out, int fd) {
    *out = (Evidence){0};
    Buf *data = &out->data;
    if (lseek(fd, 0, SEEK_SET) != 0 || !fd_read_up_to(data, fd, SIZE_MAX) || !data->size)
        return false;
    const char *end = memchr(data->data, '\n', data->size);
    if (!end)
        return false;
    size_t length = (size_t)(end - data->data) + 1;
    SCOPED(buf_dispose) Buf facts = {0};
    buf_add(&facts, (Bytes){data->data, length - 1});
    memmove(data->data, data->data + length, data->size - length);
    buf_resize(data, data->size - length);
    return evidence_unseal_facts(out, buf_bytes(&facts));
}
