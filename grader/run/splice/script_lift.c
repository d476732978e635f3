// What a Python answer has ahead of its code is meant for the module, not for the block that the
// head leaves open: there "import *" is an error, and a class's methods would not see the names.
#include "splice/script_frame.h"

static bool is_future(const Script *script, const Statement *statement) {
    return statement->is_import &&
           token_is(script_token(script, statement->first + 1), "__future__");
}

// After a ";" there may be code that needs the block.
static bool is_modules_import(const Script *script, const Statement *statement) {
    for (size_t i = 0; i < statement->count; i++)
        if (token_is(script_token(script, statement->first + i), ";"))
            return false;
    return statement->is_import && !statement->indent.size;
}

static int line_after_futures(const Script *head) {
    int line = 0;
    VEC_EACH (statement, &head->statements)
        if (is_future(head, statement))
            line = script_token(head, statement->first + statement->count - 1)->line;
    return line;
}

// As late as can be, since the head may prepare for imports.
static int line_before_last_block(const Script *head) {
    int line = 0;
    bool decorated = false;
    VEC_EACH (statement, &head->statements) {
        const Token *first = script_token(head, statement->first);
        if (statement->indent.size)
            continue;
        if (!decorated && !word_is_among(first->text, "else elif except finally"))
            line = statement->line - 1;
        decorated = token_is(first, "@");
    }
    return line;
}

void script_lift(Arena *arena, SourcePart *part, size_t lead) {
    Bytes text = part->source.text;
    Script answer = script_read(arena, text, DIALECT_PYTHON);
    Script head = script_read(arena, part->frame.head.text, DIALECT_PYTHON);
    Statements chosen = {0};
    bool has_future = false;
    VEC_EACH (statement, &answer.statements) {
        bool stays = statement->start >= lead && !is_modules_import(&answer, statement);
        if (stays && !statement->is_import && !statement_is_string(&answer, statement))
            break;
        if (!stays)
            *VEC_ADD(arena, &chosen) = *statement;
        has_future = has_future || is_future(&answer, statement);
    }
    if (has_future || script_wanted_indent(arena, &part->frame).size)
        script_move_into_head(arena, part, &chosen,
                              has_future ? line_after_futures(&head)
                                         : line_before_last_block(&head));
}
