#include "splice/definitions.h"

// The declaration being read at file scope.
typedef struct {
    const Token *name, *previous;
    size_t words;
    uint64_t scope, signature; // hashes of the name's qualifiers, and of all that follows it
    bool has_parameters, has_value, had_body;
    bool is_typedef, names_type, is_namespace, is_template, is_repeatable, is_statement;
} Declaration;

typedef struct {
    Arena *arena;
    bool is_cpp;
    Definitions found;
    Declaration now;
    const Token *last_name; // of the declaration whose body is open
} Scan;

static const char DECORATIONS[] =
    "__attribute__ __launch_bounds__ __align__ alignas _Alignas decltype typeof __typeof__";

static void add(Scan *scan, const char *kind, uint64_t detail) {
    const Declaration *now = &scan->now;
    if (!now->name || now->is_statement)
        return;
    uint64_t key = hash_more(hash_more(now->scope + detail, bytes_of(kind)), now->name->text);
    *VEC_ADD(scan->arena, &scan->found) =
        (Definition){now->name, key, string_equal(kind, "function "), now->is_namespace, false};
    scan->last_name = now->name;
}

static void note_word(Declaration *now, const Token *word) {
    now->is_typedef |= token_is(word, "typedef");
    now->is_namespace |= token_is(word, "namespace");
    now->is_statement |= token_is_among(word, "if else for while do switch catch return");
    now->is_template |= token_is(word, "template");
    now->is_repeatable |= token_is_among(word, "using extern operator") && !now->has_parameters;
    if (now->has_parameters || now->has_value || token_is_among(word, DECORATIONS))
        return;
    bool qualified = now->name && now->previous && token_is(now->previous, "::");
    if (now->names_type && now->previous && token_is_among(now->previous, ": public private"))
        return;
    now->scope = qualified ? hash_more(now->scope + 1, now->name->text) : 0;
    now->names_type = now->previous && token_is_among(now->previous, "struct class union enum");
    now->name = token_is_among(word, "struct class union enum namespace") ? NULL : word;
    now->words++;
}

// C++ overloads by parameters. A name in capitals may be a macro that makes a name from them.
static bool parameters_matter(const Scan *scan) {
    Bytes name = scan->now.name->text;
    bool has_lower_case = false;
    for (size_t i = 0; i < name.size; i++)
        has_lower_case |= name.data[i] >= 'a' && name.data[i] <= 'z';
    return !has_lower_case || (scan->is_cpp && !bytes_are(name, "main"));
}

static void open_body(Scan *scan) {
    Declaration *now = &scan->now;
    now->had_body = true;
    if (now->has_value)
        return;
    if (now->has_parameters && now->words > 1 && now->name && !token_is(now->name, "operator"))
        add(scan, "function ", parameters_matter(scan) ? now->signature : 0);
    else if (now->is_namespace)
        add(scan, "namespace ", 0);
    else if (now->names_type && !now->is_template)
        add(scan, "type ", 0);
    now->name = NULL;
    now->names_type = false;
}

// C lets a variable without a value be defined again; C++ does not.
static void end_declarator(Scan *scan, const Token *mark) {
    Declaration *now = &scan->now;
    bool is_variable = !now->is_typedef && !now->names_type && !now->is_namespace &&
                       (scan->is_cpp || token_is(mark, "="));
    bool is_new_type = now->is_typedef && now->had_body;
    if ((is_variable || is_new_type) && now->words > 1 && !now->has_parameters && !now->has_value &&
        !now->is_template && !now->is_repeatable)
        add(scan, "name ", 0);
    now->has_value |= token_is(mark, "=");
}

static void note_at_file_scope(Scan *scan, const Token *token) {
    Declaration *now = &scan->now;
    if (token->kind == TOKEN_WORD)
        note_word(now, token);
    else if (token_is(token, "(") && now->previous && !token_is_among(now->previous, DECORATIONS))
        now->has_parameters = true;
    else if (token_is(token, "{"))
        open_body(scan);
    else if (token_is_among(token, "= ;"))
        end_declarator(scan, token);
    now->previous = token;
    if (token_is(token, ";"))
        *now = (Declaration){0};
}

static void close_body(Scan *scan) {
    const Declaration *now = &scan->now;
    if (now->is_namespace || !now->had_body || (!now->has_value && now->has_parameters) ||
        now->is_repeatable)
        scan->now = (Declaration){0};
    scan->last_name = NULL;
}

Definitions definitions_of(Arena *arena, Pieces pieces, int depth, bool is_cpp) {
    Scan scan = {.arena = arena, .is_cpp = is_cpp};
    VEC_EACH (piece, &pieces) {
        const Token *token = &piece->token;
        if (!piece->counts || token->kind == TOKEN_DIRECTIVE)
            continue;
        if (!depth && piece->conditional)
            scan.now = (Declaration){0};
        else if (!depth)
            note_at_file_scope(&scan, token);
        if (scan.now.has_parameters || scan.now.is_template)
            scan.now.signature = scan.now.signature * 31 + piece->hash;
        depth += token_nesting(token);
        if (!depth && token_is(token, "}"))
            close_body(&scan);
        else if (!depth && token_is(token, ";"))
            scan.last_name = NULL;
    }
    if (depth > 0 && scan.last_name && scan.found.count)
        scan.found.items[scan.found.count - 1].is_open = true;
    return scan.found;
}

// A namespace may be opened again, so it only tells something while it is open.
const Definition *definitions_clash(const Definitions *ours, const Definitions *theirs) {
    VEC_EACH (their, theirs)
        VEC_EACH (our, ours)
            if (our->key == their->key && (!our->is_namespace || our->is_open))
                return their;
    return NULL;
}
