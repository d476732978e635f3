#include "cli/class_summary.h"

#include "base/text.h"
#include "base/units.h"

static const char LATE_FIRST_COLLECTION[] =
    "\nThe first collection came after the due time, so nothing shows what was on time.\n"
    "Next time, start `pargrade watch` before the due time.\n";

void write_class_summary(Ending *ending, SummaryKind kind, const ClassSummary *summary) {
    Terminal terminal = terminal_of(stdout);
    if (kind == SUMMARY_UNDER_TABLE)
        class_table_write(&terminal, &summary->table, summary->task);
    else
        class_table_write_summary(&terminal, &summary->table, summary->task);
    if (summary->first_collected_late)
        terminal_write(&terminal, TONE_PENDING, LATE_FIRST_COLLECTION);
    if (summary->table.holds.students)
        *ending = ENDED_INCOMPLETE;
}

void write_file_list(const char *heading, const FileList *list) {
    SCOPED(arena_dispose) Arena arena = {0};
    Terminal terminal = terminal_of(stdout);
    terminal_write(&terminal, TONE_HEADING,
                   arena_format(&arena, "\n%s%sfiles\n", heading, list->files.count ? "" : "no "));
    VEC_EACH (file, &list->files)
        printf("  %10s  %s%s\n", format_size(&arena, file->size), text_shown(&arena, file->path),
               file->defect ? arena_format(&arena, "  (%s)", file->defect) : "");
}
