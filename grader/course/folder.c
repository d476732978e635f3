#include "course/folder.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "course/diagnose.h"

#include <strings.h>
#include <unistd.h>

Folder folder_below(const Folder *folder, const char *name) {
    return (Folder){folder->arena, folder_path(folder, name), folder_shown(folder, name)};
}

const char *folder_path(const Folder *folder, const char *name) {
    return path_join(folder->arena, folder->path, name);
}

const char *folder_shown(const Folder *folder, const char *name) {
    return path_join(folder->arena, folder->shown, name);
}

bool folder_list(Strings *out, const Folder *folder, Error *error) {
    Strings names = {0};
    if (fs_is_folder(folder->path) && !fs_list(&names, folder->arena, folder->path, error))
        return false;
    VEC_EACH (name, &names)
        if (**name != '.')
            *VEC_ADD(folder->arena, out) = *name;
    return true;
}

static bool is_misnamed(const char *name, const char *stem) {
    static const char *const endings[] = {".yaml", ".yml", ".json", ".yaml.txt"};
    size_t length = strlen(stem);
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (strncasecmp(name, stem, length) == 0 && strcasecmp(name + length, endings[i]) == 0)
            return true;
    return false;
}

bool folder_load_yaml(const Node **root, const Folder *folder, const char *stem, Error *error) {
    const char *wanted = arena_format(folder->arena, "%s.yaml", stem);
    const char *path = folder_path(folder, wanted);
    *root = NULL;
    if (fs_exists(path))
        return document_load(root, folder->arena, path, folder_shown(folder, wanted), error);
    Strings names = {0};
    if (!folder_list(&names, folder, error))
        return false;
    if (strings_contain(&names, wanted))
        return fail_input(error, "%s is a link to nowhere", folder_shown(folder, wanted));
    VEC_EACH (name, &names)
        if (is_misnamed(*name, stem))
            return fail_input(error, "%s is not read under that name; rename it to %s",
                              folder_shown(folder, *name), wanted);
    return true;
}

bool name_clean(const char **out, Arena *arena, const char *name, const Node *at, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings steps = {0};
    strings_split(&scratch, &steps, name, "/");
    Buf clean = {0};
    VEC_EACH (step, &steps)
        if (!string_equal(*step, "."))
            buf_format(&clean, "%s%s", clean.size ? "/" : "", *step);
    *out = buf_finish(&clean, arena);
    if (strchr(name, '\\'))
        return fail_at(error, at, "\"%s\" has a backslash; put / between folders", name);
    if (strpbrk(name, "\n\r\t"))
        return fail_at(error, at, "\"%s\" has a tab or a line end, so it is no file name", name);
    if (name[0] == '/' || strings_contain(&steps, ".."))
        return fail_at(error, at, "\"%s\" leaves its folder; use a relative name without \"..\"",
                       name);
    return **out || fail_at(error, at, "\"%s\" does not name a file", name);
}

static const char *missing_advice(const Folder *folder, const char *name) {
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    folder_list(&names, folder, &ignored);
    fs_list_tree(&names, folder->arena, folder->path, &ignored);
    const char *nearest = text_closest(name, names.items, names.count);
    VEC_EACH (other, &names)
        if (!nearest && string_equal(path_name(*other), path_name(name)))
            nearest = *other;
    if (string_equal(nearest ? nearest : "", name))
        return "; it is a link to nowhere";
    if (nearest)
        return arena_format(folder->arena, "; did you mean \"%s\"?", nearest);
    return strpbrk(name, ", ") ? "; several names are written as a list, [a, b]" : "";
}

bool folder_find(TaskFile *out, const Folder *folder, const char *name, const Node *at,
                 Error *error) {
    if (!name_clean(&out->name, folder->arena, name, at, error))
        return false;
    out->path = folder_path(folder, out->name);
    if (!fs_is_file(out->path) && !fs_is_folder(out->path))
        return fail_at(error, at, "there is no file \"%s\" in %s/%s", out->name, folder->shown,
                       missing_advice(folder, out->name));
    return access(out->path, R_OK) == 0 ||
           fail_at(error, at, "no permission to read %s", folder_shown(folder, out->name));
}

bool folder_find_file(TaskFile *out, const Folder *folder, const char *name, const Node *at,
                      Error *error) {
    return folder_find(out, folder, name, at, error) &&
           (fs_is_file(out->path) ||
            fail_at(error, at, "\"%s\" is a folder; a file is needed here", name));
}

bool files_add_tree(TaskFiles *files, Arena *arena, TaskFile found, const Node *at, Error *error) {
    if (fs_is_file(found.path)) {
        *VEC_ADD(arena, files) = found;
        return true;
    }
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings names = {0};
    if (!fs_list_tree(&names, &scratch, found.path, error))
        return fail_at(error, at, "%s", error_text(error));
    VEC_EACH (name, &names)
        *VEC_ADD(arena, files) =
            (TaskFile){path_join(arena, found.name, *name), path_join(arena, found.path, *name)};
    return names.count || fail_at(error, at, "this folder holds no files");
}

bool files_check_distinct(const TaskFiles *files, const Node *at, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    // With a slash after each name, a file sorts right before what would lie under it.
    Strings names = {0};
    VEC_EACH (file, files)
        *VEC_ADD(&scratch, &names) = arena_format(&scratch, "%s/", file->name);
    strings_sort(&names);
    for (size_t i = 1; i < names.count; i++)
        if (string_starts_with(names.items[i], names.items[i - 1]))
            return fail_at(error, at, "the name \"%s\" is given twice",
                           path_folder(&scratch, names.items[i - 1]));
    return true;
}

bool files_contain(const TaskFiles *files, const char *name) {
    VEC_EACH (file, files)
        if (string_equal(file->name, name))
            return true;
    return false;
}

bool folder_name_is_header(const char *name) {
    static const char *const extensions[] = {".h", ".hh", ".hpp", ".hxx", ".cuh", ".inc", NULL};
    return names_contain(extensions, path_extension(name));
}
