#include "judge/judge.h"

Ruling judge_repeats(Arena *arena, const Ruling *rulings, size_t count) {
    size_t tally[VERDICT_COUNT] = {0}, first_failure = count, worst = 0;
    for (size_t i = count; i-- > 0;) {
        if (!verdict_is_final(rulings[i].verdict))
            return rulings[i];
        tally[rulings[i].verdict]++;
        worst = rulings[i].share < rulings[worst].share ? i : worst;
        first_failure = rulings[i].verdict == VERDICT_PASSED ? first_failure : i;
    }
    if (tally[rulings[0].verdict] == count)
        return rulings[worst];
    SCOPED(buf_dispose) Buf counts = {0};
    for (int verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (tally[verdict])
            buf_format(&counts, "%s%zu %s", counts.size ? ", " : "", tally[verdict],
                       verdict_words((Verdict)verdict));
    Ruling ruling = ruling_of(
        arena, VERDICT_FLAKY,
        "the outcome differs from run to run: of %zu runs, %s\nwith timing seed %zu%s: %s", count,
        buf_text(&counts), first_failure, first_failure ? "" : " (messages not delayed)",
        rulings[first_failure].message);
    ruling.share = rulings[worst].share;
    ruling.seconds = rulings[first_failure].seconds;
    ruling.transcript = rulings[first_failure].transcript;
    ruling.provenance = rulings[first_failure].provenance;
    return ruling;
}
