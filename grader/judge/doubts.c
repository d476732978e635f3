#include "judge/doubts.h"

#include "judge/facts.h"
#include "model/codec.h"

#include <string.h>

#define UNSET "unset"
#define UNORDERED "unordered"

static const char *const fresh_bytes[] = {[CHANCE_USUAL] = "the byte 0xcd",
                                          [CHANCE_ZEROS] = "zeros",
                                          [CHANCE_LARGE] = "the byte 0x7f",
                                          [CHANCE_ONES] = "the byte 0xff"};

// The first rank that has an event of the kind, or NULL.
static const json_t *rank_with(size_t *number, const Evidence *observation, const char *kind) {
    const json_t *rank;
    json_array_foreach (json_object_get(observation->facts, "ranks"), (*number), rank)
        if (facts_event(rank, kind))
            return rank;
    return NULL;
}

// Running out of time shows nothing: backwards, a relaxation may need many more rounds.
static bool goes_wrong(const Ruling *ruling) {
    return ruling->message &&
           (ruling->verdict == VERDICT_WRONG_ANSWER || ruling->verdict == VERDICT_RUNTIME_ERROR);
}

static bool goes_right(const Ruling *ruling) {
    return ruling->message && ruling->verdict == VERDICT_PASSED;
}

bool judge_wants_chance(const Evidence *observation, const Ruling *usual, Chance chance) {
    size_t number;
    if (chance == CHANCE_BACKWARDS)
        return rank_with(&number, observation, UNORDERED) &&
               (goes_right(usual) || usual->verdict == VERDICT_WRONG_ANSWER);
    return rank_with(&number, observation, UNSET) && (goes_right(usual) || goes_wrong(usual));
}

static const char *describe_doubt(Arena *arena, const ObservedRun *observed, size_t rank,
                                  const json_t *event, const char *lead) {
    Finding doubt = finding_from_json(event, false);
    const char *text = arena_format(
        arena, "%s: %s: %s", facts_place(arena, observed, rank, doubt.where), lead, doubt.text);
    return doubt.other_where
               ? arena_format(arena, "%s\n%s: %s", text, doubt.other_where, doubt.other_text)
               : text;
}

// Any of a rank's doubts of the kind may be the one that counts.
static Strings describe_doubts(Arena *arena, const ObservedRun *observed, const char *kind,
                               const char *lead) {
    Strings lines = {0};
    size_t number, index;
    const json_t *event, *rank = rank_with(&number, observed->observation, kind);
    json_array_foreach (json_object_get(rank, "events"), index, event)
        if (string_equal(json_get_text(event, "event"), kind) && lines.count < 4)
            strings_add(
                arena, &lines,
                describe_doubt(arena, observed, number, event, lines.count ? "or here" : lead));
    return lines;
}

static Ruling accuse(Arena *arena, const Ruling *usual, const Strings *doubts, const char *how,
                     const Ruling *wrong) {
    SCOPED(buf_dispose) Buf message = {0};
    VEC_EACH (doubt, doubts)
        buf_format(&message, "%s\n", *doubt);
    Ruling ruling = ruling_of(arena, VERDICT_RUNTIME_ERROR, "%s%s: %.*s", buf_text(&message), how,
                              (int)strcspn(wrong->message, "\n"), wrong->message);
    ruling.seconds = usual->seconds;
    ruling.found = true;
    return ruling;
}

static bool depends_on_fresh_bytes(Ruling *out, Arena *arena, const ObservedRun *observed,
                                   const Ruling *rulings) {
    int right = -1, wrong = -1;
    for (int chance = CHANCE_ONES; chance >= CHANCE_USUAL; chance--) {
        right = goes_right(&rulings[chance]) ? chance : right;
        wrong = goes_wrong(&rulings[chance]) ? chance : wrong;
    }
    if (right < 0 || wrong < 0)
        return false;
    Strings doubts =
        describe_doubts(arena, observed, UNSET, "the result depends on memory that was never set");
    *out = accuse(arena, rulings, &doubts,
                  arena_format(arena, "it is right where fresh memory holds %s, but with %s",
                               fresh_bytes[right], fresh_bytes[wrong]),
                  &rulings[wrong]);
    return true;
}

static bool depends_on_order(Ruling *out, Arena *arena, const ObservedRun *observed,
                             const Ruling *rulings) {
    const Ruling *usual = &rulings[CHANCE_USUAL], *backwards = &rulings[CHANCE_BACKWARDS];
    if (goes_right(usual) ? !goes_wrong(backwards) : !goes_right(backwards))
        return false;
    Strings doubts = describe_doubts(arena, observed, UNORDERED,
                                     "the result depends on the order in which threads run");
    *out = accuse(arena, usual, &doubts,
                  goes_right(usual) ? "it is right when the first threads run first, but backwards"
                                    : "it is right when the last threads run first, but forwards",
                  goes_right(usual) ? backwards : usual);
    return true;
}

// A race may be why a program crashed or hung, before the emulator could make it a finding.
static void add_hints(Ruling *ruling, Arena *arena, const ObservedRun *observed) {
    if (ruling->verdict == VERDICT_RUNTIME_ERROR || ruling->verdict == VERDICT_TIMEOUT)
        ruling->warnings = collect_warnings(arena, observed);
    else if (ruling->verdict != VERDICT_WRONG_ANSWER)
        return;
    Strings unset = describe_doubts(arena, observed, UNSET, "this memory was never set");
    if (unset.count)
        strings_add(arena, &ruling->warnings, unset.items[0]);
}

Ruling judge_doubts(Arena *arena, const ObservedRun *observed, const Ruling *rulings) {
    Ruling ruling = rulings[CHANCE_USUAL];
    for (int chance = CHANCE_ZEROS; chance < CHANCE_COUNT; chance++)
        if (rulings[chance].message && rulings[chance].verdict == VERDICT_INTERNAL_ERROR)
            return rulings[chance];
    if (!depends_on_fresh_bytes(&ruling, arena, observed, rulings) &&
        !depends_on_order(&ruling, arena, observed, rulings) && !ruling.found)
        add_hints(&ruling, arena, observed);
    return ruling;
}

Ruling judge_audited(Arena *arena, const Ruling *on_card, const Ruling *audit) {
    Ruling ruling = *on_card;
    if (audit->found) {
        ruling = ruling_of(arena, audit->verdict, "%s\n%s", audit->message,
                           on_card->verdict == VERDICT_PASSED
                               ? "a run under checks found this; on the GPU, it did not show"
                               : "a run under checks found this; on the GPU, the output was wrong");
        ruling.seconds = on_card->seconds;
        ruling.transcript = on_card->transcript;
        ruling.provenance = on_card->provenance;
        return ruling;
    }
    VEC_EACH (warning, &audit->warnings)
        if (!strings_contain(&ruling.warnings, *warning))
            strings_add(arena, &ruling.warnings, *warning);
    return ruling;
}
