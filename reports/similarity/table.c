#include "similarity/output.h"

#include "parts/parts.h"

enum { NAME_WIDTH = 40, MOST_NAMED = 20 };
enum { RANK, SCORE, FIRST, SECOND, SHARED, REMARK, COLUMNS };

typedef struct {
    const char *cells[COLUMNS];
} Row;

const char *pair_remark(Arena *arena, const Pair *pair) {
    if (!pair->group)
        return pair->identical ? "identical" : "";
    return arena_format(arena, "%sgroup %zu", pair->identical ? "identical, " : "", pair->group);
}

static const char *fitted_label(Arena *arena, const OwnWork *work) {
    return terminal_fit(arena, work_label(arena, work), NAME_WIDTH);
}

static Row row_of(Arena *arena, const Pair *pair, size_t rank) {
    Row row = {{[RANK] = arena_format(arena, "%zu", rank),
                [SCORE] = arena_format(arena, "%3d%%", pair->percent),
                [SHARED] = arena_format(arena, "%zu", pair->prints),
                [REMARK] = pair_remark(arena, pair)}};
    for (int side = 0; side < 2; side++)
        row.cells[FIRST + side] = arena_format(arena, "%3d%% of %s", pair->percents[side],
                                               fitted_label(arena, pair->works[side]));
    return row;
}

static void write_row(const Terminal *terminal, Tone tone, const Row *row, const size_t *widths) {
    int last = row->cells[REMARK][0] ? REMARK : SHARED;
    for (int column = 0; column < last; column++)
        terminal_write_cell(terminal, tone, row->cells[column], widths[column]);
    terminal_write(terminal, tone, row->cells[last]);
    fputc('\n', terminal->stream);
}

static void write_pairs(const Terminal *terminal, Arena *arena, const Ranking *ranking) {
    size_t widths[COLUMNS] = {0}, count = ranking->pairs.count + 1;
    Row *rows = arena_alloc(arena, count * sizeof *rows);
    rows[0] = (Row){{"#", "score", "first", "second", "fingerprints", ""}};
    for (size_t i = 1; i < count; i++)
        rows[i] = row_of(arena, &ranking->pairs.items[i - 1], i);
    for (size_t i = 0; i < count; i++)
        for (int column = 0; column < COLUMNS; column++) {
            size_t width = terminal_width_of(rows[i].cells[column]);
            widths[column] = width > widths[column] ? width : widths[column];
        }
    for (size_t i = 0; i < count; i++)
        write_row(terminal, i ? TONE_PLAIN : TONE_HEADING, &rows[i], widths);
}

static void add_names(Buf *text, Arena *arena, const char *title, const Group *works) {
    buf_format(text, "%s (%zu):", title, works->count);
    for (size_t i = 0; i < works->count && i < MOST_NAMED; i++)
        buf_format(text, "%s %s", i ? "," : "", fitted_label(arena, works->items[i]));
    if (works->count > MOST_NAMED)
        buf_format(text, " and %zu more, whom --json names", works->count - MOST_NAMED);
    buf_add_char(text, '\n');
}

static void add_caveats(Buf *text, Arena *arena, const Corpus *corpus) {
    Strings said = {0};
    VEC_EACH (work, &corpus->works) {
        const char *caveat = work_caveat(arena, work);
        if (!caveat || strings_contain(&said, caveat))
            continue;
        strings_add(arena, &said, caveat);
        Group alike = {0};
        VEC_EACH (other, &corpus->works) {
            const char *its = other->state == work->state ? work_caveat(arena, other) : NULL;
            if (its && string_equal(its, caveat))
                *VEC_ADD(arena, &alike) = other;
        }
        add_names(text, arena, caveat, &alike);
    }
}

void ranking_write_table(const Terminal *terminal, const Ranking *ranking) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (ranking->pairs.count)
        write_pairs(terminal, &arena, ranking);
    buf_add_text(&text, ranking->pairs.count ? "\n" : "no two hand-ins have a passage in common\n");
    for (size_t i = 0; i < ranking->groups.count; i++)
        add_names(&text, &arena, arena_format(&arena, "group %zu", i + 1),
                  &ranking->groups.items[i]);
    add_caveats(&text, &arena, ranking->corpus);
    buf_format(&text, "%s compared", counted(&arena, ranking->compared, "hand-in"));
    if (ranking->compared > 1)
        buf_format(&text, "; the median pair scores %d%%", ranking->median_percent);
    buf_add_text(&text, "\n");
    if (ranking->pairs.count)
        buf_add_text(&text, "A score is evidence for a person to weigh, and changes no grade.\n");
    terminal_write_block(terminal, "", buf_text(&text));
}
