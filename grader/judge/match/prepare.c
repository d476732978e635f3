#include "match/prepare.h"

#include "base/text.h"

enum { LONGEST_RANK = 9 };

typedef struct {
    uint32_t rank, start;
} RankedLine;

// An expected file is decoded as an editor may have saved it, except where its very bytes are
// meant: a program printed it, or the output is no clean text either.
static void add_expected(Buf *out, const Comparison *comparison, Bytes expected, Bytes actual) {
    if (comparison->options->literal || bytes_equal(expected, actual))
        buf_add(out, text_without_mark(expected));
    else
        text_decode(out, expected, utf8_is_valid(actual) ? CODE_PAGE_WINDOWS : CODE_PAGE_NONE);
}

static size_t no_break_space_at(Bytes text) {
    if (bytes_start_with(text, "\xC2\xA0"))
        return 2;
    return bytes_start_with(text, "\xE2\x80\x87") || bytes_start_with(text, "\xE2\x80\xAF") ? 3 : 0;
}

static void replace_no_break_spaces(Buf *text) {
    size_t kept = 0;
    for (size_t at = 0; at < text->size; at++) {
        size_t length = (unsigned char)text->data[at] < 0x80
                            ? 0
                            : no_break_space_at(bytes_slice(buf_bytes(text), at, text->size));
        if (length) {
            at += length - 1;
            text->data[at] = ' ';
        }
        text->data[kept++] = text->data[at];
    }
    buf_resize(text, kept);
}

static void tidy(Buf *text, MatchKind kind) {
    text_normalize_line_ends(text);
    if (kind == MATCH_TABLE)
        replace_no_break_spaces(text);
    // The last line end does not count, even when it is all there is.
    if (kind == MATCH_TEXT && bytes_are(buf_bytes(text), "\n"))
        buf_resize(text, 0);
}

void prepare_decode(Comparison *comparison, Bytes expected, Bytes actual) {
    if (comparison->kind == MATCH_TABLE || comparison->kind == MATCH_TEXT)
        add_expected(&comparison->text[SIDE_EXPECTED], comparison, expected, actual);
    buf_add(&comparison->text[SIDE_ACTUAL], text_without_mark(actual));
    tidy(&comparison->text[SIDE_EXPECTED], comparison->kind);
    tidy(&comparison->text[SIDE_ACTUAL], comparison->kind);
}

MatchOutcome line_is_ignored(const Comparison *comparison, Bytes line) {
    VEC_EACH (source, &comparison->options->ignore_lines) {
        MatchOutcome found =
            pattern_find(NULL, comparison->patterns, bytes_of(*source), PATTERN_ANYWHERE, line);
        if (found != MATCH_DIFFERS)
            return found;
    }
    return MATCH_DIFFERS;
}

static bool drop_ignored_lines(Buf *text, const Comparison *comparison) {
    size_t kept = 0;
    for (Bytes line, rest = buf_bytes(text); bytes_next_line(&line, &rest);) {
        MatchOutcome ignored = line_is_ignored(comparison, line);
        if (ignored == MATCH_UNDECIDED)
            return false;
        if (ignored == MATCH_HOLDS)
            continue;
        size_t size = line.size + (line.data[line.size] == '\n');
        memmove(text->data + kept, line.data, size);
        kept += size;
    }
    buf_resize(text, kept);
    return true;
}

static bool read_rank(uint32_t *rank, Bytes line) {
    line = trim_blanks(line);
    const char *close = bytes_start_with(line, "[") ? memchr(line.data, ']', line.size) : NULL;
    if (!close)
        return false;
    Bytes digits = trim_blanks(bytes_slice(line, 1, (size_t)(close - line.data)));
    *rank = 0;
    for (size_t i = 0; i < digits.size; i++) {
        if (i == LONGEST_RANK || digits.data[i] < '0' || digits.data[i] > '9')
            return false;
        *rank = *rank * 10 + (uint32_t)(digits.data[i] - '0');
    }
    return digits.size > 0;
}

static int order_ranked_lines(const void *left_line, const void *right_line) {
    const RankedLine *left = left_line, *right = right_line;
    int order = ORDER(left->rank, right->rank);
    return order ? order : ORDER(left->start, right->start);
}

static void add_line(Buf *out, Bytes line) {
    buf_add(out, line);
    buf_add_char(out, '\n');
}

// The lines without a rank come first.
static void group_by_rank(Buf *text) {
    Buf grouped = {0};
    Bytes line, all = buf_bytes(text);
    // The shortest line with a rank is "[0]" and its end.
    RankedLine *ranked = xresize(NULL, all.size / 4 + 1, sizeof *ranked);
    size_t count = 0;
    for (Bytes rest = all; bytes_next_line(&line, &rest);) {
        uint32_t rank;
        if (read_rank(&rank, line))
            ranked[count++] = (RankedLine){rank, (uint32_t)(line.data - all.data)};
        else
            add_line(&grouped, line);
    }
    qsort(ranked, count, sizeof *ranked, order_ranked_lines);
    for (size_t i = 0; i < count; i++) {
        Bytes rest = bytes_slice(all, ranked[i].start, all.size);
        bytes_next_line(&line, &rest);
        add_line(&grouped, line);
    }
    free(ranked);
    buf_dispose(text);
    *text = grouped;
}

bool prepare_lines(Comparison *comparison, Side side) {
    Buf *text = &comparison->text[side];
    if (comparison->options->ignore_lines.count && !drop_ignored_lines(text, comparison))
        return false;
    if (comparison->options->group_by_rank)
        group_by_rank(text);
    return true;
}
