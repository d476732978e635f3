// What a run is given: arguments, standard input, files and a generator; and its serial program.
#include "base/fs.h"
#include "base/path.h"
#include "course/diagnose.h"
#include "course/loader.h"

enum { BYTES_FOR_A_FILE = 256 };
static const char *const COMPILED[] = {".c", ".cpp", ".cc", NULL};

static bool add_includes(TaskProgram *program, Loader *loader, const Node *node, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Strings names = {0};
    const char *folder = path_folder(&scratch, program->source.path);
    if (!fs_list(&names, &scratch, folder, error))
        return false;
    VEC_EACH (name, &names) {
        if (!folder_name_is_header(*name))
            continue;
        TaskFile header = {arena_strdup(loader->arena, *name),
                           path_join(loader->arena, folder, *name)};
        if (fs_is_file(header.path))
            *VEC_ADD(loader->arena, &program->includes) = header;
    }
    return charge(loader, node, program->includes.count * BYTES_FOR_A_FILE, error);
}

bool load_program(const TaskProgram **out, const Scope *scope, const Node *node,
                  const char *default_argument, Error *error) {
    static const char *const keys[] = {"program", "args", NULL};
    static const char *const scripts[] = {".py", ".sh", NULL};
    const Node *source = node, *args = node_get(node, "args");
    if (node->kind == NODE_MAPPING &&
        !(node_check_keys(node, keys, error) && node_require(&source, node, "program", error)))
        return false;
    TaskProgram *program = arena_alloc(scope->loader->arena, sizeof *program);
    *out = program;
    if (!fill_file(&program->source, scope, source, error) ||
        !fill_arguments(&program->args, scope, args, error))
        return false;
    program->source.name = path_name(program->source.name);
    if (!args && default_argument)
        strings_add(scope->loader->arena, &program->args, default_argument);
    const char *extension = path_extension(program->source.name);
    if (names_contain(COMPILED, extension))
        return add_includes(program, scope->loader, source, error);
    return names_contain(scripts, extension) ||
           fail_at(error, source, "a %s program must end in .c, .cpp, .cc, .py or .sh", node->name);
}

static bool rename_file(TaskFile *found, const Scope *scope, const Node *to, Error *error) {
    if (!fill(&found->name, scope, to, FILL_NAME, error))
        return false;
    bool working_folder = string_equal(found->name, ".") || string_equal(found->name, "./");
    if (fs_is_file(found->path) && (working_folder || string_ends_with(found->name, "/")))
        found->name = path_join(scope->loader->arena, found->name, path_name(found->path));
    else if (working_folder) {
        found->name = "";
        return true;
    }
    return name_clean(&found->name, scope->loader->arena, found->name, to, error);
}

static bool read_files_item(Run *run, const Scope *scope, const Node *node, Error *error) {
    static const char *const keys[] = {"from", "to", NULL};
    const Node *from = node, *to = node_get(node, "to");
    if (node->kind == NODE_MAPPING &&
        !(node_check_keys(node, keys, error) && node_require(&from, node, "from", error)))
        return false;
    Loader *loader = scope->loader;
    TaskFiles *files = &run->files;
    size_t before = files->count;
    TaskFile found;
    const char *name;
    if (!fill(&name, scope, from, FILL_NAME, error) ||
        !folder_find(&found, &loader->testcases, name, from, error))
        return false;
    if (fs_is_folder(found.path))
        strings_add(loader->arena, &run->folders, found.path);
    return (!to || rename_file(&found, scope, to, error)) &&
           files_add_tree(files, loader->arena, found, from, error) &&
           charge(loader, node, (files->count - before) * BYTES_FOR_A_FILE, error);
}

static bool read_files(Run *run, const Scope *scope, const Node *node, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Nodes items = node_items(&scratch, node);
    VEC_EACH (item, &items)
        if (!read_files_item(run, scope, *item, error))
            return false;
    return files_check_distinct(&run->files, node, error);
}

static bool load_serial(Run *run, const Scope *scope, const Node *node, Error *error) {
    if (!node)
        return true;
    if (node->kind != NODE_SCALAR)
        return fail_at(error, node, "a serial program is named alone; it gets the test's args");
    if (!names_contain(COMPILED, path_extension(node->text)))
        return fail_at(error, node, "a serial program must end in .c, .cpp or .cc");
    return load_program(&run->serial, scope, node, NULL, error);
}

bool load_inputs(Run *run, Loader *loader, const Node *test, Error *error) {
    Scope scope = {loader, run, ALL_RANKS};
    const Node *input = node_get(test, "stdin"), *generate = node_get(test, "generate");
    TaskFile file = {0};
    if (input && !fill_file(&file, &scope, input, error))
        return false;
    run->input = file.path;
    return fill_arguments(&run->args, &scope, node_get(test, "args"), error) &&
           read_files(run, &scope, node_get(test, "files"), error) &&
           load_serial(run, &scope, node_get(node_get(test, "speed"), "program"), error) &&
           (!generate || load_program(&run->generator, &scope, generate, "{seed}", error));
}
