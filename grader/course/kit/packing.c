// Drafts as archives, and pargrade's own source as one.
#include "kit/packing.h"

#include "base/fs.h"
#include "base/path.h"
#include "source/packer.h"

static bool pack(Packer *packer, const Draft *draft, const char *top, Error *error) {
    VEC_EACH (file, &draft->files)
        if (!packer_add(packer, path_join(draft->arena, top, file->name), file->content,
                        file->executable, error))
            return false;
    return packer_finish(packer, error);
}

bool draft_write_archive(const Draft *draft, const char *path, const char *top, mode_t mode,
                         Error *error) {
    SCOPED(packer_dispose) Packer packer = {0};
    return packer_start(&packer, path, mode, error) && pack(&packer, draft, top, error);
}

static bool pack_own_source(const char *path, Error *error) {
    // The build installs these, so they must be there.
    static const char *const blanks[] = {"course.yaml", "scaffolds/.keep", "testcases/.keep",
                                         "reference/.keep", "templates/.keep"};
    // One time for all, so that the same source gives the same file, and CI's cache holds.
    enum { YEAR_2020 = 1577836800 };
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(packer_dispose) Packer packer = {0};
    Draft source = {.arena = &arena};
    const char *folder = path_installed(&arena, "share/pargrade/source");
    TaskFiles files = {0};
    if (!list_tidy_tree(&files, &arena, folder, error) ||
        !draft_copy_all(&source, "", &files, error))
        return false;
    if (!files.count)
        return fail(error, "%s is missing; install pargrade again", folder);
    for (size_t i = 0; i < COUNT_OF(blanks); i++)
        draft_put(&source, NULL, blanks[i], bytes_of(""));
    if (!packer_start(&packer, path, 0600, error))
        return false;
    packer.time = YEAR_2020;
    return pack(&packer, &source, "pargrade", error);
}

// A toolchain's advice on installing it is taken up only if it is a plain list of packages.
static const char *packages_for(Arena *arena, const Plan *plan) {
    static const char command[] = "apt install ";
    Buf names = {0};
    buf_add_text(&names, "python3");
    VEC_EACH (tools, &plan->tool_sets) {
        const char *advice = (*tools)->toolchain->install;
        if (advice && string_starts_with(advice, command) &&
            !advice[strspn(advice, "abcdefghijklmnopqrstuvwxyz0123456789+-. ")])
            buf_format(&names, " %s", advice + strlen(command));
    }
    return buf_finish(&names, arena);
}

bool draft_installer(Draft *draft, const char *folder, const Plan *plan, Error *error) {
    Arena *arena = draft->arena;
    const char *source =
        path_join(arena, plan->runner->scratch[SCOPE_CALL].path, "pargrade.tar.gz");
    Strings words = {0};
    strings_add_each(arena, &words, "@PACKAGES@", packages_for(arena, plan), (char *)NULL);
    return pack_own_source(source, error) &&
           draft_copy(draft, path_join(arena, folder, path_name(source)), source, error) &&
           draft_fill(draft, path_join(arena, folder, "install.sh"), "autograder/install.sh",
                      &words, error);
}
