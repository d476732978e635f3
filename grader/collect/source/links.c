#include "source/links.h"

#include "base/path.h"

enum { MAX_HOPS = 40, MAX_COPY_PATH = 512 };

typedef struct {
    Tree *tree;
    size_t count;  // of the sorted nodes; copies come after them
    size_t budget; // of copies for links to folders
} Links;

// The folders that are being copied, innermost first.
typedef struct Copying {
    const char *folder;
    const struct Copying *outer;
} Copying;

static const TreeNode *find(const Links *links, const char *path) {
    const TreeNode *nodes = links->tree->nodes;
    size_t index = tree_position(nodes, links->count, path);
    return index < links->count && string_equal(nodes[index].entry.path, path) ? &nodes[index]
                                                                               : NULL;
}

static void leave_last_step(Buf *place) {
    const char *slash = strrchr(buf_text(place), '/');
    buf_resize(place, slash ? (size_t)(slash - place->data) : 0);
}

static bool follow(Buf *place, const Links *links, const TreeNode *link, int *hops);

static bool take_step(Buf *place, const Links *links, Bytes step, int *hops) {
    if (find(links, buf_text(place)))
        return false; // a file has nothing under it
    if (!step.size || bytes_are(step, "."))
        return true;
    if (bytes_are(step, "..")) {
        bool inside = place->size > 0;
        leave_last_step(place);
        return inside;
    }
    if (place->size)
        buf_add_char(place, '/');
    buf_add(place, step);
    const TreeNode *node = find(links, buf_text(place));
    if (!node)
        return tree_has_folder(links->tree->nodes, links->count, buf_text(place));
    return node->entry.kind != ENTRY_BAD_LINK || follow(place, links, node, hops);
}

// Sets `place` to the file or folder that a link leads to; the root is "".
static bool follow(Buf *place, const Links *links, const TreeNode *link, int *hops) {
    const char *rest = link->inside ? link->inside : link->entry.target;
    if (++*hops > MAX_HOPS || !rest[0] || rest[0] == '/')
        return false;
    buf_resize(place, 0);
    buf_add_text(place, link->inside ? "" : link->entry.path);
    leave_last_step(place);
    for (size_t length; *rest; rest += length + (rest[length] == '/')) {
        length = strcspn(rest, "/");
        if (!take_step(place, links, (Bytes){rest, length}, hops))
            return false;
    }
    return true;
}

static void add_copy(const Links *links, SnapshotEntry entry, const char *path) {
    TreeCopy copy = {arena_strdup(&links->tree->arena, path), entry.path};
    *VEC_ADD(&links->tree->arena, &links->tree->copies) = copy;
    entry.path = copy.path;
    tree_add_entry(links->tree, entry);
}

static bool would_loop(const char *folder, const char *link, const Copying *copying) {
    for (; copying; copying = copying->outer)
        if (path_is_under(copying->folder, folder))
            return true;
    return !folder[0] || path_is_under(link, folder);
}

static bool copy_link(Links *links, size_t index, const char *path, const Copying *copying);

// All of the folder or nothing.
static bool copy_folder(Links *links, const char *path, const Copying *copying) {
    SCOPED(string_dispose) char *prefix = xformat("%s/", copying->folder);
    SCOPED(string_dispose) char *beyond = xformat("%s%c", copying->folder, '/' + 1);
    size_t first = tree_position(links->tree->nodes, links->count, prefix);
    size_t end = tree_position(links->tree->nodes, links->count, beyond);
    if (end - first > links->budget)
        return false;
    links->budget -= end - first;
    for (size_t i = first; i < end; i++) {
        SnapshotEntry entry = links->tree->nodes[i].entry;
        SCOPED(string_dispose) char *copy = xformat("%s/%s", path, entry.path + strlen(prefix));
        if (strlen(copy) > MAX_COPY_PATH)
            continue;
        if (entry.kind != ENTRY_BAD_LINK || !copy_link(links, i, copy, copying))
            add_copy(links, entry, copy);
    }
    return true;
}

// Adds, under `path`, what the link at `index` leads to. False if it stays a bad link.
static bool copy_link(Links *links, size_t index, const char *path, const Copying *copying) {
    SCOPED(buf_dispose) Buf place = {0};
    TreeNode link = links->tree->nodes[index];
    int hops = 0;
    if (!follow(&place, links, &link, &hops))
        return false;
    const TreeNode *file = find(links, buf_text(&place));
    if (file) {
        add_copy(links, file->entry, path);
        return true;
    }
    return !path_is_under(path, buf_text(&place)) &&
           !would_loop(buf_text(&place), link.entry.path, copying) &&
           copy_folder(links, path, &(Copying){buf_text(&place), copying});
}

// Links among dependencies and in hidden folders come last, so that they cannot use up the budget.
static bool is_clutter(const char *path) {
    return path[0] == '.' || strstr(path, "/.") || strstr(path, "node_modules/");
}

static void follow_some(Links *links, bool clutter) {
    for (size_t i = 0; i < links->count; i++) {
        SnapshotEntry entry = links->tree->nodes[i].entry;
        if (entry.kind == ENTRY_BAD_LINK && is_clutter(entry.path) == clutter)
            copy_link(links, i, entry.path, NULL);
    }
}

bool links_follow(Tree *tree) {
    Links links = {tree, tree->count, tree->limits->linked_entries};
    // Some nodes were dropped since they were numbered, and each copy has to count as later.
    for (size_t i = 0; i < tree->count; i++)
        tree->nodes[i].order = i;
    follow_some(&links, false);
    follow_some(&links, true);
    return tree->count > links.count;
}
