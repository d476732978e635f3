#include "base/fs.h"
#include "base/path.h"

#include "check.h"

#include <stdlib.h>
#include <string.h>

int scratch_set_up(void **state) {
    Scratch *scratch = *state = xalloc(sizeof *scratch);
    return !fs_make_temporary(&scratch->folder, &scratch->arena, NULL, "pargrade-test-",
                              &scratch->error);
}

int scratch_tear_down(void **state) {
    Scratch *scratch = *state;
    fs_remove_tree(scratch->folder);
    error_dispose(&scratch->error);
    arena_dispose(&scratch->arena);
    free(scratch);
    return 0;
}

const char *scratch_write(Scratch *scratch, const char *name, const char *text) {
    const char *path = path_join(&scratch->arena, scratch->folder, name);
    assert_ok(fs_write(path, bytes_of(text), 0644, &scratch->error), &scratch->error);
    return path;
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("expected to find:\n%s\nin:\n%s\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_succeeded(bool succeeded, const Error *error, const char *file, int line) {
    if (succeeded)
        return;
    print_error("failed: %s\n", error_text(error));
    _fail(file, line);
}
