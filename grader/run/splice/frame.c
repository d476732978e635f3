#include "splice/frame.h"

#include "base/text.h"
#include "splice/definitions.h"
#include "splice/outline.h"

#include <string.h>

// A foot of fewer pieces, such as `return 0; }`, may end a bare answer by chance.
enum { DISTINCTIVE_PIECES = 8, SHOWN_LINE_LIMIT = 160 };
static const double SOME_RESEMBLANCE = 0.3, CLOSE_RESEMBLANCE = 0.6;

typedef struct {
    Arena *arena;
    const Frame *frame;
    const Excerpt *file;
    bool is_cpp;
    Pieces head, foot, all;
    Outline outline;
    bool has_head, has_foot; // exact copies
    FrameCut cut;
} Cutter;

static Pieces after_head(const Cutter *cutter) {
    return pieces_slice(cutter->all, cutter->has_head ? cutter->head.count : 0, cutter->all.count);
}

// An answer may well begin with the same #include lines, so those alone prove nothing.
static bool surely_has_head(const Cutter *cutter) {
    return cutter->has_head && pieces_code_count(cutter->head);
}

static bool balance_is_sure(const Cutter *cutter) {
    return !cutter->all.balance_is_unsure && !cutter->head.balance_is_unsure;
}

// With the head before it, the file leaves no bracket for the foot to close.
static bool closes_for_the_foot(const Cutter *cutter) {
    return pieces_balance(cutter->foot) < 0 &&
           pieces_balance(cutter->head) + pieces_balance(after_head(cutter)) == 0 &&
           (balance_is_sure(cutter) || surely_has_head(cutter));
}

static Definitions foot_definitions(const Cutter *cutter) {
    return definitions_of(cutter->arena, cutter->foot, -pieces_balance(cutter->foot),
                          cutter->is_cpp);
}

static bool ends_with_foot(const Cutter *cutter) {
    Pieces rest = after_head(cutter), foot = cutter->foot;
    if (!foot.count || pieces_shared_end(foot, rest) < foot.count)
        return false;
    if (pieces_open_conditionals(foot) < 0)
        return pieces_open_conditionals(rest) < 0;
    if (pieces_balance(foot) == 0 || closes_for_the_foot(cutter))
        return true;
    // The brackets speak against it, but the student may have left one open.
    return foot_definitions(cutter).count ||
           (surely_has_head(cutter) && foot.count >= DISTINCTIVE_PIECES);
}

static void add_line(Buf *out, Arena *arena, const Excerpt *from, const Piece *piece, int width) {
    buf_format(out, "\n  %-*s  ", width, excerpt_where(arena, from, piece->token.line));
    text_escape_line(out, bytes_trim(line_around(from->text, piece->token.start)),
                     SHOWN_LINE_LIMIT);
}

static void report_edit(Cutter *cutter, const Excerpt *part, const Piece *ours,
                        const Piece *theirs) {
    Arena *arena = cutter->arena;
    const char *here = excerpt_where(arena, cutter->file, theirs->token.line);
    const char *there = excerpt_where(arena, part, ours->token.line);
    int width = (int)(strlen(here) > strlen(there) ? strlen(here) : strlen(there));
    Buf message = {0};
    buf_format(&message, "%s: this file holds the task's %s, but it was edited:", here,
               part == &cutter->frame->head ? "head" : "foot");
    add_line(&message, arena, cutter->file, theirs, width);
    add_line(&message, arena, part, ours, width);
    buf_format(&message, "\nUndo the change, or hand in only your own part, without %s.",
               text_shown(arena, part->name));
    cutter->cut.edit = buf_finish(&message, arena);
}

static void hint_at_clash(Cutter *cutter, const Excerpt *part, const Definition *clash) {
    Arena *arena = cutter->arena;
    cutter->cut.hint = arena_format(
        arena, "%s: the task's %s defines %s too; hand in only your own part",
        excerpt_where(arena, cutter->file, clash->name->line), text_shown(arena, part->name),
        text_shown(arena, token_text(arena, clash->name)));
}

// A macro of that name may well have renamed it.
static const Definition *find_clash(const Cutter *cutter, const Definitions *ours,
                                    const Definitions *theirs) {
    const Definition *clash = definitions_clash(ours, theirs);
    bool renamed =
        clash && outline_defines(&cutter->outline, token_text(cutter->arena, clash->name));
    return renamed ? NULL : clash;
}

static bool defines_function(const Definitions *definitions) {
    VEC_EACH (definition, definitions)
        if (definition->is_function)
            return true;
    return false;
}

// The bare answer lies inside the definition that the head leaves open, so only that one tells.
static bool repeats_open_head(const Cutter *cutter, const Definitions *ours,
                              const Definitions *theirs) {
    if (!ours->count || !ours->items[ours->count - 1].is_open)
        return false;
    Definitions open = {.items = &ours->items[ours->count - 1], .count = 1};
    double resemblance = pieces_resemblance(cutter->head, cutter->all);
    if (find_clash(cutter, &open, theirs))
        return open.items->is_function || resemblance >= SOME_RESEMBLANCE;
    return open.items->is_function && defines_function(theirs) && resemblance >= CLOSE_RESEMBLANCE;
}

// Where the file parts from the head, both define the same macro: `#define N 10` for `N 100`.
static bool changes_macro(const Cutter *cutter, size_t shared) {
    if (shared == cutter->all.count)
        return false;
    Outline head = outline_of(cutter->arena, cutter->frame->head.text);
    VEC_EACH (ours, &head.macros)
        if (ours->start == cutter->head.items[shared].token.start)
            VEC_EACH (theirs, &cutter->outline.macros)
                if (theirs->start == cutter->all.items[shared].token.start)
                    return !theirs->removes && string_equal(ours->name, theirs->name);
    return false;
}

static bool head_is_edited(Cutter *cutter, size_t shared) {
    Definitions ours = definitions_of(cutter->arena, cutter->head, 0, cutter->is_cpp);
    Definitions theirs = definitions_of(cutter->arena, cutter->all, 0, cutter->is_cpp);
    if (pieces_balance(cutter->head) > 0)
        return repeats_open_head(cutter, &ours, &theirs);
    const Definition *clash = find_clash(cutter, &ours, &theirs);
    if (!clash)
        return cutter->has_foot && cutter->foot.count >= DISTINCTIVE_PIECES &&
               changes_macro(cutter, shared);
    hint_at_clash(cutter, &cutter->frame->head, clash);
    return pieces_resemblance(cutter->head, cutter->all) >= SOME_RESEMBLANCE;
}

static bool foot_is_edited(Cutter *cutter) {
    Pieces rest = after_head(cutter);
    Definitions ours = foot_definitions(cutter);
    Definitions theirs =
        definitions_of(cutter->arena, rest, pieces_balance(cutter->head), cutter->is_cpp);
    const Definition *clash = find_clash(cutter, &ours, &theirs);
    if (clash)
        hint_at_clash(cutter, &cutter->frame->foot, clash);
    else if (!closes_for_the_foot(cutter))
        return false;
    // Without the head, one brace too many is far likelier than a copy.
    bool is_whole = surely_has_head(cutter) && balance_is_sure(cutter);
    return (is_whole && !clash) ||
           pieces_resemblance(cutter->foot, rest) >= (clash ? SOME_RESEMBLANCE : CLOSE_RESEMBLANCE);
}

static void look_for_edits(Cutter *cutter) {
    Pieces head = cutter->head, foot = cutter->foot, all = cutter->all, rest = after_head(cutter);
    size_t start = pieces_shared_start(head, all), end = pieces_shared_end(foot, rest);
    if (start < head.count && all.count && head_is_edited(cutter, start))
        report_edit(cutter, &cutter->frame->head, &head.items[start],
                    &all.items[start < all.count ? start : start - 1]);
    else if (end < foot.count && rest.count && foot_is_edited(cutter))
        report_edit(cutter, &cutter->frame->foot, &foot.items[foot.count - 1 - end],
                    &rest.items[end < rest.count ? rest.count - 1 - end : 0]);
}

// Blanks stand in for what is cut from the answer's first line, so that columns stay.
static Excerpt between(Arena *arena, const Excerpt *file, size_t start, size_t end) {
    size_t line_start = (size_t)(line_around(file->text, start).data - file->text.data);
    if (!line_around(file->text, start).size)
        line_start = start;
    char *text = arena_copy(arena, file->text.data + line_start, end - line_start);
    memset(text, ' ', start - line_start);
    return (Excerpt){file->name, (Bytes){text, end - line_start},
                     count_line_ends(bytes_slice(file->text, 0, line_start)), file->seams};
}

FrameCut frame_cut(Arena *arena, const Frame *frame, const Excerpt *file, bool is_cpp) {
    Cutter cutter = {.arena = arena, .frame = frame, .file = file, .is_cpp = is_cpp};
    Pieces head = cutter.head = pieces_of(arena, frame->head.text);
    Pieces foot = cutter.foot = pieces_of(arena, frame->foot.text);
    Pieces all = cutter.all = pieces_of(arena, file->text);
    cutter.outline = outline_of(arena, file->text);
    cutter.has_head = head.count && pieces_shared_start(head, all) == head.count;
    cutter.has_foot = ends_with_foot(&cutter);
    look_for_edits(&cutter);

    bool cuts_head = surely_has_head(&cutter) ||
                     (cutter.has_head && (cutter.has_foot || pieces_open_conditionals(head)));
    size_t start = cuts_head ? all.items[head.count - 1].token.end : 0;
    size_t end = cutter.has_foot ? all.items[all.count - foot.count].token.start : file->text.size;
    cutter.cut.answer = between(arena, file, start, end);
    return cutter.cut;
}
