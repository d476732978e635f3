#include "grades/terms.h"

const Decision *terms_last(const Terms *terms, DecisionKind kind, const char *item) {
    const Decision *last = NULL;
    VEC_EACH (decision, &terms->decisions)
        if (decision->kind == kind && (!item || string_equal(decision->item, item)))
            last = decision;
    return last;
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

bool terms_complete(Terms *out, Error *error) {
    Decisions all;
    if (!decisions_of(&all, out->arena, out->store, out->task, out->student, error))
        return false;
    VEC_EACH (decision, &all) {
        if (decision->undone || decision->kind == DECISION_UNDO)
            continue;
        *VEC_ADD(out->arena, &out->decisions) = *decision;
        if (decision->kind == DECISION_DATE || decision->kind == DECISION_FIX)
            out->choices = out->choices * 31 % 1000000007 + decision->number;
    }
    extend(out);
    return true;
}
