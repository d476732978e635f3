#include "execute/build_shortcuts.h"

#include "base/path.h"
#include "execute/build_commands.h"
#include "splice/preamble.h"
#include "toolchain/processor.h"

#include <sys/stat.h>

// Raise this when the job's files would no longer be what they are today.
enum { SHORTCUTS_REVISION = 3 };

typedef struct {
    Box box;
    const BuildOrder *order;
    Error *error;
    bool failed; // through our fault or a limit, which says nothing about a short cut
} ShortcutTest;

// With these, a file of the student's could stand in for a header, or come before the head.
static bool redirects_includes(const Strings *flags) {
    VEC_EACH (flag, flags)
        if ((string_starts_with(*flag, "-I") && !string_starts_with(*flag, "-I/")) ||
            string_starts_with(*flag, "-i") || string_starts_with(*flag, "--include") ||
            string_starts_with(*flag, "-Wp,") || string_starts_with(*flag, "-Xpreprocessor"))
            return true;
    return false;
}

static Bytes preamble_to_compile(const BuildOrder *order) {
    if (redirects_includes(&order->flags))
        return bytes_of("");
    VEC_EACH (unit, &order->tree->units) {
        const TreeFile *file = build_file_of_unit(order->tree, *unit);
        if (file && toolchain_compiles(order->toolchain, *unit) && preamble_of(file).size)
            return preamble_of(file);
    }
    return bytes_of("");
}

bool build_has_shortcuts(const BuildOrder *order) {
    return order->recipe.tool == BUILD_COMPILER && order->toolchain->precompile.count &&
           preamble_to_compile(order).size;
}

static bool put(ShortcutTest *test, const char *name, Bytes content) {
    const char *path = path_join(test->box.arena, "work", name);
    test->failed =
        test->failed || !sandbox_put(test->box.sandbox, path, content, false, test->error);
    return !test->failed;
}

static bool keep(ShortcutTest *test, const char *name) {
    const char *path = path_join(test->box.arena, "work", name);
    test->failed = test->failed || !box_keep(&test->box, path, name, test->error);
    return !test->failed;
}

static bool succeeds(Buf *output, ShortcutTest *test, const Strings *argv) {
    SandboxCommand command = box_command(&test->box, argv);
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    test->failed =
        test->failed || !sandbox_run(&outcome, test->box.sandbox, &command, test->error) ||
        (box_limit_hit(&outcome) &&
         !fail(test->error, "a short cut %s", box_describe_failure(&test->box, &outcome)));
    if (output)
        buf_add(output, buf_bytes(&outcome.output));
    return !test->failed && outcome.ending == SANDBOX_EXITED && outcome.status == 0;
}

// `words` holds what follows the compiler and its flags, with spaces between.
static bool compiles(Buf *output, ShortcutTest *test, const Strings *mode, const char *words) {
    Strings argv = build_compiler(&test->box, test->order);
    strings_add_all(test->box.arena, &argv, mode);
    strings_split(test->box.arena, &argv, words, " ");
    return succeeds(output, test, &argv);
}

static const char *put_source(ShortcutTest *test, const char *stem, Bytes text) {
    const char *name =
        arena_format(test->box.arena, "%s%s", stem, test->order->toolchain->sources.items[0]);
    put(test, name, text);
    return name;
}

static bool makes_a_working_program(ShortcutTest *test, const char *words) {
    Arena *arena = test->box.arena;
    Strings argv = build_compiler(&test->box, test->order), program = {0}, link = {0};
    const char *source = put_source(test, "check", bytes_of("int main(void) { return 0; }\n"));
    strings_split(arena, &argv, arena_format(arena, "%s %s -o check", source, words), " ");
    box_fill(&link, &test->box, &test->order->toolchain->link_flags);
    strings_add_all(arena, &argv, &link);
    strings_add_each(arena, &program, "env", "./check", (char *)NULL);
    return succeeds(NULL, test, &argv) && succeeds(NULL, test, &program);
}

// The compiler prints a rule for make. What is lent is in the job's key, and goes with the box.
static bool list_headers(Strings *out, ShortcutTest *test, Bytes preamble) {
    Arena *arena = test->box.arena;
    SCOPED(buf_dispose) Buf rule = {0};
    Strings words = {0};
    if (!compiles(&rule, test, &(Strings){0},
                  arena_format(arena, "-M %s", put_source(test, "includes", preamble))))
        return false;
    strings_split(arena, &words, buf_text(&rule), " \n");
    VEC_EACH (word, &words)
        if ((*word)[0] == '/' && !path_is_under(*word, sandbox_root(test->box.sandbox)))
            strings_add(arena, out, *word);
    return true;
}

static bool is_prebuilt(const Toolchain *toolchain, const char *header) {
    VEC_EACH (piece, &toolchain->prebuilt)
        if (bytes_contain(bytes_of(header), *piece))
            return true;
    return false;
}

// A header's static objects are the framed unit's to construct, and must not be made twice.
static bool drop_constructors(ShortcutTest *test) {
    Strings argv = {0};
    strings_add_each(test->box.arena, &argv, "env", "objcopy", "--remove-section=.init_array*",
                     "--remove-section=.fini_array*", SHORTCUT_OBJECT, (char *)NULL);
    return succeeds(NULL, test, &argv);
}

// After `#pragma interface`, GCC still inlines a file's functions but leaves their out-of-line
// copies and its classes' tables to the one unit with `#pragma implementation`. The pragma goes by
// the file's name, which a line mark can give without a change to the file.
static bool prebuild(Buf *interfaces, ShortcutTest *test, const Strings *headers, Bytes preamble) {
    SCOPED(buf_dispose) Buf unit = {0};
    VEC_EACH (header, headers) {
        if (is_prebuilt(test->order->toolchain, *header)) {
            buf_format(&unit, "#pragma implementation \"%s\"\n", path_name(*header));
            buf_format(interfaces, "#line 1 \"%s\"\n#pragma interface\n", *header);
        }
    }
    buf_add(&unit, buf_bytes(interfaces));
    buf_add(&unit, preamble);
    return interfaces->size &&
           compiles(NULL, test, &(Strings){0},
                    arena_format(test->box.arena, "-fno-lto -c %s -o " SHORTCUT_OBJECT,
                                 put_source(test, "prebuilt", buf_bytes(&unit)))) &&
           drop_constructors(test);
}

static void precompile(ShortcutTest *test, const Strings *headers, Bytes preamble) {
    SCOPED(buf_dispose) Buf header = {0};
    bool prebuilt = prebuild(&header, test, headers, preamble);
    buf_resize(&header, prebuilt ? header.size : 0);
    buf_add(&header, preamble);
    const char *use = arena_format(test->box.arena, "-include " SHORTCUT_HEADER " %s",
                                   prebuilt ? SHORTCUT_OBJECT : "");
    if (put(test, SHORTCUT_HEADER, buf_bytes(&header)) &&
        compiles(NULL, test, &test->order->toolchain->precompile,
                 SHORTCUT_HEADER " -o " SHORTCUT_PRECOMPILED) &&
        makes_a_working_program(test, use) && keep(test, SHORTCUT_HEADER) &&
        keep(test, SHORTCUT_PRECOMPILED) && prebuilt)
        keep(test, SHORTCUT_OBJECT);
}

// GCC does not notice that a header has changed since it was precompiled.
static Digest stamp_of(const json_t *headers) {
    Hasher hasher = hasher_start();
    size_t index;
    const json_t *header;
    json_array_foreach (headers, index, header) {
        struct stat status = {0};
        if (json_is_string(header))
            stat(json_string_value(header), &status);
        hasher_add_number(&hasher, status.st_size);
        hasher_add_number(&hasher, status.st_mtim.tv_sec);
        hasher_add_number(&hasher, status.st_mtim.tv_nsec);
    }
    return hasher_finish(&hasher);
}

static bool suffices(const Evidence *evidence, const void *context) {
    (void)context;
    const char *then = json_get_text(evidence->facts, "stamp");
    Digest now = stamp_of(json_object_get(evidence->facts, "headers"));
    return then && string_equal(then, now.hex);
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    const BuildOrder *order = context;
    Limits limits = tool_limits();
    SandboxPolicy policy = box_policy(site, order->toolchain, &limits, &order->loans);
    ShortcutTest test = {.order = order, .error = error};
    Bytes preamble = preamble_to_compile(order);
    Strings headers = {0};
    test.failed = !box_open(&test.box, site, order->toolchain, &limits, &policy, error);
    bool listed = !test.failed && preamble.size && list_headers(&headers, &test, preamble);
    VEC_EACH (header, &headers)
        json_array_append_new(json_put_array(out->facts, "headers"), json_text(*header));
    Digest stamp = stamp_of(json_object_get(out->facts, "headers"));
    json_put_text(out->facts, "stamp", stamp.hex);
    if (listed)
        precompile(&test, &headers, preamble);
    box_dispose(&test.box);
    return !test.failed;
}

Job build_shortcuts_job(const BuildOrder *order) {
    Limits limits = tool_limits();
    Hasher key = box_key("shortcuts", NULL, &limits, &order->loans);
    hasher_add_number(&key, SHORTCUTS_REVISION);
    hasher_add_text(&key, order->toolchain->for_builds.hex);
    hasher_add_strings(&key, &order->flags);
    hasher_add_native_processor(&key, &order->flags, THIS_PROCESSOR);
    hasher_add(&key, preamble_to_compile(order));
    return (Job){.key = hasher_finish(&key),
                 .perform = perform,
                 .suffices = suffices,
                 .order = order,
                 .threads = 1,
                 .memory = limits.memory};
}
