#include "splice/script_uses.h"

#include <fnmatch.h>

// Of the student's own functions that fit one pattern; it bounds the work on a contrived file.
enum { OWN_NAME_LIMIT = 200 };

typedef struct {
    Arena *arena;
    Script script;
    Dialect dialect;
} Search;

static bool has(const Search *search, size_t index, const char *list) {
    const Token *token = script_token(&search->script, index);
    return token->kind != TOKEN_STRING && word_is_among(token->text, list);
}

static bool fits(const Search *search, size_t index, const char *step) {
    const Token *token = script_token(&search->script, index);
    SCOPED(arena_dispose) Arena scratch = {0};
    if (token->kind != TOKEN_WORD || (step[0] != '*' && step[0] != token->text.data[0]))
        return false;
    return fnmatch(step, token_text(&scratch, token), 0) == 0;
}

// The index of the word before the "." or "::" that stands before this one; else none.
static size_t owner_of(const Search *search, size_t index) {
    if (has(search, index - 1, "."))
        return index - 2;
    bool is_reference = search->dialect == DIALECT_JAVA && has(search, index - 1, ":") &&
                        has(search, index - 2, ":");
    return is_reference ? index - 3 : SIZE_MAX;
}

static bool is_definition(const Search *search, size_t index) {
    if (search->dialect == DIALECT_PYTHON)
        return has(search, index - 1, "def class");
    bool after_type = has(search, index - 1, "]") ||
                      (has(search, index - 1, ">") && !has(search, index - 2, "-")) ||
                      (script_token(&search->script, index - 1)->kind == TOKEN_WORD &&
                       !has(search, index - 1, "new return else throw yield assert do"));
    return has(search, index - 1, "class") || (after_type && has(search, index + 1, "("));
}

static bool defines(const Search *search, Bytes name) {
    for (size_t i = 0; i < search->script.tokens.count; i++)
        if (bytes_equal(search->script.tokens.items[i].text, name) && is_definition(search, i))
            return true;
    return false;
}

static bool ends_path(const Search *search, size_t index, const Strings *steps) {
    for (size_t step = steps->count; step--; index = owner_of(search, index))
        if (!fits(search, index, steps->items[step]))
            return false;
    return true;
}

// `own` holds the names that are known to be the student's own functions.
static bool is_use(const Search *search, const Statement *statement, size_t index, Strings *own) {
    size_t owner = owner_of(search, index);
    if (statement->is_import || (owner != SIZE_MAX && !has(search, owner, "self this cls")))
        return true;
    if (!has(search, index + 1, "("))
        return false;
    const Token *word = script_token(&search->script, index);
    VEC_EACH (name, own)
        if (bytes_are(word->text, *name))
            return false;
    if (own->count == OWN_NAME_LIMIT || !defines(search, word->text))
        return true;
    *VEC_ADD(search->arena, own) = token_text(search->arena, word);
    return false;
}

static const Token *first_use(const Search *search, const char *name) {
    Strings steps = {0}, own = {0};
    strings_split(search->arena, &steps, name, ".:");
    VEC_EACH (statement, &search->script.statements)
        for (size_t i = statement->first; i < statement->first + statement->count; i++)
            if (steps.count && ends_path(search, i, &steps) && is_use(search, statement, i, &own))
                return script_token(&search->script, i);
    return NULL;
}

void script_find_uses(NameUses *out, Arena *arena, const Excerpt *text, Dialect dialect,
                      const Strings *names) {
    if (!names->count)
        return;
    SCOPED(arena_dispose) Arena scratch = {0};
    Search search = {&scratch, script_read(&scratch, text->text, dialect), dialect};
    VEC_EACH (name, names) {
        const Token *use = first_use(&search, *name);
        if (!use)
            continue;
        Position place = excerpt_position(&scratch, text, use->line);
        *VEC_ADD(arena, out) =
            (NameUse){arena_strdup(arena, *name), arena_strdup(arena, place.file), place.line};
    }
}
