#include "toolchain/description.h"

#include "base/fs.h"
#include "base/path.h"
#include "course/document.h"

#include <stddef.h>
#include <string.h>

enum { MAX_ALLOWED_PROCESSES = 4096 };

typedef struct {
    Toolchain *toolchain;
    Arena *arena;
    const Language *language;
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
    {"checking_flags", offsetof(Toolchain, checking_flags), LIST_ADDS},
    {"literal_flags", offsetof(Toolchain, literal_flags), LIST_ADDS},
    {"link_flags", offsetof(Toolchain, link_flags), LIST_ADDS},
    {"precompile", offsetof(Toolchain, precompile), LIST_REPLACES},
    {"prebuilt", offsetof(Toolchain, prebuilt), LIST_REPLACES},
    {"locate", offsetof(Toolchain, locate), LIST_REPLACES},
    {"class_path", offsetof(Toolchain, class_path), LIST_ADDS},
    {"run", offsetof(Toolchain, run), LIST_REPLACES},
    {"run_flags", offsetof(Toolchain, run_flags), LIST_ADDS},
    {"launcher", offsetof(Toolchain, launcher), LIST_REPLACES},
    {"wrapper", offsetof(Toolchain, wrapper), LIST_REPLACES},
    {"preload", offsetof(Toolchain, preload), LIST_ADDS},
    {"environment", offsetof(Toolchain, environment), LIST_OF_VARIABLES},
    {"rank_environment", offsetof(Toolchain, rank_environment), LIST_OF_VARIABLES},
};

#define LAYER_KEYS                                                                                 \
    "sources", "programs", "search", "mounts", "compiler", "flags", "debug_flags", "link_flags",   \
        "launcher", "wrapper", "preload", "environment", "rank_environment", "install", "locate",  \
        "class_path", "run", "run_flags", "allowance", "lost_peer", "out_of_memory",               \
        "rank_variable", "empty_program", "shims", "parts", "advice", "precompile", "prebuilt",    \
        "checking_flags", "literal_flags"

static bool read_words(Strings *out, const Reader *reader, const Node *node, Error *error) {
    Strings words = {0};
    if (!node_words(&words, reader->arena, node, error))
        return false;
    variables_fill(out, reader->arena, reader->variables, &words);
    return true;
}

void description_set_variable(Arena *arena, Strings *environment, const char *setting) {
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
        description_set_variable(reader->arena, out, *setting);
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

// Parts are lent by name, so a later one takes the place of an earlier.
static Part *new_part(Toolchain *toolchain, Arena *arena, const char *name) {
    VEC_EACH (part, &toolchain->parts) {
        if (string_equal(part->name, name)) {
            *part = (Part){0};
            return part;
        }
    }
    return VEC_ADD(arena, &toolchain->parts);
}

static bool read_part(Toolchain *toolchain, const Reader *reader, const Node *node, Error *error) {
    static const char *const keys[] = {"for", "sources", "wrappers", "steps", NULL};
    static const char *const users[] = {"run", "build", NULL};
    Part *part = new_part(toolchain, reader->arena, node->key->text);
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

static bool read_allowance(Allowance *allowance, const Node *node, Error *error) {
    static const char *const keys[] = {"time", "memory", "processes", NULL};
    return node_check_keys(node, keys, error) &&
           node_duration(&allowance->time, node_get(node, "time"), error) &&
           node_size(&allowance->memory, node_get(node, "memory"), error) &&
           node_int(&allowance->processes, node_get(node, "processes"), 0, MAX_ALLOWED_PROCESSES,
                    error);
}

static bool read_runtime(Toolchain *toolchain, const Reader *reader, const Node *layer,
                         Error *error) {
    const Node *run = node_get(layer, "run");
    if (run && !reader->language->is_hosted)
        return fail_at(error, run->key,
                       "\"run\" under \"when\" can only replace one at the top level");
    return read_allowance(&toolchain->allowance, node_get(layer, "allowance"), error) &&
           node_strings(&toolchain->lost_peer, reader->arena, node_get(layer, "lost_peer"),
                        error) &&
           node_strings(&toolchain->out_of_memory, reader->arena, node_get(layer, "out_of_memory"),
                        error);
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
           read_runtime(toolchain, reader, layer, error) &&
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
        "mpi",        "mpi4",      "mpi5",      "openmp",    "nccl",      "address",  "undefined",
        "races",      "memcheck",  "racecheck", "initcheck", "synccheck", "emulated", "gpu",
        "shared-gpu", "shortcuts", "counted",   "unchecked", NULL};
    Strings needed = {0}, known = {0};
    for (const char *const *feature = features; *feature; feature++)
        strings_add(reader->arena, &known, *feature);
    VEC_EACH (offer, &reader->language->offers)
        if (!strings_contain(&known, *offer))
            strings_add(reader->arena, &known, *offer);
    strings_split(reader->arena, &needed, layer->key->text, "+ ");
    Reader inner = *reader;
    VEC_EACH (feature, &needed) {
        if (!strings_contain(&known, *feature))
            return fail_unknown(error, layer->key, "feature", *feature, known.items);
        inner.active = inner.active && toolchain_has(toolchain, *feature);
    }
    return node_check_keys(layer, keys, error) && read_layer(&inner, layer, error);
}

static bool read_file(const Reader *reader, const Node *root, Error *error) {
    static const char *const keys[] = {"extends",      "when",     "offers",
                                       "prefers_gpus", LAYER_KEYS, NULL};
    bool is_bundled = root->document->name[0] == '/';
    return node_check_keys(root, keys, error) &&
           (is_bundled || variables_check(reader->arena, root, error)) &&
           read_layer(reader, root, error) &&
           read_each(reader->toolchain, reader, values_of(node_get(root, "when")), read_conditional,
                     error);
}

bool description_apply(Toolchain *toolchain, Arena *arena, const Language *language,
                       const Variables *variables, Error *error) {
    Reader reader = {toolchain, arena, language, variables, true};
    VEC_EACH (file, &language->files)
        if (!read_file(&reader, *file, error))
            return false;
    bool can_start = toolchain->compiler.count || toolchain->run.count || toolchain->problem;
    if (!toolchain->sources.count || !can_start)
        return fail_input(error,
                          "toolchains/%s.yaml:1:1: a toolchain needs \"sources\" and \"compiler\" "
                          "or \"run\", or \"extends\" with one that has them",
                          toolchain->name);
    if (toolchain->run.count && !toolchain->empty_program)
        return fail_input(error,
                          "toolchains/%s.yaml:1:1: a toolchain with \"run\" needs an "
                          "\"empty_program\", which shows that its runtime starts",
                          toolchain->name);
    return true;
}
