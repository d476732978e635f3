#include "slurm/memo.h"

#include "slurm/evidence_file.h"

static Hasher start_key(const char *kind, const char *name, size_t shape) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, kind);
    hasher_add_text(&hasher, name);
    hasher_add_number(&hasher, (int64_t)shape);
    return hasher;
}

Digest memo_unit(const Digest *frozen_task, size_t shape, const Spliced *tree) {
    Hasher hasher = start_key("slurm result", frozen_task->hex, shape);
    hasher_add_text(&hasher, tree->tree.hex);
    hasher_add_text(&hasher, tree->attempt.hex);
    hasher_add_text(&hasher, tree->folder);
    hasher_add_text(&hasher, tree->hint);
    hasher_add_text(&hasher, tree->remark);
    hasher_add_strings(&hasher, &tree->student_names);
    return hasher_finish(&hasher);
}

Digest memo_lineage(const char *task, size_t shape, const Spliced *tree) {
    Hasher hasher = start_key("slurm lineage", task, shape);
    hasher_add_text(&hasher, tree->attempt.hex);
    return hasher_finish(&hasher);
}

Digest memo_common_lineage(const char *task, size_t shape) {
    Hasher hasher = start_key("slurm lineage", task, shape);
    return hasher_finish(&hasher);
}

static bool find(json_t **out, Store *store, const Digest *key, Error *error) {
    SCOPED(evidence_dispose) Evidence memo = {0};
    bool read = store_find_evidence(&memo, store, key, error);
    *out = json_incref(json_object_get(memo.facts, "memo"));
    return read;
}

static bool put(Store *store, const char *name, json_t *value, Error *error) {
    SCOPED(evidence_dispose) Evidence memo = {.facts = json_pack("{sO}", "memo", value)};
    Digest key;
    return !memo.facts || !digest_parse(&key, name) ||
           store_put_evidence(store, &key, &memo, error);
}

bool memo_find_result(json_t **out, Store *store, const Digest *unit, Error *error) {
    return find(out, store, unit, error);
}

static bool put_evidence(const Digest *key, const Evidence *evidence, void *store, Error *error) {
    return store_put_evidence(store, key, evidence, error);
}

bool memo_record(Store *store, const Evidence *evidence_file, const Digest *common, Error *error) {
    const json_t *facts = evidence_file->facts;
    json_t *keys = json_object_get(facts, "keys"), *result = json_object_get(facts, "result");
    // One that did not build has asked for too little to stand for the others.
    bool is_typical = common && json_get_bool(facts, "ran");
    return store_begin(store, error) &&
           evidence_file_unpack(evidence_file, put_evidence, store, error) &&
           put(store, json_get_text(facts, "lineage"), keys, error) &&
           (!is_typical || put(store, common->hex, keys, error)) &&
           (!json_get_bool(facts, "lasting") ||
            put(store, json_get_text(facts, "unit"), result, error));
}

bool memo_pack(Evidence *evidence_file, Store *store, const Digest *lineage, const Digest *common,
               Error *error) {
    SCOPED(json_dispose) json_t *keys = NULL;
    if (!find(&keys, store, lineage, error) || (!keys && !find(&keys, store, common, error)))
        return false;
    size_t index;
    const json_t *name;
    json_array_foreach (keys, index, name) {
        SCOPED(evidence_dispose) Evidence evidence = {0};
        Digest key;
        if (digest_parse(&key, json_string_value(name)) &&
            !store_find_evidence(&evidence, store, &key, error))
            return false;
        if (evidence.facts)
            evidence_file_add(evidence_file, key.hex, &evidence);
    }
    return true;
}
