#include "splice/script_frame.h"

#include "splice/hints.h"

// The answer may stand inside the head's class, where Java allows neither.
static void lift_imports(Arena *arena, Part *part) {
    Bytes text = part->source.text;
    Script answer = script_read(arena, text, DIALECT_JAVA);
    Script head = script_read(arena, part->frame.head.text, DIALECT_JAVA);
    char *rest = arena_copy(arena, text.data, text.size);
    char *imports = arena_copy(arena, text.data, text.size);
    size_t kept = 0;
    VEC_EACH (statement, &answer.statements) {
        if (statement->is_import || statement->is_package)
            script_blank(rest, statement->start, statement->end);
        if (statement->is_import) {
            script_blank(imports, kept, statement->start);
            kept = statement->end;
        }
    }
    part->lifted = part->source;
    part->lifted.text = (Bytes){imports, kept};
    part->source.text.data = rest;
    VEC_EACH (statement, &head.statements)
        if (statement->is_package)
            part->lifted_after = statement->line;
}

void script_fit(HandIn *hand_in, Part *part) {
    Arena *arena = hand_in->arena;
    Dialect dialect = dialect_of(part->place);
    Cut cut = script_cut(arena, &part->frame, &part->source, dialect);
    part->source = cut.answer;
    if (cut.edit)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s", cut.edit);
    give_hint(hand_in, cut.hint);
    if (dialect == DIALECT_PYTHON) {
        script_indent(hand_in, part);
        return;
    }
    if (part->frame.head.name)
        lift_imports(arena, part);
    give_hint(hand_in, hint_for(arena, &part->frame, &part->source));
}
