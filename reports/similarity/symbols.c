#include "similarity/symbols.h"

#include "base/lexer.h"
#include "similarity/words.h"

enum { CODE_NAME, CODE_LITERAL, CODE_TYPE, FIRST_OTHER_CODE };

// A statement's words.
typedef struct {
    const Word *first, *end;
} StatementWords;

// Starts with both ends at the first word. The last word of a file ends a statement.
static bool next_statement(StatementWords *statement, const Words *words) {
    if (!words->count || statement->end == words->items + words->count)
        return false;
    statement->first = statement->end;
    while (!statement->end->ends_statement)
        statement->end++;
    statement->end++;
    return true;
}

static bool is_called(const Word *word) {
    return !word->ends_statement && word_is(word + 1, "(");
}

static bool defines_function(StatementWords statement) {
    if (word_is(statement.first, "def") || word_is(statement.first, "class"))
        return true;
    if (!word_is(statement.end - 1, "{") ||
        word_is_among(statement.first->spelling->text, "if else for while switch try catch case"))
        return false;
    const Word *word = statement.first;
    while (word < statement.end && !is_called(word) && !word_is(word, "="))
        word++;
    return word < statement.end && word > statement.first && word->spelling->role == ROLE_NAME &&
           !word_is(word - 1, ".");
}

// It has a keyword, a call or two different names.
static bool does_something(StatementWords statement) {
    const Spelling *name = NULL;
    for (const Word *word = statement.first; word < statement.end; word++) {
        Role role = word->spelling->role;
        if (role == ROLE_KEYWORD ||
            (role == ROLE_NAME && (is_called(word) || (name && name != word->spelling))))
            return true;
        name = role == ROLE_NAME ? word->spelling : name;
    }
    return false;
}

static void classify_names(const Words *words) {
    for (StatementWords statement = {words->items, words->items};
         next_statement(&statement, words);) {
        bool defines = defines_function(statement), is_live = does_something(statement);
        for (const Word *word = statement.first; word < statement.end; word++) {
            word->spelling->is_live |= is_live;
            word->spelling->is_own |= defines || !is_called(word) ||
                                      (word > statement.first && word_is(word - 1, "define"));
        }
    }
}

static bool is_idle(StatementWords statement) {
    for (const Word *word = statement.first; word < statement.end; word++)
        if (word->spelling->role >= ROLE_KEYWORD && word->spelling->is_live)
            return false;
    return true;
}

static uint32_t code_of(const Spelling *spelling) {
    if (spelling->role == ROLE_NAME && spelling->is_own)
        return CODE_NAME;
    return spelling->role == ROLE_LITERAL ? CODE_LITERAL
           : spelling->role == ROLE_TYPE  ? CODE_TYPE
                                          : spelling->hash | FIRST_OTHER_CODE;
}

// Formatters add a comma before a closing bracket, and `unsigned long` is one type.
static bool is_left_out(const Symbols *symbols, const Word *word) {
    Role role = word->spelling->role;
    return role == ROLE_NOISE ||
           (role == ROLE_TYPE && symbols->count &&
            symbols->items[symbols->count - 1].code == CODE_TYPE) ||
           (word_is(word, ",") && !word->ends_statement &&
            word_is_among(word[1].spelling->text, ") ] }"));
}

static Symbol *add_symbol(Symbols *symbols, Arena *arena, const Word *word) {
    Spelling *spelling = word->spelling;
    Symbol *symbol = VEC_ADD(arena, symbols);
    *symbol = (Symbol){.code = code_of(spelling), .start = word->start, .end = word->end};
    if (symbol->code == CODE_NAME && spelling->last_use)
        symbol->distance = (uint32_t)(symbols->count - spelling->last_use);
    spelling->last_use = symbols->count;
    return symbol;
}

static void add_file(Symbols *symbols, Arena *arena, const Words *words, size_t file, Idle idle) {
    bool opens_unit = true;
    for (StatementWords statement = {words->items, words->items};
         next_statement(&statement, words);) {
        if (idle == IDLE_DROPPED && is_idle(statement))
            continue;
        opens_unit |= defines_function(statement);
        for (const Word *word = statement.first; word < statement.end; word++) {
            if (is_left_out(symbols, word))
                continue;
            Symbol *symbol = add_symbol(symbols, arena, word);
            symbol->file = (uint32_t)file;
            symbol->opens_unit = opens_unit;
            opens_unit = false;
        }
    }
}

Symbols symbols_read(Arena *arena, const Excerpts *files, Idle idle) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Vocabulary *vocabulary = arena_alloc(&scratch, sizeof *vocabulary);
    Words *words = arena_alloc(&scratch, (files->count + 1) * sizeof *words);
    Symbols symbols = {0};
    for (size_t i = 0; i < files->count; i++) {
        words[i] = words_read(&scratch, vocabulary, &files->items[i]);
        classify_names(&words[i]);
    }
    for (size_t i = 0; i < files->count; i++)
        add_file(&symbols, arena, &words[i], i, idle);
    return symbols;
}
