#include "author/marks.h"

#include "author/words.h"
#include "base/lexer.h"

typedef enum { MARK_NONE, MARK_BEGIN, MARK_END } Mark;

// A mark is made of these words alone; a remark may follow a colon, a dash or a bracket.
static Mark mark_in(Arena *arena, const char *comment) {
    char *text = arena_strdup(arena, comment);
    char *first = text + strspn(text, " \t/*-=<>#!:([@~+"), *dash = strstr(first, " - ");
    if (dash)
        *dash = '\0';
    first[strcspn(first, ":(")] = '\0';
    Strings words = words_of(arena, first);
    size_t begins = 0, ends = 0, subjects = 0, fillers = 0;
    VEC_EACH (word, &words) {
        begins += is_among(*word, "begin begins start starts");
        ends += is_among(*word, "end ends");
        subjects += is_among(*word, "student students solution your");
        fillers += is_among(*word, "s of the code part section here");
    }
    if (begins + ends != 1 || !subjects || 1 + subjects + fillers != words.count)
        return MARK_NONE;
    return begins ? MARK_BEGIN : MARK_END;
}

static Mark mark_on(Arena *arena, const char *line, bool *alone) {
    const char *comment = lexer_find_comment(arena, line);
    if (!comment)
        return MARK_NONE;
    const char *close = comment[1] == '*' ? strstr(comment + 2, "*/") : NULL;
    *alone = !words_of(arena, arena_copy(arena, line, (size_t)(comment - line))).count &&
             line + strcspn(line, "{}();,") >= comment &&
             (comment[1] == '/' || (close && is_blank(close + 2)));
    return mark_in(arena, close ? arena_copy(arena, comment, (size_t)(close - comment)) : comment);
}

// Line numbers count from 1; 0 is none.
static bool find_marks(size_t *begin, size_t *end, const Strings *lines, const char *name,
                       Error *error) {
    for (size_t number = 1; number <= lines->count; number++) {
        SCOPED(arena_dispose) Arena arena = {0};
        bool alone = false;
        Mark mark = mark_on(&arena, lines->items[number - 1], &alone);
        if (mark == MARK_NONE)
            continue;
        size_t *place = mark == MARK_BEGIN ? begin : end;
        if (!alone)
            return fail_input(error, "%s:%zu: a mark must be a whole comment, on a line of its own",
                              name, number);
        if (*place)
            return fail_input(error,
                              "%s:%zu: a second %s mark (the first is at line %zu); the student's "
                              "part is one piece, so move the pieces together",
                              name, number, mark == MARK_BEGIN ? "BEGIN" : "END", *place);
        *place = number;
    }
    return true;
}

static bool check_marks(size_t begin, size_t end, const char *name, Error *error) {
    if (!end)
        return fail_input(error, "%s:%zu: this mark has no `// END STUDENT` after it", name, begin);
    if (!begin)
        return fail_input(error, "%s:%zu: this mark has no `// BEGIN STUDENT` before it", name,
                          end);
    return begin < end ||
           fail_input(error, "%s:%zu: END comes before BEGIN (line %zu); swap the marks", name, end,
                      begin);
}

// The answer is a file of its own, so it must close what it opens.
static bool check_answer(Arena *arena, const char *answer, const char *name, size_t begin,
                         Error *error) {
    Lexer lexer = lexer_start(arena, bytes_of(answer));
    int brackets = 0, conditions = 0, tokens = 0;
    bool directive = false;
    for (Token token; brackets >= 0 && conditions >= 0 && lexer_next(&token, &lexer); tokens++) {
        brackets += token_nesting(&token);
        if (directive)
            conditions += token_is_among(&token, "if ifdef ifndef") - token_is(&token, "endif");
        directive = token.kind == TOKEN_DIRECTIVE;
    }
    if (!tokens)
        return fail_input(error,
                          "%s:%zu: there is no code between the marks; put the solution there",
                          name, begin);
    return (!brackets && !conditions && !lexer.unclosed) ||
           fail_input(error,
                      "%s:%zu: the marks cross %s; move one, so that the student's part holds all "
                      "of it or none",
                      name, begin,
                      lexer.unclosed ? "a comment or a string"
                      : conditions   ? "an #if"
                                     : "a pair of brackets");
}

bool cut_at_marks(Cut *out, Arena *arena, const char *text, const char *name, Error *error) {
    Strings lines = lines_of(arena, text);
    size_t begin = 0, end = 0;
    if (!find_marks(&begin, &end, &lines, name, error))
        return false;
    if (!begin && !end) {
        *out = (Cut){.head = "", .answer = text, .foot = "", .indent = "", .is_whole = true};
        return !is_blank(text) || fail_input(error, "%s is empty; put the solution there", name);
    }
    if (!check_marks(begin, end, name, error))
        return false;
    const char *mark = lines.items[begin - 1];
    *out = (Cut){.head = lines_joined(arena, &lines, 0, begin - 1),
                 .answer = lines_joined(arena, &lines, begin, end - 1),
                 .foot = lines_joined(arena, &lines, end, lines.count),
                 .indent = arena_copy(arena, mark, strspn(mark, " \t"))};
    return check_answer(arena, out->answer, name, begin, error);
}
