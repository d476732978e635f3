#include "splice/unit.h"

#include "splice/names.h"
#include "splice/reader.h"

#include <string.h>

enum { LINE_DIGITS = 9 };

typedef struct {
    Arena *arena;
    VEC(NamePattern) patterns;
    size_t *next_mentions; // by pattern: the offset at which its name comes next
    size_t next_marker, searched_back_from;
    const Spliced *tree;
    Strings places; // of the tree's student_names
    Unit unit;
    Bytes marked_name; // as the last marker has it
    const char *file;
    bool is_system, in_typedef;
    long line_offset;
    Token before, last;
    Strings types;
} UnitReader;

NamePattern name_pattern_of(const char *pattern) {
    const char *colon = strrchr(pattern, ':');
    Bytes name = bytes_of(colon ? colon + 1 : pattern);
    bool is_start = name.size && name.data[name.size - 1] == '*';
    return (NamePattern){{name.data, name.size - is_start}, is_start};
}

static bool fits_exactly(Bytes word, NamePattern pattern) {
    if (pattern.is_start && word.size > pattern.name.size)
        word.size = pattern.name.size;
    return bytes_equal(word, pattern.name);
}

bool name_fits(Bytes word, NamePattern pattern) {
    size_t prefix = bytes_start_with(word, "PMPI_")        ? strlen("P")
                    : bytes_start_with(word, "__builtin_") ? strlen("__builtin_")
                                                           : 0;
    return fits_exactly(word, pattern) ||
           (prefix && fits_exactly((Bytes){word.data + prefix, word.size - prefix}, pattern));
}

bool list_holds(const Strings *list, Bytes word) {
    VEC_EACH (item, list)
        if (bytes_are(word, *item))
            return true;
    return false;
}

static const char *unescaped(Arena *arena, Bytes quoted) {
    char *name = arena_alloc(arena, quoted.size + 1), *end = name;
    for (size_t i = 0; i < quoted.size; i++) {
        bool is_escape = quoted.data[i] == '\\' && i + 1 < quoted.size;
        char byte = quoted.data[i += is_escape];
        if (is_escape && byte >= '0' && byte <= '3' && i + 2 < quoted.size) {
            byte = (char)((byte - '0') * 64 + (quoted.data[i + 1] - '0') * 8 +
                          (quoted.data[i + 2] - '0'));
            i += 2;
        } else if (is_escape && byte == 'n') {
            byte = '\n';
        }
        *end++ = byte;
    }
    return name;
}

// One file has many names: inc/../grid.h is grid.h.
static const char *place_of(Arena *arena, const Spliced *tree, const char *name) {
    const char *place = path_follow(arena, tree->folder, name);
    return place ? place : path_tidy(arena, name);
}

static const char *student_name(const UnitReader *reading, Bytes quoted) {
    SCOPED(arena_dispose) Arena scratch = {0};
    const char *place = place_of(&scratch, reading->tree, unescaped(&scratch, quoted));
    for (size_t i = 0; i < reading->places.count; i++)
        if (string_equal(reading->places.items[i], place))
            return reading->tree->student_names.items[i];
    return NULL;
}

// `# 12 "answer.c" 3 4`, where 3 marks a system header's text.
static void read_marker(UnitReader *reading, const Reader *reader, const Token *directive) {
    size_t first = token_is(directive, "line");
    const Token *number = reader_word(reader, first), *name = reader_word(reader, first + 1);
    if (number->kind != TOKEN_NUMBER)
        return;
    long line = 0;
    for (size_t i = 0; i < number->text.size && i < LINE_DIGITS; i++)
        line = 10 * line + (number->text.data[i] - '0');
    reading->line_offset = line - (directive->line + 1);
    if (name->kind == TOKEN_STRING && !bytes_equal(name->text, reading->marked_name)) {
        reading->marked_name = name->text;
        reading->file = student_name(reading, token_inside(name));
    }
    reading->is_system = false;
    for (size_t i = first + 2; i < reader->words.count; i++)
        reading->is_system |= token_is(reader_word(reader, i), "3");
}

static void note_once(UnitReader *reading, Strings *list, const Token *word) {
    VEC_EACH (pattern, &reading->patterns) {
        if (!name_fits(word->text, *pattern) || list_holds(list, word->text))
            continue;
        if (list->count < NAME_LIMIT)
            *VEC_ADD(reading->arena, list) = token_text(reading->arena, word);
        else
            reading->unit.lacks_functions = true;
    }
}

// MPI_I* fits MPI_Info and MPI_IDENT too, so a bare name counts only if it is a function's.
static void note_function(UnitReader *reading, const Token *token) {
    const Token *word = &reading->last;
    if (word->kind == TOKEN_WORD && token->kind == TOKEN_MARK) {
        if (token_is(token, "(") && !token_is(&reading->before, "operator"))
            note_once(reading, &reading->unit.functions, word);
        else if (token_is(token, ";") && reading->in_typedef)
            note_once(reading, &reading->types, word);
    }
    reading->in_typedef =
        token_is(token, "typedef") || (reading->in_typedef && !token_is(token, ";"));
    reading->before = reading->last;
    reading->last = *token;
}

// Of a table of numbers, the first stands for all.
static void keep(UnitReader *reading, const Token *token) {
    Unit *unit = &reading->unit;
    size_t count = unit->tokens.count;
    if (token->kind == TOKEN_NUMBER && unit_has(unit, count - 1, ",") &&
        unit_token(unit, count - 2)->kind == TOKEN_NUMBER)
        unit->tokens.count--;
    else if (count < TOKEN_LIMIT)
        *VEC_ADD(reading->arena, &unit->tokens) =
            (UnitToken){.token = *token, .file = reading->file, .is_expansion = reading->is_system};
    else
        unit->lacks_tokens = true;
}

static void pair_brackets(Unit *unit) {
    size_t none = unit->tokens.count, open = none;
    for (size_t i = 0; i < unit->tokens.count; i++) {
        UnitToken *at = &unit->tokens.items[i];
        at->partner = none;
        if (token_nesting(&at->token) < 0 && open != none) {
            at->partner = open;
            unit->tokens.items[open].partner = i;
            open = unit->tokens.items[open].enclosure;
        }
        at->enclosure = open;
        if (token_nesting(&at->token) > 0)
            open = i;
    }
}

// `*known` is an earlier answer, or 0. The text's size stands for "nowhere".
static size_t find_next(size_t *known, const Lexer *lexer, Bytes wanted) {
    Bytes text = lexer->text;
    if (*known < lexer->at) {
        const char *found =
            memmem(text.data + lexer->at, text.size - lexer->at, wanted.data, wanted.size);
        *known = found ? (size_t)(found - text.data) : text.size;
    }
    return *known;
}

// Nearly all of a unit is installed headers, and few of their statements name what a rule is about.
static void skip_unrelated_statements(UnitReader *reading, Lexer *lexer) {
    size_t end = find_next(&reading->next_marker, lexer, bytes_of("\n#"));
    for (size_t i = 0; i < reading->patterns.count; i++) {
        size_t next = find_next(&reading->next_mentions[i], lexer, reading->patterns.items[i].name);
        end = next < end ? next : end;
    }
    if (end == reading->searched_back_from)
        return;
    reading->searched_back_from = end;
    while (end > lexer->at && !bytes_start_with(bytes_slice(lexer->text, end - 1, end + 1), ";\n"))
        end--;
    lexer->at = end;
}

Unit unit_read(Arena *arena, Bytes preprocessed, const Strings *patterns, const Spliced *tree) {
    UnitReader reading = {.arena = arena, .tree = tree};
    VEC_EACH (pattern, patterns)
        *VEC_ADD(arena, &reading.patterns) = name_pattern_of(*pattern);
    reading.next_mentions = arena_alloc(arena, patterns->count * sizeof(size_t));
    VEC_EACH (name, &tree->student_names)
        strings_add(arena, &reading.places, place_of(arena, tree, *name));
    Reader reader = reader_start(arena, preprocessed);
    for (Token token; reader_next(&token, &reader);) {
        if (token.kind == TOKEN_DIRECTIVE) {
            read_marker(&reading, &reader, &token);
            continue;
        }
        note_function(&reading, &token);
        token.line = (int)(token.line + reading.line_offset);
        // Installed headers have absolute names; the tree's files are given by relative ones.
        if (reading.file || !bytes_start_with(reading.marked_name, "\"/"))
            keep(&reading, &token);
        else if (token_is(&token, ";"))
            skip_unrelated_statements(&reading, &reader.lexer);
    }
    Unit unit = reading.unit;
    unit.functions = (Strings){0};
    VEC_EACH (name, &reading.unit.functions)
        if (!strings_contain(&reading.types, *name))
            strings_add(arena, &unit.functions, *name);
    pair_brackets(&unit);
    return unit;
}

const Token *unit_token(const Unit *unit, size_t index) {
    static const Token none = {.kind = TOKEN_DIRECTIVE_END, .text = {"", 0}};
    return index < unit->tokens.count ? &unit->tokens.items[index].token : &none;
}

bool unit_has(const Unit *unit, size_t index, const char *list) {
    return token_is_among(unit_token(unit, index), list);
}
