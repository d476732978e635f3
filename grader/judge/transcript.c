#include "judge/judge.h"

#include "base/text.h"
#include "base/units.h"

#define SHOWN_OF_A_STREAM (16 * KIB)

static const char *start_of_stream(Arena *arena, const Evidence *observation, bool standard_error,
                                   size_t rank) {
    Buf shown = {0};
    text_escape(&shown,
                evidence_get(observation, evidence_stream_name(arena, standard_error, rank)),
                SHOWN_OF_A_STREAM);
    return buf_finish(&shown, arena);
}

static int ending_of(const json_t *rank, const char *key) {
    return json_object_get(rank, key) ? (int)json_get_integer(rank, key) : RANK_DID_NOT;
}

RankOutputs judge_transcript(Arena *arena, const Evidence *observation) {
    RankOutputs outputs = {0};
    size_t number;
    const json_t *rank;
    json_array_foreach (json_object_get(observation->facts, "ranks"), number, rank)
        *VEC_ADD(arena, &outputs) =
            (RankOutput){ending_of(rank, "status"), ending_of(rank, "signal"),
                         start_of_stream(arena, observation, false, number),
                         start_of_stream(arena, observation, true, number)};
    return outputs;
}
