#include "execute/spread_folder.h"

#include "base/clock.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/raw_text.h"
#include "base/units.h"

#include <time.h>

#define MAX_BRIEF (64 * MIB)

static void add_pair(json_t *root, const char *key, const char *name, const char *path) {
    json_array_append_new(json_put_array(root, key), json_raw_text(name));
    json_array_append_new(json_put_array(root, key), json_raw_text(path));
}

bool spread_write_brief(const char *folder, const Brief *brief, Error *error) {
    const SandboxPolicy *policy = &brief->policy;
    const SandboxCommand *command = &brief->command;
    SCOPED(json_dispose)
    json_t *root = json_pack(
        "{sosososososososisisisfsfsIsIsIsIsI}", "mounts", json_raw_texts(&policy->mounts), "masks",
        json_raw_texts(&policy->masks), "argv", json_raw_texts(&command->argv), "environment",
        json_raw_texts(&command->environment), "wanted_files", json_raw_texts(&brief->wanted_files),
        "rank_variable", json_raw_text(brief->rank_variable), "arguments",
        json_raw_text(brief->arguments), "ranks", brief->ranks, "processes", policy->processes,
        "parting_signal", command->parting_signal, "timeout", command->timeout, "stretch",
        command->stretch, "memory", (json_int_t)policy->memory, "disk", (json_int_t)policy->disk,
        "output", (json_int_t)policy->output, "stack", (json_int_t)policy->stack, "shared_memory",
        (json_int_t)policy->shared_memory);
    VEC_EACH (loan, &policy->loans)
        add_pair(root, "loans", loan->name, loan->path);
    VEC_EACH (file, &brief->files)
        add_pair(root, "files", file->name, file->path);
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(arena_dispose) Arena arena = {0};
    json_write(&text, root, JSON_COMPACT);
    return fs_write(path_join(&arena, folder, "brief"), buf_bytes(&text), 0600, error);
}

static Strings texts(Arena *arena, const json_t *root, const char *key) {
    return json_to_raw_texts(arena, json_object_get(root, key));
}

bool spread_read_brief(Brief *out, Arena *arena, const char *folder, Error *error) {
    SCOPED(buf_dispose) Buf text = {0};
    if (!fs_read(&text, path_join(arena, folder, "brief"), MAX_BRIEF, error))
        return false;
    SCOPED(json_dispose) json_t *root = json_loadb(buf_text(&text), text.size, 0, NULL);
    *out = (Brief){.policy = {.shares_network = true,
                              .mounts = texts(arena, root, "mounts"),
                              .masks = texts(arena, root, "masks"),
                              .memory = (size_t)json_get_integer(root, "memory"),
                              .disk = (size_t)json_get_integer(root, "disk"),
                              .output = (size_t)json_get_integer(root, "output"),
                              .stack = (size_t)json_get_integer(root, "stack"),
                              .shared_memory = (size_t)json_get_integer(root, "shared_memory"),
                              .processes = (int)json_get_integer(root, "processes")},
                   .command = {.argv = texts(arena, root, "argv"),
                               .environment = texts(arena, root, "environment"),
                               .timeout = json_get_number(root, "timeout"),
                               .stretch = json_get_number(root, "stretch"),
                               .parting_signal = (int)json_get_integer(root, "parting_signal")},
                   .ranks = (int)json_get_integer(root, "ranks"),
                   .rank_variable = json_to_raw_text(arena, json_object_get(root, "rank_variable")),
                   .arguments = json_to_raw_text(arena, json_object_get(root, "arguments")),
                   .wanted_files = texts(arena, root, "wanted_files")};
    Strings loans = texts(arena, root, "loans"), files = texts(arena, root, "files");
    for (size_t i = 0; i + 1 < loans.count; i += 2)
        *VEC_ADD(arena, &out->policy.loans) = (SandboxLoan){loans.items[i], loans.items[i + 1]};
    for (size_t i = 0; i + 1 < files.count; i += 2)
        *VEC_ADD(arena, &out->files) = (TaskFile){files.items[i], files.items[i + 1]};
    return (out->rank_variable && out->arguments) || fail(error, "%s/brief is damaged", folder);
}

void spread_add_setting(Strings *environment, Arena *arena, const char *setting) {
    VEC_EACH (other, environment)
        if (strncmp(*other, setting, strcspn(setting, "=") + 1) == 0)
            return;
    strings_add(arena, environment, setting);
}

int spread_count(const char *folder, const char *prefix) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    Strings names = {0};
    int count = 0;
    fs_list(&names, &arena, folder, &ignored);
    VEC_EACH (name, &names)
        count += string_starts_with(*name, prefix);
    return count;
}

bool spread_signal(const char *folder, const char *name, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    return fs_write(path_join(&arena, folder, name), bytes_of(""), 0600, error);
}

double spread_clock_offset(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9 - clock_seconds();
}
