#include "execute/run_shortcuts.h"

#include "base/fs.h"
#include "base/path.h"
#include "execute/gpu_health.h"
#include "execute/job_sandbox.h"

enum { RANKS = 2, SECONDS = 15 };

static Limits trial_limits(void) {
    Limits limits = tool_limits();
    limits.timeout = SECONDS;
    return limits;
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    (void)out;
    RunOrder order = run_order_for_empty_program(context);
    order.ranks = toolchain_has(order.toolchain, "mpi") ? RANKS : 1;
    order.threads = 1;
    order.limits = trial_limits();
    SCOPED(evidence_dispose) Evidence trial = evidence_new();
    return run_once(&trial, &order, site, &(Cores){0}, error) &&
           (json_get_bool(trial.facts, "clean") ||
            fail(error, "an empty program does not run with the short cuts")) &&
           gpus_work_with_one_queue(&order, site, error) &&
           fs_write(path_join(site->arena, site->artifacts, "works"), bytes_of(""), 0644, error);
}

Job run_shortcuts_job(const RunOrder *order) {
    Limits limits = trial_limits();
    Hasher key = box_key("launch", order->toolchain, &limits, &order->parts);
    hasher_add_text(&key, order->inside_programs.hex);
    return (Job){.key = hasher_finish(&key),
                 .perform = perform,
                 .order = order,
                 .threads = RANKS,
                 .memory = limits.memory,
                 .gpus = order->real_gpus,
                 .ranks_per_gpu = 1};
}
