#include "app/class/naming.h"

#include "base/map.h"
#include "base/text.h"
#include "base/units.h"
#include "roster/identity.h"
#include "store/names.h"
#include "store/records.h"

#include <string.h>

enum { NAMED_CANDIDATES = 8 };

typedef VEC(const Member *) Members;

typedef struct {
    Action *action;
    Strings ids; // also of those who have left
    Members members;
} People;

static bool add_class(People *people, const char *task, Error *error) {
    Action *action = people->action;
    Class class;
    if (!records_class(&class, action->arena, &action->store, task, error))
        return false;
    VEC_EACH (member, &class.members)
        *VEC_ADD(action->arena, &people->members) = member;
    return true;
}

static bool read_people(People *out, Action *action, Error *error) {
    *out = (People){.action = action};
    if (!names_known(&out->ids, action->arena, &action->store, NAME_OF_STUDENT, error) ||
        (action->task && !add_class(out, action->task->name, error)))
        return false;
    if (out->members.count)
        return true;
    VEC_EACH (task, &action->course->task_names)
        if (!add_class(out, *task, error))
            return false;
    return true;
}

// An e-mail address also goes by its part before the @.
static bool has_login(Arena *arena, const Member *member, const char *text) {
    Strings logins = {0};
    strings_split(arena, &logins, member->logins ? member->logins : "", "\n");
    strings_add(arena, &logins, member->id);
    VEC_EACH (login, &logins)
        if (strcasecmp(*login, text) == 0 ||
            strcasecmp(arena_copy(arena, *login, strcspn(*login, "@")), text) == 0)
            return true;
    return false;
}

static Strings words_in(Arena *arena, const char *name) {
    Strings written = {0}, words = {0};
    strings_split(arena, &written, with_plain_spaces(arena, name), " ,-");
    VEC_EACH (word, &written)
        if (name_letters(arena, *word)[0])
            strings_add(arena, &words, name_letters(arena, *word));
    return words;
}

// Each word of the text must be a whole word of the name, in any order.
static bool has_name(Arena *arena, const Member *member, const char *text) {
    Strings given = words_in(arena, text), own = words_in(arena, member->name);
    VEC_EACH (word, &given) {
        size_t place = 0;
        while (place < own.count && !string_equal(own.items[place], *word))
            place++;
        if (place == own.count)
            return false;
        own.items[place] = own.items[--own.count];
    }
    return given.count > 0;
}

static Members find_candidates(const People *people, const char *text) {
    SCOPED(map_dispose) Map seen = {0};
    Members found = {0};
    VEC_EACH (member, &people->members) {
        SCOPED(arena_dispose) Arena arena = {0};
        if (map_get(&seen, (*member)->id) ||
            !(has_login(&arena, *member, text) || has_name(&arena, *member, text)))
            continue;
        map_put(&seen, (*member)->id, true);
        *VEC_ADD(people->action->arena, &found) = *member;
    }
    return found;
}

static const char *describe(Arena *arena, const Member *member) {
    const char *id = text_shown(arena, member->id);
    return member->name[0] ? arena_format(arena, "%s (%s)", id, text_shown(arena, member->name))
                           : id;
}

static bool find_id(const char **out, const People *people, const char *text, Error *error) {
    Arena *arena = people->action->arena;
    *out = text;
    // A mistyped id could be somebody else's number in another column.
    if (strings_contain(&people->ids, text) || !text[strspn(text, "0123456789")])
        return true;
    Members found = find_candidates(people, text);
    if (found.count == 1) {
        *out = found.items[0]->id;
        notify(people->action->notices, "\"%s\" is %s", text_shown(arena, text),
               describe(arena, found.items[0]));
    }
    SCOPED(buf_dispose) Buf list = {0};
    for (size_t i = 0; i < found.count && i < NAMED_CANDIDATES; i++)
        buf_format(&list, "\n  %s", describe(arena, found.items[i]));
    return found.count < 2 ||
           fail_input(error, "\"%s\" could mean %zu students; give the id of the one you mean:%s%s",
                      text_shown(arena, text), found.count, buf_text(&list),
                      found.count > NAMED_CANDIDATES ? "\n  ..." : "");
}

bool naming_find_id(const char **out, Action *action, const char *text, Error *error) {
    People people;
    return read_people(&people, action, error) && find_id(out, &people, text, error);
}

bool naming_find_ids(Strings *out, Action *action, const Strings *texts, Error *error) {
    People people = {0};
    Strings ids = {0};
    if (texts->count && !read_people(&people, action, error))
        return false;
    VEC_EACH (text, texts)
        if (!find_id(VEC_ADD(action->arena, &ids), &people, *text, error))
            return false;
    *out = ids;
    return true;
}
