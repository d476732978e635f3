#include "splice/gather.h"

#include "base/path.h"
#include "splice/admit.h"
#include "splice/content.h"
#include "splice/includes.h"
#include "splice/names.h"
#include "splice/script_frame.h"

static void note_scaffold_includes(Layout *layout, const Outline *outline) {
    VEC_EACH (include, &outline->includes)
        *VEC_ADD(layout->hand_in->arena, &layout->scaffold_includes) = *include;
}

static bool add_supplied(Layout *layout, const TaskFile *file, Error *error) {
    const char *place = path_follow(layout->hand_in->arena, layout->found.folder, file->name);
    SourcePart *part = place ? layout_add(layout, place) : NULL;
    if (!part)
        return fail(error, "the supplied file %s has no place of its own in the build", file->name);
    part->supplied = file;
    part->may_be_unit = !is_build_file(place);
    if (is_c_family(place) && !layout_read_code(layout, part, error))
        return false;
    if (dialect_of(place) != DIALECT_NONE && !layout_read_text(layout, part, error))
        return false;
    note_scaffold_includes(layout, &part->outline);
    return true;
}

static bool read_scaffold(Excerpt *out, Outline *outline, Layout *layout, const char *path,
                          Error *error) {
    Arena *arena = layout->hand_in->arena;
    *out = (Excerpt){.name = path ? path_name(path) : NULL, .text = {"", 0}};
    if (path && !source_text_read(&out->text, arena, path, error))
        return false;
    *outline = outline_of(arena, out->text);
    note_scaffold_includes(layout, outline);
    return true;
}

static void cut_frame(Layout *layout, SourcePart *part) {
    HandInFiles *hand_in = layout->hand_in;
    bool is_cpp = !string_equal(hand_in->task->language, "c");
    FrameCut cut = frame_cut(hand_in->arena, &part->frame, &part->source, is_cpp);
    part->source = cut.answer;
    if (cut.edit)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s", cut.edit);
    give_hint(hand_in, cut.hint);
}

bool submit_is_text(const Task *task, const SubmitFile *submit) {
    return submit == task->submit.items || submit->head || submit->foot ||
           is_c_family(submit->name) || dialect_of(submit->name) != DIALECT_NONE ||
           is_build_file(submit->name) || string_equal(submit->name, task->build.file);
}

// A student's own build files know the student's own names.
static bool add_answer(Layout *layout, const SubmitFile *submit, StudentFile file, Error *error) {
    HandInFiles *hand_in = layout->hand_in;
    const char *place = hand_in->task->build.student_files && file.entry
                            ? file.entry->path
                            : path_join(hand_in->arena, layout->found.folder, submit->name);
    SourcePart *part = layout_add(layout, place);
    if (!part)
        return fail(error, "the submit file %s takes the place of another file of the task",
                    submit->name);
    part->submit = submit;
    part->origin = file;
    part->may_be_unit = true;
    if (!submit_is_text(hand_in->task, submit) && !file.cell)
        return true;
    if (!layout_read_answer(layout, part, error) ||
        !read_scaffold(&part->frame.head, &part->head_outline, layout, submit->head, error) ||
        !read_scaffold(&part->frame.foot, &part->foot_outline, layout, submit->foot, error))
        return false;
    if (dialect_of(place) != DIALECT_NONE && (submit->head || submit->foot) && !is_refused(hand_in))
        script_fit(hand_in, part);
    if (!is_c_family(place) || is_refused(hand_in))
        return true;
    if (submit->head || submit->foot)
        cut_frame(layout, part);
    return layout_read_code(layout, part, error);
}

static bool is_further_file(const Layout *layout, const char *path) {
    const Task *task = layout->hand_in->task;
    const char *folder = layout->found.folder;
    VEC_EACH (answer, &layout->found.answers)
        if (string_equal(answer->entry->path, path))
            return false;
    SCOPED(arena_dispose) Arena scratch = {0};
    if (task->build.student_files && path_is_within(path, folder))
        return !is_clutter(&scratch, path_from(&scratch, folder, path));
    // The student kit's starter.c may still lie beside the answer.
    return matches_also(layout, path) && !layout_supplied_named(layout, path) &&
           !(task->starter && path_ends_with(path, path_name(task->starter->path)));
}

static bool add_further(Layout *layout, StudentFile file, Error *error) {
    const char *path = file.entry->path;
    if (is_refused(layout->hand_in) || !is_further_file(layout, path))
        return true;
    const SourcePart *supplied = is_c_family(path) ? layout_supplied_named(layout, path) : NULL;
    SourcePart *part = NULL;
    if (supplied)
        layout_add_stand_in(layout, path, supplied, true);
    else if (!layout_add_student(&part, layout, file, path, error))
        return false;
    if (part)
        part->may_be_unit = true;
    return true;
}

bool gather_files(Layout *out, HandInFiles *hand_in, const FoundAnswers *found, Error *error) {
    const Task *task = hand_in->task;
    *out = (Layout){.hand_in = hand_in, .found = *found};
    out->search_folders = include_folders(hand_in->arena, task, found->folder);
    bool succeeded = true;
    for (size_t i = 0; i < task->submit.count; i++) {
        StudentFile file = i < found->answers.count ? found->answers.items[i] : (StudentFile){0};
        succeeded = succeeded && add_answer(out, &task->submit.items[i], file, error);
    }
    VEC_EACH (file, &task->supplied)
        succeeded = succeeded && add_supplied(out, file, error);
    // Of two cells that write one file, the later is what running the notebook leaves.
    for (size_t i = hand_in->cells.count; i--;)
        succeeded = succeeded && add_further(out, hand_in->cells.items[i], error);
    VEC_EACH (entry, &hand_in->snapshot->entries)
        succeeded = succeeded && add_further(out, (StudentFile){.entry = entry}, error);
    return succeeded && follow_includes(out, error);
}
