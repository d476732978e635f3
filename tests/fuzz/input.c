#include "input.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static Arena lasting;
static char *folder;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Input input = {.rest = {size ? (const char *)data : "", size}};
    fuzz(&input);
    error_dispose(&input.error);
    arena_dispose(&input.arena);
    return 0;
}

uint8_t input_byte(Input *input) {
    uint8_t byte = input->rest.size ? (uint8_t)input->rest.data[0] : 0;
    input->rest = bytes_slice(input->rest, 1, input->rest.size);
    return byte;
}

Bytes input_piece(Input *input) {
    Bytes rest = input->rest;
    const char *end = memchr(rest.data, '\f', rest.size);
    size_t size = end ? (size_t)(end - rest.data) : rest.size;
    input->rest = bytes_slice(rest, size + 1, rest.size);
    return (Bytes){arena_copy(&input->arena, rest.data, size), size};
}

static void remove_folder(void) {
    fs_remove_tree(folder);
    arena_dispose(&lasting);
}

const char *input_path(Input *input, const char *name) {
    if (!folder)
        insist(fs_make_temporary(&folder, &lasting, NULL, "pargrade-fuzz-", &input->error) &&
                   atexit(remove_folder) == 0,
               "a temporary folder is made");
    return path_join(&input->arena, folder, name);
}

const char *input_file(Input *input, const char *name, Bytes content) {
    const char *path = input_path(input, name);
    insist(fs_write(path, content, 0644, &input->error), "a file is written");
    return path;
}

void insist(bool holds, const char *what) {
    if (holds)
        return;
    fprintf(stderr, "it does not hold that %s\n", what);
    abort();
}

void insist_safe_to_show(const char *text) {
    insist(!text || (utf8_is_valid(bytes_of(text)) && !strpbrk(text, "\033\r\b")),
           "a message is safe to show");
}
