#include "roster/gradebook_column.h"

#include "base/text.h"
#include "base/units.h"
#include "roster/platform.h"

#include <ctype.h>

// Canvas heads an assignment "title (id)".
static bool split_heading(Bytes *title, Bytes *id, const char *heading) {
    const char *open = strrchr(heading, '(');
    size_t digits = open ? strspn(open + 1, "0123456789") : 0;
    if (!digits || !string_equal(open + 1 + digits, ")"))
        return false;
    *title = bytes_trim((Bytes){heading, (size_t)(open - heading)});
    *id = (Bytes){open + 1, digits};
    return true;
}

static bool is_wanted(const GradebookRequest *request, const char *heading, Bytes title, Bytes id) {
    const char *named = request->column;
    if (named)
        return heading_same(bytes_of(heading), bytes_of(named)) ||
               heading_same(title, bytes_of(named)) || bytes_are(id, named);
    return heading_same(title, bytes_of(request->task)) ||
           (request->title && heading_same(title, bytes_of(request->title)));
}

static bool choose_assignment(Gradebook *book, Error *error) {
    const GradebookRequest *request = &book->request;
    Strings all = {0}, wanted = {0};
    for (size_t column = 0; column < book->header.headings.count; column++) {
        const char *heading = book->header.headings.items[column];
        Bytes title, id;
        if (!split_heading(&title, &id, heading))
            continue;
        strings_add(book->arena, &all, heading);
        if (is_wanted(request, heading, title, id)) {
            strings_add(book->arena, &wanted, heading);
            book->column = column;
        }
    }
    if (!all.count)
        return fail_input(error,
                          "%s:%zu: no column is an assignment, headed \"title (id)\"; create and "
                          "publish it in Canvas, then export the gradebook again",
                          request->path, book->header.line);
    return wanted.count == 1 ||
           fail_input(error,
                      "%s:%zu: %s is called \"%s\"; give --column with the title or the number of "
                      "one of %s",
                      request->path, book->header.line,
                      wanted.count ? "more than one assignment" : "no assignment",
                      text_shown(book->arena, request->column ? request->column : request->task),
                      headings_shown(book->arena, wanted.count ? &wanted : &all));
}

static bool choose_grade(Gradebook *book, Error *error) {
    const GradebookRequest *request = &book->request;
    const Strings *headings = &book->header.headings;
    book->column = headings_find(headings, MOODLE_GRADE);
    const char *fault = NULL;
    if (request->column && !heading_is(bytes_of(request->column), MOODLE_GRADE))
        fault = "a worksheet is for one assignment; leave --column out";
    else if (headings_find(headings, MOODLE_MODIFIED) == NO_COLUMN)
        fault = "Moodle takes no worksheet without its column \"" MOODLE_MODIFIED_IN_ENGLISH
                "\"; download it again";
    else if (headings_find(headings, MOODLE_MAXIMUM) == NO_COLUMN)
        fault = "there is no column \"Maximum grade\"; set the assignment's grade type to Point, "
                "not Scale, and download the worksheet again";
    return !fault || fail_input(error, "%s:%zu: %s", request->path, book->header.line, fault);
}

bool column_choose(Gradebook *book, Error *error) {
    return book->request.kind == GRADEBOOK_CANVAS ? choose_assignment(book, error)
                                                  : choose_grade(book, error);
}

bool points_parse(Points *out, Bytes text) {
    SCOPED(buf_dispose) Buf plain = {0};
    size_t last = text.size, marks = 0;
    for (size_t i = 0; i < text.size; i++) {
        if (text.data[i] == '.' || text.data[i] == ',') {
            last = i;
            marks++;
        }
    }
    *out = (Points){0};
    if (marks)
        out->mark = text.data[last];
    for (size_t i = 0; i < text.size; i++) {
        char byte = text.data[i];
        bool groups = (byte == '.' || byte == ',') && byte != out->mark && (last - i) % 4 == 0;
        if (i == last)
            buf_add_char(&plain, '.');
        else if (isdigit((unsigned char)byte) || (byte && strchr("+-eE", byte)))
            buf_add_char(&plain, byte);
        else if (!groups)
            return false;
    }
    out->ambiguous = marks == 1 && text.size - last == 4 && last <= 3 && text.data[0] != '0';
    return parse_number(&out->value, buf_text(&plain));
}
