// A direct build with the short cuts. Only its success counts: whatever else happens, the plain
// build follows, so every failure and its words are the plain way's.
#include "execute/build_commands.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/units.h"
#include "execute/build_shortcuts.h"
#include "splice/preamble.h"

#define FRAMED_OBJECT "work/out/framed.o"

typedef struct {
    Box *box;
    const BuildOrder *order;
    Strings units, link; // of the last command
    Strings taken;       // the short cuts' names
    Buf *log;
    bool going_well;
} Attempt;

static const char *on_host(const Attempt *attempt, const char *name) {
    return path_join(attempt->box->arena, attempt->order->shortcuts.folder, name);
}

static const char *in_box(const Attempt *attempt, const char *name) {
    return arena_format(attempt->box->arena, "%s/%s/%s", box_path(attempt->box, "lent"),
                        attempt->order->shortcuts.name, name);
}

// Empty if it is not there.
static const char *text_of(const Attempt *attempt, const char *name) {
    Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    fs_read(&text, on_host(attempt, name), MIB, &ignored);
    return buf_finish(&text, attempt->box->arena);
}

static bool run(Attempt *attempt, const Strings *argv, Error *error) {
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!build_run(&outcome, attempt->box, attempt->order, argv, error))
        return false;
    buf_add(attempt->log, buf_bytes(&outcome.errors));
    attempt->going_well = outcome.ending == SANDBOX_EXITED && outcome.status == 0;
    return true;
}

static bool put_text(const Attempt *attempt, const TreeFile *file, Bytes text, Error *error) {
    return sandbox_put(attempt->box->sandbox,
                       path_join(attempt->box->arena, TREE_FOLDER, file->path), text,
                       file->executable, error);
}

// The compiler reads the same text as ever, but the head's first lines come from another file.
static bool compile_framed(Attempt *attempt, const char **unit, const TreeFile *file,
                           Error *error) {
    Arena *arena = attempt->box->arena;
    SCOPED(buf_dispose) Buf shorter = {0};
    preamble_leave_out(&shorter, file);
    Strings argv = build_compiler(attempt->box, attempt->order);
    strings_add_each(arena, &argv, "-include", in_box(attempt, SHORTCUT_HEADER), "-c", *unit, "-o",
                     box_path(attempt->box, FRAMED_OBJECT), (char *)NULL);
    *unit = box_path(attempt->box, FRAMED_OBJECT);
    strings_add(arena, &attempt->taken, "precompiled");
    if (fs_is_file(on_host(attempt, SHORTCUT_OBJECT))) {
        strings_add(arena, &attempt->link, in_box(attempt, SHORTCUT_OBJECT));
        strings_add(arena, &attempt->taken, "prebuilt");
    }
    return put_text(attempt, file, buf_bytes(&shorter), error) && run(attempt, &argv, error) &&
           put_text(attempt, file, file->content, error);
}

static bool use_precompiled_header(Attempt *attempt, Error *error) {
    const char *header = text_of(attempt, SHORTCUT_HEADER);
    VEC_EACH (unit, &attempt->units) {
        const TreeFile *file = build_file_of_unit(attempt->order->tree, *unit);
        Bytes preamble = file ? preamble_of(file) : bytes_of("");
        if (file && preamble.size &&
            string_ends_with(header, arena_copy(attempt->box->arena, preamble.data, preamble.size)))
            return compile_framed(attempt, unit, file, error);
    }
    return true;
}

bool build_quickly(bool *built, Evidence *out, Buf *log, Box *box, const BuildOrder *order,
                   Error *error) {
    Attempt attempt = {box, order, build_units(box->arena, order), .log = log, .going_well = true};
    Strings argv;
    if (!use_precompiled_header(&attempt, error) ||
        (attempt.taken.count && attempt.going_well &&
         (!build_direct_command(&argv, box, order, &attempt.units, &attempt.link, error) ||
          !run(&attempt, &argv, error))))
        return false;
    *built = attempt.taken.count && attempt.going_well;
    if (!*built)
        buf_resize(log, 0);
    for (size_t i = 0; *built && i < attempt.taken.count; i++)
        json_array_append_new(json_put_array(out->facts, "shortcuts"),
                              json_text(attempt.taken.items[i]));
    return true;
}
