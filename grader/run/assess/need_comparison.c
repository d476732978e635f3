// A comparison is kept under the hash of all that decides it: the output, the expectation with what
// it expects, and the code that compares.
#include "assess/needs.h"

#include "base/build_id.h"
#include "store/comparisons.h"

#include <stdlib.h>

static Digest key_of(const Expectation *expectation, Bytes expected, Bytes subject) {
    Hasher hasher = hasher_start();
    Digest code = build_id_with_libraries();
    Digest standard = judge_standard_digest(expectation, expected);
    hasher_add_text(&hasher, code.hex);
    hasher_add_text(&hasher, standard.hex);
    hasher_add_number(&hasher, expectation->partial);
    hasher_add(&hasher, subject);
    return hasher_finish(&hasher);
}

static Ruling ruling_from(Arena *arena, const Evidence *kept) {
    if (json_get_bool(kept->facts, "holds"))
        return ruling_passed();
    Ruling ruling = ruling_of(arena, VERDICT_WRONG_ANSWER, "%s", buf_text(&kept->data));
    ruling.share = strtod(json_get_text(kept->facts, "share"), NULL);
    return ruling;
}

static bool keep(Request *request, const Digest *key, const Ruling *ruling) {
    SCOPED(evidence_dispose) Evidence kept = evidence_new();
    Scheduler *scheduler = request->scheduler;
    Store *store = &scheduler->runner->stores[SCOPE_COURSE];
    json_put_bool(kept.facts, "holds", ruling->verdict == VERDICT_PASSED);
    // In hexadecimal, because JSON's numbers are rounded.
    json_put_text(kept.facts, "share", arena_format(request->arena, "%a", ruling->share));
    buf_add_text(&kept.data, ruling->message);
    return (!scheduler->defers_commit || store_begin(store, &scheduler->error)) &&
           store_put_comparison(store, key, &kept, &scheduler->error);
}

static Ruling compare(Request *request, const Expectation *expectation, Bytes expected,
                      Bytes subject, Scope scope) {
    Scheduler *scheduler = request->scheduler;
    if (scope != SCOPE_COURSE || !scheduler->runner->options.keeps_grades)
        return judge_by_matching(request->arena, expectation, expected, subject);
    Digest key = key_of(expectation, expected, subject);
    SCOPED(evidence_dispose) Evidence kept = {0};
    if (!store_find_comparison(&kept, &scheduler->runner->stores[scope], &key, &scheduler->error))
        scheduler->failed = true;
    if (json_get_text(kept.facts, "share"))
        return ruling_from(request->arena, &kept);
    Ruling ruling = judge_by_matching(request->arena, expectation, expected, subject);
    if (verdict_is_final(ruling.verdict) && !scheduler->failed && !keep(request, &key, &ruling))
        scheduler->failed = true;
    return ruling;
}

void need_comparison(Standard *standard, Request *request, const Expectation *expectation,
                     const Evidence *observation, Scope scope) {
    SCOPED(buf_dispose) Buf subject = {0};
    Ruling absent;
    if (judge_subject(&subject, &absent, request->arena, expectation, observation))
        standard->comparison =
            compare(request, expectation, standard->expected, buf_bytes(&subject), scope);
}
