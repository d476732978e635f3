// What the takes of a recording mean for one expected file.
#include "trial/recording.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_EXPECTED_SIZE (64 * MIB)

// How the take fails against `expected`, or NULL if it holds.
static const char *mismatch(Arena *arena, const Take *take, Bytes expected, bool literal) {
    SCOPED(buf_dispose) Buf message = {0};
    SCOPED(buf_dispose) Buf indented = {0};
    MatchOptions options = take->expectation->options;
    options.literal = literal;
    if (match_output(&message, take->expectation->kind, expected, take->output, &options) ==
        MATCH_HOLDS)
        return NULL;
    text_indent(&indented, buf_bytes(&message), "  ");
    return buf_finish(&indented, arena);
}

static bool holds_for_all(const RecordedFile *file, Bytes content) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (take, &file->takes)
        if (mismatch(&arena, take, content, false))
            return false;
    return true;
}

static const char *unsteadiness(Arena *arena, const RecordedFile *file) {
    VEC_EACH (first, &file->takes) {
        const Take *second = first + 1, *end = file->takes.items + file->takes.count;
        while (second < end && second->expectation != first->expectation)
            second++;
        const char *how = second < end ? mismatch(arena, second, first->output, true) : NULL;
        if (how)
            return arena_format(
                arena,
                "the reference prints different things when \"%s\" is run twice:\n%s"
                "Print what varies, such as times, to standard error; or allow for it with "
                "ignore_lines, tolerance or any_order. A table with {{pattern}} cells for it must "
                "be edited by hand.",
                first->run->run->label, how);
    }
    return NULL;
}

static const char *disagreement(Arena *arena, const RecordedFile *file) {
    const Take *first = file->takes.items;
    VEC_EACH (take, &file->takes) {
        const char *how = mismatch(arena, take, first->output, true);
        if (how)
            return arena_format(arena,
                                "\"%s\" and \"%s\" share it, but print different things:\n%s"
                                "Give each a file of its own, with {ranks}, {threads}, {rank} or "
                                "a parameter in its name.",
                                first->run->run->label, take->run->run->label, how);
    }
    return NULL;
}

static const char *unfitness(const RecordedFile *file) {
    SCOPED(buf_dispose) Buf read_back = {0};
    if (file->after.size > MAX_EXPECTED_SIZE)
        return "the output is larger than 64 MiB; use `reference: true`";
    text_decode(&read_back, file->after, CODE_PAGE_NONE);
    if (holds_for_all(file, buf_bytes(&read_back)))
        return NULL;
    return "the output would not match itself, as it has cells like {{...}} or is not UTF-8; use "
           "`reference: true`";
}

static bool is_at(const char *path, const RecordedFile *file) {
    SCOPED(arena_dispose) Arena arena = {0};
    return path && string_equal(path_resolve(&arena, path), file->path);
}

static const char *other_use(Arena *arena, const RecordedFile *file, const Task *task) {
    VEC_EACH (run, &task->runs) {
        bool used = is_at(run->input, file);
        VEC_EACH (input, &run->files)
            used = used || is_at(input->path, file);
        if (used)
            return arena_format(arena,
                                "it is also the input of \"%s\"; give the two names of their own",
                                run->label);
    }
    return NULL;
}

static bool has_seed(const Strings *args) {
    VEC_EACH (arg, args)
        if (strstr(*arg, "{seed}"))
            return true;
    return false;
}

static void add_warnings(RecordedFile *file, Arena *arena) {
    bool seeded = false;
    VEC_EACH (take, &file->takes) {
        const Run *run = take->run->run;
        seeded =
            seeded || has_seed(&run->args) || (run->generator && has_seed(&run->generator->args));
    }
    if (file->is_table && bytes_contain(file->before, "{{"))
        strings_add(arena, &file->warnings,
                    "its {{pattern}} cells would be lost; to keep them, edit it by hand");
    if (!bytes_trim(file->after).size)
        strings_add(arena, &file->warnings, "the reference prints nothing, so it would be empty");
    if (seeded)
        strings_add(arena, &file->warnings,
                    "the run takes {seed}, which differs in each copy of the course; `reference: "
                    "true` holds in all");
    if (file->emulated)
        strings_add(arena, &file->warnings,
                    "this is the output of CUDA emulated on the CPU; floating-point results may "
                    "differ on a GPU, so run `pargrade verify` on one");
}

// Takes come in as their runs end; what is recorded must not depend on that.
static int compare_takes(const void *one, const void *other) {
    const Take *left = one, *right = other;
    if (left->run != right->run)
        return left->run < right->run ? -1 : 1;
    if (left->pass != right->pass)
        return left->pass - right->pass;
    return (left->expectation > right->expectation) - (left->expectation < right->expectation);
}

void recorded_file_decide(RecordedFile *file, Arena *arena, const Task *task) {
    VEC_EACH (take, &file->takes)
        file->emulated = file->emulated || take->run->emulated;
    if (!file->takes.count) {
        file->state = RECORDED_SKIPPED;
        return;
    }
    if (file->state != RECORDED_NEW && holds_for_all(file, file->before)) {
        file->state = RECORDED_SAME;
        return;
    }
    qsort(file->takes.items, file->takes.count, sizeof(Take), compare_takes);
    file->after = file->takes.items[0].output;
    const char *refusal = unsteadiness(arena, file);
    refusal = refusal ? refusal : disagreement(arena, file);
    refusal = refusal ? refusal : unfitness(file);
    file->refusal = refusal ? refusal : other_use(arena, file, task);
    if (file->refusal)
        file->state = RECORDED_REFUSED;
    else
        add_warnings(file, arena);
}
