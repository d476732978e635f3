#include "splice/account.h"

#include "base/path.h"
#include "base/text.h"
#include "splice/names.h"
#include "splice/ownership.h"
#include "splice/strays.h"

static bool matters(const SourcePart *part) {
    return part->origin.entry && (part->submit || part->is_code || !is_documentation(part->place));
}

// Names are relative to the answer's folder, so that moving it is no new attempt.
static Digest attempt_of(StudentFiles *counted, const Layout *layout) {
    Arena *arena = layout->hand_in->arena;
    Strings files = {0};
    VEC_EACH (each, &layout->parts) {
        const SourcePart *part = *each;
        if (!matters(part))
            continue;
        *VEC_ADD(arena, counted) = part->origin;
        strings_add(
            arena, &files,
            arena_format(arena, "%s %s", part->origin.entry->content.hex, part->source.name));
    }
    strings_sort(&files);
    Hasher hasher = hasher_start();
    hasher_add_strings(&hasher, &files);
    return hasher_finish(&hasher);
}

// Whichever candidate is picked later, it was there when this was first seen.
static Digest attempt_in_doubt(StudentFiles *counted, const HandInFiles *hand_in) {
    Hasher hasher = hasher_start();
    VEC_EACH (submit, &hand_in->task->submit) {
        StudentFiles files = hand_in_files_named(hand_in, hand_in->arena, submit->name);
        VEC_EACH (file, &files) {
            hasher_add_text(&hasher, file->entry->content.hex);
            *VEC_ADD(hand_in->arena, counted) = *file;
        }
    }
    return hasher_finish(&hasher);
}

static Strings paths_of(Arena *arena, const StudentFiles *files) {
    Strings paths = {0};
    VEC_EACH (file, files)
        strings_add(arena, &paths,
                    arena_strdup(arena, file->cell ? file->cell->notebook : file->entry->path));
    strings_sort(&paths);
    size_t kept = 0;
    VEC_EACH (path, &paths)
        if (!kept || !string_equal(paths.items[kept - 1], *path))
            paths.items[kept++] = *path;
    paths.count = kept;
    return paths;
}

// The work may lie in a header or a further file alone. A report beside the starter is no work.
static bool find_untouched(bool *any, bool *all, const Layout *layout, Error *error) {
    HandInFiles *hand_in = layout->hand_in;
    const StudentFiles *answers = &layout->found.answers;
    const SubmitFile *submits = hand_in->task->submit.items;
    *all = answers->count > 0;
    for (size_t i = 0; i < answers->count; i++) {
        bool untouched = false;
        if (i && is_documentation(submits[i].name))
            continue;
        if (!is_untouched(&untouched, hand_in, answers->items[i], &submits[i], error))
            return false;
        *any |= untouched;
        *all &= untouched;
    }
    VEC_EACH (each, &layout->parts) {
        const SourcePart *part = *each;
        if (*all && matters(part) && !part->submit &&
            (part->is_code || is_source_for(submits, part->place)) &&
            (part->is_included || !resembles_answer(hand_in->task, submits, part->place)) &&
            !is_given(all, hand_in, part->origin, error))
            return false;
    }
    return true;
}

static const char *remark_on(Arena *arena, const Layout *layout, bool is_starter) {
    const Task *task = layout->hand_in->task;
    const StudentFiles *answers = &layout->found.answers;
    Buf remark = {0};
    for (size_t i = 0; i < answers->count; i++) {
        const char *path = answers->items[i].entry->path, *name = task->submit.items[i].name;
        if (compare_names(path_name(path), path_name(name)))
            buf_format(&remark, "%s%s was graded as %s.", remark.size ? " " : "",
                       text_shown(arena, path), text_shown(arena, name));
    }
    if (is_starter)
        buf_format(&remark, "%s%s was graded.", remark.size ? " " : "",
                   task->starter && answers->items[0].entry->size ? "The untouched starter"
                                                                  : "An empty file");
    return remark.size ? buf_finish(&remark, arena) : NULL;
}

bool give_account(Spliced *out, Arena *arena, const Layout *layout, Error *error) {
    HandInFiles *hand_in = layout->hand_in;
    StudentFiles counted = {0};
    bool is_found = layout->parts.count, has_untouched = false;
    out->attempt = is_found ? attempt_of(&counted, layout) : attempt_in_doubt(&counted, hand_in);
    out->paths = paths_of(arena, &counted);
    if (hand_in->status == SPLICE_AMBIGUOUS && !is_found)
        return true;
    if (!find_untouched(&has_untouched, &out->is_starter, layout, error))
        return false;
    if (is_found)
        out->remark = remark_on(arena, layout, out->is_starter);
    out->is_guess = is_found && !layout->found.is_picked && layout->found.answers.count &&
                    !submit_named(hand_in->task, layout->found.answers.items[0].entry->path);
    bool lacks_work = !is_found || hand_in->lacks_source || out->is_starter;
    return (is_found && layout->found.is_picked) || !(lacks_work || has_untouched) ||
           note_doubt(out, arena, hand_in, &counted, !lacks_work, error);
}
