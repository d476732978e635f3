#include "download/import.h"

#include "base/map.h"
#include "collect/collect.h"

static const char *team_location(Arena *arena, const char *team) {
    return team ? arena_format(arena, DOWNLOAD_LOCATION ":team/%s", team) : NULL;
}

// Work from a repository stands too, if the task was collected that way before.
static bool is_worth_keeping(bool *out, const Import *import, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    FetchRecords history;
    *out = string_starts_with(member->location, DOWNLOAD_LOCATION ":");
    if (*out)
        return true;
    if (!records_fetches(&history, &arena, import->store, import->task, member->id, error))
        return false;
    *out = collect_last_snapshot(&history, member->location);
    return true;
}

// A hand-in that was theirs, and is another's or nobody's now, was matched wrongly.
static bool keep_earlier(Class *class, const Import *import, const Class *stored,
                         const Map *present, Error *error) {
    SCOPED(map_dispose) Map positions = {0};
    VEC_EACH (member, &stored->members)
        map_put(&positions, member->id, (size_t)(member - stored->members.items) + 1);
    VEC_EACH (member, &class->members) {
        size_t position = map_get(&positions, member->id);
        const Member *before = position ? &stored->members.items[position - 1] : NULL;
        bool worth = false;
        if (member->location)
            continue;
        if (before && !map_get(present, before->location) &&
            !is_worth_keeping(&worth, import, before, error))
            return false;
        member->location = worth ? before->location : DOWNLOAD_LOCATION;
        member->folder = worth && !member->folder[0] ? before->folder : member->folder;
    }
    return true;
}

bool import_locate(Class *class, Arena *arena, const Import *import, const Class *stored,
                   Error *error) {
    SCOPED(map_dispose) Map present = {0};
    VEC_EACH (delivery, &import->download.deliveries) {
        const Student *owner = delivery->owner;
        const char *own = arena_format(arena, DOWNLOAD_LOCATION ":%s", delivery->key);
        map_put(&present, own, true);
        if (owner && owner->team)
            map_put(&present, team_location(arena, owner->team), true);
        else if (owner)
            class->members.items[owner - import->roster->students.items].location = own;
    }
    VEC_EACH (member, &class->members) {
        const char *shared = team_location(arena, member->team);
        if (shared && map_get(&present, shared))
            member->location = shared;
    }
    return keep_earlier(class, import, stored, &present, error);
}
