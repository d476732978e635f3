// From one source file to one object.
#include "arch.h"
#include "build.h"
#include "rewrite.h"
#include "unsupported.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <stdio.h>
#include <string.h>

static const size_t most_source_bytes = 64 * MIB;

static const char nvcc_macros[] = "-D__NVCC__ -D__CUDACC_VER_MAJOR__=13 -D__CUDACC_VER_MINOR__=0"
                                  " -U_FORTIFY_SOURCE -U__SANITIZE_THREAD__";
static const char cuda_macros[] = "-D__CUDACC__ -D__CUDACC_EXTENDED_LAMBDA__"
                                  " -ftrack-macro-expansion=0";

// ThreadSanitizer's instrumentation calls the runtime's own hooks before every access.
static const char checking[] =
    "-fsanitize=thread --param=tsan-distinguish-volatile=1 -Wno-tsan -fno-lto"
    " --param=tsan-instrument-func-entry-exit=0 -fno-builtin-memcpy -fno-builtin-memmove"
    " -fno-builtin-memset";

// Kernels are optimized whatever -O says, as nvcc's are, but never in a way that adds an access,
// moves one to another line, or exploits an index that is out of bounds.
static const char cuda_code[] =
    "-O1 -finline-small-functions -fno-tree-loop-im -fno-tree-sink -fno-tree-cselim"
    " -fno-aggressive-loop-optimizations -fno-thread-jumps -fno-builtin-printf -ffp-contract=off"
    " -fno-math-errno -fdata-sections -fstack-clash-protection -Wno-unknown-pragmas "
    "-Wno-attributes";

static Strings compiler_for(Build *build, const Input *input) {
    const Options *options = &build->options;
    const char *standard = input->kind == INPUT_C ? options->c_standard : options->cxx_standard;
    Strings command = {0};
    strings_add_each(build->arena, &command, "g++", "-g1", standard, (char *)NULL);
    strings_add_all(build->arena, &command, &options->compiler);
    if (input->kind == INPUT_CUDA)
        strings_split(build->arena, &command, cuda_code, " ");
    if (!setting_is("PARGRADE_CUDA_CPU_CHECKS", "0"))
        strings_split(build->arena, &command, checking, " ");
    // A thread's own arrays lie side by side on its stack, so only the compiler knows their ends.
    if (input->kind == INPUT_CUDA && !setting_is("PARGRADE_CUDA_CPU_CHECKS", "0"))
        strings_add(build->arena, &command, "-fsanitize=object-size");
    return command;
}

static void add_source(Strings *command, Build *build, const Input *input) {
    Arena *arena = build->arena;
    const char *headers = path_join(arena, build->sources, "include");
    strings_split(arena, command, nvcc_macros, " ");
    // -I, so that a real toolkit's folder on the command line comes second. Naming it as a system
    // folder would move it behind them all.
    strings_add_each(arena, command, "-I", headers, "-include",
                     path_join(arena, headers, "pargrade/redirect.h"), (char *)NULL);
    if (input->kind == INPUT_CUDA) {
        strings_split(arena, command, cuda_macros, " ");
        strings_add_each(arena, command, "-include", path_join(arena, headers, "cuda_runtime.h"),
                         (char *)NULL);
    }
    strings_add_all(arena, command, &build->options.preprocessor);
    strings_add_each(arena, command, "-x", input->kind == INPUT_C ? "c" : "c++", input->text,
                     (char *)NULL);
}

static Strings preprocessor_for(Build *build, const Input *input, const char *output) {
    Strings command = compiler_for(build, input);
    add_source(&command, build, input);
    strings_add_each(build->arena, &command, "-E", output ? "-o" : NULL, output, (char *)NULL);
    return command;
}

Outcome unit_preprocess(Build *build, const Input *input, const char *output) {
    Strings command = preprocessor_for(build, input, output);
    return tool_run(build, &command);
}

// The list of dependencies is named after the object, not after the file in between.
static void name_dependencies(Strings *command, Build *build, const char *object) {
    const Options *options = &build->options;
    int stem = (int)(strlen(object) - strlen(path_extension(object)));
    if (options->lists_dependencies && !strings_contain(&options->preprocessor, "-MF"))
        strings_add_each(build->arena, command, "-MF",
                         arena_format(build->arena, "%.*s.d", stem, object), (char *)NULL);
    if (options->lists_dependencies && !strings_contain(&options->preprocessor, "-MT"))
        strings_add_each(build->arena, command, "-MT", object, (char *)NULL);
}

// A distribution may have put the real libraries' headers where g++ finds them.
static const char *included_feature(const Tokens *tokens) {
    static const char folder[] = "/include/";
    VEC_EACH (path, &tokens->system_included) {
        const char *name = strstr(*path, folder);
        const char *feature = name ? unsupported_header(name + strlen(folder)) : NULL;
        if (feature)
            return feature;
    }
    return NULL;
}

// `flag` may be NULL.
static Outcome read_preprocessed(Tokens *out, Build *build, const Input *input, const char *object,
                                 const char *flag) {
    const char *path = path_join(build->arena, build->scratch, "preprocessed.ii");
    Strings command = preprocessor_for(build, input, path);
    name_dependencies(&command, build, object);
    strings_add_each(build->arena, &command, flag, (char *)NULL);
    Outcome outcome = tool_run(build, &command);
    if (outcome != OUTCOME_DONE)
        return outcome;
    SCOPED(buf_dispose) Buf text = {0};
    Error error = {0};
    if (!fs_read(&text, path, most_source_bytes, &error))
        return report_error(&error);
    *out = tokens_read(build->arena,
                       (Bytes){arena_copy(build->arena, buf_text(&text), text.size), text.size});
    const char *feature = included_feature(out);
    return feature ? report_unsupported(feature) : OUTCOME_DONE;
}

static bool asks_for_arch(const char *path) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    return fs_read(&text, path, most_source_bytes, &ignored) &&
           bytes_contain(buf_bytes(&text), "__CUDA_ARCH__");
}

static Outcome read_both_sides(Tokens *out, Build *build, const Input *input, const char *object) {
    Outcome outcome = read_preprocessed(out, build, input, object, NULL);
    bool sides_differ = outcome == OUTCOME_DONE && asks_for_arch(input->text);
    VEC_EACH (path, &out->included)
        sides_differ = sides_differ || asks_for_arch(*path);
    if (outcome != OUTCOME_DONE || !sides_differ)
        return outcome;
    Tokens device = {0};
    if ((outcome = read_preprocessed(&device, build, input, object, "-D__CUDA_ARCH__=900")))
        return outcome;
    SCOPED(buf_dispose) Buf merged = {0};
    if (!arch_merge(&merged, out, &device))
        return report_unsupported("a function that exists only where __CUDA_ARCH__ is defined");
    *out =
        tokens_read(build->arena,
                    (Bytes){arena_copy(build->arena, buf_text(&merged), merged.size), merged.size});
    return OUTCOME_DONE;
}

static Outcome translate(Build *build, const Input *input, const char *path, const char *object) {
    Tokens tokens = {0};
    Outcome outcome = read_both_sides(&tokens, build, input, object);
    if (outcome != OUTCOME_DONE)
        return outcome;
    Rewrite rewrite = rewrite_cuda(&tokens, build->options.relaxed_constexpr);
    const char *errors = buf_finish(&rewrite.errors, build->arena);
    if (rewrite.outcome == OUTCOME_UNSUPPORTED)
        return report_unsupported(rewrite.feature);
    fputs(errors, stderr);
    SCOPED(buf_dispose) Buf rewritten = {0};
    Error error = {0};
    tokens_write(&rewritten, &tokens);
    return fs_write(path, buf_bytes(&rewritten), 0600, &error) ? rewrite.outcome
                                                               : report_error(&error);
}

Outcome unit_compile(Build *build, const Input *input, const char *object) {
    Strings command = compiler_for(build, input);
    if (input->kind == INPUT_CUDA) {
        const char *path = path_join(build->arena, build->scratch, "unit.ii");
        Outcome outcome = translate(build, input, path, object);
        if (outcome != OUTCOME_DONE)
            return outcome;
        strings_add(build->arena, &command, path);
    } else {
        add_source(&command, build, input);
    }
    strings_add_each(build->arena, &command, "-c", "-o", object, (char *)NULL);
    return tool_run(build, &command);
}
