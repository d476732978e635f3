#include "html/page.h"

#include "base/fs.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <nettle/base64.h>

void page_encode(Buf *out, Bytes bytes) {
    size_t size = BASE64_ENCODE_RAW_LENGTH(bytes.size);
    base64_encode_raw(buf_reserve(out, size), bytes.size, (const uint8_t *)bytes.data);
    buf_resize(out, out->size + size);
}

static const char *policy_hash(Arena *arena, Bytes text) {
    uint8_t sum[SHA256_DIGEST_SIZE];
    struct sha256_ctx state;
    sha256_init(&state);
    sha256_update(&state, text.size, (const uint8_t *)text.data);
    sha256_digest(&state, sizeof sum, sum);
    Buf hash = {0};
    buf_add_text(&hash, "'sha256-");
    page_encode(&hash, (Bytes){(const char *)sum, sizeof sum});
    buf_add_char(&hash, '\'');
    return buf_finish(&hash, arena);
}

static bool load_asset(Asset *out, Arena *arena, const char *name, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    const char *path = path_installed(arena, arena_format(arena, "share/pargrade/html/%s", name));
    if (!fs_read(&text, path, MIB, error))
        return fail(error, "%s; install pargrade again", error_text(error));
    // A browser does so before it compares the hash.
    text_normalize_line_ends(&text);
    out->hash = policy_hash(arena, buf_bytes(&text));
    out->text = buf_finish(&text, arena);
    return true;
}

bool theme_load(Theme *out, Arena *arena, Error *error) {
    return load_asset(&out->style, arena, "style.css", error) &&
           load_asset(&out->script, arena, "tables.js", error);
}

void page_render(Buf *out, const Theme *theme, const Page *page) {
    SCOPED(html_dispose) Html title = {0};
    html_add(&title, "<title>%s</title>", page->title);
    buf_format(out,
               "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
               "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
               "style-src %s; script-src %s; img-src data:; base-uri 'none'; "
               "form-action 'none'\">\n"
               "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
               "<meta name=\"referrer\" content=\"no-referrer\">\n"
               "<meta name=\"robots\" content=\"noindex\">\n"
               "<meta name=\"generator\" content=\"pargrade\">\n"
               "%s\n<link rel=\"icon\" href=\"data:,\">\n<style>%s</style>\n</head>\n<body>\n",
               theme->style.hash, page->has_script ? theme->script.hash : "'none'",
               buf_text(&title.markup), theme->style.text);
    buf_add(out, buf_bytes(&page->body->markup));
    if (page->has_script)
        buf_format(out, "\n<script>%s</script>", theme->script.text);
    buf_add_text(out, "\n</body>\n</html>\n");
}
