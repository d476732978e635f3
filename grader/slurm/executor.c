#include "slurm/slurm.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "slurm/campaign.h"
#include "slurm/edition.h"

#include <math.h>

// The pause between looks for results grows from the first of these to the second.
static const double SHORTEST_PAUSE = 0.1, LONGEST_PAUSE = 2, PAUSE_SHARE = 0.01;
enum { ITEMS_A_TURN = 200 };

static void campaign_dispose(Campaign *campaign) {
    VEC_EACH (unit, &campaign->units)
        json_decref((*unit)->hand_in->parts[(*unit)->shape]);
    VEC_EACH (array, &campaign->arrays)
        json_decref((*array)->taken);
    json_decref(campaign->unit_numbers);
    pool_dispose(&campaign->signals);
    fd_dispose(&campaign->lock);
    arena_dispose(&campaign->arena);
}

static bool pause_for(Campaign *campaign, double seconds, const ProgressSink *sink, Error *error) {
    if (!store_commit(campaign->store, error))
        return false;
    if (sink)
        sink->show(&campaign->progress, sink->context);
    PoolNews news = pool_wait(&campaign->signals, seconds);
    if (news.event != POOL_INTERRUPTED)
        return true;
    campaign->plan->workshop->interruption = news.signal;
    return fail_interrupted(error);
}

// Two calls must not take each other's jobs for abandoned ones.
static bool take_folder(Campaign *campaign, Error *error) {
    const char *path = path_join(&campaign->arena, campaign->folder, "lock");
    if (!fs_make_folders(campaign->folder, 0777, error))
        return false;
    LockOutcome outcome;
    while ((outcome = lock_try(&campaign->lock, path, error)) == LOCK_BUSY)
        if (!pause_for(campaign, SHORTEST_PAUSE, NULL, error))
            return false;
    return outcome == LOCK_TAKEN;
}

static bool list_the_work(Campaign *campaign, const ProgressSink *sink, Error *error) {
    for (size_t i = 0; i < campaign->batch->count; i++)
        if (!units_add_item(campaign, i, error) ||
            (i % ITEMS_A_TURN == 0 && !pause_for(campaign, 0, sink, error)))
            return false;
    for (size_t i = 0; i < campaign->units.count; i++)
        if (!unit_recall(campaign, campaign->units.items[i], error) ||
            (i % ITEMS_A_TURN == 0 && !pause_for(campaign, 0, sink, error)))
            return false;
    return store_commit(campaign->store, error);
}

static bool harvest(Campaign *campaign, Error *error) {
    VEC_EACH (array, &campaign->arrays) {
        SCOPED(error_dispose) Error ignored = {0};
        if ((*array)->state == ARRAY_CLOSED)
            continue;
        if (!array_harvest(campaign, *array, error))
            return false;
        if (!array_is_wanted(campaign, *array))
            array_retire(campaign, *array, &ignored);
    }
    return true;
}

// Results come as files. Slurm is asked only now and then, for the jobs that will bring none.
static bool see_it_through(Campaign *campaign, const ProgressSink *sink, Error *error) {
    double start = clock_seconds(), next_poll = 0;
    while (campaign->progress.done < campaign->progress.total) {
        if (clock_seconds() >= next_poll) {
            if (!campaign_follow(campaign, error) || !campaign_submit(campaign, error))
                return false;
            next_poll = clock_seconds() + campaign->settings->poll;
        }
        double pause =
            fmin(SHORTEST_PAUSE + PAUSE_SHARE * (clock_seconds() - start), LONGEST_PAUSE);
        if (!pause_for(campaign, pause, sink, error) || !harvest(campaign, error))
            return false;
    }
    return harvest(campaign, error);
}

static void tidy_up(Campaign *campaign) {
    SCOPED(error_dispose) Error ignored = {0};
    const char *frozen = edition_folder(&campaign->arena, campaign->folder, campaign->edition.hex);
    const char *discarded = arena_format(&campaign->arena, "%s.part", frozen);
    Digest now;
    // A half-removed copy must not pass for a whole one.
    if (rename(frozen, discarded) != 0)
        return;
    fs_remove_tree(discarded);
    if (!edition_digest(&now, campaign->plan, &ignored) || !digest_equal(&now, &campaign->edition))
        slurm_say("%s was edited meanwhile. All results are from the task as it was; grade again "
                  "to apply the edit",
                  campaign->plan->task->name);
}

bool executor_slurm(Plan *plan, const Batch *batch, const ProgressSink *sink, Error *error) {
    SCOPED(campaign_dispose)
    Campaign campaign = {.plan = plan,
                         .batch = batch,
                         .settings = &plan->workshop->course->slurm,
                         .store = &plan->workshop->stores[SCOPE_COURSE],
                         .lock = -1,
                         .unit_numbers = json_object(),
                         .progress.total = batch->count};
    campaign.folder =
        arena_format(&campaign.arena, "%s/slurm/%s", campaign.store->folder, plan->task->name);
    campaign.shapes = shapes_of(&campaign.arena, plan);
    pool_init(&campaign.signals);
    if (!take_folder(&campaign, error) || !edition_digest(&campaign.edition, plan, error) ||
        !list_the_work(&campaign, sink, error) || !arrays_adopt(&campaign, error) ||
        !see_it_through(&campaign, sink, error)) {
        campaign_leave(&campaign, plan->workshop->interruption);
        return false;
    }
    tidy_up(&campaign);
    if (sink)
        sink->show(&campaign.progress, sink->context);
    return store_commit(campaign.store, error);
}
