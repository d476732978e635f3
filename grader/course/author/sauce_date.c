#include "author/sauce_date.h"

#include "course/written_date.h"

// A zone's name is passed over: a page's times are on the clock of the course's own place.
const char *sauce_date(Arena *arena, const char *text) {
    SCOPED(error_dispose) Error ignored = {0};
    WrittenDate date;
    bool plain = written_date_read(&date, text, &ignored) && date.has_time && !date.midnight &&
                 !date.has_offset;
    return plain ? written_date_iso(arena, &date) : NULL;
}
