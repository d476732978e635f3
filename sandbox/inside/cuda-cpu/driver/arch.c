#include "arch.h"

#include "functions.h"

#include <stdint.h>

static bool on_one_line(const PlacedToken *left, const PlacedToken *right) {
    return left->line == right->line && bytes_equal(left->file, right->file);
}

// The "{" in the host's text, at `from` or later, that stands where the device's at `body` does.
static size_t find_twin(const Tokens *host, size_t from, const Tokens *device, size_t body) {
    const PlacedToken *wanted = token_at(device, body);
    size_t first = from, before = 0;
    for (size_t i = body - 1; i < body && on_one_line(token_at(device, i), wanted); i--)
        before += token_at_is(device, i, "{");
    while (first < host->list.count && !on_one_line(token_at(host, first), wanted))
        first++;
    while (first > 0 && on_one_line(token_at(host, first - 1), wanted))
        first--;
    for (size_t i = first; on_one_line(token_at(host, i), wanted); i++)
        if (token_at_is(host, i, "{") && before-- == 0)
            return i >= from ? i : SIZE_MAX;
    return SIZE_MAX;
}

static bool mentions(const Tokens *tokens, const char *word) {
    for (size_t i = 0; i < tokens->list.count; i++)
        if (token_at_is(tokens, i, word))
            return true;
    return false;
}

static Bytes text_of_block(const Tokens *tokens, size_t open) {
    const char *start = token_at(tokens, open)->text.data;
    size_t close = tokens_closer(tokens, open);
    return (Bytes){start, close < tokens->list.count
                              ? (size_t)(token_at(tokens, close)->text.data - start) + 1
                              : 1};
}

static void mark_line(Buf *out, const PlacedToken *token) {
    buf_format(out, "\n# %u \"%.*s\"\n", token->line, (int)token->file.size, token->file.data);
}

static void write_body(Buf *out, const Tokens *host, size_t twin, Bytes on_device, bool both) {
    buf_add_text(out, both ? "{ if (::pargrade_cuda::on_device())" : "");
    buf_add(out, on_device);
    if (both) {
        buf_add_text(out, " else");
        mark_line(out, token_at(host, twin));
        buf_add(out, text_of_block(host, twin));
        buf_add_char(out, '}');
    }
    mark_line(out, token_at(host, tokens_closer(host, twin)));
}

// The first token of the host's text, at `from` or later, that lies below `token` in its file.
static size_t find_below(const Tokens *host, size_t from, const PlacedToken *token) {
    while (from < host->list.count && !(token_at(host, from)->line > token->line &&
                                        bytes_equal(token_at(host, from)->file, token->file)))
        from++;
    return from;
}

// Writes the host's text up to `place`, and there the device's function. Gives how far it came.
static size_t insert_function(Buf *out, const Tokens *host, size_t written, size_t place,
                              const Tokens *device, const Declaration *function) {
    const char *first = token_at(device, function->first)->text.data;
    size_t start = (size_t)(token_at(host, place)->text.data - host->text.data);
    buf_add(out, bytes_slice(host->text, written, start));
    mark_line(out, token_at(device, function->first));
    buf_add(out, (Bytes){first, (size_t)(token_at(device, function->last)->text.data - first) + 1});
    mark_line(out, token_at(host, place));
    return start;
}

bool arch_merge(Buf *out, const Tokens *host, const Tokens *device) {
    Functions functions = functions_find(device);
    size_t written = 0, host_next = 0, device_next = 0;
    VEC_EACH (function, &functions) {
        const Declaration *declaration = &function->declaration;
        if (!function->on_device || declaration->body <= device_next ||
            declaration_has(device, declaration, "constexpr"))
            continue;
        device_next = declaration->last;
        size_t twin = find_twin(host, host_next, device, declaration->body);
        if (twin == SIZE_MAX && !mentions(host, function->name)) {
            host_next = find_below(host, host_next, token_at(device, declaration->last));
            if (host_next == host->list.count || !function->at_top)
                return false;
            written = insert_function(out, host, written, host_next, device, declaration);
            continue;
        }
        Bytes on_device = text_of_block(device, declaration->body);
        if (twin == SIZE_MAX || bytes_equal(on_device, text_of_block(host, twin)))
            continue;
        Bytes on_host = text_of_block(host, twin);
        size_t start = (size_t)(on_host.data - host->text.data);
        buf_add(out, bytes_slice(host->text, written, start));
        write_body(out, host, twin, on_device, function->on_host);
        written = start + on_host.size;
        host_next = tokens_closer(host, twin);
    }
    buf_add(out, bytes_slice(host->text, written, host->text.size));
    return true;
}
