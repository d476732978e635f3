#include "splice/splice.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/account.h"
#include "splice/assemble.h"
#include "splice/gather.h"
#include "splice/hints.h"
#include "splice/join.h"
#include "splice/macros.h"
#include "splice/names.h"
#include "splice/script_uses.h"
#include "splice/uses.h"

#include <string.h>
#include <unistd.h>

static Strings ruled_names(Arena *arena, const Task *task, bool required) {
    Strings names = {0};
    VEC_EACH (run, &task->runs)
        VEC_EACH (name, required ? &run->require : &run->forbid)
            if (!strings_contain(&names, *name))
                strings_add(arena, &names, *name);
    return names;
}

// A macro of the student's own by a forbidden name is no system macro.
static Strings without_own_macros(const Layout *layout, const Strings *names) {
    Strings kept = {0};
    VEC_EACH (name, names) {
        bool is_own = false;
        VEC_EACH (part, &layout->parts)
            is_own |= outline_defines(&(*part)->outline, *name);
        if (!is_own)
            strings_add(layout->hand_in->arena, &kept, *name);
    }
    return kept;
}

static void check_text(HandInFiles *hand_in, const SourcePart *part, bool forbids_calls) {
    Arena *arena = hand_in->arena;
    const Outline *outline = &part->outline;
    if (outline->line_directive)
        refuse(hand_in, SPLICE_RULE_VIOLATION,
               "%s: a #line directive or line marker is not allowed, because it hides whose line "
               "is whose; remove it",
               excerpt_where(arena, &part->source, outline->line_directive));
    if (outline->system_header_pragma && forbids_calls)
        refuse(hand_in, SPLICE_RULE_VIOLATION,
               "%s: the system_header pragma is not allowed, because it hides calls from this "
               "task's rules; remove it",
               excerpt_where(arena, &part->source, outline->system_header_pragma));
    if (outline->spill && part->frame.foot.name)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s: %s",
               excerpt_where(arena, &part->source, outline->spill_line), outline->spill);
    if (!hand_in->hint)
        give_hint(hand_in, hint_for(arena, &part->frame, &part->source));
}

static bool is_framed(const SourcePart *part) {
    return part->frame.head.name || part->frame.foot.name;
}

static bool is_joined(const SourcePart *part) {
    return !part->is_code && (is_framed(part) || (part->source.seams.count &&
                                                  dialect_of(part->place) != DIALECT_NONE));
}

static TreeFile tree_file(LineMap *lines, Arena *arena, const HandInFiles *hand_in,
                          const SourcePart *part) {
    const SnapshotEntry *entry = part->origin.entry;
    TreeFile file = {.path = arena_strdup(arena, part->place)};
    file.executable = part->supplied ? access(part->supplied->path, X_OK) == 0
                                     : entry && entry->executable && !part->is_code;
    bool is_as_saved = !part->is_changed && !is_framed(part) && !part->origin.cell;
    if (is_as_saved && part->supplied) {
        file.host_path = arena_strdup(arena, part->supplied->path);
    } else if (is_as_saved && entry) {
        file.host_path = snapshot_object_path(arena, hand_in->snapshot, entry);
    } else {
        Buf text = {0};
        if (is_joined(part))
            join(&text, lines, arena, part);
        else
            assemble(&text, part);
        file.content.size = text.size;
        file.content.data = buf_finish(&text, arena);
    }
    return file;
}

static void add_names(Spliced *out, Arena *arena, const SourcePart *part) {
    Strings *names = part_is_students(part) ? &out->student_names : &out->scaffold_names;
    strings_add_all(arena, names, &part->names);
    VEC_EACH (seam, &part->source.seams)
        strings_add(arena, names, excerpt_seam_name(arena, &part->source, seam));
    const char *frame[] = {part->frame.head.name, part->frame.foot.name};
    for (size_t i = 0; i < COUNT_OF(frame); i++)
        if (frame[i] && !strings_contain(&out->scaffold_names, frame[i]))
            strings_add(arena, &out->scaffold_names, frame[i]);
    if (part->frame.foot.name)
        strings_add(arena, &out->foot_names, part->frame.foot.name);
    // A compiler would read "-x.c" as an option and "@x.c" as a list of them.
    const char *name = part->source.name;
    if (part->may_be_unit && !part->is_included && !is_header(name))
        strings_add(arena, &out->units,
                    strchr("-@", name[0]) ? arena_format(arena, "./%s", name) : name);
}

static bool hash_file(Hasher *hasher, const SourcePart *part, const TreeFile *file, Error *error) {
    Digest content =
        file->host_path && !part->supplied ? part->origin.entry->content : digest_of(file->content);
    if (file->host_path && part->supplied && !digest_of_file(&content, file->host_path, error))
        return false;
    hasher_add_text(hasher, file->path);
    hasher_add_text(hasher, content.hex);
    hasher_add_number(hasher, file->executable);
    return true;
}

static bool write_tree(Spliced *out, Arena *arena, const Layout *layout, Error *error) {
    Hasher hasher = hasher_start();
    hasher_add_text(&hasher, out->folder);
    VEC_EACH (part, &layout->parts) {
        TreeFile file = *VEC_ADD(arena, &out->files) =
            tree_file(&out->lines, arena, layout->hand_in, *part);
        add_names(out, arena, *part);
        if (!hash_file(&hasher, *part, &file, error))
            return false;
    }
    hasher_add_strings(&hasher, &out->units);
    line_map_hash(&hasher, &out->lines);
    out->tree = hasher_finish(&hasher);
    return true;
}

static bool lay_out(Spliced *out, Arena *arena, Layout *layout, Error *error) {
    HandInFiles *hand_in = layout->hand_in;
    Strings forbidden = ruled_names(hand_in->arena, hand_in->task, false);
    Strings required = ruled_names(hand_in->arena, hand_in->task, true);
    Strings watched = without_own_macros(layout, &forbidden);
    VEC_EACH (part, &layout->parts) {
        Dialect dialect = (*part)->origin.entry ? dialect_of((*part)->place) : DIALECT_NONE;
        if (dialect != DIALECT_NONE) {
            const Excerpt *text =
                (*part)->lifted.name ? &(*part)->before_lifting : &(*part)->source;
            script_find_uses(&out->named, arena, text, dialect, &forbidden);
            script_find_uses(&out->named, arena, text, dialect, &required);
        }
        if (!(*part)->is_code || !(*part)->origin.entry)
            continue;
        check_text(hand_in, *part, forbidden.count);
        if (!find_written_calls(&out->written, arena, &(*part)->source, &watched))
            refuse(hand_in, SPLICE_COMPILE_ERROR,
                   "with %s more than %d lines call one function that this task forbids, which is "
                   "too many to be checked; remove those that are not compiled",
                   text_shown(hand_in->arena, (*part)->origin.entry->path), USE_LIMIT);
    }
    return is_refused(hand_in) ||
           (guard_feet(layout, error) && write_tree(out, arena, layout, error));
}

static bool finish(Spliced *out, Arena *arena, HandInFiles *hand_in, const FoundAnswers *found,
                   Error *error) {
    *out = (Spliced){.folder = arena_strdup(arena, found->folder)};
    Layout layout = {.hand_in = hand_in, .found = *found};
    if ((!is_refused(hand_in) &&
         !(gather_files(&layout, hand_in, found, error) && lay_out(out, arena, &layout, error))) ||
        !give_account(out, arena, &layout, error))
        return false;
    out->status = hand_in->status;
    if (is_refused(hand_in)) {
        out->message = arena_strdup(arena, hand_in->message);
        out->tree = digest_of(bytes_of(out->message));
    } else if (hand_in->hint) {
        out->hint = arena_strdup(arena, hand_in->hint);
    }
    return true;
}

bool splice_hand_in(Spliced *out, Arena *arena, const Task *task, const Snapshot *snapshot,
                    const char *within, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    HandInFiles hand_in = hand_in_files_start(&scratch, task, snapshot);
    FoundAnswers found;
    return find_answers(&found, &hand_in, within, error) &&
           finish(out, arena, &hand_in, &found, error);
}

bool splice_nothing(Spliced *out, Arena *arena, const Task *task, Error *error) {
    SCOPED(arena_dispose) Arena scratch = {0};
    Snapshot empty = {0};
    HandInFiles hand_in = hand_in_files_start(&scratch, task, &empty);
    return finish(out, arena, &hand_in, &(FoundAnswers){.base = "", .folder = ""}, error);
}
