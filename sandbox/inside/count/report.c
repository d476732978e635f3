#include "count/report.h"

#include "count/system.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS_SHOWN = 64, ADVICE_SHOWN = 16, LEAST_WEIGHT_OF_A_COST = 50, HARMLESS_LATENESS = 10 };

static void put_text(FILE *out, const char *key, const char *text) {
    fprintf(out, "\"%s\":\"", key);
    for (; *text; text++)
        if (*text == '"' || *text == '\\' || (unsigned char)*text < ' ')
            fprintf(out, "\\u%04x", *text);
        else
            fputc(*text, out);
    fputc('"', out);
}

static void put_number(FILE *out, const char *key, uint64_t number) {
    fprintf(out, "\"%s\":%" PRIu64 ",", key, number);
}

static void put_seat(FILE *out, const Seat *seat) {
    put_number(out, "rank", seat->rank);
    put_number(out, "thread", seat->thread);
}

// This ends an object.
static void put_place(FILE *out, uint32_t place) {
    place &= ~PLACE_ON_GPU;
    if (place)
        fprintf(out, "\"frames\":[%u]}", place);
    else
        fputs("\"frames\":[]}", out);
}

static void put_workers(FILE *out, const Summary *summary) {
    fputs("\"workers\":[", out);
    for (const Row *row = summary->rows; row < summary->rows + summary->row_count; row++) {
        fputs(row > summary->rows ? ",{" : "{", out);
        put_seat(out, row->seat);
        put_number(out, "work", row->log->work);
        put_place(out, votes_winner(&row->log->of_worker));
    }
    fputs("],", out);
}

static void put_serial(FILE *out, const Serial *serial) {
    if (!serial->seat)
        return;
    fprintf(out, "\"serial\":{\"on_gpu\":%s,", serial->place & PLACE_ON_GPU ? "true" : "false");
    put_seat(out, serial->seat);
    put_number(out, "work", serial->work);
    put_place(out, serial->place);
    fputc(',', out);
}

static void put_gpu(FILE *out, const Summary *summary) {
    fputs("\"gpu\":{", out);
    put_number(out, "work", board->gpu_work);
    put_number(out, "useful", board->gpu_useful);
    put_number(out, "copying", board->gpu_copying);
    fprintf(out, "\"chain\":%" PRIu64 "},", summary->end.gpu_time);
}

// A merged span is drawn as long as its work, so that the gaps keep their share.
static void put_spans(FILE *out, const Row *row) {
    const char *joint = "";
    fputs("\"spans\":[", out);
    for (uint32_t i = 0; i < row->log->span_count; i++) {
        const Span *span = &row->log->spans[i];
        if (span->place & PLACE_ON_GPU)
            continue;
        fprintf(out, "%s[%" PRIu64 ",%" PRIu64 ",%d]", joint, span->start, span->start + span->work,
                row->on_chain[i]);
        joint = ",";
    }
    fputs("]}", out);
}

// Where there are too many rows, the ranks' first threads come before their second ones.
static bool is_shown(const Summary *summary, const Row *row) {
    uint32_t before = 0;
    for (const Row *other = summary->rows; other < summary->rows + summary->row_count; other++)
        before += other->seat->thread < row->seat->thread ||
                  (other->seat->thread == row->seat->thread && other < row);
    return before < ROWS_SHOWN;
}

static void put_timeline(FILE *out, const Summary *summary) {
    fputs("\"timeline\":[", out);
    for (const Row *row = summary->rows; row < summary->rows + summary->row_count; row++) {
        if (!is_shown(summary, row))
            continue;
        fputs(row > summary->rows ? ",{" : "{", out);
        put_seat(out, row->seat);
        put_spans(out, row);
    }
    fputs("],", out);
}

static int by_weight(const void *a, const void *b) {
    const Advice *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    if (first->place != second->place)
        return first->place < second->place ? -1 : 1;
    return strcmp(first->kind, second->kind);
}

static void weigh_costs(uint64_t chain) {
    uint64_t time = chain;
    for (uint32_t i = 0; i < board->advice_count; i++)
        time += board->advice[i].cost;
    for (Advice *advice = board->advice; advice < board->advice + board->advice_count; advice++)
        if (advice->cost && advice->cost * 1000 / time >= LEAST_WEIGHT_OF_A_COST)
            advice->weight = (uint32_t)(advice->cost * 1000 / time);
}

static void put_advice(FILE *out, const Summary *summary) {
    summary_advise(summary);
    weigh_costs(summary->end.time);
    qsort(board->advice, board->advice_count, sizeof(Advice), by_weight);
    fputs("\"advice\":[", out);
    for (uint32_t i = 0; i < smaller(board->advice_count, ADVICE_SHOWN); i++) {
        const Advice *advice = &board->advice[i];
        if (!advice->weight)
            break;
        fputs(i ? ",{" : "{", out);
        put_text(out, "kind", advice->kind);
        fputc(',', out);
        put_text(out, "text", advice->text);
        fputc(',', out);
        put_number(out, "weight", advice->weight);
        put_place(out, advice->place);
    }
    fputc(']', out);
}

static void put_count(FILE *out, const Summary *summary) {
    put_number(out, "work", summary->cpu_work + board->gpu_work);
    put_number(out, "chain", summary->end.time);
    put_number(out, "sent", board->sent);
    fprintf(out, "\"reached_foot\":%s,", board->reached_foot ? "true" : "false");
    put_workers(out, summary);
    put_serial(out, &summary->serial);
    if (board->uses_gpu)
        put_gpu(out, summary);
    put_timeline(out, summary);
    put_advice(out, summary);
}

void report_write(void) {
    FILE *out = fdopen(system_open_in_probe("count.json", O_WRONLY | O_CREAT | O_TRUNC), "w");
    if (!out)
        return;
    Summary summary = summary_of_board();
    if (board->lateness > summary.end.time / HARMLESS_LATENESS)
        board_give_up("a thread or a rank slept, or waited in a way that cannot be followed, "
                      "while the others may have taken its share of the work");
    fputc('{', out);
    if (board->is_lost)
        put_text(out, "problem", board->problem);
    else
        put_count(out, &summary);
    fputs("}\n", out);
    fclose(out);
    free(summary.rows);
}
