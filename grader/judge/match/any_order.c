#include "match/compare.h"

#include "base/text.h"
#include "base/units.h"
#include "match/agree.h"
#include "match/difference.h"
#include "match/pairing.h"
#include "match/quote.h"

#include <sys/param.h>

#include <math.h>

#define MOST_BYTES_FOR_NEAREST (32 * MIB)

// From 1 for nearly the same to 2 for nothing alike.
static double cell_distance(const Comparison *comparison, Bytes expected, Bytes actual) {
    long double want, got;
    if (values_that_differ(&want, &got, comparison, expected, actual))
        return (double)(1 + fabsl(want - got) / (1 + fabsl(want) + fabsl(got)));
    size_t same[2];
    common_start(same, comparison, expected, actual);
    return 2 - (double)same[0] / (double)(1 + expected.size);
}

static double row_distance(const Comparison *comparison, Bytes expected, Bytes actual) {
    Cells wanted = cells_of(comparison, SIDE_EXPECTED, expected);
    Cells given = cells_of(comparison, SIDE_ACTUAL, actual);
    for (double distance = 0;;) {
        Cell want, got;
        bool wants = next_cell(&want, &wanted), gets = next_cell(&got, &given);
        if (!wants && !gets)
            return distance;
        if (wants != gets)
            distance += 2;
        else if (cells_agree(comparison, want, got.text) != MATCH_HOLDS)
            distance += cell_distance(comparison, want.text, got.text);
    }
}

static size_t nearest_left_over(const Comparison *comparison, const Pairing *pairing,
                                Bytes expected) {
    size_t nearest = pairing->left_over[0], work = 0;
    double least = INFINITY;
    for (size_t i = 0; i < pairing->left_over_count && work < MOST_BYTES_FOR_NEAREST; i++) {
        Bytes row = row_starting_at(comparison, SIDE_ACTUAL, pairing->left_over[i]);
        double distance = row_distance(comparison, expected, row);
        if (distance < least) {
            least = distance;
            nearest = pairing->left_over[i];
        }
        work += expected.size + row.size + 16;
    }
    return nearest;
}

static void add_nearest(Buf *out, Spot *spot, const Comparison *comparison, const Pairing *pairing,
                        Bytes expected) {
    size_t start = nearest_left_over(comparison, pairing, expected);
    Bytes actual = row_starting_at(comparison, SIDE_ACTUAL, start);
    const char *word = row_word(comparison);
    spot->row[SIDE_ACTUAL] = row_number(comparison, SIDE_ACTUAL, start);
    spot_difference(spot, comparison, expected, actual);
    buf_format(out, "the nearest %s left over is %s %zu of the output, ", word, word,
               spot->row[SIDE_ACTUAL] + 1);
    add_difference(out, comparison, spot, expected, actual);
    buf_add_char(out, '\n');
    add_hints(out, comparison, spot, expected, actual);
}

static void explain_unpaired(Buf *out, const Comparison *comparison, const Pairing *pairing,
                             const size_t counts[2]) {
    size_t start = pairing->first_unpaired.start;
    Bytes expected = row_starting_at(comparison, SIDE_EXPECTED, start);
    Spot spot = {.row = {row_number(comparison, SIDE_EXPECTED, start), counts[SIDE_ACTUAL]}};
    const char *word = row_word(comparison);
    buf_format(out, "expected %s %zu has no partner in the output: ", word,
               spot.row[SIDE_EXPECTED] + 1);
    add_row(out, comparison, expected);
    if (pairing->first_unpaired.wanted > 1)
        buf_format(out, " is expected %u times and found %u time%s", pairing->first_unpaired.wanted,
                   pairing->first_unpaired.found, text_plural(pairing->first_unpaired.found));
    if (counts[SIDE_EXPECTED] != counts[SIDE_ACTUAL])
        add_counts(out, word, counts[SIDE_EXPECTED], counts[SIDE_ACTUAL]);
    else if (pairing->unpaired_count > 1)
        buf_format(out, " (%zu of %zu %ss have none)", pairing->unpaired_count,
                   counts[SIDE_EXPECTED], word);
    buf_add_char(out, '\n');
    if (pairing->left_over_count)
        add_nearest(out, &spot, comparison, pairing, expected);
    add_excerpts(out, comparison, &spot);
}

static void explain_left_over(Buf *out, const Comparison *comparison, const Pairing *pairing,
                              const size_t counts[2]) {
    Spot spot = {.row = {counts[SIDE_EXPECTED], counts[SIDE_ACTUAL]}};
    const char *word = row_word(comparison);
    if (pairing->left_over_count) {
        spot.row[SIDE_ACTUAL] = row_number(comparison, SIDE_ACTUAL, pairing->left_over[0]);
        buf_format(out, "%s %zu: extra %s ", word, spot.row[SIDE_ACTUAL] + 1, word);
        add_row(out, comparison, row_starting_at(comparison, SIDE_ACTUAL, pairing->left_over[0]));
    } else {
        buf_format(out, "the number of %ss is wrong", word);
    }
    if (counts[SIDE_EXPECTED] != counts[SIDE_ACTUAL])
        add_counts(out, word, counts[SIDE_EXPECTED], counts[SIDE_ACTUAL]);
    buf_add_char(out, '\n');
    add_excerpts(out, comparison, &spot);
}

static bool holds_as_it_stands(const Comparison *comparison) {
    Bytes want, wanted = buf_bytes(&comparison->text[SIDE_EXPECTED]);
    Bytes got, given = buf_bytes(&comparison->text[SIDE_ACTUAL]);
    while (next_row(&want, &wanted, comparison) && next_row(&got, &given, comparison))
        if (rows_agree(comparison, want, got) != MATCH_HOLDS)
            return false;
    return true;
}

MatchOutcome compare_in_any_order(Buf *message, const Comparison *comparison) {
    size_t counts[] = {count_rows(comparison, SIDE_EXPECTED), count_rows(comparison, SIDE_ACTUAL)};
    bool may_hold = counts[SIDE_EXPECTED] == counts[SIDE_ACTUAL];
    if (may_hold && holds_as_it_stands(comparison))
        return MATCH_HOLDS;
    SCOPED(pairing_dispose)
    Pairing pairing = pair_rows(comparison, may_hold ? EFFORT_VERDICT : EFFORT_HINT);
    if (may_hold && !pairing.left_over_count) {
        if (pairing.finished)
            return MATCH_HOLDS;
        buf_format(message, "any_order: %s\n",
                   pairing.pattern_undecided
                       ? patterns_trouble(comparison->patterns)
                       : "pairing the rows ran into the limit on work; give each row a plain cell "
                         "that tells it from the others, or narrow the tolerance");
        return MATCH_UNDECIDED;
    }
    if (pairing.finished && pairing.unpaired_count)
        explain_unpaired(message, comparison, &pairing, counts);
    else
        explain_left_over(message, comparison, &pairing, counts);
    return MATCH_DIFFERS;
}

bool count_right_rows(MatchCount *out, const Comparison *comparison) {
    size_t wanted = count_rows(comparison, SIDE_EXPECTED),
           given = count_rows(comparison, SIDE_ACTUAL);
    SCOPED(pairing_dispose) Pairing pairing = pair_rows(comparison, EFFORT_VERDICT);
    *out = (MatchCount){wanted - pairing.unpaired_count, MAX(wanted, given)};
    return pairing.finished;
}
