#include "model/evidence.h"

#include "base/fs.h"
#include "base/text.h"

#include <string.h>
#include <unistd.h>

Evidence evidence_new(void) {
    return (Evidence){.facts = json_object()};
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

bool evidence_write(int fd, const Evidence *evidence) {
    SCOPED(buf_dispose) Buf line = {0};
    json_write(&line, evidence->facts, JSON_COMPACT);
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
    out->facts = json_loadb(data->data, length, 0, NULL);
    memmove(data->data, data->data + length, data->size - length);
    buf_resize(data, data->size - length);
    return out->facts != NULL;
}
