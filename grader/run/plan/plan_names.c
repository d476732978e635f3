// A misspelt name in `require` would fail everyone, and one in `forbid` would forbid nothing.
#include "plan/plan_runs.h"

#include "base/fs.h"
#include "base/lexer.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "judge/judge.h"

#include <string.h>

#define MAX_HEADER (16 * MIB)

static void add_names_in(Strings *names, Arena *arena, const char *path) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    fs_read(&text, path, MAX_HEADER, &ignored);
    Lexer lexer = lexer_start(arena, buf_bytes(&text));
    for (Token token; lexer_next(&token, &lexer);)
        if (token.kind == TOKEN_WORD && judge_sees_calls_of(token.text.data))
            *VEC_ADD(arena, names) = token_text(arena, &token);
}

static Strings names_of_mpi(Arena *arena, Plan *plan) {
    Strings names = {0};
    VEC_EACH (folder, &machine_mpi(&plan->runner->machine)->include_folders)
        add_names_in(&names, arena, path_join(arena, *folder, "mpi.h"));
    return names;
}

// CUDA on the CPU knows every name of CUDA's and NCCL's, if only to refuse it.
static Strings names_of_cuda(Arena *arena) {
    Strings names = {0}, files = {0};
    SCOPED(error_dispose) Error ignored = {0};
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

// Each list is read when it is first wanted.
typedef struct {
    Arena *arena;
    Strings mpi, cuda;
} KnownNames;

static bool check_name(Plan *plan, KnownNames *all, const char *name, Error *error) {
    if (!judge_sees_calls_of(name) || strchr(name, '*') || came_with_mpi_4(name))
        return true;
    Arena *arena = all->arena;
    bool of_mpi = string_starts_with(name, "MPI_");
    Strings *known = of_mpi ? &all->mpi : &all->cuda;
    if (!known->count)
        *known = of_mpi ? names_of_mpi(arena, plan) : names_of_cuda(arena);
    if (!known->count || strings_contain(known, name))
        return true;
    const char *near = text_closest(name, known->items, known->count);
    // A newer CUDA may have names that we lack, so there only a near miss is refused.
    return (!near && !of_mpi) ||
           fail_input(error, "%s: there is no function \"%s\"; %s",
                      task_place_of_call(plan->task, name), text_shown(arena, name),
                      near ? arena_format(arena, "did you mean \"%s\"?", near)
                           : "write it as mpi.h does, or end it in * for several");
}

bool plan_check_names(Plan *plan, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    KnownNames known = {.arena = &arena};
    Strings names = {0};
    VEC_EACH (run, &plan->task->runs) {
        strings_add_all(&arena, &names, &run->require);
        strings_add_all(&arena, &names, &run->forbid);
    }
    strings_sort(&names);
    for (size_t i = 0; i < names.count; i++)
        if (!string_equal(names.items[i], names.items[i + 1]) &&
            !check_name(plan, &known, names.items[i], error))
            return false;
    return true;
}
