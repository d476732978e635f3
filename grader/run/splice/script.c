#include "splice/script.h"

#include "splice/excerpt.h"
#include "splice/names.h"
#include "splice/pieces.h"

#include <ctype.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Script script;
    Bytes text;
    bool is_python;
    size_t at, counted;
    int line;             // at `counted`
    int depth, open_line; // of brackets; in Java, braces are not counted
    bool in_statement;
} Scanner;

Dialect dialect_of(const char *path) {
    return has_extension(path, ".py")     ? DIALECT_PYTHON
           : has_extension(path, ".java") ? DIALECT_JAVA
                                          : DIALECT_NONE;
}

const Token *script_token(const Script *script, size_t index) {
    static const Token none = {.kind = TOKEN_DIRECTIVE_END, .text = {"", 0}};
    return index < script->tokens.count ? &script->tokens.items[index] : &none;
}

bool statement_ends_with(const Script *script, const Statement *statement, const char *mark) {
    const Token *last = script_token(script, statement->first + statement->count - 1);
    return last->kind == TOKEN_MARK && token_is(last, mark);
}

bool statement_is_string(const Script *script, const Statement *statement) {
    return statement->count == 1 && script_token(script, statement->first)->kind == TOKEN_STRING;
}

bool statement_is_docstring(const Script *script, const Statement *statement) {
    return statement_is_string(script, statement) &&
           (!statement->first || statement_ends_with(script, statement - 1, ":"));
}

static bool sees(const Scanner *scanner, const char *text) {
    return bytes_start_with(bytes_slice(scanner->text, scanner->at, scanner->text.size), text);
}

static int line_at(Scanner *scanner, size_t offset) {
    scanner->line += count_line_ends(bytes_slice(scanner->text, scanner->counted, offset));
    scanner->counted = offset;
    return scanner->line;
}

static void note_unclosed(Scanner *scanner, const char *what, int line) {
    if (scanner->script.unclosed)
        return;
    scanner->script.unclosed = what;
    scanner->script.unclosed_line = line;
}

// Moves past `closer`. False if the text, or a line that may not be left, ends first.
static bool skip_past(Scanner *scanner, const char *closer, bool has_escapes, bool spans_lines) {
    while (scanner->at < scanner->text.size && !sees(scanner, closer)) {
        if (!spans_lines && sees(scanner, "\n"))
            return false;
        scanner->at +=
            has_escapes && sees(scanner, "\\") && scanner->at + 1 < scanner->text.size ? 2 : 1;
    }
    bool closed = sees(scanner, closer);
    scanner->at += closed ? strlen(closer) : 0;
    return closed;
}

static bool skip_gap(Scanner *scanner) {
    if (sees(scanner, scanner->is_python ? "#" : "//")) {
        while (scanner->at < scanner->text.size && !sees(scanner, "\n"))
            scanner->at++;
    } else if (!scanner->is_python && sees(scanner, "/*")) {
        int line = line_at(scanner, scanner->at);
        scanner->at += 2;
        if (!skip_past(scanner, "*/", false, true))
            note_unclosed(scanner, "comment", line);
    } else if (sees(scanner, "\\\n")) {
        scanner->at += 2;
    } else if (isspace((unsigned char)scanner->text.data[scanner->at])) {
        if (scanner->is_python && !scanner->depth && sees(scanner, "\n"))
            scanner->in_statement = false;
        scanner->at++;
    } else {
        return false;
    }
    return true;
}

static Bytes scan_string(Scanner *scanner, int line) {
    const char *quote = sees(scanner, "\"\"\"")                      ? "\"\"\""
                        : scanner->is_python && sees(scanner, "'''") ? "'''"
                        : sees(scanner, "\"")                        ? "\""
                                                                     : "'";
    size_t width = strlen(quote), start = scanner->at += width;
    bool closed = skip_past(scanner, quote, true, width > 1);
    if (!closed)
        note_unclosed(scanner, "string", line);
    return bytes_slice(scanner->text, start, scanner->at - (closed ? width : 0));
}

static bool in_word(const Scanner *scanner) {
    unsigned char byte = scanner->at < scanner->text.size ? scanner->text.data[scanner->at] : 0;
    return isalnum(byte) || byte == '_' || byte == '$' || byte >= 0x80;
}

static Token scan_token(Scanner *scanner) {
    Token token = {.kind = TOKEN_MARK, .line = line_at(scanner, scanner->at), .start = scanner->at};
    if (sees(scanner, "\"") || sees(scanner, "'")) {
        token.kind = TOKEN_STRING;
        token.text = scan_string(scanner, token.line);
    } else {
        token.kind = in_word(scanner) ? TOKEN_WORD : TOKEN_MARK;
        do
            scanner->at++;
        while (token.kind == TOKEN_WORD && in_word(scanner));
        token.text = bytes_slice(scanner->text, token.start, scanner->at);
    }
    token.end = scanner->at;
    return token;
}

static bool is_mark(const Token *token, const char *list) {
    return token->kind == TOKEN_MARK && word_is_among(token->text, list);
}

static Bytes indent_before(Bytes text, size_t offset) {
    size_t start = offset;
    while (start && (text.data[start - 1] == ' ' || text.data[start - 1] == '\t'))
        start--;
    return (Bytes){text.data + start, offset - start};
}

static void add_token(Scanner *scanner, Token token) {
    Script *script = &scanner->script;
    if (!scanner->in_statement)
        *VEC_ADD(scanner->arena, &script->statements) =
            (Statement){.first = script->tokens.count,
                        .start = token.start,
                        .line = token.line,
                        .indent = indent_before(scanner->text, token.start)};
    *VEC_ADD(scanner->arena, &script->tokens) = token;
    Statement *statement = &script->statements.items[script->statements.count - 1];
    statement->count++;
    statement->end = token.end;
    if (is_mark(&token, scanner->is_python ? "( [ {" : "( [") && !scanner->depth++)
        scanner->open_line = token.line;
    if (is_mark(&token, scanner->is_python ? ") ] }" : ") ]") && scanner->depth)
        scanner->depth--;
    if (!scanner->is_python)
        statement->braces += is_mark(&token, "{") - is_mark(&token, "}");
    scanner->in_statement = scanner->is_python || scanner->depth || !is_mark(&token, "; { }");
}

// The last token of the annotation that begins at `token` in a function's first line; NULL if none
// does.
static const Token *end_of_annotation(const Token *token, const Token *end, int depth) {
    bool of_result = !depth && is_mark(token, "-") && token + 1 < end && is_mark(token + 1, ">");
    if (!of_result && !(depth == 1 && is_mark(token, ":")))
        return NULL;
    for (int inner = 0; token + 1 < end; token++) {
        if (!inner && is_mark(token + 1, of_result ? ":" : ", = )"))
            break;
        inner += is_mark(token + 1, "( [ {") - is_mark(token + 1, ") ] }");
    }
    return token;
}

static void describe(Statement *statement, const Script *script, bool is_python) {
    const Token *first = script_token(script, statement->first);
    const Token *end = first + statement->count;
    bool is_function =
        is_python && token_is(first, "def") && statement_ends_with(script, statement, ":");
    int depth = 0;
    for (const Token *token = first; token < end; token++) {
        const Token *last = is_function ? end_of_annotation(token, end, depth) : NULL;
        if (last) {
            token = last;
            continue;
        }
        depth += is_mark(token, "( [ {") - is_mark(token, ") ] }");
        // Formatters add a comma before a closing bracket.
        if (!is_mark(token, ",") || token + 1 == end || !is_mark(token + 1, ") ] }"))
            statement->hash = hash_more(hash_more(statement->hash, token->text),
                                        bytes_of(token->kind == TOKEN_STRING ? "\"" : " "));
        statement->is_landmark |=
            token->kind == TOKEN_WORD &&
            word_is_among(token->text, is_python ? "def class __name__" : "class static void");
    }
    bool is_word = first->kind == TOKEN_WORD;
    statement->is_import =
        is_word && word_is_among(first->text, is_python ? "import from" : "import");
    statement->is_package = is_word && !is_python && bytes_are(first->text, "package");
}

Script script_read(Arena *arena, Bytes text, Dialect dialect) {
    Scanner scanner = {
        .arena = arena, .text = text, .is_python = dialect == DIALECT_PYTHON, .line = 1};
    while (scanner.at < text.size)
        if (!skip_gap(&scanner))
            add_token(&scanner, scan_token(&scanner));
    if (scanner.depth)
        note_unclosed(&scanner, "bracket", scanner.open_line);
    VEC_EACH (statement, &scanner.script.statements)
        describe(statement, &scanner.script, scanner.is_python);
    return scanner.script;
}
