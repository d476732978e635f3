#include "reports/export.h"

#include "judge/result.h"

void export_begin(FILE *out, const ExportFormat *format, const char *task) {
    if (format->begin)
        format->begin(out, task);
}

void export_end(FILE *out, const ExportFormat *format) {
    if (format->end)
        format->end(out);
}

void export_describe(Buf *out, const json_t *ruled) {
    const char *message = json_get_text(ruled, "message");
    buf_format(out, "%s\n%s", verdict_words(result_verdict(ruled)), message ? message : "");
    buf_end_line(out);
    size_t index;
    const json_t *warning;
    json_array_foreach (json_object_get(ruled, "warnings"), index, warning) {
        buf_format(out, "warning: %s\n", json_string_value(warning));
    }
}
