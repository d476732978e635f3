#include "reports/export.h"

#include "reports/terminal.h"

#include "base/clock.h"
#include <csv.h>
#include <string.h>

// A spreadsheet would run text that starts like a formula; an apostrophe keeps it text.
void export_csv_text(FILE *out, const char *text) {
    SCOPED(buf_dispose) Buf cell = {0};
    char first = text[strspn(text, " ")];
    if (first && strchr("=+-@\t\r", first))
        buf_add_char(&cell, '\'');
    buf_add(&cell, (Bytes){text, strcspn(text, "\n")});
    if (strpbrk(buf_text(&cell), ",;\"\t\r"))
        csv_fwrite(out, cell.data, cell.size);
    else
        fputs(buf_text(&cell), out);
}

static void begin(FILE *out, const char *task) {
    (void)task;
    fputs("id,name,score,max_score,verdict,complete,late,stale,emulated,commit,first_seen,message,"
          "excused,team,test_score,late_days,late_uncertain\n",
          out);
}

static const char *truth(bool value) {
    return value ? "true" : "false";
}

static void add(FILE *out, const Grade *grade, size_t index) {
    (void)index;
    SCOPED(arena_dispose) Arena arena = {0};
    bool of_task = grade->kind == GRADE_OF_TASK;
    const Result *tests = &grade->tests;
    const char *cells[] = {grade->id,
                           grade->name,
                           grade_has_score(grade) ? points_text(&arena, grade->earned) : NULL,
                           points_text(&arena, grade->max_score),
                           of_task ? verdict_name(tests->verdict) : NULL,
                           truth(grade->complete),
                           truth(grade->late),
                           truth(grade->stale),
                           truth(tests->emulated),
                           grade->receipt.commit,
                           clock_iso_text(&arena, grade->receipt.first_seen),
                           tests->message,
                           truth(grade->excused),
                           grade->team,
                           tests->complete ? points_text(&arena, tests->earned) : NULL,
                           of_task ? points_text(&arena, grade->late_days) : NULL,
                           truth(grade->late_uncertain)};
    for (size_t i = 0; i < COUNT_OF(cells); i++) {
        export_csv_text(out, cells[i] ? cells[i] : "");
        fputc(i + 1 < COUNT_OF(cells) ? ',' : '\n', out);
    }
}

const ExportFormat export_csv = {.name = "csv", .begin = begin, .add = add, .takes_totals = true};
