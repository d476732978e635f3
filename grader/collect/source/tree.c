#include "source/tree.h"

#include "base/text.h"
#include "base/units.h"
#include "snapshot/manifest.h"
#include "source/links.h"

#include <linux/limits.h>

static const char WAY_OUT[] = "remove data, dependencies and build output from it";

bool tree_keeps_name(const char *name) {
    static const char *const left_out[] = {
        "", ".", "..", ".git", ".pargrade", "task.pargrade", "debug.pargrade", "__MACOSX"};
    for (size_t i = 0; i < COUNT_OF(left_out); i++)
        if (string_equal(name, left_out[i]))
            return false;
    // The last two could not be made again as files.
    return !string_starts_with(name, "._") && !strchr(name, '/') && strlen(name) <= NAME_MAX;
}

static bool count_name(Tree *tree, const char *name, Error *error) {
    tree->names_size += strlen(name);
    return tree->names_size <= tree->limits->names_size ||
           fail_input(error, "the hand-in's file names take more than the limit of %s; %s",
                      format_size(&tree->arena, tree->limits->names_size), WAY_OUT);
}

bool tree_admit(Tree *tree, const char *path, Error *error) {
    const SourceLimits *limits = tree->limits;
    size_t depth = 1;
    for (const char *at = path; *at; at++)
        depth += *at == '/';
    if (depth > limits->depth)
        return fail_input(error, "%s lies deeper than the limit of %zu levels; remove or move it",
                          text_shown(&tree->arena, path), limits->depth);
    if (strlen(path) > limits->path_size)
        return fail_input(error, "the path %s is longer than the limit of %zu bytes; shorten it",
                          text_shown(&tree->arena, path), limits->path_size);
    if (++tree->entries_seen > limits->entries)
        return fail_input(error, "the hand-in has more than the limit of %zu files and folders; %s",
                          limits->entries, WAY_OUT);
    return count_name(tree, path, error);
}

void tree_add_entry(Tree *tree, SnapshotEntry entry) {
    if (tree->count == tree->capacity) {
        tree->capacity = 2 * tree->capacity + 64;
        tree->nodes = xresize(tree->nodes, tree->capacity, sizeof *tree->nodes);
    }
    tree->nodes[tree->count] = (TreeNode){.entry = entry, .order = tree->count};
    tree->count++;
}

bool tree_add_link(Tree *tree, const char *path, const char *target, const char *inside,
                   Error *error) {
    Arena *arena = &tree->arena;
    tree_add_entry(tree, (SnapshotEntry){.path = arena_strdup(arena, path),
                                         .kind = ENTRY_BAD_LINK,
                                         .target = arena_strdup(arena, target)});
    if (inside)
        tree->nodes[tree->count - 1].inside = arena_strdup(arena, inside);
    return count_name(tree, target, error);
}

static bool is_lfs_pointer(const ObjectWriter *writer) {
    Bytes text = buf_bytes(&writer->pending);
    return writer->size < KIB &&
           bytes_start_with(text, "version https://git-lfs.github.com/spec/") &&
           bytes_contain(text, "\noid sha256:");
}

// Stops once the file is too large: the declared size may be a lie.
static bool copy_content(Tree *tree, ObjectWriter *writer, const FileSource *source, Error *error) {
    Bytes piece;
    do {
        if (!source->read(&piece, source->context, error) ||
            !object_writer_add(writer, piece, error))
            return false;
        tree->total_size += piece.size;
        if (tree->total_size > tree->limits->total_size)
            return fail_input(error, "the hand-in's files take more than the limit of %s; %s",
                              format_size(&tree->arena, tree->limits->total_size), WAY_OUT);
    } while (piece.size && writer->size <= tree->limits->file_size);
    return true;
}

static bool store_content(SnapshotEntry *entry, Tree *tree, const FileSource *source,
                          Error *error) {
    SCOPED(object_writer_dispose) ObjectWriter writer = object_writer_start(&tree->batch);
    if (!copy_content(tree, &writer, source, error))
        return false;
    entry->size = writer.size;
    if (writer.size > tree->limits->file_size)
        return true;
    entry->kind = is_lfs_pointer(&writer) ? ENTRY_LFS_POINTER : ENTRY_FILE;
    entry->executable = entry->kind == ENTRY_FILE && source->executable;
    return entry->kind != ENTRY_FILE || object_writer_finish(&entry->content, &writer, error);
}

bool tree_add_file(Tree *tree, const char *path, const FileSource *source, Error *error) {
    SnapshotEntry entry = {
        .path = arena_strdup(&tree->arena, path), .kind = ENTRY_TOO_LARGE, .size = source->size};
    if (source->size <= tree->limits->file_size && !store_content(&entry, tree, source, error))
        return false;
    tree_add_entry(tree, entry);
    return true;
}

size_t tree_position(const TreeNode *nodes, size_t count, const char *path) {
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(nodes[middle].entry.path, path) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool tree_has_folder(const TreeNode *nodes, size_t count, const char *path) {
    SCOPED(string_dispose) char *prefix = xformat("%s/", path);
    size_t first = tree_position(nodes, count, prefix);
    return first < count && string_starts_with(nodes[first].entry.path, prefix);
}

static int compare_nodes(const void *left_node, const void *right_node) {
    const TreeNode *left = left_node, *right = right_node;
    int by_path = strcmp(left->entry.path, right->entry.path);
    return by_path ? by_path : (left->order > right->order) - (left->order < right->order);
}

// Of entries with one path the last stays, and a folder wins over a file of its name.
static void sort_and_settle(Tree *tree) {
    if (tree->count)
        qsort(tree->nodes, tree->count, sizeof *tree->nodes, compare_nodes);
    size_t kept = 0;
    for (size_t i = 0; i < tree->count; i++) {
        const TreeNode *node = &tree->nodes[i];
        size_t later = tree->count - i - 1;
        bool replaced = later && string_equal(node->entry.path, node[1].entry.path);
        if (!replaced && !tree_has_folder(node + 1, later, node->entry.path))
            tree->nodes[kept++] = *node;
    }
    tree->count = kept;
}

static bool write_manifest(Digest *out, Tree *tree, Error *error) {
    SCOPED(object_writer_dispose) ObjectWriter writer = object_writer_start(&tree->batch);
    SCOPED(buf_dispose) Buf text = {0};
    manifest_add_header(&text, tree->single_file);
    for (size_t i = 0; object_writer_add(&writer, buf_bytes(&text), error); i++) {
        if (i == tree->count)
            return object_writer_finish(out, &writer, error);
        buf_resize(&text, 0);
        manifest_add_entry(&text, &tree->nodes[i].entry);
    }
    return false;
}

bool tree_finish(Digest *out, Tree *tree, Error *error) {
    sort_and_settle(tree);
    if (links_follow(tree))
        sort_and_settle(tree);
    return write_manifest(out, tree, error) && object_batch_publish(&tree->batch, error);
}

void tree_dispose(Tree *tree) {
    free(tree->nodes);
    arena_dispose(&tree->arena);
}
