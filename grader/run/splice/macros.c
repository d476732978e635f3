#include "splice/macros.h"

#include "base/text.h"
#include "splice/reader.h"
#include "splice/variants.h"

#include <string.h>

#define RULE_MARK "pargrade rule: "
enum { MESSAGE_LIMIT = 1000, REPLACED_LIMIT = 100 };

static const char CONTROL_WORDS[] = "if else for while do switch return sizeof";
static const char TYPE_WORDS[] = "void bool char short int long float double signed unsigned const "
                                 "auto defined decltype __attribute__ static_assert noexcept";

typedef struct {
    SourcePart *part;
    const MacroLine *macro;
} ForbiddenMacro;
typedef VEC(ForbiddenMacro) ForbiddenMacros;

typedef struct {
    Arena *arena;
    SourcePart *answer;
    SourceParts reached;       // the answer, and all that it, its head or its foot includes
    Outline allowed[2];        // of the starter and the reference
    Strings called, mentioned; // by the foot
    Strings declared;          // by the foot, with a value
    Strings handled;
    Buf before, after;
    ForbiddenMacros *forbidden;
} Guard;

static void add_once(Arena *arena, Strings *list, const char *text) {
    if (!strings_contain(list, text))
        strings_add(arena, list, text);
}

// As in `int SIZE = 4, STEPS = 2` and `enum { RED = 1 }`.
static bool is_declaration(const Token *before, const Token *name, const Token *after) {
    return name->kind == TOKEN_WORD && token_is(after, "=") &&
           (before->kind == TOKEN_WORD ? !token_is_among(before, CONTROL_WORDS)
                                       : token_is_among(before, ", {"));
}

static void note_words(Guard *guard, Bytes text) {
    Lexer lexer = lexer_start(guard->arena, text);
    Token before = {0}, word = {0};
    for (Token token; lexer_next(&token, &lexer); before = word, word = token) {
        if (token.kind == TOKEN_WORD)
            add_once(guard->arena, &guard->mentioned, token_text(guard->arena, &token));
        if (before.text.size && is_declaration(&before, &word, &token))
            add_once(guard->arena, &guard->declared, token_text(guard->arena, &word));
        if (word.kind == TOKEN_WORD && word.text.size && token_is(&token, "(") &&
            !token_is(&before, "define") && !token_is_among(&word, TYPE_WORDS))
            add_once(guard->arena, &guard->called, token_text(guard->arena, &word));
    }
}

static void note_expansions(Guard *guard, const Outline *outline, Bytes text, const char *name) {
    VEC_EACH (macro, &outline->macros)
        if (string_equal(macro->name, name))
            note_words(guard, bytes_slice(text, macro->start, macro->end));
}

// The foot also calls what the task's macros call on its behalf.
static void note_foot(Guard *guard) {
    const SourcePart *answer = guard->answer;
    note_words(guard, answer->frame.foot.text);
    for (size_t i = 0; i < guard->mentioned.count; i++) {
        const char *name = guard->mentioned.items[i];
        note_expansions(guard, &answer->head_outline, answer->frame.head.text, name);
        VEC_EACH (part, &guard->reached)
            if ((*part)->supplied)
                note_expansions(guard, &(*part)->outline, (*part)->source.text, name);
    }
}

static SourceParts reached_from(Arena *arena, SourcePart *answer) {
    SourceParts reached = {0};
    *VEC_ADD(arena, &reached) = answer;
    for (size_t i = 0; i < reached.count; i++) {
        const SourceParts *includes = &reached.items[i]->includes;
        VEC_EACH (included, includes) {
            bool is_new = true;
            VEC_EACH (known, &reached)
                is_new &= *known != *included;
            if (is_new)
                *VEC_ADD(arena, &reached) = *included;
        }
    }
    return reached;
}

// A value that the foot defines under #ifndef is there for the student to choose.
static bool is_scaffolds_macro(const Guard *guard, const char *name) {
    VEC_EACH (macro, &guard->answer->foot_outline.macros)
        if (!macro->removes && string_equal(macro->name, name) &&
            (!macro->is_default || strings_contain(&guard->called, name)))
            return true;
    VEC_EACH (part, &guard->reached)
        if ((*part)->supplied && outline_defines(&(*part)->outline, name) &&
            strings_contain(&guard->called, name))
            return true;
    return outline_defines(&guard->answer->head_outline, name);
}

static bool may_be_removed(const Guard *guard, const SourcePart *definer,
                           const MacroLine *definition) {
    VEC_EACH (part, &guard->reached)
        VEC_EACH (macro, &(*part)->outline.macros)
            if (macro->removes && string_equal(macro->name, definition->name) &&
                (*part != definer || macro > definition))
                return true;
    return false;
}

static void add_error(Buf *out, Arena *arena, const SourcePart *part, const MacroLine *macro) {
    char *where = arena_strdup(arena, excerpt_where(arena, &part->source, macro->line));
    for (char *at = where; (at = strpbrk(at, "\"\\"));)
        *at = '?';
    buf_format(out,
               "#error \"" RULE_MARK "%s: the macro %s redefines a function that the foot calls; "
               "rename it, or #undef it at the end of your answer\"",
               where, macro->name);
}

// A macro that was there before the answer is put back; one that is new must be gone again.
static void check_at_end(Guard *guard, const SourcePart *part, const MacroLine *macro) {
    const char *name = macro->name;
    buf_format(&guard->before, "#ifdef %s\n#define PARGRADE_HAD_%s\n#endif\n", name, name);
    buf_format(&guard->after, "#if defined %s && !defined PARGRADE_HAD_%s\n", name, name);
    add_error(&guard->after, guard->arena, part, macro);
    buf_add_text(&guard->after, "\n#endif\n");
}

static void restore(Guard *guard, const char *name) {
    buf_format(&guard->before, "#pragma push_macro(\"%s\")\n", name);
    buf_format(&guard->after, "#pragma pop_macro(\"%s\")\n", name);
    strings_add(guard->arena, &guard->handled, name);
}

static void guard_against(Guard *guard, SourcePart *part, const MacroLine *macro) {
    const char *name = macro->name;
    if (strings_contain(&guard->handled, name) || outline_defines(&guard->allowed[0], name) ||
        outline_defines(&guard->allowed[1], name))
        return;
    bool is_constant =
        strings_contain(&guard->declared, name) && !strings_contain(&guard->called, name);
    if (is_constant || is_scaffolds_macro(guard, name) ||
        word_is_among(bytes_of(name), CONTROL_WORDS)) {
        restore(guard, name);
    } else if (!macro->removes && strings_contain(&guard->called, name)) {
        if (guard->forbidden->count == REPLACED_LIMIT || may_be_removed(guard, part, macro)) {
            check_at_end(guard, part, macro);
            restore(guard, name);
        } else {
            *VEC_ADD(guard->arena, guard->forbidden) = (ForbiddenMacro){part, macro};
        }
    }
}

static bool holds_students_macros(const SourceParts *parts) {
    VEC_EACH (part, parts)
        if (part_is_students(*part) && (*part)->outline.macros.count)
            return true;
    return false;
}

static bool guard_foot(ForbiddenMacros *forbidden, const Layout *layout, SourcePart *answer,
                       Error *error) {
    Arena *arena = layout->hand_in->arena;
    Bytes starter, reference;
    if (!starter_text(&starter, arena, layout->hand_in->task, answer->submit, error) ||
        !reference_text(&reference, arena, layout->hand_in->task, answer->submit, error))
        return false;
    Guard guard = {.arena = arena,
                   .answer = answer,
                   .reached = reached_from(arena, answer),
                   .forbidden = forbidden};
    if (holds_students_macros(&guard.reached)) {
        guard.allowed[0] = outline_of(arena, starter);
        guard.allowed[1] = outline_of(arena, reference);
        note_foot(&guard);
    }
    VEC_EACH (part, &guard.reached)
        if (part_is_students(*part))
            VEC_EACH (macro, &(*part)->outline.macros)
                guard_against(&guard, *part, macro);
    answer->before = buf_finish(&guard.before, arena);
    answer->after = buf_finish(&guard.after, arena);
    return true;
}

static bool is_forbidden(const ForbiddenMacros *forbidden, const MacroLine *macro) {
    VEC_EACH (entry, forbidden)
        if (entry->macro == macro)
            return true;
    return false;
}

// An #error in the place of a #define fires exactly if the #define would have been live.
static void replace_forbidden(Arena *arena, SourcePart *part, const ForbiddenMacros *forbidden) {
    Bytes text = part->source.text;
    Buf changed = {0};
    size_t copied = 0;
    VEC_EACH (macro, &part->outline.macros) {
        if (!is_forbidden(forbidden, macro))
            continue;
        buf_add(&changed, bytes_slice(text, copied, macro->start));
        add_error(&changed, arena, part, macro);
        for (int i = count_line_ends(bytes_slice(text, macro->start, macro->end)); i; i--)
            buf_add_text(&changed, " \\\n");
        copied = macro->end;
    }
    if (!copied)
        return;
    buf_add(&changed, bytes_slice(text, copied, text.size));
    size_t size = changed.size;
    part->source.text = (Bytes){buf_finish(&changed, arena), size};
    part->is_changed = true;
}

bool guard_feet(Layout *layout, Error *error) {
    ForbiddenMacros forbidden = {0};
    VEC_EACH (part, &layout->parts)
        if ((*part)->is_code && (*part)->frame.foot.name &&
            !guard_foot(&forbidden, layout, *part, error))
            return false;
    VEC_EACH (part, &layout->parts)
        replace_forbidden(layout->hand_in->arena, *part, &forbidden);
    return true;
}

bool splice_rule_in_log(Buf *message, Bytes log) {
    static const char mark[] = "\"" RULE_MARK;
    for (Bytes line; bytes_next_line(&line, &log);) {
        const char *found = line.size ? memmem(line.data, line.size, mark, strlen(mark)) : NULL;
        if (!found)
            continue;
        Bytes rest = bytes_slice(line, (size_t)(found - line.data) + strlen(mark), line.size);
        const char *end = memchr(rest.data, '"', rest.size);
        text_escape_line(message, bytes_slice(rest, 0, end ? (size_t)(end - rest.data) : rest.size),
                         MESSAGE_LIMIT);
        return true;
    }
    return false;
}
