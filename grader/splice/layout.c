#include "splice/layout.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "splice/admit.h"
#include "splice/content.h"
#include "splice/includes.h"
#include "splice/names.h"

#include <fcntl.h>

enum { FILE_LIMIT = 5000 };
#define FRAMED_FILE_LIMIT (1 * MIB)
#define TOTAL_TEXT_LIMIT (32 * MIB)

bool part_is_students(const Part *part) {
    return !part->supplied && !part->stands_for;
}

Part *layout_part_at(const Layout *layout, const char *place) {
    VEC_EACH (part, &layout->parts)
        if (string_equal((*part)->place, place))
            return *part;
    return NULL;
}

Part *layout_supplied_named(const Layout *layout, const char *path) {
    VEC_EACH (part, &layout->parts)
        if ((*part)->supplied && string_equal(path_name((*part)->place), path_name(path)))
            return *part;
    return NULL;
}

Part *layout_add(Layout *layout, const char *place) {
    Arena *arena = layout->hand_in->arena;
    if (path_is_within(layout->found.folder, place))
        return NULL;
    VEC_EACH (other, &layout->parts)
        if (path_is_under(place, (*other)->place) || path_is_under((*other)->place, place))
            return NULL;
    if (layout->parts.count == FILE_LIMIT) {
        refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
               "the build would take more than %d files; hand in only what it needs", FILE_LIMIT);
        return NULL;
    }
    Part *part = *VEC_ADD(arena, &layout->parts) = arena_alloc(arena, sizeof *part);
    part->place = place;
    part->source =
        (Excerpt){.name = path_from(arena, layout->found.folder, place), .text = {"", 0}};
    strings_add(arena, &part->names, part->source.name);
    return part;
}

static bool fits_limits(Layout *layout, const Part *part) {
    Arena *arena = layout->hand_in->arena;
    const SnapshotEntry *entry = part->origin.entry;
    bool is_framed = part->submit && (part->submit->head || part->submit->foot);
    size_t limit = is_framed ? FRAMED_FILE_LIMIT : SOURCE_FILE_LIMIT;
    layout->text_size += entry->size;
    if (entry->size > limit)
        refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
               "%s is larger than %s, the limit for this source file",
               text_shown(arena, entry->path), format_size(arena, limit));
    else if (layout->text_size > TOTAL_TEXT_LIMIT)
        refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
               "with %s the source files come to more than %s, which is the limit",
               text_shown(arena, entry->path), format_size(arena, TOTAL_TEXT_LIMIT));
    return !is_refused(layout->hand_in);
}

static bool read_text(Layout *layout, Part *part, Error *error) {
    Arena *arena = layout->hand_in->arena;
    SCOPED(buf_dispose) Buf saved = {0};
    if (part->supplied) {
        if (!fs_read(&saved, part->supplied->path, SOURCE_FILE_LIMIT, error))
            return false;
    } else if (part->origin.entry && fits_limits(layout, part) &&
               !hand_in_read(&saved, layout->hand_in, part->origin, error)) {
        return false;
    }
    part->source.text = source_text(arena, buf_bytes(&saved));
    part->is_changed = !bytes_equal(part->source.text, buf_bytes(&saved));
    if (part->origin.cell)
        part->source.seams = part->origin.cell->seams;
    return true;
}

bool layout_read_code(Layout *layout, Part *part, Error *error) {
    if (part->is_code || part->stands_for)
        return true;
    part->is_code = true;
    if (!part->submit && !read_text(layout, part, error))
        return false;
    part->outline = outline_of(layout->hand_in->arena, part->source.text);
    return true;
}

static bool read_start(Buf *out, const HandIn *hand_in, StudentFile file, Error *error) {
    if (file.cell)
        return hand_in_read(out, hand_in, file, error);
    const char *path = snapshot_object_path(hand_in->arena, hand_in->snapshot, file.entry);
    SCOPED(fd_dispose) int fd = open(path, O_RDONLY | O_CLOEXEC);
    return (fd >= 0 && fd_read_up_to(out, fd, BINARY_SAMPLE)) ||
           fail_errno(error, "cannot read %s", path);
}

bool layout_add_student(Part **out, Layout *layout, StudentFile file, const char *place,
                        Error *error) {
    *out = NULL;
    if (is_refused(layout->hand_in) || layout_part_at(layout, place) ||
        !may_enter(layout, file, place))
        return true;
    SCOPED(buf_dispose) Buf start = {0};
    if (!read_start(&start, layout->hand_in, file, error))
        return false;
    Part *part = *out = is_machine_code(buf_bytes(&start)) ? NULL : layout_add(layout, place);
    if (!part)
        return true;
    part->origin = file;
    if (is_c_family(place))
        return layout_read_code(layout, part, error);
    return !(file.cell || is_build_file(place)) || read_text(layout, part, error);
}

static void note_scaffold_includes(Layout *layout, const Outline *outline) {
    VEC_EACH (include, &outline->includes)
        *VEC_ADD(layout->hand_in->arena, &layout->scaffold_includes) = *include;
}

static bool add_supplied(Layout *layout, const TaskFile *file, Error *error) {
    const char *place = path_follow(layout->hand_in->arena, layout->found.folder, file->name);
    Part *part = place ? layout_add(layout, place) : NULL;
    if (!part)
        return fail(error, "the supplied file %s has no place of its own in the build", file->name);
    part->supplied = file;
    part->may_be_unit = !is_build_file(place);
    if (is_c_family(place) && !layout_read_code(layout, part, error))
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

static void cut_frame(Layout *layout, Part *part) {
    HandIn *hand_in = layout->hand_in;
    bool is_cpp = !string_equal(hand_in->task->language, "c");
    Cut cut = frame_cut(hand_in->arena, &part->frame, &part->source, is_cpp);
    part->source = cut.answer;
    if (cut.edit)
        refuse(hand_in, SPLICE_COMPILE_ERROR, "%s", cut.edit);
    give_hint(hand_in, cut.hint);
}

static bool refuse_binary(HandIn *hand_in, StudentFile file, Error *error) {
    SCOPED(buf_dispose) Buf start = {0};
    if (!read_start(&start, hand_in, file, error))
        return false;
    const char *kind = binary_kind(buf_bytes(&start));
    if (kind)
        refuse(hand_in, SPLICE_COMPILE_ERROR,
               "%s is %s, not source code; save the code as plain text and hand that in",
               text_shown(hand_in->arena, file.entry->path), kind);
    return true;
}

// A report or a picture may be asked for beside the code.
static bool is_text(const Task *task, const SubmitFile *submit) {
    return submit == task->submit.items || submit->head || submit->foot ||
           is_c_family(submit->name) || is_build_file(submit->name);
}

// A student's own build files know the student's own names.
static bool add_answer(Layout *layout, const SubmitFile *submit, StudentFile file, Error *error) {
    HandIn *hand_in = layout->hand_in;
    const char *place = hand_in->task->build.student_files && file.entry
                            ? file.entry->path
                            : path_join(hand_in->arena, layout->found.folder, submit->name);
    Part *part = layout_add(layout, place);
    if (!part)
        return fail(error, "the submit file %s takes the place of another file of the task",
                    submit->name);
    part->submit = submit;
    part->origin = file;
    part->may_be_unit = true;
    if (!is_text(hand_in->task, submit) && !file.cell)
        return true;
    if ((file.entry && !refuse_binary(hand_in, file, error)) || !read_text(layout, part, error) ||
        !read_scaffold(&part->frame.head, &part->head_outline, layout, submit->head, error) ||
        !read_scaffold(&part->frame.foot, &part->foot_outline, layout, submit->foot, error))
        return false;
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
    Part *part = NULL;
    if (!is_refused(layout->hand_in) && is_further_file(layout, file.entry->path) &&
        !layout_add_student(&part, layout, file, file.entry->path, error))
        return false;
    if (part)
        part->may_be_unit = true;
    return true;
}

bool layout_build(Layout *out, HandIn *hand_in, const Found *found, Error *error) {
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
