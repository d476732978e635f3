// A misspelt name in `require` would fail everyone, and one in `forbid` would forbid nothing.
#include "batch/plan_runs.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "judge/judge.h"

#include <ctype.h>
#include <string.h>

#define MAX_HEADER (16 * MIB)

static bool is_word_character(char byte) {
    return isalnum((unsigned char)byte) || byte == '_';
}

static void add_names_in(Strings *names, Arena *arena, const char *path) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    fs_read(&text, path, MAX_HEADER, &ignored);
    for (const char *at = buf_text(&text), *end; *at; at = end + (end == at)) {
        for (end = at; is_word_character(*end);)
            end++;
        if (end > at && judge_sees_calls_of(at))
            *VEC_ADD(arena, names) = arena_copy(arena, at, (size_t)(end - at));
    }
}

// CUDA on the CPU knows every name of CUDA's and NCCL's, if only to refuse it.
static Strings known_names(Arena *arena, Plan *plan, const char *name) {
    Strings names = {0}, files = {0};
    SCOPED(error_dispose) Error ignored = {0};
    if (string_starts_with(name, "MPI_")) {
        VEC_EACH (folder, &machine_mpi(&plan->workshop->machine)->include_folders)
            add_names_in(&names, arena, path_join(arena, *folder, "mpi.h"));
        return names;
    }
    const char *emulator = path_installed(arena, "share/pargrade/inside/cuda-cpu");
    add_names_in(&names, arena, path_join(arena, emulator, "unsupported-names.txt"));
    fs_list_tree(&files, arena, path_join(arena, emulator, "include"), &ignored);
    VEC_EACH (file, &files)
        add_names_in(&names, arena, arena_format(arena, "%s/include/%s", emulator, *file));
    return names;
}

// A task may forbid these although Open MPI 4 lacks them.
static bool came_with_mpi_4(const char *name) {
    static const char *const starts[] = {"MPI_Isendrecv", "MPI_Psend",    "MPI_Precv",
                                         "MPI_Pready",    "MPI_Parrived", "MPI_Session_"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(name, starts[i]))
            return true;
    return string_ends_with(name, "_init") || string_ends_with(name, "_c");
}

// "scaffolds/pool/task.yaml:7:11"
static const char *place_of(Arena *arena, const Task *task, const char *name) {
    const char *files[] = {arena_format(arena, "scaffolds/%s/task.yaml", task->name),
                           arena_format(arena, "testcases/%s/tests.yaml", task->name)};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        SCOPED(buf_dispose) Buf text = {0};
        SCOPED(error_dispose) Error ignored = {0};
        fs_read(&text, path_join(arena, task->course->root, files[i]), MAX_HEADER, &ignored);
        size_t number = 1;
        for (Bytes line, rest = buf_bytes(&text); bytes_next_line(&line, &rest); number++) {
            const char *copy = arena_copy(arena, line.data, line.size);
            for (const char *at = strstr(copy, name); at; at = strstr(at + 1, name))
                if (!is_word_character(at[strlen(name)]))
                    return arena_format(arena, "%s:%zu:%td", files[i], number, at - copy + 1);
        }
    }
    return files[0];
}

bool plan_check_name(Plan *plan, const char *name, Error *error) {
    if (!judge_sees_calls_of(name) || strchr(name, '*') || came_with_mpi_4(name))
        return true;
    SCOPED(arena_dispose) Arena arena = {0};
    Strings known = known_names(&arena, plan, name);
    const char *near = text_closest(name, known.items, known.count);
    bool of_mpi = string_starts_with(name, "MPI_");
    // A newer CUDA may have names that we lack, so there only a near miss is refused.
    if (!known.count || strings_contain(&known, name) || (!near && !of_mpi))
        return true;
    return fail_input(error, "%s: there is no function \"%s\"; %s",
                      place_of(&arena, plan->task, name), text_shown(&arena, name),
                      near ? arena_format(&arena, "did you mean \"%s\"?", near)
                           : "write it as mpi.h does, or end it in * for several");
}
