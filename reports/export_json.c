#include "model/codec.h"
#include "reports/export.h"

static void write_value(FILE *out, const json_t *value) {
    SCOPED(buf_dispose) Buf text = {0};
    json_write(&text, value, 0);
    fputs(buf_text(&text), out);
}

static void begin(FILE *out, const char *task) {
    SCOPED(json_dispose) json_t *name = json_text(task);
    fputs("{\"task\": ", out);
    write_value(out, name);
    fputs(", \"students\": [", out);
}

static void add(FILE *out, const Grade *grade, size_t index) {
    fputs(index ? ",\n" : "\n", out);
    SCOPED(json_dispose) json_t *json = grade_to_json(grade);
    write_value(out, json);
}

static void end(FILE *out) {
    fputs("\n]}\n", out);
}

const ExportFormat export_json = {
    .name = "json", .begin = begin, .add = add, .end = end, .takes_totals = true};
