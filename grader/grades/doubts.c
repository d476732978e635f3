#include "grades/doubts.h"

#include "grades/late_note.h"

typedef struct {
    Arena *arena;
    Sightings *sightings;
    const Sorted *sorted;
    Holds doubts;
} Search;

static bool same_text(const char *one, const char *other) {
    return one == other || string_equal(one, other);
}

// When the list's last fetch was first found to say what it says.
static int64_t unchanged_since(const FetchList *list) {
    size_t first = list->count - 1;
    const FetchRecord *last = list->items[first];
    while (first && same_text(list->items[first - 1]->snapshot, last->snapshot) &&
           same_text(list->items[first - 1]->branches, last->branches) &&
           same_text(list->items[first - 1]->doubt, last->doubt) &&
           list->items[first - 1]->outcome == last->outcome)
        first--;
    return list->items[first]->time;
}

static bool holds_work(Sightings *sightings, const FetchRecord *fetch) {
    return sightings_has_answer(sightings, fetch->snapshot) &&
           !sightings_content(sightings, fetch->snapshot)->is_starter;
}

static void look_for_other_work(Search *search) {
    const FetchList *in_time = &search->sorted->in_time;
    const FetchRecord *newest = in_time->items[in_time->count - 1];
    const Content *content =
        newest->snapshot ? sightings_content(search->sightings, newest->snapshot) : NULL;
    size_t before = search->doubts.count;
    if (sightings_decision(search->sightings, DECISION_FIX, newest->snapshot))
        return;
    if (newest->outcome == FETCH_REFUSED)
        holds_add(&search->doubts, search->arena, HOLD_ANSWER, "the hand-in was not read: %s",
                  newest->message);
    if (content && content->doubt)
        holds_add(&search->doubts, search->arena,
                  content->outside_folder ? HOLD_FOLDER : HOLD_ANSWER, "%s", content->doubt);
    // What is uploaded to a platform is meant for one task, whatever its folders are called.
    else if (content && content->foreign && (newest->marked || newest->handed_in))
        holds_add(&search->doubts, search->arena, HOLD_ANSWER, "%s", content->foreign);
    if (newest->branches &&
        (!holds_work(search->sightings, newest) || (content && content->is_guess)))
        holds_add(&search->doubts, search->arena, HOLD_BRANCH, "%s, and there is other work in: %s",
                  content && content->is_starter ? "the untouched starter was graded"
                  : content && content->is_guess ? "a file of another name was graded"
                                                 : "no answer was found",
                  newest->branches);
    for (size_t i = before; i < search->doubts.count; i++)
        search->doubts.items[i].since = unchanged_since(in_time);
}

static void doubt_date(Search *search, const FetchRecord *fetch, const char *text) {
    holds_add(&search->doubts, search->arena, HOLD_LATENESS, "%s", text)->since = fetch->time;
}

static bool follows_failure(const Sightings *sightings, const FetchRecord *fetch) {
    return fetch > sightings->history.items && fetch[-1].outcome == FETCH_FAILED;
}

// When another version than the fetch found may first have been there, unseen; 0 if none can have.
// A student who hides their repository can also rewrite its commits.
static int64_t unseen_since(Sightings *sightings, const FetchRecord *fetch) {
    if (sightings_date_fetch(sightings, fetch).by != DATED_BY_SIGHT ||
        !holds_work(sightings, fetch))
        return 0;
    int64_t claimed =
        follows_failure(sightings, fetch) ? 1 : sightings_claims(sightings, fetch).oldest;
    int64_t unread = sightings_unread_since(sightings, fetch);
    return claimed && unread > claimed ? unread : claimed;
}

// The newest work is shut out, but nobody looked at the closing time.
static void look_across_closing(Search *search) {
    const Terms *terms = search->sightings->terms;
    const FetchRecord *first = search->sorted->too_late.items[0], *graded = search->sorted->graded;
    if (sightings_unread_since(search->sightings, first) > terms->closes ||
        (graded && sightings_same_work(search->sightings, first->snapshot, graded->snapshot)))
        return;
    int64_t since = unseen_since(search->sightings, first);
    if (since && since <= terms->closes)
        doubt_date(search, first,
                   arena_format(terms->arena,
                                "the repository was not read when the task closed, %s, so pargrade "
                                "cannot tell what it held then; what it holds now came later",
                                terms_format_time(terms, terms->closes)));
}

// If the graded work came too late after all, earlier work counts, whose points are not known.
static void look_behind_graded(Search *search) {
    const Terms *terms = search->sightings->terms;
    const FetchRecord *graded = search->sorted->graded;
    FirstSighting sighting = sightings_date_work(search->sightings, graded);
    if (sighting.dating.latest <= terms->closes)
        return;
    VEC_EACH (fetch, &search->sorted->in_time) {
        if (*fetch < sighting.first && holds_work(search->sightings, *fetch)) {
            doubt_date(search, sighting.first, late_note_doubt(terms, &sighting.dating));
            return;
        }
    }
}

// Under `attempts: best`, a version that was replaced before anybody looked could be the best.
static void look_between_attempts(Search *search) {
    const Terms *terms = search->sightings->terms;
    const FetchRecord *last = NULL;
    VEC_EACH (each, &search->sorted->in_time) {
        const FetchRecord *fetch = *each;
        if (fetch->time <= terms->due || !fetch->edits)
            continue;
        int64_t since = unseen_since(search->sightings, fetch),
                came = sightings_date_fetch(search->sightings, fetch).earliest;
        if (since && lateness_charge(&terms->policy, terms->due, since, 0).share <
                         lateness_charge(&terms->policy, terms->due, came, 0).share)
            last = fetch;
    }
    if (last)
        doubt_date(search, last,
                   arena_format(terms->arena,
                                "what was first seen %s replaced a version that nobody saw, which "
                                "may have been less late",
                                terms_format_time(terms, last->time)));
}

Holds doubts_about(Arena *arena, Sightings *sightings, const Sorted *sorted) {
    const Terms *terms = sightings->terms;
    const FetchRecords *history = &sightings->history;
    const FetchRecord *last = history->count ? &history->items[history->count - 1] : NULL;
    Search search = {arena, sightings, sorted, {0}};
    if (last && last->doubt) {
        const FetchRecord *first = last;
        while (first > history->items && same_text(first[-1].doubt, last->doubt) &&
               same_text(first[-1].snapshot, last->snapshot))
            first--;
        holds_add(&search.doubts, arena, HOLD_PLATFORM, "%s", last->doubt)->since = first->time;
    }
    if (sorted->in_time.count)
        look_for_other_work(&search);
    if (sorted->too_late.count)
        look_across_closing(&search);
    if (terms->policy.best_attempt && terms->due)
        look_between_attempts(&search);
    else if (!terms->policy.best_attempt && terms->closes && sorted->graded &&
             sorted->graded->snapshot)
        look_behind_graded(&search);
    return search.doubts;
}
