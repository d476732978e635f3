#include "kit/packing.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "kit/nodes.h"

#include <unistd.h>

#define MAX_FILE_SIZE (512 * MIB)

const char *task_folder(Arena *arena, const Task *task, const char *part) {
    return arena_format(arena, "%s/%s/%s", task->course->root, part, task->name);
}

bool course_document(const Node **root, Arena *arena, const Course *course, const char *name,
                     Error *error) {
    return document_load(root, arena, path_join(arena, course->root, name), name, error);
}

static bool is_clutter(const char *name) {
    return name[0] == '.' || strstr(name, "/.") || path_name(name)[0] == '#' ||
           string_ends_with(name, "~") || string_ends_with(name, ".orig") ||
           string_ends_with(name, ".bak");
}

bool list_tidy_tree(TaskFiles *out, Arena *arena, const char *folder, Error *error) {
    Strings names = {0};
    if (fs_is_folder(folder) && !fs_list_tree(&names, arena, folder, error))
        return false;
    VEC_EACH (name, &names)
        if (!is_clutter(*name))
            *VEC_ADD(arena, out) = (TaskFile){*name, path_join(arena, folder, *name)};
    return true;
}

const DraftFile *draft_find(const Draft *draft, const char *name) {
    VEC_EACH (file, &draft->files)
        if (string_equal(file->name, name))
            return file;
    return NULL;
}

bool draft_copy(Draft *draft, const char *name, const char *path, Error *error) {
    SCOPED(buf_dispose) Buf content = {0};
    if (!fs_read(&content, path, MAX_FILE_SIZE, error))
        return false;
    draft_put(draft, NULL, name, buf_bytes(&content))->executable = access(path, X_OK) == 0;
    return true;
}

bool draft_copy_all(Draft *draft, const char *folder, const TaskFiles *files, Error *error) {
    VEC_EACH (file, files)
        if (!draft_copy(draft, path_join(draft->arena, folder, file->name), file->path, error))
            return false;
    return true;
}

bool draft_fill(Draft *draft, const char *name, const char *template, const Strings *words,
                Error *error) {
    Arena *arena = draft->arena;
    const char *path =
        path_join(arena, path_installed(arena, "share/pargrade/templates"), template);
    SCOPED(buf_dispose) Buf blank = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&blank, path, MAX_FILE_SIZE, error))
        return false;
    for (const char *at = buf_text(&blank); *at;) {
        size_t i = 0;
        while (i < words->count && !string_starts_with(at, words->items[i]))
            i += 2;
        buf_add(&text, i < words->count ? bytes_of(words->items[i + 1]) : (Bytes){at, 1});
        at += i < words->count ? strlen(words->items[i]) : 1;
    }
    draft_put(draft, NULL, name, buf_bytes(&text))->executable =
        bytes_start_with(buf_bytes(&text), "#!");
    return true;
}

// A bundled toolchain may extend one that the course adds to, so both kinds are followed.
static bool add_toolchain(Draft *draft, Strings *wanted, const char *folder, const Course *course,
                          const char *name, Error *error) {
    Arena *arena = draft->arena;
    const char *file = arena_format(arena, "toolchains/%s.yaml", name);
    const char *places[] = {path_installed(arena, "share/pargrade"), course->root};
    Bytes bundled = {0};
    for (size_t own = 0; own < COUNT_OF(places); own++) {
        const char *path = path_join(arena, places[own], file);
        const Node *root;
        if (!fs_is_file(path))
            continue;
        if (!document_load(&root, arena, path, file, error) ||
            !node_strings(wanted, arena, node_get(root, "extends"), error))
            return false;
        if (own && !bytes_equal(bundled, root->document->text))
            return draft_put_yaml(draft, path_join(arena, folder, file), root, error);
        bundled = root->document->text;
    }
    return true;
}

static void want_for_program(Strings *wanted, Arena *arena, const TaskProgram *program) {
    const char *extension = program ? path_extension(program->source.name) : "";
    if (string_starts_with(extension, ".c"))
        strings_add(arena, wanted, string_equal(extension, ".c") ? "c" : "c++");
}

static bool add_toolchains(Draft *draft, const char *folder, const Task *task, Error *error) {
    Arena *arena = draft->arena;
    Strings wanted = {0}, seen = {0};
    strings_add(arena, &wanted, task->language);
    VEC_EACH (run, &task->runs) {
        want_for_program(&wanted, arena, run->generator);
        want_for_program(&wanted, arena, run->serial);
        VEC_EACH (expectation, &run->expectations)
            want_for_program(&wanted, arena, expectation->checker);
    }
    for (size_t i = 0; i < wanted.count; i++) {
        const char *name = wanted.items[i];
        if (!path_stays_inside(name))
            return fail_input(error, "the toolchain %s lies outside toolchains/; move it there",
                              name);
        if (strings_contain(&seen, name))
            continue;
        strings_add(arena, &seen, name);
        if (!add_toolchain(draft, &wanted, folder, task->course, name, error))
            return false;
    }
    return true;
}

bool draft_surroundings(Draft *draft, const char *folder, const Task *task, Error *error) {
    Arena *arena = draft->arena;
    const Node *settings = node_with(arena, NULL, "defaults", task->course->defaults);
    if (task->course->share_gpus)
        settings = node_with(arena, settings, "gpus",
                             node_with(arena, NULL, "share", node_of_text(arena, "true")));
    return draft_put_yaml(draft, path_join(arena, folder, "course.yaml"), settings, error) &&
           add_toolchains(draft, folder, task, error);
}
