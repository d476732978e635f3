#include "grades/terms.h"

#include "course/dates.h"
#include "grades/lateness.h"

const Decision *terms_last(const Terms *terms, DecisionKind kind, const char *item) {
    const Decision *last = NULL;
    VEC_EACH (decision, &terms->decisions)
        if (decision->kind == kind && (!item || string_equal(decision->item, item)))
            last = decision;
    return last;
}

bool terms_settles(const Decision *decision, HoldKind kind) {
    return decision->kind == DECISION_SETTLEMENT &&
           string_equal(decision->item, hold_kind_name(kind));
}

const Decision *terms_settlement(const Terms *terms, HoldKind kind, int64_t since) {
    VEC_EACH (decision, &terms->decisions)
        if (terms_settles(decision, kind) && since <= decision->date)
            return decision;
    return NULL;
}

static bool goes_by(const Decision *settlement, DatedBy by) {
    return string_equal(settlement->fixed, dated_by_name(by));
}

Dating terms_dating(const Terms *terms, Dating dating) {
    const Decision *settlement = dating.earliest < dating.latest
                                     ? terms_settlement(terms, HOLD_LATENESS, dating.latest)
                                     : NULL;
    if (!settlement)
        return dating;
    if (goes_by(settlement, DATED_BY_SIGHT))
        return (Dating){dating.latest, dating.latest, dating.by, dating.committed};
    return (Dating){dating.earliest, dating.earliest,
                    goes_by(settlement, DATED_BY_COMMIT) ? DATED_BY_COMMIT : DATED_BY_STAFF,
                    dating.committed};
}

int64_t terms_closing(const Policy *policy, int64_t due) {
    if (!policy->closes || !policy->due)
        return policy->closes && due > policy->closes ? due : policy->closes;
    int64_t moved = policy->closes + (due - policy->due);
    return moved > due + policy->grace ? moved : due + policy->grace;
}

int64_t terms_extended_due(const Policy *policy, const Decision *extension) {
    Span span;
    int64_t moved = extension->item && span_parse(&span, extension->item)
                        ? span_end(policy->timezone, policy->due, span)
                        : 0;
    return moved > extension->date ? moved : extension->date;
}

static bool is_replaced(const Terms *terms, const Decision *extension) {
    VEC_EACH (other, &terms->decisions)
        if (other > extension && other->kind == DECISION_EXTENSION &&
            string_equal(other->student, extension->student))
            return true;
    return false;
}

// A team hands in once, so the latest due time of any member is the team's.
static void extend(Terms *terms) {
    int64_t due = terms->policy.due;
    VEC_EACH (decision, &terms->decisions) {
        if (decision->kind == DECISION_EXTENSION &&
            terms_extended_due(&terms->policy, decision) > due && !is_replaced(terms, decision)) {
            due = terms_extended_due(&terms->policy, decision);
            terms->extension = decision;
        }
    }
    terms->due = terms->policy.due ? due : 0;
    terms->closes = terms_closing(&terms->policy, due);
}

static bool is_later(int64_t time, int64_t other) {
    return other && (!time || time > other);
}

Policy terms_policy_for(const Policy *policy, const Class *class, const char *student) {
    const Member *member = policy->sections.count ? class_member(class, student) : NULL;
    Policy own = policy_in_section(policy, policy_section(policy, member ? member->section : NULL));
    for (size_t i = 0; member && member->team && i < class->members.count; i++) {
        const Member *mate = &class->members.items[i];
        if (!string_equal(mate->team, member->team))
            continue;
        Policy other = policy_in_section(policy, policy_section(policy, mate->section));
        if (other.due == own.due ? is_later(other.closes, own.closes)
                                 : is_later(other.due, own.due))
            own = other;
    }
    return own;
}

Terms terms_of(Arena *arena, const Policy *policy, const char *student,
               const Decisions *decisions) {
    Terms terms = {.arena = arena, .student = student, .policy = *policy};
    VEC_EACH (decision, decisions) {
        if (decision->undone || decision->kind == DECISION_UNDO)
            continue;
        *VEC_ADD(arena, &terms.decisions) = *decision;
        bool shuts_out = terms_settles(decision, HOLD_LATENESS) &&
                         goes_by(decision, DATED_BY_SIGHT) && policy->closes &&
                         decision->date > policy->closes;
        if (decision->kind == DECISION_DATE || decision->kind == DECISION_FIX || shuts_out)
            terms.choices = terms.choices * 31 % 1000000007 + decision->number;
    }
    extend(&terms);
    return terms;
}

bool terms_accept_work(const Terms *terms, int64_t now) {
    const Policy *policy = &terms->policy;
    if (terms->due && lateness_charge(policy, terms->due, now, policy->late_days).share >= 1)
        return false;
    if (terms->closes)
        return now <= terms->closes;
    return terms->due && (now <= terms->due + policy->grace || policy->scale.count);
}

const char *terms_format_time(const Terms *terms, int64_t time) {
    return date_format(terms->arena, terms->policy.timezone, time);
}
