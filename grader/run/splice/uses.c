#include "splice/uses.h"

#include "splice/declarators.h"
#include "splice/reader.h"

#include <string.h>

// These bound the work on a contrived unit, which is refused.
enum { MENTION_LIMIT = 5000, ALIAS_LIMIT = 1000 };

// A declaration, in the student's text or the task's, of a name that fits the pattern.
typedef struct {
    size_t index;
    Declarator declarator;
} OwnName;

typedef struct {
    Arena *arena;
    const Unit *unit;
    const char *pattern;
    NamePattern name;
    bool is_qualified;
    VEC(OwnName) own;
    VEC(size_t) mentions; // of the name, that are no declarations
    VEC(size_t) aliases;  // where `namespace x =` stands
} Search;

// False if there is no room for it. One use is enough for a verdict.
static bool add_use(NameUses *out, Arena *arena, const char *name, const char *file, int line) {
    size_t count = 0;
    VEC_EACH (use, out) {
        if (!string_equal(use->name, name))
            continue;
        if (use->line == line && string_equal(use->file, file))
            return true;
        count++;
    }
    if (count < USE_LIMIT)
        *VEC_ADD(arena, out) =
            (NameUse){arena_strdup(arena, name), arena_strdup(arena, file), line};
    return count < USE_LIMIT;
}

static bool fail_to_check(Error *error, int limit, const char *what) {
    return fail_input(error,
                      "a source file cannot be checked against this task's rules, because after "
                      "preprocessing it has more than %d %s; make it smaller",
                      limit, what);
}

static bool is_candidate(const Search *search, size_t index) {
    const UnitToken *at = &search->unit->tokens.items[index];
    return at->token.kind == TOKEN_WORD && !at->is_expansion &&
           name_fits(at->token.text, search->name) && !unit_has(search->unit, index - 1, ". ->");
}

// The task's own `sort` is not std::sort, but it is what a plain `sort` forbids.
static void note_name(Search *search, size_t index) {
    const Unit *unit = search->unit;
    Declarator declarator = declarator_at(unit, index);
    bool is_tasks_function = !unit->tokens.items[index].file && unit_has(unit, index + 1, "(");
    if (declarator.role == NAME_USED)
        *VEC_ADD(search->arena, &search->mentions) = index;
    else if (declarator.role == NAME_MEMBER || search->is_qualified ||
             (declarator.role == NAME_DEFINED && !is_tasks_function))
        *VEC_ADD(search->arena, &search->own) = (OwnName){index, declarator};
}

static bool collect_names(Search *search, Error *error) {
    const Unit *unit = search->unit;
    for (size_t i = 0, seen = 0; i < unit->tokens.count; i++) {
        if (is_candidate(search, i)) {
            note_name(search, i);
            seen++;
        } else if (token_is(&unit->tokens.items[i].token, "namespace") &&
                   unit_has(unit, i + 2, "=")) {
            *VEC_ADD(search->arena, &search->aliases) = i;
        }
        if (seen > MENTION_LIMIT)
            return fail_to_check(error, MENTION_LIMIT, "mentions of one name that a rule is about");
        if (search->aliases.count > ALIAS_LIMIT)
            return fail_to_check(error, ALIAS_LIMIT, "namespace aliases");
    }
    return true;
}

static bool is_own(const Search *search, size_t index, bool in_any_scope) {
    const Unit *unit = search->unit;
    bool names_member = false;
    VEC_EACH (own, &search->own) {
        const Declarator *declarator = &own->declarator;
        if (!bytes_equal(unit_token(unit, own->index)->text, unit_token(unit, index)->text))
            continue;
        if (in_any_scope || (declarator->start <= index && index <= declarator->end))
            return true;
        names_member |= declarator->role == NAME_MEMBER;
    }
    return names_member && is_in_method(unit, index);
}

// After `namespace s = std;`, s is std.
static Bytes namespace_named(const Search *search, size_t index) {
    const Unit *unit = search->unit;
    Bytes name = unit_token(unit, index)->text;
    VEC_EACH (alias, &search->aliases)
        if (bytes_equal(unit_token(unit, *alias + 1)->text, name))
            return unit_token(unit, *alias + 3 + unit_has(unit, *alias + 3, "::"))->text;
    return name;
}

static bool has_qualifier(const char *pattern, Bytes name) {
    for (const char *end; (end = strstr(pattern, "::")); pattern = end + strlen("::"))
        if (bytes_equal(name, (Bytes){pattern, (size_t)(end - pattern)}))
            return true;
    return false;
}

static bool means_the_function(const Search *search, size_t index) {
    const Unit *unit = search->unit;
    size_t start = qualified_start(unit, index);
    if (start == index)
        return !is_own(search, index, false);
    if (unit_has(unit, start, "::") && unit_has(unit, start - 1, ">"))
        return false;
    size_t root = start + unit_has(unit, start, "::");
    if (root == index) {
        // `::name` passes over locals and members: only what is visible from the start hides it.
        VEC_EACH (own, &search->own)
            if (!own->declarator.start)
                return false;
        return true;
    }
    Bytes scope = namespace_named(search, root);
    if (search->is_qualified)
        return has_qualifier(search->pattern, scope);
    return bytes_are(scope, "std") || !is_own(search, index, true);
}

// asm("MPI_" "Reduce"), and the attributes that do the same.
static bool names_symbol(const Search *search, size_t index) {
    const Unit *unit = search->unit;
    size_t open = index + 1 + unit_has(unit, index + 1, "volatile __volatile__");
    if (search->is_qualified || unit->tokens.items[index].is_expansion ||
        !unit_has(unit, open, "(") ||
        !unit_has(unit, index, "asm __asm __asm__ alias __alias__ weakref __weakref__"))
        return false;
    SCOPED(buf_dispose) Buf text = {0};
    for (size_t at = open + 1; unit_token(unit, at)->kind == TOKEN_STRING; at++)
        buf_add(&text, token_inside(unit_token(unit, at)));
    Strings words = {0};
    strings_split(search->arena, &words, buf_text(&text), " \t,;@*()\\");
    VEC_EACH (word, &words)
        if (name_fits(bytes_of(*word), search->name))
            return true;
    return false;
}

static void find_pattern(NameUses *out, Arena *arena, Search *search) {
    const Unit *unit = search->unit;
    VEC_EACH (index, &search->mentions) {
        const UnitToken *at = &unit->tokens.items[*index];
        if (at->file && list_holds(&unit->functions, at->token.text) &&
            means_the_function(search, *index))
            add_use(out, arena, search->pattern, at->file, at->token.line);
    }
    VEC_EACH (at, &unit->tokens)
        if (at->file && at->token.kind == TOKEN_WORD &&
            names_symbol(search, (size_t)(at - unit->tokens.items)))
            add_use(out, arena, search->pattern, at->file, at->token.line);
}

bool find_written_calls(NameUses *out, Arena *arena, const Excerpt *source,
                        const Strings *patterns) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Reader reader = reader_start(&scratch, source->text);
    Token before = {0}, word = {0};
    for (Token token; patterns->count && reader_next(&token, &reader);
         before = word, word = token) {
        if (word.kind != TOKEN_WORD || !token_is(&token, "(") || token_is_among(&before, ". ->"))
            continue;
        Position position = excerpt_position(&scratch, source, word.line);
        VEC_EACH (pattern, patterns)
            if (name_fits(word.text, name_pattern_of(*pattern)) &&
                !add_use(out, arena, *pattern, position.file, position.line))
                return false;
    }
    return true;
}

// On its line a system macro was expanded, and the name as the student wrote it is gone.
static bool was_expanded(const Unit *unit, const NameUse *call) {
    bool expanded = false;
    VEC_EACH (at, &unit->tokens) {
        if (at->token.line != call->line || !string_equal(at->file, call->file))
            continue;
        if (!at->is_expansion && name_fits(at->token.text, name_pattern_of(call->name)))
            return false;
        expanded |= at->is_expansion && at->token.kind == TOKEN_WORD;
    }
    return expanded;
}

bool splice_find_uses(NameUses *out, Arena *arena, Bytes preprocessed, const Strings *names,
                      const Spliced *spliced, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Unit unit = unit_read(&scratch, preprocessed, names, spliced);
    if (unit.lacks_tokens)
        return fail_to_check(error, TOKEN_LIMIT, "tokens outside installed headers");
    if (unit.lacks_functions)
        return fail_to_check(error, NAME_LIMIT, "functions whose names fit a rule");
    VEC_EACH (name, names) {
        Search search = {.arena = &scratch,
                         .unit = &unit,
                         .pattern = *name,
                         .name = name_pattern_of(*name),
                         .is_qualified = strstr(*name, "::") != NULL};
        if (!collect_names(&search, error))
            return false;
        find_pattern(out, arena, &search);
    }
    VEC_EACH (call, &spliced->written)
        if (strings_contain(names, call->name) && was_expanded(&unit, call))
            add_use(out, arena, call->name, call->file, call->line);
    return true;
}
