#include "similarity/corpus.h"

#include "html/html.h"
#include "splice/names.h"

bool work_read(Excerpts *out, Arena *arena, const Corpus *corpus, const OwnWork *work,
               Error *error) {
    Snapshot snapshot;
    Excerpts all;
    size_t room = WORK_TEXT_LIMIT;
    *out = (Excerpts){0};
    if (!snapshot_open(&snapshot, arena, work->objects, &work->snapshot, error) ||
        !splice_own_text(&all, arena, corpus->task, &snapshot, work->within, error))
        return false;
    VEC_EACH (file, &all) {
        if (!room || is_build_file(file->name) || is_documentation(file->name))
            continue;
        file->text = bytes_slice(file->text, 0, room);
        room -= file->text.size;
        *VEC_ADD(arena, out) = *file;
    }
    return true;
}

static void take_prints(OwnWork *work, const Corpus *corpus) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error error = {0};
    Excerpts files;
    if (!work_read(&files, &arena, corpus, work, &error)) {
        work->state = WORK_UNREADABLE;
        work->problem = arena_strdup(corpus->arena, error_text(&error));
        return;
    }
    Hasher hasher = hasher_start();
    size_t size = 0;
    VEC_EACH (file, &files) {
        hasher_add(&hasher, file->text);
        size += file->text.size;
    }
    Symbols symbols = symbols_read(&arena, &files, IDLE_DROPPED);
    Prints prints = prints_in_order(&arena, &symbols);
    prints_make_set(&prints);
    work->prints = prints_without(corpus->arena, &prints, &corpus->given);
    work->state = files.count ? WORK_COMPARED : WORK_NO_ANSWER;
    work->text = hasher_finish(&hasher);
    work->is_cut = size == WORK_TEXT_LIMIT;
}

static OwnWork *same_in_team(const Corpus *corpus, const OwnWork *work) {
    if (!work->team)
        return NULL;
    VEC_EACH (other, &corpus->works)
        if (other->team && string_equal(other->team, work->team) &&
            digest_equal(&other->snapshot, &work->snapshot) &&
            string_equal(other->within ? other->within : "", work->within ? work->within : ""))
            return other;
    return NULL;
}

void corpus_add_member(Corpus *corpus, const char *objects, const Member *member,
                       const Receipt *receipt) {
    const char *picked = receipt->picked ? arena_strdup(corpus->arena, receipt->picked) : NULL;
    OwnWork fresh = {.id = member->id,
                     .name = member->name,
                     .team = member->team,
                     .objects = objects,
                     .within = member_within(
                         member, &(Receipt){.picked = picked, .was_sent = receipt->was_sent}),
                     .state = WORK_NO_ANSWER};
    bool has_snapshot = digest_parse(&fresh.snapshot, receipt->snapshot);
    OwnWork *work = same_in_team(corpus, &fresh);
    if (!work) {
        work = VEC_ADD(corpus->arena, &corpus->works);
        *work = fresh;
        if (has_snapshot)
            take_prints(work, corpus);
    }
    strings_add(corpus->arena, &work->members, member->id);
}

const OwnWork *corpus_add_outsider(Corpus *corpus, OwnWork work) {
    if (work.state == WORK_COMPARED)
        take_prints(&work, corpus);
    OwnWork *added = VEC_ADD(corpus->arena, &corpus->works);
    *added = work;
    return added;
}

bool work_is_outsider(const OwnWork *work) {
    return !work->members.count;
}

const char *work_label(Arena *arena, const OwnWork *work) {
    return work->team ? arena_format(arena, "%s (team %s)", work->id, work->team) : work->id;
}

const char *work_stem(Arena *arena, const OwnWork *work) {
    return html_file_stem(arena, work_is_outsider(work) ? arena_format(arena, "other:%s", work->id)
                                                        : work->id);
}

const char *work_caveat(Arena *arena, const OwnWork *work) {
    if (work->state == WORK_UNREADABLE)
        return arena_format(arena, "cannot be read: %s", work->problem);
    if (work->state == WORK_NO_ANSWER)
        return "no answer was found";
    if (work->is_cut)
        return arena_format(arena, "only the first %s were read",
                            format_size(arena, WORK_TEXT_LIMIT));
    return work->state == WORK_TOO_SHORT ? "too short to tell" : NULL;
}
