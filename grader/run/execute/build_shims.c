// A Makefile calls compilers by name. Scripts of those names add what the task and feedback need.
#include "execute/build_commands.h"

#include "base/path.h"

#include <string.h>

#define SHIM_FOLDER "work/shims"

// The toolchain's flags come first, so that the Makefile's win.
//
// A source is first compiled with the checking flags, which counts if it succeeds without a word
// about them.
//
// The folder for an output is made: at home it may hold only objects, which never enter the tree.
//
// As objects, a second definition of one of the library's functions is an error, where an archive
// would let the student's win. Other programs that the build links get the archive: they may have
// no use for the library, or a main() of their own.
static const char script_body[] =
    "PATH=$PARGRADE_PATH\n"
    "preprocess() {\n"
    "    previous=\n"
    "    for word; do\n"
    "        shift\n"
    "        case $previous in -o | -MF | -MT | -MQ) previous=; continue ;; esac\n"
    "        previous=$word\n"
    "        case $word in\n"
    "        -c | -dc | -S | -P | -o* | -M* | *.o | *.a) ;;\n"
    "        *) set -- \"$@\" \"$word\" ;;\n"
    "        esac\n"
    "    done\n"
    "    { pwd -P; compile -E \"$@\"; } >\"$(mktemp \"$records/XXXXXX\")\"\n"
    "}\n"
    "checked() {\n"
    "    said=$(compile_with_checks \"$@\" 2>&1 >&4) || said=pargrade_\n"
    "    case $said in\n"
    "    *pargrade_* | *PARGRADE_*) compile \"$@\" ;;\n"
    "    ?*) printf '%s\\n' \"$said\" >&2 ;;\n"
    "    esac\n"
    "} 4>&1\n"
    "action=link previous= compiler=compile\n"
    "for word; do\n"
    "    case $word in -E | -M | -MM) compile \"$@\"; exit ;; -c | -dc | -S) action=compile ;; "
    "esac\n"
    "    [ \"$action $previous ${word##*/}\" = \"link -o $executable\" ] && "
    "action=link_executable\n"
    "    case $previous$word in -o*/*) [ \"$previous\" = -o ] && mkdir -p \"${word%/*}/\" ;; esac\n"
    "    case $word in *.c | *.C | *.cc | *.cpp | *.cxx | *.cu) compiler=$for_sources ;; esac\n"
    "    previous=$word\n"
    "done\n"
    "[ \"$*\" = -v ] && action=compile\n"
    "[ -n \"$records\" ] && (preprocess \"$@\") </dev/null 2>/dev/null\n"
    "[ $action = compile ] && action=$compiler\n"
    "$action \"$@\"\n";

// With --always-make, the rule for a folder runs even if the folder is there.
static const char mkdir_script[] = "#!/bin/sh\nPATH=$PARGRADE_PATH exec mkdir -p \"$@\"\n";

static void add_quoted(Buf *script, const char *word) {
    buf_add_char(script, '\'');
    for (const char *at = word; *at; at++)
        buf_add(script, *at == '\'' ? bytes_of("'\\''") : (Bytes){at, 1});
    buf_add_char(script, '\'');
}

static void add_words(Buf *script, const Strings *words) {
    VEC_EACH (word, words) {
        buf_add_char(script, ' ');
        add_quoted(script, *word);
    }
}

static void add_setting(Buf *script, const char *name, const char *value) {
    buf_format(script, "%s=", name);
    add_quoted(script, value);
    buf_add_char(script, '\n');
}

// NAME() { START BEFORE "$@" AFTER; }
static void add_function(Buf *script, const char *name, const char *start, const Strings *before,
                         const Strings *after) {
    buf_format(script, "%s() { %s", name, start);
    add_words(script, before);
    buf_add_text(script, " \"$@\"");
    add_words(script, after);
    buf_add_text(script, "; }\n");
}

// What is the same in every shim.
static bool write_common_part(Buf *script, const Box *box, const BuildOrder *order, Error *error) {
    Strings objects = {0}, archive = {0}, link = build_link_flags(box, order);
    if (!build_library_files(&objects, box, order, ".o", error) ||
        !build_library_files(&archive, box, order, ".a", error))
        return false;
    // The shared libraries that the build makes will lie beside the program.
    strings_add_each(box->arena, &link, "-Xlinker", "-rpath=$ORIGIN", (char *)NULL);
    strings_add_all(box->arena, &archive, &link);
    add_function(script, "link", "$compiler", &(Strings){0}, &archive);
    add_function(script, "link_executable", "$compiler", &objects, &link);
    add_setting(script, "for_sources",
                order->toolchain->checking_flags.count ? "checked" : "compile");
    add_setting(script, "executable", path_name(order->recipe.executable));
    add_setting(script, "records", order->looked_for.count ? box_path(box, RECORDS_FOLDER) : "");
    buf_add_text(script, script_body);
    return true;
}

static bool put_shim(Box *box, const BuildOrder *order, const Shim *shim, const char *search,
                     Bytes common_part, Error *error) {
    Strings before = {0}, after = {0};
    box_fill(&before, box, &shim->command);
    if (before.count && !strchr(before.items[0], '/'))
        before.items[0] = path_find_program(box->arena, before.items[0], search);
    if (!before.count || !before.items[0])
        return true;
    Strings checking = {0};
    strings_add_all(box->arena, &checking, &before);
    box_fill(&checking, box, &order->toolchain->checking_flags);
    box_fill(&checking, box, &order->toolchain->flags);
    box_fill(&before, box, &order->toolchain->flags);
    box_fill(&after, box, &order->toolchain->debug_flags);
    strings_add_all(box->arena, &after, &order->flags);
    SCOPED(buf_dispose) Buf script = {0};
    buf_add_text(&script, "#!/bin/sh\n");
    add_function(&script, "compile", "command", &before, &after);
    add_function(&script, "compile_with_checks", "command", &checking, &after);
    buf_add(&script, common_part);
    return sandbox_put(box->sandbox, path_join(box->arena, SHIM_FOLDER, shim->name),
                       buf_bytes(&script), true, error);
}

bool build_put_shims(Box *box, const BuildOrder *order, const char *tool, Error *error) {
    const char *search = "";
    VEC_EACH (setting, &box->environment) {
        if (string_starts_with(*setting, "PATH=")) {
            search = *setting + strlen("PATH=");
            *setting = arena_format(box->arena, "PATH={root}/" SHIM_FOLDER ":%s", search);
        }
    }
    if (!path_find_program(box->arena, tool, search))
        return fail(error, "%s is not installed (apt install %s)", tool, tool);
    // A compiler that calls another one must find the real one.
    *VEC_ADD(box->arena, &box->environment) = arena_format(box->arena, "PARGRADE_PATH=%s", search);
    SCOPED(buf_dispose) Buf common_part = {0};
    if (!write_common_part(&common_part, box, order, error) ||
        !sandbox_put(box->sandbox, SHIM_FOLDER "/mkdir", bytes_of(mkdir_script), true, error) ||
        !sandbox_put(box->sandbox, RECORDS_FOLDER "/.keep", bytes_of(""), false, error))
        return false;
    VEC_EACH (shim, &order->toolchain->shims)
        if (!put_shim(box, order, shim, search, buf_bytes(&common_part), error))
            return false;
    return true;
}
