#include "source/upload.h"

#include "base/path.h"
#include "source/files.h"

#include <fnmatch.h>
#include <strings.h>

bool upload_is_archive_name(const char *name) {
    return fnmatch("*.@(zip|7z|tgz|tar|tar*.@(gz|bz2|xz|zst))", name,
                   FNM_EXTMATCH | FNM_CASEFOLD) == 0;
}

bool upload_is_litter(const char *name) {
    return string_equal(name, ".DS_Store") || strcasecmp(name, "Thumbs.db") == 0 ||
           strcasecmp(name, "desktop.ini") == 0;
}

static const char *disk_path(Tree *tree, const Upload *upload, const char *name) {
    VEC_EACH (file, &upload->files)
        if (string_equal(file->name, name))
            return file->path;
    return path_join(&tree->arena, upload->folder, name);
}

static void tidy(Tree *tree, const Upload *upload) {
    size_t kept = 0;
    for (size_t i = 0; i < tree->count; i++) {
        tree->nodes[i].entry.executable &= !upload->from_platform;
        tree->nodes[i].order = kept;
        if (!upload_is_litter(path_name(tree->nodes[i].entry.path)))
            tree->nodes[kept++] = tree->nodes[i];
    }
    tree->count = kept;
}

static bool holds_all_wanted(const Tree *tree, const Strings *wanted) {
    size_t found = 0;
    VEC_EACH (name, wanted) {
        bool held = false;
        for (size_t i = 0; i < tree->count && !held; i++)
            held = strcasecmp(path_name(tree->nodes[i].entry.path), *name) == 0;
        found += held;
    }
    return found == wanted->count;
}

// It was uploaded for this task, so not even another task's name speaks against it.
static bool is_the_answer_renamed(const Tree *tree, const Upload *upload) {
    if (!upload->from_platform || tree->count != 1)
        return false;
    const char *name = path_name(tree->nodes[0].entry.path);
    bool is_understood = upload_is_archive_name(name) || string_ends_with(name, ".ipynb");
    VEC_EACH (wanted, upload->wanted)
        is_understood |= strcasecmp(name, *wanted) == 0;
    return !is_understood;
}

// A folder displaces the file of its name, so the archive itself leaves the tree.
static void move_under(Tree *tree, size_t first, const char *folder) {
    for (TreeNode *node = tree->nodes + first; node < tree->nodes + tree->count; node++) {
        node->entry.path = path_join(&tree->arena, folder, node->entry.path);
        if (node->inside && node->inside[0])
            node->inside = path_join(&tree->arena, folder, node->inside);
    }
}

static bool open_archives(Tree *tree, const Upload *upload, Error *error) {
    size_t loose = tree->count;
    bool needless = holds_all_wanted(tree, upload->wanted);
    for (size_t i = 0; i < loose; i++) {
        SnapshotEntry entry = tree->nodes[i].entry;
        if (!upload_is_archive_name(path_name(entry.path)) ||
            (entry.kind != ENTRY_FILE && entry.kind != ENTRY_TOO_LARGE))
            continue;
        size_t first = tree->count = loose == 1 ? 0 : tree->count;
        if (files_unpack(tree, disk_path(tree, upload, entry.path), entry.path, error))
            move_under(tree, first, loose == 1 ? "" : entry.path);
        else if (needless && loose > 1 && error->kind == ERROR_INPUT)
            tree->count = first;
        else
            return false;
    }
    return true;
}

static bool keeps_path(Tree *tree, const char *path) {
    Strings steps = {0};
    strings_split(&tree->arena, &steps, path, "/");
    VEC_EACH (step, &steps)
        if (!tree_keeps_name(*step))
            return false;
    return steps.count > 0;
}

bool upload_read(Tree *tree, const Upload *upload, const char *scratch, Error *error) {
    if (upload->folder && !files_read_folder(tree, upload->folder, scratch, error))
        return false;
    VEC_EACH (file, &upload->files)
        if (keeps_path(tree, file->name) && !files_add_as(tree, file->path, file->name, error))
            return false;
    tidy(tree, upload);
    tree->single_file = is_the_answer_renamed(tree, upload);
    return open_archives(tree, upload, error);
}
