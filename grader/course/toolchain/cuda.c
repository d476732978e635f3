#include "toolchain/cuda.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { TOOL_TIMEOUT = 60 };

typedef struct {
    Arena *arena;
    Toolchain *toolchain;
    Hasher *versions;
    Strings folders;                   // where libraries may lie, the likeliest first
    Strings includes, library_folders; // beyond the system's own
} Search;

static void add_folders(Search *search, const char *prefix, const char *names) {
    Strings list = {0};
    strings_split(search->arena, &list, names ? names : "", ":");
    VEC_EACH (name, &list) {
        const char *folder = path_join(search->arena, prefix, *name);
        // The stubs are for linking only.
        if (folder[0] == '/' && !strstr(folder, "/stubs"))
            strings_add(search->arena, &search->folders, folder);
    }
}

// "\tlibnccl.so.2 (libc6,x86-64) => /opt/nccl/lib/libnccl.so.2"
static void add_loader_folders(Search *search) {
    Arena *arena = search->arena;
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *const argv[] = {path_find_program(arena, "ldconfig", "/sbin:/usr/sbin"), "-p",
                                NULL};
    if (argv[0])
        process_capture(&listing, argv, NULL, TOOL_TIMEOUT, &ignored);
    for (Bytes line, rest = buf_bytes(&listing); bytes_next_line(&line, &rest);)
        if ((bytes_contain(line, "\tlibcu") || bytes_contain(line, "\tlibnccl")) &&
            bytes_contain(line, "64") && bytes_contain(line, "/"))
            add_folders(search, "",
                        path_folder(arena, strchr(arena_copy(arena, line.data, line.size), '/')));
}

static void list_folders(Search *search) {
    Arena *arena = search->arena;
    const char *nvcc = path_find_program(arena, "nvcc", NULL), *nccl = getenv("NCCL_HOME");
    const char *real = path_resolve(arena, nvcc ? nvcc : "/usr/local/cuda/bin/nvcc");
    if (nccl)
        add_folders(search, nccl, "lib:lib64");
    if (real)
        add_folders(search, path_folder(arena, path_folder(arena, real)),
                    "lib64:lib:extras/CUPTI/lib64");
    add_folders(search, "", getenv("LD_LIBRARY_PATH"));
    add_loader_folders(search);
    add_folders(search, "", "/usr/local/nvidia/lib64:/run/opengl-driver/lib");
}

static bool is_system_folder(Arena *arena, const char *folder) {
    const char *above = path_folder(arena, folder);
    if (string_ends_with(folder, "-linux-gnu"))
        return string_equal(above, "/usr/lib") || string_equal(above, "/lib");
    return string_equal(above, "/usr") || !above[0] || string_equal(above, "/");
}

static void use_file(Search *search, Strings *list, const char *path) {
    Arena *arena = search->arena;
    const char *folder = path_folder(arena, path), *real = path_resolve(arena, path);
    if (!is_system_folder(arena, folder) && !strings_contain(list, folder))
        strings_add(arena, list, folder);
    const char *const needed[] = {folder, real ? path_folder(arena, real) : folder};
    for (size_t i = 0; i < COUNT_OF(needed); i++)
        if (!path_is_under(needed[i], "/usr") &&
            !strings_contain(&search->toolchain->mounts, needed[i]))
            strings_add(arena, &search->toolchain->mounts, needed[i]);
    // The real name usually holds the version.
    hasher_add_text(search->versions, real);
}

// NULL if no folder holds a library whose name matches the pattern.
static const char *use_library(Search *search, const char *pattern) {
    VEC_EACH (folder, &search->folders) {
        glob_t matches;
        if (glob(path_join(search->arena, *folder, pattern), 0, NULL, &matches) != 0)
            continue;
        const char *path = arena_strdup(search->arena, matches.gl_pathv[0]);
        globfree(&matches);
        use_file(search, &search->library_folders, path);
        return path;
    }
    return NULL;
}

static bool use_header(Search *search, const char *library, const char *name) {
    Arena *arena = search->arena;
    const char *prefix = path_folder(arena, path_folder(arena, library));
    const char *const prefixes[] = {prefix, "/usr", "/usr/local"};
    for (size_t i = 0; i < COUNT_OF(prefixes); i++) {
        const char *path = arena_format(arena, "%s/include/%s", prefixes[i], name);
        if (fs_is_file(path)) {
            use_file(search, &search->includes, path);
            return true;
        }
    }
    return false;
}

static const char *use_with_header(Search *search, const char *pattern, const char *header) {
    const char *library = use_library(search, pattern);
    return library && use_header(search, library, header) ? library : NULL;
}

// Before 2023.3, which came with CUDA 12.3, it had another name. Later ones complain of that one.
static const char *sanitizer_exclude_option(Machine *machine) {
    Strings folders = {0};
    strings_add(machine->arena, &folders, "/usr/local/cuda/bin");
    const char *version =
        strstr(machine_program(machine, "compute-sanitizer", &folders)->version, "Version ");
    return version && strverscmp(version, "Version 2023.3") < 0 ? "--kernel-regex-exclude"
                                                                : "--kernel-name-exclude";
}

void cuda_fit(Toolchain *toolchain, Variables *variables, Hasher *versions, Machine *machine,
              bool needs_toolkit) {
    Arena *arena = machine->arena;
    const Gpus *gpus = machine_gpus(machine);
    if (!gpus->count) {
        toolchain->problem = machine->gpu_remark;
        return;
    }
    Search search = {.arena = arena, .toolchain = toolchain, .versions = versions};
    list_folders(&search);
    // If the driver is in none of these places, the health check says so.
    use_library(&search, "libcuda.so.1");
    if (toolchain_has(toolchain, "nccl") && !use_with_header(&search, "libnccl.so.2", "nccl.h"))
        toolchain->problem = "NCCL is not installed (apt install libnccl-dev, or set NCCL_HOME to "
                             "the folder with its include/ and lib/)";
    if (needs_toolkit && !use_with_header(&search, "libcudart.so", "cuda_runtime_api.h"))
        toolchain->problem = "the CUDA Toolkit is not installed, or its nvcc is not on PATH";
    const char *cupti = needs_toolkit ? use_with_header(&search, "libcupti.so*", "cupti.h") : NULL;
    toolchain->times_gpus = cupti != NULL;
    Buf path = {0};
    strings_join(&path, &search.library_folders, ":");
    variables_set(arena, variables, "gpu_arch", gpus->items[0].architecture);
    variables_set(arena, variables, "kernel_exclude", sanitizer_exclude_option(machine));
    variables_set(arena, variables, "cupti", cupti ? cupti : "");
    variables_set(arena, variables, "cuda_library_path", buf_finish(&path, arena));
    variables_set_list(arena, variables, "cuda_include", &search.includes);
    variables_set_list(arena, variables, "cuda_lib", &search.library_folders);
}

void cuda_hash_judges(Hasher *hasher, const Toolchain *toolchain, Machine *machine) {
    static const char variable[] = "PARGRADE_CUDA_CPU_NVCC=";
    Strings paths = {0};
    VEC_EACH (setting, &toolchain->environment)
        if (string_starts_with(*setting, variable))
            strings_split(machine->arena, &paths, *setting + strlen(variable), ":");
    VEC_EACH (path, &paths)
        hasher_add_text(hasher, machine_program(machine, *path, &(Strings){0})->version);
}
