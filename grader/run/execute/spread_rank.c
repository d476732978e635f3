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
} Keeper;

static void keeper_dispose(Keeper *keeper) {
    sandbox_dispose(&keeper->sandbox);
    arena_dispose(&keeper->arena);
}

static bool keeper_init(Keeper *out, const char *folder, Error *error) {
    const char *number = getenv("SLURM_PROCID");
    int64_t rank;
    *out = (Keeper){.folder = folder, .node = getenv("SLURMD_NODENAME"), .stop_at = INFINITY};
    if (!number || !out->node || !parse_integer(&rank, number))
        return fail_input(error, "this command is started by srun, for a run on several nodes");
    out->rank = (int)rank;
    return spread_read_brief(&out->brief, &out->arena, folder, error);
}

static const char *own_name(Keeper *keeper, const char *kind) {
    return arena_format(&keeper->arena, "%s-%d", kind, keeper->rank);
}

static const char *own_path(Keeper *keeper, const char *kind) {
    return path_join(&keeper->arena, keeper->folder, own_name(keeper, kind));
}

bool spread_hold_ticket(const char *folder, Error *error) {
    SCOPED(keeper_dispose) Keeper keeper = {0};
    SCOPED(buf_dispose) Buf ticket = {0};
    if (!keeper_init(&keeper, folder, error))
        return false;
    buf_add(&ticket, (Bytes){keeper.node, strlen(keeper.node) + 1});
    for (char **setting = environ; *setting; setting++)
        if (string_starts_with(*setting, "PMIX_"))
            buf_add(&ticket, (Bytes){*setting, strlen(*setting) + 1});
    if (!fs_write(own_path(&keeper, "ticket"), buf_bytes(&ticket), 0600, error))
        return false;
    while (spread_count(folder, "brief") && !spread_count(folder, "over"))
        clock_sleep(LOOK_INTERVAL);
    return true;
}

static bool await_all(const Keeper *keeper, const char *kind, Error *error) {
    double deadline = clock_seconds() + SPREAD_START_SECONDS;
    while (spread_count(keeper->folder, kind) < keeper->brief.ranks) {
        if (clock_seconds() > deadline || !spread_count(keeper->folder, "brief"))
            return fail(error, "the other ranks were not started");
        clock_sleep(PAUSE);
    }
    return true;
}

static bool take_ticket(Keeper *keeper, Error *error) {
    SCOPED(buf_dispose) Buf ticket = {0};
    Arena *arena = &keeper->arena;
    Strings *environment = &keeper->brief.command.environment;
    if (!await_all(keeper, "ticket-", error) ||
        !fs_read(&ticket, own_path(keeper, "ticket"), MIB, error))
        return false;
    const char *word = buf_text(&ticket), *end = word + ticket.size;
    if (!string_equal(word, keeper->node))
        return fail(error, "Slurm put rank %d on %s, and then on %s", keeper->rank, word,
                    keeper->node);
    for (word += strlen(word) + 1; word < end; word += strlen(word) + 1)
        spread_add_setting(environment, arena, word);
    strings_add(arena, environment,
                arena_format(arena, "%s=%d", keeper->brief.rank_variable, keeper->rank));
    return true;
}

static bool make_box(Keeper *keeper, Error *error) {
    const Brief *brief = &keeper->brief;
    if (!sandbox_new(&keeper->sandbox, &brief->policy, error))
        return false;
    Box box = {.sandbox = keeper->sandbox, .arena = &keeper->arena};
    return box_put_files(&box, "work", &brief->files, error) &&
           sandbox_put_file(keeper->sandbox, "probe/arguments", brief->arguments, false, error);
}

static int open_own_record(void *context, int rank) {
    Keeper *keeper = context;
    SCOPED(string_dispose) char *path = xformat("probe/rank-%d", rank);
    return rank == keeper->rank ? sandbox_open(keeper->sandbox, path) : -1;
}

static bool has_reached(Keeper *keeper, const char *stage) {
    ProbeSource source = {
        .ranks = keeper->brief.ranks, .open_record = open_own_record, .context = keeper};
    SCOPED(json_dispose) json_t *report = probe_report(&source, NULL);
    return json_get_bool(json_array_get(json_object_get(report, "ranks"), (size_t)keeper->rank),
                         stage);
}

static bool should_stop(Sandbox *sandbox, void *context) {
    Keeper *keeper = context;
    SCOPED(json_dispose) json_t *ending = read_rank_ending(sandbox, keeper->rank);
    double now = clock_seconds();
    if (!ending && now >= keeper->next_look) {
        keeper->next_look = now + LOOK_INTERVAL;
        if (spread_count(keeper->folder, "crashed"))
            keeper->stop_at = fmin(keeper->stop_at, now + GRACE_AFTER_CRASH);
        else if (spread_count(keeper->folder, "left") && has_reached(keeper, "init_entered"))
            keeper->stop_at = fmin(keeper->stop_at, now + GRACE_AFTER_EARLY_EXIT);
    }
    return ending || now >= keeper->stop_at;
}

// After a timeout the others are left to run into their own, so that each says where it was.
static bool tell_the_others(Keeper *keeper, const SandboxOutcome *outcome, Error *error) {
    SCOPED(json_dispose) json_t *ending = read_rank_ending(keeper->sandbox, keeper->rank);
    if (outcome->ending == SANDBOX_TIMEOUT)
        return true;
    if (!json_object_get(ending, "status"))
        return spread_signal(keeper->folder, "crashed", error);
    return has_reached(keeper, "finalized") || spread_signal(keeper->folder, "left", error);
}

// False if it is there but was left out, being larger than `*room`, or no regular file.
static bool add_file(Evidence *report, Keeper *keeper, const char *path, size_t *room,
                     bool may_cut) {
    SCOPED(buf_dispose) Buf content = {0};
    SandboxFileStatus status = sandbox_get(&content, keeper->sandbox, path, *room);
    if (status != SANDBOX_FILE_READ && (status != SANDBOX_FILE_CUT || !may_cut))
        return status == SANDBOX_FILE_ABSENT;
    json_t *paths = json_put_array(report->facts, "paths");
    evidence_attach(report, arena_format(&keeper->arena, "%zu", json_array_size(paths)),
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

static void add_files(Evidence *report, Keeper *keeper) {
    static const char *const records[] = {"", ".started", ".end", ".events"}, *const logs[] = {
                                                                                  "out", "err"};
    Arena *arena = &keeper->arena;
    const Brief *brief = &keeper->brief;
    // One byte more than the limit tells the head that it was exceeded.
    size_t room = brief->policy.output + 1, most = brief->files.count + MAX_OTHER_FILES;
    for (size_t i = 0; i < COUNT_OF(records); i++)
        add_file(report, keeper, arena_format(arena, "probe/rank-%d%s", keeper->rank, records[i]),
                 &(size_t){MAX_RECORD}, true);
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        add_file(report, keeper, arena_format(arena, "log/rank-%d.%s", keeper->rank, logs[i]),
                 &room, true);
    VEC_EACH (name, &brief->wanted_files) {
        room = brief->policy.output + 1;
        add_file(report, keeper, path_join(arena, "work", *name), &room, true);
    }
    Strings names = {0};
    sandbox_list(&names, arena, keeper->sandbox, "work", most);
    bool complete = names.count < most;
    room = ROOM_FOR_OTHER_FILES;
    VEC_EACH (name, &names)
        if (!is_given(brief, *name) && !strings_contain(&brief->wanted_files, *name))
            complete =
                add_file(report, keeper, path_join(arena, "work", *name), &room, false) && complete;
    json_put_bool(report->facts, "complete", complete);
}

static bool write_report(Keeper *keeper, const SandboxOutcome *outcome, Error *error) {
    SCOPED(evidence_dispose)
    Evidence report = {
        .facts = json_pack("{sisfsfsIsbsf}", "ending", (int)outcome->ending, "seconds",
                           outcome->seconds, "lost_seconds", outcome->lost_seconds, "peak_memory",
                           (json_int_t)outcome->peak_memory, "kill_in_doubt",
                           outcome->kill_in_doubt, "clock_offset", spread_clock_offset())};
    evidence_attach(&report, "output", buf_bytes(&outcome->output));
    evidence_attach(&report, "errors", buf_bytes(&outcome->errors));
    add_files(&report, keeper);
    const char *path = own_path(keeper, "report");
    SCOPED(fd_dispose) int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    return (fd >= 0 && evidence_write(fd, &report) && fdatasync(fd) == 0) ||
           fail_errno(error, "cannot write %s", path);
}

bool spread_keep_rank(const char *folder, Error *error) {
    SCOPED(keeper_dispose) Keeper keeper = {0};
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    // No rank's clock starts before all boxes stand.
    if (!keeper_init(&keeper, folder, error) || !make_box(&keeper, error) ||
        !take_ticket(&keeper, error) || !spread_signal(folder, own_name(&keeper, "ready"), error) ||
        !await_all(&keeper, "ready-", error))
        return false;
    SandboxCommand command = keeper.brief.command;
    command.watch = should_stop;
    command.watch_context = &keeper;
    return sandbox_run(&outcome, keeper.sandbox, &command, error) &&
           tell_the_others(&keeper, &outcome, error) && write_report(&keeper, &outcome, error);
}
