#include "cli/decisions.h"

#include "base/text.h"
#include "reports/decision_text.h"

const Option option_why = {"--why", NULL, "TEXT", "the reason, which is kept; it must be given"};
const Option option_any_why = {"--why", NULL, "TEXT", "a reason, which is kept"};
const Option option_who = {"--who", NULL, "NAME", "who decided, if not this account's owner"};

DecisionOptions decision_options(Call *call) {
    const char *who = call_value(call, &option_who);
    call->caller.name = who && who[0] ? who : NULL;
    return (DecisionOptions){call->operands.items[0], call_later_operands(call),
                             call_value(call, &option_why)};
}

bool write_decided(const Decided *decided) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (decision, &decided->decisions)
        printf("%s%s%s\n", text_shown(&arena, decision->student), decision->student[0] ? ": " : "",
               decision_text(&arena, decided->course, decision));
    VEC_EACH (effect, &decided->effects)
        printf("%s: %s  ->  %s\n", text_shown(&arena, effect->student), effect->before,
               effect->after);
    if (decided->needs_grading)
        printf("`pargrade grade %s --no-fetch` applies it.\n", decided->task);
    return true;
}
