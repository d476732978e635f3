#include "slurm/cluster_batch.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "slurm/evidence_file.h"
#include "slurm/frozen_task.h"
#include "slurm/memo.h"

#include <ctype.h>
#include <inttypes.h>
#include <sys/random.h>

enum { NAME_LENGTH = 32 };

static bool is_waiting(const Unit *unit) {
    return !unit->settled && !unit->array;
}

static bool ask_cluster(ClusterBatch *cluster_batch, Error *error) {
    const SlurmSettings *settings = cluster_batch->settings;
    SCOPED(buf_dispose) Buf configuration = {0};
    if (!tool_read_configuration(&configuration, settings->cluster, error))
        return false;
    VEC_EACH (shape, &cluster_batch->shapes) {
        NodeSize node;
        if (!tool_node_size(&node, shape->partition, settings->cluster, error))
            return false;
        shape_fit(shape, settings, node);
    }
    cluster_batch->array_limit = tool_array_limit(buf_bytes(&configuration));
    return cluster_batch->array_limit ||
           fail_input(error, "this cluster has job arrays turned off (MaxArraySize = 0)");
}

// The job's name too, so it is plain enough for squeue --name.
static bool name_folder(const char **out, ClusterBatch *cluster_batch, Error *error) {
    char *task =
        arena_format(&cluster_batch->arena, "%.*s", NAME_LENGTH, cluster_batch->plan->task->name);
    uint64_t random;
    for (char *letter = task; *letter; letter++)
        *letter = isalnum((unsigned char)*letter) ? *letter : '-';
    if (getrandom(&random, sizeof random, 0) != sizeof random)
        return fail_errno(error, "cannot name a job");
    *out = arena_format(&cluster_batch->arena, "%s/" ARRAY_PREFIX "%s-%016" PRIx64,
                        cluster_batch->folder, task, random);
    return true;
}

static bool start_order(Order *out, ClusterBatch *cluster_batch, size_t number, Error *error) {
    const Shape *shape = &cluster_batch->shapes.items[number];
    if (!order_start(out, &cluster_batch->arena, cluster_batch->plan, &cluster_batch->frozen_task,
                     error))
        return false;
    out->shape = number;
    VEC_EACH (run, &shape->runs)
        *VEC_ADD(&cluster_batch->arena, &out->runs) = *run;
    out->nodes = shape->nodes;
    out->cores = shape->cores;
    out->memory = shape->memory;
    return name_folder(&out->folder, cluster_batch, error);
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

static void fill_chunks(Order *order, ClusterBatch *cluster_batch) {
    Chunk *chunk = NULL;
    size_t room = 0;
    VEC_EACH (unit, &cluster_batch->units) {
        if (!is_waiting(*unit) || (*unit)->shape != order->shape)
            continue;
        size_t size = chunk_size_for(*unit, cluster_batch->settings);
        room = size < room ? size : room;
        if (!chunk || chunk->count >= room) {
            if (order->chunks.count == cluster_batch->array_limit)
                return;
            chunk = VEC_ADD(&cluster_batch->arena, &order->chunks);
            room = size;
        }
        *VEC_ADD(&cluster_batch->arena, chunk) = (*unit)->ordered;
    }
}

static bool write_known(ClusterBatch *cluster_batch, const Order *order, const OrderedUnit *unit,
                        Error *error) {
    SCOPED(evidence_dispose) Evidence evidence_file = evidence_new();
    SCOPED(string_dispose) char *path = xformat("%s/known/%s", order->folder, unit->key.hex);
    Digest common = memo_common_lineage(order->task, order->shape);
    return memo_pack(&evidence_file, cluster_batch->store, &unit->lineage, &common, error) &&
           (!json_object_size(evidence_file.facts) ||
            evidence_file_write(path, &evidence_file, false, error));
}

static bool make_array(ClusterBatch *cluster_batch, size_t shape, Error *error) {
    Arena *arena = &cluster_batch->arena;
    Order order;
    if (!frozen_task_make(
            frozen_task_folder(arena, cluster_batch->folder, cluster_batch->frozen_task.hex),
            cluster_batch->plan, &cluster_batch->frozen_task, error) ||
        !start_order(&order, cluster_batch, shape, error) ||
        !fs_make_folders(path_join(arena, order.folder, "known"), 0777, error) ||
        !fs_make_folders(path_join(arena, order.folder, "results"), 0777, error))
        return false;
    fill_chunks(&order, cluster_batch);
    VEC_EACH (chunk, &order.chunks)
        VEC_EACH (unit, chunk)
            if (!write_known(cluster_batch, &order, unit, error))
                return false;
    const char *script = order_script(arena, order.folder, cluster_batch->settings);
    return fs_write(path_join(arena, order.folder, "job.sh"), bytes_of(script), 0750, error) &&
           order_write(&order, error) && array_add(cluster_batch, order.folder, &order);
}

static Strings sbatch_command(Arena *arena, const ClusterBatch *cluster_batch, const Array *array) {
    const SlurmSettings *settings = cluster_batch->settings;
    const char *at_once =
        settings->max_running ? arena_format(arena, "%%%d", settings->max_running) : "";
    Strings words = {0};
    // With ALL of the little that sbatch is given. NONE would have the node log in as the user.
    strings_add_each(arena, &words, "sbatch", "--parsable", "--export=ALL", "--open-mode=append",
                     "--output=%a.log", arena_format(arena, "--job-name=%s", array->name),
                     arena_format(arena, "--chdir=%s", array->folder),
                     arena_format(arena, "--array=0-%zu%s", array->order.chunks.count - 1, at_once),
                     (char *)NULL);
    shape_add_options(&words, arena, &cluster_batch->shapes.items[array->order.shape], settings);
    strings_add(arena, &words, path_join(arena, array->folder, "job.sh"));
    return words;
}

static bool skip_shape(ClusterBatch *cluster_batch, size_t number, Error *error) {
    Shape *shape = &cluster_batch->shapes.items[number];
    shape->obstacle = shape_has_no_place(&cluster_batch->arena, shape, error_text(error));
    notify(cluster_batch->notices, "%s", shape->obstacle);
    VEC_EACH (unit, &cluster_batch->units)
        if ((*unit)->shape == number && is_waiting(*unit) &&
            !unit_recall(cluster_batch, *unit, error))
            return false;
    return store_commit(cluster_batch->store, error);
}

static bool has_queued_arrays(const ClusterBatch *cluster_batch) {
    VEC_EACH (array, &cluster_batch->arrays)
        if ((*array)->state == ARRAY_QUEUED)
            return true;
    return false;
}

static bool take_refusal(ClusterBatch *cluster_batch, Array *array, Error *error) {
    Refusal refusal = tool_refusal(error);
    if (refusal == REFUSAL_PASSING) {
        array->state = ARRAY_UNSURE;
        return cluster_batch_endures(cluster_batch, error);
    }
    if (refusal == REFUSAL_QUOTA && has_queued_arrays(cluster_batch)) {
        cluster_batch_say_once(
            cluster_batch, "the cluster takes no more jobs of yours; the rest follow as these end");
        return true;
    }
    array_close(cluster_batch, array);
    if (refusal == REFUSAL_HARDWARE)
        return skip_shape(cluster_batch, array->order.shape, error);
    if (refusal == REFUSAL_QUOTA && array->order.chunks.count > 1) {
        cluster_batch->array_limit = array->order.chunks.count / 2;
        return true;
    }
    return fail_input(error, "%s\nsee \"slurm\" in course.yaml, and `pargrade doctor`",
                      error_text(error));
}

static bool send(ClusterBatch *cluster_batch, Array *array, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf answer = {0};
    Strings words = sbatch_command(&arena, cluster_batch, array);
    if (!tool_run(&answer, &words, array->order.cluster, error))
        return take_refusal(cluster_batch, array, error);
    cluster_batch->silent_since = 0;
    cluster_batch->progress.jobs++;
    array_note_answer(array, &cluster_batch->arena, buf_bytes(&answer));
    size_t tasks = array->order.chunks.count, units = 0;
    VEC_EACH (chunk, &array->order.chunks)
        units += chunk->count;
    if (!fs_write(path_join(&arena, array->folder, "job"), buf_bytes(&answer), 0640, error))
        return false;
    notify(cluster_batch->notices, "Slurm job %s: %zu hand-in%s in %zu task%s of %s",
           array->job ? array->job : array->name, units, text_plural(units), tasks,
           text_plural(tasks),
           shape_describe(&arena, &cluster_batch->shapes.items[array->order.shape]));
    return true;
}

// False in `*went` if the cluster takes no more for now.
static bool send_unsent(bool *went, ClusterBatch *cluster_batch, Error *error) {
    *went = true;
    for (size_t i = 0; *went && i < cluster_batch->arrays.count; i++) {
        Array *array = cluster_batch->arrays.items[i];
        if (array->state == ARRAY_UNSENT && !send(cluster_batch, array, error))
            return false;
        *went = array->state == ARRAY_QUEUED || array->state == ARRAY_CLOSED;
    }
    return true;
}

static const Unit *first_waiting(const ClusterBatch *cluster_batch) {
    VEC_EACH (unit, &cluster_batch->units)
        if (is_waiting(*unit))
            return *unit;
    return NULL;
}

bool cluster_batch_submit(ClusterBatch *cluster_batch, Error *error) {
    for (bool went;;) {
        if (!send_unsent(&went, cluster_batch, error))
            return false;
        const Unit *unit = first_waiting(cluster_batch);
        if (!went || !unit)
            return true;
        if (!cluster_batch->array_limit && !tools_are_installed(error))
            return false;
        if (!cluster_batch->array_limit && !ask_cluster(cluster_batch, error))
            return tool_refusal(error) == REFUSAL_PASSING &&
                   cluster_batch_endures(cluster_batch, error);
        if (!make_array(cluster_batch, unit->shape, error))
            return false;
    }
}
