#include "toolchain/description.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/document.h"

#include <stddef.h>
#include <string.h>

enum { MAX_EXTENDS_DEPTH = 8 };

typedef struct {
    Toolchain *toolchain;
    Arena *arena;
    const Course *course;
    const Variables *variables;
    bool active; // a layer that does not apply is still read, so that its faults show
} Reader;

typedef enum { LIST_ADDS, LIST_REPLACES, LIST_OF_VARIABLES } ListKind;

static const struct {
    const char *key;
    size_t offset;
    ListKind kind;
} lists[] = {
    {"sources", offsetof(Toolchain, sources), LIST_ADDS},
    {"programs", offsetof(Toolchain, programs), LIST_ADDS},
    {"search", offsetof(Toolchain, search), LIST_ADDS},
    {"mounts", offsetof(Toolchain, mounts), LIST_ADDS},
    {"compiler", offsetof(Toolchain, compiler), LIST_REPLACES},
    {"flags", offsetof(Toolchain, flags), LIST_ADDS},
    {"debug_flags", offsetof(Toolchain, debug_flags), LIST_ADDS},
    {"link_flags", offsetof(Toolchain, link_flags), LIST_ADDS},
    {"quick_links", offsetof(Toolchain, quick_links), LIST_REPLACES},
    {"precompile", offsetof(Toolchain, precompile), LIST_REPLACES},
    {"prebuilt", offsetof(Toolchain, prebuilt), LIST_REPLACES},
    {"launcher", offsetof(Toolchain, launcher), LIST_REPLACES},
    {"wrapper", offsetof(Toolchain, wrapper), LIST_REPLACES},
    {"preload", offsetof(Toolchain, preload), LIST_ADDS},
    {"environment", offsetof(Toolchain, environment), LIST_OF_VARIABLES},
    {"rank_environment", offsetof(Toolchain, rank_environment), LIST_OF_VARIABLES},
};

#define LAYER_KEYS                                                                                 \
    "sources", "programs", "search", "mounts", "compiler", "flags", "debug_flags", "link_flags",   \
        "launcher", "wrapper", "preload", "environment", "rank_environment", "install",            \
        "rank_variable", "empty_program", "shims", "parts", "advice", "quick_links", "precompile", \
        "prebuilt"

static bool read_words(Strings *out, const Reader *reader, const Node *node, Error *error) {
    Strings words = {0};
    if (!node_words(&words, reader->arena, node, error))
        return false;
    variables_fill(out, reader->arena, reader->variables, &words);
    return true;
}

// A later value replaces an earlier one of the same name.
static void set_variable(Arena *arena, Strings *environment, const char *setting) {
    size_t length = strcspn(setting, "=") + 1;
    VEC_EACH (present, environment) {
        if (strncmp(*present, setting, length) == 0) {
            *present = setting;
            return;
        }
    }
    strings_add(arena, environment, setting);
}

static bool read_variables(Strings *out, const Reader *reader, const Node *node, Error *error) {
    if (!node_check_mapping(node, error))
        return false;
    Strings settings = {0}, filled = {0};
    VEC_EACH (item, &node->items) {
        const char *value = "";
        if (!node_string(&value, *item, error))
            return false;
        *VEC_ADD(reader->arena, &settings) =
            arena_format(reader->arena, "%s=%s", (*item)->key->text, value);
    }
    variables_fill(&filled, reader->arena, reader->variables, &settings);
    VEC_EACH (setting, &filled)
        set_variable(reader->arena, out, *setting);
    return true;
}

static bool read_lists(Toolchain *toolchain, const Reader *reader, const Node *layer,
                       Error *error) {
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const Node *node = node_get(layer, lists[i].key);
        Strings *list = (Strings *)((char *)toolchain + lists[i].offset);
        if (!node)
            continue;
        if (lists[i].kind == LIST_REPLACES)
            *list = (Strings){0};
        if (lists[i].kind == LIST_OF_VARIABLES ? !read_variables(list, reader, node, error)
                                               : !read_words(list, reader, node, error))
            return false;
    }
    return true;
}

static bool read_shim(Toolchain *toolchain, const Reader *reader, const Node *node, Error *error) {
    Shim *shim = VEC_ADD(reader->arena, &toolchain->shims);
    shim->name = node->key->text;
    return read_words(&shim->command, reader, node, error);
}

static bool check_part_sources(const Reader *reader, const Node *list, Error *error) {
    Arena *arena = reader->arena;
    Nodes folders = node_items(arena, list);
    VEC_EACH (folder, &folders) {
        const char *place = arena_format(arena, "share/pargrade/inside/%s", (*folder)->text);
        if (reader->active && !fs_is_folder(path_installed(arena, place)))
            return fail_at(error, *folder, "pargrade's installation has no %s", place);
    }
    return true;
}

static bool read_part(Toolchain *toolchain, const Reader *reader, const Node *node, Error *error) {
    static const char *const keys[] = {"for", "sources", "wrappers", "steps", NULL};
    static const char *const users[] = {"run", "build", NULL};
    Part *part = VEC_ADD(reader->arena, &toolchain->parts);
    const Node *steps;
    int user = 0;
    if (!node_check_keys(node, keys, error) || !node_require(&steps, node, "steps", error) ||
        !node_choice(&user, node_get(node, "for"), users, error) ||
        !check_part_sources(reader, node_get(node, "sources"), error) ||
        !read_words(&part->sources, reader, node_get(node, "sources"), error) ||
        !read_words(&part->wrappers, reader, node_get(node, "wrappers"), error))
        return false;
    part->name = node->key->text;
    part->for_build = user == 1;
    Nodes commands = node_items(reader->arena, steps);
    VEC_EACH (command, &commands)
        if (!read_words(VEC_ADD(reader->arena, &part->steps), reader, *command, error))
            return false;
    return true;
}

static bool read_advice(Toolchain *toolchain, const Reader *reader, const Node *node,
                        Error *error) {
    static const char *const keys[] = {"log", "say", NULL};
    Advice *advice = VEC_ADD(reader->arena, &toolchain->advice);
    const Node *signs, *text;
    return node_check_keys(node, keys, error) && node_require(&signs, node, "log", error) &&
           node_require(&text, node, "say", error) &&
           node_strings(&advice->signs, reader->arena, signs, error) &&
           node_string(&advice->text, text, error);
}

typedef bool ItemReader(Toolchain *, const Reader *, const Node *, Error *);

static bool read_each(Toolchain *toolchain, const Reader *reader, Nodes items, ItemReader *read,
                      Error *error) {
    VEC_EACH (item, &items)
        if (!read(toolchain, reader, *item, error))
            return false;
    return true;
}

static Nodes values_of(const Node *mapping) {
    return mapping ? mapping->items : (Nodes){0};
}

static bool check_starts(const Reader *reader, const Node *list, const char *characters,
                         const char *what, Error *error) {
    Nodes items = node_items(reader->arena, list);
    VEC_EACH (item, &items)
        if (!strspn((*item)->text, characters))
            return fail_at(error, *item, "each of \"%s\" must be %s", list->name, what);
    return true;
}

static bool read_layer(const Reader *reader, const Node *layer, Error *error) {
    Toolchain unused = {0}, *toolchain = reader->active ? reader->toolchain : &unused;
    const Node *shims = node_get(layer, "shims"), *parts = node_get(layer, "parts");
    return read_lists(toolchain, reader, layer, error) &&
           node_string(&toolchain->install, node_get(layer, "install"), error) &&
           node_string(&toolchain->rank_variable, node_get(layer, "rank_variable"), error) &&
           node_string(&toolchain->empty_program, node_get(layer, "empty_program"), error) &&
           check_starts(reader, node_get(layer, "sources"), ".", "an extension with its dot, as .c",
                        error) &&
           check_starts(reader, node_get(layer, "search"), "/{", "an absolute path", error) &&
           check_starts(reader, node_get(layer, "mounts"), "/{", "an absolute path", error) &&
           node_check_mapping(shims, error) && node_check_mapping(parts, error) &&
           read_each(toolchain, reader, values_of(shims), read_shim, error) &&
           read_each(toolchain, reader, values_of(parts), read_part, error) &&
           read_each(toolchain, reader, node_items(reader->arena, node_get(layer, "advice")),
                     read_advice, error);
}

// The key is one feature, or several joined by "+".
static bool read_conditional(Toolchain *toolchain, const Reader *reader, const Node *layer,
                             Error *error) {
    static const char *const keys[] = {LAYER_KEYS, NULL};
    static const char *const features[] = {
        "mpi",      "mpi4",      "mpi5",     "openmp", "nccl",       "address",   "undefined",
        "memcheck", "racecheck", "emulated", "gpu",    "shared-gpu", "shortcuts", NULL};
    Strings needed = {0}, known = {(const char **)features, COUNT_OF(features) - 1, 0};
    strings_split(reader->arena, &needed, layer->key->text, "+ ");
    Reader inner = *reader;
    VEC_EACH (feature, &needed) {
        if (!strings_contain(&known, *feature))
            return fail_unknown(error, layer->key, "feature", *feature, features);
        inner.active = inner.active && toolchain_has(toolchain, *feature);
    }
    return node_check_keys(layer, keys, error) && read_layer(&inner, layer, error);
}

static bool read_named(const Reader *reader, const char *name, const Node *asker, int depth,
                       Error *error);

static bool read_file(const Reader *reader, const char *path, const char *shown, int depth,
                      Error *error) {
    static const char *const keys[] = {"extends", "when", LAYER_KEYS, NULL};
    const Node *root;
    if (!document_load(&root, reader->arena, path, shown, error) ||
        !node_check_keys(root, keys, error) || !node_check_mapping(node_get(root, "when"), error) ||
        (shown != path && !variables_check(reader->arena, root, error)))
        return false;
    Nodes parents = node_items(reader->arena, node_get(root, "extends"));
    VEC_EACH (parent, &parents) {
        if (depth >= MAX_EXTENDS_DEPTH)
            return fail_at(error, *parent,
                           "\"extends\" goes round in a circle; a course's file "
                           "adds to the bundled one of its name without it");
        if (!read_named(reader, (*parent)->text, *parent, depth + 1, error))
            return false;
    }
    return read_layer(reader, root, error) &&
           read_each(reader->toolchain, reader, values_of(node_get(root, "when")), read_conditional,
                     error);
}

// The bundled task library is a course that holds the bundled toolchains themselves.
static bool same_content(const char *left, const char *right) {
    SCOPED(error_dispose) Error ignored = {0};
    Digest first, second;
    return digest_of_file(&first, left, &ignored) && digest_of_file(&second, right, &ignored) &&
           digest_equal(&first, &second);
}

static bool read_named(const Reader *reader, const char *name, const Node *asker, int depth,
                       Error *error) {
    Arena *arena = reader->arena;
    const char *file = arena_format(arena, "toolchains/%s.yaml", name);
    const char *bundled = path_join(arena, path_installed(arena, "share/pargrade"), file);
    const char *own = path_join(arena, reader->course->root, file);
    bool has_bundled = fs_is_file(bundled), has_own = fs_is_file(own);
    if (!has_bundled && !has_own)
        return asker ? fail_at(error, asker, "there is no %s to extend", file)
                     : fail(error, "%s is missing; install pargrade again", bundled);
    if (has_bundled && !read_file(reader, bundled, bundled, depth, error))
        return false;
    return !has_own || same_content(own, bundled) || read_file(reader, own, file, depth, error);
}

bool description_apply(Toolchain *toolchain, Arena *arena, const Course *course,
                       const Variables *variables, Error *error) {
    Reader reader = {toolchain, arena, course, variables, true};
    if (!read_named(&reader, toolchain->name, NULL, 0, error))
        return false;
    if (!toolchain->sources.count || (!toolchain->compiler.count && !toolchain->problem))
        return fail_input(error,
                          "toolchains/%s.yaml:1:1: a toolchain needs \"compiler\" and "
                          "\"sources\", or \"extends\" with one that has them",
                          toolchain->name);
    return true;
}
