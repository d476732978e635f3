#include "course/keys.h"

#include "course/diagnose.h"

#define RUN_SETTINGS                                                                               \
    "timeout", "memory", "disk", "output", "stack", "processes", "require_kernel", "sanitize",     \
        "synchronous_sends", "repeat", "warnings", "mpi_errors", "count_work"
#define BUILD_SETTINGS "flags", "link_flags", "build_timeout", "build_memory"

static const struct {
    const char *place;
    const char *const *keys;
} SECTIONS[] = {
    [SECTION_TASK] = {"at the top level of task.yaml",
                      KEYS("title", "topic", "language", "uses", "submit", "main", "head", "foot",
                           "also", "folder", "supplied", "build", "library", "starter",
                           "starter_verdict", "kit_library", "kit_checkers", "require", "forbid",
                           RUN_SETTINGS, BUILD_SETTINGS)},
    [SECTION_TEST] = {"in a test in tests.yaml, in line with its name",
                      KEYS("name", "ranks", "nodes", "threads", "gpus", "params", "points", "extra",
                           "hidden", "visibility", "plots", "args", "stdin", "files", "generate",
                           "exit", "expect", "require", "forbid", "traffic", "speed", "emulate",
                           "reference_count", RUN_SETTINGS)},
    [SECTION_EXPECTATION] = {"in an item under a test's \"expect\"",
                             KEYS("table", "text", "regex", "not_regex", "reference", "checker",
                                  "answer", "generated", "file", "stream", "rank", "tolerance",
                                  "any_order", "ignore_case", "ignore_lines", "separator",
                                  "group_by_rank", "partial")},
    [SECTION_COURSE] = {"at the top level of course.yaml",
                        KEYS("timezone", "tasks", "late", "attempts", "quota", "totals", "repo",
                             "folder", "branch", "teams", "defaults", "executor", "slurm", "mpi",
                             "git", "gpus", "oidc", "lti", "marking")},
    [SECTION_SCHEDULE] = {"in course.yaml, under \"tasks\" and the task's name",
                          KEYS("opens", "due", "closes", "sections", "regrade", "late", "attempts",
                               "quota", "marking", "rubric", "repo", "folder", "branch", "teams")},
    [SECTION_BUILD] = {"under \"build\" in task.yaml",
                       KEYS("tool", "target", "executable", "file", "student_files")},
    [SECTION_TRAFFIC] = {"under a test's \"traffic\"",
                         KEYS("every_rank", "sizes", "min_messages", "max_messages", "min_bytes",
                              "max_bytes")},
    [SECTION_SPEED] = {"under a test's \"speed\"",
                       KEYS("by", "scale", "work", "program", "every", "done", "timed")},
    [SECTION_GIT] = {"under \"git\" in course.yaml",
                     KEYS("timeout", "token_variable", "token_hosts", "ssh_key")},
    [SECTION_GPUS] = {"under \"gpus\" in course.yaml", KEYS("share", "emulate")},
    [SECTION_SLURM] = {"under \"slurm\" in course.yaml",
                       KEYS("partition", "gpu_partition", "account", "qos", "reservation",
                            "constraint", "cluster", "time", "gres", "options", "gpu_options",
                            "timed_options", "module_path", "modules", "setup", "mounts", "cores",
                            "memory", "max_gpus", "hand_ins_per_task", "max_running", "retries",
                            "poll", "patience", "workers", "idle", "multi_node", "mpi_plugin",
                            "network")},
    [SECTION_OIDC] = {"under \"oidc\" in course.yaml",
                      KEYS("issuer", "client_id", "secret_file", "claim", "domain", "scopes",
                           "name", "instructors", "assistants")},
    [SECTION_LTI] = {"under \"lti\" in course.yaml", KEYS("course", "client_id", "scores", "id",
                                                          "assistants", "issuer", "also_at")},
    [SECTION_LATE] = {"under \"late\" in course.yaml",
                      KEYS("grace", "penalty", "of", "days", "days_per_task", "by")},
    [SECTION_DEFAULTS] = {"under \"defaults\" in course.yaml", KEYS(RUN_SETTINGS, BUILD_SETTINGS)},
};

static const char *home_of(const char *key, Section found_in) {
    if (found_in == SECTION_COURSE && names_contain(SECTIONS[SECTION_DEFAULTS].keys, key))
        return SECTIONS[SECTION_DEFAULTS].place;
    if (found_in == SECTION_TASK && string_equal(key, "name"))
        return "in a test; a task has a \"title\", and its name is its folder's";
    if (found_in == SECTION_TASK && (string_equal(key, "mpi") || string_equal(key, "openmp")))
        return "in the list `uses: [mpi, openmp]`";
    if (found_in == SECTION_EXPECTATION && names_contain(SECTIONS[SECTION_TEST].keys, key))
        return SECTIONS[SECTION_TEST].place;
    for (size_t i = 0; i < COUNT_OF(SECTIONS); i++)
        if (names_contain(SECTIONS[i].keys, key))
            return SECTIONS[i].place;
    return NULL;
}

bool check_section(const Node *node, Section section, Error *error) {
    const char *const *allowed = SECTIONS[section].keys;
    for (size_t i = 0; node && node->kind == NODE_MAPPING && i < node->items.count; i++) {
        const Node *key = node->items.items[i]->key;
        if (names_contain(allowed, key->text))
            continue;
        const char *home = home_of(key->text, section);
        if (home)
            return fail_at(error, key, "unknown key \"%s\" here; it belongs %s", key->text, home);
        break;
    }
    return node_check_keys(node, allowed, error);
}
