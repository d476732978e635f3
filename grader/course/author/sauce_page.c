#include "author/sauce_page.h"

#include "author/words.h"

enum { MAX_TESTS = 1000, LONGEST_LABEL = 40 };

// In lower case, with only their letters.
static const char *const LABELS[SAUCE_LABEL_COUNT] = {
    [SAUCE_HEAD] = "scaffoldhead gerüstkopf",
    [SAUCE_FOOT] = "scaffoldfoot gerüstfuß gerüstfuss",
    [SAUCE_START] = "starttime startzeit",
    [SAUCE_END] = "endtime endzeit",
    [SAUCE_GENERAL_TIMEOUT] = "generaltesttimeout generaltimeout allgemeineszeitlimit",
    [SAUCE_OTHER] = "tests remainingtime verbleibendezeit submitnewsolution ltitoolproviderurl",
    [SAUCE_ARGUMENTS] = "commandlinearguments kommandozeilenargumente",
    [SAUCE_INPUT] = "giveninput gegebeneeingabe",
    [SAUCE_OUTPUT] = "expectedoutput erwarteteausgabe",
    [SAUCE_TIMEOUT] = "timeout zeitlimit",
    [SAUCE_VISIBILITY] = "visibility sichtbarkeit",
    [SAUCE_INPUT_FILE] = "inputfilename",
    [SAUCE_OUTPUT_FILE] = "outputfilename",
    [SAUCE_COMMENT_PREFIX] = "commentprefix",
    [SAUCE_SEPARATOR] = "separator",
    [SAUCE_PRECISION] = "floatprecision",
    [SAUCE_IGNORE_CASE] = "ignorecase",
    [SAUCE_IGNORE_STATUS] = "ignorereturncode",
    [SAUCE_SORT] = "sort",
    [SAUCE_PARALLEL_SORT] = "parallelsort",
    [SAUCE_SPLIT] = "split",
    [SAUCE_SPLIT_LINES] = "splitlines",
    [SAUCE_PARSE] = "parseint parsefloat",
};

typedef struct {
    SauceLabel label; // SAUCE_LABEL_COUNT if the line has none
    const char *value;
    bool by_colon;
} Heading;

typedef struct {
    Arena *arena;
    SaucePage *page;
    Strings *lines;     // that plain lines go to, or NULL
    SauceLabel section; // the last label but an option's; SAUCE_LABEL_COUNT in the description
} Parser;

const char *sauce_value(Arena *arena, const SauceField *field) {
    VEC_EACH (line, &field->lines)
        if (!is_blank(*line))
            return trimmed(arena, *line);
    return "";
}

int sauce_switch(const char *value) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings words = words_of(&arena, value);
    const char *word = words.count == 1 ? words.items[0] : "?";
    return is_among(word, "true yes on ja wahr")        ? 1
           : is_among(word, "false no off nein falsch") ? 0
                                                        : -1;
}

// Browsers put no-break spaces for spaces, and invisible ones where a line may break.
static const char *with_plain_spaces(Arena *arena, const char *text) {
    static const char *const pairs[][2] = {{"\u00a0", " "}, {"\u202f", " "},  {"\u200b", ""},
                                           {"\ufeff", ""},  {"a\u0308", "ä"}, {"u\u0308", "ü"}};
    Buf plain = {0};
    while (*text) {
        size_t i = 0;
        while (i < COUNT_OF(pairs) && !string_starts_with(text, pairs[i][0]))
            i++;
        buf_add(&plain, i < COUNT_OF(pairs) ? bytes_of(pairs[i][1]) : (Bytes){text, 1});
        text += i < COUNT_OF(pairs) ? strlen(pairs[i][0]) : 1;
    }
    return buf_finish(&plain, arena);
}

// A label ends at a colon, at the tab between two table cells, or at the spaces left of that tab.
static Heading heading_of(const char *line) {
    SCOPED(arena_dispose) Arena arena = {0};
    Heading heading = {.label = SAUCE_LABEL_COUNT};
    line += strspn(line, " \t");
    const char *gap = strstr(line, "  "), *end = line + strcspn(line, ":\t");
    end = gap && gap < end ? gap : end;
    if (end - line > LONGEST_LABEL || line + strcspn(line, "/*(){};=\"#") < end)
        return heading;
    Strings words = words_of(&arena, arena_copy(&arena, line, (size_t)(end - line)));
    SCOPED(buf_dispose) Buf name = {0};
    strings_join(&name, &words, "");
    for (int label = 0; name.size && label < SAUCE_LABEL_COUNT; label++)
        if (is_among(buf_text(&name), LABELS[label]))
            heading.label = (SauceLabel)label;
    heading.by_colon = *end == ':';
    end += heading.by_colon;
    end += strspn(end, " ");
    heading.value = end + (*end == '\t');
    return heading;
}

static bool is_option(SauceLabel label) {
    return label > SAUCE_OUTPUT && label < SAUCE_LABEL_COUNT;
}

// A statement, code and a program's output may all have lines that read like labels.
static bool counts_here(const Parser *parser, const Heading *heading) {
    SauceLabel label = heading->label;
    bool in_description = parser->section == SAUCE_LABEL_COUNT;
    if (label == SAUCE_LABEL_COUNT || (in_description && label >= SAUCE_OTHER))
        return false;
    if (is_option(label) && (parser->section <= SAUCE_FOOT ||
                             (label >= SAUCE_IGNORE_CASE && sauce_switch(heading->value) < 0)))
        return false;
    if (!parser->page->tests.count)
        return true;
    if (label <= SAUCE_FOOT) // of a second page, which is refused
        return true;
    if (is_option(label))
        return !heading->by_colon && !is_blank(heading->value);
    return label >= SAUCE_ARGUMENTS && (!heading->by_colon || is_blank(heading->value));
}

static bool start_field(Parser *parser, const Heading *heading, size_t number, Error *error) {
    SaucePage *page = parser->page;
    SauceLabel label = heading->label;
    bool of_a_test = label >= SAUCE_ARGUMENTS && label <= SAUCE_OUTPUT;
    if (of_a_test && (!page->tests.count || label <= parser->section))
        *VEC_ADD(parser->arena, &page->tests) = (SauceFields){0};
    if (page->tests.count > MAX_TESTS)
        return fail_input(error, "%s:%zu: more than %d tests", page->name, number, MAX_TESTS);
    SauceFields *owner =
        page->tests.count ? &page->tests.items[page->tests.count - 1] : &page->general;
    SauceField *field = &(label <= SAUCE_FOOT ? &page->general : owner)->fields[label];
    if (field->line && label < SAUCE_OTHER)
        return fail_input(error,
                          "%s:%zu: this label is at line %zu too; give one assignment's page",
                          page->name, number, field->line);
    *field = (SauceField){.line = number};
    if (!is_blank(heading->value))
        strings_add(parser->arena, &field->lines, heading->value);
    parser->lines = is_option(label) ? NULL : &field->lines;
    parser->section = is_option(label) ? parser->section : label;
    return true;
}

// The heading is the assignment's name and the word "Assignment"; the site's menus come before it.
static void find_title(SaucePage *page, Arena *arena) {
    Strings *lines = &page->description;
    for (size_t i = 0; i < lines->count; i++) {
        const char *line = trimmed(arena, lines->items[i]), *last = strrchr(line, ' ');
        if (!last || !is_among(last + 1, "Assignment Aufgabe"))
            continue;
        page->title = trimmed(arena, arena_copy(arena, line, (size_t)(last - line)));
        *lines = (Strings){lines->items + i + 1, lines->count - i - 1, lines->count - i - 1};
        return;
    }
}

// The site's footer is a copyright line, and then one that names SAUCE.
static size_t end_of_page(const Strings *lines) {
    size_t end = lines->count;
    for (size_t i = 0; i < lines->count; i++)
        for (size_t next = i; strstr(lines->items[i], "©") && next < lines->count && next <= i + 2;
             next++)
            end = strstr(lines->items[next], "SAUCE") ? i : end;
    return end;
}

bool sauce_page_parse(SaucePage *out, Arena *arena, const char *text, const char *name,
                      Error *error) {
    *out = (SaucePage){.name = name};
    if (text[strspn(text, " \t\n")] == '<' && strcasestr(text, "</html>"))
        return fail_input(error, "%s is HTML; open it in a browser, and copy all of its text",
                          name);
    Strings lines = lines_of(arena, with_plain_spaces(arena, text));
    Parser parser = {arena, out, &out->description, SAUCE_LABEL_COUNT};
    for (size_t i = 0, end = end_of_page(&lines); i < end; i++) {
        Heading heading = heading_of(lines.items[i]);
        if (counts_here(&parser, &heading)) {
            if (!start_field(&parser, &heading, i + 1, error))
                return false;
        } else if (parser.lines) {
            *VEC_ADD(arena, parser.lines) = lines.items[i];
        } else if (out->tests.count && !is_blank(lines.items[i])) {
            return fail_input(
                error,
                "%s:%zu: this text follows a test's option, and belongs to nothing; "
                "if both are output, remove them here and put them into the table later",
                name, i + 1);
        }
    }
    find_title(out, arena);
    return parser.section != SAUCE_LABEL_COUNT ||
           fail_input(
               error,
               "%s has none of \"Scaffold Head\", \"Scaffold Foot\" and \"Start time\"; copy "
               "all the text of the assignment's page in SAUCE",
               name);
}
