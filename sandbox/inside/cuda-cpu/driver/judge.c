// Where nvcc is installed, it decides what is a compile error. It needs no card for that.
#include "build.h"
#include "rewrite.h"

#include "base/fs.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *find_nvcc(Arena *arena) {
    const char *list = getenv("PARGRADE_CUDA_CPU_NVCC");
    Strings paths = {0};
    strings_split(arena, &paths, list ? list : "", ":");
    VEC_EACH (path, &paths)
        if (fs_is_file(*path))
            return *path;
    return NULL;
}

// It gets the architecture that is emulated, and the options with which it refuses least.
static Attempt ask(Build *build, const char *nvcc, const char *goal, const Input *input) {
    Arena *arena = build->arena;
    Strings command = {0};
    strings_add_each(arena, &command, nvcc, goal, "-arch=sm_90", "-rdc=true", "--extended-lambda",
                     "-o", path_join(arena, build->scratch, "judged"), (char *)NULL);
    strings_add_all(arena, &command, &build->options.for_nvcc);
    strings_add_each(arena, &command, "-x", "cu", input->text, (char *)NULL);
    return tool_attempt(build, &command);
}

// From `file(12): error: text` to g++'s form. Only what is said of the program's own files counts:
// anything else may come of the installation.
static void add_error(Buf *out, Arena *arena, Bytes line, const Input *input,
                      const Tokens *tokens) {
    char *text = arena_copy(arena, line.data, line.size), *end = strstr(text, "): error: ");
    char *open = end ? memrchr(text, '(', (size_t)(end - text)) : NULL;
    if (!open)
        return;
    *open = *end = '\0';
    if (string_equal(text, input->text) || strings_contain(&tokens->included, text))
        buf_format(out, "%s:%s%s (says nvcc)\n", text, open + 1, end + 1);
}

bool judge_refuses(Build *build, const Input *input, const Tokens *tokens) {
    const char *nvcc = find_nvcc(build->arena);
    // The course's own nvcc may be older than this one.
    if (!nvcc || rewrite_has_removed_names(tokens))
        return false;
    Attempt attempt = ask(build, nvcc, "-ptx", input);
    SCOPED(buf_dispose) Buf errors = {0};
    for (Bytes line; attempt.outcome != OUTCOME_DONE && bytes_next_line(&line, &attempt.messages);)
        add_error(&errors, build->arena, line, input, tokens);
    fputs(buf_text(&errors), stderr);
    return errors.size;
}

bool judge_accepts(Build *build, const Input *input) {
    const char *nvcc = find_nvcc(build->arena);
    return nvcc && ask(build, nvcc, "-c", input).outcome == OUTCOME_DONE;
}
