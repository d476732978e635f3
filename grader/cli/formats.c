#include "cli/formats.h"

#include "base/text.h"
#include "cli/common.h"
#include "judge/result.h"

#include <sys/stat.h>
#include <unistd.h>

const ExportFormat *platform_format(const char *name) {
    static const ExportFormat *const formats[] = {&export_gradescope, &export_autolab,
                                                  &export_junit};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(formats[i]->name, name))
            return formats[i];
    return NULL;
}

bool errors_reach_platform(void) {
    struct stat output, errors;
    return !isatty(STDERR_FILENO) && fstat(STDOUT_FILENO, &output) == 0 &&
           fstat(STDERR_FILENO, &errors) == 0 && output.st_dev == errors.st_dev &&
           output.st_ino == errors.st_ino;
}

static void remark_on_fault(Strings *said, Arena *arena, const char *id, const json_t *ruled) {
    const char *message = json_get_text(ruled, "message");
    if (result_verdict(ruled) != VERDICT_INTERNAL_ERROR || !message ||
        strings_contain(said, message))
        return;
    strings_add(arena, said, message);
    remark("%s%sinternal error: %s", id ? id : "", id ? ": " : "", message);
}

static void remark_on_faults(const json_t *result) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings said = {0};
    size_t index;
    const json_t *run;
    remark_on_fault(&said, &arena, json_get_text(result, "id"), result);
    if (json_get_bool(result, "ran"))
        json_array_foreach (json_object_get(result, "runs"), index, run)
            remark_on_fault(&said, &arena, json_get_text(result, "id"), run);
}

void prepare_for_platform(json_t *result, const Call *call, const Places *places) {
    if (call_value(call, &option_show_hidden))
        return;
    if (!errors_reach_platform())
        remark_on_faults(result);
    result_make_discreet(result, places);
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
