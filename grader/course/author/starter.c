#include "author/starter.h"

#include "base/lexer.h"
#include "base/vec.h"

#define PROMPT "// Your code here.\n"

typedef VEC(Token) Tokens;

// Those outside directives.
static Tokens tokens_of(Arena *arena, const char *text) {
    Lexer lexer = lexer_start(arena, bytes_of(text));
    Tokens tokens = {0};
    for (Token token; lexer_next_in_code(&token, &lexer);)
        *VEC_ADD(arena, &tokens) = token;
    return tokens;
}

static bool mentions(const Tokens *tokens, const Token *name) {
    VEC_EACH (token, tokens)
        if (bytes_equal(token->text, name->text))
            return true;
    return false;
}

// The name of the function whose body `brace` opens, or NULL if it opens something else.
static const Token *function_name(const Token *first, const Token *brace) {
    const Token *name = NULL;
    int depth = 0;
    for (const Token *at = first; at < brace; at++) {
        if (!depth && token_is(at, "="))
            return NULL;
        if (!depth && at > first + 1 && token_is(at, "(") && at[-1].kind == TOKEN_WORD &&
            !token_is_among(at - 1, "if for while switch catch noexcept decltype __attribute__ "
                                    "__launch_bounds__"))
            name = at - 1;
        depth += token_nesting(at);
    }
    return name;
}

static void add_return(Buf *out, const Token *first, const Token *name, bool is_c) {
    if (token_is(name - 1, "void"))
        return;
    if (token_is_among(name - 1, "* int long short char unsigned float double bool size_t")) {
        buf_add_text(out, "    return 0;\n");
    } else if (!is_c) {
        buf_add_text(out, "    return {};\n");
    } else {
        buf_add_text(out, "    return (");
        for (const Token *at = first; at < name; at++)
            if (!token_is_among(at, "static inline extern"))
                buf_format(out, "%.*s%s", (int)at->text.size, at->text.data,
                           at + 1 < name ? " " : "");
        buf_add_text(out, "){0};\n");
    }
}

// Without a head, `main` may need the headers for its types.
static void add_includes(Buf *out, Arena *arena, const char *text) {
    Lexer lexer = lexer_start(arena, bytes_of(text));
    int conditions = 0;
    bool directive = false;
    for (Token token; lexer_next(&token, &lexer); directive = token.kind == TOKEN_DIRECTIVE) {
        if (directive)
            conditions += token_is_among(&token, "if ifdef ifndef") - token_is(&token, "endif");
        if (token.kind == TOKEN_HEADER && !conditions)
            buf_format(out, "#include %.*s\n", (int)token.text.size, token.text.data);
    }
}

const char *starter_for(Arena *arena, const Cut *cut, bool is_c) {
    Tokens answer = tokens_of(arena, cut->answer);
    Tokens around = tokens_of(arena, arena_format(arena, "%s%s", cut->head, cut->foot));
    Buf starter = {0};
    const Token *first = answer.items;
    int depth = 0;
    if (cut->is_whole)
        add_includes(&starter, arena, cut->answer);
    VEC_EACH (token, &answer) {
        const Token *name = !depth && token_is(token, "{") ? function_name(first, token) : NULL;
        if (name && (token_is(name, "main") || mentions(&around, name))) {
            buf_format(&starter, "%s%.*s {\n    " PROMPT, starter.size ? "\n" : "",
                       (int)(token[-1].end - first->start), cut->answer + first->start);
            add_return(&starter, first, name, is_c);
            buf_add_text(&starter, "}\n");
        }
        depth += token_nesting(token);
        if (!depth && token_is_among(token, "; }"))
            first = token + 1;
    }
    if (!starter.size)
        buf_format(&starter, "%s" PROMPT, cut->indent);
    return buf_finish(&starter, arena);
}
