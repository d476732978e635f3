#include "app/platform/people.h"

#include "app/class/enrolment.h"
#include "base/fs.h"
#include "base/units.h"
#include "base/url.h"
#include "store/tokens.h"

#include <glib.h>

// Users can edit some of their own fields, and no such value may break the roster.
static bool suits_roster(const char *id) {
    return g_regex_match_simple("^(?![\\d.]+[eE]\\+\\d+$)[A-Za-z0-9][A-Za-z0-9._+@-]*$", id, 0, 0);
}

// The best comes first.
static Strings ids_for(Arena *arena, const LtiSettings *settings, const PlatformUser *user) {
    g_autofree char *email = g_ascii_strdown(user->email, -1);
    const char *sources[] = {
        [ID_FROM_SIS] = user->sis, [ID_FROM_EMAIL] = email, [ID_FROM_USER] = user->user};
    Strings ids = {0};
    if (user->role >= AS_ASSISTANT && user->name[0])
        strings_add(arena, &ids, user->name);
    for (IdSource source = 0; source < COUNT_OF(sources); source++)
        if ((settings->id == source || settings->id == ID_FROM_ANY) &&
            suits_roster(sources[source]))
            strings_add(arena, &ids, sources[source]);
    // No other id has a "~".
    strings_add(arena, &ids, arena_format(arena, "user~%s", url_escaped(arena, user->user)));
    return ids;
}

static bool choose_id(const char **out, Arena *arena, Store *store, const LtiSettings *settings,
                      const PlatformUser *user, Error *error) {
    Strings ids = ids_for(arena, settings, user);
    VEC_EACH (id, &ids) {
        PlatformAccount holder;
        if (!platform_account_with_id(&holder, arena, store, *id, error))
            return false;
        *out = *id;
        if (!holder.user || string_equal(holder.user, user->user))
            break;
    }
    return true;
}

// Staff's sessions carry their role, so they end with it.
static bool note_role(Store *store, const Person *was, PersonRole now, Error *error) {
    int64_t count;
    return !person_is_staff(was) || was->role == now || tokens_revoke(&count, store, was, error);
}

// An id that has history stays, whatever becomes of the name or address that it was made from.
bool people_place(PlatformAccount *out, Arena *arena, Store *store, const LtiSettings *settings,
                  const PlatformUser *user, bool is_listed, Error *error) {
    PlatformAccount known;
    if (!platform_account_of_user(&known, arena, store, user->user, error))
        return false;
    *out = (PlatformAccount){user->user,  {user->role, known.person.id, user->name},
                             user->email, user->sections,
                             is_listed,   known.is_in_class};
    bool keeps_id =
        known.is_in_class || (person_is_staff(&known.person) && user->role >= AS_ASSISTANT);
    return (keeps_id || choose_id(&out->person.id, arena, store, settings, user, error)) &&
           note_role(store, &known.person, user->role, error) &&
           platform_put_account(store, out, error);
}

// Staff that it has never listed stay, as a site's administrators are in no course.
static bool drop_leavers(Store *store, const PlatformAccounts *before, const Map *listed,
                         Error *error) {
    VEC_EACH (account, before) {
        PlatformAccount left = *account;
        left.person.role = AS_NOBODY;
        if (!map_get(listed, account->user) &&
            (account->was_listed || account->person.role == AS_STUDENT) &&
            (!note_role(store, &account->person, AS_NOBODY, error) ||
             !platform_put_account(store, &left, error)))
            return false;
    }
    return true;
}

// Who comes by a launch while the list is being read may be missing from it, and stays.
bool people_read_list(Store *store, Services *services, const char *url, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(map_dispose) Map listed = {0};
    PlatformAccounts before;
    PlatformUsers users;
    if (!platform_accounts(&before, &arena, store, error) ||
        !services_members(&users, &arena, services, url, error) || !store_begin(store, error))
        return false;
    VEC_EACH (user, &users) {
        PlatformAccount placed;
        if (user->role == AS_NOBODY)
            continue;
        map_put(&listed, user->user, true);
        if (!people_place(&placed, &arena, store, services->settings, user, true, error))
            return false;
    }
    return drop_leavers(store, &before, &listed, error) && store_commit(store, error);
}

const char *people_roster_path(Arena *arena, const Store *store) {
    return path_join(arena, store->folder, PLATFORM_ROSTER);
}

static void add_cell(Buf *out, const char *text, char end) {
    buf_add_char(out, '"');
    for (; *text; text++)
        buf_add(out, *text == '"' ? bytes_of("\"\"") : (Bytes){text, 1});
    buf_format(out, "\"%c", end);
}

static void count_sections(Map *sizes, Arena *arena, const PlatformAccounts *accounts) {
    VEC_EACH (account, accounts) {
        Strings names = {0};
        strings_split(arena, &names, account->sections, "\n");
        VEC_EACH (name, &names)
            map_put(sizes, *name, map_get(sizes, *name) + (account->person.role == AS_STUDENT));
    }
}

static bool has_own_dates(const Course *course, const char *section) {
    VEC_EACH (task, &course->task_names) {
        Policy policy = course_policy(course, *task);
        if (policy_section(&policy, section))
            return true;
    }
    return false;
}

// Of several, one with dates of its own comes first, and then the lab before the lecture.
static const char *choose_section(Arena *arena, const Course *course, const Map *sizes,
                                  const PlatformAccount *account) {
    Strings names = {0};
    const char *chosen = "";
    size_t best = 0;
    strings_split(arena, &names, account->sections, "\n");
    VEC_EACH (name, &names) {
        size_t worth =
            (has_own_dates(course, *name) ? SIZE_MAX : SIZE_MAX / 2) - map_get(sizes, *name);
        chosen = worth > best ? *name : chosen;
        best = worth > best ? worth : best;
    }
    return chosen;
}

bool people_write_roster(Store *store, const Course *course, Error *error) {
    SCOPED(map_dispose) Map sizes = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf fresh = {0};
    SCOPED(buf_dispose) Buf former = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *path = people_roster_path(&arena, store);
    PlatformAccounts accounts;
    if (!platform_accounts(&accounts, &arena, store, error))
        return false;
    count_sections(&sizes, &arena, &accounts);
    buf_add_text(&fresh, "id,name,section\n");
    VEC_EACH (account, &accounts) {
        if (account->person.role != AS_STUDENT)
            continue;
        add_cell(&fresh, account->person.id, ',');
        add_cell(&fresh, account->person.name, ',');
        add_cell(&fresh, choose_section(&arena, course, &sizes, account), '\n');
    }
    return (fs_read(&former, path, 16 * MIB, &ignored) &&
            bytes_equal(buf_bytes(&former), buf_bytes(&fresh))) ||
           fs_write(path, buf_bytes(&fresh), 0666, error);
}
