#include "splice/script_frame.h"

static const Statement *last_of(const Script *script) {
    return script->statements.count ? &script->statements.items[script->statements.count - 1]
                                    : NULL;
}

static Bytes blanks_of(Bytes line) {
    size_t size = 0;
    while (size < line.size && (line.data[size] == ' ' || line.data[size] == '\t'))
        size++;
    return (Bytes){line.data, size};
}

// The last comment that has a line to itself after the head's code.
static bool find_closing_comment(Bytes *indent, Bytes head, const Statement *last) {
    Bytes line, rest = bytes_slice(head, last->end, head.size);
    bool found = false;
    for (bytes_next_line(&line, &rest); bytes_next_line(&line, &rest);) {
        if (bytes_trim(line).size) {
            *indent = blanks_of(line);
            found = true;
        }
    }
    return found;
}

Bytes script_wanted_indent(Arena *arena, const Frame *frame) {
    Script head = script_read(arena, frame->head.text, DIALECT_PYTHON);
    Script foot = script_read(arena, frame->foot.text, DIALECT_PYTHON);
    const Statement *last = last_of(&head);
    Bytes indent = foot.statements.count ? foot.statements.items[0].indent : bytes_of("");
    if (!last)
        return bytes_of("");
    if (statement_ends_with(&head, last, ":"))
        return indent.size > last->indent.size
                   ? indent
                   : bytes_of(arena_format(arena, "%.*s    ", (int)last->indent.size,
                                           last->indent.data));
    return !find_closing_comment(&indent, frame->head.text, last) &&
                   statement_is_docstring(&head, last)
               ? last->indent
               : indent;
}

static const Statement *first_but_imports(const Script *script) {
    VEC_EACH (statement, &script->statements)
        if (!statement->is_import)
            return statement;
    return NULL;
}

// Only what all lines share is exchanged, so Python still finds tabs that are mixed with spaces.
// Lines inside strings and brackets are left alone.
static Bytes moved(HandInFiles *hand_in, const Excerpt *answer, const Script *script,
                   Bytes wanted) {
    const Statement *first = first_but_imports(script);
    Buf out = {0};
    size_t copied = 0;
    VEC_EACH (statement, &script->statements) {
        Bytes indent = statement->indent,
              base = first && statement >= first ? first->indent : indent;
        bool has_base = bytes_equal(bytes_slice(indent, 0, base.size), base);
        if (!has_base && indent.size && !bytes_equal(base, wanted))
            refuse(hand_in, SPLICE_COMPILE_ERROR,
                   "%s: this line is indented less than your first, or with tabs where that has "
                   "spaces or the reverse; indent all lines alike",
                   excerpt_where(hand_in->arena, answer, statement->line));
        if (!has_base)
            continue;
        buf_add(&out, bytes_slice(answer->text, copied, statement->start - indent.size));
        buf_add(&out, wanted);
        copied = statement->start - indent.size + base.size;
    }
    buf_add(&out, bytes_slice(answer->text, copied, answer->text.size));
    buf_end_line(&out);
    // An empty answer leaves no block of the head's empty; a last backslash joins no line of the
    // foot's.
    if (!script->statements.count)
        buf_format(&out, "%.*spass\n", (int)wanted.size, wanted.data);
    else if (string_ends_with(buf_text(&out), "\\\n"))
        buf_add_char(&out, '\n');
    size_t size = out.size;
    return (Bytes){buf_finish(&out, hand_in->arena), size};
}

void script_indent(HandInFiles *hand_in, SourcePart *part) {
    Arena *arena = hand_in->arena;
    Script script = script_read(arena, part->source.text, DIALECT_PYTHON);
    const Statement *last = last_of(&script);
    if (last && !script.unclosed && statement_ends_with(&script, last, ":"))
        give_hint(hand_in, arena_format(arena, "%s: the block that this line opens is empty",
                                        excerpt_where(arena, &part->source, last->line)));
    part->source.text =
        moved(hand_in, &part->source, &script, script_wanted_indent(arena, &part->frame));
}
