#include "course/language.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

enum { MAX_EXTENDS_DEPTH = 8 };

typedef struct {
    Language *language;
    Arena *arena;
    const Course *course;
} Walk;

static bool add_named(const Walk *walk, const char *name, const Node *asker, int depth,
                      Error *error);

static bool add_file(const Walk *walk, const char *path, const char *shown, int depth,
                     Error *error) {
    const Node *root;
    if (!document_load(&root, walk->arena, path, shown, error) ||
        !node_check_mapping(root, error) || !node_check_mapping(node_get(root, "when"), error))
        return false;
    Nodes parents = node_items(walk->arena, node_get(root, "extends"));
    VEC_EACH (parent, &parents) {
        if (depth >= MAX_EXTENDS_DEPTH)
            return fail_at(error, *parent,
                           "\"extends\" goes round in a circle; a course's file "
                           "adds to the bundled one of its name without it");
        if (!add_named(walk, (*parent)->text, *parent, depth + 1, error))
            return false;
    }
    *VEC_ADD(walk->arena, &walk->language->files) = root;
    return true;
}

// The bundled task library is a course that holds the bundled toolchains themselves.
static bool same_content(const char *left, const char *right) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf first = {0};
    SCOPED(buf_dispose) Buf second = {0};
    return fs_read(&first, left, MIB, &ignored) && fs_read(&second, right, MIB, &ignored) &&
           bytes_equal(buf_bytes(&first), buf_bytes(&second));
}

// A course that compiles Java or Python to executables with a file of its own keeps doing so.
static void drop_bundled_if_replaced(Nodes *files, size_t first, size_t end) {
    const Node *own = files->items[files->count - 1];
    bool is_hosted = false;
    for (size_t i = first; i < end; i++)
        is_hosted |= node_get(files->items[i], "run") != NULL;
    if (!is_hosted || !node_get(own, "sources") || !node_get(own, "compiler"))
        return;
    for (size_t i = end; i < files->count; i++)
        files->items[first++] = files->items[i];
    files->count = first;
}

static bool add_named(const Walk *walk, const char *name, const Node *asker, int depth,
                      Error *error) {
    Arena *arena = walk->arena;
    const char *file = arena_format(arena, "toolchains/%s.yaml", name);
    const char *bundled = path_join(arena, path_installed(arena, "share/pargrade"), file);
    const char *own = path_join(arena, walk->course->root, file);
    bool has_bundled = fs_is_file(bundled), has_own = fs_is_file(own);
    if (!has_bundled && !has_own)
        return asker ? fail_at(error, asker, "there is no %s to extend", file)
                     : fail(error, "%s is missing; install pargrade again", bundled);
    bool differs = has_own && !same_content(own, bundled);
    Nodes *files = &walk->language->files;
    size_t first = files->count;
    if (has_bundled && !add_file(walk, bundled, bundled, depth, error))
        return false;
    size_t end = files->count;
    if (differs && !add_file(walk, own, file, depth, error))
        return false;
    if (differs)
        drop_bundled_if_replaced(files, first, end);
    return true;
}

// The key is one feature, or several joined by "+".
static Strings features_of(Arena *arena, const Node *conditional) {
    Strings features = {0};
    strings_split(arena, &features, conditional->key->text, "+ ");
    return features;
}

static Nodes conditionals_of(const Node *file) {
    const Node *when = node_get(file, "when");
    return when ? when->items : (Nodes){0};
}

static bool read_traits(Language *language, Arena *arena, const Node *file, Error *error) {
    Nodes conditionals = conditionals_of(file);
    VEC_EACH (conditional, &conditionals) {
        Strings features = features_of(arena, *conditional);
        language->takes_gpus |= strings_contain(&features, "gpu");
    }
    language->is_hosted |= node_get(file, "run") != NULL;
    return node_bool(&language->prefers_gpus, node_get(file, "prefers_gpus"), error) &&
           node_words(&language->offers, arena, node_get(file, "offers"), error);
}

bool language_load(const Language **out, Arena *arena, const Course *course, const char *name,
                   Error *error) {
    Language *language = arena_alloc(arena, sizeof *language);
    if (!add_named(&(Walk){language, arena, course}, name, NULL, 0, error))
        return false;
    VEC_EACH (file, &language->files)
        if (!read_traits(language, arena, *file, error))
            return false;
    if (!language->is_hosted)
        strings_split(arena, &language->offers, "mpi openmp nccl", " ");
    language->prefers_gpus &= language->takes_gpus;
    *out = language;
    return true;
}

static bool applies_without_mpi(const Node *conditional, const Strings *uses) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings features = features_of(&scratch, conditional);
    VEC_EACH (feature, &features)
        if (string_equal(*feature, "mpi") || !strings_contain(uses, *feature))
            return false;
    return true;
}

bool language_starts_workers(const Language *language, const Strings *uses) {
    VEC_EACH (file, &language->files) {
        if (node_get(*file, "launcher"))
            return true;
        Nodes conditionals = conditionals_of(*file);
        VEC_EACH (conditional, &conditionals)
            if (node_get(*conditional, "launcher") && applies_without_mpi(*conditional, uses))
                return true;
    }
    return false;
}
