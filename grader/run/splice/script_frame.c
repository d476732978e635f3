#include "splice/script_frame.h"

#include "splice/hints.h"

void script_move_into_head(Arena *arena, SourcePart *part, const Statements *statements, int line) {
    Bytes text = part->source.text;
    char *rest = arena_copy(arena, text.data, text.size);
    char *lifted = arena_copy(arena, text.data, text.size);
    size_t kept = 0;
    VEC_EACH (statement, statements) {
        script_blank(rest, statement->start, statement->end);
        if (statement->is_package)
            continue;
        script_blank(lifted, kept, statement->start - statement->indent.size);
        kept = statement->end;
    }
    part->lifted = part->before_lifting = part->source;
    part->lifted.text = (Bytes){lifted, kept};
    part->lifted_after = line;
    part->source.text.data = rest;
}

// The answer may stand inside the head's class, where Java allows neither.
static void lift_imports(Arena *arena, SourcePart *part) {
    Script answer = script_read(arena, part->source.text, DIALECT_JAVA);
    Script head = script_read(arena, part->frame.head.text, DIALECT_JAVA);
    Statements chosen = {0};
    int line = 0;
    VEC_EACH (statement, &answer.statements)
        if (statement->is_import || statement->is_package)
            *VEC_ADD(arena, &chosen) = *statement;
    VEC_EACH (statement, &head.statements)
        if (statement->is_package)
            line = statement->line;
    script_move_into_head(arena, part, &chosen, line);
}

void script_fit(HandInFiles *hand_in, SourcePart *part) {
    Arena *arena = hand_in->arena;
    Dialect dialect = dialect_of(part->place);
    size_t lead;
    FrameCut cut = script_cut(&lead, arena, &part->frame, &part->source, dialect);
    part->source = cut.answer;
    if (cut.edit)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s", cut.edit);
    give_hint(hand_in, cut.hint);
    if (dialect == DIALECT_PYTHON) {
        script_refuse_repetition(hand_in, part);
        if (part->frame.head.name)
            script_lift(arena, part, lead);
        script_indent(hand_in, part);
        return;
    }
    if (part->frame.head.name)
        lift_imports(arena, part);
    give_hint(hand_in, hint_for(arena, &part->frame, &part->source));
}
