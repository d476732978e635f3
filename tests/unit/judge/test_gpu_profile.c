#include "grades/visibility.h"
#include "judge/gpu_profile.h"
#include "model/codec.h"

#include "check.h"

#define WORK "{\"event\": \"gpu_work\", \"calls\": 2, "
#define COPY WORK "\"name\": \"copy to the GPU\", \"gpu_nanoseconds\": 2e6, \"bytes\": 5e7}"
#define KERNEL(name, time)                                                                         \
    WORK "\"name\": \"" name "\", \"gpu_nanoseconds\": " time ", \"blocks\": 64, "                 \
         "\"threads\": 256, \"registers\": 40, \"occupancy\": 6}"

static GpuProfile sample(Arena *arena) {
    SCOPED(json_dispose)
    json_t *own = json_loads("[{\"events\": [" KERNEL("idle", "1") "]},"
                                                                   " {\"events\": [" COPY
                                                                   ", " KERNEL("blur", "9e6") "]}]",
                             0, NULL);
    SCOPED(json_dispose)
    json_t *references = json_loads(
        "[{\"events\": [" KERNEL("in_tiles", "3e6") ", " KERNEL("blur", "1e6") "]}]", 0, NULL);
    return judge_gpu_profile(arena, own, references);
}

static const char *table_text(Arena *arena, const GpuProfile *profile) {
    GpuProfileTable table = gpu_profile_table(arena, profile);
    Buf text = {0};
    VEC_EACH (row, &table)
        for (size_t i = 0; i < GPU_WORK_COLUMNS; i++)
            buf_format(&text, "%s%c", row->cells[i], i + 1 < GPU_WORK_COLUMNS ? '|' : '\n');
    return buf_finish(&text, arena);
}

static Result stored_result(Arena *arena, bool hidden) {
    Result result = {.task = "sample", .message = "", .ran = true};
    *VEC_ADD(arena, &result.runs) = (RunResult){.test = "timed",
                                                .label = "timed",
                                                .message = "",
                                                .hidden = hidden,
                                                .gpu_profile = sample(arena)};
    SCOPED(json_dispose) json_t *json = result_to_json(&result);
    return result_from_json(arena, json);
}

static void the_busiest_rank_is_set_beside_a_reference_without_its_own_names(void **state) {
    (void)state;
    SCOPED(arena_dispose) Arena arena = {0};
    Result result = stored_result(&arena, false);
    assert_string_equal(table_text(&arena, &result.runs.items[0].gpu_profile),
                        "on the GPU|calls|time|grid|registers|occupancy|bandwidth\n"
                        "blur|2|9.000 ms|64 x 256|40|6%|\n"
                        "copy to the GPU|2|2.000 ms||||25.0 GB/s\n"
                        "the reference|calls|time|grid|registers|occupancy|bandwidth\n"
                        "kernel 1|2|3.000 ms|64 x 256|40|6%|\n"
                        "blur|2|1.000 ms|64 x 256|40|6%|\n");
}

static void a_hidden_run_keeps_its_profile_until_it_is_released(void **state) {
    (void)state;
    SCOPED(arena_dispose) Arena arena = {0};
    Result result = stored_result(&arena, true);
    Result before = result_without_hidden(&arena, &result, (Secrecy){0});
    Result after = result_without_hidden(&arena, &result, (Secrecy){.released = true});
    assert_int_equal(before.runs.items[0].gpu_profile.count, 0);
    assert_int_equal(after.runs.items[0].gpu_profile.count, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_busiest_rank_is_set_beside_a_reference_without_its_own_names),
        cmocka_unit_test(a_hidden_run_keeps_its_profile_until_it_is_released),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
