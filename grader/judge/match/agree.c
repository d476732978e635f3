#include "match/agree.h"

#include "base/text.h"
#include "match/number.h"

enum { FIRST_STRAY_BYTE = 0x110000 }; // past Unicode, so that such a byte equals only itself

// Reads the character at `at`, in one case if case is ignored, and gives its length.
static size_t read_letter(uint32_t *code, const Comparison *comparison, Bytes text, size_t at) {
    size_t length = utf8_decode(code, bytes_slice(text, at, text.size));
    if (!length) {
        *code = FIRST_STRAY_BYTE + (unsigned char)text.data[at];
        return 1;
    }
    if (comparison->options->ignore_case)
        *code = letter_folded(*code);
    return length;
}

void common_start(size_t sizes[2], const Comparison *comparison, Bytes left, Bytes right) {
    sizes[0] = sizes[1] = 0;
    while (sizes[0] < left.size && sizes[1] < right.size) {
        uint32_t left_code, right_code;
        size_t left_length = read_letter(&left_code, comparison, left, sizes[0]);
        size_t right_length = read_letter(&right_code, comparison, right, sizes[1]);
        if (left_code != right_code)
            return;
        sizes[0] += left_length;
        sizes[1] += right_length;
    }
}

bool has_tolerance(const Comparison *comparison) {
    return comparison->kind == MATCH_TABLE && comparison->options->tolerance > 0;
}

static bool texts_agree(const Comparison *comparison, Bytes expected, Bytes actual) {
    if (!comparison->options->ignore_case)
        return bytes_equal(expected, actual);
    size_t same[2];
    common_start(same, comparison, expected, actual);
    return same[0] == expected.size && same[1] == actual.size;
}

typedef enum { ALL_AGREE, TEXTS_DIFFER, NUMBERS_DIFFER } Likeness;

static Likeness compare_piecewise(CellNumber *want, CellNumber *got, const Comparison *comparison,
                                  Bytes expected, Bytes actual) {
    for (size_t i = 0, j = 0;;) {
        bool more = number_next_in_cell(want, expected, &i);
        if (more != number_next_in_cell(got, actual, &j) ||
            !texts_agree(comparison, want->before, got->before))
            return TEXTS_DIFFER;
        if (!more)
            return ALL_AGREE;
        if (!number_agrees(&want->number, &got->number,
                           want->is_exact && got->is_exact ? 0 : comparison->options->tolerance))
            return NUMBERS_DIFFER;
    }
}

bool values_that_differ(long double *want, long double *got, const Comparison *comparison,
                        Bytes expected, Bytes actual) {
    CellNumber wanted, given;
    bool found =
        has_tolerance(comparison)
            ? compare_piecewise(&wanted, &given, comparison, expected, actual) == NUMBERS_DIFFER
            : number_parse(&wanted.number, expected) && number_parse(&given.number, actual);
    return found && number_value(want, &wanted.number) && number_value(got, &given.number);
}

static bool plain_cells_agree(const Comparison *comparison, Bytes expected, Bytes actual) {
    if (bytes_equal(expected, actual))
        return true;
    CellNumber want, got;
    if (has_tolerance(comparison))
        return compare_piecewise(&want, &got, comparison, expected, actual) == ALL_AGREE;
    if (comparison->kind == MATCH_TABLE && number_parse(&want.number, expected))
        return number_parse(&got.number, actual) && number_equal(&want.number, &got.number);
    return texts_agree(comparison, expected, actual);
}

MatchOutcome cells_agree(const Comparison *comparison, Cell expected, Bytes actual) {
    if (expected.is_pattern)
        return pattern_find(NULL, comparison->patterns, cell_pattern(expected), PATTERN_WHOLE,
                            actual);
    return plain_cells_agree(comparison, expected.text, actual) ? MATCH_HOLDS : MATCH_DIFFERS;
}

MatchOutcome rows_agree(const Comparison *comparison, Bytes expected, Bytes actual) {
    Cells wanted = cells_of(comparison, SIDE_EXPECTED, expected);
    Cells given = cells_of(comparison, SIDE_ACTUAL, actual);
    Cell want, got;
    while (next_cell(&want, &wanted)) {
        MatchOutcome outcome =
            next_cell(&got, &given) ? cells_agree(comparison, want, got.text) : MATCH_DIFFERS;
        if (outcome != MATCH_HOLDS)
            return outcome;
    }
    return next_cell(&got, &given) ? MATCH_DIFFERS : MATCH_HOLDS;
}

uint64_t hash_mix(uint64_t hash, uint64_t value) {
    hash = (hash + value + 1) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 29;
}

uint64_t hash_number(const Number *number) {
    uint64_t hash = hash_mix((uint64_t)number->kind * 2 + number->negative, 0);
    hash = hash_mix(hash, (uint64_t)number->exponent);
    for (size_t i = 0; i < number->digits.size; i++)
        if (number->digits.data[i] != '.')
            hash = hash_mix(hash, (unsigned char)number->digits.data[i]);
    return hash;
}

uint64_t hash_cell(const Comparison *comparison, Bytes cell) {
    Number number;
    if (comparison->kind == MATCH_TABLE && number_parse(&number, cell))
        return hash_number(&number);
    uint64_t hash = 0;
    for (size_t at = 0; at < cell.size;) {
        uint32_t code;
        at += read_letter(&code, comparison, cell, at);
        hash = hash_mix(hash, code);
    }
    return hash;
}
