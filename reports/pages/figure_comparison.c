#include "pages/figures.h"

#include "base/fs.h"
#include "base/units.h"
#include "judge/judge.h"
#include "match/marks.h"
#include "parts/parts.h"
#include "store/store.h"

enum { CELL_BYTES = 60, LINE_BYTES = 240, MOST_UNNUMBERED = 4, MOST_SIDE_BY_SIDE = 6 };
#define LARGEST_ANSWER (64 * MIB)

// What cannot be found stays empty, and then fails the test of its digest.
static bool read_expected(Buf *out, const RunEvidence *run_evidence, const Expectation *expectation,
                          Error *error) {
    SCOPED(evidence_dispose) Evidence reference = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Store *store = run_evidence->task_report->store;
    const Digest *origin = &run_evidence->provenance.origin;
    Ruling absent;
    if (expectation->origin == EXPECT_GENERATED)
        fs_read(out,
                arena_format(run_evidence->arena, "%s/%s/expected/%s", store->artifacts,
                             origin->hex, expectation->source),
                LARGEST_ANSWER, &ignored);
    else if (expectation->origin != EXPECT_REFERENCE)
        buf_add(out, expectation->expected);
    else if (!store_find_evidence(&reference, store, origin, error))
        return false;
    if (reference.facts)
        judge_subject(out, &absent, run_evidence->arena, expectation, &reference);
    return true;
}

static void add_cell(Html *html, const MarkedCell *cell, size_t limit) {
    if (cell->differs)
        html_add(html, "<mark>");
    html_text(html, cell->text.size || !cell->differs ? cell->text : bytes_of(" "), limit);
    if (cell->differs)
        html_add(html, "</mark>");
}

// A heading or a sentence would stretch the columns of the table around it.
static bool stands_apart(const MarkedSide *side, size_t index) {
    size_t cells = side->rows.items[index].cells.count;
    return cells < 2 ||
           !((index && side->rows.items[index - 1].cells.count == cells) ||
             (index + 1 < side->rows.count && side->rows.items[index + 1].cells.count == cells));
}

static void add_row(Html *html, const MarkedRow *row, bool apart) {
    if (row->follows_gap)
        html_add(html, "<tr><th>⋮</th></tr>");
    if (!row->number) {
        html_add(html, "<tr><th>&nbsp;</th></tr>");
        return;
    }
    html_add(html, "<tr><th scope=\"row\">%zu</th>", row->number);
    if (apart)
        html_add(html, "<td colspan=\"%d\">", MARKED_CELLS + 2);
    VEC_EACH (cell, &row->cells) {
        if (!apart)
            html_add(html, "<td>");
        add_cell(html, cell, row->cells.count == 1 ? LINE_BYTES : CELL_BYTES);
        if (apart)
            html_add(html, " ");
    }
    html_add(html, "%s</tr>\n", row->is_cut ? " …" : "");
}

static size_t count_columns(const MarkedSide *side) {
    size_t most = 0;
    for (size_t i = 0; i < side->rows.count; i++)
        if (!stands_apart(side, i) && side->rows.items[i].cells.count > most)
            most = side->rows.items[i].cells.count;
    return most;
}

static void add_rows(Html *html, const MarkedSide *side, size_t first_cell, bool expected) {
    size_t columns = count_columns(side);
    html_add(html, "<tbody class=\"%s\">", expected ? "wanted" : "given");
    if (columns > MOST_UNNUMBERED) {
        html_add(html, "<tr class=\"numbers\"><td>");
        for (size_t i = 1; i <= columns; i++)
            html_add(html, "<th scope=\"col\">%zu</th>", first_cell + i);
    }
    for (size_t i = 0; i < side->rows.count; i++)
        add_row(html, &side->rows.items[i], stands_apart(side, i));
    html_add(html, "</tbody>");
}

static const char *title_of(Arena *arena, const Marks *marks, bool expected) {
    return arena_format(arena, "%s · %s", expected ? "Expected" : "Your program",
                        counted(arena, (expected ? marks->expected : marks->actual).total, "row"));
}

static void begin_cells(Html *html, const char *label) {
    html_add(html,
             "<div class=\"side scroll\" tabindex=\"0\" role=\"group\" aria-label=\"%s\"><table "
             "class=\"cells\">",
             label);
}

static void add_side_by_side(Html *html, Arena *arena, const Marks *marks) {
    html_add(html, "<div class=\"columns\">");
    for (int expected = 1; expected >= 0; expected--) {
        html_add(html, "<div><h4>%s</h4>", title_of(arena, marks, expected));
        begin_cells(html, title_of(arena, marks, expected));
        add_rows(html, expected ? &marks->expected : &marks->actual, marks->first_cell, expected);
        html_add(html, "</table></div></div>");
    }
}

// In one table, so that the columns line up and scroll together.
static void add_stacked(Html *html, Arena *arena, const Marks *marks) {
    begin_cells(html, "Expected, and your program");
    for (int expected = 1; expected >= 0; expected--) {
        html_add(html, "<tbody><tr><td colspan=\"%d\"><b class=\"title\">%s</b></tbody>",
                 MARKED_CELLS + 2, title_of(arena, marks, expected));
        add_rows(html, expected ? &marks->expected : &marks->actual, marks->first_cell, expected);
    }
    html_add(html, "</table>");
}

static void add_marks(Html *html, Arena *arena, const Marks *marks,
                      const Expectation *expectation) {
    bool is_wide = count_columns(&marks->expected) > MOST_SIDE_BY_SIDE ||
                   count_columns(&marks->actual) > MOST_SIDE_BY_SIDE;
    (is_wide ? add_stacked : add_side_by_side)(html, arena, marks);
    html_add(html, "</div><p class=\"muted\">%s",
             expectation->options.any_order
                 ? "Rows may come in any order; those without a partner are marked."
                 : "What differs is marked.");
    if (marks->expected.total > MARKED_ROWS || marks->actual.total > MARKED_ROWS)
        html_add(html, " Only the rows around the first differences are shown.");
    if (marks->first_cell)
        html_add(html, " Each row is shown from cell %zu on.", marks->first_cell + 1);
    html_add(html, "</p>\n");
}

bool add_comparison(bool *shown, Html *html, const RunEvidence *run_evidence, Error *error) {
    SCOPED(buf_dispose) Buf expected = {0};
    SCOPED(buf_dispose) Buf actual = {0};
    size_t unmet = run_evidence->provenance.unmet;
    *shown = false;
    if (!unmet ||
        (run_evidence->verdict != VERDICT_WRONG_ANSWER && run_evidence->verdict != VERDICT_FLAKY &&
         run_evidence->verdict != VERDICT_RULE_VIOLATION))
        return true;
    const Expectation *expectation =
        run_evidence->run && unmet <= run_evidence->run->expectations.count
            ? &run_evidence->run->expectations.items[unmet - 1]
            : NULL;
    if (expectation && !read_expected(&expected, run_evidence, expectation, error))
        return false;
    Digest standard =
        expectation ? judge_standard_digest(expectation, buf_bytes(&expected)) : (Digest){0};
    Ruling absent;
    Marks marks = {0};
    if (!expectation || !digest_equal(&standard, &run_evidence->provenance.standard))
        html_add(html, "<p class=\"muted\">What this run was compared with has changed since, or "
                       "is no longer on record. The next grading shows both sides again.</p>");
    else
        *shown = judge_subject(&actual, &absent, run_evidence->arena, expectation,
                               run_evidence->evidence) &&
                 match_marks(&marks, run_evidence->arena, expectation->kind, buf_bytes(&expected),
                             buf_bytes(&actual), &expectation->options);
    if (*shown)
        add_marks(html, run_evidence->arena, &marks, expectation);
    return true;
}
