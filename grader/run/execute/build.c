#include "execute/build.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "execute/build_commands.h"
#include "toolchain/processor.h"

#include <elf.h>
#include <string.h>

// All that a task's build may print, since the first error can come after any number of warnings.
#define KEPT_LOG MIB
#define KEPT_WARNINGS (16 * KIB)

// A build's memory limit is there for runaways; booking all of it would leave cores idle.
enum { LIMIT_OVER_USUAL_NEED = 4 };
enum { MAX_SEARCHED_FILES = 50000, NAMED_PROGRAMS = 5 };

static bool put_tree(Box *box, const Spliced *tree, Error *error) {
    VEC_EACH (file, &tree->files) {
        const char *path = path_join(box->arena, TREE_FOLDER, file->path);
        site_note_read(box->site, file->host_path);
        if (file->host_path
                ? !sandbox_put_file(box->sandbox, path, file->host_path, file->executable, error)
                : !sandbox_put(box->sandbox, path, file->content, file->executable, error))
            return false;
    }
    return true;
}

static bool run_steps(bool *built, Evidence *out, Buf *log, Box *box, const BuildOrder *order,
                      const BuildCommands *commands, Error *error) {
    *built = true;
    VEC_EACH (step, &commands->steps) {
        SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
        if (!build_run(&outcome, box, order, step, error))
            return false;
        buf_add(log, buf_bytes(&outcome.errors));
        *built = outcome.ending == SANDBOX_EXITED && outcome.status == 0;
        if (*built)
            continue;
        if (!outcome.errors.size)
            buf_add(log, buf_bytes(&outcome.output));
        box_record_limit(out, box, &outcome);
        break;
    }
    return true;
}

static bool is_program(Box *box, const char *path) {
    SCOPED(buf_dispose) Buf start = {0};
    sandbox_get(&start, box->sandbox, path, SELFMAG);
    return bytes_are(buf_bytes(&start), ELFMAG);
}

// CMake puts an executable wherever the project's folders and settings say. No executable that was
// handed in enters the tree.
static const char *find_cmakes_program(Box *box, const char *name) {
    Strings paths = {0};
    sandbox_list(&paths, box->arena, box->sandbox, "work", MAX_SEARCHED_FILES);
    VEC_EACH (path, &paths)
        if (string_equal(path_name(*path), name) &&
            is_program(box, path_join(box->arena, "work", *path)))
            return path_join(box->arena, "work", *path);
    return NULL;
}

static bool is_by_product(const char *path) {
    return string_ends_with(path, ".o") || strstr(path_name(path), ".so") ||
           strstr(path, "CMakeFiles/");
}

// For a student whose build file has other names than the task.
static const char *describe_programs(Box *box) {
    Strings paths = {0};
    Buf text = {0};
    size_t count = 0;
    sandbox_list(&paths, box->arena, box->sandbox, "work", MAX_SEARCHED_FILES);
    strings_sort(&paths);
    VEC_EACH (path, &paths)
        if ((path_is_under(*path, "tree") || path_is_under(*path, "out")) &&
            !is_by_product(*path) && is_program(box, path_join(box->arena, "work", *path)) &&
            count++ < NAMED_PROGRAMS)
            buf_format(&text, "%s%s", text.size ? ", " : "",
                       text_shown(box->arena, strchr(*path, '/') + 1));
    buf_add_text(&text, !count ? "no program" : count > NAMED_PROGRAMS ? " and more" : "");
    return buf_finish(&text, box->arena);
}

static bool explain_lacking_target(Buf *log, Box *box, const BuildOrder *order,
                                   const BuildCommands *commands, Error *error) {
    const char *target = order->recipe.target;
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!order->recipe.student_files || !target ||
        !bytes_contain(buf_bytes(log),
                       arena_format(box->arena, "No rule to make target '%s'.  Stop.", target)))
        return true;
    if (!build_run(&outcome, box, order, &commands->default_step, error))
        return false;
    const char *said = buf_finish(log, box->arena);
    buf_format(log,
               "error: the build file has no target named %s; its default target builds %s\n%s",
               target, describe_programs(box), said);
    return true;
}

// A run finds them beside the program. The copy turns versioned names, which are links, into files.
static bool keep_shared_libraries(Box *box, Error *error) {
    Strings argv = {0};
    strings_add_each(box->arena, &argv, "find", "tree", "out", "(", "-name", "lib*.so", "-o",
                     "-name", "lib*.so.*", ")", "-xtype", "f", "-exec", "install", "-D", "-t",
                     "libraries", "{}", ";", (char *)NULL);
    return box_run_tool(NULL, box, &argv, error) && box_keep_folder(box, "work/libraries", error);
}

static bool keep_executable(Box *box, const BuildOrder *order, const char *path, Error *error) {
    return box_keep(box, path, "program", error) && (!toolchain_has(order->toolchain, "counted") ||
                                                     build_keep_sites(box, order, path, error));
}

static bool keep_program(Box *box, const BuildOrder *order, const BuildCommands *commands,
                         Error *error) {
    if (order->as_library)
        return box_keep_folder(box, "work/out", error);
    if (order->recipe.tool != BUILD_COMPILER && !keep_shared_libraries(box, error))
        return false;
    VEC_EACH (path, &commands->executables)
        if (is_program(box, *path))
            return keep_executable(box, order, *path, error);
    const char *name = order->recipe.executable ? order->recipe.executable : "program";
    const char *found = order->recipe.tool == BUILD_CMAKE ? find_cmakes_program(box, name) : NULL;
    if (found)
        return keep_executable(box, order, found, error);
    return order->recipe.student_files
               ? fail_input(error, "the build made no executable named %s; it built %s", name,
                            describe_programs(box))
               : fail(error, "the task's build made no executable named %s; check task.yaml", name);
}

static bool keep_outcome(Evidence *out, Box *box, const BuildOrder *order,
                         const BuildCommands *commands, Error *error) {
    const char *folder = order->tree->folder;
    if (toolchain_is_hosted(order->toolchain)) {
        build_note_uses(out, &order->tree->named);
        return box_keep_folder(
            box, folder[0] ? path_join(box->arena, TREE_FOLDER, folder) : TREE_FOLDER, error);
    }
    return (!order->looked_for.count || build_find_uses(out, box, order, error)) &&
           keep_program(box, order, commands, error);
}

// Messages should name the student's files as the student does, not by the sandbox's folders.
static void attach_log(Evidence *out, const Box *box, const BuildOrder *order, Bytes log) {
    const char *root = sandbox_root(box->sandbox), *folder = order->tree->folder;
    const char *prefixes[] = {arena_format(box->arena, "%s/work/tree/%s/", root, folder),
                              arena_format(box->arena, "%s/work/tree/", root),
                              arena_format(box->arena, "%s/work/out/", root)};
    SCOPED(buf_dispose) Buf plain = {0};
    while (log.size) {
        size_t skipped = 0;
        for (size_t i = 0; !skipped && i < COUNT_OF(prefixes); i++)
            skipped = bytes_start_with(log, prefixes[i]) ? strlen(prefixes[i]) : 0;
        if (!skipped)
            buf_add_char(&plain, log.data[0]);
        log = bytes_slice(log, skipped ? skipped : 1, log.size);
    }
    SCOPED(buf_dispose) Buf placed = {0};
    line_map_translate(&placed, &order->tree->lines, buf_bytes(&plain), NULL);
    evidence_attach(out, "log", buf_bytes(&placed));
}

// With the toolchain's checking flags, only a build that succeeds without a word about them counts.
static bool build_with_checks(bool *built, Evidence *out, Buf *log, Box *box,
                              const BuildOrder *order, Error *error) {
    BuildCommands commands;
    SCOPED(evidence_dispose) Evidence trial = evidence_new();
    bool checks = order->toolchain->checking_flags.count && order->recipe.tool == BUILD_COMPILER;
    bool tried = false;
    if ((order->shortcuts.folder &&
         !build_quickly(built, &tried, &trial, log, box, order, error)) ||
        (checks && !tried &&
         (!build_commands(&commands, box, order, error) ||
          !run_steps(built, &trial, log, box, order, &commands, error))))
        return false;
    *built = *built && !(checks && (bytes_contain(buf_bytes(log), "pargrade_") ||
                                    bytes_contain(buf_bytes(log), "PARGRADE_")));
    if (*built)
        json_object_update(out->facts, trial.facts);
    else
        buf_resize(log, 0);
    return true;
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    BuildOrder plain = *(const BuildOrder *)context;
    plain.is_plain = true;
    const BuildOrder *order = &plain;
    SandboxPolicy policy = box_policy(site, order->toolchain, &order->limits, &order->loans);
    if (order->shortcuts.folder)
        *VEC_ADD(site->arena, &policy.loans) =
            (SandboxLoan){order->shortcuts.name, order->shortcuts.folder};
    SCOPED(box_dispose) Box box = {0};
    SCOPED(buf_dispose) Buf log = {0};
    BuildCommands commands;
    bool built = false;
    if (!box_open(&box, site, order->toolchain, &order->limits, &policy, error) ||
        !put_tree(&box, order->tree, error) || !build_commands(&commands, &box, order, error) ||
        !build_with_checks(&built, out, &log, &box, context, error) ||
        (!built && !run_steps(&built, out, &log, &box, order, &commands, error)) ||
        (!built && !explain_lacking_target(&log, &box, order, &commands, error)))
        return false;
    if (built) {
        built = keep_outcome(out, &box, order, &commands, error);
        if (!built && error->kind != ERROR_INPUT)
            return false;
        if (!built)
            buf_format(&log, "error: %s\n", error_text(error));
    }
    json_put_bool(out->facts, "built", built);
    attach_log(out, &box, order, bytes_slice(buf_bytes(&log), 0, built ? KEPT_WARNINGS : KEPT_LOG));
    return true;
}

Job build_job(const BuildOrder *order) {
    Hasher key =
        box_key(order->as_library ? "library" : "build", NULL, &order->limits, &order->loans);
    hasher_add_text(&key, order->toolchain->for_builds.hex);
    hasher_add_text(&key, order->tree->tree.hex);
    hasher_add_text(&key, order->tree->folder);
    hasher_add_strings(&key, &order->tree->units);
    hasher_add_strings(&key, &order->flags);
    hasher_add_native_processor(&key, &order->flags, THIS_PROCESSOR);
    hasher_add_strings(&key, &order->link_flags);
    hasher_add_strings(&key, &order->looked_for);
    hasher_add_number(&key, order->recipe.tool);
    if (toolchain_is_hosted(order->toolchain))
        hasher_add_text(&key, "a folder");
    hasher_add_number(&key, order->recipe.student_files);
    hasher_add_text(&key, order->recipe.file);
    hasher_add_text(&key, order->recipe.target);
    hasher_add_text(&key, order->recipe.executable);
    return (Job){.key = hasher_finish(&key),
                 .perform = perform,
                 .order = order,
                 .threads = 1,
                 .memory = order->limits.memory / LIMIT_OVER_USUAL_NEED};
}
