#include "sandbox/meter.h"

#include "base/clock.h"
#include "sandbox/kernel.h"

#include <fcntl.h>
#include <math.h>
#include <signal.h>
#include <sys/wait.h>
#include <time.h>

#define OUT_OF_MEMORY                                                                              \
    "the machine ran out of memory while the program was within its limit; run fewer jobs at once"

static int64_t machine_oom_kills(void) {
    return kernel_read_field(AT_FDCWD, "/proc/vmstat", "oom_kill ");
}

static bool by_watchdog(const Meter *meter) {
    return meter->box->cgroup.limiter == LIMITER_WATCHDOG;
}

bool meter_doubts_kills(const Meter *meter) {
    return by_watchdog(meter) && machine_oom_kills() != meter->machine_oom_kills;
}

// Where the kernel holds the limits, a reading only ends early a command that has run into one.
static void plan_reading(Meter *meter, double now) {
    const double leisurely = 0.25;
    double due = by_watchdog(meter) ? meter->next_listing : now + leisurely;
    due = meter->box->areas_are_sized ? fmin(due, meter->next_contention) : now;
    meter->next_reading = fmax(due, now + SANDBOX_TICK);
}

Meter meter_start(Sandbox *box, double brief) {
    Meter meter = {.box = box, .contention = contention_start(box), .started = clock_seconds()};
    if (by_watchdog(&meter))
        meter.machine_oom_kills = machine_oom_kills();
    else
        meter.events = cgroup_begin(&box->cgroup);
    meter.brief_until = meter.started + brief;
    meter.next_contention = meter.started + fmax(brief, 0.1);
    plan_reading(&meter, meter.started);
    size_t present = box_area_use(box, AREA_WORK).bytes + box_area_use(box, AREA_PROBE).bytes;
    if (box->given > present)
        box->given = present;
    return meter;
}

void meter_dispose(Meter *meter) {
    contention_dispose(&meter->contention);
}

static void exceed(Meter *meter, SandboxEnding ending) {
    if (!meter->exceeded)
        meter->ending = ending;
    meter->exceeded = true;
}

static bool read_cgroup_events(Meter *meter, Error *error) {
    const Cgroup *cgroup = &meter->box->cgroup;
    CgroupEvents now = cgroup_events(cgroup);
    if (now.oom_kills > meter->events.oom_kills) {
        if (!cgroup_memory_was_full(cgroup, &meter->events))
            return fail(error, OUT_OF_MEMORY);
        meter->peak_memory = cgroup->memory_limit;
        exceed(meter, SANDBOX_MEMORY_LIMIT);
    }
    if (now.refused_forks > meter->events.refused_forks) {
        if (!cgroup_processes_were_full(cgroup))
            return fail(error, "the machine refused a new process while the program was within "
                               "its limit; run fewer jobs at once, or raise pids.max");
        exceed(meter, SANDBOX_PROCESS_LIMIT);
    }
    return true;
}

static void read_areas(Meter *meter, size_t printed, bool thorough) {
    const Sandbox *box = meter->box;
    size_t total = 0, output = box->policy.output;
    if (printed > output)
        exceed(meter, SANDBOX_OUTPUT_LIMIT);
    for (Area area = 0; area < AREA_COUNT; area++) {
        AreaUse use = box_area_use(box, area);
        total += use.bytes;
        if (use.bytes > area_limit(&box->policy, area) || use.entries > MAX_FILES)
            exceed(meter, area == AREA_LOG ? SANDBOX_OUTPUT_LIMIT : SANDBOX_DISK_LIMIT);
        if (area == AREA_LOG && !meter->exceeded && (thorough || printed + use.bytes > output) &&
            box_area_length(box, area) > output - printed)
            exceed(meter, SANDBOX_OUTPUT_LIMIT);
    }
    meter->file_bytes = total > box->given ? total - box->given : 0;
}

static size_t recount_memory(const Meter *meter) {
    SCOPED(process_list_dispose) ProcessList list = process_list_read(meter->box);
    return process_list_memory(&list, meter->box, meter->file_bytes, meter->box->policy.memory);
}

static void enforce_limits(Meter *meter, ProcessList *list) {
    const SandboxPolicy *policy = &meter->box->policy;
    // A listing is not one instant: processes that come and go during it can count twice. So an
    // excess has to show in two.
    if (list->tasks > policy->processes) {
        SCOPED(process_list_dispose) ProcessList again = process_list_read(meter->box);
        if (again.tasks > policy->processes)
            exceed(meter, SANDBOX_PROCESS_LIMIT);
    }
    meter->memory = process_list_memory(list, meter->box, meter->file_bytes, policy->memory);
    if (meter->memory > policy->memory)
        meter->memory = recount_memory(meter);
    if (meter->memory > policy->memory)
        exceed(meter, SANDBOX_MEMORY_LIMIT);
}

static double own_cpu_seconds(void) {
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// Readings grow rarer as a run ages, and keep to about 1% of a core, unless memory is running out.
static void plan_listing(Meter *meter, double now, double cost, size_t memory_before) {
    double pause = fmax(fmin((now - meter->started) / 10, 0.1), fmin(100 * cost, 0.25));
    bool is_rising_fast =
        meter->memory > memory_before &&
        4 * (meter->memory - memory_before) + meter->memory > meter->box->policy.memory;
    meter->next_listing = is_rising_fast ? now : now + pause;
}

static void read_processes(Meter *meter, double now, bool thorough) {
    double cpu_before = own_cpu_seconds();
    size_t memory_before = meter->memory;
    bool reads_contention = now >= (thorough ? meter->brief_until : meter->next_contention);
    SCOPED(process_list_dispose) ProcessList list = {0};
    if (reads_contention || by_watchdog(meter))
        list = process_list_read(meter->box);
    if (by_watchdog(meter))
        enforce_limits(meter, &list);
    else
        meter->memory = cgroup_memory_in_use(&meter->box->cgroup);
    if (meter->memory > meter->peak_memory)
        meter->peak_memory = meter->memory;
    if (reads_contention) {
        contention_update(&meter->contention, meter->box, &list);
        meter->next_contention = now + fmax(0.1, fmin((now - meter->started) / 10, 0.25));
    }
    plan_listing(meter, now, own_cpu_seconds() - cpu_before, memory_before);
}

bool meter_read(Meter *meter, size_t printed, bool thorough, Error *error) {
    if (!by_watchdog(meter) && !read_cgroup_events(meter, error))
        return false;
    read_areas(meter, printed, thorough);
    double now = clock_seconds();
    if (thorough || now >= fmin(meter->next_listing, meter->next_contention))
        read_processes(meter, now, thorough);
    plan_reading(meter, now);
    return true;
}

bool meter_trusts_end(const Meter *meter, int status, Error *error) {
    // Shells and mpirun pass a child's signal on as 128 + its number.
    bool killed =
        WIFSIGNALED(status) ? WTERMSIG(status) == SIGKILL : WEXITSTATUS(status) == 128 + SIGKILL;
    return !killed || !meter_doubts_kills(meter) || fail(error, OUT_OF_MEMORY);
}
