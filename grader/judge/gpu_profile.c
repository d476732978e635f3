#include "judge/gpu_profile.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ROWS = 12, LONGEST_NAME = 80 };

// The program can write these events itself.
static double figure(const json_t *event, const char *key) {
    return round(fmin(fmax(json_get_number(event, key), 0), 1e15));
}

static GpuProfile profile_of_rank(Arena *arena, const json_t *rank) {
    GpuProfile profile = {0};
    size_t index;
    const json_t *event;
    json_array_foreach (json_object_get(rank, "events"), index, event)
        if (string_equal(json_get_text(event, "event"), "gpu_work") && json_get_text(event, "name"))
            *VEC_ADD(arena, &profile) = (GpuWork){
                .name = arena_format(arena, "%.*s", LONGEST_NAME, json_get_text(event, "name")),
                .calls = figure(event, "calls"),
                .seconds = figure(event, "gpu_nanoseconds") / 1e9,
                .bytes = figure(event, "bytes"),
                .blocks = figure(event, "blocks"),
                .threads = figure(event, "threads"),
                .registers = figure(event, "registers"),
                .occupancy = figure(event, "occupancy")};
    return profile;
}

static double seconds_of(const GpuProfile *profile) {
    double seconds = 0;
    VEC_EACH (work, profile)
        seconds += work->seconds;
    return seconds;
}

static int longest_first(const void *left_item, const void *right_item) {
    const GpuWork *left = left_item, *right = right_item;
    return (left->seconds < right->seconds) - (left->seconds > right->seconds);
}

static GpuProfile busiest_profile(Arena *arena, const json_t *ranks) {
    GpuProfile busiest = {0};
    size_t number;
    const json_t *rank;
    json_array_foreach (ranks, number, rank) {
        GpuProfile profile = profile_of_rank(arena, rank);
        busiest = seconds_of(&profile) > seconds_of(&busiest) ? profile : busiest;
    }
    if (busiest.count)
        qsort(busiest.items, busiest.count, sizeof *busiest.items, longest_first);
    busiest.count = busiest.count < MOST_ROWS ? busiest.count : MOST_ROWS;
    return busiest;
}

GpuProfile judge_gpu_profile(Arena *arena, const json_t *ranks, const json_t *references_ranks) {
    GpuProfile profile = busiest_profile(arena, ranks);
    GpuProfile references = busiest_profile(arena, profile.count ? references_ranks : NULL);
    Strings known = {0};
    int kernels = 0;
    VEC_EACH (work, &profile)
        strings_add(arena, &known, work->name);
    VEC_EACH (work, &references) {
        if (work->blocks > 0 && !strings_contain(&known, work->name))
            work->name = arena_format(arena, "kernel %d", ++kernels);
        work->is_references = true;
        *VEC_ADD(arena, &profile) = *work;
    }
    return profile;
}
