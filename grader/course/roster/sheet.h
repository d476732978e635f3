// Reads CSV a row at a time, and keeps the place of each field.
#ifndef ROSTER_SHEET_H
#define ROSTER_SHEET_H

#include "base/error.h"
#include "base/vec.h"

#include <csv.h>

typedef struct {
    size_t line, column; // counted from 1, in characters
} Place;

typedef struct {
    Place place, end_place; // with its quotes; the end is at the separator or the line end
    size_t start, end;      // in the sheet's `texts`
    bool quoted;
} Field;

typedef struct {
    const char *path;
    Bytes rest;
    Place place, field_place;
    bool field_begun, field_quoted, row_ended;
    struct csv_parser parser;
    Arena arena;
    VEC(Field) fields; // of the present row
    Buf texts;
} Sheet;

// `text` is UTF-8 with LF line ends.
Sheet sheet_open(const char *path, Bytes text, char separator);
void sheet_dispose(Sheet *sheet);

// Moves to the next row that holds any text. At the end the row has no fields.
bool sheet_next_row(Sheet *sheet, Error *error);
// Without the space around it; empty past the row's last field. It holds until the next row.
Bytes sheet_text(const Sheet *sheet, size_t column);
char *sheet_copy(Arena *arena, const Sheet *sheet, size_t column);

// Past the row's last field, the place of that field.
Place sheet_place(const Sheet *sheet, size_t column);
// Sets an input error that starts with file:line:column.
void sheet_error(Error *error, const Sheet *sheet, Place place, const char *format, ...)
    PRINTF_LIKE(4, 5);
#define fail_at(error, sheet, place, ...) (sheet_error(error, sheet, place, __VA_ARGS__), false)
#define fail_in_column(error, sheet, column, ...)                                                  \
    fail_at(error, sheet, sheet_place(sheet, column), __VA_ARGS__)

#endif
