#include "judge/disguise.h"

#include <stddef.h>

static const struct {
    const char *key;
    size_t offset;
} FIGURES[] = {
    {"serial_work", offsetof(Yardstick, serial_work)},
    {"messages", offsetof(Yardstick, signs.messages)},
    {"collectives", offsetof(Yardstick, signs.collectives)},
    {"work", offsetof(Yardstick, count.work)},
    {"chain", offsetof(Yardstick, count.chain)},
    {"sent", offsetof(Yardstick, count.sent)},
    {"busiest_rank", offsetof(Yardstick, count.busiest_rank.work)},
    {"other_threads", offsetof(Yardstick, count.by_other_threads)},
    {"gpu_work", offsetof(Yardstick, count.gpu.work)},
    {"gpu_useful", offsetof(Yardstick, count.gpu.useful)},
    {"gpu_copying", offsetof(Yardstick, count.gpu.copying)},
};

static double *figure_in(Yardstick *yardstick, size_t index) {
    return (void *)((char *)yardstick + FIGURES[index].offset);
}

json_t *yardstick_to_json(const Yardstick *yardstick) {
    Yardstick copy = *yardstick;
    json_t *json = json_object();
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        json_put_number(json, FIGURES[i].key, *figure_in(&copy, i));
    json_put_bool(json, "counted", !yardstick->count.problem);
    json_put_bool(json, "reached_foot", yardstick->count.reached_foot);
    VEC_EACH (name, &yardstick->signs.idle)
        json_array_append_new(json_put_array(json, "idle"), json_text(*name));
    VEC_EACH (advice, &yardstick->count.advice)
        json_array_append_new(json_put_array(json, "advice"),
                              json_pack("{sssi}", "kind", advice->kind, "weight", advice->weight));
    return json;
}

Yardstick yardstick_from_json(Arena *arena, const json_t *json) {
    Yardstick yardstick = {.count.reached_foot = json_get_bool(json, "reached_foot")};
    size_t index;
    const json_t *item;
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        *figure_in(&yardstick, i) = json_get_number(json, FIGURES[i].key);
    if (!json_get_bool(json, "counted"))
        yardstick.count.problem = "it was not counted when the kit was made";
    json_array_foreach (json_object_get(json, "idle"), index, item)
        if (json_is_string(item))
            strings_add(arena, &yardstick.signs.idle, json_string_value(item));
    json_array_foreach (json_object_get(json, "advice"), index, item)
        if (json_get_text(item, "kind"))
            *VEC_ADD(arena, &yardstick.count.advice) =
                (SpeedAdvice){arena_strdup(arena, json_get_text(item, "kind")), "", "",
                              (int)json_get_integer(item, "weight")};
    return yardstick;
}
