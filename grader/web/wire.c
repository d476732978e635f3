#include "web/wire.h"

#include <netdb.h>

// It holds a line of a part's head. The library may move all of it for each byte that it skips, so
// a larger one would let a form of dashes take seconds.
enum { PARSER_BUFFER = 2048 };

#define POLICY CONTENT_POLICY "form-action 'self'; frame-ancestors 'none'"

// A sign-in page's address is a secret, so no path is ever given as a referrer.
static const Pair usual_headers[] = {
    {"Content-Security-Policy", POLICY},           {"Cache-Control", "no-store"},
    {"X-Content-Type-Options", "nosniff"},         {"Referrer-Policy", "strict-origin"},
    {"Cross-Origin-Opener-Policy", "same-origin"}, {"Cross-Origin-Resource-Policy", "same-origin"}};

typedef struct {
    Arena *arena;
    Pairs *pairs;
} Gathering;

static enum MHD_Result add_pair(void *context, enum MHD_ValueKind kind, const char *name,
                                const char *value) {
    (void)kind;
    const Gathering *gathering = context;
    *VEC_ADD(gathering->arena, gathering->pairs) = (Pair){
        arena_strdup(gathering->arena, name), arena_strdup(gathering->arena, value ? value : "")};
    return MHD_YES;
}

static const char *peer_of(Arena *arena, struct MHD_Connection *connection) {
    static const char mapped[] = "::ffff:";
    const struct sockaddr *address =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)->client_addr;
    char text[NI_MAXHOST] = "";
    getnameinfo(address,
                address->sa_family == AF_INET ? sizeof(struct sockaddr_in)
                                              : sizeof(struct sockaddr_in6),
                text, sizeof text, NULL, 0, NI_NUMERICHOST);
    return arena_strdup(arena, text + (string_starts_with(text, mapped) ? strlen(mapped) : 0));
}

// A proxy may or may not take the prefix off.
static const char *without_prefix(const char *path, const char *prefix) {
    if (!string_starts_with(path, prefix))
        return path;
    const char *rest = path + strlen(prefix);
    return !rest[0] ? "/" : rest[0] == '/' ? rest : path;
}

void wire_read_head(Exchange *exchange, struct MHD_Connection *connection, const char *method,
                    const char *path) {
    Arena *arena = &exchange->arena;
    exchange->method = arena_strdup(arena, method);
    exchange->path = arena_strdup(arena, without_prefix(path, exchange->options->prefix));
    exchange->peer = peer_of(arena, connection);
    MHD_get_connection_values(connection, MHD_HEADER_KIND, add_pair,
                              &(Gathering){arena, &exchange->headers});
    MHD_get_connection_values(connection, MHD_GET_ARGUMENT_KIND, add_pair,
                              &(Gathering){arena, &exchange->query});
    MHD_get_connection_values(connection, MHD_COOKIE_KIND, add_pair,
                              &(Gathering){arena, &exchange->cookies});
}

// The library may announce a field with no bytes before it gives the first.
static enum MHD_Result add_to_field(void *context, enum MHD_ValueKind kind, const char *name,
                                    const char *file_name, const char *type, const char *encoding,
                                    const char *data, uint64_t offset, size_t size) {
    (void)kind, (void)type, (void)encoding;
    Exchange *exchange = context;
    Field *field =
        exchange->fields.count ? &exchange->fields.items[exchange->fields.count - 1] : NULL;
    bool goes_on = field && (offset || (!field->content.size && string_equal(field->name, name) &&
                                        string_equal(field->file_name ? field->file_name : "",
                                                     file_name ? file_name : "")));
    if (!name || (!goes_on && exchange->fields.count == MOST_FIELDS))
        return MHD_NO;
    if (!goes_on) {
        field = VEC_ADD(&exchange->arena, &exchange->fields);
        field->name = arena_strdup(&exchange->arena, name);
        field->file_name = file_name ? arena_strdup(&exchange->arena, file_name) : NULL;
    }
    buf_add(&field->content, (Bytes){data, size});
    return MHD_YES;
}

void wire_read_form(Exchange *exchange, struct MHD_Connection *connection) {
    struct MHD_PostProcessor *form =
        exchange->body.size
            ? MHD_create_post_processor(connection, PARSER_BUFFER, add_to_field, exchange)
            : NULL;
    if (!form)
        return;
    bool was_read = MHD_post_process(form, exchange->body.data, exchange->body.size) == MHD_YES;
    if (MHD_destroy_post_processor(form) != MHD_YES || !was_read)
        reply_refusal(exchange, 400,
                      "the form is damaged, cut short, or has more than %d fields; send it again",
                      MOST_FIELDS);
}

void wire_write_headers(struct MHD_Response *response, const Exchange *exchange) {
    VEC_EACH (header, &exchange->reply_headers)
        MHD_add_response_header(response, header->name, header->value);
    if (exchange->reply_type)
        MHD_add_response_header(response, "Content-Type", exchange->reply_type);
    for (size_t i = 0; i < COUNT_OF(usual_headers); i++)
        if (!pairs_find(&exchange->reply_headers, usual_headers[i].name))
            MHD_add_response_header(response, usual_headers[i].name, usual_headers[i].value);
    if (web_has_own_tls_host(exchange->options))
        MHD_add_response_header(response, "Strict-Transport-Security", "max-age=31536000");
}
