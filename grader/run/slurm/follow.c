#include "slurm/cluster_batch.h"

#include "base/clock.h"
#include "base/path.h"
#include "base/units.h"

void cluster_batch_say_once(ClusterBatch *cluster_batch, const char *text) {
    if (strings_contain(&cluster_batch->said, text))
        return;
    strings_add(&cluster_batch->arena, &cluster_batch->said, text);
    notify(cluster_batch->notices, "%s", text);
}

bool cluster_batch_endures(ClusterBatch *cluster_batch, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const char *patience = format_duration(&arena, cluster_batch->settings->patience);
    if (!cluster_batch->silent_since) {
        cluster_batch->silent_since = clock_seconds();
        notify(cluster_batch->notices, "Slurm does not answer; trying for %s (%s)", patience,
               error_text(error));
    }
    return clock_seconds() - cluster_batch->silent_since < cluster_batch->settings->patience ||
           fail(error, "Slurm has not answered for %s (%s); grade again when it does", patience,
                error_text(error));
}

typedef struct {
    Arena *arena;
    Strings names;
    QueueEntries entries;
    bool is_read;
    const char *cluster; // that it was read from
} Listing;

static bool read_listing(void *context, const char *cluster, Error *error) {
    Listing *listing = context;
    if (listing->is_read &&
        (listing->cluster == cluster || string_equal(listing->cluster, cluster)))
        return true;
    listing->entries = (QueueEntries){0};
    listing->cluster = cluster;
    listing->is_read =
        tool_list_queue(&listing->entries, listing->arena, &listing->names, cluster, error);
    return listing->is_read;
}

static const char *describe_loss(Arena *arena, const ClusterBatch *cluster_batch,
                                 const Array *array, size_t index, const char *state) {
    return tool_describe_loss(
        arena, arena_format(arena, "%s_%zu", array->job ? array->job : array->name, index), state,
        arena_format(arena, "%s/%zu.log", array->folder, index),
        path_join(arena, cluster_batch->folder, "logs"));
}

static bool may_have_been_too_much(const char *state) {
    return !state || string_equal(state, "TIMEOUT") || string_equal(state, "OUT_OF_MEMORY");
}

// Frees the units that a job left undone. A job that got some done costs the others no try, so a
// short time limit only takes more rounds.
static bool end_chunk(ClusterBatch *cluster_batch, Array *array, size_t index, const char *state,
                      Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    const Chunk *chunk = &array->order.chunks.items[index];
    const char *loss = NULL;
    bool counts = !array->adopted;
    size_t again = 0;
    array->ended[index] = true;
    VEC_EACH (ordered, chunk)
        counts = counts && !json_object_get(array->taken, ordered->key.hex);
    VEC_EACH (ordered, chunk) {
        Unit *unit = unit_find_unsettled(cluster_batch, ordered->key.hex);
        if (!unit || unit->array != array)
            continue;
        loss = loss ? loss : describe_loss(&arena, cluster_batch, array, index, state);
        unit->array = NULL;
        unit->losses += counts;
        unit->crowded = unit->crowded || (counts && may_have_been_too_much(state));
        if (unit->losses <= cluster_batch->settings->retries)
            again++;
        else if (!unit_settle_as(cluster_batch, unit, VERDICT_INTERNAL_ERROR,
                                 arena_format(&arena,
                                              "no job on the cluster got through this hand-in in "
                                              "%d tr%s; grade again\n%s",
                                              unit->losses, unit->losses == 1 ? "y" : "ies", loss),
                                 error))
            return false;
    }
    if (loss)
        notify(cluster_batch->notices, "%s\n%s", loss,
               again ? "its hand-ins are submitted again"
                     : "its hand-ins are left without a score");
    return store_commit(cluster_batch->store, error);
}

static void remark_on_waiting(ClusterBatch *cluster_batch, Arena *arena, const QueueEntry *entry) {
    if (queue_entry_waits_for_long(entry))
        cluster_batch_say_once(
            cluster_batch,
            arena_format(arena,
                         "Slurm job %s may wait for long: %s; to change \"slurm\" in course.yaml, "
                         "press Ctrl-C and cancel it",
                         entry->job, entry->reason));
}

typedef struct {
    bool is_alive;
    const char *state; // NULL once Slurm has forgotten it
} Fate;

// False if Slurm knows nothing of the array.
static bool read_fates(Fate *fates, ClusterBatch *cluster_batch, Array *array,
                       const Listing *listing) {
    size_t count = array->order.chunks.count;
    bool known = false;
    VEC_EACH (entry, &listing->entries) {
        if (!string_equal(entry->name, array->name))
            continue;
        SCOPED(error_dispose) Error ignored = {0};
        known = true;
        array->job = array->job ? array->job : arena_strdup(&cluster_batch->arena, entry->job);
        bool given_up =
            queue_entry_is_stuck(entry) && entry->index >= 0 &&
            array_cancel(array, arena_format(listing->arena, "%s_%ld", entry->job, entry->index),
                         &ignored);
        remark_on_waiting(cluster_batch, listing->arena, entry);
        for (size_t i = entry->index < 0 ? 0 : (size_t)entry->index; i < count; i++) {
            fates[i].is_alive = fates[i].is_alive || !(given_up || queue_entry_has_ended(entry));
            fates[i].state = entry->index >= 0 || !fates[i].state ? entry->state : fates[i].state;
            if (entry->index >= 0)
                break;
        }
    }
    return known;
}

static bool follow_array(ClusterBatch *cluster_batch, Array *array, const Listing *listing,
                         Error *error) {
    size_t count = array->order.chunks.count;
    Fate *fates = arena_alloc(listing->arena, count * sizeof *fates);
    bool known = read_fates(fates, cluster_batch, array, listing), is_alive = false;
    // Only now, so that a job which is listed as ended has all of its results read.
    if (!array_harvest(cluster_batch, array, error))
        return false;
    if (array->state == ARRAY_UNSURE && !known) {
        array_close(cluster_batch, array);
        return true;
    }
    array->state = ARRAY_QUEUED;
    for (size_t i = 0; i < count; i++) {
        is_alive = is_alive || fates[i].is_alive;
        if (!fates[i].is_alive && !array->ended[i] &&
            !end_chunk(cluster_batch, array, i, fates[i].state, error))
            return false;
    }
    if (!is_alive)
        array_close(cluster_batch, array);
    return true;
}

static bool is_with_slurm(const Array *array) {
    return array->state == ARRAY_QUEUED || array->state == ARRAY_UNSURE;
}

bool cluster_batch_follow(ClusterBatch *cluster_batch, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Listing listing = {.arena = &arena};
    VEC_EACH (array, &cluster_batch->arrays)
        if (is_with_slurm(*array))
            strings_add(&arena, &listing.names, (*array)->name);
    VEC_EACH (array, &cluster_batch->arrays) {
        if (!is_with_slurm(*array))
            continue;
        // Whatever the cause, no answer never means that the jobs are gone.
        if (!array_call(*array, read_listing, &listing, error))
            return tools_are_installed(error) && cluster_batch_endures(cluster_batch, error);
        if ((*array)->state == ARRAY_QUEUED)
            cluster_batch->silent_since = 0;
        if (!follow_array(cluster_batch, *array, &listing, error))
            return false;
    }
    return true;
}
