#include "execute/part.h"

#include "base/build_id.h"
#include "base/fs.h"
#include "base/path.h"
#include "execute/job_sandbox.h"
#include "probe/probe.h"

static bool add_folder(TaskFiles *files, Hasher *hasher, Arena *arena, const char *root,
                       const char *folder, Error *error) {
    Strings names = {0};
    if (!fs_list_tree(&names, arena, path_installed(arena, path_join(arena, root, folder)), error))
        return fail_within(error, "pargrade's installation is incomplete");
    VEC_EACH (name, &names) {
        TaskFile *file = VEC_ADD(arena, files);
        file->name = path_join(arena, folder, *name);
        file->path = path_installed(arena, path_join(arena, root, file->name));
        Digest content;
        if (!digest_of_file(&content, file->path, error))
            return false;
        hasher_add_text(hasher, file->name);
        hasher_add_text(hasher, content.hex);
    }
    return true;
}

bool inside_programs_digest(Digest *out, Arena *arena, Error *error) {
    TaskFiles files = {0};
    Hasher hasher = hasher_start();
    if (!add_folder(&files, &hasher, arena, "libexec", "pargrade", error))
        return false;
    *out = hasher_finish(&hasher);
    return true;
}

bool part_order(PartOrder *out, Arena *arena, const Toolchain *toolchain, const Part *part,
                Error *error) {
    *out = (PartOrder){.toolchain = toolchain, .part = part};
    Limits limits = tool_limits();
    // Not the whole toolchain: languages and their sanitizer builds share a part.
    Hasher hasher = box_key("part", NULL, &limits, &(Artifacts){0});
    hasher_add_text(&hasher, toolchain->platform.hex);
    hasher_add_strings(&hasher, &part->wrappers);
    VEC_EACH (step, &part->steps)
        hasher_add_strings(&hasher, step);
    VEC_EACH (folder, &part->sources)
        if (!add_folder(&out->sources, &hasher, arena, "share/pargrade/inside", *folder, error))
            return false;
    // The generator of the wrappers is in this very program.
    if (part->wrappers.count) {
        Digest generator = build_id_of_program();
        hasher_add_text(&hasher, generator.hex);
    }
    out->key = hasher_finish(&hasher);
    return true;
}

static bool generate_wrappers(Box *box, const Part *part, Error *error) {
    SCOPED(buf_dispose) Buf header = {0};
    SCOPED(buf_dispose) Buf wrappers = {0};
    return box_run_tool(&header, box, &part->wrappers, error) &&
           probe_generate_wrappers(&wrappers, buf_bytes(&header), error) &&
           sandbox_put(box->sandbox, "work/wrappers.c", buf_bytes(&wrappers), false, error);
}

static bool run_steps(Box *box, const PartOrder *order, Error *error) {
    Strings units = {0}, make_folder = {0};
    VEC_EACH (file, &order->sources)
        if (string_ends_with(file->name, ".c"))
            strings_add(box->arena, &units, file->name);
    variables_set_list(box->arena, &box->variables, "sources", &units);
    strings_add_each(box->arena, &make_folder, "mkdir", "out", (char *)NULL);
    if (!box_run_tool(NULL, box, &make_folder, error))
        return false;
    VEC_EACH (step, &order->part->steps) {
        Strings argv = {0};
        box_fill(&argv, box, step);
        if (!box_run_tool(NULL, box, &argv, error))
            return false;
    }
    return true;
}

static bool perform(Evidence *out, const void *context, const Site *site, Error *error) {
    (void)out;
    const PartOrder *order = context;
    Limits limits = tool_limits();
    SandboxPolicy policy = box_policy(site, order->toolchain, &limits, &(Artifacts){0});
    SCOPED(box_dispose) Box box = {0};
    if (!box_open(&box, site, order->toolchain, &limits, &policy, error))
        return false;
    bool built = box_put_files(&box, "work", &order->sources, error) &&
                 (!order->part->wrappers.count || generate_wrappers(&box, order->part, error)) &&
                 run_steps(&box, order, error) && box_keep_folder(&box, "work/out", error);
    return built || fail_within(error, "cannot build pargrade's %s", order->part->name);
}

Job part_job(const PartOrder *order) {
    return (Job){.key = order->key,
                 .perform = perform,
                 .order = order,
                 .threads = 1,
                 .memory = tool_limits().memory};
}
