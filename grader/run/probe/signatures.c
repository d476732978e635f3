// Compares and describes type signatures.
#include "probe/findings.h"

#include <inttypes.h>

// Two signatures that repeat differ early if they ever do.
enum { RUNS_COMPARED = 4 * TYPE_RUNS };

Data data_of(const Comparison *comparison, Logged logged) {
    const RankRecord *record = &comparison->matcher->records->ranks[logged.rank];
    Data data = {.count = logged.entry->count};
    if (logged.entry->type &&
        !__builtin_mul_overflow(data.count, record->types[logged.entry->type - 1].size,
                                &data.bytes))
        data.type = &record->types[logged.entry->type - 1];
    return data;
}

static Likeness compare_elements(uint32_t one, uint32_t other) {
    const ElementFacts *a = element_facts(one), *b = element_facts(other);
    if (one == other || one == ELEMENT_PACKED || other == ELEMENT_PACKED)
        return TYPES_AGREE;
    if (a->family <= FAMILY_CHARACTER || b->family <= FAMILY_CHARACTER)
        return TYPES_ALIKE;
    bool both_whole = a->family != FAMILY_REAL && b->family != FAMILY_REAL;
    return both_whole && a->size == b->size ? TYPES_ALIKE : TYPES_DIFFER;
}

typedef struct {
    const RecordType *type;
    uint64_t run, left; // bytes of that run
} Cursor;

static Cursor cursor_at(const RecordType *type, uint64_t run) {
    run %= type->run_count;
    uint64_t bytes = type->runs[run].count * element_facts(type->runs[run].element)->size;
    return (Cursor){type, run, type->run_count == 1 ? UINT64_MAX : bytes};
}

static void advance(Cursor *cursor, uint64_t bytes) {
    cursor->left -= bytes;
    if (!cursor->left)
        *cursor = cursor_at(cursor->type, cursor->run + 1);
}

static uint64_t least(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

Likeness data_compare(Data one, Data other) {
    if (!one.type || !other.type || !one.type->run_count || !other.type->run_count)
        return TYPES_AGREE;
    Cursor a = cursor_at(one.type, 0), b = cursor_at(other.type, 0);
    uint64_t left = least(one.bytes, other.bytes);
    Likeness worst = TYPES_AGREE;
    for (int i = 0; left && i < RUNS_COMPARED; i++) {
        Likeness likeness =
            compare_elements(one.type->runs[a.run].element, other.type->runs[b.run].element);
        worst = likeness > worst ? likeness : worst;
        uint64_t step = least(left, least(a.left, b.left));
        advance(&a, step);
        advance(&b, step);
        left -= step;
    }
    return worst;
}

const char *data_type_words(Arena *arena, Data data) {
    const RecordType *type = data.type;
    if (type->run_count <= 1)
        return type->run_count ? element_facts(type->runs[0].element)->name : "bytes";
    Buf words = {0};
    for (uint64_t i = 0; i < type->run_count; i++)
        buf_format(&words, "%s%" PRIu32 " %s", i ? ", " : "{", type->runs[i].count,
                   element_facts(type->runs[i].element)->name);
    buf_add_text(&words, "}");
    return buf_finish(&words, arena);
}

const char *data_words(Arena *arena, Data data) {
    uint64_t unit = 0;
    for (uint64_t i = 0; i < data.type->run_count; i++)
        unit += element_facts(data.type->runs[i].element)->size *
                (data.type->run_count == 1 ? 1 : data.type->runs[i].count);
    return arena_format(arena, "%" PRIu64 " %s%s", data.bytes / (unit ? unit : 1),
                        data.type->run_count > 1 ? "x " : "", data_type_words(arena, data));
}
