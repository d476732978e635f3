#include "slurm/cluster_batch.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"
#include "slurm/evidence_file.h"
#include "slurm/frozen_task.h"
#include "slurm/memo.h"

Array *array_add(ClusterBatch *cluster_batch, const char *folder, const Order *order) {
    Arena *arena = &cluster_batch->arena;
    Array *array = arena_alloc(arena, sizeof *array);
    *array = (Array){.order = *order,
                     .folder = folder,
                     .name = path_name(folder),
                     .cluster = order->cluster,
                     .ended = arena_alloc(arena, order->chunks.count * sizeof(bool)),
                     .taken = json_object()};
    *VEC_ADD(arena, &cluster_batch->arrays) = array;
    VEC_EACH (chunk, &order->chunks) {
        VEC_EACH (ordered, chunk) {
            Unit *unit = unit_find_unsettled(cluster_batch, ordered->key.hex);
            if (unit)
                unit->array = array;
        }
    }
    return array;
}

static bool take_result(ClusterBatch *cluster_batch, Array *array, const char *path, Error *error) {
    SCOPED(evidence_dispose) Evidence evidence_file = {0};
    const char *key = path_name(path);
    // One that is damaged counts as absent, so its unit is graded again when the job has ended.
    if (!evidence_file_read(&evidence_file, path) ||
        !string_equal(json_get_text(evidence_file.facts, "unit"), key))
        return true;
    json_put_bool(array->taken, key, true);
    Unit *unit = unit_find_unsettled(cluster_batch, key);
    SCOPED(json_dispose) json_t *recorded = NULL;
    Digest digest, common = memo_common_lineage(array->order.task, array->order.shape);
    if (!unit && digest_parse(&digest, key) &&
        !memo_find_result(&recorded, cluster_batch->store, &digest, error))
        return false;
    // The first result stands, with its evidence.
    return recorded || (memo_record(cluster_batch->store, &evidence_file, &common, error) &&
                        (!unit || unit_settle_from_json(
                                      cluster_batch, unit,
                                      json_object_get(evidence_file.facts, "result"), error)));
}

bool array_harvest(ClusterBatch *cluster_batch, Array *array, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *results = path_join(&arena, array->folder, "results");
    Strings names = {0};
    // Unlike asking for a file by name, a listing is never answered from NFS's cache alone.
    fs_list(&names, &arena, results, &ignored);
    VEC_EACH (name, &names)
        if (!json_object_get(array->taken, *name) &&
            !take_result(cluster_batch, array, path_join(&arena, results, *name), error))
            return false;
    return store_commit(cluster_batch->store, error);
}

bool array_is_wanted(const ClusterBatch *cluster_batch, const Array *array) {
    VEC_EACH (chunk, &array->order.chunks) {
        VEC_EACH (ordered, chunk) {
            const Unit *unit = unit_find_unsettled(cluster_batch, ordered->key.hex);
            if (unit && unit->array == array)
                return true;
        }
    }
    return false;
}

// Only the accounting database can find a cluster by its name. Without one, there is no other.
static bool is_the_local_cluster(const char *cluster) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf configuration = {0};
    SCOPED(error_dispose) Error ignored = {0};
    if (!tool_read_configuration(&configuration, NULL, &ignored))
        return false;
    const char *storage = tool_setting(&arena, buf_bytes(&configuration), "AccountingStorageType");
    return !string_equal(storage, "accounting_storage/slurmdbd") ||
           string_equal(tool_setting(&arena, buf_bytes(&configuration), "ClusterName"), cluster);
}

bool array_call(Array *array, ArrayCall *call, void *context, Error *error) {
    if (call(context, array->cluster, error))
        return true;
    if (!array->cluster || !is_the_local_cluster(array->cluster))
        return false;
    array->cluster = NULL;
    return call(context, NULL, error);
}

static bool call_scancel(void *what, const char *cluster, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = {0};
    strings_add(&arena, &words, "scancel");
    strings_split(&arena, &words, what, " ");
    return tool_run(NULL, &words, cluster, error);
}

bool array_cancel(Array *array, const char *what, Error *error) {
    return array_call(array, call_scancel, (void *)what, error);
}

void array_close(ClusterBatch *cluster_batch, Array *array) {
    order_remove_with_folder(array->folder);
    array->state = ARRAY_CLOSED;
    VEC_EACH (unit, &cluster_batch->units)
        if ((*unit)->array == array)
            (*unit)->array = NULL;
}

static bool has_all_results(const Array *array) {
    size_t count = 0;
    VEC_EACH (chunk, &array->order.chunks)
        count += chunk->count;
    return json_object_size(array->taken) >= count;
}

bool array_retire(ClusterBatch *cluster_batch, Array *array, Error *error) {
    // Workers that have delivered everything are about to end well by themselves.
    const char *what = arena_format(&cluster_batch->arena, "--name=%s%s", array->name,
                                    has_all_results(array) ? " --state=PENDING" : "");
    bool cancelled = array->state == ARRAY_UNSENT || array_cancel(array, what, error);
    // Should one start after all, it finds no order and ends at once.
    array_close(cluster_batch, array);
    return cancelled;
}

void array_note_answer(Array *array, Arena *arena, Bytes answer) {
    // A site's own sbatch may say more, before or after the "123" or "123;cluster".
    for (Bytes line; bytes_next_line(&line, &answer);) {
        Strings fields = {0};
        int64_t number;
        strings_split(arena, &fields, arena_copy(arena, line.data, line.size), ";");
        if (!fields.count || fields.count > 2 || !parse_integer(&number, fields.items[0]))
            continue;
        array->job = fields.items[0];
        array->cluster = fields.count == 2 ? fields.items[1] : array->cluster;
    }
    array->state = ARRAY_QUEUED;
}

static bool adopt(ClusterBatch *cluster_batch, const char *folder, Error *error) {
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf answer = {0};
    Arena *arena = &cluster_batch->arena;
    Order order;
    if (!order_read(&order, arena, folder, &ignored)) {
        fs_remove_tree(folder);
        return true;
    }
    Array *array = array_add(cluster_batch, folder, &order);
    array->adopted = true;
    array->state = ARRAY_UNSURE;
    if (fs_read(&answer, path_join(arena, folder, "job"), MIB, &ignored))
        array_note_answer(array, arena, buf_bytes(&answer));
    if (!array_harvest(cluster_batch, array, error))
        return false;
    const char *called = array->job ? array->job : array->name;
    if (!string_equal(order.folder, folder)) {
        array_close(cluster_batch, array);
    } else if (array_is_wanted(cluster_batch, array)) {
        notify(cluster_batch->notices,
               "going on with Slurm job %s, which an earlier call submitted", called);
    } else {
        if (!has_all_results(array) &&
            !digest_equal(&order.frozen_task, &cluster_batch->frozen_task))
            notify(cluster_batch->notices, "cancelling Slurm job %s, as the task has changed since",
                   called);
        array_retire(cluster_batch, array, &ignored);
    }
    return true;
}

bool arrays_adopt(ClusterBatch *cluster_batch, Error *error) {
    Arena *arena = &cluster_batch->arena;
    const char *current =
        frozen_task_folder(arena, cluster_batch->folder, cluster_batch->frozen_task.hex);
    Strings names = {0};
    if (!fs_list(&names, arena, cluster_batch->folder, error))
        return false;
    VEC_EACH (name, &names)
        if (string_starts_with(*name, ARRAY_PREFIX) &&
            !adopt(cluster_batch, path_join(arena, cluster_batch->folder, *name), error))
            return false;
    VEC_EACH (name, &names)
        if (string_starts_with(*name, "course-") && !string_equal(*name, path_name(current)))
            fs_remove_tree(path_join(arena, cluster_batch->folder, *name));
    return true;
}
