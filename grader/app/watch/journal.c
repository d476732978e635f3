#include "app/watch/journal.h"

#include "app/watch/log.h"
#include "store/polling.h"

static const char *copy(Arena *arena, const char *text_or_null) {
    return text_or_null ? arena_strdup(arena, text_or_null) : NULL;
}

static bool says_the_same(const FetchRecord *left, const FetchRecord *right) {
    const char *lefts[] = {left->location, left->message,  left->snapshot,
                           left->commit,   left->branches, left->branch};
    const char *rights[] = {right->location, right->message,  right->snapshot,
                            right->commit,   right->branches, right->branch};
    for (size_t i = 0; i < COUNT_OF(lefts); i++)
        if (lefts[i] != rights[i] && !string_equal(lefts[i], rights[i]))
            return false;
    return left->outcome == right->outcome && left->time <= right->time;
}

static JournalEntry *last_entry(const Journal *journal, const Watched *watched,
                                const char *student) {
    for (size_t i = journal->entries.count; i-- > 0;) {
        JournalEntry *entry = &journal->entries.items[i];
        if (entry->watched == watched && string_equal(entry->student, student))
            return entry;
    }
    return NULL;
}

static void add_entry(Journal *journal, JournalEntry entry) {
    Arena *arena = &journal->arena;
    FetchRecord *record = &entry.record;
    JournalEntry *last = last_entry(journal, entry.watched, entry.student);
    if (last && says_the_same(&last->record, record)) {
        last->record.last_time = fetch_last_look(record);
        return;
    }
    const char **texts[] = {&entry.student,  &record->location, &record->message, &record->snapshot,
                            &record->commit, &record->branches, &record->edits,   &record->branch};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = copy(arena, *texts[i]);
    *VEC_ADD(arena, &journal->entries) = entry;
}

void journal_add(Journal *journal, Watched *watched, Target *target, FetchRecord record,
                 Newsworthiness news) {
    target->looked = fetch_last_look(&record);
    record.branch = course_whereabouts(watched->reading.task->course, watched->name).branch;
    record.pass = watched->reading.class.pass;
    VEC_EACH (member, &target->members) {
        record.location = (*member)->location;
        add_entry(journal, (JournalEntry){watched, (*member)->id, record, news, false});
    }
}

static void log_entry(const JournalEntry *entry) {
    SCOPED(arena_dispose) Arena arena = {0};
    const FetchRecord *record = &entry->record;
    if (entry->news == NEWS_OF_WORK)
        log_event(entry->watched, "%s: new %s %.10s, dated %s", entry->student,
                  record->commit ? "commit" : "snapshot",
                  record->commit ? record->commit : record->snapshot,
                  log_time(&arena, entry->watched, record->time));
    else if (entry->news == NEWS_OF_OUTCOME && record->snapshot)
        log_event(entry->watched, "%s: reached again, with nothing new", entry->student);
    else if (entry->news == NEWS_OF_OUTCOME)
        log_event(entry->watched, "%s: %s: %s", entry->student, fetch_outcome_name(record->outcome),
                  record->message);
}

static void announce(Watch *watch, const JournalEntry *entry) {
    Watched *watched = entry->watched;
    log_entry(entry);
    watched->has_chores = true;
    if (!json_get_bool(watched->slow, entry->student)) {
        watched->has_news = true;
        *watch->news_waiting = true;
    }
}

static bool write_entries(Store *store, Journal *journal, Error *error) {
    if (!store_begin(store, error))
        return false;
    VEC_EACH (entry, &journal->entries)
        if (!polling_note(&entry->added, store, entry->watched->name, entry->student,
                          &entry->record, error))
            return false;
    return store_commit(store, error);
}

bool journal_write(Watch *watch, Error *error) {
    Journal *journal = &watch->journal;
    if (!journal->entries.count)
        return true;
    if (!write_entries(&watch->store, journal, error)) {
        polling_roll_back(&watch->store);
        return false;
    }
    VEC_EACH (entry, &journal->entries)
        if (entry->added)
            announce(watch, entry);
    arena_dispose(&journal->arena);
    *journal = (Journal){.next_write = journal->next_write};
    return true;
}
