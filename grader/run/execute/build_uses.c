// Looks for required and forbidden functions in the student's text, as the compiler saw it.
#include "execute/build_commands.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#define MAX_PREPROCESSED (32 * MIB)
enum { MAX_RECORDS = 10000 };

void build_note_uses(Evidence *out, const NameUses *uses) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (use, uses) {
        json_t *entry = json_object();
        json_put_text(entry, "name", use->name);
        json_put_text(entry, "where", arena_format(&arena, "%s:%d", use->file, use->line));
        json_array_append_new(json_put_array(out->facts, "uses"), entry);
    }
}

static bool note_uses(Evidence *out, const BuildOrder *order, Bytes preprocessed, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    NameUses uses = {0};
    if (!splice_find_uses(&uses, &arena, preprocessed, &order->looked_for, order->tree, error))
        return false;
    build_note_uses(out, &uses);
    return true;
}

static bool read_preprocessed(Buf *out, Box *box, const char *path, const char *name,
                              Error *error) {
    return sandbox_get(out, box->sandbox, path, MAX_PREPROCESSED) != SANDBOX_FILE_CUT ||
           fail_input(error, "%s is larger than %s after preprocessing",
                      text_shown(box->arena, name), format_size(box->arena, MAX_PREPROCESSED));
}

static bool mentions_students_file(const BuildOrder *order, Bytes preprocessed) {
    SCOPED(arena_dispose) Arena arena = {0};
    VEC_EACH (name, &order->tree->student_names)
        if (bytes_contain(preprocessed, arena_format(&arena, " \"%s\"", *name)))
            return true;
    return false;
}

// Only a build tool knows which files it compiles, and with which -I and -D.
static bool search_records(bool *saw_student, Evidence *out, Box *box, const BuildOrder *order,
                           Error *error) {
    Strings names = {0};
    sandbox_list(&names, box->arena, box->sandbox, RECORDS_FOLDER, MAX_RECORDS + 1);
    if (names.count > MAX_RECORDS)
        return fail_input(error,
                          "the build compiles more than %d files, which is too many to be "
                          "checked against this task's rules",
                          MAX_RECORDS);
    VEC_EACH (name, &names) {
        SCOPED(buf_dispose) Buf record = {0};
        SCOPED(buf_dispose) Buf text = {0};
        if (!read_preprocessed(&record, box, path_join(box->arena, RECORDS_FOLDER, *name),
                               "a source file", error))
            return false;
        Bytes folder, rest = buf_bytes(&record);
        if (!bytes_next_line(&folder, &rest))
            continue;
        splice_rename_marks(&text, rest, arena_copy(box->arena, folder.data, folder.size),
                            box_path(box, TREE_FOLDER), order->tree);
        if (mentions_students_file(order, buf_bytes(&text))) {
            *saw_student = true;
            if (!note_uses(out, order, buf_bytes(&text), error))
                return false;
        }
    }
    return true;
}

static bool search_unit(Evidence *out, Box *box, const BuildOrder *order, const char *unit,
                        Error *error) {
    const char *path = "work/preprocessed";
    Strings argv = build_compiler(box, order);
    strings_add_each(box->arena, &argv, "-E", unit, "-o", box_path(box, path), (char *)NULL);
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    SCOPED(buf_dispose) Buf text = {0};
    if (!build_run(&outcome, box, order, &argv, error) ||
        !read_preprocessed(&text, box, path, unit, error))
        return false;
    // To go on would call a required function missing, or overlook a forbidden one.
    if (outcome.ending != SANDBOX_EXITED || outcome.status != 0)
        return fail(error, "cannot check \"require\" and \"forbid\" in %s%s: the preprocessor %s",
                    text_shown(box->arena, unit),
                    order->recipe.tool == BUILD_COMPILER
                        ? ""
                        : ", because the build calls its compiler by a path or by an unusual name",
                    box_describe_failure(box, &outcome));
    return note_uses(out, order, buf_bytes(&text), error);
}

bool build_find_uses(Evidence *out, Box *box, const BuildOrder *order, Error *error) {
    bool saw_student = false;
    if (order->recipe.tool != BUILD_COMPILER &&
        !search_records(&saw_student, out, box, order, error))
        return false;
    if (saw_student)
        return true;
    Strings units = build_units(box->arena, order);
    VEC_EACH (unit, &units)
        if (!search_unit(out, box, order, *unit, error))
            return false;
    return true;
}
