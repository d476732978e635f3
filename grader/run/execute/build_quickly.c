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
} QuickBuild;

static const char *on_host(const QuickBuild *build, const char *name) {
    return path_join(build->box->arena, build->order->shortcuts.folder, name);
}

static const char *in_box(const QuickBuild *build, const char *name) {
    return arena_format(build->box->arena, "%s/%s/%s", box_path(build->box, "lent"),
                        build->order->shortcuts.name, name);
}

// Empty if it is not there.
static const char *text_of(const QuickBuild *build, const char *name) {
    Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    fs_read(&text, on_host(build, name), MIB, &ignored);
    return buf_finish(&text, build->box->arena);
}

static bool run(QuickBuild *build, const Strings *argv, Error *error) {
    SCOPED(sandbox_outcome_dispose) SandboxOutcome outcome = {0};
    if (!build_run(&outcome, build->box, build->order, argv, error))
        return false;
    buf_add(build->log, buf_bytes(&outcome.errors));
    build->going_well = outcome.ending == SANDBOX_EXITED && outcome.status == 0;
    return true;
}

static bool put_text(const QuickBuild *build, const TreeFile *file, Bytes text, Error *error) {
    return sandbox_put(build->box->sandbox, path_join(build->box->arena, TREE_FOLDER, file->path),
                       text, file->executable, error);
}

// The compiler reads the same text as ever, but the head's first lines come from another file.
static bool compile_framed(QuickBuild *build, const char **unit, const TreeFile *file,
                           Error *error) {
    Arena *arena = build->box->arena;
    SCOPED(buf_dispose) Buf shorter = {0};
    preamble_leave_out(&shorter, file);
    Strings argv = build_compiler(build->box, build->order);
    strings_add_each(arena, &argv, "-include", in_box(build, SHORTCUT_HEADER), "-c", *unit, "-o",
                     box_path(build->box, FRAMED_OBJECT), (char *)NULL);
    *unit = box_path(build->box, FRAMED_OBJECT);
    strings_add(arena, &build->taken, "precompiled");
    if (fs_is_file(on_host(build, SHORTCUT_OBJECT))) {
        strings_add(arena, &build->link, in_box(build, SHORTCUT_OBJECT));
        strings_add(arena, &build->taken, "prebuilt");
    }
    return put_text(build, file, buf_bytes(&shorter), error) && run(build, &argv, error) &&
           put_text(build, file, file->content, error);
}

static bool use_precompiled_header(QuickBuild *build, Error *error) {
    const char *header = text_of(build, SHORTCUT_HEADER);
    VEC_EACH (unit, &build->units) {
        const TreeFile *file = build_file_of_unit(build->order->tree, *unit);
        Bytes preamble = file ? preamble_of(file) : bytes_of("");
        if (file && preamble.size &&
            string_ends_with(header, arena_copy(build->box->arena, preamble.data, preamble.size)))
            return compile_framed(build, unit, file, error);
    }
    return true;
}

bool build_quickly(bool *built, bool *tried, Evidence *out, Buf *log, Box *box,
                   const BuildOrder *order, Error *error) {
    QuickBuild build = {box, order, build_units(box->arena, order), .log = log, .going_well = true};
    Strings argv;
    // The linker then leaves out the libraries that MPI's own need, and makes the same program. But
    // a library of the task's may need a function of the student's.
    if (!order->link_flags.count)
        strings_add(box->arena, &build.link, "-Wl,--allow-shlib-undefined");
    if (!use_precompiled_header(&build, error) ||
        (build.taken.count && build.going_well &&
         (!build_direct_command(&argv, box, order, &build.units, &build.link, error) ||
          !run(&build, &argv, error))))
        return false;
    *built = build.taken.count && build.going_well;
    *tried = build.taken.count;
    for (size_t i = 0; *built && i < build.taken.count; i++)
        json_array_append_new(json_put_array(out->facts, "shortcuts"),
                              json_text(build.taken.items[i]));
    return true;
}
