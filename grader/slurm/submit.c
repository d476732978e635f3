#include "slurm/campaign.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "slurm/edition.h"
#include "slurm/memo.h"
#include "slurm/parcel.h"
#include "store/records.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/random.h>

enum { NAME_LENGTH = 32 };

static bool is_waiting(const Unit *unit) {
    return !unit->settled && !unit->array;
}

static bool ask_cluster(Campaign *campaign, Error *error) {
    const SlurmSettings *settings = campaign->settings;
    SCOPED(buf_dispose) Buf configuration = {0};
    if (!tool_read_configuration(&configuration, settings->cluster, error))
        return false;
    VEC_EACH (shape, &campaign->shapes) {
        NodeSize node;
        if (!tool_node_size(&node, shape->partition, settings->cluster, error))
            return false;
        shape_fit(shape, settings, node);
    }
    campaign->array_limit = tool_array_limit(buf_bytes(&configuration));
    return campaign->array_limit ||
           fail_input(error, "this cluster has job arrays turned off (MaxArraySize = 0)");
}

// The job's name too, so it is plain enough for squeue --name.
static bool name_folder(const char **out, Campaign *campaign, Error *error) {
    char *task = arena_format(&campaign->arena, "%.*s", NAME_LENGTH, campaign->plan->task->name);
    uint64_t random;
    for (char *letter = task; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return fail_errno(error, "cannot name a job");
    *out = arena_format(&campaign->arena, "%s/" ARRAY_PREFIX "%s-%016" PRIx64, campaign->folder,
                        task, random);
    return true;
}

static bool start_order(Order *out, Campaign *campaign, size_t number, Error *error) {
    const Workshop *workshop = campaign->plan->workshop;
    const SlurmSettings *settings = campaign->settings;
    const Shape *shape = &campaign->shapes.items[number];
    *out = (Order){.task = campaign->plan->task->name,
                   .cluster = settings->cluster,
                   .edition = campaign->edition,
                   .masks = workshop->masks,
                   .unsandboxed = workshop->options.unsandboxed,
                   .no_shortcuts = workshop->options.no_shortcuts,
                   .has_modules = settings->modules.count || settings->setup.count,
                   .shape = number,
                   .runs = {shape->runs.items, shape->runs.count, shape->runs.capacity},
                   .nodes = shape->nodes,
                   .cores = shape->cores,
                   .memory = shape->memory};
    return name_folder(&out->folder, campaign, error) &&
           edition_of_pargrade(&out->program, error) &&
           records_secret(&out->secret, &campaign->arena, campaign->store, out->task, error);
}

// After a job that ran out of time or memory there are half as many, and at the last try one, so
// that the hand-in which is the cause takes no other with it.
static size_t chunk_size_for(const Unit *unit, const SlurmSettings *settings) {
    size_t size = (size_t)settings->hand_ins_per_task;
    if (!unit->crowded)
        return size;
    size >>= unit->losses;
    return size && unit->losses < settings->retries ? size : 1;
}

static void fill_chunks(Order *order, Campaign *campaign) {
    Chunk *chunk = NULL;
    size_t room = 0;
    VEC_EACH (unit, &campaign->units) {
        if (!is_waiting(*unit) || (*unit)->shape != order->shape)
            continue;
        size_t size = chunk_size_for(*unit, campaign->settings);
        room = size < room ? size : room;
        if (!chunk || chunk->count >= room) {
            if (order->chunks.count == campaign->array_limit)
                return;
            chunk = VEC_ADD(&campaign->arena, &order->chunks);
            room = size;
        }
        *VEC_ADD(&campaign->arena, chunk) = (*unit)->ordered;
    }
}

static bool write_known(Campaign *campaign, const Order *order, const OrderedUnit *unit,
                        Error *error) {
    SCOPED(evidence_dispose) Evidence parcel = evidence_new();
    SCOPED(string_dispose) char *path = xformat("%s/known/%s", order->folder, unit->key.hex);
    Digest common = memo_common_lineage(order->task, order->shape);
    return memo_pack(&parcel, campaign->store, &unit->lineage, &common, error) &&
           (!json_object_size(parcel.facts) || parcel_write(path, &parcel, false, error));
}

static bool make_array(Campaign *campaign, size_t shape, Error *error) {
    Arena *arena = &campaign->arena;
    Order order;
    if (!edition_freeze(edition_folder(arena, campaign->folder, campaign->edition.hex),
                        campaign->plan, &campaign->edition, error) ||
        !start_order(&order, campaign, shape, error) ||
        !fs_make_folders(path_join(arena, order.folder, "known"), 0777, error) ||
        !fs_make_folders(path_join(arena, order.folder, "results"), 0777, error))
        return false;
    fill_chunks(&order, campaign);
    VEC_EACH (chunk, &order.chunks)
        VEC_EACH (unit, chunk)
            if (!write_known(campaign, &order, unit, error))
                return false;
    const char *script = order_script(arena, order.folder, campaign->settings);
    return fs_write(path_join(arena, order.folder, "job.sh"), bytes_of(script), 0750, error) &&
           order_write(&order, error) && array_add(campaign, order.folder, &order);
}

static Strings sbatch_command(Arena *arena, const Campaign *campaign, const Array *array) {
    const SlurmSettings *settings = campaign->settings;
    const char *at_once =
        settings->max_running ? arena_format(arena, "%%%d", settings->max_running) : "";
    Strings words = {0};
    // With ALL of the little that sbatch is given. NONE would have the node log in as the user.
    strings_add_each(arena, &words, "sbatch", "--parsable", "--export=ALL", "--open-mode=append",
                     "--output=%a.log", arena_format(arena, "--job-name=%s", array->name),
                     arena_format(arena, "--chdir=%s", array->folder),
                     arena_format(arena, "--array=0-%zu%s", array->order.chunks.count - 1, at_once),
                     (char *)NULL);
    shape_add_options(&words, arena, &campaign->shapes.items[array->order.shape], settings);
    strings_add(arena, &words, path_join(arena, array->folder, "job.sh"));
    return words;
}

static bool skip_shape(Campaign *campaign, size_t number, Error *error) {
    Shape *shape = &campaign->shapes.items[number];
    shape->obstacle = arena_format(
        &campaign->arena, "the cluster has no place for a job of %s (%s)%s",
        shape_describe(&campaign->arena, shape), error_text(error),
        shape->gpus ? "; see \"gres\", \"gpu_partition\" and \"max_gpus\" in course.yaml" : "");
    slurm_say("%s", shape->obstacle);
    VEC_EACH (unit, &campaign->units)
        if ((*unit)->shape == number && is_waiting(*unit) && !unit_recall(campaign, *unit, error))
            return false;
    return store_commit(campaign->store, error);
}

static bool has_queued_arrays(const Campaign *campaign) {
    VEC_EACH (array, &campaign->arrays)
        if ((*array)->state == ARRAY_QUEUED)
            return true;
    return false;
}

static bool take_refusal(Campaign *campaign, Array *array, Error *error) {
    Refusal refusal = tool_refusal(error);
    if (refusal == REFUSAL_PASSING) {
        array->state = ARRAY_UNSURE;
        return campaign_endures(campaign, error);
    }
    if (refusal == REFUSAL_QUOTA && has_queued_arrays(campaign)) {
        campaign_say_once(campaign,
                          "the cluster takes no more jobs of yours; the rest follow as these end");
        return true;
    }
    array_close(campaign, array);
    if (refusal == REFUSAL_HARDWARE)
        return skip_shape(campaign, array->order.shape, error);
    if (refusal == REFUSAL_QUOTA && array->order.chunks.count > 1) {
        campaign->array_limit = array->order.chunks.count / 2;
        return true;
    }
    return fail_input(error, "%s\nsee \"slurm\" in course.yaml, and `pargrade doctor`",
                      error_text(error));
}

static bool send(Campaign *campaign, Array *array, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf answer = {0};
    Strings words = sbatch_command(&arena, campaign, array);
    if (!tool_run(&answer, &words, array->order.cluster, error))
        return take_refusal(campaign, array, error);
    campaign->silent_since = 0;
    campaign->progress.jobs++;
    array_note_answer(array, &campaign->arena, buf_bytes(&answer));
    size_t tasks = array->order.chunks.count, units = 0;
    VEC_EACH (chunk, &array->order.chunks)
        units += chunk->count;
    if (!fs_write(path_join(&arena, array->folder, "job"), buf_bytes(&answer), 0640, error))
        return false;
    slurm_say("Slurm job %s: %zu hand-in%s in %zu task%s of %s",
              array->job ? array->job : array->name, units, text_plural(units), tasks,
              text_plural(tasks),
              shape_describe(&arena, &campaign->shapes.items[array->order.shape]));
    return true;
}

// False in `*went` if the cluster takes no more for now.
static bool send_unsent(bool *went, Campaign *campaign, Error *error) {
    *went = true;
    for (size_t i = 0; *went && i < campaign->arrays.count; i++) {
        Array *array = campaign->arrays.items[i];
        if (array->state == ARRAY_UNSENT && !send(campaign, array, error))
            return false;
        *went = array->state == ARRAY_QUEUED || array->state == ARRAY_CLOSED;
    }
    return true;
}

static const Unit *first_waiting(const Campaign *campaign) {
    VEC_EACH (unit, &campaign->units)
        if (is_waiting(*unit))
            return *unit;
    return NULL;
}

bool campaign_submit(Campaign *campaign, Error *error) {
    for (bool went;;) {
        if (!send_unsent(&went, campaign, error))
            return false;
        const Unit *unit = first_waiting(campaign);
        if (!went || !unit)
            return true;
        if (!campaign->array_limit && !tools_are_installed(error))
            return false;
        if (!campaign->array_limit && !ask_cluster(campaign, error))
            return tool_refusal(error) == REFUSAL_PASSING && campaign_endures(campaign, error);
        if (!make_array(campaign, unit->shape, error))
            return false;
    }
}
