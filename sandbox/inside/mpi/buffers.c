// Holds a call's buffer against its count.
#include "mpi/checks.h"

#include <stdio.h>
#include <string.h>

// The bytes that a call covers: some of them, and the bounds of all.
typedef struct {
    Region region;
    int64_t low, high, elements;
} Reach;

static void add_span(Region *region, uintptr_t start, int64_t size) {
    Span *last = region->count ? &region->spans[region->count - 1] : NULL;
    if (last && last->end == start)
        last->end += (uintptr_t)size;
    else if (size && region->count < BLOCKS_MAX)
        region->spans[region->count++] = (Span){start, start + (uintptr_t)size};
}

static void add_share(Reach *reach, uintptr_t start, const Datatype *type, int64_t first,
                      int64_t count) {
    if (count <= 0)
        return;
    int64_t low = first * type->extent + type->lower,
            high = (first + count - 1) * type->extent + type->upper;
    reach->low = reach->elements && reach->low < low ? reach->low : low;
    reach->high = reach->elements && reach->high > high ? reach->high : high;
    reach->elements += count;
    for (int64_t i = 0; i < count && i < (type->is_dense ? 1 : BLOCKS_MAX); i++)
        for (const Block *block = type->blocks; block < type->blocks + type->block_count; block++)
            add_span(&reach->region,
                     start + (uintptr_t)((first + i) * type->extent + block->offset),
                     block->size * (type->is_dense ? count : 1));
}

static Reach reach_of(const Buffer *buffer, const Datatype *type) {
    Reach reach = {0};
    uintptr_t start = (uintptr_t)buffer->start;
    if (!buffer->counts)
        add_share(&reach, start, type, 0, (int64_t)buffer->count * buffer->parts);
    for (int i = 0; buffer->counts && i < buffer->parts; i++)
        add_share(&reach, start, type, buffer->offsets ? buffer->offsets[i] : reach.elements,
                  buffer->counts[i]);
    return reach;
}

static const char *call_name(void) {
    return site_function(this_thread.call->site);
}

// From the buffer's start, which a list of offsets may leave outside the object.
static uint64_t room_of(const Note *note, int64_t low) {
    if (note->room != ROOM_UNKNOWN && note->room && !low)
        return note->room;
    uint64_t room = heap_room(note->start + (uintptr_t)low);
    if (room == ROOM_UNKNOWN)
        room = static_room(note->start + (uintptr_t)low);
    if (room != ROOM_UNKNOWN)
        return room + (uint64_t)low;
    if (note->room != ROOM_UNKNOWN && note->room > (uint64_t)low)
        return note->room;
    room = stack_room(note->start + (uintptr_t)low);
    return room == ROOM_UNKNOWN ? room : room + (uint64_t)low;
}

static const char *aside(const Note *note) {
    static __thread char text[NAME_MAX_SHOWN + sizeof " ()"];
    snprintf(text, sizeof text, " (%s)", note->name);
    return note->name == BUFFER_UNNAMED ? "" : text;
}

static void report_size(const Buffer *buffer, const Datatype *type, const Reach *reach,
                        const Note *note, uint64_t room) {
    char name[MPI_MAX_OBJECT_NAME] = "", amount[2 * MPI_MAX_OBJECT_NAME];
    PMPI_Type_get_name(type->handle, name, &(int){0});
    const char *unit = strncmp(name, "MPI_", strlen("MPI_")) ? "of its type" : name;
    if (buffer->counts)
        snprintf(amount, sizeof amount, "by its lists for %d ranks", buffer->parts);
    else if (buffer->parts > 1)
        snprintf(amount, sizeof amount, "%d ranks x %d %s", buffer->parts, buffer->count, unit);
    else
        snprintf(amount, sizeof amount, "%d %s", buffer->count, unit);
    bool at_most = buffer->flags & USE_AT_MOST;
    REPORT(at_most ? SEVERITY_UNTIDY : SEVERITY_ERROR,
           "%s %s %lld bytes (%s), but the buffer%s has room for at most %llu", call_name(),
           at_most                      ? "may write"
           : buffer->flags & USE_WRITES ? "writes"
                                        : "reads",
           (long long)reach->high, amount, aside(note), (unsigned long long)room);
}

// Items that follow one another lie in one array. Items that interleave may run along several.
static bool may_join_variables(const Datatype *type, int64_t elements) {
    return type->by_addresses && (elements == 1 || type->extent < type->upper - type->lower);
}

// A type that was made from addresses may join several variables, but each block lies in one.
static void check_joined_variables(const Note *note, const Datatype *type) {
    uint64_t room = room_of(note, 0);
    for (const Block *block = type->blocks; block < type->blocks + type->block_count; block++)
        if (block->offset >= 0 && (uint64_t)block->offset < room &&
            (uint64_t)(block->offset + block->size) > room)
            REPORT(
                SEVERITY_SUSPECT,
                "the datatype of %s has %lld bytes at offset %lld, but the buffer%s has room for "
                "at most %llu",
                call_name(), (long long)block->size, (long long)block->offset, aside(note),
                (unsigned long long)room);
}

// The data that arrives twice may be the same both times.
static void check_written_once(const Buffer *buffer, const Note *note, const Region *region) {
    for (const Span *a = region->spans; a < region->spans + region->count; a++)
        for (const Span *b = region->spans; b < a; b++)
            if (a->start < b->end && b->start < a->end) {
                REPORT(SEVERITY_SUSPECT, "%s writes twice to byte %lld of the buffer%s; %s",
                       call_name(),
                       (long long)((a->start > b->start ? a->start : b->start) - note->start),
                       aside(note),
                       buffer->offsets
                           ? "its counts and displacements make the ranks' shares overlap"
                           : "the blocks or the items of its datatype overlap");
                return;
            }
}

static void check_start(const Note *note, int64_t low) {
    uint64_t room = heap_room(note->start);
    if (room != ROOM_UNKNOWN && heap_room(note->start + (uintptr_t)low) != room - (uint64_t)low)
        REPORT(SEVERITY_SUSPECT, "%s starts %lld bytes before the buffer%s, outside its block",
               call_name(), (long long)-low, aside(note));
}

void buffer_check_list(const void *start, int count, size_t item_size, const char *items) {
    if (!start || count <= 0 || !call_is_checked())
        return;
    Note note = note_of(start);
    uint64_t length = room_of(&note, 0) / item_size;
    if (length < (uint64_t)count)
        REPORT(SEVERITY_ERROR, "%s needs %d %s, but their array%s has room for at most %llu",
               call_name(), count, items, aside(&note), (unsigned long long)length);
}

uint64_t buffer_use(const Buffer *buffer) {
    if (!call_is_checked() || !buffer->start || buffer->start == MPI_IN_PLACE || buffer->types)
        return ROOM_UNKNOWN;
    const Datatype *type = datatype_of(buffer->type);
    if (!type || !type->signature.size || type->extent <= 0)
        return ROOM_UNKNOWN;
    buffer_check_list(buffer->counts, buffer->parts, sizeof(int), "counts");
    buffer_check_list(buffer->offsets, buffer->parts, sizeof(int), "displacements");
    Reach reach = reach_of(buffer, type);
    if (!reach.elements)
        return ROOM_UNKNOWN;
    Note note = note_of(buffer->start);
    bool in_one_object = reach.low >= 0 && !may_join_variables(type, reach.elements);
    uint64_t room = in_one_object ? room_of(&note, reach.low) : ROOM_UNKNOWN;
    buffer_check_type(&note, type, buffer->flags, reach.elements, (uint64_t)reach.high == room);
    if (!in_one_object && type->by_addresses)
        check_joined_variables(&note, type);
    else if (!in_one_object)
        check_start(&note, reach.low);
    if (buffer->flags & USE_WRITES)
        check_written_once(buffer, &note, &reach.region);
    bool fits = room == ROOM_UNKNOWN || (uint64_t)reach.high <= room;
    if (!fits)
        report_size(buffer, type, &reach, &note, room);
    // What lies beyond the buffer belongs to other variables, which the program may use.
    if (!fits && type->is_dense && !buffer->counts)
        reach.region.spans[0].end = note.start + room;
    if (fits || (type->is_dense && !buffer->counts))
        pending_add(&reach.region, buffer->flags, note.name);
    return !fits && type->is_dense && !reach.low ? room : ROOM_UNKNOWN;
}

MPI_Datatype buffer_check_window(uint64_t *room, const void *start, uint64_t size) {
    Note note = note_of(start);
    *room = start && call_is_checked() ? room_of(&note, 0) : ROOM_UNKNOWN;
    if (*room < size)
        REPORT(SEVERITY_SUSPECT,
               "the window has %llu bytes, but its buffer%s has room for at most %llu",
               (unsigned long long)size, aside(&note), (unsigned long long)*room);
    return datatype_for(note_element(&note));
}

DECLARE_MODEL(Pack);
int model_Pack(const void *from, int count, MPI_Datatype type, void *into, int size, int *position,
               MPI_Comm comm) {
    buffer_use(&(Buffer){from, count, type, .parts = 1});
    return PMPI_Pack(from, count, type, into, size, position, comm);
}

DECLARE_MODEL(Unpack);
int model_Unpack(const void *from, int size, int *position, void *into, int count,
                 MPI_Datatype type, MPI_Comm comm) {
    buffer_use(&(Buffer){into, count, type, .parts = 1, .flags = USE_WRITES});
    return PMPI_Unpack(from, size, position, into, count, type, comm);
}
