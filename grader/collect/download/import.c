#include "download/import.h"

#include "base/clock.h"
#include "base/map.h"
#include "base/text.h"
#include "collect/collect.h"
#include "course/dates.h"
#include "download/doubts.h"
#include "download/owners.h"
#include "store/decisions.h"

// A fetch needs a location, which starts its messages.
#define UPLOAD "upload"

static Fetch snapshot_of(Arena *arena, const Import *import, const Delivery *delivery) {
    const Upload *upload = &delivery->upload;
    const Casualty *casualty = delivery->casualty;
    if (casualty && casualty->too_large)
        return (Fetch){.outcome = FETCH_REFUSED, .message = casualty->why};
    if (casualty)
        return (Fetch){
            .outcome = FETCH_FAILED,
            .message = arena_format(arena, "the download is damaged at %s (%s); download it again",
                                    text_shown(arena, delivery->label), casualty->why)};
    if (!upload->folder && !upload->files.count)
        return (Fetch){.outcome = FETCH_EMPTY,
                       .message = "only a text or a link was handed in, and no file"};
    // A file named after the student is the answer whatever its name, as in a roster.
    FetchRequest request = {.location = delivery->loose ? upload->files.items[0].path : UPLOAD,
                            .upload = delivery->loose ? NULL : upload,
                            .objects = import->store->objects,
                            .timeout = import->course->fetch_timeout};
    Fetch fetch = source_fetch(arena, &request);
    if (fetch.message && string_starts_with(fetch.message, UPLOAD ": "))
        fetch.message += strlen(UPLOAD ": ");
    return fetch;
}

static bool read_delivery(FetchRecord *out, Arena *arena, const Import *import,
                          const Delivery *delivery, Error *error) {
    Fetch fetch = snapshot_of(arena, import, delivery);
    *out = collect_record(arena_copy(arena, &fetch, sizeof fetch), 0);
    if (!delivery->upload.folder && !delivery->upload.files.count)
        out->doubt = DOUBT_NO_FILE;
    if (import->download.layout == LAYOUT_CANVAS)
        out->marked = delivery->late ? MARKED_LATE : MARKED_ON_TIME;
    const char *written = delivery->submitted;
    return !written || strlen(written) <= strlen("-") ||
           date_parse_earliest(&out->handed_in, written, import->course->timezone, error) ||
           fail_input(error,
                      "the worksheet's time for %s: %s\nIf a spreadsheet has rewritten its dates, "
                      "download it again, in English or German.",
                      text_shown(arena, delivery->label), error_text(error));
}

// A team's members may each upload, and a student may have both a folder and a zip.
static FetchRecord choose(Arena *arena, FetchRecord one, FetchRecord other,
                          const Delivery *second) {
    if (one.outcome == FETCH_EMPTY)
        return other;
    if (other.outcome == FETCH_EMPTY || one.outcome == FETCH_FAILED)
        return one;
    bool timed = one.handed_in && other.handed_in && one.handed_in != other.handed_in;
    if (one.snapshot && string_equal(one.snapshot, other.snapshot))
        return (timed && other.handed_in < one.handed_in) || one.marked == MARKED_LATE ? other
                                                                                       : one;
    if (timed)
        return other.handed_in > one.handed_in ? other : one;
    return (FetchRecord){.outcome = FETCH_FAILED,
                         .message = arena_format(
                             arena,
                             "the download holds differing hand-ins for this student or team, of "
                             "which one is %s; unpack it, and remove all but the right one",
                             text_shown(arena, second->label))};
}

static FetchRecord absence(Arena *arena, const Import *import, const Student *student) {
    const Delivery *suspect =
        import->owners_are_sure ? NULL : owners_suspect(&import->download, student);
    const char *stray = owners_suspect_stray(&import->download, student);
    if (!suspect && stray)
        return (FetchRecord){.outcome = FETCH_FAILED,
                             .doubt = DOUBT_UNMATCHED,
                             .message = arena_format(
                                 arena,
                                 "\"%s\" in the download is not read as a hand-in, but may be this "
                                 "student's; name it like the others, or remove it",
                                 stray)};
    if (!suspect)
        return (FetchRecord){.outcome = FETCH_EMPTY,
                             .message = "the download holds no hand-in",
                             .doubt = doubt_from_team(&import->download, student)};
    return (FetchRecord){
        .outcome = FETCH_FAILED,
        .doubt = DOUBT_UNMATCHED,
        .message = arena_format(arena,
                                "\"%s\" in the download matches nobody, and may be this student's; "
                                "write that, or none, in a column of the roster headed download",
                                text_shown(arena, suspect->label))};
}

static bool alike(const char *one, const char *other) {
    return one == other || string_equal(one, other);
}

static bool says_the_same(const FetchRecord *last, const FetchRecord *now, bool stated) {
    return string_equal(last->location, now->location) && last->outcome == now->outcome &&
           alike(last->snapshot, now->snapshot) && alike(last->message, now->message) &&
           last->marked == now->marked && last->handed_in == now->handed_in && last->pass &&
           alike(last->doubt, now->doubt) && !(stated && now->time < last->time);
}

static void compare_with_history(Arrival *arrival, const Import *import,
                                 const FetchRecords *history) {
    FetchRecord *now = &arrival->record;
    bool seen = false, other_files = false, same_files = false;
    VEC_EACH (fetch, history) {
        bool same = string_equal(fetch->snapshot, now->snapshot);
        seen = seen || same;
        if (now->handed_in && fetch->handed_in == now->handed_in && fetch->snapshot &&
            string_equal(fetch->location, now->location))
            *(same ? &same_files : &other_files) = true;
    }
    arrival->stale_sheet = now->snapshot && other_files && !same_files;
    now->handed_in = arrival->stale_sheet ? 0 : now->handed_in;
    arrival->undated =
        now->snapshot && !seen && !now->handed_in && !now->marked && !import->downloaded;
}

// One who is not in the download keeps their last record, which is repeated if its doubt changes.
static void keep_last(Arrival *arrival, Arena *arena, const Import *import, size_t index,
                      const FetchRecord *last) {
    const char *doubt =
        string_equal(last->doubt, DOUBT_NO_FILE) || string_equal(last->doubt, DOUBT_OLDER)
            ? last->doubt
            : absence(arena, import, &import->roster->students.items[index]).doubt;
    arrival->record = *last;
    arrival->record.edits = NULL;
    arrival->record.doubt =
        doubt ? doubt : doubt_from_worksheet(&import->standings[index], last, false, last);
    arrival->is_new = !alike(last->doubt, arrival->record.doubt);
}

static bool complete_arrival(Arrival *arrival, Arena *arena, const Import *import, size_t index,
                             const char *id, Error *error) {
    FetchRecord *now = &arrival->record;
    FetchRecords history;
    if (!records_fetches(&history, arena, import->store, import->task, id, error))
        return false;
    const FetchRecord *last = history.count ? &history.items[history.count - 1] : NULL;
    if (!arrival->is_new) {
        if (last)
            keep_last(arrival, arena, import, index, last);
        return true;
    }
    compare_with_history(arrival, import, &history);
    bool present = !string_equal(now->location, DOWNLOAD_LOCATION);
    if (!now->doubt)
        now->doubt = doubt_from_order(now, &history);
    if (!now->doubt)
        now->doubt = doubt_from_worksheet(&import->standings[index], now, present, last);
    arrival->is_new = !last || !says_the_same(last, now, import->downloaded);
    return true;
}

// Each hand-in is read once, into the arrival of the first member whose it is.
static bool read_deliveries(Arrival *arrivals, Arena *arena, const Import *import,
                            const Class *class, const Map *firsts, Error *error) {
    VEC_EACH (delivery, &import->download.deliveries) {
        FetchRecord record;
        if (!delivery->owner)
            continue;
        if (!read_delivery(&record, arena, import, delivery, error))
            return false;
        const Member *owner =
            &class->members.items[delivery->owner - import->roster->students.items];
        Arrival *first = &arrivals[map_get(firsts, owner->location)];
        first->record = first->is_new ? choose(arena, first->record, record, delivery) : record;
        first->is_new = true;
    }
    return true;
}

bool import_gather(Arrival **out, Arena *arena, const Import *import, const Class *class,
                   Error *error) {
    size_t count = class->members.count;
    int64_t time = import->downloaded ? import->downloaded : clock_unix_time();
    Arrival *arrivals = *out = arena_alloc(arena, (count + 1) * sizeof *arrivals);
    SCOPED(map_dispose) Map firsts = {0};
    for (size_t i = count; i-- > 0;)
        map_put(&firsts, class->members.items[i].location, i);
    if (!read_deliveries(arrivals, arena, import, class, &firsts, error))
        return false;
    for (size_t i = count; i-- > 0;) {
        const Member *member = &class->members.items[i];
        arrivals[i] =
            string_equal(member->location, DOWNLOAD_LOCATION)
                ? (Arrival){.record = absence(arena, import, &import->roster->students.items[i]),
                            .is_new = true}
                : arrivals[map_get(&firsts, member->location)];
        arrivals[i].record.location = member->location;
        arrivals[i].record.time = time;
        if (!complete_arrival(&arrivals[i], arena, import, i, member->id, error))
            return false;
    }
    return true;
}

bool import_record(const Import *import, const Class *class, const Arrival *arrivals,
                   Error *error) {
    if (!store_begin(import->store, error))
        return false;
    for (size_t i = 0; i < class->members.count; i++) {
        FetchRecord record = arrivals[i].record;
        record.pass = class->pass;
        if (arrivals[i].is_new && !records_add_fetch(import->store, import->task,
                                                     class->members.items[i].id, &record, error))
            return false;
    }
    VEC_EACH (extension, &import->extensions)
        if (!decisions_add(extension, import->store, import->task, error))
            return false;
    return store_commit(import->store, error);
}
