#include "build.h"

#include "base/fs.h"
#include "base/path.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char runtime_object[] = "runtime.o";

static const char runtime_flags[] =
    "g++ -std=gnu++14 -O2 -Wall -Wextra -fPIE -U_FORTIFY_SOURCE -fcf-protection=none"
    " -fno-optimize-sibling-calls -fno-stack-protector -c -x c++ /dev/null";

// All files make one unit, so that the path from a hook to its check has no calls in it.
Outcome build_runtime(Build *build, const char *folder) {
    Arena *arena = build->arena;
    const char *sources = path_join(arena, build->sources, "runtime");
    Strings names = {0}, command = {0};
    Error error = {0};
    if (!fs_list(&names, arena, sources, &error) || !fs_make_folders(folder, 0755, &error))
        return report_error(&error);
    strings_split(arena, &command, runtime_flags, " ");
    if (setting_is("PARGRADE_CUDA_CPU_PORTABLE", "1"))
        strings_add(arena, &command, "-DPARGRADE_PORTABLE_FIBERS");
    VEC_EACH (name, &names)
        if (string_ends_with(*name, ".cpp"))
            strings_add_each(arena, &command, "-include", path_join(arena, sources, *name),
                             (char *)NULL);
    strings_add_each(arena, &command, "-o", path_join(arena, folder, runtime_object), (char *)NULL);
    return tool_run(build, &command) == OUTCOME_DONE ? OUTCOME_DONE : OUTCOME_BROKEN;
}

static const char *object_for(Build *build, const Input *input) {
    const Options *options = &build->options;
    if (options->goal == GOAL_OBJECTS && options->output)
        return options->output;
    const char *name = path_name(input->text);
    int stem = (int)(strlen(name) - strlen(path_extension(name)));
    if (options->goal == GOAL_OBJECTS)
        return arena_format(build->arena, "%.*s.o", stem, name);
    return arena_format(build->arena, "%s/%td-%.*s.o", build->scratch,
                        input - options->inputs.items, stem, name);
}

// `linked` gets the inputs in their order, with each source replaced by its object.
static Outcome compile_sources(Strings *linked, Build *build) {
    VEC_EACH (input, &build->options.inputs) {
        const char *result = input->text;
        Outcome outcome = OUTCOME_DONE;
        if (input->kind != INPUT_LINKED && build->options.goal == GOAL_PREPROCESSED)
            outcome = unit_preprocess(build, input, build->options.output);
        else if (input->kind != INPUT_LINKED)
            outcome = unit_compile(build, input, result = object_for(build, input));
        if (outcome != OUTCOME_DONE)
            return outcome;
        strings_add(build->arena, linked, result);
    }
    return OUTCOME_DONE;
}

// NULL, after saying why, if there is none.
static const char *find_runtime(Build *build) {
    const char *folder = getenv("PARGRADE_CUDA_CPU_RUNTIME");
    const char *runtime = folder ? path_join(build->arena, folder, runtime_object) : NULL;
    if (runtime && fs_is_file(runtime))
        return runtime;
    fputs("pargrade-cuda-cpu: no compiled runtime; run `pargrade-cuda-cpu --build-runtime "
          "FOLDER` and set PARGRADE_CUDA_CPU_RUNTIME to that folder\n",
          stderr);
    return NULL;
}

static Outcome link_program(Build *build, const Strings *linked, const char *output) {
    const char *runtime = find_runtime(build);
    if (!runtime)
        return OUTCOME_BROKEN;
    Strings command = {0};
    strings_add_each(build->arena, &command, "g++", "-o", output, runtime, (char *)NULL);
    strings_add_all(build->arena, &command, linked);
    strings_add_all(build->arena, &command, &build->options.compiler);
    strings_add_each(build->arena, &command, "-pthread", "-lrt", (char *)NULL);
    return tool_run(build, &command);
}

static Strings host_command(Build *build) {
    static const char *const goals[] = {
        [GOAL_OBJECTS] = "-c", [GOAL_PREPROCESSED] = "-E", [GOAL_VERSION] = "--version"};
    const Options *options = &build->options;
    Arena *arena = build->arena;
    Strings command = {0};
    strings_add_each(arena, &command, options->host_compiler, goals[options->goal], (char *)NULL);
    strings_add_each(arena, &command, options->cxx_standard, (char *)NULL);
    strings_add_each(arena, &command, options->c_standard, (char *)NULL);
    strings_add_each(arena, &command, options->output ? "-o" : NULL, options->output, (char *)NULL);
    strings_add_each(arena, &command, options->language ? "-x" : NULL, options->language,
                     (char *)NULL);
    headers_add_flags(&command, build);
    strings_add_all(arena, &command, &options->preprocessor);
    strings_add_all(arena, &command, &options->compiler);
    VEC_EACH (input, &options->inputs)
        strings_add(arena, &command, input->text);
    return command;
}

// A Makefile's own call of gcc or g++ gets the emulator's headers, and its runtime for -lcudart.
static Outcome call_host_compiler(Build *build) {
    const Options *options = &build->options;
    Strings command = host_command(build);
    if (options->goal == GOAL_PROGRAM && options->names_cuda_library) {
        if (strings_contain(&options->compiler, "-shared"))
            return report_unsupported("a shared library that uses CUDA");
        const char *runtime = find_runtime(build);
        if (!runtime)
            return OUTCOME_BROKEN;
        strings_add_each(build->arena, &command, "-x", "none", runtime, "-lstdc++", "-lm",
                         "-pthread", "-lrt", (char *)NULL);
    }
    return tool_run(build, &command);
}

static Outcome make_archive(Build *build, const Strings *linked, const char *output) {
    Strings command = {0};
    strings_add_each(build->arena, &command, "ar", "rcs", output, (char *)NULL);
    VEC_EACH (file, linked)
        if (string_ends_with(*file, ".o"))
            strings_add(build->arena, &command, *file);
    return tool_run(build, &command);
}

// There is no device code to link, but a Makefile expects an object.
static Outcome make_empty_object(Build *build, const char *output) {
    Strings command = {0};
    strings_add_each(build->arena, &command, "g++", "-c", "-x", "c", "/dev/null", "-o", output,
                     (char *)NULL);
    return tool_run(build, &command);
}

Outcome build_goal(Build *build) {
    const Options *options = &build->options;
    if (options->host_compiler)
        return call_host_compiler(build);
    if (options->unsupported)
        return report_unsupported(
            arena_format(build->arena, "the option %s", options->unsupported));
    Strings linked = {0};
    Outcome outcome = compile_sources(&linked, build);
    if (outcome != OUTCOME_DONE)
        return outcome;
    const char *output = options->output;
    switch (options->goal) {
    case GOAL_PROGRAM:
        return link_program(build, &linked, output ? output : "a.out");
    case GOAL_ARCHIVE:
        return make_archive(build, &linked, output ? output : "a.a");
    case GOAL_DEVICE_LINK:
        return make_empty_object(build, output ? output : "a_dlink.o");
    default:
        return OUTCOME_DONE;
    }
}
