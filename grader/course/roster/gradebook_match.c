#include "roster/gradebook.h"

#include "base/map.h"
#include "base/text.h"
#include "roster/identity.h"
#include "roster/platform.h"

#include <ctype.h>

// The class as one identifying column would match it.
typedef struct {
    Matching matching;
    size_t found;
    const char *fault;
} Trial;

// Case counts, except in an e-mail address. Moodle's word before a number goes with its language.
static const char *comparable(Arena *arena, const char *id) {
    if (participant_number(id))
        return arena_format(arena, "Participant %s", participant_number(id));
    if (!strchr(id, '@'))
        return id;
    char *lower = arena_strdup(arena, id);
    for (char *at = lower; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return lower;
}

// From each id to its position, counted from 1.
static bool index_ids(Map *index, Arena *arena, const Strings *ids, Error *error) {
    for (size_t i = 0; i < ids->count; i++) {
        const char *id = comparable(arena, ids->items[i]);
        if (map_get(index, id))
            return fail_input(error,
                              "the roster has the address \"%s\" twice, in different case; keep "
                              "one row for each student and grade again",
                              text_shown(arena, id));
        map_put(index, id, i + 1);
    }
    return true;
}

static Trial try_key(const Gradebook *book, size_t key, const Map *index, size_t count) {
    Arena *arena = book->arena;
    GradebookRow **rows = arena_alloc(arena, count * sizeof(GradebookRow *));
    Trial trial = {.matching = {book->key_headings.items[key], rows}};
    VEC_EACH (row, &book->rows) {
        size_t position = map_get(index, comparable(arena, row->keys.items[key]));
        if (!position)
            continue;
        if (rows[position - 1])
            trial.fault = arena_format(
                arena, "%s:%zu: \"%s\" is on line %zu already; keep one row for each student",
                book->request.path, row->line, text_shown(arena, row->keys.items[key]),
                rows[position - 1]->line);
        trial.found += !rows[position - 1];
        rows[position - 1] = row;
    }
    return trial;
}

// Whether `other` matches nobody in a way that `best` does not.
static bool agrees(const Trial *best, const Trial *other, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (other->matching.rows[i] && other->matching.rows[i] != best->matching.rows[i])
            return false;
    return true;
}

static bool fail_unmatched(Error *error, const Gradebook *book, const Strings *ids,
                           const char *heading) {
    Arena *arena = book->arena;
    return fail_input(error,
                      "%s: no id of the roster, such as \"%s\", is in %s%s; the roster's ids must "
                      "be those of one of the columns %s, with any leading zeros",
                      book->request.path, text_shown(arena, ids->count ? ids->items[0] : ""),
                      heading ? "an identifying column called " : "this file",
                      heading ? text_shown(arena, heading) : "",
                      headings_shown(arena, &book->key_headings));
}

// A few ids may be in a column by chance, while the one that holds them all was not exported.
static bool check_enough(const Gradebook *book, const Trial *best, size_t count, Error *error) {
    size_t possible = count < book->rows.count ? count : book->rows.count;
    return 2 * best->found >= possible ||
           fail_input(error,
                      "%s: only %zu of the roster's %zu ids are in the column \"%s\", which may be "
                      "chance; if it is the right one, name it with --match COLUMN",
                      book->request.path, best->found, count, best->matching.heading);
}

// A download of a group assignment may have the groups' numbers where participants' would be.
static bool check_not_groups(const Gradebook *book, const Trial *best, const char *id,
                             Error *error) {
    bool doubtful = participant_number(id) && book->key_headings.count > 1 &&
                    headings_find(&book->header.headings, MOODLE_GROUP) != NO_COLUMN;
    return !doubtful ||
           fail_input(
               error,
               "%s is of a group assignment, so the number in \"%s\" may be a group's; grade "
               "again with --roster %s, or if it is a person's, add --match %s",
               book->request.path, text_shown(book->arena, id), book->request.path,
               best->matching.heading);
}

bool gradebook_match(Matching *out, const Gradebook *book, const Strings *ids, const char *heading,
                     Error *error) {
    SCOPED(map_dispose) Map index = {0};
    if (!index_ids(&index, book->arena, ids, error))
        return false;
    VEC(Trial) trials = {0};
    Trial best = {0};
    for (size_t key = 0; key < book->key_headings.count; key++) {
        if (heading && !heading_same(bytes_of(book->key_headings.items[key]), bytes_of(heading)))
            continue;
        Trial trial = try_key(book, key, &index, ids->count);
        *VEC_ADD(book->arena, &trials) = trial;
        best = trial.found > best.found ? trial : best;
    }
    if (!best.found)
        return fail_unmatched(error, book, ids, heading);
    VEC_EACH (other, &trials)
        if (!agrees(&best, other, ids->count))
            return fail_input(error,
                              "%s: %zu of the roster's ids are in the column \"%s\" and %zu in "
                              "\"%s\", for other students; name the right one with --match COLUMN",
                              book->request.path, best.found, best.matching.heading, other->found,
                              other->matching.heading);
    if (!heading && (!check_enough(book, &best, ids->count, error) ||
                     !check_not_groups(book, &best, ids->items[0], error)))
        return false;
    *out = best.matching;
    return !best.fault || fail_input(error, "%s", best.fault);
}
