#include "splice/declarators.h"

// How far back a statement or a list of template arguments is searched for its start.
enum { REACH = 400, DEEPEST_BLOCK = 32 };

static const char OPERATOR_WORDS[] =
    "return else case do throw co_return co_await co_yield sizeof delete new and or not xor "
    "bitand bitor compl not_eq __extension__ template";
static const char TYPE_WORDS[] = "void bool _Bool char short int long float double signed unsigned "
                                 "const volatile auto struct union enum restrict __restrict__";
static const char FUNCTION_SUFFIXES[] = "const noexcept override final -> : { try";

static size_t partner(const Unit *unit, size_t index) {
    return index < unit->tokens.count ? unit->tokens.items[index].partner : unit->tokens.count;
}

static size_t enclosure(const Unit *unit, size_t index) {
    return index < unit->tokens.count ? unit->tokens.items[index].enclosure : unit->tokens.count;
}

static bool is_name(const Unit *unit, size_t index) {
    return unit_token(unit, index)->kind == TOKEN_WORD && !unit_has(unit, index, OPERATOR_WORDS);
}

static bool is_type_word(const Unit *unit, size_t index) {
    Bytes word = unit_token(unit, index)->text;
    return unit_has(unit, index, TYPE_WORDS) ||
           (word.size > 2 && bytes_are(bytes_slice(word, word.size - 2, word.size), "_t"));
}

size_t qualified_start(const Unit *unit, size_t index) {
    while (unit_has(unit, index - 1, "::")) {
        if (!is_name(unit, index - 2))
            return index - 1;
        index -= 2;
    }
    return index;
}

// The first token after the last `;`, `{` or `}` at the same level, or after the open bracket.
static size_t statement_start(const Unit *unit, size_t index) {
    for (int steps = 0; index && steps < REACH; steps++) {
        size_t before = index - 1;
        bool ends_value = unit_has(unit, before, "}") && unit_has(unit, index, ",");
        if (!ends_value && unit_has(unit, before, "; { } ( ["))
            break;
        index = partner(unit, before) < before ? partner(unit, before) : before;
    }
    return index;
}

static bool closes_template(const Unit *unit, size_t index) {
    for (int depth = 0, steps = 0; steps < REACH; steps++, index--) {
        depth += unit_has(unit, index, ">") - unit_has(unit, index, "<");
        if (!depth)
            return is_name(unit, index - 1);
        if (unit_has(unit, index, ") ]") && partner(unit, index) < index)
            index = partner(unit, index);
        else if (unit_token(unit, index)->kind > TOKEN_NUMBER &&
                 !unit_has(unit, index, "< > , :: * &"))
            return false;
    }
    return false;
}

static bool has_body(const Unit *unit, size_t index) {
    return unit_has(unit, index + 1, "(") &&
           unit_has(unit, partner(unit, index + 1) + 1, "const noexcept override final { try");
}

// `double *sqrt(` against `x * sqrt(`. Without the parenthesis neither would be a function's use.
static bool follows_pointer_type(const Unit *unit, size_t start, size_t index) {
    size_t type = start - 1;
    while (unit_has(unit, type, "* &"))
        type--;
    if (unit_has(unit, type, ">"))
        return closes_template(unit, type);
    if (!is_name(unit, type))
        return false;
    size_t before = qualified_start(unit, type) - 1;
    return !unit_has(unit, index + 1, "(") || is_type_word(unit, type) || is_name(unit, before) ||
           has_body(unit, index) || unit_has(unit, before, "; }") || before >= unit->tokens.count;
}

static bool starts_declaration(const Unit *unit, size_t start) {
    size_t at = start;
    while (is_name(unit, at) && unit_has(unit, at + 1, "::"))
        at += 2;
    if (!is_name(unit, at))
        return false;
    if (unit_has(unit, at + 1, "<"))
        return is_name(unit, at + 2) && !unit_has(unit, at + 3, "; )");
    return is_name(unit, at + 1) ||
           (unit_has(unit, at + 1, "* &") && unit_has(unit, start - 1, "; { } ("));
}

static bool opens_body_of(const Unit *unit, size_t brace, const char *keywords) {
    if (!unit_has(unit, brace, "{") || unit_has(unit, brace - 1, ") ="))
        return false;
    bool found = false;
    for (size_t at = statement_start(unit, brace); at < brace; at++)
        found = unit_has(unit, at, keywords) || (found && !unit_has(unit, at, "( ="));
    return found;
}

// `int a, *time;` or `enum { a, time }`
static bool continues_list(const Unit *unit, size_t start) {
    size_t comma = start - 1, open = enclosure(unit, start);
    while (unit_has(unit, comma, "* &"))
        comma--;
    if (unit_has(unit, comma, "{ ,") && opens_body_of(unit, open, "enum"))
        return true;
    bool holds_statements = !unit_has(unit, open, "( [") || unit_has(unit, open - 1, "for");
    size_t first = statement_start(unit, comma);
    bool is_in_values = first == open + 1 && unit_has(unit, open, "{") &&
                        !unit_has(unit, partner(unit, open) - 1, "; }");
    return unit_has(unit, comma, ",") && holds_statements && !is_in_values &&
           starts_declaration(unit, first);
}

// `double (*sqrt)(double)`, or `auto [time, size] =`
static bool is_bracketed_declarator(const Unit *unit, size_t index) {
    size_t open = enclosure(unit, index);
    if (unit_has(unit, open, "["))
        return unit_has(unit, open - 1, "auto") ||
               (unit_has(unit, open - 1, "& &&") && unit_has(unit, open - 2, "auto"));
    return open == index - 2 && unit_has(unit, index - 1, "*") && unit_has(unit, index + 1, ")") &&
           unit_has(unit, index + 2, "( [") && is_name(unit, open - 1);
}

static bool is_declared(const Unit *unit, size_t index) {
    size_t start = qualified_start(unit, index), before = start - 1;
    return is_name(unit, before) ||
           (unit_has(unit, before, "* &") && follows_pointer_type(unit, start, index)) ||
           (unit_has(unit, before, ">") && closes_template(unit, before)) ||
           (unit_has(unit, before, "}") && unit_has(unit, index + 1, "; , = [")) ||
           (unit_has(unit, before, "; { }") && unit_has(unit, index + 1, ":")) ||
           continues_list(unit, start) || is_bracketed_declarator(unit, index);
}

static bool is_in_function(const Unit *unit, size_t index) {
    size_t open = enclosure(unit, index);
    return open < index && !opens_body_of(unit, open, "namespace extern");
}

// In a function, `vector<int> time(n)` is a variable and `int rand(void)` a prototype.
static bool is_prototype(const Unit *unit, size_t index) {
    if (unit_has(unit, statement_start(unit, index), "using"))
        return !unit_has(unit, index + 1, "=");
    if (!unit_has(unit, index + 1, "(") || has_body(unit, index))
        return false;
    return !is_in_function(unit, index) || unit_has(unit, index + 2, ")") ||
           is_type_word(unit, index + 2) || unit_has(unit, statement_start(unit, index), "extern");
}

// A parameter, or a variable of a `for`, lives through the body that follows its parentheses.
static size_t scope_end(const Unit *unit, size_t open) {
    size_t at = partner(unit, open);
    if (unit_has(unit, open, "{"))
        return at;
    while (at < unit->tokens.count && !unit_has(unit, at, "; { }"))
        at = partner(unit, at) > at && unit_has(unit, at, "( [") ? partner(unit, at) : at + 1;
    return unit_has(unit, at, "{") ? partner(unit, at) : at;
}

Declarator declarator_at(const Unit *unit, size_t index) {
    if (!is_declared(unit, index))
        return (Declarator){NAME_USED, 0, 0};
    size_t open = enclosure(unit, index);
    if (is_bracketed_declarator(unit, index) || opens_body_of(unit, open, "enum"))
        open = enclosure(unit, open);
    if (opens_body_of(unit, open, "struct class union"))
        return (Declarator){NAME_MEMBER, open, partner(unit, open)};
    if (qualified_start(unit, index) != index)
        return (Declarator){NAME_PROTOTYPED, index, index};
    NameRole role = is_prototype(unit, index) ? NAME_PROTOTYPED : NAME_DEFINED;
    if (open > index || opens_body_of(unit, open, "namespace extern"))
        return (Declarator){role, 0, unit->tokens.count};
    return (Declarator){role, index, scope_end(unit, open)};
}

bool is_in_method(const Unit *unit, size_t index) {
    for (int depth = 0; depth < DEEPEST_BLOCK && is_in_function(unit, index); depth++)
        index = enclosure(unit, index);
    for (size_t at = statement_start(unit, index); at < index; at++)
        if (unit_has(unit, at, "("))
            return unit_has(unit, at - 2, ":: ~") &&
                   unit_has(unit, partner(unit, at) + 1, FUNCTION_SUFFIXES);
    return false;
}
