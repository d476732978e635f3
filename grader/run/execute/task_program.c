#include "execute/task_program.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "execute/job_sandbox.h"

enum { CHECKER_ACCEPTS = 42, CHECKER_REJECTS = 43 };
#define MAX_SCRIPT (16 * MIB)

const char *helper_interpreter(const char *name) {
    const char *extension = path_extension(name);
    return string_equal(extension, ".py")   ? "python3"
           : string_equal(extension, ".sh") ? "bash"
                                            : NULL;
}

static Artifacts loans_of(const Helper *helper) {
    return (Artifacts){(Artifact *)&helper->artifact, 1, 1};
}

static bool open_box(Box *out, const Helper *helper, const Site *site, Error *error) {
    Limits limits = tool_limits();
    Artifacts loans = loans_of(helper);
    SandboxPolicy policy = box_policy(site, helper->toolchain, &limits, &loans);
    return box_open(out, site, helper->toolchain, &limits, &policy, error);
}

// A script runs as a clean copy: bash trips over a byte-order mark or CRLF.
static bool add_program(Strings *argv, Box *box, const Helper *helper, Error *error) {
    if (helper->toolchain) {
        strings_add(box->arena, argv, box_path(box, "lent/program/program"));
        return true;
    }
    // Not under its own name, or a generator named random.py would import itself.
    const char *path = arena_format(box->arena, "probe/task-%s", path_name(helper->name));
    SCOPED(buf_dispose) Buf saved = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&saved, helper->artifact.folder, MAX_SCRIPT, error))
        return false;
    text_decode(&text, buf_bytes(&saved), CODE_PAGE_NONE);
    text_normalize_line_ends(&text);
    strings_add_each(box->arena, argv, helper_interpreter(helper->name), box_path(box, path),
                     (char *)NULL);
    return sandbox_put(box->sandbox, path, buf_bytes(&text), false, error);
}

static Hasher helper_key(const char *kind, const Helper *helper) {
    Limits limits = tool_limits();
    Artifacts loans = loans_of(helper);
    Hasher key = box_key(kind, helper->toolchain, &limits, &loans);
    hasher_add_strings(&key, &helper->args);
    return key;
}

static bool generate(Evidence *out, const void *context, const Site *site, Error *error) {
    (void)out;
    const Helper *generator = context;
    SCOPED(box_dispose) Box box = {0};
    if (!open_box(&box, generator, site, error))
        return false;
    // Into a file, so that a large input never passes through the grader's memory.
    Strings argv = {0};
    strings_add_each(site->arena, &argv, "sh", "-c",
                     "mkdir expected && exec \"$@\" >" GENERATED_INPUT, "sh", (char *)NULL);
    if (!add_program(&argv, &box, generator, error))
        return false;
    strings_add_all(site->arena, &argv, &generator->args);
    SandboxCommand command = box_command(&box, &argv);
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!sandbox_run(&outcome, box.sandbox, &command, error))
        return false;
    if (outcome.ending != SANDBOX_EXITED || outcome.status != 0)
        return fail(error, "the generator %s %s", generator->name,
                    box_describe_failure(&box, &outcome));
    return box_keep_folder(&box, "work", error) ||
           fail_within(error, "the generator %s", generator->name);
}

Job generate_job(const Helper *generator) {
    Hasher key = helper_key("generate", generator);
    return (Job){.key = hasher_finish(&key),
                 .perform = generate,
                 .order = generator,
                 .threads = 1,
                 .memory = tool_limits().memory};
}

static bool put_checker_files(Box *box, const CheckOrder *order, Error *error) {
    const char *input = order->input->input;
    Sandbox *sandbox = box->sandbox;
    run_note_input(box->site, order->input);
    return box_put_files(box, "work", &order->input->files, error) &&
           (input ? sandbox_put_file(sandbox, "work/.check/input", input, false, error)
                  : sandbox_put(sandbox, "work/.check/input", bytes_of(""), false, error)) &&
           sandbox_put(sandbox, "work/.check/answer", order->answer, false, error) &&
           sandbox_put(sandbox, "work/.check/output", order->output, false, error) &&
           sandbox_put(sandbox, "work/.check/feedback/.keep", bytes_of(""), false, error);
}

static void attach_feedback(Evidence *out, Box *box) {
    SCOPED(buf_dispose) Buf message = {0};
    sandbox_get(&message, box->sandbox, "work/.check/feedback/teammessage.txt", 4 * KIB);
    if (!message.size)
        sandbox_get(&message, box->sandbox, "work/.check/feedback/judgemessage.txt", 4 * KIB);
    evidence_attach(out, "message", buf_bytes(&message));
    SCOPED(buf_dispose) Buf multiplier = {0};
    if (sandbox_get(&multiplier, box->sandbox, "work/.check/feedback/score_multiplier.txt", KIB) !=
        SANDBOX_FILE_ABSENT)
        evidence_attach(out, "multiplier", buf_bytes(&multiplier));
}

static bool check(Evidence *out, const void *context, const Site *site, Error *error) {
    const CheckOrder *order = context;
    SCOPED(box_dispose) Box box = {0};
    if (!open_box(&box, &order->checker, site, error) || !put_checker_files(&box, order, error))
        return false;
    Strings argv = {0};
    if (!add_program(&argv, &box, &order->checker, error))
        return false;
    strings_add_each(site->arena, &argv, ".check/input", ".check/answer", ".check/feedback/",
                     (char *)NULL);
    strings_add_all(site->arena, &argv, &order->checker.args);
    SandboxCommand command = box_command(&box, &argv);
    command.input = "work/.check/output";
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!sandbox_run(&outcome, box.sandbox, &command, error))
        return false;
    if (outcome.ending != SANDBOX_EXITED ||
        (outcome.status != CHECKER_ACCEPTS && outcome.status != CHECKER_REJECTS))
        return fail(error, "the checker %s must exit with 42 (accept) or 43 (reject), but %s",
                    order->checker.name, box_describe_failure(&box, &outcome));
    json_put_bool(out->facts, "accepted", outcome.status == CHECKER_ACCEPTS);
    attach_feedback(out, &box);
    return true;
}

Job check_job(const CheckOrder *order) {
    Hasher key = helper_key("check", &order->checker);
    hasher_add_text(&key, order->input->digest.hex);
    hasher_add(&key, order->answer);
    hasher_add(&key, order->output);
    return (Job){.key = hasher_finish(&key),
                 .perform = check,
                 .order = order,
                 .threads = 1,
                 .memory = tool_limits().memory};
}
