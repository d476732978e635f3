#include "grades/standing.h"

#include "course/dates.h"
#include "grades/late_note.h"
#include "judge/result.h"

#include <math.h>

typedef struct {
    json_t *result;
    const Terms *terms;
    double points;
    bool complete;
} Tally;

static json_t *add_line(Tally *tally, const char *kind, double points, const char *text,
                        const Decision *decision) {
    json_t *line = json_object();
    json_put_text(line, "kind", kind);
    json_put_number(line, "points", result_rounded(points));
    json_put_text(line, "text", text);
    if (decision) {
        json_put_text(line, "by", decision->user);
        json_put_time(line, "at", decision->time);
        json_put_integer(line, "decision", decision->number);
    }
    json_array_append_new(json_put_array(tally->result, "breakdown"), line);
    tally->points += points;
    return line;
}

// What has no mark is not a zero, unless there is nothing to mark.
static void add_rubric_item(Tally *tally, const RubricItem *item, bool absent) {
    Arena *arena = tally->terms->arena;
    double points;
    const Decision *mark = rubric_mark(&points, tally->terms, item);
    const char *remark = mark ? mark->reason : absent ? "nothing to mark" : "not marked yet";
    json_t *line =
        add_line(tally, "rubric", points, arena_format(arena, "%s: %s", item->name, remark), mark);
    json_put_text(line, "item", item->name);
    json_put_number(line, "max_points", item->points);
    if (!mark && !absent) {
        json_array_append_new(json_put_array(tally->result, "unmarked"), json_text(item->name));
        tally->complete = false;
    }
    if (mark && mark->snapshot &&
        !string_equal(mark->snapshot, json_get_text(tally->result, "snapshot")))
        result_add_note(tally->result,
                        arena_format(arena,
                                     "marked earlier: the hand-in has changed since %s was "
                                     "marked",
                                     item->name));
}

static void add_costs(Tally *tally, const Pricing *pricing, const Entry *entry) {
    Price price = price_at(pricing, entry, entry->dating.earliest);
    const Decision *fix = fix_of(tally->terms, entry);
    if (price.charge.share > 0 || price.charge.spent)
        add_line(tally, "late", -price.penalty, late_note_charge(tally->terms, price.charge), NULL);
    if (fix)
        add_line(tally, "fix", -price.deduction, fix->reason, fix);
}

// The score no longer rests on what could not be fetched, run or dated.
static void make_final(Tally *tally) {
    tally->complete = true;
    json_put_bool(tally->result, "stale", false);
    json_put_bool(tally->result, "outdated", false);
    json_put_bool(tally->result, "provisional", false);
    json_object_del(tally->result, "unmarked");
}

static void add_adjustments(Tally *tally) {
    VEC_EACH (decision, &tally->terms->decisions) {
        if (decision->kind == DECISION_ADJUSTMENT)
            add_line(tally, "adjustment", fmax(decision->points, -tally->points), decision->reason,
                     decision);
        if (decision->kind == DECISION_SCORE) {
            add_line(tally, "score", decision->points - tally->points, decision->reason, decision);
            make_final(tally);
        }
    }
}

static void add_dates(const Tally *tally) {
    const Terms *terms = tally->terms;
    const Decision *extension = terms->extension;
    json_put_time(tally->result, "due", terms->due);
    // The reason may be private, and a team's pages would show it.
    if (extension)
        result_add_note(tally->result,
                        arena_format(terms->arena, "extended: until %s%s",
                                     date_format(terms->arena, terms->policy.timezone,
                                                 terms_extended_due(&terms->policy, extension)),
                                     string_equal(extension->student, terms->student)
                                         ? ""
                                         : ", as for the whole team"));
}

static void finish(Tally *tally, double max_score) {
    const Decision *excusal = terms_last(tally->terms, DECISION_EXCUSAL, NULL);
    json_t *result = tally->result;
    if (excusal) {
        make_final(tally);
        result_add_note(tally->result, "excused: this task does not count");
        json_put_integer(result, "late_days_used", 0);
    }
    json_put_bool(result, "excused", excusal);
    json_put_bool(result, "complete", tally->complete);
    json_put_number(result, "earned", result_rounded(tally->points));
    json_put_number(result, "max_score", result_rounded(max_score));
    if (tally->complete && !excusal)
        json_put_number(result, "score", result_rounded(tally->points));
    else
        json_object_set_new(result, "score", json_null());
}

static bool should_be_chosen_anew(const json_t *result, const Pricing *pricing,
                                  const Entries *entries) {
    const Terms *terms = pricing->terms;
    const Entry *entry = &entries->entries.items[entries->chosen];
    bool opened = entries->closes && (!terms->closes || terms->closes > entries->closes);
    bool shut_out = json_get_bool(result, "changed_after_closing") || !entry->dating.latest;
    return entries->choices != terms->choices || (opened && shut_out) ||
           (terms->closes && entry->dating.earliest > terms->closes) ||
           price_choose(pricing, entries) != entries->chosen;
}

// A result of state format 1 keeps its lateness, as the times behind it were not stored.
static bool add_work(Tally *tally, double test_points, Error *error) {
    const Terms *terms = tally->terms;
    Entries entries;
    Pricing pricing;
    bool dated = entries_take(&entries, terms->arena, tally->result);
    VEC_EACH (item, &terms->policy.rubric)
        add_rubric_item(tally, item, dated && entries.entries.items[entries.chosen].absent);
    if (!dated) {
        if (terms->extension || terms->choices)
            json_put_bool(tally->result, "outdated", true);
        return true;
    }
    if (!pricing_start(&pricing, terms, test_points, &entries, error))
        return false;
    if (should_be_chosen_anew(tally->result, &pricing, &entries))
        json_put_bool(tally->result, "outdated", true);
    late_note_add(tally->result, &pricing, &entries.entries.items[entries.chosen]);
    add_costs(tally, &pricing, &entries.entries.items[entries.chosen]);
    return true;
}

bool standing_apply(json_t *result, const Terms *terms, Error *error) {
    Tally tally = {result, terms, 0, result_is_complete(result)};
    double test_points = json_get_number(result, "max_score");
    json_object_set(result, "test_score", json_object_get(result, "score"));
    json_put_bool(result, "late_uncertain", false);
    json_put_bool(result, "provisional", false);
    json_put_integer(result, "late_days", 0);
    json_put_integer(result, "late_days_used", 0);
    json_put_number(add_line(&tally, "tests", json_get_number(result, "earned"), "tests", NULL),
                    "max_points", test_points);
    add_dates(&tally);
    if (!add_work(&tally, test_points, error))
        return false;
    add_adjustments(&tally);
    finish(&tally, test_points + policy_rubric_points(&terms->policy));
    return true;
}
