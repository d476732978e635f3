// Keeps what the header before mpi.h says of the next call's arguments.
#include "mpi/checks.h"

#include "mpi-buffers/pargrade_buffer.h"

#include <string.h>

enum { BUFFERS = 2 };

static __thread struct {
    Note buffers[BUFFERS];
    const char *number_text; // of a negative one
    int number, role;
} notes __attribute__((tls_model("initial-exec")));

const char BUFFER_UNNAMED[] = "the buffer";

void pargrade_note_buffer(unsigned long start, const char *name, int spelt, unsigned long room,
                          int pointee, unsigned long size, unsigned long padding) {
    Note note = {start, name, room, size, padding, pointee, spelt}, *last = notes.buffers;
    // Of two arguments with one address, it is not known which is which.
    if (last->start == start && (last->pointee != pointee || last->size != size))
        note.pointee = pargrade_unknown;
    notes.buffers[1] = *last;
    *last = note;
}

// As "rank - 1" or "-1". A variable, a choice or an element may hold one of MPI's constants.
static bool is_arithmetic(const char *text) {
    return strchr(text, '-') && !strpbrk(text, "?[(>") && !strstr(text, "MPI") &&
           strlen(text) <= NAME_MAX_SHOWN;
}

void pargrade_note_negative(int number, const char *text, int role) {
    if (!is_arithmetic(text))
        return;
    notes.number = number;
    notes.number_text = text;
    notes.role = role;
}

void notes_forget(void) {
    notes.buffers[0].start = notes.buffers[1].start = 0;
    notes.number_text = NULL;
}

Note note_of(const void *start) {
    Note note = {(uintptr_t)start, NULL, ROOM_UNKNOWN, 0, 0, pargrade_unknown, false};
    for (int i = BUFFERS; i-- > 0;)
        if (notes.buffers[i].start == (uintptr_t)start)
            note = notes.buffers[i];
    if (!note.name || strlen(note.name) > NAME_MAX_SHOWN)
        note.name = BUFFER_UNNAMED;
    return note;
}

void notes_check_numbers(void) {
    if (!notes.number_text)
        return;
    static const char *const ROLES[] = {[pargrade_source] = "source",
                                        [pargrade_destination] = "destination",
                                        [pargrade_tag] = "tag"};
    const char *meaning = NULL;
    if (notes.role == pargrade_tag)
        meaning = notes.number == MPI_ANY_TAG ? "MPI_ANY_TAG" : NULL;
    else if (notes.number == MPI_PROC_NULL)
        meaning = "MPI_PROC_NULL";
    else if (notes.role == pargrade_source && notes.number == MPI_ANY_SOURCE)
        meaning = "MPI_ANY_SOURCE";
    if (meaning)
        REPORT(SEVERITY_SUSPECT,
               "the %s of %s (%s) is %d, which is not valid, but which Open MPI takes for %s",
               ROLES[notes.role], site_function(this_thread.call->site), notes.number_text,
               notes.number, meaning);
}
