#include "slurm/order.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/raw_text.h"
#include "base/units.h"
#include "slurm/frozen_task.h"
#include "store/records.h"

#define ORDER_FILE "order.json"
#define MAX_ORDER (256 * MIB)

bool order_start(Order *out, Arena *arena, const Plan *plan, const Digest *frozen_task,
                 Error *error) {
    Runner *runner = plan->runner;
    const SlurmSettings *settings = &runner->course->slurm;
    *out = (Order){.task = plan->task->name,
                   .cluster = settings->cluster,
                   .frozen_task = *frozen_task,
                   .masks = runner->masks,
                   .footprints = plan->task->course->footprints,
                   .unsandboxed = runner->options.unsandboxed,
                   .no_shortcuts = runner->options.no_shortcuts,
                   .has_modules = settings->modules.count || settings->setup.count};
    return digest_of_pargrade(&out->program, error) &&
           records_secret(&out->secret, arena, &runner->stores[SCOPE_COURSE], out->task, error);
}

static json_t *json_of_chunk(const Chunk *chunk) {
    json_t *units = json_array();
    VEC_EACH (unit, chunk)
        json_array_append_new(units,
                              json_pack("{ssssssso}", "key", unit->key.hex, "lineage",
                                        unit->lineage.hex, "snapshot", unit->hand_in.snapshot.hex,
                                        "within", json_raw_text(unit->hand_in.within)));
    return units;
}

json_t *order_to_json(const Order *order) {
    json_t *root =
        json_pack("{sososssosssssosbsbsbsIsisisI}", "folder", json_raw_text(order->folder), "task",
                  json_raw_text(order->task), "secret", order->secret, "cluster",
                  json_raw_text(order->cluster), "edition", order->frozen_task.hex, "program",
                  order->program.hex, "masks", json_raw_texts(&order->masks), "unsandboxed",
                  order->unsandboxed, "no_shortcuts", order->no_shortcuts, "has_modules",
                  order->has_modules, "shape", (json_int_t)order->shape, "nodes", order->nodes,
                  "cores", order->cores, "memory", (json_int_t)order->memory);
    json_object_set_new(root, "footprints", footprints_to_json(&order->footprints));
    VEC_EACH (run, &order->runs)
        json_array_append_new(json_put_array(root, "runs"), json_integer((json_int_t)*run));
    VEC_EACH (chunk, &order->chunks)
        json_array_append_new(json_put_array(root, "chunks"), json_of_chunk(chunk));
    return root;
}

bool order_write(const Order *order, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(json_dispose) json_t *root = order_to_json(order);
    json_write(&text, root, JSON_COMPACT);
    return fs_write(path_join(&arena, order->folder, ORDER_FILE), buf_bytes(&text), 0640, error);
}

static bool read_chunk(Chunk *out, Arena *arena, const json_t *units) {
    size_t index;
    const json_t *entry;
    json_array_foreach (units, index, entry) {
        OrderedUnit *unit = VEC_ADD(arena, out);
        unit->hand_in.within = json_to_raw_text(arena, json_object_get(entry, "within"));
        if (!digest_parse(&unit->key, json_get_text(entry, "key")) ||
            !digest_parse(&unit->lineage, json_get_text(entry, "lineage")) ||
            !digest_parse(&unit->hand_in.snapshot, json_get_text(entry, "snapshot")))
            return false;
    }
    return true;
}

bool order_from_json(Order *out, Arena *arena, const json_t *root) {
    *out = (Order){.folder = json_to_raw_text(arena, json_object_get(root, "folder")),
                   .task = json_to_raw_text(arena, json_object_get(root, "task")),
                   .secret = json_to_raw_text(arena, json_object_get(root, "secret")),
                   .cluster = json_to_raw_text(arena, json_object_get(root, "cluster")),
                   .masks = json_to_raw_texts(arena, json_object_get(root, "masks")),
                   .unsandboxed = json_get_bool(root, "unsandboxed"),
                   .no_shortcuts = json_get_bool(root, "no_shortcuts"),
                   .has_modules = json_get_bool(root, "has_modules"),
                   .shape = (size_t)json_get_integer(root, "shape"),
                   .nodes = (int)json_get_integer(root, "nodes"),
                   .cores = (int)json_get_integer(root, "cores"),
                   .memory = (size_t)json_get_integer(root, "memory")};
    out->footprints = footprints_from_json(arena, json_object_get(root, "footprints"));
    size_t index;
    const json_t *item;
    json_array_foreach (json_object_get(root, "runs"), index, item)
        *VEC_ADD(arena, &out->runs) = (size_t)json_integer_value(item);
    json_array_foreach (json_object_get(root, "chunks"), index, item)
        if (!read_chunk(VEC_ADD(arena, &out->chunks), arena, item))
            return false;
    return out->folder && out->task && out->secret && out->chunks.count &&
           digest_parse(&out->frozen_task, json_get_text(root, "edition")) &&
           digest_parse(&out->program, json_get_text(root, "program"));
}

bool order_read(Order *out, Arena *arena, const char *folder, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = path_join(arena, folder, ORDER_FILE);
    if (!fs_read(&text, path, MAX_ORDER, error))
        return false;
    SCOPED(json_dispose) json_t *root = json_loadb(buf_text(&text), text.size, 0, NULL);
    return order_from_json(out, arena, root) || fail(error, "%s is damaged", path);
}

bool order_exists(const char *folder) {
    SCOPED(arena_dispose) Arena arena = {0};
    return fs_exists(path_join(&arena, folder, ORDER_FILE));
}

void order_remove(const char *folder) {
    SCOPED(arena_dispose) Arena arena = {0};
    fs_remove_tree(path_join(&arena, folder, ORDER_FILE));
}

void order_remove_with_folder(const char *folder) {
    order_remove(folder);
    fs_remove_tree(folder);
}
