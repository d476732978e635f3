#include "toolchain/machine.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/units.h"

#include <sched.h>
#include <stdlib.h>
#include <string.h>

enum { TOOL_TIMEOUT = 60 };

// The number after `label` in a kernel file; 0 if there is none.
static size_t number_in_file(const char *path, const char *label) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *at = fs_read(&text, path, MIB, &ignored) ? strstr(buf_text(&text), label) : NULL;
    return at ? strtoull(at + strlen(label), NULL, 10) : 0;
}

static size_t free_memory(void) {
    size_t available = number_in_file("/proc/meminfo", "MemAvailable:") * KIB;
    size_t container = number_in_file("/sys/fs/cgroup/memory.max", "");
    if (!container)
        container = number_in_file("/sys/fs/cgroup/memory/memory.limit_in_bytes", "");
    return container && container < available ? container : available;
}

static PhysicalCores find_physical_cores(Arena *arena) {
    PhysicalCores cores = {0};
    cpu_set_t allowed, seen = {0};
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return cores;
    for (int thread = 0; thread < CPU_SETSIZE; thread++) {
        if (!CPU_ISSET(thread, &allowed))
            continue;
        const char *path = arena_format(
            arena, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list", thread);
        int number = fs_exists(path) ? (int)number_in_file(path, "") : thread;
        if (!CPU_ISSET(number, &seen))
            *VEC_ADD(arena, &cores) = (PhysicalCore){number, thread};
        CPU_SET(number, &seen);
    }
    return cores;
}

Machine machine_survey(Arena *arena, const char *mpi_folder) {
    return (Machine){.arena = arena,
                     .mpi_folder = mpi_folder,
                     .cores = process_core_count(),
                     .physical_cores = find_physical_cores(arena),
                     .free_memory = free_memory()};
}

const Program *machine_program(Machine *machine, const char *name, const Strings *folders) {
    VEC_EACH (known, &machine->programs)
        if (string_equal((*known)->name, name))
            return *known;
    Arena *arena = machine->arena;
    Program *program = arena_alloc(arena, sizeof *program);
    *VEC_ADD(arena, &machine->programs) = program;
    program->name = arena_strdup(arena, name);
    program->path = path_find_program(arena, name, NULL);
    for (size_t i = 0; !program->path && i < folders->count; i++)
        program->path = path_find_program(arena, name, folders->items[i]);
    Buf version = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *libraries = machine->lends_search_paths ? getenv("LD_LIBRARY_PATH") : NULL;
    // A fixed locale, or a colleague's language would change every build's key.
    const char *const argv[] = {program->path, "--version", NULL};
    const char *const environment[] = {
        "LC_ALL=C", "PATH=/usr/bin:/bin",
        libraries ? arena_format(arena, "LD_LIBRARY_PATH=%s", libraries) : NULL, NULL};
    if (program->path)
        process_capture(&version, argv, environment, TOOL_TIMEOUT, &ignored);
    program->version = buf_finish(&version, arena);
    return program;
}

static const char *find_mpi_tool(Arena *arena, const char *folder, const char *name) {
    // Debian keeps these names for Open MPI when another MPI is the default.
    const char *path = path_find_program(arena, arena_format(arena, "%s.openmpi", name), folder);
    return path ? path : path_find_program(arena, name, folder);
}

static Strings ask_wrapper(Arena *arena, const char *mpicc, const char *question) {
    SCOPED(buf_dispose) Buf answer = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *const argv[] = {mpicc, question, NULL};
    Strings words = {0};
    if (process_capture(&answer, argv, NULL, TOOL_TIMEOUT, &ignored))
        strings_split(arena, &words, buf_text(&answer), " \n");
    return words;
}

static const char *find_mpi(OpenMpi *mpi, Arena *arena, const char *chosen) {
    const char *on_path = path_find_program(arena, "mpicc", NULL);
    const char *folder = chosen    ? path_join(arena, chosen, "bin")
                         : on_path ? path_folder(arena, on_path)
                                   : "/usr/bin";
    mpi->mpicc = find_mpi_tool(arena, folder, "mpicc");
    mpi->mpicxx = find_mpi_tool(arena, folder, "mpicxx");
    mpi->mpirun = find_mpi_tool(arena, folder, "mpirun");
    if (!mpi->mpicc || !mpi->mpicxx || !mpi->mpirun)
        return chosen ? arena_format(arena,
                                     "%s lacks mpicc, mpicxx or mpirun; check \"mpi:\" in "
                                     "course.yaml and PARGRADE_MPI",
                                     folder)
                      : "Open MPI is not installed (apt install openmpi-bin libopenmpi-dev)";
    // "mpicc: Open MPI 4.1.4 (Language: C)"
    Strings words = ask_wrapper(arena, mpi->mpicc, "--showme:version");
    for (size_t i = 2; i < words.count; i++)
        if (string_equal(words.items[i - 2], "Open") && string_equal(words.items[i - 1], "MPI"))
            mpi->version = words.items[i];
    mpi->major = mpi->version ? (int)strtol(mpi->version, NULL, 10) : 0;
    if (mpi->major < 4)
        return arena_format(arena,
                            "%s is not Open MPI 4 or 5; name the folder of one with "
                            "\"mpi:\" in course.yaml or with PARGRADE_MPI",
                            mpi->mpicc);
    mpi->include_folders = ask_wrapper(arena, mpi->mpicc, "--showme:incdirs");
    mpi->library_folders = ask_wrapper(arena, mpi->mpicc, "--showme:libdirs");
    return NULL;
}

const OpenMpi *machine_mpi(Machine *machine) {
    if (!machine->mpi) {
        OpenMpi *mpi = arena_alloc(machine->arena, sizeof *mpi);
        mpi->problem = find_mpi(mpi, machine->arena, machine->mpi_folder);
        machine->mpi = mpi;
    }
    return machine->mpi;
}
