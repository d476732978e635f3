#include "match/match.h"
#include "match/prepare.h"

static MatchPlace place_in(Bytes text, size_t offset) {
    MatchPlace place = {1, 1};
    for (size_t i = 0; i < offset; i++) {
        if (text.data[i] == '\n')
            place = (MatchPlace){place.line + 1, 1};
        else if ((text.data[i] & 0xC0) != 0x80)
            place.column++;
    }
    return place;
}

// `source` lies within `text`.
static bool check_within(MatchPlace *place, const Comparison *comparison, Bytes text, Bytes source,
                         PatternReach reach, Error *error) {
    size_t offset;
    if (pattern_check(&offset, comparison->patterns, source, reach, error))
        return true;
    *place = place_in(text, (size_t)(source.data - text.data) + offset);
    return false;
}

static bool check_table(MatchPlace *place, const Comparison *comparison, Error *error) {
    Bytes text = buf_bytes(&comparison->text[SIDE_EXPECTED]);
    for (Bytes row, rest = text; next_row(&row, &rest, comparison);) {
        if (!bytes_contain(row, "{{") || line_is_ignored(comparison, row) == MATCH_HOLDS)
            continue;
        Cell cell;
        for (Cells cells = cells_of(comparison, SIDE_EXPECTED, row); next_cell(&cell, &cells);)
            if (cell.is_pattern &&
                !check_within(place, comparison, text, cell_pattern(cell), PATTERN_WHOLE, error))
                return false;
    }
    return true;
}

bool match_validate(MatchPlace *place, MatchKind kind, Bytes expected, const MatchOptions *options,
                    Error *error) {
    SCOPED(comparison_dispose) Comparison comparison = comparison_start(kind, options);
    *place = (MatchPlace){0};
    VEC_EACH (source, &options->ignore_lines) {
        size_t offset;
        if (!pattern_check(&offset, comparison.patterns, bytes_of(*source), PATTERN_ANYWHERE,
                           error))
            return fail_within(error, "ignore_lines");
    }
    if (kind == MATCH_REGEX || kind == MATCH_NOT_REGEX)
        return check_within(place, &comparison, expected, expected, PATTERN_ANYWHERE, error);
    if (kind == MATCH_TEXT)
        return true;
    prepare_decode(&comparison, expected, bytes_of(""));
    return check_table(place, &comparison, error);
}
