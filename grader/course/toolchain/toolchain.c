#include "toolchain/toolchain.h"

#include "base/fs.h"
#include "base/path.h"
#include "toolchain/cuda.h"
#include "toolchain/description.h"
#include "toolchain/locate.h"
#include "toolchain/processor.h"
#include "toolchain/search_paths.h"

#include <stdlib.h>

bool toolchain_has(const Toolchain *toolchain, const char *feature) {
    return strings_contain(&toolchain->features, feature);
}

bool toolchain_is_hosted(const Toolchain *toolchain) {
    return toolchain->run.count;
}

bool toolchain_compiles(const Toolchain *toolchain, const char *file) {
    return strings_contain(&toolchain->sources, path_extension(file));
}

typedef struct {
    Toolchain *toolchain;
    Machine *machine;
    Variables variables;
    Strings path;
    Strings located; // the folders of the programs that `locate` chose
    Hasher versions;
} Fitting;

static void add_once(Arena *arena, Strings *list, const char *text) {
    if (!strings_contain(list, text))
        strings_add(arena, list, text);
}

// A tool outside /usr brings its prefix into the sandbox, but never the rest of a home folder.
static void mount_prefix(Arena *arena, Strings *mounts, const char *program) {
    static const char *const tool_folders[] = {"bin",           "lib",        "lib64",
                                               "libexec",       "include",    "etc",
                                               "share/openmpi", "share/pmix", "share/prte"};
    const char *folder = path_folder(arena, program), *prefix = path_folder(arena, folder);
    const char *home = getenv("HOME");
    if (path_is_under(program, "/usr") || string_equal(folder, "/bin"))
        return;
    bool personal = !string_equal(path_name(folder), "bin") ||
                    string_equal(path_name(prefix), ".local") ||
                    (home && path_is_under(home, prefix));
    if (!personal) {
        add_once(arena, mounts, prefix);
        return;
    }
    add_once(arena, mounts, folder);
    for (size_t i = 0; i < COUNT_OF(tool_folders); i++)
        if (fs_is_folder(path_join(arena, prefix, tool_folders[i])))
            add_once(arena, mounts, path_join(arena, prefix, tool_folders[i]));
}

static void use_program(Fitting *fitting, const char *program) {
    Arena *arena = fitting->machine->arena;
    const char *real = path_resolve(arena, program);
    add_once(arena, &fitting->path, path_folder(arena, program));
    mount_prefix(arena, &fitting->toolchain->mounts, program);
    if (real)
        mount_prefix(arena, &fitting->toolchain->mounts, real);
}

static void fit_mpi(Fitting *fitting) {
    Arena *arena = fitting->machine->arena;
    const OpenMpi *mpi = machine_mpi(fitting->machine);
    if (mpi->problem) {
        fitting->toolchain->problem = mpi->problem;
        return;
    }
    strings_add(arena, &fitting->toolchain->features, mpi->major == 4 ? "mpi4" : "mpi5");
    variables_set(arena, &fitting->variables, "mpicc", mpi->mpicc);
    variables_set(arena, &fitting->variables, "mpicxx", mpi->mpicxx);
    variables_set(arena, &fitting->variables, "mpirun", mpi->mpirun);
    variables_set_list(arena, &fitting->variables, "mpi_include", &mpi->include_folders);
    variables_set_list(arena, &fitting->variables, "mpi_lib", &mpi->library_folders);
    hasher_add_text(&fitting->versions, mpi->version);
    use_program(fitting, mpi->mpicc);
}

// The compiler is needed whether it is listed or not. Open MPI's and our own are seen to elsewhere.
static void list_compiler(Toolchain *toolchain, Arena *arena) {
    const char *compiler = toolchain->compiler.count ? toolchain->compiler.items[0] : NULL;
    if (compiler && compiler[0] != '{' && !string_starts_with(path_name(compiler), "mpi"))
        add_once(arena, &toolchain->programs, compiler);
}

static void note_missing(Toolchain *toolchain, Arena *arena, const char *lack) {
    if (!toolchain->problem)
        toolchain->problem = arena_format(
            arena, "%s (%s)", lack, toolchain->install ? toolchain->install : "put it on PATH");
}

// These two are complete only when every file has been read.
static void fill_lists(Toolchain *toolchain, Arena *arena) {
    Strings *lists[] = {&toolchain->compiler, &toolchain->flags, &toolchain->run,
                        &toolchain->environment, &toolchain->rank_environment};
    Variables variables = {0};
    Buf joined = {0};
    strings_join(&joined, &toolchain->class_path, ":");
    variables_set(arena, &variables, "class_path", buf_finish(&joined, arena));
    variables_set_list(arena, &variables, "run_flags", &toolchain->run_flags);
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        Strings words = *lists[i];
        *lists[i] = (Strings){0};
        variables_fill(lists[i], arena, &variables, &words);
    }
}

static void fit_runtime(Fitting *fitting) {
    Toolchain *toolchain = fitting->toolchain;
    Arena *arena = fitting->machine->arena;
    Located located = {0};
    if (!toolchain->problem)
        located = locate(arena, &toolchain->locate);
    VEC_EACH (lack, &located.missing)
        note_missing(toolchain, arena, *lack);
    VEC_EACH (program, &located.program) {
        use_program(fitting, *program);
        strings_add(arena, &fitting->located, path_folder(arena, *program));
    }
    toolchain->runtime = fitting->located.count ? fitting->located.items[0] : NULL;
    VEC_EACH (version, &located.version)
        hasher_add_text(&fitting->versions, *version);
    VEC_EACH (setting, &located.variable)
        description_set_variable(arena, &toolchain->environment, *setting);
    strings_add_all(arena, &toolchain->mounts, &located.mount);
    strings_add_all(arena, &toolchain->class_path, &located.class_path);
    fill_lists(toolchain, arena);
}

static bool was_located(const Fitting *fitting, const char *name) {
    VEC_EACH (folder, &fitting->located)
        if (path_find_program(fitting->machine->arena, name, *folder))
            return true;
    return false;
}

static void fit_programs(Fitting *fitting) {
    Toolchain *toolchain = fitting->toolchain;
    Arena *arena = fitting->machine->arena;
    list_compiler(toolchain, arena);
    VEC_EACH (name, &toolchain->programs) {
        if (was_located(fitting, *name))
            continue;
        const Program *program = machine_program(fitting->machine, *name, &toolchain->search);
        if (program->path) {
            use_program(fitting, program->path);
            hasher_add_text(&fitting->versions, program->version);
        } else {
            note_missing(toolchain, arena, arena_format(arena, "%s is not installed", *name));
        }
    }
    // A compiler from a module may take its assembler and linker from another.
    Strings lent = search_path_folders(fitting->machine, "PATH");
    VEC_EACH (folder, &lent)
        if (path_find_program(arena, "ld", *folder) && !path_is_under(*folder, "/usr") &&
            !string_equal(*folder, "/bin"))
            use_program(fitting, path_join(arena, *folder, "ld"));
    add_once(arena, &fitting->path, "/usr/local/bin");
    add_once(arena, &fitting->path, "/usr/bin");
    add_once(arena, &fitting->path, "/bin");
    Buf setting = {0};
    buf_add_text(&setting, "PATH=");
    strings_join(&setting, &fitting->path, ":");
    strings_add_each(arena, &toolchain->environment, buf_finish(&setting, arena), "LC_ALL=C",
                     (char *)NULL);
}

static Digest build_identity_of(const Toolchain *toolchain, Machine *machine) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, toolchain->platform.hex);
    cuda_hash_judges(&hasher, toolchain, machine);
    const Strings *lists[] = {&toolchain->sources,     &toolchain->mounts,
                              &toolchain->compiler,    &toolchain->flags,
                              &toolchain->debug_flags, &toolchain->link_flags,
                              &toolchain->precompile,  &toolchain->prebuilt,
                              &toolchain->environment, &toolchain->checking_flags};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        hasher_add_strings(&hasher, lists[i]);
        hasher_add_native_processor(&hasher, lists[i], THIS_PROCESSOR);
    }
    VEC_EACH (shim, &toolchain->shims) {
        hasher_add_text(&hasher, shim->name);
        hasher_add_strings(&hasher, &shim->command);
    }
    return hasher_finish(&hasher);
}

static Digest identity_of(const Toolchain *toolchain) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, toolchain->for_builds.hex);
    const Strings *lists[] = {&toolchain->launcher, &toolchain->wrapper, &toolchain->preload,
                              &toolchain->rank_environment};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        hasher_add_strings(&hasher, lists[i]);
    hasher_add_text(&hasher, toolchain->rank_variable);
    hasher_add_strings(&hasher, &toolchain->run);
    hasher_add_strings(&hasher, &toolchain->lost_peer);
    hasher_add_strings(&hasher, &toolchain->out_of_memory);
    return hasher_finish(&hasher);
}

bool toolchain_load(const Toolchain **out, Machine *machine, const Course *course,
                    const char *language, const Strings *features, Error *error) {
    Arena *arena = machine->arena;
    Toolchain *toolchain = arena_alloc(arena, sizeof *toolchain);
    Fitting fitting = {.toolchain = toolchain, .machine = machine, .versions = hasher_start()};
    const Language *files;
    if (!language_load(&files, arena, course, language, error))
        return false;
    toolchain->name = arena_strdup(arena, language);
    variables_set(arena, &fitting.variables, "share", path_installed(arena, "share/pargrade"));
    variables_set(arena, &fitting.variables, "course",
                  machine->course_root ? machine->course_root : course->root);
    strings_add_all(arena, &toolchain->features, features);
    if (toolchain_has(toolchain, "mpi"))
        fit_mpi(&fitting);
    if (toolchain_has(toolchain, "gpu"))
        cuda_fit(toolchain, &fitting.variables, &fitting.versions, machine, !files->is_hosted);
    if (!description_apply(toolchain, arena, files, &fitting.variables, error))
        return false;
    fit_runtime(&fitting);
    fit_programs(&fitting);
    search_paths_lend(toolchain, machine);
    toolchain->platform = hasher_finish(&fitting.versions);
    toolchain->for_builds = build_identity_of(toolchain, machine);
    toolchain->identity = identity_of(toolchain);
    *out = toolchain;
    return true;
}
