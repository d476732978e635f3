#include "execute/observe.h"

#include "base/units.h"

#include <signal.h>

#define KEPT_OF_A_FLOOD (16 * KIB)
#define KEPT_OF_LAUNCHER (4 * KIB)
#define MAX_SANITIZER_LOG (4 * MIB)

static void attach_stream(Evidence *out, Box *box, bool standard_error, int rank, size_t *room) {
    SCOPED(buf_dispose) Buf text = {0};
    const char *path =
        arena_format(box->arena, "log/rank-%d.%s", rank, standard_error ? "err" : "out");
    sandbox_get(&text, box->sandbox, path, *room);
    *room -= text.size;
    evidence_attach(out, evidence_stream_name(box->arena, standard_error, (size_t)rank),
                    buf_bytes(&text));
}

// Messages should name the student's own files and lines.
static void attach_trace(Evidence *out, json_t *rank, Box *box, const RunOrder *order, int number,
                         size_t *room) {
    SCOPED(buf_dispose) Buf said = {0};
    SCOPED(buf_dispose) Buf text = {0};
    sandbox_get(&said, box->sandbox, arena_format(box->arena, "log/rank-%d.err", number), *room);
    *room -= said.size;
    line_map_translate(&text, &order->program->lines, buf_bytes(&said),
                       arena_format(box->arena, "%s/", box_path(box, "lent/program")));
    evidence_attach(out, evidence_stream_name(box->arena, true, (size_t)number), buf_bytes(&text));
    observe_trace(rank, box->arena, order, buf_bytes(&text));
}

static bool has_started(Box *box, const SandboxOutcome *outcome, int rank) {
    SCOPED(fd_dispose)
    int mark = sandbox_open(box->sandbox, arena_format(box->arena, "probe/rank-%d.started", rank));
    bool refused = bytes_contain(buf_bytes(&outcome->errors), "pargrade-rank: cannot start");
    return (mark >= 0 && !refused) ||
           bytes_contain(buf_bytes(&outcome->output),
                         arena_format(box->arena, "pargrade-rank %d started", rank));
}

static void add_gpu_sanitizer_log(json_t *rank, Box *box, const RunOrder *order, int number) {
    SCOPED(buf_dispose) Buf log = {0};
    const char *path = arena_format(box->arena, "probe/rank-%d.sanitizer", number);
    if (sandbox_get(&log, box->sandbox, path, MAX_SANITIZER_LOG) == SANDBOX_FILE_CUT)
        json_put_bool(rank, "events_cut", true);
    observe_gpu_sanitizer(rank, box->arena, order->program, buf_bytes(&log));
}

static json_t *observe_rank(Evidence *out, Box *box, const RunOrder *order,
                            const SandboxOutcome *outcome, int number, size_t *room) {
    json_t *rank = read_rank_ending(box->sandbox, number);
    bool started = rank || has_started(box, outcome, number);
    if (!rank)
        rank = json_object();
    json_put_bool(rank, "started", started);
    if (outcome->ending == SANDBOX_OUTPUT_LIMIT)
        *room = KEPT_OF_A_FLOOD;
    attach_stream(out, box, false, number, room);
    observe_events(rank, box, order, number);
    if (toolchain_is_hosted(order->toolchain))
        attach_trace(out, rank, box, order, number, room);
    else
        attach_stream(out, box, true, number, room);
    if (toolchain_has(order->toolchain, "address") || toolchain_has(order->toolchain, "undefined"))
        observe_sanitizer(
            json_object_get(rank, "events"), box->arena,
            evidence_get(out, evidence_stream_name(box->arena, true, (size_t)number)));
    VEC_EACH (feature, &order->toolchain->features)
        if (string_ends_with(*feature, "check"))
            add_gpu_sanitizer_log(rank, box, order, number);
    return rank;
}

static void add_probe_report(Evidence *out, const RunOrder *order, const Supervisor *supervisor) {
    SCOPED(json_dispose) json_t *report = probe_report(&supervisor->records, supervisor->deadlock);
    size_t number;
    json_t *rank;
    json_array_foreach (json_object_get(out->facts, "ranks"), number, rank) {
        json_t *record = json_array_get(json_object_get(report, "ranks"), number);
        // What no message will show is not worth tracing to a line.
        if (!order->locates_calls)
            json_object_del(record, "calls");
        if (json_get_bool(record, "finalized"))
            json_object_del(record, "last");
        json_object_set(rank, "mpi", record);
    }
    json_t *deadlock = json_object_get(report, "deadlock");
    if (string_equal(json_get_text(out->facts, "limit"), "timeout") && !deadlock)
        deadlock = json_object_get(report, "vain_polling");
    if (deadlock)
        json_object_set(out->facts,
                        json_get_bool(deadlock, "may_end") ? "vain_polling" : "deadlock", deadlock);
    if (json_object_get(report, "findings"))
        json_object_set(out->facts, "findings", json_object_get(report, "findings"));
}

// Notes how far the launch got, so that a launcher's failure is not taken for the program's.
static void assess_launch(json_t *facts, bool uses_mpi) {
    bool clean = !json_object_get(facts, "limit"), all_started = true, all_initialized = true;
    bool failed_by_itself = false, in_init = false;
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(facts, "ranks"), number, rank) {
        const json_t *mpi = json_object_get(rank, "mpi");
        bool exited = json_object_get(rank, "status"),
             initialized = json_get_bool(mpi, "initialized");
        bool stuck = json_get_bool(mpi, "init_entered") && !initialized;
        clean = clean && exited && !json_get_integer(rank, "status");
        all_started = all_started && json_get_bool(rank, "started");
        all_initialized = all_initialized && initialized;
        in_init = in_init || stuck;
        failed_by_itself =
            failed_by_itself || (!stuck && (exited || json_object_get(rank, "signal")));
    }
    const char *limit = json_get_text(facts, "limit");
    bool unexplained = !failed_by_itself && (!limit || string_equal(limit, "timeout"));
    json_put_bool(facts, "clean", clean);
    if (clean || (uses_mpi && all_initialized))
        return;
    json_put_bool(facts, "failed_early", true);
    json_put_bool(facts, "launch_in_doubt", unexplained && (!all_started || (in_init && !limit)));
    json_put_bool(facts, "not_launched", unexplained && !all_started);
}

static bool has_a_killed_rank(const json_t *facts) {
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(facts, "ranks"), number, rank)
        if (json_get_integer(rank, "signal") == SIGKILL)
            return true;
    return false;
}

bool observe(Evidence *out, Box *box, const RunOrder *order, const SandboxOutcome *outcome,
             const Supervisor *supervisor, Error *error) {
    json_put_number(out->facts, "seconds", outcome->seconds);
    json_put_number(out->facts, "lost_seconds", outcome->lost_seconds);
    json_put_integer(out->facts, "peak_memory", (int64_t)outcome->peak_memory);
    box_record_limit(out, box, outcome);
    size_t room = box->limits.output;
    for (int rank = 0; rank < order->ranks; rank++)
        json_array_append_new(json_put_array(out->facts, "ranks"),
                              observe_rank(out, box, order, outcome, rank, &room));
    if (outcome->kill_in_doubt && !box_limit_hit(outcome) && has_a_killed_rank(out->facts))
        return fail(error,
                    "the machine ran out of memory and a rank was killed; run fewer jobs at once");
    if (supervisor->deadlock)
        add_probe_report(out, order, supervisor);
    assess_launch(out->facts, supervisor->deadlock != NULL);
    if (!observe_refusals(out->facts, box, order, error))
        return false;
    if (json_get_bool(out->facts, "failed_early"))
        evidence_attach(out, "launcher",
                        bytes_slice(buf_bytes(&outcome->errors), 0, KEPT_OF_LAUNCHER));
    observe_files(out, box, order);
    observe_count(out->facts, box, order);
    if (order->real_gpus)
        observe_spelling(out->facts, box);
    // A missing line only makes a message poorer, unless a rule depends on whose call it was.
    return locate_frames(out->facts, box, order->program, error) ||
           (!order->locates_calls || !json_get_bool(out->facts, "clean")) ||
           fail_within(error, "cannot trace the program's calls to their lines");
}
