#include "splice/pieces.h"

#include "splice/reader.h"

#include <stdlib.h>

enum { RUN_LENGTH = 3 };

// FNV-1a. A contrived collision could only cut the contriver's own text.
uint64_t hash_more(uint64_t hash, Bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++)
        hash = (hash ^ (unsigned char)bytes.data[i]) * 0x100000001B3U;
    return hash;
}

static bool is_plain_string(const Token *token) {
    return token->kind == TOKEN_STRING && token->text.data[0] == '"';
}

static uint64_t hash_of(const Token *token, const Reader *reader) {
    uint64_t hash = 0xCBF29CE484222325U + ((uint64_t)token->kind << 32);
    if (token->kind != TOKEN_DIRECTIVE)
        return hash_more(hash, is_plain_string(token) ? token_inside(token) : token->text);
    VEC_EACH (word, &reader->words)
        hash = hash_more(hash_more(hash, word->text), bytes_of(" "));
    return hash;
}

// `in_branch` sums the brackets since the last directive of a conditional.
static bool upsets_balance(int *in_branch, const Token *token, const Reader *reader) {
    if (token->kind != TOKEN_DIRECTIVE) {
        *in_branch += reader->depth > 0 && !reader->dead ? token_nesting(token) : 0;
        return false;
    }
    int left_open = 0;
    if (directive_nesting(token) || directive_is_alternative(token)) {
        left_open = *in_branch;
        *in_branch = 0;
    } else if (token_is(token, "define")) {
        VEC_EACH (word, &reader->words)
            left_open += token_nesting(word);
    }
    return left_open != 0;
}

Pieces pieces_of(Arena *arena, Bytes text) {
    VEC(Piece) list = {0};
    Reader reader = reader_start(arena, text);
    bool unsure = false;
    int in_branch = 0;
    for (Token token; reader_next(&token, &reader);) {
        unsure |= upsets_balance(&in_branch, &token, &reader);
        Piece *last = list.count ? &list.items[list.count - 1] : NULL;
        if (last && is_plain_string(&last->token) && is_plain_string(&token)) {
            last->hash = hash_more(last->hash, token_inside(&token));
            last->token.end = token.end;
        } else {
            *VEC_ADD(arena, &list) = (Piece){token, hash_of(&token, &reader), reader.depth > 0,
                                             reader_in_first_branch(&reader)};
        }
    }
    return (Pieces){list.items, list.count, unsure};
}

Pieces pieces_slice(Pieces pieces, size_t start, size_t end) {
    return (Pieces){start < end ? pieces.items + start : NULL, end - start,
                    pieces.balance_is_unsure};
}

int pieces_balance(Pieces pieces) {
    int balance = 0;
    VEC_EACH (piece, &pieces)
        balance += piece->counts ? token_nesting(&piece->token) : 0;
    return balance;
}

int pieces_open_conditionals(Pieces pieces) {
    int open = 0;
    VEC_EACH (piece, &pieces)
        open += directive_nesting(&piece->token);
    return open;
}

size_t pieces_code_count(Pieces pieces) {
    size_t count = 0;
    VEC_EACH (piece, &pieces)
        count += piece->token.kind != TOKEN_DIRECTIVE;
    return count;
}

static const Piece *nth(Pieces pieces, size_t index, bool from_end) {
    return pieces.items + (from_end ? pieces.count - 1 - index : index);
}

static bool is_include(const Piece *piece) {
    return piece->token.kind == TOKEN_DIRECTIVE && token_is(&piece->token, "include");
}

// The length of the run of #include lines at `start`, if the copy has them in any order; else 0.
static size_t shuffled_includes(Pieces original, Pieces copy, size_t start, bool from_end) {
    size_t end = start;
    while (end < original.count && is_include(nth(original, end, from_end)))
        end++;
    if (end > copy.count)
        return 0;
    uint64_t difference = 0;
    for (size_t i = start; i < end; i++) {
        uint64_t ours = nth(original, i, from_end)->hash, theirs = nth(copy, i, from_end)->hash;
        difference += ours * (ours >> 32) - theirs * (theirs >> 32);
    }
    return difference ? 0 : end - start;
}

static size_t shared(Pieces original, Pieces copy, bool from_end) {
    size_t count = 0;
    for (size_t step = 1; step && count < original.count && count < copy.count; count += step) {
        bool same = nth(original, count, from_end)->hash == nth(copy, count, from_end)->hash;
        step = same ? 1 : shuffled_includes(original, copy, count, from_end);
    }
    return count;
}

size_t pieces_shared_start(Pieces original, Pieces copy) {
    return shared(original, copy, false);
}

size_t pieces_shared_end(Pieces original, Pieces copy) {
    return shared(original, copy, true);
}

static uint64_t run_hash(const Piece *first) {
    uint64_t hash = 0;
    for (size_t i = 0; i < RUN_LENGTH; i++)
        hash = hash * 0x9E3779B97F4A7C15U + first[i].hash;
    return hash;
}

static int compare_hashes(const void *left, const void *right) {
    uint64_t first = *(const uint64_t *)left, second = *(const uint64_t *)right;
    return (first > second) - (first < second);
}

double pieces_resemblance(Pieces original, Pieces copy) {
    if (original.count < RUN_LENGTH || copy.count < RUN_LENGTH)
        return 0;
    size_t wanted = original.count - RUN_LENGTH + 1, offered = copy.count - RUN_LENGTH + 1;
    uint64_t *runs = xresize(NULL, offered, sizeof *runs);
    for (size_t i = 0; i < offered; i++)
        runs[i] = run_hash(&copy.items[i]);
    qsort(runs, offered, sizeof *runs, compare_hashes);
    size_t found = 0;
    for (size_t i = 0; i < wanted; i++) {
        uint64_t run = run_hash(&original.items[i]);
        found += bsearch(&run, runs, offered, sizeof *runs, compare_hashes) != NULL;
    }
    free(runs);
    return (double)found / (double)wanted;
}
