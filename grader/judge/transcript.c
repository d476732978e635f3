#include "judge/judge.h"

#include "base/text.h"
#include "base/units.h"

#define SHOWN_OF_A_STREAM (16 * KIB)

static void put_stream(json_t *entry, Arena *arena, const Evidence *observation,
                       bool standard_error, size_t rank) {
    SCOPED(buf_dispose) Buf shown = {0};
    text_escape(&shown,
                evidence_get(observation, evidence_stream_name(arena, standard_error, rank)),
                SHOWN_OF_A_STREAM);
    json_put_text(entry, standard_error ? "stderr" : "stdout", buf_text(&shown));
}

const char *judge_transcript(Arena *arena, const Evidence *observation) {
    SCOPED(json_dispose) json_t *entries = json_array();
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(observation->facts, "ranks"), number, rank) {
        json_t *entry =
            json_pack("{sIsO?sO?}", "rank", (json_int_t)number, "exit",
                      json_object_get(rank, "status"), "signal", json_object_get(rank, "signal"));
        put_stream(entry, arena, observation, false, number);
        put_stream(entry, arena, observation, true, number);
        json_array_append_new(entries, entry);
    }
    Buf text = {0};
    json_write(&text, entries, JSON_COMPACT);
    return buf_finish(&text, arena);
}
