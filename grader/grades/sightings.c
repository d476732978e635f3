#include "grades/sightings.h"

#include "grades/lateness.h"
#include "model/codec.h"

const Content *sightings_content(Sightings *sightings, const char *snapshot) {
    VEC_EACH (known, &sightings->known)
        if (string_equal((*known)->snapshot, snapshot))
            return *known;
    Arena *arena = sightings->terms->arena;
    Content *content = arena_alloc(arena, sizeof *content);
    *content = sightings->reader->read(arena, snapshot, sightings->reader->context);
    content->snapshot = snapshot;
    return *VEC_ADD(arena, &sightings->known) = content;
}

bool sightings_has_answer(Sightings *sightings, const char *snapshot) {
    const Content *content = snapshot ? sightings_content(sightings, snapshot) : NULL;
    return content && (content->fault || content->has_answer);
}

bool sightings_same_work(Sightings *sightings, const char *one, const char *other) {
    if (!one || !other || string_equal(one, other))
        return one && other;
    const Content *left = sightings_content(sightings, one);
    const Content *right = sightings_content(sightings, other);
    return !left->fault && !right->fault && left->has_answer &&
           digest_equal(&left->work, &right->work);
}

const Decision *sightings_decision(Sightings *sightings, DecisionKind kind, const char *snapshot) {
    const Decision *last = NULL;
    VEC_EACH (decision, &sightings->terms->decisions)
        if (decision->kind == kind &&
            (snapshot ? sightings_same_work(sightings, decision->snapshot, snapshot)
                      : !decision->snapshot))
            last = decision;
    return last;
}

static int64_t earlier_of(int64_t one, int64_t other) {
    return one < other ? one : other;
}

static int64_t later_of(int64_t one, int64_t other) {
    return one > other ? one : other;
}

// Neither a failure nor a refusal shows what was there. A `grade` can overtake a sweep, so the
// history is not in the order of its times.
int64_t sightings_unread_since(const Sightings *sightings, const FetchRecord *fetch) {
    int64_t since = 0;
    for (const FetchRecord *look = sightings->history.items; look < fetch; look++)
        if (look->outcome <= FETCH_EMPTY && look->time <= fetch->time &&
            string_equal(look->location, fetch->location) &&
            (look->branch == fetch->branch || string_equal(look->branch, fetch->branch)))
            since = later_of(
                since, 1 + (look->last_time <= fetch->time ? fetch_last_look(look) : look->time));
    return earlier_of(since, fetch->time);
}

static bool touches(const CommitEdit *edit, const Strings *paths) {
    VEC_EACH (path, paths)
        if (strings_contain(&edit->paths, *path))
            return true;
    return !paths->count;
}

Claims sightings_claims(Sightings *sightings, const FetchRecord *fetch) {
    enum { ANY_TIME = 1 };
    if (!fetch->edits || !fetch->snapshot)
        return (Claims){fetch->commit_time, ANY_TIME};
    const Strings *paths = &sightings_content(sightings, fetch->snapshot)->paths;
    CommitEdits edits = edits_from_json(sightings->terms->arena, fetch->edits);
    Claims claims = {0};
    VEC_EACH (edit, &edits) {
        if (edit->unknown)
            return (Claims){claims.newest, ANY_TIME};
        if (touches(edit, paths) && claims.newest)
            claims.oldest = earlier_of(claims.oldest ? claims.oldest : edit->time,
                                       later_of(edit->time, ANY_TIME));
        else if (touches(edit, paths))
            claims.newest = later_of(earlier_of(edit->time, fetch->commit_time), ANY_TIME);
    }
    return claims;
}

// Nobody saw the work come. A commit's date narrows that down, but only against the student.
static Dating date_by_sight(Sightings *sightings, const FetchRecord *fetch) {
    const Terms *terms = sightings->terms;
    int64_t seen = fetch->time, deadline = terms->due ? terms->due : terms->closes;
    bool matters = deadline && seen > deadline;
    int64_t claimed = matters ? sightings_claims(sightings, fetch).newest : fetch->commit_time;
    if (terms->policy.by_commit && fetch->commit_time > 0 && claimed > 0 && claimed < seen)
        return (Dating){claimed, claimed, DATED_BY_COMMIT, claimed};
    int64_t earliest =
        matters ? later_of(sightings_unread_since(sightings, fetch), earlier_of(claimed, seen))
                : seen;
    return (Dating){earliest > 0 ? earliest : deadline, seen, DATED_BY_SIGHT, claimed};
}

// Had the server been up when lateness began to cost more, the work might have come then.
static Dating date_by_server(const Terms *terms, int64_t received) {
    VEC_EACH (outage, &terms->outages) {
        Charge before = lateness_charge(&terms->policy, terms->due, outage->from, 0);
        Charge after =
            lateness_charge(&terms->policy, terms->due, earlier_of(outage->until, received), 0);
        if (outage->from < received && (before.days != after.days || before.share != after.share))
            return (Dating){outage->from, received, DATED_BY_SERVER, 0};
    }
    return (Dating){received, received, DATED_BY_SERVER, 0};
}

static Dating date_by_record(Sightings *sightings, const FetchRecord *fetch) {
    const Policy *policy = &sightings->terms->policy;
    int64_t seen = fetch->time;
    if (fetch_was_sent(fetch))
        return date_by_server(sightings->terms, seen);
    if (fetch->handed_in)
        return (Dating){fetch->handed_in, fetch->handed_in, DATED_BY_PLATFORM, 0};
    if (fetch->marked == MARKED_LATE && policy->due)
        return (Dating){earlier_of(policy->due + 1, seen), seen, DATED_BY_MARK, 0};
    if (fetch->marked != MARKED_NOTHING) {
        int64_t limit = policy->due ? policy->due : policy->closes;
        int64_t time = limit ? earlier_of(limit, seen) : seen;
        return (Dating){time, time, DATED_BY_MARK, 0};
    }
    return date_by_sight(sightings, fetch);
}

Dating sightings_date_fetch(Sightings *sightings, const FetchRecord *fetch) {
    const Decision *dated =
        fetch->snapshot ? sightings_decision(sightings, DECISION_DATE, fetch->snapshot) : NULL;
    return dated ? (Dating){dated->date, dated->date, DATED_BY_STAFF, fetch->commit_time}
                 : date_by_record(sightings, fetch);
}

static const char *doubt_from(Sightings *sightings, const FetchRecord *fetch, Dating dating) {
    const Terms *terms = sightings->terms;
    const char *fault = sightings_content(sightings, fetch->snapshot)->fault;
    if (!fault || dating.latest > terms->due)
        return NULL;
    return arena_format(terms->arena,
                        "cannot tell whether this work was on time, because what was collected %s "
                        "cannot be read; restore it from a backup\n%s",
                        terms_format_time(terms, fetch->time), fault);
}

// Of two equal claims the older stands. A time that is known replaces a range that holds it.
static bool is_better(Dating one, Dating other) {
    return one.latest < other.latest ||
           (one.latest == other.latest && one.earliest < other.earliest);
}

FirstSighting sightings_date_work(Sightings *sightings, const FetchRecord *fetch) {
    const Terms *terms = sightings->terms;
    FirstSighting sighting = {sightings_date_fetch(sightings, fetch), fetch, NULL};
    bool by_staff = sighting.dating.by == DATED_BY_STAFF;
    VEC_EACH (other, &sightings->history) {
        Dating dating = date_by_record(sightings, other);
        bool improves =
            !by_staff && (is_better(dating, sighting.dating) ||
                          (other < sighting.first && !is_better(sighting.dating, dating)));
        if (!other->snapshot || (other >= sighting.first && !improves))
            continue;
        if (!sightings_same_work(sightings, other->snapshot, fetch->snapshot)) {
            sighting.doubt = sighting.doubt ? sighting.doubt : doubt_from(sightings, other, dating);
            continue;
        }
        sighting.dating = improves ? dating : sighting.dating;
        sighting.first = other < sighting.first ? other : sighting.first;
    }
    if (!terms->due || by_staff || sighting.dating.latest <= terms->due + terms->policy.grace)
        sighting.doubt = NULL;
    return sighting;
}
