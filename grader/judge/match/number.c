#include "match/number.h"

#include <ctype.h>
#include <float.h>
#include <math.h>
#include <strings.h>

enum { LONGEST_EXPONENT = 15, DIGITS_IN_A_VALUE = 19, GREATEST_EXACT_POWER = 27 };

// How far number_value may be from the truth, relative to it.
#define VALUE_ERROR (1e-18L + 8 * LDBL_EPSILON)

static size_t skip_digits(Bytes text, size_t at) {
    while (at < text.size && text.data[at] >= '0' && text.data[at] <= '9')
        at++;
    return at;
}

// True for a minus.
static bool take_sign(Bytes *text) {
    if (!text->size || (text->data[0] != '-' && text->data[0] != '+'))
        return false;
    bool negative = text->data[0] == '-';
    *text = bytes_slice(*text, 1, text->size);
    return negative;
}

static bool is_word(Bytes text, const char *word) {
    return text.size == strlen(word) && !strncasecmp(text.data, word, text.size);
}

static bool parse_word(Number *out, Bytes text) {
    bool payload = text.size > 4 && text.data[text.size - 1] == ')' &&
                   is_word(bytes_slice(text, 0, 4), "nan(");
    if (payload || is_word(text, "nan")) {
        *out = (Number){.kind = NUMBER_NAN};
        return true;
    }
    out->kind = NUMBER_INFINITY;
    return is_word(text, "inf") || is_word(text, "infinity");
}

static bool parse_exponent(int64_t *out, Bytes text) {
    if (text.data[0] != 'e' && text.data[0] != 'E')
        return false;
    text = bytes_slice(text, 1, text.size);
    bool negative = take_sign(&text);
    if (!text.size || text.size > LONGEST_EXPONENT || skip_digits(text, 0) != text.size)
        return false;
    for (size_t i = 0; i < text.size; i++)
        *out = *out * 10 + (negative ? '0' - text.data[i] : text.data[i] - '0');
    return true;
}

static bool is_significant(char sign) {
    return sign != '0' && sign != '.';
}

bool number_parse(Number *out, Bytes text) {
    *out = (Number){.negative = take_sign(&text)};
    size_t point = skip_digits(text, 0);
    bool has_point = point < text.size && text.data[point] == '.';
    size_t end = has_point ? skip_digits(text, point + 1) : point;
    if (end == (has_point ? 1U : 0U))
        return parse_word(out, text);
    if (end < text.size && !parse_exponent(&out->exponent, bytes_slice(text, end, text.size)))
        return false;
    size_t first = 0;
    while (first < end && !is_significant(text.data[first]))
        first++;
    while (end > first && !is_significant(text.data[end - 1]))
        end--;
    out->digits = bytes_slice(text, first, end);
    out->exponent += (int64_t)point - (int64_t)first + (first > point);
    if (first == end)
        *out = (Number){0};
    return true;
}

static bool has_at(Bytes text, size_t at, const char *signs) {
    return at < text.size && text.data[at] && strchr(signs, text.data[at]);
}

// Passes over digits, points that a digit follows, and an exponent.
static size_t skip_numeral(size_t *points, Bytes text, size_t at) {
    for (at = skip_digits(text, at); has_at(text, at, ".") && skip_digits(text, at + 1) > at + 1;
         ++*points)
        at = skip_digits(text, at + 1);
    size_t exponent = at + 1 + has_at(text, at + 1, "+-");
    return has_at(text, at, "eE") && skip_digits(text, exponent) > exponent
               ? skip_digits(text, exponent)
               : at;
}

bool number_next_in_cell(CellNumber *out, Bytes cell, size_t *at) {
    size_t from = *at;
    *at = cell.size;
    *out = (CellNumber){.before = bytes_of("")};
    if (!from && number_parse(&out->number, cell))
        return true;
    for (size_t start = from, end; start < cell.size; start = end) {
        size_t first = start + has_at(cell, start, "+-"), points = 0;
        size_t digit = first + has_at(cell, first, ".");
        end = start + 1;
        if (skip_digits(cell, digit) == digit)
            continue;
        end = skip_numeral(&points, cell, first);
        Bytes numeral = bytes_slice(cell, first, end);
        out->is_exact = !points && !bytes_contain(numeral, "-") && !bytes_contain(numeral, "+");
        // The digits of row17 are part of a name, and 10.0.0.1 does not parse.
        bool in_name =
            out->is_exact && first &&
            (isalpha((unsigned char)cell.data[first - 1]) || cell.data[first - 1] == '_');
        if (!in_name && number_parse(&out->number, bytes_slice(cell, start, end))) {
            out->before = bytes_slice(cell, from, start);
            *at = end;
            return true;
        }
    }
    out->before = bytes_slice(cell, from, cell.size);
    return false;
}

bool number_equal(const Number *left, const Number *right) {
    if (left->kind != right->kind || left->negative != right->negative ||
        left->exponent != right->exponent)
        return false;
    size_t i = 0, j = 0;
    for (; i < left->digits.size && j < right->digits.size; i++, j++) {
        i += left->digits.data[i] == '.';
        j += right->digits.data[j] == '.';
        if (left->digits.data[i] != right->digits.data[j])
            return false;
    }
    return i == left->digits.size && j == right->digits.size;
}

static long double power_of_ten(int64_t exponent) {
    if (exponent > GREATEST_EXACT_POWER)
        return powl(10, (long double)exponent);
    long double power = 1;
    while (exponent-- > 0)
        power *= 10;
    return power;
}

// By hand because strtold wants a terminated string and heeds the locale.
bool number_value(long double *out, const Number *number) {
    if (number->kind != NUMBER_DECIMAL)
        return false;
    uint64_t whole = 0;
    int64_t taken = 0;
    for (size_t i = 0; i < number->digits.size && taken < DIGITS_IN_A_VALUE; i++) {
        if (number->digits.data[i] == '.')
            continue;
        whole = whole * 10 + (uint64_t)(number->digits.data[i] - '0');
        taken++;
    }
    int64_t shift = number->exponent - taken;
    long double size = shift < 0 ? whole / power_of_ten(-shift) : whole * power_of_ten(shift);
    *out = number->negative ? -size : size;
    return isfinite((double)size);
}

long double number_allowance(long double expected, double tolerance) {
    return tolerance * fmaxl(1, fabsl(expected));
}

bool number_agrees(const Number *expected, const Number *actual, double tolerance) {
    if (number_equal(expected, actual))
        return true;
    long double want, got;
    if (tolerance <= 0 || !number_value(&want, expected) || !number_value(&got, actual))
        return false;
    long double allowance = number_allowance(want, tolerance);
    long double rounding = (fabsl(want) + fabsl(got)) * VALUE_ERROR;
    // Rounding counts in the output's favour, unless the tolerance is lost in it.
    return rounding < allowance && fabsl(got - want) <= allowance * (1 + DBL_EPSILON) + rounding;
}
