// The build's commands and scripts are made as ever, in a box that runs nothing, and then moved.
#include "execute/by_hand_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "execute/build_commands.h"

#include <unistd.h>

static bool write_tree(Arena *arena, const char *folder, const Spliced *tree, Error *error) {
    VEC_EACH (file, &tree->files) {
        const char *path = arena_format(arena, "%s/" TREE_FOLDER "/%s", folder, file->path);
        if (file->host_path ? !hand_copy_file(path, file->host_path, error)
                            : !fs_write(path, file->content, file->executable ? 0755 : 0644, error))
            return false;
    }
    return true;
}

static bool link_own_programs(Arena *arena, const char *folder, Error *error) {
    const char *bin = path_join(arena, folder, "lent/bin");
    return fs_make_folders(path_folder(arena, bin), 0777, error) &&
           (symlink(path_installed(arena, "libexec/pargrade"), bin) == 0 ||
            fail_errno(error, "cannot make %s", bin));
}

// Its scripts hold the root's name in single quotes.
static bool move_work(const Box *box, const char *folder, Error *error) {
    Arena *arena = box->arena;
    const char *root = sandbox_root(box->sandbox), *work = box_path(box, "work");
    const char *quoted = hand_replaced(arena, folder, "'", "'\\''");
    Strings names = {0};
    if (!fs_list_tree(&names, arena, work, error))
        return false;
    VEC_EACH (name, &names) {
        SCOPED(buf_dispose) Buf text = {0};
        const char *from = path_join(arena, work, *name);
        if (!fs_read(&text, from, MAX_HAND_FILE_SIZE, error) ||
            !fs_write(arena_format(arena, "%s/work/%s", folder, *name),
                      bytes_of(hand_replaced(arena, buf_text(&text), root, quoted)),
                      access(from, X_OK) == 0 ? 0755 : 0644, error))
            return false;
    }
    return true;
}

static const char *build_folder(Arena *arena, const Spliced *tree) {
    return tree->folder[0] ? path_join(arena, TREE_FOLDER, tree->folder) : TREE_FOLDER;
}

static const char *build_line(const Box *box, const char *folder, const Spliced *tree,
                              const BuildCommands *commands) {
    Arena *arena = box->arena;
    Buf line = {0};
    buf_add_text(&line, hand_opening(arena, folder, build_folder(arena, tree), "build.env"));
    VEC_EACH (step, &commands->steps) {
        Strings words = {0};
        VEC_EACH (word, step)
            strings_add(arena, &words,
                        hand_replaced(arena, *word, sandbox_root(box->sandbox), folder));
        buf_format(&line, " && %s", hand_joined(arena, &words));
    }
    buf_add_char(&line, ')');
    return buf_finish(&line, arena);
}

bool by_hand_for_debugger(BuildOrder *order, Arena *arena) {
    Strings flags = {0};
    strings_add_all(arena, &flags, &order->flags);
    strings_add_each(arena, &flags, "-g", "-O0", (char *)NULL);
    order->flags = flags;
    VEC_EACH (flag, &order->toolchain->debug_flags)
        if (strstr(*flag, "-g1"))
            return true;
    return false;
}

bool by_hand_build(HandBuild *out, Arena *arena, const char *folder, const BuildOrder *plain,
                   Error *error) {
    BuildOrder order = *plain;
    order.looked_for = (Strings){0};
    Site site = {.arena = arena, .masks = &(Strings){0}, .unsandboxed = true};
    SandboxPolicy policy = box_policy(&site, order.toolchain, &order.limits, &order.loans);
    SCOPED(box_dispose) Box box = {0};
    BuildCommands commands;
    *out = (HandBuild){.folder = folder, .sources = path_join(arena, folder, "sources")};
    if (!box_open(&box, &site, order.toolchain, &order.limits, &policy, error) ||
        !build_commands(&commands, &box, &order, error) || !move_work(&box, folder, error) ||
        !write_tree(arena, folder, order.tree, error) ||
        !hand_write_loans(arena, folder, &order.loans, error) ||
        !link_own_programs(arena, folder, error) ||
        !by_hand_unsplice(order.tree, out->sources, error))
        return false;
    Strings units = build_units(arena, &order);
    const char *tree = path_join(arena, folder, build_folder(arena, order.tree));
    out->spliced = units.count ? path_join(arena, tree, units.items[0]) : tree;
    out->program =
        commands.executables.count ? path_join(arena, folder, commands.executables.items[0]) : tree;
    out->build = build_line(&box, folder, order.tree, &commands);
    return hand_write_environment(arena, folder, "build.env", &box.environment, error) &&
           fs_make_folders(path_join(arena, folder, "probe"), 0777, error);
}
