#include "execute/gpu_health.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/units.h"
#include "execute/job_sandbox.h"

#include <math.h>
#include <stdlib.h>

// A desktop keeps a card a little busy, and the driver's figure lags behind by up to a second.
enum { BUSY_PERCENT = 50, BUSY_READINGS = 6 };
static const double READING_INTERVAL = 0.5;
// The shares of a card's memory that others may hold: for a program that ran out of it, and for one
// that CUDA failed in some other way. The check's own context comes on top.
static const double SHARE_AFTER_SHORTAGE = 0.1, SHARE_AFTER_ERROR = 0.9;
#define CONTEXT_SIZE (768 * MIB)

typedef struct {
    bool went_wrong, timed_out;
    bool has_trouble;       // an error that a bad or full card would cause
    double least_shortage;  // the smallest allocation that was refused, in bytes
    const char *unobserved; // why the observer or one of NVIDIA's tools could not do its work
} RunProblems;

void gpus_add_devices(Strings *devices, const Site *site) {
    VEC_EACH (gpu, &site->gpus)
        VEC_EACH (device, &gpu->devices)
            if (!strings_contain(devices, *device))
                strings_add(site->arena, devices, *device);
}

bool gpus_have_devices(const Strings *devices, Error *error) {
    VEC_EACH (device, devices)
        if (!fs_exists(*device))
            return fail(error,
                        "%s is missing; `nvidia-modprobe -u -c 0`, or any CUDA program run outside "
                        "the sandbox, makes it",
                        *device);
    return true;
}

const char *gpus_uuid_list(const Site *site) {
    Buf list = {0};
    VEC_EACH (gpu, &site->gpus)
        buf_format(&list, "%s%s", list.size ? "," : "", gpu->uuid);
    return buf_finish(&list, site->arena);
}

static void read_event(RunProblems *problems, const json_t *event) {
    const char *kind = json_get_text(event, "event");
    if (string_equal(kind, "unobserved"))
        problems->unobserved = json_get_text(event, "text");
    // A framework does not say how much it was refused, or by which memory.
    if (json_get_bool(event, "out_of_memory"))
        problems->least_shortage = 0;
    problems->has_trouble = problems->has_trouble || string_equal(kind, "gpu_trouble") ||
                            json_get_bool(event, "out_of_memory");
    problems->went_wrong = problems->went_wrong || problems->has_trouble || problems->unobserved ||
                           string_equal(kind, "finding") || string_equal(kind, "warning");
    if (json_object_get(event, "megabytes"))
        problems->least_shortage =
            fmin(problems->least_shortage, json_get_number(event, "megabytes") * MIB);
}

static RunProblems problems_of(const json_t *facts) {
    RunProblems problems = {.went_wrong = !json_get_bool(facts, "clean"),
                            .timed_out = string_equal(json_get_text(facts, "limit"), "timeout"),
                            .least_shortage = INFINITY};
    size_t number, index;
    const json_t *rank, *event;
    json_array_foreach (json_object_get(facts, "ranks"), number, rank) {
        json_array_foreach (json_object_get(rank, "events"), index, event) {
            read_event(&problems, event);
        }
    }
    return problems;
}

static bool has_check(const RunOrder *order) {
    VEC_EACH (part, &order->parts)
        if (string_equal(part->name, "gpu"))
            return true;
    return false;
}

// In a box of its own, so that nothing that the program left behind can make it fail.
static bool run_check(Buf *report, const RunOrder *order, const Site *site, const char *setting,
                      Error *error) {
    Arena *arena = site->arena;
    Limits limits = tool_limits();
    SandboxPolicy policy = box_policy(site, order->toolchain, &limits, &order->parts);
    gpus_add_devices(&policy.devices, site);
    SCOPED(box_dispose) Box box = {0};
    if (!box_open(&box, site, order->toolchain, &limits, &policy, error))
        return false;
    *VEC_ADD(arena, &box.environment) =
        arena_format(arena, "CUDA_VISIBLE_DEVICES=%s", gpus_uuid_list(site));
    if (setting)
        strings_add(arena, &box.environment, setting);
    Strings words = {0}, argv = {0};
    strings_add_each(arena, &words, "{lent}/gpu/gpu-check",
                     arena_format(arena, "%zu", site->gpus.count), (char *)NULL);
    box_fill(&argv, &box, &words);
    return box_run_tool(report, &box, &argv, error) ||
           fail_within(error, "%s (%s) failed its health check", site->gpus.items[0].name,
                       gpus_uuid_list(site));
}

bool gpus_work_with_one_queue(const RunOrder *order, const Site *site, Error *error) {
    return !site->gpus.count || !has_check(order) ||
           run_check(NULL, order, site, "CUDA_DEVICE_MAX_CONNECTIONS=1", error);
}

static bool has_room(const char *report, const RunProblems *problems, const Site *site,
                     Error *error) {
    VEC_EACH (gpu, &site->gpus) {
        char *end;
        double free_bytes = strtod(report, &end), total = strtod(end, &end);
        report = end;
        // What no card of this kind could have given is the program's own affair.
        double share = problems->least_shortage < total ? SHARE_AFTER_SHORTAGE : SHARE_AFTER_ERROR;
        if (total - free_bytes > share * total + CONTEXT_SIZE)
            return fail(error,
                        "%s (%s) is filled by someone else: %s of %s are free; grade again when "
                        "the card is free",
                        gpu->name, gpu->uuid, format_size(site->arena, (size_t)free_bytes),
                        format_size(site->arena, (size_t)total));
    }
    return true;
}

bool gpus_are_idle(const Site *site, Error *error) {
    VEC_EACH (gpu, &site->gpus) {
        for (int reading = 1; gpu_utilization(site->arena, gpu) > BUSY_PERCENT; reading++) {
            if (reading == BUSY_READINGS)
                return fail(error,
                            "%s (%s) is kept busy by someone else; grade again when the card is "
                            "free",
                            gpu->name, gpu->uuid);
            clock_sleep(READING_INTERVAL);
        }
    }
    return true;
}

bool gpus_check_after_run(Evidence *run, const RunOrder *order, const Site *site, Error *error) {
    RunProblems problems = problems_of(run->facts);
    if (!problems.went_wrong || !has_check(order))
        return true;
    SCOPED(buf_dispose) Buf report = {0};
    if (site->patient)
        return run_check(&report, order, site, NULL, error) &&
               (!problems.has_trouble || has_room(buf_text(&report), &problems, site, error)) &&
               (!problems.timed_out || gpus_are_idle(site, error)) &&
               (!problems.unobserved ||
                fail(error, "the program cannot be observed on the GPU: %s", problems.unobserved));
    SCOPED(error_dispose) Error until_alone = {0};
    if (problems.has_trouble || problems.timed_out || problems.unobserved ||
        !run_check(&report, order, site, NULL, &until_alone))
        json_put_bool(run->facts, "contended", true);
    return true;
}
