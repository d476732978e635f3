#include "grades/late_note.h"

#include "base/text.h"
#include "course/dates.h"
#include "judge/result.h"

static const char *when(const Terms *terms, int64_t time) {
    return date_format(terms->arena, terms->policy.timezone, time);
}

static const char *describe_dating(const Terms *terms, const Dating *dating) {
    static const char *const words[] = {[DATED_BY_SIGHT] = "first seen",
                                        [DATED_BY_COMMIT] = "commit dated",
                                        [DATED_BY_PLATFORM] = "handed in",
                                        [DATED_BY_MARK] = "marked late, and downloaded by",
                                        [DATED_BY_STAFF] = "dated by staff"};
    Buf text = {0};
    if (terms->due)
        buf_format(&text, "due %s%s, ", when(terms, terms->due),
                   terms->extension ? " (extended)" : "");
    buf_format(&text, "%s %s", words[dating->by], when(terms, dating->latest));
    if (dating->committed && dating->by != DATED_BY_COMMIT)
        buf_format(&text, ", commit dated %s", when(terms, dating->committed));
    return buf_finish(&text, terms->arena);
}

static void note_doubt(json_t *result, const Terms *terms, const Dating *dating) {
    result_add_note(
        result,
        dating->by == DATED_BY_MARK
            ? "uncertain: the platform does not say how late; it counts as just after the due "
              "time until staff date it"
            : arena_format(terms->arena,
                           "uncertain: the repository was not read from %s until %s; the "
                           "work counts from the earlier time until staff date it",
                           when(terms, dating->earliest), when(terms, dating->latest)));
}

void late_note_add(json_t *result, const Pricing *pricing, const Entry *entry) {
    const Terms *terms = pricing->terms;
    const Dating *dating = &entry->dating;
    Charge least = price_at(pricing, entry, dating->earliest).charge;
    Charge most = price_at(pricing, entry, dating->latest).charge;
    bool may_be_shut_out = terms->closes && dating->latest > terms->closes && !entry->absent &&
                           dating->earliest <= terms->closes;
    bool provisional = may_be_shut_out || least.share != most.share || least.spent != most.spent;
    bool uncertain = provisional || (most.days && !least.days && dating->by != DATED_BY_MARK);
    Pricing wary = *pricing;
    wary.days_left = pricing->days_surely_left;
    bool days_in_doubt = price_at(&wary, entry, dating->earliest).charge.share > least.share;
    json_put_bool(result, "late", most.days > 0);
    json_put_bool(result, "late_uncertain", uncertain || days_in_doubt);
    json_put_bool(result, "provisional", provisional || days_in_doubt);
    json_put_integer(result, "late_days", least.days);
    json_put_integer(result, "late_days_used", least.spent);
    if (most.days)
        result_add_note(result,
                        arena_format(terms->arena, "late: %s", describe_dating(terms, dating)));
    if (uncertain)
        note_doubt(result, terms, dating);
    if (days_in_doubt)
        result_add_note(
            result,
            "uncertain: an earlier task, whose date is not known, may have used these late days");
    if (least.spent)
        result_add_note(result, arena_format(terms->arena, "late days: %d used here, %d of %d left",
                                             least.spent, pricing->days_left - least.spent,
                                             terms->policy.late_days));
}

const char *late_note_charge(const Terms *terms, Charge charge) {
    Buf text = {0};
    buf_format(&text, "%d day%s late", charge.days, text_plural((size_t)charge.days));
    if (charge.spent)
        buf_format(&text, ", %d late day%s used", charge.spent, text_plural((size_t)charge.spent));
    if (charge.share > 0)
        buf_format(&text, ": %g%% of the %s", charge.share * 100,
                   terms->policy.of_maximum ? "task's points" : "points earned");
    return buf_finish(&text, terms->arena);
}
