#include "splice/own_text.h"

#include "splice/gather.h"

bool splice_takes_only_text(const Task *task) {
    VEC_EACH (submit, &task->submit)
        if (!submit_is_text(task, submit))
            return false;
    return !task->build.student_files;
}

bool splice_own_text(Excerpts *out, Arena *arena, const Task *task, const Snapshot *snapshot,
                     const char *within, Error *error) {
    HandInFiles hand_in = hand_in_files_start(arena, task, snapshot);
    FoundAnswers found;
    Layout layout;
    *out = (Excerpts){0};
    if (!find_answers(&found, &hand_in, within, error))
        return false;
    if (is_refused(&hand_in))
        return true;
    if (!gather_files(&layout, &hand_in, &found, error))
        return false;
    VEC_EACH (each, &layout.parts) {
        const SourcePart *part = *each;
        if (part->origin.entry && part->source.name && part->source.text.size &&
            (part->is_code || part->submit))
            *VEC_ADD(arena, out) = part->lifted.name ? part->before_lifting : part->source;
    }
    return true;
}
