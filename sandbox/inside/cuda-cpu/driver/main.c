// pargrade-cuda-cpu: a stand-in for nvcc that needs only g++. See docs/cuda-on-the-cpu.md.
#include "build.h"

#include "base/fs.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>

static bool find_sources(Build *build, Error *error) {
    const char *folder = getenv("PARGRADE_CUDA_CPU_SOURCES");
    // path_installed starts one folder above this program's, which is libexec/.
    build->sources =
        folder ? folder : path_installed(build->arena, "../share/pargrade/inside/cuda-cpu");
    if (fs_is_file(path_join(build->arena, build->sources, "include/cuda_runtime.h")))
        return true;
    return fail(error,
                "no headers under %s; set PARGRADE_CUDA_CPU_SOURCES to "
                "share/pargrade/inside/cuda-cpu",
                build->sources);
}

static Outcome drive(Build *build, int count, const char *const *arguments) {
    Error error = {0};
    if (!find_sources(build, &error))
        return report_error(&error);
    if (count == 2 && string_equal(arguments[0], "--build-runtime"))
        return build_runtime(build, arguments[1]);
    if (!options_read(&build->options, build->arena, arguments, &error))
        return report_error(&error);
    if (build->options.goal == GOAL_VERSION && !build->options.host_compiler) {
        puts("pargrade-cuda-cpu: CUDA on the CPU, standing in for nvcc, release 13.0");
        return OUTCOME_DONE;
    }
    char *scratch;
    if (!fs_make_temporary(&scratch, build->arena, NULL, "cuda-cpu", &error))
        return report_error(&error);
    build->scratch = scratch;
    Outcome outcome = headers_write(build, &error) ? build_goal(build) : report_error(&error);
    fs_remove_tree(scratch);
    return outcome;
}

int main(int argc, char **argv) {
    SCOPED(arena_dispose) Arena arena = {0};
    Build build = {.arena = &arena};
    return (int)drive(&build, argc - 1, (const char *const *)argv + 1);
}
