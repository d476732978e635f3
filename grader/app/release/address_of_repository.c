// A repository gets feedback only if it is one student's, or one team's.
#include "app/release/address.h"

#include "base/hash.h"
#include "base/json.h"
#include "base/map.h"
#include "source/push.h"

typedef struct {
    Arena *arena;
    const Class *present;
    Map positions;  // in `present`, by id and from 1
    json_t *owners; // by repository: an object with a key for each student or team
} Register;

static void register_dispose(Register *known) {
    map_dispose(&known->positions);
    json_decref(known->owners);
}

// A path need not be UTF-8, as a key in JSON must. NULL for what is no repository.
static const char *key_of(Arena *arena, const char *repo) {
    const char *key = repo[0] ? source_repository_key(arena, repo) : NULL;
    return key ? arena_strdup(arena, digest_of(bytes_of(key)).hex) : NULL;
}

static const char *party_of(Arena *arena, const Member *member) {
    return arena_format(arena, "%s %s", member->team ? "team" : "id",
                        member->team ? member->team : member->id);
}

static void enter(Register *known, const Member *member) {
    const char *key = key_of(known->arena, member->repo);
    map_put(&known->positions, member->id, (size_t)(member - known->present->members.items) + 1);
    if (!key)
        return;
    if (!json_object_get(known->owners, key))
        json_object_set_new(known->owners, key, json_object());
    json_put_text(json_object_get(known->owners, key), party_of(known->arena, member),
                  address_owner(known->arena, &(Address){member, .for_team = member->team}));
}

static const char *other_owner(const Register *known, const char *key, const Member *member) {
    const char *party;
    json_t *shown;
    json_object_foreach (json_object_get(known->owners, key), party, shown)
        if (!string_equal(party, party_of(known->arena, member)))
            return json_string_value(shown);
    return NULL;
}

static Address blocked(const Member *member, const char *obstacle, bool needs_mending) {
    return (Address){member, member->team, NULL, obstacle, needs_mending};
}

static Address address_of(const Register *known, const Member *member) {
    Arena *arena = known->arena;
    size_t position = map_get(&known->positions, member->id);
    const Member *now = position ? &known->present->members.items[position - 1] : NULL;
    if (!now || !string_equal(now->location, member->location) ||
        !string_equal(party_of(arena, now), party_of(arena, member)))
        return blocked(member, "the roster has changed since it was graded; grade again", true);
    const char *key = key_of(arena, now->repo);
    if (!key)
        return blocked(member,
                       now->repo[0] ? "the hand-in is no git repository"
                                    : "the roster names no repository",
                       false);
    const char *other = other_owner(known, key, member);
    if (other)
        return blocked(
            member,
            arena_format(arena, "%s names the same repository, and they are no team", other), true);
    return (Address){member, member->team, .place = now->repo};
}

Addresses addresses_of_repositories(const Recipients *recipients, const Class *present) {
    Arena *arena = recipients->arena;
    SCOPED(register_dispose) Register known = {arena, present, {0}, json_object()};
    SCOPED(map_dispose) Map served = {0};
    Addresses addresses = {0};
    VEC_EACH (member, &present->members)
        enter(&known, member);
    VEC_EACH (member, &recipients->class->members) {
        if (!is_recipient(recipients, member) || map_get(&served, party_of(arena, member)))
            continue;
        map_put(&served, party_of(arena, member), true);
        *VEC_ADD(arena, &addresses) = address_of(&known, member);
    }
    return addresses;
}
