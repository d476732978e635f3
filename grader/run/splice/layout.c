#include "splice/layout.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "splice/admit.h"
#include "splice/content.h"
#include "splice/names.h"
#include "splice/script.h"

enum { FILE_LIMIT = 5000, CODING_SAMPLE = 160 };
#define FRAMED_FILE_LIMIT (1 * MIB)
#define TOTAL_TEXT_LIMIT (32 * MIB)

bool part_is_students(const SourcePart *part) {
    return !part->supplied && !part->stands_for;
}

SourcePart *layout_part_at(const Layout *layout, const char *place) {
    VEC_EACH (part, &layout->parts)
        if (string_equal((*part)->place, place))
            return *part;
    return NULL;
}

SourcePart *layout_supplied_named(const Layout *layout, const char *path) {
    VEC_EACH (part, &layout->parts)
        if ((*part)->supplied && string_equal(path_name((*part)->place), path_name(path)))
            return *part;
    return NULL;
}

SourcePart *layout_add(Layout *layout, const char *place) {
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
    SourcePart *part = *VEC_ADD(arena, &layout->parts) = arena_alloc(arena, sizeof *part);
    part->place = place;
    part->source =
        (Excerpt){.name = path_from(arena, layout->found.folder, place), .text = {"", 0}};
    strings_add(arena, &part->names, part->source.name);
    return part;
}

SourcePart *layout_add_stand_in(Layout *layout, const char *place, const SourcePart *original,
                                bool may_be_unused) {
    Arena *arena = layout->hand_in->arena;
    SourcePart *part = layout_add(layout, place);
    if (!part)
        return NULL;
    const char *way = path_from(arena, path_folder(arena, place), original->place);
    part->stands_for = original;
    part->is_changed = true;
    part->source.text = bytes_of(arena_format(arena, "#include \"%s\"\n", way));
    *VEC_ADD(arena, &part->outline.includes) =
        (Include){.name = way, .only_possible = may_be_unused};
    return part;
}

static bool fits_limits(Layout *layout, const SourcePart *part) {
    Arena *arena = layout->hand_in->arena;
    const SnapshotEntry *entry = part->origin.entry;
    bool is_framed = part->submit && (part->submit->head || part->submit->foot);
    bool is_script = dialect_of(part->place) != DIALECT_NONE;
    size_t limit = is_framed || is_script ? FRAMED_FILE_LIMIT : SOURCE_FILE_LIMIT;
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

// Python and javac insist on UTF-8, even in comments, unless the file names its coding.
static Bytes as_unicode(Arena *arena, Bytes text) {
    if (utf8_is_valid(text) || bytes_contain(bytes_slice(text, 0, CODING_SAMPLE), "coding"))
        return text;
    Buf decoded = {0};
    text_decode(&decoded, text, CODE_PAGE_WINDOWS);
    size_t size = decoded.size;
    return (Bytes){buf_finish(&decoded, arena), size};
}

bool layout_read_text(Layout *layout, SourcePart *part, Error *error) {
    Arena *arena = layout->hand_in->arena;
    SCOPED(buf_dispose) Buf saved = {0};
    if (part->supplied) {
        if (!fs_read(&saved, part->supplied->path, SOURCE_FILE_LIMIT, error))
            return false;
    } else if (part->origin.entry && fits_limits(layout, part) &&
               !student_file_read(&saved, layout->hand_in, part->origin, error)) {
        return false;
    }
    part->source.text = source_text(arena, buf_bytes(&saved));
    if (dialect_of(part->place) != DIALECT_NONE)
        part->source.text = as_unicode(arena, part->source.text);
    part->is_changed = !bytes_equal(part->source.text, buf_bytes(&saved));
    if (part->origin.cell)
        part->source.seams = part->origin.cell->seams;
    return true;
}

bool layout_read_code(Layout *layout, SourcePart *part, Error *error) {
    if (part->is_code || part->stands_for)
        return true;
    part->is_code = true;
    if (!part->submit && !layout_read_text(layout, part, error))
        return false;
    part->outline = outline_of(layout->hand_in->arena, part->source.text);
    if (part->origin.entry && (layout->directives += part->outline.directives) > DIRECTIVE_LIMIT)
        refuse(layout->hand_in, SPLICE_COMPILE_ERROR,
               "with %s the source files hold more than %d directives, which is the limit",
               text_shown(layout->hand_in->arena, part->origin.entry->path), DIRECTIVE_LIMIT);
    return true;
}

bool layout_add_student(SourcePart **out, Layout *layout, StudentFile file, const char *place,
                        Error *error) {
    *out = NULL;
    if (is_refused(layout->hand_in) || layout_part_at(layout, place) ||
        !may_enter(layout, file, place))
        return true;
    // All of it, which checks it against its digest.
    SCOPED(buf_dispose) Buf saved = {0};
    if (!student_file_read(&saved, layout->hand_in, file, error))
        return false;
    SourcePart *part = *out = is_machine_code(buf_bytes(&saved)) ? NULL : layout_add(layout, place);
    if (!part)
        return true;
    part->origin = file;
    if (is_c_family(place))
        return layout_read_code(layout, part, error);
    return !(file.cell || is_build_file(place) || dialect_of(place) != DIALECT_NONE) ||
           layout_read_text(layout, part, error);
}

bool layout_read_answer(Layout *layout, SourcePart *part, Error *error) {
    HandInFiles *hand_in = layout->hand_in;
    StudentFile file = part->origin;
    SCOPED(buf_dispose) Buf saved = {0};
    if (file.entry && !student_file_read(&saved, hand_in, file, error))
        return false;
    const char *kind = binary_kind(buf_bytes(&saved));
    hand_in->lacks_source |= file.entry && kind;
    if (file.entry && kind)
        refuse(hand_in, SPLICE_COMPILE_ERROR,
               "%s is %s, not source code; save the code as plain text and hand that in",
               text_shown(hand_in->arena, file.entry->path), kind);
    return layout_read_text(layout, part, error);
}
