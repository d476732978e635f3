#include "execute/job_sandbox.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/utsname.h>

// Raise this when stored evidence would no longer be what a job observes today.
enum { EVIDENCE_REVISION = 2 };
enum { MAX_KEPT_FILES = 10000, QUOTED_BYTES = 2000 };
#define MAX_KEPT_FILE_SIZE (512 * MIB)

// The longest that a patient command may take, in timeouts.
static const double PATIENT_STRETCH = 10;
// A timeout counts at once unless more than this share of it was lost to others.
static const double NOTABLE_LOSS = 0.05;

Limits tool_limits(void) {
    return (Limits){.timeout = 120,
                    .memory = 2 * GIB,
                    .disk = GIB,
                    .output = 64 * MIB,
                    .stack = 64 * MIB,
                    .processes = 256};
}

Hasher box_key(const char *kind, const Toolchain *toolchain, const Limits *limits,
               const Artifacts *loans) {
    Hasher hasher = hasher_start();
    struct utsname kernel;
    hasher_add_text(&hasher, kind);
    hasher_add_number(&hasher, EVIDENCE_REVISION);
    hasher_add_text(&hasher, uname(&kernel) == 0 ? kernel.machine : NULL);
    hasher_add_text(&hasher, toolchain ? toolchain->identity.hex : NULL);
    const int64_t numbers[] = {
        (int64_t)(limits->timeout * 1e3), (int64_t)limits->memory, (int64_t)limits->disk,
        (int64_t)limits->output,          (int64_t)limits->stack,  limits->processes};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hasher_add_number(&hasher, numbers[i]);
    hasher_add_number(&hasher, (int64_t)loans->count);
    VEC_EACH (loan, loans) {
        hasher_add_text(&hasher, loan->name);
        hasher_add_text(&hasher, loan->digest.hex);
    }
    return hasher;
}

SandboxPolicy box_policy(const Site *site, const Toolchain *toolchain, const Limits *limits,
                         const Artifacts *loans) {
    Arena *arena = site->arena;
    SandboxPolicy policy = {.unsandboxed = site->unsandboxed,
                            .masks = *site->masks,
                            .memory = limits->memory,
                            .disk = limits->disk,
                            .output = limits->output,
                            .stack = limits->stack,
                            .shared_memory = 64 * MIB,
                            .processes = limits->processes};
    if (toolchain)
        strings_add_all(arena, &policy.mounts, &toolchain->mounts);
    *VEC_ADD(arena, &policy.loans) =
        (SandboxLoan){"bin", path_installed(arena, "libexec/pargrade")};
    VEC_EACH (loan, loans)
        *VEC_ADD(arena, &policy.loans) = (SandboxLoan){loan->name, loan->folder};
    return policy;
}

bool box_open(Box *out, const Site *site, const Toolchain *toolchain, const Limits *limits,
              const SandboxPolicy *policy, Error *error) {
    Arena *arena = site->arena;
    *out = (Box){.site = site, .arena = arena, .limits = *limits};
    VEC_EACH (loan, &policy->loans)
        site_note_read(site, loan->path);
    if (!sandbox_new(&out->sandbox, policy, error))
        return false;
    const char *root = sandbox_root(out->sandbox);
    variables_set(arena, &out->variables, "root", root);
    variables_set(arena, &out->variables, "lent", path_join(arena, root, "lent"));
    if (toolchain)
        strings_add_all(arena, &out->environment, &toolchain->environment);
    return true;
}

void box_dispose(Box *box) {
    if (box->sandbox && box->site->cpu_seconds)
        *box->site->cpu_seconds += sandbox_cpu_seconds(box->sandbox);
    sandbox_dispose(&box->sandbox);
}

const char *box_path(const Box *box, const char *path) {
    return path_join(box->arena, sandbox_root(box->sandbox), path);
}

void box_fill(Strings *out, const Box *box, const Strings *words) {
    variables_fill(out, box->arena, &box->variables, words);
}

SandboxCommand box_command(const Box *box, const Strings *argv) {
    SandboxCommand command = {.argv = *argv,
                              .timeout = box->limits.timeout,
                              .stretch = box->site->patient ? PATIENT_STRETCH : 1};
    box_fill(&command.environment, box, &box->environment);
    return command;
}

const char *box_limit_hit(const SandboxOutcome *outcome) {
    switch (outcome->ending) {
    case SANDBOX_TIMEOUT:
        return "timeout";
    case SANDBOX_MEMORY_LIMIT:
        return "memory";
    case SANDBOX_OUTPUT_LIMIT:
        return "output";
    case SANDBOX_DISK_LIMIT:
        return "disk";
    case SANDBOX_PROCESS_LIMIT:
        return "processes";
    default:
        return NULL;
    }
}

void box_record_limit(Evidence *evidence, const Box *box, const SandboxOutcome *outcome) {
    const Limits *limits = &box->limits;
    if (!box_limit_hit(outcome))
        return;
    json_put_text(evidence->facts, "limit", box_limit_hit(outcome));
    json_put_number(evidence->facts, "limit_value",
                    outcome->ending == SANDBOX_TIMEOUT        ? limits->timeout
                    : outcome->ending == SANDBOX_MEMORY_LIMIT ? (double)limits->memory
                    : outcome->ending == SANDBOX_OUTPUT_LIMIT ? (double)limits->output
                    : outcome->ending == SANDBOX_DISK_LIMIT   ? (double)limits->disk
                                                              : limits->processes);
    if (outcome->ending == SANDBOX_TIMEOUT &&
        outcome->lost_seconds > NOTABLE_LOSS * limits->timeout)
        json_put_bool(evidence->facts, "contended", true);
    // Not even the longest wait gave the program the time that it is due.
    if (outcome->ending == SANDBOX_TIMEOUT && box->site->patient &&
        outcome->lost_seconds > (PATIENT_STRETCH - 1 + NOTABLE_LOSS) * limits->timeout)
        json_put_text(evidence->facts, "fault",
                      "other processes left the program too little of its time; grade again when "
                      "the machine is quiet");
}

const char *box_describe_failure(const Box *box, const SandboxOutcome *outcome) {
    Buf text = {0};
    if (box_limit_hit(outcome))
        buf_format(&text, "ran into its limit (%s)", box_limit_hit(outcome));
    else
        buf_format(&text, "ended with %s %d",
                   outcome->ending == SANDBOX_SIGNALLED ? "signal" : "exit code", outcome->status);
    Bytes said = bytes_trim(buf_bytes(&outcome->errors));
    if (said.size) {
        size_t left_out = said.size > QUOTED_BYTES ? said.size - QUOTED_BYTES : 0;
        buf_add_text(&text, left_out ? ":\n..." : ":\n");
        text_escape(&text, bytes_slice(said, left_out, said.size), QUOTED_BYTES);
    }
    return buf_finish(&text, box->arena);
}

bool box_run_tool(Buf *output, Box *box, const Strings *argv, Error *error) {
    SandboxCommand command = box_command(box, argv);
    command.timeout = tool_limits().timeout;
    command.stretch = PATIENT_STRETCH;
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!sandbox_run(&outcome, box->sandbox, &command, error))
        return false;
    if (output)
        buf_add(output, buf_bytes(&outcome.output));
    if (outcome.ending == SANDBOX_EXITED && outcome.status == 0)
        return true;
    return fail(error, "%s %s", path_name(argv->items[0]), box_describe_failure(box, &outcome));
}

bool box_put_files(Box *box, const char *folder, const TaskFiles *files, Error *error) {
    VEC_EACH (file, files)
        if (!sandbox_put_file(box->sandbox, path_join(box->arena, folder, file->name), file->path,
                              false, error))
            return false;
    return true;
}

bool box_keep(Box *box, const char *path, const char *name, Error *error) {
    SCOPED(fd_dispose) int from = sandbox_open(box->sandbox, path);
    struct stat status;
    const char *shown = text_shown(box->arena, name);
    if (from < 0 || fstat(from, &status) != 0)
        return fail_input(error, "no regular file %s was made", shown);
    if ((size_t)status.st_size > MAX_KEPT_FILE_SIZE)
        return fail_input(error, "%s is larger than the limit of %s", shown,
                          format_size(box->arena, MAX_KEPT_FILE_SIZE));
    const char *target = path_join(box->arena, box->site->artifacts, name);
    if (!fs_make_folders(path_folder(box->arena, target), 0755, error))
        return false;
    SCOPED(fd_dispose) int to = open(target, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0755);
    for (off_t copied = 0; to >= 0 && copied < status.st_size;)
        if (sendfile(to, from, &copied, (size_t)(status.st_size - copied)) <= 0)
            return fail_errno(error, "cannot write %s", target);
    return to >= 0 || fail_errno(error, "cannot write %s", target);
}

bool box_keep_folder(Box *box, const char *folder, Error *error) {
    Strings names = {0};
    sandbox_list(&names, box->arena, box->sandbox, folder, MAX_KEPT_FILES + 1);
    if (names.count > MAX_KEPT_FILES)
        return fail_input(error, "more than %d files were made", MAX_KEPT_FILES);
    VEC_EACH (name, &names)
        if (!box_keep(box, path_join(box->arena, folder, *name), *name, error))
            return false;
    return true;
}
