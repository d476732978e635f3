#include "source/edits.h"

#include "base/map.h"
#include "base/path.h"
#include "model/codec.h"

enum { MOST_COMMITS = 1000, MOST_COMPARISONS = 500000, MOST_CHANGES = 2000, DEEPEST = 100 };
enum { ROOM_FOR_THE_UNKNOWN = 64 };

// An id is zero where there is no file.
typedef struct {
    const char *path;
    git_oid before, after;
    const char *renamed_to; // of a file that is gone
    bool is_rename;         // of a new one
} Change;

typedef VEC(Change) Changes;

// git_diff has no bound, and a few trees that repeat each other can name billions of files.
typedef struct {
    Arena arena;
    git_repository *repository;
    size_t comparisons;
    Changes changes; // of one commit
    Map places;      // in `last_names`, from 1, by the name that a file had in this commit
    Strings last_names;
} Walk;

static const git_oid NOTHING = {{0}};

static const git_oid *id_if(const git_tree_entry *entry, bool is_folder) {
    return entry && (git_tree_entry_type(entry) == GIT_OBJECT_TREE) == is_folder
               ? git_tree_entry_id(entry)
               : &NOTHING;
}

static bool compare_folders(Walk *walk, const git_oid *before, const git_oid *after,
                            const char *path, int depth);

static bool compare_entries(Walk *walk, const git_tree_entry *before, const git_tree_entry *after,
                            const char *folder, int depth) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *name = git_tree_entry_name(after ? after : before);
    if (++walk->comparisons > MOST_COMPARISONS)
        return false;
    if (!tree_keeps_name(name) ||
        (before && after && git_oid_equal(git_tree_entry_id(before), git_tree_entry_id(after))))
        return true;
    const char *path = path_join(&arena, folder, name);
    Change change = {.before = *id_if(before, false), .after = *id_if(after, false)};
    if (!git_oid_equal(&change.before, &change.after)) {
        change.path = arena_strdup(&walk->arena, path);
        *VEC_ADD(&walk->arena, &walk->changes) = change;
    }
    return walk->changes.count <= MOST_CHANGES &&
           compare_folders(walk, id_if(before, true), id_if(after, true), path, depth + 1);
}

static const git_tree_entry *namesake(const git_tree *folder, const git_tree_entry *entry) {
    return folder ? git_tree_entry_byname(folder, git_tree_entry_name(entry)) : NULL;
}

static bool compare_folders(Walk *walk, const git_oid *before, const git_oid *after,
                            const char *path, int depth) {
    if (git_oid_equal(before, after))
        return true;
    git_tree *old = NULL, *new = NULL;
    bool read = depth <= DEEPEST &&
                (git_oid_is_zero(before) || git_tree_lookup(&old, walk->repository, before) == 0) &&
                (git_oid_is_zero(after) || git_tree_lookup(&new, walk->repository, after) == 0);
    for (size_t i = 0; read && new &&i < git_tree_entrycount(new); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(new, i);
        read = compare_entries(walk, namesake(old, entry), entry, path, depth);
    }
    for (size_t i = 0; read && old && i < git_tree_entrycount(old); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(old, i);
        read = namesake(new, entry) || compare_entries(walk, entry, NULL, path, depth);
    }
    git_tree_free(old);
    git_tree_free(new);
    return read;
}

// The oldest commit of a shallow clone has parents that are not there.
static bool compare_with_parent(git_commit **parent, Walk *walk, const git_commit *commit) {
    walk->changes.count = 0;
    if (git_commit_parentcount(commit) ? git_commit_parent(parent, commit, 0) != 0
                                       : git_repository_is_shallow(walk->repository))
        return false;
    return compare_folders(walk, *parent ? git_commit_tree_id(*parent) : &NOTHING,
                           git_commit_tree_id(commit), ".", 0);
}

static const char *last_name(const Walk *walk, const char *path) {
    size_t place = map_get(&walk->places, path);
    return place ? walk->last_names.items[place - 1] : path;
}

// Of several files with the same content, those that keep their base name are paired first.
static void pair_renames(Walk *walk, bool same_name) {
    VEC_EACH (gone, &walk->changes) {
        if (!git_oid_is_zero(&gone->after))
            continue;
        VEC_EACH (added, &walk->changes) {
            if (gone->renamed_to || added->is_rename ||
                !git_oid_equal(&added->after, &gone->before) || !git_oid_is_zero(&added->before) ||
                (same_name && !string_equal(path_name(added->path), path_name(gone->path))))
                continue;
            gone->renamed_to = last_name(walk, added->path);
            added->is_rename = true;
        }
    }
}

// A copy changes with its original, and with the link that made it.
static void add_copies(Strings *paths, Walk *walk, const Tree *tree) {
    size_t count = paths->count;
    VEC_EACH (copy, &tree->copies) {
        bool changed = false, listed = false;
        for (size_t i = 0; i < count; i++) {
            listed |= string_equal(paths->items[i], copy->path);
            changed |= string_equal(paths->items[i], copy->original) ||
                       path_is_under(copy->path, paths->items[i]);
        }
        if (changed && !listed)
            strings_add(&walk->arena, paths, copy->path);
    }
}

static Strings changed_paths(Walk *walk, const Tree *tree) {
    Strings paths = {0};
    pair_renames(walk, true);
    pair_renames(walk, false);
    VEC_EACH (change, &walk->changes) {
        if (change->renamed_to) {
            strings_add(&walk->arena, &walk->last_names, change->renamed_to);
            map_put(&walk->places, change->path, walk->last_names.count);
        } else if (!change->is_rename) {
            strings_add(&walk->arena, &paths, last_name(walk, change->path));
        }
    }
    add_copies(&paths, walk, tree);
    strings_sort(&paths);
    return paths;
}

static size_t size_as_json(CommitEdit edit) {
    SCOPED(arena_dispose) Arena arena = {0};
    return strlen(edits_to_json(&arena, &(CommitEdits){.items = &edit, .count = 1}));
}

const char *edits_read(Tree *tree, git_repository *repository, const git_oid *newest,
                       const char *known) {
    Walk walk = {.repository = repository};
    CommitEdits edits = {0};
    size_t size = ROOM_FOR_THE_UNKNOWN;
    git_commit *commit = NULL;
    git_commit_lookup(&commit, repository, newest);
    while (commit && !(known && git_oid_streq(git_commit_id(commit), known) == 0)) {
        git_commit *parent = NULL;
        CommitEdit edit = {.time = git_commit_time(commit)};
        bool read = edits.count < MOST_COMMITS && compare_with_parent(&parent, &walk, commit);
        if (read)
            edit.paths = changed_paths(&walk, tree);
        size += size_as_json(edit);
        edit.unknown = !read || size >= EDITS_SIZE;
        *VEC_ADD(&walk.arena, &edits) = edit;
        git_commit_free(commit);
        commit = parent;
        if (edit.unknown)
            break;
    }
    const char *text = edits.count ? edits_to_json(&tree->arena, &edits) : "";
    git_commit_free(commit);
    map_dispose(&walk.places);
    arena_dispose(&walk.arena);
    return text;
}
