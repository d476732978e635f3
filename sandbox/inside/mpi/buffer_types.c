// Holds a buffer's C type against its datatype.
#include "mpi/checks.h"

#include "mpi-buffers/pargrade_buffer.h"

enum { PADDING_KNOWN = 64 };

static const char *call_name(void) {
    return site_function(this_thread.call->site);
}

Element note_element(const Note *note) {
    if (note->pointee == pargrade_unknown || note->pointee >= pargrade_pointer)
        return ELEMENT_UNKNOWN;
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

static bool fits(const Note *note, const ElementFacts *real, const ElementFacts *told) {
    bool both_whole = real->family != FAMILY_REAL && told->family != FAMILY_REAL;
    return real->size == told->size &&
           (real->family == told->family ||
            (both_whole && (note->pointee == pargrade_enumeration || note->size == 1)));
}

// A wrong type that covers the right bytes, and computes nothing, leaves the data as it is.
static Severity severity_of(const ElementFacts *real, const ElementFacts *told, unsigned flags,
                            bool covers_all) {
    bool same_size = real->size == told->size;
    bool both_whole = real->family != FAMILY_REAL && told->family != FAMILY_REAL;
    bool only_copies = told->family <= FAMILY_CHARACTER
                           ? !(flags & USE_COMPUTES)
                           : !(flags & USE_REDUCES) && (same_size || covers_all);
    if (!only_copies && !(same_size && both_whole))
        return SEVERITY_ERROR;
    return same_size || covers_all ? SEVERITY_UNTIDY : SEVERITY_SUSPECT;
}

static void check_scalar(const Note *note, const ElementFacts *told, unsigned flags,
                         bool covers_all, Severity at_most) {
    Element fitting = note_element(note);
    if (fitting == ELEMENT_UNKNOWN || fits(note, element_facts(fitting), told))
        return;
    Severity severity = severity_of(element_facts(fitting), told, flags, covers_all);
    REPORT(severity < at_most ? severity : at_most, "%s is told %s, but %s points to %s; use %s",
           call_name(), told->name, note->name, c_name(fitting), element_facts(fitting)->name);
}

static bool is_padding(const Note *note, int64_t offset) {
    return offset >= 0 && offset < PADDING_KNOWN && note->padding >> offset & 1;
}

// An array without a length, or a member of a derived class, may start there.
static bool is_trailing_padding(const Note *note, int64_t offset) {
    while (is_padding(note, offset))
        offset++;
    return (uint64_t)offset >= note->size;
}

// A long double has padding of its own.
static bool check_block(const Note *note, const Block *block) {
    if (block->element == ELEMENT_UNKNOWN || element_facts(block->element)->size == 1 ||
        is_trailing_padding(note, block->offset))
        return true;
    const ElementFacts *told = element_facts(block->element);
    if (is_padding(note, block->offset))
        REPORT(SEVERITY_ERROR,
               "the datatype of %s has %s at offset %lld, where the struct at %s has only padding; "
               "take the offsets from offsetof",
               call_name(), told->name, (long long)block->offset, note->name);
    else if (block->element != ELEMENT_LONG_DOUBLE &&
             is_padding(note, block->offset + (int64_t)told->size - 1))
        REPORT(SEVERITY_SUSPECT,
               "the datatype of %s has %s at offset %lld, but the member of the struct at %s is "
               "smaller",
               call_name(), told->name, (long long)block->offset, note->name);
    else
        return true;
    return false;
}

static void check_layout(const Note *note, const Datatype *type, int64_t elements) {
    for (const Block *block = type->blocks; block < type->blocks + type->block_count; block++)
        if (!check_block(note, block))
            return;
    if (elements > 1 && type->extent % (int64_t)note->size && (int64_t)note->size % type->extent)
        REPORT(SEVERITY_SUSPECT,
               "the datatype of %s has an extent of %lld bytes, but each struct at %s takes %llu; "
               "use MPI_Type_create_resized",
               call_name(), (long long)type->extent, note->name, (unsigned long long)note->size);
}

// Its other blocks may lie in other variables.
static void check_first_block(const Note *note, const Datatype *type) {
    for (const Block *block = type->blocks; block < type->blocks + type->block_count; block++)
        if (!block->offset && block->element != ELEMENT_UNKNOWN &&
            element_facts(block->element)->family > FAMILY_CHARACTER)
            check_scalar(note, element_facts(block->element), 0, false, SEVERITY_SUSPECT);
}

void buffer_check_type(const Note *note, const Datatype *type, unsigned flags, int64_t elements,
                       bool covers_all) {
    Element element = datatype_element(type);
    if (type->by_addresses && note->pointee == pargrade_struct)
        check_layout(note, type, elements);
    else if (type->by_addresses)
        check_first_block(note, type);
    if (note->pointee == pargrade_unknown || element == ELEMENT_UNKNOWN || type->by_addresses ||
        (element_facts(element)->family == FAMILY_RAW && !(flags & USE_COMPUTES)))
        return;
    const ElementFacts *told = element_facts(element);
    // Code that is handed its datatype may keep data of any type in one array.
    if (type->is_named && !note->type_is_spelt) {
        check_scalar(note, told, flags, covers_all, SEVERITY_REMARK);
    } else if (note->pointee == pargrade_pointer) {
        if (told->size != note->size || told->family == FAMILY_REAL)
            REPORT(SEVERITY_SUSPECT,
                   "%s is told %s, but %s points to a pointer; pass the address of the data itself",
                   call_name(), told->name, note->name);
    } else if (note->pointee != pargrade_struct) {
        // Data that starts further on may lie in another member of a struct.
        check_scalar(note, told, flags, covers_all,
                     type->lower ? SEVERITY_SUSPECT : SEVERITY_ERROR);
    } else if (type->is_named) {
        REPORT(SEVERITY_UNTIDY,
               "%s is told %s, but %s points to a struct or class; describe it with a datatype of "
               "its own, or pass the address of its data",
               call_name(), told->name, note->name);
    }
}
