// Holds a call's buffer against its datatype and its count.
#include "mpi/checks.h"

#include "mpi-buffers/pargrade_buffer.h"

#include <stdio.h>
#include <string.h>

enum { NOTES = 2, NAME_MAX_SHOWN = 48, PADDING_KNOWN = 64 };

// What the compiler knew of a buffer.
typedef struct {
    uintptr_t start;
    const char *name;
    uint64_t room, size, padding;
    int pointee;
    bool type_is_spelt;
} Note;

static __thread Note notes[NOTES] __attribute__((tls_model("initial-exec")));

void pargrade_note_buffer(unsigned long start, const char *name, int spelt, unsigned long room,
                          int pointee, unsigned long size, unsigned long padding) {
    Note note = {start, name, room, size, padding, pointee, spelt};
    // Of two arguments with one address, it is not known which is which.
    if (notes[0].start == start && (notes[0].pointee != pointee || notes[0].size != size))
        note.pointee = pargrade_unknown;
    notes[1] = notes[0];
    notes[0] = note;
}

void buffers_forget_notes(void) {
    notes[0].start = notes[1].start = 0;
}

static const char UNNAMED[] = "the buffer";

static Note note_of(const void *start) {
    Note note = {(uintptr_t)start, NULL, ROOM_UNKNOWN, 0, 0, pargrade_unknown, false};
    for (int i = NOTES; i-- > 0;)
        if (notes[i].start == (uintptr_t)start)
            note = notes[i];
    if (!note.name || strlen(note.name) > NAME_MAX_SHOWN)
        note.name = UNNAMED;
    return note;
}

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

// The first element of this family and size; its name in MPI is nearly its name in C.
static Element element_for(const Note *note) {
    Family family = note->pointee == pargrade_real       ? FAMILY_REAL
                    : note->pointee == pargrade_unsigned ? FAMILY_UNSIGNED
                                                         : FAMILY_SIGNED;
    Element element = 0;
    while (element < ELEMENT_UNKNOWN &&
           (element_facts(element)->family != family || element_facts(element)->size != note->size))
        element++;
    return element;
}

static const char *c_name(Element element) {
#define ELEMENT_C_NAME(name, family, type) #type,
    static const char *const NAMES[] = {ELEMENTS(ELEMENT_C_NAME)};
    return element == ELEMENT_C_BOOL ? "bool" : NAMES[element];
}

// A wrong type that covers the right bytes, and computes nothing, leaves the data as it is.
static void check_scalar(const Note *note, const ElementFacts *told, unsigned flags,
                         bool covers_all) {
    Element fitting = element_for(note);
    if (fitting == ELEMENT_UNKNOWN)
        return;
    const ElementFacts *real = element_facts(fitting);
    bool same_size = real->size == told->size;
    bool both_whole = real->family != FAMILY_REAL && told->family != FAMILY_REAL;
    if (same_size && (real->family == told->family ||
                      (both_whole && (note->pointee == pargrade_enumeration || note->size == 1))))
        return;
    bool only_copies =
        told->family == FAMILY_CHARACTER || (!(flags & USE_REDUCES) && (same_size || covers_all));
    Severity doubt = same_size || covers_all ? SEVERITY_UNTIDY : SEVERITY_SUSPECT;
    REPORT(only_copies || (same_size && both_whole) ? doubt : SEVERITY_ERROR,
           "%s is told %s, but %s points to %s; use %s", call_name(), told->name, note->name,
           c_name(fitting), real->name);
}

static void check_layout(const Note *note, const Datatype *type, const Reach *reach) {
    for (const Block *block = type->blocks; block < type->blocks + type->block_count; block++) {
        if (block->offset < 0 || block->offset >= PADDING_KNOWN ||
            !(note->padding >> block->offset & 1) || block->element == ELEMENT_UNKNOWN ||
            element_facts(block->element)->size == 1)
            continue;
        REPORT(SEVERITY_ERROR,
               "the datatype of %s has %s at offset %lld, where the struct at %s has only padding; "
               "take the offsets from offsetof",
               call_name(), element_facts(block->element)->name, (long long)block->offset,
               note->name);
        return;
    }
    if (reach->elements > 1 && type->extent % (int64_t)note->size &&
        (int64_t)note->size % type->extent)
        REPORT(SEVERITY_SUSPECT,
               "the datatype of %s has an extent of %lld bytes, but each struct at %s takes %llu; "
               "use MPI_Type_create_resized",
               call_name(), (long long)type->extent, note->name, (unsigned long long)note->size);
}

static void check_type(const Note *note, const Datatype *type, const Reach *reach, unsigned flags) {
    Element element = datatype_element(type);
    if (note->pointee == pargrade_struct && type->by_addresses)
        check_layout(note, type, reach);
    if (note->pointee == pargrade_unknown || element == ELEMENT_UNKNOWN || type->by_addresses ||
        element_facts(element)->family == FAMILY_RAW)
        return;
    // Code that is handed its datatype may keep data of any type in one array.
    if (type->is_named && !note->type_is_spelt)
        return;
    const ElementFacts *told = element_facts(element);
    if (note->pointee == pargrade_pointer) {
        if (told->size != note->size || told->family == FAMILY_REAL)
            REPORT(SEVERITY_SUSPECT,
                   "%s is told %s, but %s points to a pointer; pass the address of the data itself",
                   call_name(), told->name, note->name);
    } else if (note->pointee != pargrade_struct) {
        check_scalar(note, told, flags, (uint64_t)reach->high == note->room);
    } else if (type->is_named) {
        REPORT(SEVERITY_UNTIDY,
               "%s is told %s, but %s points to a struct or class; describe it with a datatype of "
               "its own, or pass the address of its data",
               call_name(), told->name, note->name);
    }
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
    return note->room > (uint64_t)low ? note->room : ROOM_UNKNOWN;
}

static const char *aside(const Note *note) {
    static char text[NAME_MAX_SHOWN + sizeof " ()"];
    snprintf(text, sizeof text, " (%s)", note->name);
    return note->name == UNNAMED ? "" : text;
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
           "%s %s %lld bytes (%s), but the buffer%s has only %llu", call_name(),
           at_most                      ? "may write"
           : buffer->flags & USE_WRITES ? "writes"
                                        : "reads",
           (long long)reach->high, amount, aside(note), (unsigned long long)room);
}

uint64_t buffer_use(const Buffer *buffer) {
    if (!call_is_checked() || !buffer->start || buffer->start == MPI_IN_PLACE || buffer->types)
        return ROOM_UNKNOWN;
    const Datatype *type = datatype_of(buffer->type);
    if (!type || !type->signature.size || type->extent <= 0)
        return ROOM_UNKNOWN;
    Reach reach = reach_of(buffer, type);
    if (!reach.elements)
        return ROOM_UNKNOWN;
    Note note = note_of(buffer->start);
    check_type(&note, type, &reach, buffer->flags);
    // One item of a type that was made from addresses may join several variables.
    bool in_one_object = reach.low >= 0 && (!type->by_addresses || reach.elements > 1);
    uint64_t room = in_one_object ? room_of(&note, reach.low) : ROOM_UNKNOWN;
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

void buffer_check_window(const void *start, uint64_t size) {
    Note note = note_of(start);
    uint64_t room = start && call_is_checked() ? room_of(&note, 0) : ROOM_UNKNOWN;
    if (room < size)
        REPORT(SEVERITY_SUSPECT, "the window has %llu bytes, but its buffer%s has only %llu",
               (unsigned long long)size, aside(&note), (unsigned long long)room);
}
