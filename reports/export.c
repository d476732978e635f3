#include "reports/export.h"

const ExportFormat *export_format_named(const char *name) {
    static const ExportFormat *const formats[] = {&export_json, &export_csv, &export_gradescope,
                                                  &export_autolab, &export_junit};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (string_equal(formats[i]->name, name))
            return formats[i];
    return NULL;
}

void export_begin(FILE *out, const ExportFormat *format, const char *task) {
    if (format->begin)
        format->begin(out, task);
}

void export_end(FILE *out, const ExportFormat *format) {
    if (format->end)
        format->end(out);
}

void export_describe(Buf *out, const RunResult *run) {

    buf_format(out, "%s\n%s", verdict_words(run->verdict), run->message);
    buf_end_line(out);
    VEC_EACH (warning, &run->warnings) {
        buf_format(out, "warning: %s\n", *warning);
    }
    VEC_EACH (advice, &run->count.advice)
        buf_format(out, "advice: %s: %s\n", advice->where, advice->text);
}
