#include "splice/script_uses.h"

#include "base/map.h"

#include <fnmatch.h>

typedef struct {
    Arena *arena;
    Script script;
    Dialect dialect;
    Map *defined; // the names of the student's own functions and classes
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

static bool ends_path(const Search *search, size_t index, const Strings *steps) {
    for (size_t step = steps->count; step--; index = owner_of(search, index))
        if (!fits(search, index, steps->items[step]))
            return false;
    return true;
}

static bool is_use(const Search *search, const Statement *statement, size_t index) {
    size_t owner = owner_of(search, index);
    if (statement->is_import || (owner != SIZE_MAX && !has(search, owner, "self this cls")))
        return true;
    return has(search, index + 1, "(") &&
           !map_get(search->defined,
                    token_text(search->arena, script_token(&search->script, index)));
}

static const Token *first_use(const Search *search, const char *name) {
    Strings steps = {0};
    strings_split(search->arena, &steps, name, ".:");
    VEC_EACH (statement, &search->script.statements)
        for (size_t i = statement->first; i < statement->first + statement->count; i++)
            if (steps.count && ends_path(search, i, &steps) && is_use(search, statement, i))
                return script_token(&search->script, i);
    return NULL;
}

void script_find_uses(NameUses *out, Arena *arena, const Excerpt *text, Dialect dialect,
                      const Strings *names) {
    if (!names->count)
        return;
    SCOPED(arena_dispose) Arena scratch = {0};
    SCOPED(map_dispose) Map defined = {0};
    Search search = {&scratch, script_read(&scratch, text->text, dialect), dialect, &defined};
    for (size_t i = 0; i < search.script.tokens.count; i++)
        if (is_definition(&search, i))
            map_put(&defined, token_text(&scratch, script_token(&search.script, i)), 1);
    VEC_EACH (name, names) {
        const Token *use = first_use(&search, *name);
        if (!use)
            continue;
        Position place = excerpt_position(&scratch, text, use->line);
        *VEC_ADD(arena, out) =
            (NameUse){arena_strdup(arena, *name), arena_strdup(arena, place.file), place.line};
    }
}
