#include "slurm/tools.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TOOL_TIMEOUT = 90, USUAL_ARRAY_LIMIT = 1001, QUOTED_BYTES = 600 };
#define MAX_LOG (16 * MIB)

#define SIGNS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool shows(const char *text, const char *const *signs) {
    for (; *signs; signs++)
        if (strcasestr(text, *signs))
            return true;
    return false;
}

// This also keeps out SQUEUE_PARTITION and its kin, which would make a job look gone.
static Strings tool_environment(Arena *arena) {
    static const char *const names[] = {"PATH",
                                        "LD_LIBRARY_PATH",
                                        "HOME",
                                        "USER",
                                        "LOGNAME",
                                        "SLURM_CONF",
                                        "SLURM_CONF_SERVER",
                                        "SLURM_CLUSTERS",
                                        "KRB5CCNAME",
                                        "MODULEPATH",
                                        "SBATCH_ACCOUNT",
                                        "SBATCH_QOS",
                                        "PARGRADE_LIMITER",
                                        "PARGRADE_FRAMEWORKS"};
    Strings environment = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (getenv(names[i]))
            *VEC_ADD(arena, &environment) =
                arena_format(arena, "%s=%s", names[i], getenv(names[i]));
    strings_add(arena, &environment, "LC_ALL=C");
    return environment;
}

bool tool_run(Buf *out, const Strings *words, const char *cluster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf unwanted = {0};
    Strings argv = {0}, environment = tool_environment(&arena);
    VEC_EACH (word, words) {
        strings_add(&arena, &argv, *word);
        if (cluster && word == words->items)
            *VEC_ADD(&arena, &argv) = arena_format(&arena, "--clusters=%s", cluster);
    }
    return process_capture(out ? out : &unwanted, argv.items, environment.items, TOOL_TIMEOUT,
                           error);
}

bool tools_are_installed(Error *error) {
    static const char *const tools[] = {"sbatch", "squeue", "scancel", "scontrol", "sinfo"};
    SCOPED(arena_dispose) Arena arena = {0};
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        if (!path_find_program(&arena, tools[i], NULL))
            return fail_input(error,
                              "%s is not on PATH; grade on the cluster's login node, or on this "
                              "machine with --executor local",
                              tools[i]);
    return true;
}

Refusal tool_refusal(const Error *error) {
    const char *text = error_text(error);
    if (shows(text, SIGNS("MaxSubmit", "GrpSubmit")))
        return REFUSAL_QUOTA;
    if (shows(text, SIGNS("Unable to contact", "timed out", "Zero Bytes", "temporarily",
                          "Connection re", "gave no answer", "standby", "Communication",
                          "Transport endpoint", "backup controller")))
        return REFUSAL_PASSING;
    if (shows(text, SIGNS("node configuration is not available", "Invalid generic resource",
                          "Node count specification invalid", "More processors requested")))
        return REFUSAL_HARDWARE;
    return REFUSAL_FINAL;
}

bool tool_read_configuration(Buf *out, const char *cluster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = {0};
    strings_add_each(&arena, &words, "scontrol", "show", "config", (char *)NULL);
    return tool_run(out, &words, cluster, error);
}

static Strings fields_of(Arena *arena, Bytes line, const char *separators) {
    Strings fields = {0};
    strings_split(arena, &fields, arena_copy(arena, line.data, line.size), separators);
    return fields;
}

const char *tool_setting(Arena *arena, Bytes configuration, const char *name) {
    for (Bytes line; bytes_next_line(&line, &configuration);) {
        Strings fields = bytes_start_with(line, name) ? fields_of(arena, line, " ") : (Strings){0};
        if (fields.count > 2 && string_equal(fields.items[0], name))
            return fields.items[2];
    }
    return NULL;
}

size_t tool_array_limit(Bytes configuration) {
    static const char label[] = "max_array_tasks=";
    SCOPED(arena_dispose) Arena arena = {0};
    const char *size = tool_setting(&arena, configuration, "MaxArraySize");
    const char *more = tool_setting(&arena, configuration, "SchedulerParameters");
    const char *tasks = more ? strstr(more, label) : NULL;
    size_t limit = size ? strtoul(size, NULL, 10) : USUAL_ARRAY_LIMIT;
    size_t other = tasks ? strtoul(tasks + strlen(label), NULL, 10) : 0;
    return other && other < limit ? other : limit;
}

// A line of "partition CPUs megabytes sockets cores-of-each"; the default partition ends in *.
static void add_node_kind(NodeSize *out, const Strings *fields, const char *partition) {
    int64_t cores, megabytes, sockets, each;
    if (fields->count != 5 || (!partition && !string_ends_with(fields->items[0], "*")) ||
        !parse_integer(&cores, fields->items[1]) || !parse_integer(&megabytes, fields->items[2]) ||
        !parse_integer(&sockets, fields->items[3]) || !parse_integer(&each, fields->items[4]))
        return;
    out->cores = cores > out->cores ? (int)cores : out->cores;
    int physical = (int)(sockets * each < cores ? sockets * each : cores);
    out->physical_cores = physical > out->physical_cores ? physical : out->physical_cores;
    // 1 is what a node has when slurm.conf does not say.
    if (megabytes > 1 && (size_t)megabytes * MIB > out->memory)
        out->memory = (size_t)megabytes * MIB;
}

bool tool_node_size(NodeSize *out, const char *partition, const char *cluster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf listing = {0};
    Strings words = {0};
    *out = (NodeSize){0};
    strings_add_each(&arena, &words, "sinfo", "--noheader", "--exact", "--format=%P %c %m %X %Y",
                     partition ? arena_format(&arena, "--partition=%s", partition) : "--all",
                     (char *)NULL);
    if (!tool_run(&listing, &words, cluster, error))
        return false;
    for (Bytes line, rest = buf_bytes(&listing); bytes_next_line(&line, &rest);) {
        Strings fields = fields_of(&arena, line, " ");
        add_node_kind(out, &fields, partition);
    }
    return true;
}

// "days-hours:minutes:seconds", without the leading fields that are 0; or a word, as UNLIMITED.
static double seconds_of(Arena *arena, const char *text) {
    static const double units[] = {1, 60, 3600, 86400};
    Strings fields = fields_of(arena, bytes_of(text), "-:");
    double seconds = 0;
    for (size_t i = 0; i < fields.count && i < COUNT_OF(units); i++) {
        int64_t count;
        if (!parse_integer(&count, fields.items[fields.count - 1 - i]))
            return INFINITY;
        seconds += (double)count * units[i];
    }
    return seconds;
}

bool tool_list_queue(QueueEntries *out, Arena *arena, const Strings *names, const char *cluster,
                     Error *error) {
    SCOPED(buf_dispose) Buf listing = {0};
    Buf filter = {0};
    Strings words = {0};
    buf_add_text(&filter, "--name=");
    strings_join(&filter, names, ",");
    strings_add_each(arena, &words, "squeue", "--noheader", "--all", "--array", "--states=all",
                     "--format=%j|%F|%K|%T|%l|%L|%r", buf_finish(&filter, arena), (char *)NULL);
    if (!tool_run(&listing, &words, cluster, error))
        return false;
    for (Bytes line, rest = buf_bytes(&listing); bytes_next_line(&line, &rest);) {
        Strings fields = fields_of(arena, line, "|");
        int64_t index;
        if (fields.count >= 6)
            *VEC_ADD(arena, out) =
                (QueueEntry){.name = fields.items[0],
                             .job = fields.items[1],
                             .index = parse_integer(&index, fields.items[2]) ? (long)index : -1,
                             .state = fields.items[3],
                             .limit = seconds_of(arena, fields.items[4]),
                             .left = seconds_of(arena, fields.items[5]),
                             .reason = fields.count > 6 ? fields.items[6] : ""};
    }
    return true;
}

// A state that a later Slurm adds counts as under way.
bool queue_entry_has_ended(const QueueEntry *entry) {
    return shows(entry->state, SIGNS("COMPLETED", "CANCELLED", "FAILED", "TIMEOUT", "NODE_FAIL",
                                     "BOOT_FAIL", "DEADLINE", "OUT_OF_MEMORY", "PREEMPTED"));
}

bool queue_entry_is_stuck(const QueueEntry *entry) {
    return string_equal(entry->state, "SPECIAL_EXIT") ||
           (!queue_entry_has_ended(entry) &&
            shows(entry->reason, SIGNS("requeued held", "requeued_held", "JobHoldMaxRequeue")));
}

bool queue_entry_waits_for_long(const QueueEntry *entry) {
    static const char *const starts[] = {"Partition",     "JobHeld",        "ReqNodeNotAvail",
                                         "Invalid",       "BadConstraints", "DependencyNever",
                                         "Nodes required"};
    bool lasts = strstr(entry->reason, "PerJob") != NULL;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        lasts = lasts || string_starts_with(entry->reason, starts[i]);
    return lasts && string_equal(entry->state, "PENDING");
}

Shortage queue_entry_shortage(const QueueEntry *entry) {
    if (shows(entry->reason, SIGNS("PerUser", "PerAccount", "AssocMaxJobs", "AssocGrp")))
        return SHORT_OF_JOBS;
    return string_equal(entry->reason, "Resources") ? SHORT_OF_NODES : SHORT_OF_PRIORITY;
}

const char *tool_describe_loss(Arena *arena, const char *job, const char *state,
                               const char *log_path, const char *logs) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf log = {0};
    Buf text = {0};
    buf_format(&text, "Slurm job %s ended early%s%s", job, state ? " as " : "", state ? state : "");
    if (!fs_read(&log, log_path, MAX_LOG, &ignored) && string_equal(state, "FAILED"))
        buf_add_text(&text, "; it left no log, so its node may not see the course's folder");
    Bytes said = bytes_trim(buf_bytes(&log));
    if (said.size) {
        fs_write(arena_format(arena, "%s/%s.log", logs, job), buf_bytes(&log), 0640, &ignored);
        buf_add_text(&text, ":\n");
        text_escape(
            &text,
            bytes_slice(said, said.size > QUOTED_BYTES ? said.size - QUOTED_BYTES : 0, said.size),
            QUOTED_BYTES);
    }
    return buf_finish(&text, arena);
}
