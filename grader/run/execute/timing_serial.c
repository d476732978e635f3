#include "execute/timing.h"
#include "execute/timing_series.h"
#include "toolchain/processor.h"

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    const RunOrder *order = context;
    Series serial = series_of(*order), launch = series_of(run_order_for_empty_program(order));
    for (Rounds rounds = rounds_start(); rounds_go_on(&rounds, series_is_stable(&serial));
         rounds.done++) {
        SCOPED(evidence_dispose) Evidence run = evidence_new();
        SCOPED(evidence_dispose) Evidence empty = evidence_new();
        if (!series_launch(&run, &serial, site, error) ||
            !series_launch(&empty, &launch, site, error))
            return false;
        if (!json_get_bool(empty.facts, "clean"))
            return fail(error, "the launcher failed while it was timed; see `pargrade doctor`");
        if (!timing_ended_as(&run, NULL)) {
            timing_keep(out, &run);
            return true;
        }
        series_add(&launch, &empty);
        if (series_add(&serial, &run))
            timing_keep(out, &run);
    }
    json_object_set_new(out->facts, "timing",
                        json_pack("{sf}", "seconds", serial.best - launch.best));
    return series_check_quiet(&serial, error);
}

Job timing_serial_job(const RunOrder *order) {
    Job job = run_job(order);
    Hasher key = hasher_start();
    hasher_add_text(&key, "serial timing");
    hasher_add_text(&key, job.key.hex);
    hasher_add_processor(&key, THIS_PROCESSOR);
    job.key = hasher_finish(&key);
    job.perform = perform;
    job.needs_machine_alone = true;
    return job;
}
