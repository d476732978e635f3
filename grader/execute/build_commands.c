#include "execute/build_commands.h"

#include "base/fs.h"
#include "base/path.h"

#include <string.h>

// Outside the tree, where no file of the student's can be in the way.
#define OUTPUT_FOLDER "work/out"
#define SHIM_FOLDER "work/shims"

Strings build_units(Arena *arena, const BuildOrder *order) {
    Strings units = {0};
    VEC_EACH (unit, &order->tree->units)
        if (toolchain_compiles(order->toolchain, *unit))
            *VEC_ADD(arena, &units) =
                strchr("-@", (*unit)[0]) ? arena_format(arena, "./%s", *unit) : *unit;
    return units;
}

Strings build_compiler(const Box *box, const BuildOrder *order) {
    Strings argv = {0};
    box_fill(&argv, box, &order->toolchain->compiler);
    box_fill(&argv, box, &order->toolchain->flags);
    box_fill(&argv, box, &order->toolchain->debug_flags);
    strings_add_all(box->arena, &argv, &order->flags);
    return argv;
}

static const char *inside(const Box *box, const char *path) {
    return path_join(box->arena, sandbox_root(box->sandbox), path);
}

// As objects, a second definition of one of the library's functions is an error, where an archive
// would let the student's win. A Makefile gets the archive, as not all it links has use for it.
static bool add_link_words(Strings *argv, const Box *box, const BuildOrder *order,
                           const char *library_extension, Error *error) {
    VEC_EACH (loan, &order->loans) {
        Strings names = {0};
        if (string_equal(loan->name, "library") &&
            !fs_list(&names, box->arena, loan->folder, error))
            return false;
        VEC_EACH (name, &names)
            if (string_ends_with(*name, library_extension))
                strings_add(box->arena, argv,
                            path_join(box->arena, inside(box, "lent/library"), *name));
    }
    strings_add_all(box->arena, argv, &order->link_flags);
    box_fill(argv, box, &order->toolchain->link_flags);
    return true;
}

static bool compile_and_link(BuildCommands *out, const Box *box, const BuildOrder *order,
                             Error *error) {
    Arena *arena = box->arena;
    Strings argv = build_compiler(box, order), units = build_units(arena, order);
    if (!units.count)
        return fail(error,
                    "the task has no file that the %s toolchain compiles; check \"submit\" "
                    "and \"language\" in task.yaml",
                    order->toolchain->name);
    strings_add_all(arena, &argv, &units);
    strings_add_each(arena, &argv, "-o", inside(box, OUTPUT_FOLDER "/program"), NULL);
    if (!add_link_words(&argv, box, order, ".o", error))
        return false;
    *VEC_ADD(arena, &out->steps) = argv;
    strings_add(arena, &out->executables, OUTPUT_FOLDER "/program");
    return true;
}

static void compile_library(BuildCommands *out, const Box *box, const BuildOrder *order) {
    Arena *arena = box->arena;
    Strings units = build_units(arena, order), archive = {0};
    strings_add_each(arena, &archive, "ar", "rcsD", inside(box, OUTPUT_FOLDER "/library.a"), NULL);
    for (size_t i = 0; i < units.count; i++) {
        const char *object = inside(box, arena_format(arena, OUTPUT_FOLDER "/%zu.o", i));
        Strings argv = build_compiler(box, order);
        strings_add_each(arena, &argv, "-c", units.items[i], "-o", object, NULL);
        *VEC_ADD(arena, &out->steps) = argv;
        strings_add(arena, &archive, object);
    }
    *VEC_ADD(arena, &out->steps) = archive;
}

static void add_quoted(Buf *script, const Strings *words) {
    VEC_EACH (word, words) {
        buf_add_text(script, " '");
        for (const char *at = *word; *at; at++)
            buf_add(script, *at == '\'' ? bytes_of("'\\''") : (Bytes){at, 1});
        buf_add_char(script, '\'');
    }
}

// A Makefile calls compilers by name. Scripts of those names add the flags that feedback needs.
// The toolchain's own come first, so that the Makefile's win.
static bool put_shim(Box *box, const BuildOrder *order, const Shim *shim, const char *search,
                     Error *error) {
    Strings command = {0}, debug = {0}, link = {0};
    box_fill(&command, box, &shim->command);
    if (shim->command.count && !strchr(command.items[0], '/'))
        command.items[0] = path_find_program(box->arena, command.items[0], search);
    if (!command.count || !command.items[0])
        return true;
    box_fill(&command, box, &order->toolchain->flags);
    box_fill(&debug, box, &order->toolchain->debug_flags);
    strings_add_all(box->arena, &debug, &order->flags);
    if (!add_link_words(&link, box, order, ".a", error))
        return false;
    SCOPED(buf_dispose) Buf call = {0};
    SCOPED(buf_dispose) Buf script = {0};
    // A compiler that calls another one must find the real one.
    buf_add_text(&call, "PATH=\"$PARGRADE_PATH\" exec");
    add_quoted(&call, &command);
    buf_add_text(&call, " \"$@\"");
    add_quoted(&call, &debug);
    buf_format(&script,
               "#!/bin/sh\ncase \" $* \" in *' -c '* | *' -E '* | *' -S '* | *' -M '* | *' -MM '* "
               "| *' -dc '* | ' -v ') %s ;; esac\n%s",
               buf_text(&call), buf_text(&call));
    add_quoted(&script, &link);
    buf_add_char(&script, '\n');
    return sandbox_put(box->sandbox, path_join(box->arena, SHIM_FOLDER, shim->name),
                       buf_bytes(&script), true, error);
}

static bool put_shims(Box *box, const BuildOrder *order, const char *tool, Error *error) {
    const char *search = "";
    VEC_EACH (setting, &box->environment) {
        if (string_starts_with(*setting, "PATH=")) {
            search = *setting + strlen("PATH=");
            *setting = arena_format(box->arena, "PATH={root}/" SHIM_FOLDER ":%s", search);
        }
    }
    if (!path_find_program(box->arena, tool, search))
        return fail(error, "%s is not installed (apt install %s)", tool, tool);
    *VEC_ADD(box->arena, &box->environment) = arena_format(box->arena, "PARGRADE_PATH=%s", search);
    VEC_EACH (shim, &order->toolchain->shims)
        if (!put_shim(box, order, shim, search, error))
            return false;
    return true;
}

static void add_executable(BuildCommands *out, Arena *arena, const char *folder, const char *name) {
    strings_add(arena, &out->executables, path_join(arena, folder, name));
}

static bool run_build_tool(BuildCommands *out, Box *box, const BuildOrder *order, Error *error) {
    Arena *arena = box->arena;
    const BuildRecipe *recipe = &order->recipe;
    const char *binary_folder = inside(box, OUTPUT_FOLDER);
    if (recipe->tool == BUILD_MAKE) {
        // --always-make: nothing that was handed in may pass for up to date.
        strings_add_each(arena, VEC_ADD(arena, &out->steps), "make", "--always-make", "--silent",
                         recipe->target, NULL);
    } else {
        strings_add_each(arena, VEC_ADD(arena, &out->steps), "cmake", "-S", ".", "-B",
                         binary_folder, "--log-level=WARNING", NULL);
        strings_add_each(arena, VEC_ADD(arena, &out->steps), "cmake", "--build", binary_folder,
                         "--target", recipe->target ? recipe->target : "all", NULL);
        add_executable(out, arena, OUTPUT_FOLDER, recipe->executable);
    }
    add_executable(out, arena, path_join(arena, "work/tree", order->tree->folder),
                   recipe->executable);
    return put_shims(box, order, recipe->tool == BUILD_MAKE ? "make" : "cmake", error);
}

bool build_commands(BuildCommands *out, Box *box, const BuildOrder *order, Error *error) {
    *out = (BuildCommands){0};
    if (!sandbox_put(box->sandbox, OUTPUT_FOLDER "/.keep", bytes_of(""), false, error))
        return false;
    if (order->as_library) {
        compile_library(out, box, order);
        return true;
    }
    return order->recipe.tool == BUILD_COMPILER ? compile_and_link(out, box, order, error)
                                                : run_build_tool(out, box, order, error);
}
