#include "judge/judge.h"

#define PROVENANCE "provenance"

Digest judge_standard_digest(const Expectation *expectation, Bytes expected) {
    const MatchOptions *options = &expectation->options;
    const int64_t numbers[] = {expectation->kind,     expectation->rank,
                               options->literal,      expectation->standard_error,
                               options->any_order,    options->ignore_case,
                               options->group_by_rank};
    Hasher hasher = hasher_start();
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        hasher_add_number(&hasher, numbers[i]);
    hasher_add(&hasher, (Bytes){(const char *)&options->tolerance, sizeof options->tolerance});
    hasher_add_strings(&hasher, &options->ignore_lines);
    hasher_add_text(&hasher, options->separator);
    hasher_add_text(&hasher, expectation->file);
    hasher_add(&hasher, expected);
    return hasher_finish(&hasher);
}

void provenance_put(json_t *run, const Provenance *provenance) {
    if (!provenance->run.hex[0])
        return;
    json_t *entry = json_object();
    json_put_text(entry, "run", provenance->run.hex);
    if (provenance->unmet) {
        json_put_integer(entry, "unmet", (int64_t)provenance->unmet);
        json_put_text(entry, "standard", provenance->standard.hex);
        json_put_text(entry, "origin", provenance->origin.hex);
    }
    json_object_set_new(run, PROVENANCE, entry);
}

bool provenance_get(Provenance *out, const json_t *run) {
    const json_t *entry = json_object_get(run, PROVENANCE);
    *out = (Provenance){0};
    if (digest_parse(&out->standard, json_get_text(entry, "standard")))
        out->unmet = (size_t)json_get_integer(entry, "unmet");
    if (!digest_parse(&out->origin, json_get_text(entry, "origin")))
        out->origin = (Digest){0};
    return digest_parse(&out->run, json_get_text(entry, "run"));
}

void provenance_remove(json_t *run) {
    json_object_del(run, PROVENANCE);
}

void provenance_remove_all(json_t *result) {
    size_t index;
    json_t *run;
    json_array_foreach (json_object_get(result, "runs"), index, run)
        provenance_remove(run);
}
