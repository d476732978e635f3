// A copy of the head or foot is cut only where it is exact and no chance likeness. It is called
// edited only if most of it is there, a landmark included.
#include "splice/script_frame.h"

#include "base/text.h"

enum { DISTINCTIVE_STATEMENTS = 3, SHOWN_LINE_LIMIT = 160 };
static const double CLOSE_RESEMBLANCE = 0.6;

typedef struct {
    const Excerpt *excerpt;
    Script script;
    Statements code; // without imports and docstrings
} Text;

typedef struct {
    Arena *arena;
    bool is_python;
    Text head, foot, file;
    size_t ahead;    // how many statements in `file.code` come before the head's copy
    size_t from, to; // the answer's statements in `file.code`
} Cutter;

void script_blank(char *text, size_t start, size_t end) {
    for (size_t i = start; i < end; i++)
        text[i] = text[i] == '\n' ? '\n' : ' ';
}

static Text text_of(Arena *arena, const Excerpt *excerpt, Dialect dialect) {
    Text text = {.excerpt = excerpt, .script = script_read(arena, excerpt->text, dialect)};
    VEC_EACH (statement, &text.script.statements)
        if (!statement->is_import && !statement->is_package &&
            !statement_is_docstring(&text.script, statement))
            *VEC_ADD(arena, &text.code) = *statement;
    return text;
}

static int indent_step(const Statement *statement) {
    size_t here = statement->indent.size, before = statement[-1].indent.size;
    return (here > before) - (here < before);
}

// `joined` says that the statements before both are of the copy too, so that blocks can be
// compared.
static bool is_same(const Cutter *cutter, const Statement *ours, const Statement *theirs,
                    bool joined) {
    return ours->hash == theirs->hash &&
           (!cutter->is_python || !joined || indent_step(ours) == indent_step(theirs));
}

// How many of the head's statements, from number `first` on, follow what is ahead in the file.
static size_t shared_start(const Cutter *cutter, size_t first) {
    const Statements *head = &cutter->head.code, *file = &cutter->file.code;
    size_t count = 0;
    while (first + count < head->count && cutter->ahead + count < file->count &&
           is_same(cutter, &head->items[first + count], &file->items[cutter->ahead + count], count))
        count++;
    return count;
}

static size_t shared_end(const Cutter *cutter) {
    const Statements *foot = &cutter->foot.code, *file = &cutter->file.code;
    size_t count = 0, room = file->count - cutter->from;
    while (count < foot->count && count < room &&
           is_same(cutter, &foot->items[foot->count - 1 - count],
                   &file->items[file->count - 1 - count],
                   count + 1 < foot->count && count + 1 < room))
        count++;
    return count;
}

static bool is_distinctive(const Statements *code) {
    size_t long_ones = 0;
    VEC_EACH (statement, code) {
        if (statement->is_landmark)
            return true;
        long_ones += statement->count > 1;
    }
    return long_ones >= DISTINCTIVE_STATEMENTS;
}

// A student may also repeat just the definition that the head leaves open.
static size_t copied_head(const Cutter *cutter) {
    const Statements *head = &cutter->head.code;
    for (size_t first = 0; first < head->count; first++)
        if ((first ? head->items[first].is_landmark : is_distinctive(head)) &&
            shared_start(cutter, first) == head->count - first)
            return head->count - first;
    return 0;
}

static int braces_of(const Statements *code, size_t from) {
    int braces = 0;
    for (size_t i = from; i < code->count; i++)
        braces += code->items[i].braces;
    return braces;
}

static bool ends_with_foot(const Cutter *cutter) {
    const Statements *foot = &cutter->foot.code, *file = &cutter->file.code;
    if (!foot->count || shared_end(cutter) < foot->count)
        return false;
    if (is_distinctive(foot))
        return true;
    if (!cutter->is_python)
        return braces_of(foot, 0) < 0 && braces_of(file, cutter->from) == braces_of(foot, 0);
    // A short foot may be the last line of one of the answer's own blocks.
    const Statement *copy = &file->items[file->count - foot->count];
    return (cutter->from || !cutter->head.code.count) &&
           copy->indent.size <= file->items[cutter->from].indent.size;
}

static void find_foot(Cutter *cutter) {
    cutter->to = cutter->file.code.count - (ends_with_foot(cutter) ? cutter->foot.code.count : 0);
}

// Helpers are often written above the function or class that the head leaves open.
static void find_head_further_on(Cutter *cutter) {
    const Statements *file = &cutter->file.code;
    for (cutter->ahead = 1; cutter->ahead < cutter->to; cutter->ahead++) {
        size_t count = file->items[cutter->ahead].indent.size ? 0 : copied_head(cutter);
        if (count && cutter->ahead + count <= cutter->to) {
            cutter->from = cutter->ahead + count;
            find_foot(cutter);
            return;
        }
    }
    cutter->ahead = 0;
}

static bool holds(const Statements *list, size_t from, const Statement *wanted) {
    for (size_t i = from; i < list->count; i++)
        if (list->items[i].hash == wanted->hash)
            return true;
    return false;
}

static bool resembles(const Cutter *cutter, const Text *part) {
    size_t shared = 0, counted = 0;
    bool shares_landmark = false;
    VEC_EACH (statement, &part->code) {
        bool is_there = statement->count > 1 && holds(&cutter->file.code, cutter->from, statement);
        counted += statement->count > 1;
        shared += is_there;
        shares_landmark |= is_there && statement->is_landmark;
    }
    return shares_landmark && shared > 1 && (double)shared >= CLOSE_RESEMBLANCE * (double)counted;
}

static void add_line(Buf *out, Arena *arena, const Text *text, const Statement *statement) {
    buf_format(out, "\n  %s  ", excerpt_where(arena, text->excerpt, statement->line));
    text_escape_line(out, bytes_trim(line_around(text->excerpt->text, statement->start)),
                     SHOWN_LINE_LIMIT);
}

static const char *describe_edit(const Cutter *cutter, const Text *part, size_t ours,
                                 size_t theirs) {
    Arena *arena = cutter->arena;
    const Statements *file = &cutter->file.code;
    const Statement *edited = &file->items[theirs < file->count ? theirs : file->count - 1];
    Buf message = {0};
    buf_format(&message, "%s: this file holds the task's %s, but it was edited:",
               excerpt_where(arena, cutter->file.excerpt, edited->line),
               part == &cutter->head ? "head" : "foot");
    add_line(&message, arena, &cutter->file, edited);
    add_line(&message, arena, part, &part->code.items[ours]);
    buf_format(&message, "\nUndo the change, or hand in only your own part, without %s.",
               text_shown(arena, part->excerpt->name));
    return buf_finish(&message, arena);
}

static const char *find_edit(const Cutter *cutter) {
    size_t count = cutter->file.code.count, start = shared_start(cutter, 0);
    size_t end = shared_end(cutter), foot = cutter->foot.code.count;
    if (!count || cutter->file.script.unclosed)
        return NULL;
    if (!cutter->from && start < cutter->head.code.count && resembles(cutter, &cutter->head))
        return describe_edit(cutter, &cutter->head, start, start);
    if (cutter->to == count && end < foot && resembles(cutter, &cutter->foot))
        return describe_edit(cutter, &cutter->foot, foot - 1 - end, count - 1 - end);
    return NULL;
}

static size_t end_of_lead(const Cutter *cutter) {
    return cutter->ahead ? cutter->file.code.items[cutter->ahead].start : 0;
}

// If the head ends with a docstring, one in that place of the file belongs to its copy.
static size_t end_of_head(const Cutter *cutter) {
    if (!cutter->from)
        return 0;
    const Script *head = &cutter->head.script, *file = &cutter->file.script;
    const Statement *last = &cutter->file.code.items[cutter->from - 1];
    if (statement_is_docstring(head, &head->statements.items[head->statements.count - 1]))
        VEC_EACH (statement, &file->statements)
            if (statement->first == last->first + last->count &&
                statement_is_docstring(file, statement))
                return statement->end;
    return last->end;
}

static Bytes without_copies(const Cutter *cutter) {
    const Statements *code = &cutter->file.code;
    Bytes text = cutter->file.excerpt->text;
    char *copy = arena_copy(cutter->arena, text.data, text.size);
    size_t head_end = end_of_head(cutter);
    VEC_EACH (statement, &cutter->file.script.statements)
        if (cutter->from && statement->end <= head_end &&
            (statement->start < code->items[0].start || statement->start >= end_of_lead(cutter)) &&
            (!statement->is_import || holds(&cutter->head.script.statements, 0, statement)))
            script_blank(copy, statement->start, statement->end);
    if (cutter->to < code->count)
        script_blank(copy, code->items[cutter->to].start, text.size);
    return (Bytes){copy, text.size};
}

FrameCut script_cut(size_t *lead, Arena *arena, const Frame *frame, const Excerpt *file,
                    Dialect dialect) {
    Cutter cutter = {.arena = arena,
                     .is_python = dialect == DIALECT_PYTHON,
                     .head = text_of(arena, &frame->head, dialect),
                     .foot = text_of(arena, &frame->foot, dialect),
                     .file = text_of(arena, file, dialect)};
    const Script *script = &cutter.file.script;
    cutter.from = copied_head(&cutter);
    find_foot(&cutter);
    FrameCut cut = {.answer = *file, .edit = find_edit(&cutter)};
    if (cutter.is_python && !cutter.from && !cut.edit && cutter.to &&
        !cutter.file.code.items[0].indent.size && script_wanted_indent(arena, frame).size)
        find_head_further_on(&cutter);
    *lead = end_of_lead(&cutter);
    cut.answer.text = without_copies(&cutter);
    if (script->unclosed)
        cut.hint =
            arena_format(arena, "%s: a %s that is opened here is never closed",
                         excerpt_where(arena, file, script->unclosed_line), script->unclosed);
    return cut;
}
