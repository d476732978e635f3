#include "cli/created.h"

#include "base/shell.h"
#include "base/text.h"
#include "cli/common.h"

void write_created(const Created *created, const char *next) {
    SCOPED(buf_dispose) Buf text = {0};
    buf_format(&text, "Made in %s:\n", created->root);
    VEC_EACH (name, &created->files)
        buf_format(&text, "  %s\n", *name);
    buf_add_text(&text, created->notes.count ? "\nNotes:\n" : "");
    VEC_EACH (note, &created->notes) {
        size_t start = text.size;
        text_indent(&text, bytes_of(*note), "    ");
        text.data[start + 2] = '-';
    }
    buf_add_text(&text, "\nNext:\n");
    text_indent(&text, bytes_of(next), "  ");
    say("%s", buf_text(&text));
}

const char *invocation(Call *call) {
    const char *folder = call->caller.course;
    return folder ? arena_format(&call->arena, "pargrade -C %s", shell_word(&call->arena, folder))
                  : "pargrade";
}
