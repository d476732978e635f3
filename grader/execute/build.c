#include "execute/build.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "execute/build_commands.h"

#include <elf.h>
#include <string.h>

#define KEPT_LOG (256 * KIB)

// A build's memory limit is there for runaways; booking all of it would leave cores idle.
enum { LIMIT_OVER_USUAL_NEED = 4 };

static bool put_tree(Box *box, const Spliced *tree, Error *error) {
    VEC_EACH (file, &tree->files) {
        const char *path = path_join(box->arena, "work/tree", file->path);
        if (file->host_path
                ? !sandbox_put_file(box->sandbox, path, file->host_path, file->executable, error)
                : !sandbox_put(box->sandbox, path, file->content, file->executable, error))
            return false;
    }
    return true;
}

static bool run_in_tree(SandboxOutcome *out, Box *box, const BuildOrder *order, const Strings *argv,
                        Error *error) {
    SandboxCommand command = box_command(box, argv);
    command.folder = order->tree->folder[0]
                         ? path_join(box->arena, "work/tree", order->tree->folder)
                         : "work/tree";
    return sandbox_run(out, box->sandbox, &command, error);
}

static bool run_steps(bool *built, Evidence *out, Buf *log, Box *box, const BuildOrder *order,
                      const BuildCommands *commands, Error *error) {
    VEC_EACH (step, &commands->steps) {
        SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
        if (!run_in_tree(&outcome, box, order, step, error))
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

static bool keep_program(Box *box, const BuildOrder *order, const BuildCommands *commands,
                         Error *error) {
    if (order->as_library)
        return box_keep_folder(box, "work/out", error);
    VEC_EACH (path, &commands->executables)
        if (is_program(box, *path))
            return box_keep(box, *path, "program", error);
    return fail_input(error, "the build made no executable named %s",
                      order->recipe.executable ? order->recipe.executable : "program");
}

// A unit that only a Makefile's flags can preprocess gives what it can; the probe sees the rest.
static bool find_uses(Evidence *out, Box *box, const BuildOrder *order, Error *error) {
    Strings units = build_units(box->arena, order);
    const char *path = "work/preprocessed";
    VEC_EACH (unit, &units) {
        Strings argv = build_compiler(box, order);
        strings_add_each(box->arena, &argv, "-E", *unit, "-o",
                         path_join(box->arena, sandbox_root(box->sandbox), path), NULL);
        SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
        SCOPED(buf_dispose) Buf text = {0};
        if (!run_in_tree(&outcome, box, order, &argv, error))
            return false;
        if (sandbox_get(&text, box->sandbox, path, 32 * MIB) == SANDBOX_FILE_CUT)
            return fail_input(error, "%s is larger than 32 MiB after preprocessing",
                              text_shown(box->arena, *unit));
        if (box_limit_hit(&outcome))
            return fail(error, "the preprocessor %s", box_describe_failure(box, &outcome));
        NameUses uses = {0};
        splice_find_uses(&uses, box->arena, buf_bytes(&text), &order->looked_for,
                         &order->tree->student_names);
        splice_find_macro_uses(&uses, box->arena, buf_bytes(&text), &order->looked_for,
                               order->tree);
        VEC_EACH (use, &uses) {
            json_t *entry = json_object();
            json_put_text(entry, "name", use->name);
            json_put_text(entry, "where", arena_format(box->arena, "%s:%d", use->file, use->line));
            json_array_append_new(json_put_array(out->facts, "uses"), entry);
        }
    }
    return true;
}

// Messages should name the student's files as the student does, not by the sandbox's folders.
static void attach_log(Evidence *out, const Box *box, const BuildOrder *order, Bytes log) {
    const char *root = sandbox_root(box->sandbox), *folder = order->tree->folder;
    const char *prefixes[] = {arena_format(box->arena, "%s/work/tree/%s/", root, folder),
                              arena_format(box->arena, "%s/work/tree/", root),
                              arena_format(box->arena, "%s/work/out/", root)};
    SCOPED(buf_dispose) Buf plain = {0};
    for (log = bytes_slice(log, 0, KEPT_LOG); log.size;) {
        size_t skipped = 0;
        for (size_t i = 0; !skipped && i < COUNT_OF(prefixes); i++)
            skipped = bytes_start_with(log, prefixes[i]) ? strlen(prefixes[i]) : 0;
        if (!skipped)
            buf_add_char(&plain, log.data[0]);
        log = bytes_slice(log, skipped ? skipped : 1, log.size);
    }
    evidence_attach(out, "log", buf_bytes(&plain));
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    const BuildOrder *order = context;
    SandboxPolicy policy = box_policy(site, order->toolchain, &order->limits, &order->loans);
    SCOPED(box_dispose) Box box = {0};
    SCOPED(buf_dispose) Buf log = {0};
    BuildCommands commands;
    bool built = false;
    if (!box_open(&box, site, order->toolchain, &order->limits, &policy, error) ||
        !put_tree(&box, order->tree, error) || !build_commands(&commands, &box, order, error) ||
        !run_steps(&built, out, &log, &box, order, &commands, error))
        return false;
    if (built) {
        built = (!order->looked_for.count || find_uses(out, &box, order, error)) &&
                keep_program(&box, order, &commands, error);
        if (!built && error->kind != ERROR_INPUT)
            return false;
        if (!built)
            buf_format(&log, "error: %s\n", error_text(error));
    }
    json_put_bool(out->facts, "built", built);
    attach_log(out, &box, order, buf_bytes(&log));
    return true;
}

Job build_job(const BuildOrder *order) {
    Hasher key = box_key(order->as_library ? "library" : "build", order->toolchain, &order->limits,
                         &order->loans);
    hasher_add_text(&key, order->tree->tree.hex);
    hasher_add_text(&key, order->tree->folder);
    hasher_add_strings(&key, &order->tree->units);
    hasher_add_strings(&key, &order->flags);
    hasher_add_strings(&key, &order->link_flags);
    hasher_add_strings(&key, &order->looked_for);
    hasher_add_number(&key, order->recipe.tool);
    hasher_add_text(&key, order->recipe.target);
    hasher_add_text(&key, order->recipe.executable);
    return (Job){.key = hasher_finish(&key),
                 .perform = perform,
                 .order = order,
                 .threads = 1,
                 .memory = order->limits.memory / LIMIT_OVER_USUAL_NEED};
}
