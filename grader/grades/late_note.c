#include "grades/late_note.h"

#include "base/text.h"

static const char *describe_dating(const Terms *terms, const Dating *dating) {
    static const char *const words[] = {[DATED_BY_SIGHT] = "first seen",
                                        [DATED_BY_COMMIT] = "commit dated",
                                        [DATED_BY_PLATFORM] = "handed in",
                                        [DATED_BY_MARK] = "marked late, and downloaded by",
                                        [DATED_BY_STAFF] = "dated by staff"};
    Buf text = {0};
    if (terms->due)
        buf_format(&text, "due %s%s, ", terms_format_time(terms, terms->due),
                   terms->extension ? " (extended)" : "");
    buf_format(&text, "%s %s", words[dating->by], terms_format_time(terms, dating->latest));
    if (dating->committed && dating->by != DATED_BY_COMMIT)
        buf_format(&text, ", commit dated %s", terms_format_time(terms, dating->committed));
    return buf_finish(&text, terms->arena);
}

static void note_doubt(Grade *grade, const Terms *terms, const Dating *dating) {
    if (dating->by == DATED_BY_MARK)
        notes_add(&grade->notes, terms->arena, NOTE_UNCERTAIN,
                  "the platform does not say how late; it counts as just after the due time until "
                  "staff date it");
    else
        notes_add(&grade->notes, terms->arena, NOTE_UNCERTAIN,
                  "the repository was not read from %s until %s; the work counts from the earlier "
                  "time until staff date it",
                  terms_format_time(terms, dating->earliest),
                  terms_format_time(terms, dating->latest));
}

void late_note_add(Grade *grade, const Pricing *pricing, const Attempt *attempt) {
    const Terms *terms = pricing->terms;
    const Dating *dating = &attempt->dating;
    Charge least = price_at(pricing, attempt, dating->earliest).charge;
    Charge most = price_at(pricing, attempt, dating->latest).charge;
    bool may_be_shut_out = terms->closes && dating->latest > terms->closes && !attempt->absent &&
                           dating->earliest <= terms->closes;
    bool provisional = may_be_shut_out || least.share != most.share || least.spent != most.spent;
    bool uncertain = provisional || (most.days && !least.days && dating->by != DATED_BY_MARK);
    Pricing wary = *pricing;
    wary.days_left = pricing->days_surely_left;
    bool days_in_doubt = price_at(&wary, attempt, dating->earliest).charge.share > least.share;
    grade->late |= most.days > 0;
    grade->late_uncertain = uncertain || days_in_doubt;
    grade->provisional = provisional || days_in_doubt;
    grade->late_days = least.days;
    grade->late_days_used = least.spent;
    if (most.days)
        notes_add(&grade->notes, terms->arena, NOTE_LATE, "%s", describe_dating(terms, dating));
    if (uncertain)
        note_doubt(grade, terms, dating);
    if (days_in_doubt)
        notes_add(&grade->notes, terms->arena, NOTE_UNCERTAIN,
                  "an earlier task, whose date is not known, may have used these late days");
    if (least.spent)
        notes_add(&grade->notes, terms->arena, NOTE_LATE_DAYS, "%d used here, %d of %d left",
                  least.spent, pricing->days_left - least.spent, terms->policy.late_days);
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
