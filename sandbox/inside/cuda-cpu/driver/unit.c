// From one source file to one object.
#include "arch.h"
#include "build.h"
#include "device_rules.h"
#include "rewrite.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static const size_t most_source_bytes = 64 * MIB;
// g++ names most of what it misses at once.
enum { MOST_ATTEMPTS = 4 };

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

// What follows from -O2 must not change what a faulty program does, or stop it from building.
static const char unchecked_code[] = "-O2 -fno-strict-aliasing -fno-finite-loops -Wno-error";

// A counted build has no checks, but its kernels are compiled as for them: it needs their hooks.
static bool is_counted(const Build *build) {
    return strings_contain(&build->options.compiler, "-fsanitize-coverage=trace-pc");
}

static bool has_checks(const Build *build) {
    return !setting_is("PARGRADE_CUDA_CPU_CHECKS", "0") && !is_counted(build);
}

static Strings compiler_for(Build *build, const Input *input) {
    const Options *options = &build->options;
    const char *standard = input->kind == INPUT_C ? options->c_standard : options->cxx_standard;
    if (standard && string_ends_with(standard, "++11")) // include/ needs C++14
        standard = "-std=gnu++14";
    Strings command = {0};
    strings_add_each(build->arena, &command, "g++", "-g1", standard, (char *)NULL);
    strings_add_all(build->arena, &command, &options->compiler);
    if (input->kind == INPUT_CUDA)
        strings_split(build->arena, &command, cuda_code, " ");
    if (has_checks(build) || (input->kind == INPUT_CUDA && is_counted(build)))
        strings_split(build->arena, &command, checking, " ");
    else if (input->kind == INPUT_CUDA)
        strings_split(build->arena, &command, unchecked_code, " ");
    // A thread's own arrays lie side by side on its stack, so only the compiler knows their ends.
    if (input->kind == INPUT_CUDA && has_checks(build))
        strings_add(build->arena, &command, "-fsanitize=object-size");
    return command;
}

static void add_source(Strings *command, Build *build, const Input *input) {
    Arena *arena = build->arena;
    const char *headers = path_join(arena, build->sources, "include");
    strings_split(arena, command, nvcc_macros, " ");
    strings_add_each(arena, command, has_checks(build) ? NULL : "-DPARGRADE_UNCHECKED",
                     (char *)NULL);
    strings_add_each(arena, command, is_counted(build) ? "-DPARGRADE_COUNTED" : NULL, (char *)NULL);
    headers_add_flags(command, build);
    strings_add_each(arena, command, "-include", path_join(arena, headers, "pargrade/redirect.h"),
                     (char *)NULL);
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

static Tokens tokens_of(Build *build, const Buf *text) {
    return tokens_read(build->arena,
                       (Bytes){arena_copy(build->arena, buf_text(text), text->size), text->size});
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
    *out = tokens_of(build, &text);
    return OUTCOME_DONE;
}

static bool asks_for_arch(const char *path) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    return fs_read(&text, path, most_source_bytes, &ignored) &&
           bytes_contain(buf_bytes(&text), "__CUDA_ARCH__");
}

typedef struct {
    Build *build;
    const Input *input;
    const char *object;
    Tokens tokens;
    bool sides_differ;
} Unit;

static Outcome read_both_sides(Unit *unit) {
    Build *build = unit->build;
    Outcome outcome = read_preprocessed(&unit->tokens, build, unit->input, unit->object, NULL);
    if (outcome != OUTCOME_DONE || unit->input->kind != INPUT_CUDA)
        return outcome;
    unit->sides_differ = asks_for_arch(unit->input->text);
    VEC_EACH (path, &unit->tokens.included)
        unit->sides_differ = unit->sides_differ || asks_for_arch(*path);
    Tokens device = {0};
    if (!unit->sides_differ || (outcome = read_preprocessed(&device, build, unit->input,
                                                            unit->object, "-D__CUDA_ARCH__=900")))
        return outcome;
    SCOPED(buf_dispose) Buf merged = {0};
    if (!arch_merge(&merged, &unit->tokens, &device))
        return report_unsupported("a function that exists only where __CUDA_ARCH__ is defined");
    unit->tokens = tokens_of(build, &merged);
    return OUTCOME_DONE;
}

static Outcome translate(Buf *out, const Unit *unit) {
    Tokens tokens = tokens_read(unit->build->arena, unit->tokens.text);
    Rewrite rewrite = rewrite_cuda(&tokens, unit->build->options.relaxed_constexpr);
    const char *errors = buf_finish(&rewrite.errors, unit->build->arena);
    if (rewrite.outcome == OUTCOME_UNSUPPORTED)
        return report_unsupported(rewrite.feature);
    fputs(errors, stderr);
    if (rewrite.outcome != OUTCOME_DONE)
        return rewrite.outcome;
    device_rules_add(&tokens, !unit->sides_differ);
    tokens_write(out, &tokens);
    rewrite_removed_names(out, &tokens);
    return OUTCOME_DONE;
}

// Lanes keep in step only through the hooks. `asm volatile` is no access.
static bool uses_volatile(const Tokens *tokens) {
    for (size_t i = 0; i < tokens->list.count; i++)
        if (!token_at(tokens, i)->in_system_header && token_at_is(tokens, i, "volatile") &&
            !token_among(tokens, i - 1, " asm __asm __asm__ "))
            return true;
    return false;
}

static Attempt compile_text(const Unit *unit) {
    Build *build = unit->build;
    const char *path = path_join(build->arena, build->scratch, "unit.ii");
    SCOPED(buf_dispose) Buf text = {0};
    Error error = {0};
    Outcome outcome = OUTCOME_DONE;
    if (unit->input->kind == INPUT_CUDA)
        outcome = translate(&text, unit);
    else
        buf_add(&text, unit->tokens.text);
    if (outcome == OUTCOME_DONE && !fs_write(path, buf_bytes(&text), 0600, &error))
        outcome = report_error(&error);
    if (outcome != OUTCOME_DONE)
        return (Attempt){.outcome = outcome, .messages = bytes_of("")};
    Strings command = compiler_for(build, unit->input);
    if (!has_checks(build) && unit->input->kind == INPUT_CUDA && uses_volatile(&unit->tokens))
        strings_split(build->arena, &command, checking, " ");
    strings_add_each(build->arena, &command, "-x",
                     unit->input->kind == INPUT_C ? "cpp-output" : "c++-cpp-output", path, "-c",
                     "-o", unit->object, (char *)NULL);
    return tool_attempt(build, &command);
}

static bool defer_gaps(Unit *unit, const Gaps *gaps) {
    SCOPED(buf_dispose) Buf text = {0};
    if (!gaps->count || !unsupported_defer(&unit->tokens, gaps))
        return false;
    tokens_write(&text, &unit->tokens);
    unit->tokens = tokens_of(unit->build, &text);
    return true;
}

// What a failure that names no gap may still be owed to; or NULL.
static const char *doubt_about(const Unit *unit, const Attempt *attempt) {
    const char *feature = headers_lacking_feature(unit->build, &unit->tokens);
    bool missed = bytes_contain(attempt->messages, "was not declared") ||
                  bytes_contain(attempt->messages, "does not name a");
    if (feature || !missed || !(feature = unsupported_open_namespace(&unit->tokens)))
        return feature;
    return arena_format(unit->build->arena, "a name that may be of %s", feature);
}

static Outcome conclude(const Unit *unit, const Attempt *attempt) {
    SCOPED(buf_dispose) Buf errors = {0};
    device_rules_broken(&errors, attempt->messages);
    if (errors.size) {
        unlink(unit->object);
        fputs(buf_text(&errors), stderr);
        return OUTCOME_REFUSED;
    }
    bool failed = attempt->outcome == OUTCOME_REFUSED && attempt->messages.size;
    const char *doubt = failed ? doubt_about(unit, attempt) : NULL;
    Outcome outcome = tool_conclude(attempt);
    return doubt ? report_unsupported(doubt) : outcome;
}

static Outcome compile_around_gaps(Unit *unit) {
    Attempt first = compile_text(unit), latest = first;
    for (int count = 1; count < MOST_ATTEMPTS && defer_gaps(unit, &latest.gaps); count++)
        latest = compile_text(unit);
    // Emptying a block can break a right program.
    return conclude(unit, latest.outcome == OUTCOME_DONE ? &latest : &first);
}

Outcome unit_compile(Build *build, const Input *input, const char *object) {
    Unit unit = {.build = build, .input = input, .object = object};
    // A build without checks follows one with them, which has asked.
    bool asks_nvcc = input->kind == INPUT_CUDA && has_checks(build);
    Outcome outcome = read_both_sides(&unit);
    if (outcome == OUTCOME_DONE && asks_nvcc && judge_refuses(build, input, &unit.tokens))
        return OUTCOME_REFUSED;
    if (outcome == OUTCOME_DONE)
        outcome = compile_around_gaps(&unit);
    if (outcome == OUTCOME_REFUSED && asks_nvcc && judge_accepts(build, input))
        return report_unsupported(arena_format(build->arena, "something in %s, which nvcc accepts",
                                               path_name(input->text)));
    return outcome;
}
