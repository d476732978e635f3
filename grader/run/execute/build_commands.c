#include "execute/build_commands.h"

#include "base/fs.h"
#include "base/path.h"

#include <string.h>

// Outside the tree, where no file of the student's can be in the way.
#define OUTPUT_FOLDER "work/out"

Strings build_units(Arena *arena, const BuildOrder *order) {
    Strings units = {0};
    VEC_EACH (unit, &order->tree->units)
        if (toolchain_compiles(order->toolchain, *unit))
            *VEC_ADD(arena, &units) =
                strchr("-@", (*unit)[0]) ? arena_format(arena, "./%s", *unit) : *unit;
    return units;
}

const TreeFile *build_file_of_unit(const Spliced *tree, const char *unit) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *path = path_join(&arena, tree->folder, unit);
    VEC_EACH (file, &tree->files)
        if (string_equal(file->path, path))
            return file;
    return NULL;
}

Strings build_compiler(const Box *box, const BuildOrder *order) {
    Strings argv = {0};
    box_fill(&argv, box, &order->toolchain->compiler);
    if (!order->is_plain)
        box_fill(&argv, box, &order->toolchain->checking_flags);
    box_fill(&argv, box, &order->toolchain->flags);
    box_fill(&argv, box, &order->toolchain->debug_flags);
    strings_add_all(box->arena, &argv, &order->flags);
    return argv;
}

bool build_library_files(Strings *out, const Box *box, const BuildOrder *order,
                         const char *extension, Error *error) {
    VEC_EACH (loan, &order->loans) {
        Strings names = {0};
        if (string_equal(loan->name, "library") &&
            !fs_list(&names, box->arena, loan->folder, error))
            return false;
        VEC_EACH (name, &names)
            if (string_ends_with(*name, extension))
                strings_add(box->arena, out,
                            path_join(box->arena, box_path(box, "lent/library"), *name));
    }
    return true;
}

Strings build_link_flags(const Box *box, const BuildOrder *order) {
    Strings flags = {0};
    strings_add_all(box->arena, &flags, &order->link_flags);
    box_fill(&flags, box, &order->toolchain->link_flags);
    return flags;
}

bool build_run(SandboxOutcome *out, Box *box, const BuildOrder *order, const Strings *argv,
               Error *error) {
    SandboxCommand command = box_command(box, argv);
    command.folder = order->tree->folder[0]
                         ? path_join(box->arena, TREE_FOLDER, order->tree->folder)
                         : TREE_FOLDER;
    return sandbox_run(out, box->sandbox, &command, error);
}

bool build_direct_command(Strings *out, const Box *box, const BuildOrder *order,
                          const Strings *units, const Strings *more, Error *error) {
    Arena *arena = box->arena;
    *out = build_compiler(box, order);
    strings_add_all(arena, out, units);
    strings_add_all(arena, out, more);
    strings_add_each(arena, out, "-o", box_path(box, OUTPUT_FOLDER "/program"), (char *)NULL);
    if (!build_library_files(out, box, order, ".o", error))
        return false;
    Strings link_flags = build_link_flags(box, order);
    strings_add_all(arena, out, &link_flags);
    return true;
}

static bool fail_without_units(const BuildOrder *order, Error *error) {
    return fail(error,
                "the task has no file that the %s toolchain compiles; check \"submit\" "
                "and \"language\" in task.yaml",
                order->toolchain->name);
}

// The compiler, if there is one, leaves what it makes beside the sources.
static bool compile_in_place(BuildCommands *out, const Box *box, const BuildOrder *order,
                             Error *error) {
    Strings units = build_units(box->arena, order), argv = build_compiler(box, order);
    if (!units.count)
        return fail_without_units(order, error);
    strings_add_all(box->arena, &argv, &units);
    if (order->toolchain->compiler.count)
        *VEC_ADD(box->arena, &out->steps) = argv;
    return true;
}

static bool compile_and_link(BuildCommands *out, const Box *box, const BuildOrder *order,
                             Error *error) {
    Arena *arena = box->arena;
    Strings units = build_units(arena, order);
    if (!units.count)
        return fail_without_units(order, error);
    strings_add(arena, &out->executables, OUTPUT_FOLDER "/program");
    return build_direct_command(VEC_ADD(arena, &out->steps), box, order, &units, &(Strings){0},
                                error);
}

static void compile_library(BuildCommands *out, const Box *box, const BuildOrder *order) {
    Arena *arena = box->arena;
    Strings units = build_units(arena, order), archive = {0};
    strings_add_each(arena, &archive, "ar", "rcsD", box_path(box, OUTPUT_FOLDER "/library.a"),
                     (char *)NULL);
    for (size_t i = 0; i < units.count; i++) {
        const char *object = box_path(box, arena_format(arena, OUTPUT_FOLDER "/%zu.o", i));
        Strings argv = build_compiler(box, order);
        strings_add_each(arena, &argv, "-c", units.items[i], "-o", object, (char *)NULL);
        *VEC_ADD(arena, &out->steps) = argv;
        strings_add(arena, &archive, object);
    }
    *VEC_ADD(arena, &out->steps) = archive;
}

static void add_executable(BuildCommands *out, Arena *arena, const char *folder, const char *name) {
    strings_add(arena, &out->executables, path_join(arena, folder, name));
}

// CMake compiles in a folder of its own, where GCC looks for the lines that it quotes.
static bool put_files_to_quote(Box *box, const Spliced *tree, Error *error) {
    VEC_EACH (file, &tree->files) {
        const char *name = path_name(file->path);
        if (!file->host_path && strings_contain(&tree->units, name) &&
            !sandbox_put(box->sandbox, path_join(box->arena, OUTPUT_FOLDER, name), file->content,
                         false, error))
            return false;
    }
    return true;
}

// A hand-in's file counts whatever the case of its name.
static const char *build_file_in(Arena *arena, const Spliced *tree, const char *name) {
    const char *path = path_join(arena, tree->folder, name);
    VEC_EACH (file, &tree->files)
        if (strcasecmp(file->path, path) == 0 && !build_file_of_unit(tree, name))
            return file->path + strlen(path) - strlen(name);
    return name;
}

// `target` is NULL for the default one.
static Strings tool_command(const Box *box, const BuildOrder *order, const char *target) {
    Arena *arena = box->arena;
    Strings argv = {0};
    if (order->recipe.tool == BUILD_CMAKE) {
        strings_add_each(arena, &argv, "cmake", "--build", box_path(box, OUTPUT_FOLDER), "--target",
                         target ? target : "all", (char *)NULL);
        return argv;
    }
    // --always-make: nothing that was handed in may pass for up to date.
    strings_add_each(arena, &argv, "make", "--always-make", "--silent", target, (char *)NULL);
    if (order->recipe.file)
        strings_add_each(arena, &argv, "--file",
                         build_file_in(arena, order->tree, order->recipe.file), (char *)NULL);
    return argv;
}

static bool run_build_tool(BuildCommands *out, Box *box, const BuildOrder *order, Error *error) {
    Arena *arena = box->arena;
    const BuildRecipe *recipe = &order->recipe;
    const char *binary_folder = box_path(box, OUTPUT_FOLDER);
    if (recipe->tool == BUILD_CMAKE) {
        strings_add_each(arena, VEC_ADD(arena, &out->steps), "cmake", "-S", ".", "-B",
                         binary_folder, "--log-level=WARNING", (char *)NULL);
        add_executable(out, arena, OUTPUT_FOLDER, recipe->executable);
        if (!put_files_to_quote(box, order->tree, error))
            return false;
    }
    *VEC_ADD(arena, &out->steps) = tool_command(box, order, recipe->target);
    out->default_step = tool_command(box, order, NULL);
    add_executable(out, arena, path_join(arena, TREE_FOLDER, order->tree->folder),
                   recipe->executable);
    return build_put_shims(box, order, recipe->tool == BUILD_MAKE ? "make" : "cmake", error);
}

bool build_commands(BuildCommands *out, Box *box, const BuildOrder *order, Error *error) {
    *out = (BuildCommands){0};
    if (!sandbox_put(box->sandbox, OUTPUT_FOLDER "/.keep", bytes_of(""), false, error))
        return false;
    if (toolchain_is_hosted(order->toolchain))
        return compile_in_place(out, box, order, error);
    if (order->as_library) {
        compile_library(out, box, order);
        return true;
    }
    return order->recipe.tool == BUILD_COMPILER ? compile_and_link(out, box, order, error)
                                                : run_build_tool(out, box, order, error);
}
