// What stands beside one rank of a spread run, outside its box.
#include "execute/spread.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/raw_text.h"
#include "base/units.h"
#include "execute/spread_folder.h"

#include <fcntl.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static const double PAUSE = 0.02, LOOK_INTERVAL = 0.1;
// What a rank gets to finish what it is printing.
static const double GRACE_AFTER_CRASH = 0.05, GRACE_AFTER_EARLY_EXIT = 1;
enum { MAX_OTHER_FILES = 200 };
#define MAX_RECORD (16 * MIB)
#define ROOM_FOR_OTHER_FILES (256 * KIB)

typedef struct {
    Arena arena;
    const char *folder, *node;
    int rank;
    Brief brief;
    Sandbox *sandbox;
    double stop_at, next_look;
} RankRunner;

static void rank_runner_dispose(RankRunner *runner) {
    sandbox_dispose(&runner->sandbox);
    arena_dispose(&runner->arena);
}

static bool rank_runner_init(RankRunner *out, const char *folder, Error *error) {
    const char *number = getenv("SLURM_PROCID");
    int64_t rank;
    *out = (RankRunner){.folder = folder, .node = getenv("SLURMD_NODENAME"), .stop_at = INFINITY};
    if (!number || !out->node || !parse_integer(&rank, number))
        return fail_input(error, "this command is started by srun, for a run on several nodes");
    out->rank = (int)rank;
    return spread_read_brief(&out->brief, &out->arena, folder, error);
}

static const char *own_name(RankRunner *runner, const char *kind) {
    return arena_format(&runner->arena, "%s-%d", kind, runner->rank);
}

static const char *own_path(RankRunner *runner, const char *kind) {
    return path_join(&runner->arena, runner->folder, own_name(runner, kind));
}

bool spread_hold_ticket(const char *folder, Error *error) {
    SCOPED(rank_runner_dispose) RankRunner runner = {0};
    SCOPED(buf_dispose) Buf ticket = {0};
    if (!rank_runner_init(&runner, folder, error))
        return false;
    buf_add(&ticket, (Bytes){runner.node, strlen(runner.node) + 1});
    for (char **setting = environ; *setting; setting++)
        if (string_starts_with(*setting, "PMIX_"))
            buf_add(&ticket, (Bytes){*setting, strlen(*setting) + 1});
    if (!fs_write(own_path(&runner, "ticket"), buf_bytes(&ticket), 0600, error))
        return false;
    while (spread_count(folder, "brief") && !spread_count(folder, "over"))
        clock_sleep(LOOK_INTERVAL);
    return true;
}

static bool await_all(const RankRunner *runner, const char *kind, Error *error) {
    double deadline = clock_seconds() + SPREAD_START_SECONDS;
    while (spread_count(runner->folder, kind) < runner->brief.ranks) {
        if (clock_seconds() > deadline || !spread_count(runner->folder, "brief"))
            return fail(error, "the other ranks were not started");
        clock_sleep(PAUSE);
    }
    return true;
}

static bool take_ticket(RankRunner *runner, Error *error) {
    SCOPED(buf_dispose) Buf ticket = {0};
    Arena *arena = &runner->arena;
    Strings *environment = &runner->brief.command.environment;
    if (!await_all(runner, "ticket-", error) ||
        !fs_read(&ticket, own_path(runner, "ticket"), MIB, error))
        return false;
    const char *word = buf_text(&ticket), *end = word + ticket.size;
    if (!string_equal(word, runner->node))
        return fail(error, "Slurm put rank %d on %s, and then on %s", runner->rank, word,
                    runner->node);
    for (word += strlen(word) + 1; word < end; word += strlen(word) + 1)
        spread_add_setting(environment, arena, word);
    strings_add(arena, environment,
                arena_format(arena, "%s=%d", runner->brief.rank_variable, runner->rank));
    return true;
}

static bool make_box(RankRunner *runner, Error *error) {
    const Brief *brief = &runner->brief;
    if (!sandbox_new(&runner->sandbox, &brief->policy, error))
        return false;
    Box box = {.sandbox = runner->sandbox, .arena = &runner->arena};
    return box_put_files(&box, "work", &brief->files, error) &&
           sandbox_put_file(runner->sandbox, "probe/arguments", brief->arguments, false, error);
}

static int open_own_record(void *context, int rank) {
    RankRunner *runner = context;
    SCOPED(string_dispose) char *path = xformat("probe/rank-%d", rank);
    return rank == runner->rank ? sandbox_open(runner->sandbox, path) : -1;
}

static bool has_reached(RankRunner *runner, const char *stage) {
    ProbeSource source = {
        .ranks = runner->brief.ranks, .open_record = open_own_record, .context = runner};
    SCOPED(json_dispose) json_t *report = probe_report(&source, NULL);
    return json_get_bool(json_array_get(json_object_get(report, "ranks"), (size_t)runner->rank),
                         stage);
}

static bool should_stop(double *pause, Sandbox *sandbox, void *context) {
    (void)pause;
    RankRunner *runner = context;
    SCOPED(json_dispose) json_t *ending = read_rank_ending(sandbox, runner->rank);
    double now = clock_seconds();
    if (!ending && now >= runner->next_look) {
        runner->next_look = now + LOOK_INTERVAL;
        if (spread_count(runner->folder, "crashed"))
            runner->stop_at = fmin(runner->stop_at, now + GRACE_AFTER_CRASH);
        else if (spread_count(runner->folder, "left") && has_reached(runner, "init_entered"))
            runner->stop_at = fmin(runner->stop_at, now + GRACE_AFTER_EARLY_EXIT);
    }
    return ending || now >= runner->stop_at;
}

// After a timeout the others are left to run into their own, so that each says where it was.
static bool tell_the_others(RankRunner *runner, const SandboxOutcome *outcome, Error *error) {
    SCOPED(json_dispose) json_t *ending = read_rank_ending(runner->sandbox, runner->rank);
    if (outcome->ending == SANDBOX_TIMEOUT)
        return true;
    if (!json_object_get(ending, "status"))
        return spread_signal(runner->folder, "crashed", error);
    return has_reached(runner, "finalized") || spread_signal(runner->folder, "left", error);
}

// False if it is there but was left out, being larger than `*room`, or no regular file.
static bool add_file(Evidence *report, RankRunner *runner, const char *path, size_t *room,
                     bool may_cut) {
    SCOPED(buf_dispose) Buf content = {0};
    SandboxFileStatus status = sandbox_get(&content, runner->sandbox, path, *room);
    if (status != SANDBOX_FILE_READ && (status != SANDBOX_FILE_CUT || !may_cut))
        return status == SANDBOX_FILE_ABSENT;
    json_t *paths = json_put_array(report->facts, "paths");
    evidence_attach(report, arena_format(&runner->arena, "%zu", json_array_size(paths)),
                    buf_bytes(&content));
    json_array_append_new(paths, json_raw_text(path));
    *room -= content.size;
    return true;
}

static bool is_given(const Brief *brief, const char *name) {
    VEC_EACH (file, &brief->files)
        if (string_equal(file->name, name))
            return true;
    return false;
}

static void add_files(Evidence *report, RankRunner *runner) {
    static const char *const records[] = {"", ".started", ".end", ".events"}, *const logs[] = {
                                                                                  "out", "err"};
    Arena *arena = &runner->arena;
    const Brief *brief = &runner->brief;
    // One byte more than the limit tells the head that it was exceeded.
    size_t room = brief->policy.output + 1, most = brief->files.count + MAX_OTHER_FILES;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        add_file(report, runner, arena_format(arena, "probe/rank-%d%s", runner->rank, records[i]),
                 &(size_t){MAX_RECORD}, true);
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        add_file(report, runner, arena_format(arena, "log/rank-%d.%s", runner->rank, logs[i]),
                 &room, true);
    VEC_EACH (name, &brief->wanted_files) {
        room = brief->policy.output + 1;
        add_file(report, runner, path_join(arena, "work", *name), &room, true);
    }
    Strings names = {0};
    sandbox_list(&names, arena, runner->sandbox, "work", most);
    bool complete = names.count < most;
    room = ROOM_FOR_OTHER_FILES;
    VEC_EACH (name, &names)
        if (!is_given(brief, *name) && !strings_contain(&brief->wanted_files, *name))
            complete =
                add_file(report, runner, path_join(arena, "work", *name), &room, false) && complete;
    json_put_bool(report->facts, "complete", complete);
}

static bool write_report(RankRunner *runner, const SandboxOutcome *outcome, Error *error) {
    SCOPED(evidence_dispose)
    Evidence report = {
        .facts = json_pack("{sisfsfsIsbsf}", "ending", (int)outcome->ending, "seconds",
                           outcome->seconds, "lost_seconds", outcome->lost_seconds, "peak_memory",
                           (json_int_t)outcome->peak_memory, "kill_in_doubt",
                           outcome->kill_in_doubt, "clock_offset", spread_clock_offset())};
    evidence_attach(&report, "output", buf_bytes(&outcome->output));
    evidence_attach(&report, "errors", buf_bytes(&outcome->errors));
    add_files(&report, runner);
    const char *path = own_path(runner, "report");
    SCOPED(fd_dispose) int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (fd >= 0 && evidence_write(fd, &report) && fdatasync(fd) == 0) ||
           fail_errno(error, "cannot write %s", path);
}

bool spread_run_rank(const char *folder, Error *error) {
    SCOPED(rank_runner_dispose) RankRunner runner = {0};
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    // No rank's clock starts before all boxes stand.
    if (!rank_runner_init(&runner, folder, error) || !make_box(&runner, error) ||
        !take_ticket(&runner, error) || !spread_signal(folder, own_name(&runner, "ready"), error) ||
        !await_all(&runner, "ready-", error))
        return false;
    SandboxCommand command = runner.brief.command;
    command.is_timed = true;
    command.watch = should_stop;
    command.watch_context = &runner;
    return sandbox_run(&outcome, runner.sandbox, &command, error) &&
           tell_the_others(&runner, &outcome, error) && write_report(&runner, &outcome, error);
}
