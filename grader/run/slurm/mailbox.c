#include "slurm/mailbox.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"

bool mailbox_write(const char *folder, const char *name, json_t *content, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    json_put_number(content, "beat", clock_seconds());
    json_write(&text, content, JSON_COMPACT);
    return fs_write(path_join(&arena, folder, name), buf_bytes(&text), 0640, error);
}

json_t *mailbox_read_news(Pulse *pulse, const char *folder, const char *name) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(buf_dispose) Buf text = {0};
    Strings names = {0};
    // The listing makes NFS look at the folder again.
    if (!fs_list(&names, &arena, folder, &ignored) ||
        !fs_read(&text, path_join(&arena, folder, name), 16 * MIB, &ignored))
        return NULL;
    SCOPED(json_dispose) json_t *content = json_loadb(buf_text(&text), text.size, 0, NULL);
    double beat = json_get_number(content, "beat");
    if (!content || beat == pulse->beat)
        return NULL;
    *pulse = (Pulse){beat, clock_seconds()};
    return json_incref(content);
}
