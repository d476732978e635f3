#include "model/gpu_profile.h"

#include <math.h>

GpuProfile gpu_profile_copy(Arena *arena, const GpuProfile *profile) {
    GpuProfile copy = {0};
    VEC_EACH (work, profile)
        *VEC_ADD(arena, &copy) = *work;
    VEC_EACH (work, &copy)
        work->name = arena_strdup(arena, work->name);
    return copy;
}

static double bytes_per_second(const GpuWork *work) {
    return work->seconds > 0 ? round(work->bytes / work->seconds) : 0;
}

static json_t *work_to_json(const GpuWork *work) {
    json_t *json = json_object();
    json_put_text(json, "name", work->name);
    json_put_bool(json, "reference", work->is_references);
    json_put_number(json, "calls", work->calls);
    json_put_number(json, "seconds", work->seconds);
    if (work->blocks > 0) {
        json_put_number(json, "blocks", work->blocks);
        json_put_number(json, "threads", work->threads);
        json_put_number(json, "registers", work->registers);
        json_put_number(json, "occupancy", work->occupancy);
    } else {
        json_put_number(json, "bytes", work->bytes);
        json_put_number(json, "bytes_per_second", bytes_per_second(work));
    }
    return json;
}

json_t *gpu_profile_to_json(const GpuProfile *profile) {
    json_t *json = json_array();
    VEC_EACH (work, profile)
        json_array_append_new(json, work_to_json(work));
    return json;
}

GpuProfile gpu_profile_from_json(Arena *arena, const json_t *json) {
    GpuProfile profile = {0};
    size_t index;
    const json_t *item;
    json_array_foreach (json, index, item)
        if (json_get_text(item, "name"))
            *VEC_ADD(arena, &profile) =
                (GpuWork){.name = arena_strdup(arena, json_get_text(item, "name")),
                          .is_references = json_get_bool(item, "reference"),
                          .calls = json_get_number(item, "calls"),
                          .seconds = json_get_number(item, "seconds"),
                          .bytes = json_get_number(item, "bytes"),
                          .blocks = json_get_number(item, "blocks"),
                          .threads = json_get_number(item, "threads"),
                          .registers = json_get_number(item, "registers"),
                          .occupancy = json_get_number(item, "occupancy")};
    return profile;
}

static GpuProfileRow row_of(Arena *arena, const GpuWork *work) {
    GpuProfileRow row = {{work->name, arena_format(arena, "%.0f", work->calls),
                          arena_format(arena, "%.3f ms", 1e3 * work->seconds), "", "", "", ""},
                         false};
    if (work->blocks <= 0) {
        row.cells[6] = arena_format(arena, "%.1f GB/s", bytes_per_second(work) / 1e9);
        return row;
    }
    row.cells[3] = arena_format(arena, "%.0f x %.0f", work->blocks, work->threads);
    row.cells[4] = arena_format(arena, "%.0f", work->registers);
    row.cells[5] = arena_format(arena, "%.0f%%", work->occupancy);
    return row;
}

GpuProfileTable gpu_profile_table(Arena *arena, const GpuProfile *profile) {
    GpuProfileTable table = {0};
    VEC_EACH (work, profile) {
        if (work == profile->items || work->is_references != work[-1].is_references)
            *VEC_ADD(arena, &table) =
                (GpuProfileRow){{work->is_references ? "the reference" : "on the GPU", "calls",
                                 "time", "grid", "registers", "occupancy", "bandwidth"},
                                true};
        *VEC_ADD(arena, &table) = row_of(arena, work);
    }
    return table;
}
