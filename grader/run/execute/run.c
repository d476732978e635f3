#include "execute/run.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "execute/feed.h"
#include "execute/gpu_health.h"
#include "execute/job_sandbox.h"
#include "execute/observe.h"
#include "execute/run_variables.h"
#include "execute/spread_folder.h"
#include "execute/supervise.h"

#include <string.h>

enum { QUOTED_LAUNCHER_BYTES = 1500 };

static Limits limits_for(const RunOrder *order) {
    Limits limits = order->limits;
    const Allowance *allowance = &order->toolchain->allowance;
    if (!limits.processes)
        limits.processes = 256 + order->ranks * (32 + 4 * order->threads);
    limits.timeout += allowance->time;
    limits.memory += (size_t)order->ranks * allowance->memory;
    limits.processes += order->ranks * allowance->processes;
    return limits;
}

void run_note_input(const Site *site, const RunInput *input) {
    site_note_read(site, input->generated);
    site_note_read(site, input->input);
    VEC_EACH (file, &input->files)
        site_note_read(site, file->path);
}

static SandboxPolicy policy_for(const RunOrder *order, const Site *site, const Limits *limits,
                                const Cores *cores, const char *input) {
    Arena *arena = site->arena;
    SandboxPolicy policy = box_policy(site, order->toolchain, limits, &order->parts);
    *VEC_ADD(arena, &policy.loans) = (SandboxLoan){"program", order->program->artifact.folder};
    run_note_input(site, order->input);
    if (input)
        *VEC_ADD(arena, &policy.loans) = (SandboxLoan){"input", input};
    VEC_EACH (core, cores)
        *VEC_ADD(arena, &policy.cores) = *core;
    gpus_add_devices(&policy.devices, site);
    // Libraries size their segments generously and touch little; the memory limit holds the rest.
    policy.shared_memory = limits->memory + limits->memory / 16 + (size_t)order->ranks * 32 * MIB;
    return policy;
}

// "shapes/Circle.java" gives "shapes.Circle".
static const char *class_of(Arena *arena, const char *file) {
    char *name = arena_copy(arena, file, strlen(file) - strlen(path_extension(file)));
    for (char *slash; (slash = strchr(name, '/'));)
        *slash = '.';
    return name;
}

void run_set_variables(Variables *variables, Arena *arena, const RunOrder *order,
                       const char *program_folder) {
    const char *main = order->program->main ? order->program->main : "";
    variables_set(arena, variables, "program", program_folder);
    variables_set(arena, variables, "main", main);
    variables_set(arena, variables, "main_class", class_of(arena, main));
    variables_set_number(arena, variables, "memory_mib",
                         (long)(order->limits.memory / MIB) / order->ranks);
    variables_set_number(arena, variables, "stack_kib", (long)(order->limits.stack / KIB));
    variables_set_number(arena, variables, "timeout_ms", (long)(order->limits.timeout * 1000));
    variables_set_number(arena, variables, "ranks", order->ranks);
    variables_set_number(arena, variables, "threads", order->threads);
    variables_set_number(arena, variables, "gpus", order->gpus);
}

static void set_variables(Box *box, const RunOrder *order) {
    variables_set(box->arena, &box->variables, "gpu_uuids", gpus_uuid_list(box->site));
    run_set_variables(&box->variables, box->arena, order, box_path(box, "lent/program"));
}

static Strings rank_environment(const Box *box, const RunOrder *order) {
    Arena *arena = box->arena;
    Strings settings = {0};
    Buf preload = {0};
    buf_add_text(&preload, "LD_PRELOAD=");
    strings_join(&preload, &order->toolchain->preload, ":");
    strings_add_all(arena, &settings, &order->toolchain->rank_environment);
    strings_add_each(arena, &settings, buf_finish(&preload, arena), "PARGRADE_RANK={rank}",
                     "PARGRADE_PROBE={root}/probe",
                     "PARGRADE_EVENTS={root}/probe/rank-{rank}.events", (char *)NULL);
    if (order->synchronous_sends)
        strings_add(arena, &settings, "PARGRADE_SYNCHRONOUS_SENDS=1");
    if (order->is_literal)
        strings_add(arena, &settings, "PARGRADE_LITERAL_BUILD=1");
    if (order->watches_memory)
        strings_add(arena, &settings, "PARGRADE_WATCH_MEMORY=1");
    if (order->times_gpus)
        strings_add(arena, &settings, "PARGRADE_GPU_TIME=1");
    if (order->chance)
        *VEC_ADD(arena, &settings) = arena_format(arena, "PARGRADE_CUDA_CHANCE=%d", order->chance);
    if (order->timing_seed)
        *VEC_ADD(arena, &settings) = arena_format(arena, "PARGRADE_PERTURB=%d", order->timing_seed);
    return settings;
}

// The test's arguments travel in a file, because mpirun takes some (such as ":") for its own.
static bool put_arguments(Box *box, const Strings *args, Error *error) {
    SCOPED(buf_dispose) Buf packed = {0};
    VEC_EACH (arg, args) {
        buf_add_text(&packed, *arg);
        buf_add_char(&packed, '\0');
    }
    return sandbox_put(box->sandbox, "probe/arguments", buf_bytes(&packed), false, error);
}

static Strings launch_command(const Box *box, const RunOrder *order) {
    Arena *arena = box->arena;
    const Toolchain *toolchain = order->toolchain;
    Strings words = {0}, settings = rank_environment(box, order), argv = {0};
    strings_add_all(arena, &words, &toolchain->launcher);
    strings_add_each(
        arena, &words, "{lent}/bin/pargrade-rank", "{root}", "{ranks}",
        toolchain->launcher.count && toolchain->rank_variable ? toolchain->rank_variable : "",
        (char *)NULL);
    strings_add_all(arena, &words, &settings);
    strings_add(arena, &words, "--run");
    strings_add_all(arena, &words, &toolchain->wrapper);
    strings_add_all(arena, &words, &toolchain->run);
    if (!toolchain_is_hosted(toolchain))
        strings_add(arena, &words, "{lent}/program/program");
    box_fill(&argv, box, &words);
    return argv;
}

static bool launch(Evidence *out, const RunOrder *order, const Site *site, const Cores *cores,
                   Error *error) {
    Limits limits = limits_for(order);
    SCOPED(feed_dispose) Feed feed = {0};
    if (!feed_open(&feed, order, site->arena, error))
        return false;
    SandboxPolicy policy =
        policy_for(order, site, &limits, cores, feed.pipe ? feed.pipe : order->input->input);
    SCOPED(box_dispose) Box box = {0};
    if ((!site->unsandboxed && !gpus_have_devices(&policy.devices, error)) ||
        !box_open(&box, site, order->toolchain, &limits, &policy, error) ||
        !box_put_files(&box, "work", &order->input->files, error) ||
        !put_arguments(&box, &order->input->args, error))
        return false;
    set_variables(&box, order);
    Strings argv = launch_command(&box, order);
    SandboxCommand command = box_command(&box, &argv);
    command.is_timed = cores->count || order->times_gpus;
    SCOPED(supervisor_dispose) Supervisor supervisor = {0};
    supervisor_init(&supervisor, &command, &box, order, &feed);
    if (order->nodes)
        return spread_launch(out, &box, &policy, &command, order, &supervisor, error);
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!sandbox_run(&outcome, box.sandbox, &command, error) ||
        !observe(out, &box, order, &outcome, &supervisor, error))
        return false;
    feed_record(out, &feed, box.sandbox, site->arena);
    return true;
}

static bool crashed_in_finalize(const Evidence *evidence) {
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(evidence->facts, "ranks"), number, rank) {
        const json_t *call = json_object_get(json_object_get(rank, "mpi"), "in");
        if (json_object_get(rank, "signal") &&
            string_equal(json_get_text(call, "text"), "MPI_Finalize"))
            return true;
    }
    return false;
}

// On a busy machine, a right program now and then crashes while MPI shuts down. A program that has
// damaged the library's memory crashes there again.
bool run_once(Evidence *out, const RunOrder *order, const Site *site, const Cores *cores,
              Error *error) {
    bool launched = launch(out, order, site, cores, error);
    if (launched && crashed_in_finalize(out)) {
        evidence_dispose(out);
        *out = evidence_new();
        launched = launch(out, order, site, cores, error);
    }
    return launched && (!site->gpus.count || gpus_check_after_run(out, order, site, error));
}

RunOrder run_order_for_empty_program(const RunOrder *order) {
    static const RunInput nothing = {0};
    RunOrder empty = *order;
    empty.program = order->empty_program;
    empty.input = &nothing;
    empty.wanted_files = (Strings){0};
    empty.locates_calls = false;
    empty.batch_done = NULL;
    return empty;
}

static bool fail_to_launch(const Evidence *evidence, const Site *site, const char *what,
                           Error *error) {
    Arena *arena = site->arena;
    SCOPED(buf_dispose) Buf said = {0};
    const char *limit = json_get_text(evidence->facts, "limit");
    text_escape(&said, bytes_trim(evidence_get(evidence, "launcher")), QUOTED_LAUNCHER_BYTES);
    buf_end_line(&said);
    text_escape(&said, bytes_trim(evidence_get(evidence, evidence_stream_name(arena, true, 0))),
                QUOTED_LAUNCHER_BYTES);
    return fail(error, "%s%s; see `pargrade doctor`%s%s", what,
                limit ? arena_format(arena, " within the task's limits (%s)", limit) : "",
                said.size ? "\n" : "", buf_text(&said));
}

// The MPI probe then copies a rank now and then. A task's own limit on processes may have no room
// for that, and memory that a GPU or a network card reads may not bear it.
static bool may_watch_memory(const RunOrder *order) {
    return toolchain_has(order->toolchain, "mpi") && !toolchain_is_hosted(order->toolchain) &&
           !order->limits.processes && !order->gpus && !order->nodes;
}

// A run that fails before the program's own work begins may be the launcher's doing. It counts
// only if an empty program starts in the same shape, and it then fails a second time.
static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    RunOrder watched = *(const RunOrder *)context;
    // The ranks of a counted run must not be copied.
    watched.watches_memory =
        !toolchain_has(watched.toolchain, "counted") && may_watch_memory(&watched);
    const RunOrder *order = &watched;
    const Cores any = {0};
    if (!run_once(out, order, site, &any, error))
        return false;
    // On several nodes, any failure may be the network's.
    bool in_doubt = json_get_bool(out->facts, "failed_early") ||
                    (order->nodes && !json_get_bool(out->facts, "clean"));
    if (!in_doubt || (evidence_contended(out) && !site->patient))
        return true;
    RunOrder empty = run_order_for_empty_program(order);
    SCOPED(evidence_dispose) Evidence control = evidence_new();
    if (!run_once(&control, &empty, site, &any, error))
        return false;
    if (evidence_contended(&control) && !site->patient) {
        json_put_bool(out->facts, "contended", true);
        return true;
    }
    if (!json_get_bool(control.facts, "clean"))
        return fail_to_launch(&control, site, "not even an empty program runs here", error);
    if (json_get_bool(out->facts, "launch_in_doubt")) {
        evidence_dispose(out);
        *out = evidence_new();
        if (!run_once(out, order, site, &any, error))
            return false;
    }
    return !json_get_bool(out->facts, "not_launched") ||
           fail_to_launch(out, site, "the launcher did not start every rank", error);
}

static bool suffices(const Evidence *evidence, const void *context) {
    const RunOrder *order = context;
    return observed_files_cover(evidence, &order->wanted_files);
}

Job run_job(const RunOrder *order) {
    Limits limits = limits_for(order);
    Hasher key = box_key("run", order->toolchain, &limits, &order->parts);
    hasher_add_text(&key, order->program->main);
    line_map_hash(&key, &order->program->lines);
    hasher_add_text(&key, order->inside_programs.hex);
    hasher_add_text(&key, order->program->artifact.digest.hex);
    hasher_add_strings(&key, &order->program->student_names);
    hasher_add_strings(&key, &order->program->scaffold_names);
    hasher_add_text(&key, order->input->digest.hex);
    hasher_add_text(&key, order->gpu_name);
    const int numbers[] = {order->ranks,
                           order->threads,
                           order->gpus,
                           order->real_gpus,
                           order->synchronous_sends,
                           order->timing_seed,
                           order->is_literal,
                           order->chance,
                           order->locates_calls,
                           order->times_gpus,
                           supervisor_ends_on_failure(order)};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hasher_add_number(&key, numbers[i]);
    if (order->nodes) {
        hasher_add_number(&key, order->nodes);
        hasher_add_text(&key, order->cluster->network);
    }
    return (Job){.key = hasher_finish(&key),
                 .perform = perform,
                 .suffices = suffices,
                 .order = order,
                 .threads = order->ranks * order->threads,
                 .memory = limits.memory,
                 .gpus = order->real_gpus,
                 .ranks_per_gpu = order->real_gpus ? (order->ranks - 1) / order->real_gpus + 1 : 0};
}
