#include "similarity/words.h"

#include "splice/pieces.h"
#include "splice/script.h"

#include <ctype.h>

static const char KEYWORDS[] =
    "if else for while do switch case default break continue return goto sizeof struct union enum "
    "typedef class template typename namespace new delete try catch throw throws this operator "
    "define pragma omp parallel reduction __global__ __device__ __shared__ threadIdx blockIdx "
    "blockDim gridDim";
static const char JAVA_KEYWORDS[] = "extends implements instanceof finally";
static const char PYTHON_KEYWORDS[] =
    "if elif else for while break continue return def class lambda with as in is not and or try "
    "except finally raise yield global nonlocal assert del";
static const char TYPES[] = "void char short int long float double signed unsigned bool boolean "
                            "auto size_t int32_t int64_t uint32_t uint64_t";
static const char NOISE[] = "const constexpr static inline volatile register restrict __restrict__ "
                            "final public private protected std :: { }";
static const char CONSTANTS[] = "true false NULL nullptr null True False None";

typedef struct {
    Arena *arena;
    Vocabulary *vocabulary;
    Dialect dialect;
    Bytes text;
    Words words;
    int parentheses;
} Reader;

static bool is_library_name(Bytes text) {
    return bytes_start_with(text, "MPI_") ||
           (text.size > 4 && isupper((unsigned char)text.data[4]) &&
            (bytes_start_with(text, "cuda") || bytes_start_with(text, "nccl")));
}

static Role role_of(Bytes text, TokenKind kind, Dialect dialect) {
    bool is_python = dialect == DIALECT_PYTHON;
    if (kind == TOKEN_NUMBER)
        return ROLE_LITERAL;
    if (word_is_among(text, is_python ? "pass" : NOISE))
        return ROLE_NOISE;
    if (kind != TOKEN_WORD)
        return ROLE_MARK;
    if (word_is_among(text, CONSTANTS))
        return ROLE_LITERAL;
    if (!is_python && word_is_among(text, TYPES))
        return ROLE_TYPE;
    return is_library_name(text) || word_is_among(text, is_python ? PYTHON_KEYWORDS : KEYWORDS) ||
                   (dialect == DIALECT_JAVA && word_is_among(text, JAVA_KEYWORDS))
               ? ROLE_KEYWORD
               : ROLE_NAME;
}

static Spelling *spelling_of(Reader *reader, Bytes text, TokenKind kind) {
    uint64_t wide = hash_more(1, text) * 0x9E3779B97F4A7C15U;
    uint32_t hash = (uint32_t)(wide >> 32);
    Spelling **chain = &reader->vocabulary->chains[hash % VOCABULARY_CHAINS];
    for (Spelling *known = *chain; known; known = known->next)
        if (known->hash == hash && bytes_equal(known->text, text))
            return known;
    Spelling fresh = {text, hash, role_of(text, kind, reader->dialect), .next = *chain};
    return *chain = arena_copy(reader->arena, &fresh, sizeof fresh);
}

bool word_is(const Word *word, const char *text) {
    return word->spelling->text.data[0] == text[0] && bytes_are(word->spelling->text, text);
}

static Word *last_word(const Reader *reader) {
    return reader->words.count ? &reader->words.items[reader->words.count - 1] : NULL;
}

static void end_statement(Reader *reader) {
    reader->parentheses = 0;
    if (reader->words.count)
        last_word(reader)->ends_statement = true;
}

// Python and Java are read in small pieces: 1.5e-3 is five tokens.
static bool continues_number(const Reader *reader, const Word *last, const Token *token) {
    if (last->end != token->start || !isdigit((unsigned char)reader->text.data[last->start]))
        return false;
    return token->kind == TOKEN_WORD || token_is(token, ".") ||
           (token_is_among(token, "+ -") && (reader->text.data[last->end - 1] | 0x20) == 'e');
}

// "a" "b", f"a" and 1.5 are each one literal.
static bool joins_last(const Reader *reader, const Token *token, bool is_literal) {
    const Word *last = last_word(reader);
    if (!last || last->ends_statement)
        return false;
    if (last->spelling->role == ROLE_LITERAL)
        return is_literal || continues_number(reader, last, token);
    return token->kind == TOKEN_STRING && last->end == token->start &&
           last->spelling->role == ROLE_NAME;
}

static void add_token(Reader *reader, const Token *token) {
    bool is_literal = token->kind == TOKEN_STRING || token->kind == TOKEN_CHARACTER ||
                      token->kind == TOKEN_NUMBER || isdigit((unsigned char)token->text.data[0]);
    bool joins = joins_last(reader, token, is_literal);
    Word *word = joins ? last_word(reader) : VEC_ADD(reader->arena, &reader->words);
    word->start = joins ? word->start : (uint32_t)token->start;
    word->end = (uint32_t)token->end;
    word->spelling = is_literal || joins ? spelling_of(reader, bytes_of("0"), TOKEN_NUMBER)
                                         : spelling_of(reader, token->text, token->kind);
    if (token->kind != TOKEN_MARK || reader->dialect == DIALECT_PYTHON)
        return;
    char mark = token->text.data[0];
    reader->parentheses += (mark == '(') - (mark == ')');
    if (mark == '{' || mark == '}' || (mark == ';' && reader->parentheses <= 0))
        end_statement(reader);
}

static void read_script(Reader *reader) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Script script = script_read(&scratch, reader->text, reader->dialect);
    VEC_EACH (statement, &script.statements) {
        if (statement->is_import || statement->is_package)
            continue;
        for (size_t i = 0; i < statement->count; i++)
            add_token(reader, script_token(&script, statement->first + i));
        end_statement(reader);
    }
}

// An #include is dropped when its header comes.
static void read_c(Reader *reader) {
    Lexer lexer = lexer_start(reader->arena, reader->text);
    size_t directive = 0;
    for (Token token; lexer_next(&token, &lexer);) {
        if (token.kind == TOKEN_DIRECTIVE)
            directive = reader->words.count;
        if (token.kind == TOKEN_DIRECTIVE || token.kind == TOKEN_DIRECTIVE_END)
            end_statement(reader);
        else if (token.kind != TOKEN_HEADER)
            add_token(reader, &token);
        while (token.kind == TOKEN_HEADER && reader->words.count > directive)
            reader->words.items[--reader->words.count] = (Word){0};
    }
    end_statement(reader);
}

Words words_read(Arena *arena, Vocabulary *vocabulary, const Excerpt *file) {
    Reader reader = {arena, vocabulary, dialect_of(file->name), .text = file->text};
    if (reader.dialect == DIALECT_NONE)
        read_c(&reader);
    else
        read_script(&reader);
    return reader.words;
}
