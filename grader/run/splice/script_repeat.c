// A Python answer that defines the head's open function again would stand inside it, and never run.
#include "splice/script_frame.h"

#include "base/text.h"

// Empty unless the statement begins a function or a class.
static Bytes defined_name(const Script *script, const Statement *statement) {
    size_t at = statement->first + token_is(script_token(script, statement->first), "async");
    return word_is_among(script_token(script, at)->text, "def class")
               ? script_token(script, at + 1)->text
               : bytes_of("");
}

// The innermost one around a place with this indentation at the head's end, or NULL.
static const Statement *open_definition(const Script *head, size_t indent) {
    for (size_t i = head->statements.count; i-- > 0;) {
        const Statement *statement = &head->statements.items[i];
        if (statement->indent.size >= indent)
            continue;
        if (defined_name(head, statement).size)
            return statement;
        indent = statement->indent.size;
    }
    return NULL;
}

static bool only_declares(const Script *script, const Statement *statement) {
    return defined_name(script, statement).size || statement->is_import ||
           statement_is_string(script, statement) ||
           token_is(script_token(script, statement->first), "@");
}

static bool assigns(const Script *script, const Statement *statement) {
    return token_is(script_token(script, statement->first + 1), "=");
}

// NULL also if the answer has code that might call it, or do the work without it.
static const Statement *idle_namesake(const Script *answer, Bytes name) {
    const Statement *found = NULL;
    VEC_EACH (statement, &answer->statements) {
        size_t margin = answer->statements.items[0].indent.size;
        if (statement->indent.size > margin)
            continue;
        if (statement->indent.size < margin ||
            !(only_declares(answer, statement) || (!found && assigns(answer, statement))))
            return NULL;
        if (!found && bytes_equal(defined_name(answer, statement), name))
            found = statement;
    }
    return found;
}

void script_refuse_repetition(HandInFiles *hand_in, const SourcePart *part) {
    Arena *arena = hand_in->arena;
    Script head = script_read(arena, part->frame.head.text, DIALECT_PYTHON);
    Script answer = script_read(arena, part->source.text, DIALECT_PYTHON);
    Script foot = script_read(arena, part->frame.foot.text, DIALECT_PYTHON);
    const Statement *open = open_definition(&head, script_wanted_indent(arena, &part->frame).size);
    if (!open ||
        (foot.statements.count && foot.statements.items[0].indent.size > open->indent.size))
        return;
    const Statement *again = idle_namesake(&answer, defined_name(&head, open));
    if (!again)
        return;
    Bytes line = bytes_trim(line_around(part->frame.head.text, open->start));
    refuse(hand_in, SPLICE_COMPILE_ERROR,
           "%s: your code already stands inside this definition of the task's:\n  %s  %s\n"
           "Hand in only its body, or begin it exactly as the task does.",
           excerpt_where(arena, &part->source, again->line),
           excerpt_where(arena, &part->frame.head, open->line),
           text_shown(arena, arena_copy(arena, line.data, line.size)));
}
