#include "toolchain/variables.h"

#include <string.h>

void variables_set_list(Arena *arena, Variables *variables, const char *name,
                        const Strings *values) {
    Variable *variable = VEC_ADD(arena, variables);
    variable->placeholder = arena_format(arena, "{%s}", name);
    strings_add_all(arena, &variable->values, values);
}

void variables_set(Arena *arena, Variables *variables, const char *name, const char *value) {
    variables_set_list(arena, variables, name, &(Strings){&value, 1, 1});
}

void variables_set_number(Arena *arena, Variables *variables, const char *name, long value) {
    variables_set(arena, variables, name, arena_format(arena, "%ld", value));
}

// Filled-in values are never searched again, so a value may hold braces.
static void fill_word(Strings *out, Arena *arena, const Variables *variables, const char *done,
                      const char *rest) {
    for (const char *brace = strchr(rest, '{'); brace; brace = strchr(brace + 1, '{')) {
        VEC_EACH (variable, variables) {
            if (!string_starts_with(brace, variable->placeholder))
                continue;
            VEC_EACH (value, &variable->values)
                fill_word(out, arena, variables,
                          arena_format(arena, "%s%.*s%s", done, (int)(brace - rest), rest, *value),
                          brace + strlen(variable->placeholder));
            return;
        }
    }
    *VEC_ADD(arena, out) = arena_format(arena, "%s%s", done, rest);
}

void variables_fill(Strings *out, Arena *arena, const Variables *variables, const Strings *words) {
    VEC_EACH (word, words)
        fill_word(out, arena, variables, "", *word);
}

static bool check_word(Arena *arena, const Node *node, Error *error) {
    static const char *const names[] = {
        "root",       "lent",           "mpicc",      "mpicxx",
        "mpirun",     "mpi_include",    "mpi_lib",    "ranks",
        "rank",       "threads",        "gpus",       "gpu_arch",
        "gpu_uuids",  "cuda_include",   "cuda_lib",   "cuda_library_path",
        "cupti",      "kernel_exclude", "sources",    "share",
        "course",     "class_path",     "run_flags",  "program",
        "main",       "main_class",     "memory_mib", "stack_kib",
        "timeout_ms", "port",           "addresses",  "addresses_json",
        NULL};
    const Strings known = {(const char **)names, COUNT_OF(names) - 1, 0};
    for (const char *brace = strchr(node->text, '{'); brace; brace = strchr(brace + 1, '{')) {
        size_t length = strspn(brace + 1, "abcdefghijklmnopqrstuvwxyz_");
        const char *name = arena_copy(arena, brace + 1, length);
        bool is_the_shells = brace > node->text && brace[-1] == '$';
        if (length && brace[length + 1] == '}' && !is_the_shells && !strings_contain(&known, name))
            return fail_unknown(error, node, "placeholder", name, names);
    }
    return true;
}

bool variables_check(Arena *arena, const Node *node, Error *error) {
    if (string_equal(node->name, "advice") || string_equal(node->name, "empty_program"))
        return true;
    VEC_EACH (item, &node->items)
        if (!variables_check(arena, *item, error))
            return false;
    return check_word(arena, node, error);
}
