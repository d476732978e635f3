// The emulator reports a doubt where a program reads memory that was never set, or has a race that
// may be harmless. The run is then repeated under other chances: with other bytes in fresh memory,
// or with its blocks and threads backwards. Only a result that depends on that is a failure.
#ifndef JUDGE_DOUBTS_H
#define JUDGE_DOUBTS_H

#include "judge/judge.h"

// As $PARGRADE_CUDA_CHANCE numbers them.
typedef enum {
    CHANCE_USUAL,
    CHANCE_ZEROS,
    CHANCE_LARGE,
    CHANCE_ONES,
    CHANCE_BACKWARDS,
    CHANCE_COUNT
} Chance;

// Whether a run under that chance can tell more than the usual one, on which `usual` is the ruling.
bool judge_wants_chance(const Evidence *observation, const Ruling *usual, Chance chance);
// `rulings` has one for each chance; those that were not wanted have no message.
Ruling judge_doubts(Arena *arena, const ObservedRun *observed, const Ruling *rulings);

// Adds what an audit found to the ruling on a run on a card.
Ruling judge_audited(Arena *arena, const Ruling *on_card, const Ruling *audit);

#endif
