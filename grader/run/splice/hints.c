#include "splice/hints.h"

#include "splice/reader.h"

enum { TAB_WIDTH = 4, FOLLOWED_DEPTH = 256 };

static const char *odd_character_in(Bytes word) {
    static const char *const odd[][2] = {
        {"\xC2\xA0", "a no-break space; type a plain space"},
        {"\xE2\x80\xAF", "a no-break space; type a plain space"},
        {"\xE2\x80\x8B", "an invisible zero-width space; type the line again"},
        {"\xEF\xBB\xBF", "an invisible byte-order mark; type the line again"},
        {"\xE2\x80\x9C", "a curly quote; type a plain \""},
        {"\xE2\x80\x9D", "a curly quote; type a plain \""},
        {"\xE2\x80\x98", "a curly quote; type a plain '"},
        {"\xE2\x80\x99", "a curly quote; type a plain '"},
        {"\xE2\x80\x93", "a dash; type a plain -"},
        {"\xE2\x80\x94", "a dash; type a plain -"},
        {"\xE2\x88\x92", "a typeset minus sign; type a plain -"},
    };
    for (size_t i = 0; i < COUNT_OF(odd); i++)
        if (bytes_contain(word, odd[i][0]))
            return odd[i][1];
    return NULL;
}

static const char *odd_character_hint(Arena *arena, const Excerpt *answer) {
    if (!odd_character_in(answer->text))
        return NULL;
    Lexer lexer = lexer_start(arena, answer->text);
    for (Token token; lexer_next(&token, &lexer);) {
        bool is_code = token.kind == TOKEN_WORD || token.kind == TOKEN_NUMBER;
        const char *odd = is_code ? odd_character_in(token.text) : NULL;
        if (odd)
            return arena_format(arena, "%s: this line holds %s",
                                excerpt_where(arena, answer, token.line), odd);
    }
    return NULL;
}

typedef struct {
    int line, indent;
} Opener;

// One kind of bracket through a text. Lines are 0 until such a place is seen.
typedef struct {
    int depth;
    Opener open[FOLLOWED_DEPTH];
    int first_unmatched_closer;
    int closed_too_far_left; // the opener of the first closer that stands left of it
    int closer_too_far_right;
} BracketCount;

static int indent_at(Bytes text, size_t offset) {
    Bytes line = line_around(text, offset);
    int indent = 0;
    for (size_t i = 0; i < line.size && (line.data[i] == ' ' || line.data[i] == '\t'); i++)
        indent += line.data[i] == '\t' ? TAB_WIDTH - indent % TAB_WIDTH : 1;
    return indent;
}

static bool is_followed(int depth) {
    return depth >= 0 && depth < FOLLOWED_DEPTH;
}

static void note_closer(BracketCount *count, int line, int indent, bool begins_line) {
    if (--count->depth < 0 && !count->first_unmatched_closer)
        count->first_unmatched_closer = line;
    if (!is_followed(count->depth) || !begins_line)
        return;
    const Opener *opener = &count->open[count->depth];
    if (indent < opener->indent && !count->closed_too_far_left)
        count->closed_too_far_left = opener->line;
    if (indent > opener->indent && !count->closer_too_far_right)
        count->closer_too_far_right = line;
}

static BracketCount count_brackets(Arena *arena, Bytes text, const char *opener,
                                   const char *closer) {
    BracketCount count = {0};
    Reader reader = reader_start(arena, text);
    int line = 0, indent = 0, parentheses = 0;
    for (Token token; reader_next(&token, &reader); line = token.line) {
        if (!reader_in_first_branch(&reader) || token.kind == TOKEN_DIRECTIVE)
            continue;
        // The further lines of a condition do not say how far its statement is indented.
        if (token.line != line && (parentheses <= 0 || token_is(&token, closer)))
            indent = indent_at(text, token.start);
        parentheses += token_is(&token, "(") - token_is(&token, ")");
        if (token_is(&token, opener) && is_followed(count.depth))
            count.open[count.depth] = (Opener){token.line, indent};
        if (token_is(&token, opener))
            count.depth++;
        else if (token_is(&token, closer))
            note_closer(&count, token.line, indent, token.line != line);
    }
    return count;
}

static const char *bracket_hint(Arena *arena, const Frame *frame, const Excerpt *answer,
                                const char *opener, const char *closer) {
    BracketCount count = count_brackets(arena, answer->text, opener, closer);
    int surplus = count.depth + count_brackets(arena, frame->head.text, opener, closer).depth +
                  count_brackets(arena, frame->foot.text, opener, closer).depth;
    if (!surplus)
        return NULL;
    int line = surplus > 0 ? count.closed_too_far_left : count.closer_too_far_right;
    if (!line && surplus > 0 && is_followed(count.depth - 1))
        line = count.open[count.depth - 1].line;
    if (!line && surplus < 0)
        line = count.first_unmatched_closer;
    if (!line)
        return arena_format(arena, "%s: a %s seems to be missing",
                            excerpt_where(arena, answer, count_line_ends(answer->text) + 1),
                            surplus > 0 ? closer : opener);
    return arena_format(arena,
                        surplus > 0 ? "%s: a %s is never closed, most likely the one on this line"
                                    : "%s: there is a %s too many, most likely on this line",
                        excerpt_where(arena, answer, line), surplus > 0 ? opener : closer);
}

// A header of C's survives being included in a function; one of C++'s, which has no ".h", does not.
static const char *include_hint(Arena *arena, const Frame *frame, const Excerpt *answer) {
    if (count_brackets(arena, frame->head.text, "{", "}").depth <= 0)
        return NULL;
    int number = 1;
    for (Bytes line, rest = answer->text; bytes_next_line(&line, &rest); number++)
        if (bytes_start_with(bytes_trim(line), "#include") && bytes_contain(line, "<") &&
            !bytes_contain(line, ".h>") &&
            !bytes_contain(frame->head.text,
                           arena_copy(arena, bytes_trim(line).data, bytes_trim(line).size)))
            return arena_format(arena,
                                "%s: your answer stands inside a function of the head's, where "
                                "this header cannot be included; use what the head includes",
                                excerpt_where(arena, answer, number));
    return NULL;
}

const char *hint_for(Arena *arena, const Frame *frame, const Excerpt *answer) {
    const char *hint = odd_character_hint(arena, answer);
    if (!hint)
        hint = bracket_hint(arena, frame, answer, "{", "}");
    if (!hint)
        hint = bracket_hint(arena, frame, answer, "(", ")");
    return hint ? hint : include_hint(arena, frame, answer);
}
