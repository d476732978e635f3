// __shared__, __device__, __constant__ and __managed__ variables.
#include "rewrite.h"

#include <stdint.h>

// Has the runtime told of a variable before main. It works inside a function too.
static void announce(Buf *out, const char *tag, const char *name, const char *space) {
    buf_format(out,
               " struct %s { static bool add() { return ::pargrade_cuda::add_variable("
               "&%s, sizeof %s, \"%s\", ::pargrade_cuda::Space::%s); } };"
               " static const void *const %s_added __attribute__((unused)) ="
               " &::pargrade_cuda::Variable<%s>::added;",
               tag, name, name, name, space, tag, tag);
}

static const char *unique_name(const Tokens *tokens, size_t name, const char *role) {
    return arena_format(tokens->arena, "__%s_%s_%u", token_at_text(tokens, name), role,
                        token_at(tokens, name)->line);
}

// The declaration becomes a typedef, and the variable a constant reference into padded storage.
static void rewrite_shared(Buf *out, Tokens *tokens, size_t index, bool dynamic) {
    const char *name = token_at_text(tokens, index), *type = unique_name(tokens, index, "type");
    const char *tag = unique_name(tokens, index, "tag"), *storage = "dynamic_shared";
    token_replace(tokens, index, type);
    if (!dynamic) {
        buf_format(out, " struct %s;", tag);
        storage = arena_format(tokens->arena, "Shared<%s, sizeof(%s)>::bytes", tag, type);
    }
    buf_format(out,
               " static %s &%s __attribute__((unused)) ="
               " *(%s *)(::pargrade_cuda::%s + ::pargrade_cuda::shared_margin);",
               type, name, type, storage);
    if (!dynamic)
        announce(out, tag, name, "shared");
}

// The storage is aligned to a page, and a typedef cannot take every request for alignment.
static void erase_storage_words(Tokens *tokens, const Declaration *declaration) {
    for (size_t i = declaration->first; i < declaration->last; i++) {
        if (token_among(tokens, i, " static extern "))
            tokens_erase(tokens, i, i + 1);
        else if (token_among(tokens, i, " alignas __attribute__ "))
            tokens_erase(tokens, i, tokens_closer(tokens, i + 1) + 1);
    }
}

void rewrite_shared_variables(Rewrite *rewrite, const Declaration *declaration) {
    Tokens *tokens = rewrite->tokens;
    bool dynamic = declaration_has(tokens, declaration, "extern");
    Buf added = {0};
    erase_storage_words(tokens, declaration);
    token_replace(tokens, declaration_find(tokens, declaration, "__shared__"), "typedef   ");
    VEC_EACH (variable, &declaration->variables) {
        if (variable->initialized)
            rewrite_refuse(rewrite, variable->name,
                           "a __shared__ variable cannot have an initializer");
        rewrite_shared(&added, tokens, variable->name, dynamic);
    }
    token_append(tokens, declaration->last, buf_finish(&added, tokens->arena));
}

// Each variable starts a page of its own. The gaps keep the next one from following at once.
void rewrite_device_variables(Rewrite *rewrite, const Declaration *declaration, bool local) {
    Tokens *tokens = rewrite->tokens;
    const char *space = declaration_has(tokens, declaration, "__managed__")    ? "managed"
                        : declaration_has(tokens, declaration, "__constant__") ? "constant"
                                                                               : "global";
    Buf added = {0};
    VEC_EACH (variable, &declaration->variables) {
        if (!variable->initialized && declaration_has(tokens, declaration, "extern"))
            continue;
        const char *tag = unique_name(tokens, variable->name, "tag");
        token_append(tokens, variable->name, " [[gnu::aligned(4096), gnu::no_reorder]]");
        if (variable->end != declaration->last && !declaration_has(tokens, declaration, "auto"))
            token_append(tokens, variable->end,
                         arena_format(tokens->arena,
                                      " *%s_between [[gnu::used, gnu::no_reorder]] [8],", tag));
        buf_add_text(&added, local ? "" : " namespace {");
        buf_format(&added,
                   " [[gnu::used, gnu::no_reorder]] static char %s_gap[64], %s_data_gap[64] = {1};",
                   tag, tag);
        announce(&added, tag, token_at_text(tokens, variable->name), space);
        if (string_equal(space, "constant"))
            buf_format(&added,
                       " static_assert(sizeof %s <= 65536, \"constant memory holds 64 KiB\");",
                       token_at_text(tokens, variable->name));
        buf_add_text(&added, local ? "" : " }");
    }
    token_append(tokens, declaration->last, buf_finish(&added, tokens->arena));
}
