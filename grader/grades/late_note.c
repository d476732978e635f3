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

const char *late_note_doubt(const Terms *terms, const Dating *dating) {
    if (dating->by == DATED_BY_MARK)
        return "the platform does not say how late the work was";
    bool closed = terms->closes && dating->latest > terms->closes;
    return arena_format(
        terms->arena, "the repository was not read from %s until %s%s",
        terms_format_time(terms, dating->earliest), terms_format_time(terms, dating->latest),
        closed ? "; the task closed in between, and pargrade cannot tell what it held then" : "");
}

void late_note_add(Grade *grade, const Pricing *pricing, const Attempt *attempt) {
    const Terms *terms = pricing->terms;
    Dating dating = terms_dating(terms, attempt->dating);
    Charge least = price_least(pricing, attempt).charge, most = price_most(pricing, attempt).charge;
    grade->late |= most.days > 0;
    grade->late_uncertain = (most.days && !least.days && dating.by != DATED_BY_MARK) ||
                            least.share != most.share || least.spent != most.spent;
    grade->late_days = least.days;
    grade->late_days_used = least.spent;
    if (dating.by != attempt->dating.by) {
        grade->receipt.dated_by = dating.by;
        grade->receipt.handed_in = dating.latest;
    }
    if (most.days)
        notes_add(&grade->notes, terms->arena, NOTE_LATE, "%s", describe_dating(terms, &dating));
    if (grade->late_uncertain)
        notes_add(&grade->notes, terms->arena, NOTE_UNCERTAIN, "%s",
                  late_note_doubt(terms, &dating));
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
