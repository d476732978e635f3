#include "cli/formats.h"

#include "base/text.h"

const ExportFormat *platform_format(const char *name) {
    static const ExportFormat *const formats[] = {&export_gradescope, &export_autolab,
                                                  &export_junit};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(formats[i]->name, name))
            return formats[i];
    return NULL;
}

bool check_format(Call *call, const char *name, const char *const *known, Error *error) {
    SCOPED(buf_dispose) Buf all = {0};
    for (size_t i = 0; known[i]; i++) {
        if (string_equal(known[i], name))
            return true;
        buf_format(&all, "%s%s", !i ? "" : known[i + 1] ? ", " : " or ", known[i]);
    }
    return fail_input(error, "unknown format \"%s\"; use %s", text_shown(&call->arena, name),
                      buf_text(&all));
}
