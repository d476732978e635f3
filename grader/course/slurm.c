#include "course/slurm.h"

#include "course/keys.h"

#include <math.h>

enum { MOST = 100000, MOST_RETRIES = 10, SECONDS_A_MINUTE = 60 };
enum { DEFAULT_HAND_INS = 20, DEFAULT_RETRIES = 2, DEFAULT_POLL = 15, DEFAULT_PATIENCE = 900 };
enum { DEFAULT_WORKERS = 8, MOST_WORKERS = 1000, DEFAULT_IDLE = 300 };

static bool read_word(const char **out, const Node *node, Error *error) {
    return node_string(out, node, error) &&
           (!node || (node->text[0] && !strpbrk(node->text, " \t\r\n")) ||
            fail_at(error, node, "%s is one word, as sbatch takes it", node->name));
}

// Slurm's own spellings: 30, 30:00, 1:30:00, 1-12, 1-12:30, 1-12:30:00.
static bool is_slurm_time(const char *text) {
    int colons = 0;
    bool may_have_days = true;
    for (;; text++, may_have_days = false) {
        size_t digits = strspn(text, "0123456789");
        text += digits;
        colons += *text == ':';
        if (!digits || colons > 2 || (*text != ':' && (*text != '-' || !may_have_days)))
            return digits && !*text;
    }
}

static bool read_time(const char **out, Arena *arena, const Node *node, Error *error) {
    double seconds = 0;
    if (!node || is_slurm_time(node->text))
        return node_string(out, node, error);
    if (!node_duration(&seconds, node, error))
        return fail_at(error, node, "time is a duration such as 30min, or Slurm's 1:30:00");
    *out = arena_format(arena, "%.0f", ceil(seconds / SECONDS_A_MINUTE));
    return true;
}

static bool check_option(const Node *node, const char *option, Error *error) {
    static const char *const ours[] = {"--array",       "--job-name", "--output", "--error",
                                       "--chdir",       "--export",   "--wrap",   "--wait",
                                       "--nodes",       "--ntasks",   "--quiet",  "--get-user-env",
                                       "--export-file", "--test-only"};
    static const char *const keys[][2] = {{"--clusters", "cluster"},
                                          {"--cluster", "cluster"},
                                          {"--partition", "partition"},
                                          {"--cpus-per-task", "cores"},
                                          {"--mem", "memory"}};
    Bytes name = {option, strcspn(option, "=")};
    if (!string_starts_with(option, "--") || !option[2])
        return fail_at(error, node,
                       "write each option long and as one word: --name or --name=value");
    for (size_t i = 0; i < COUNT_OF(ours); i++)
        if (bytes_are(name, ours[i]))
            return fail_at(error, node, "pargrade decides on %s itself; remove it", ours[i]);
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (bytes_are(name, keys[i][0]))
            return fail_at(error, node, "use the key \"%s\" in place of %s", keys[i][1],
                           keys[i][0]);
    return true;
}

static bool read_options(Strings *out, Arena *arena, const Node *node, Error *error) {
    if (!node_words(out, arena, node, error))
        return false;
    VEC_EACH (option, out)
        if (!check_option(node, *option, error))
            return false;
    return true;
}

static bool read_folders(Strings *out, Arena *arena, const Node *node, Error *error) {
    if (!node_strings(out, arena, node, error))
        return false;
    VEC_EACH (folder, out)
        if (**folder != '/')
            return fail_at(error, node, "%s takes absolute paths, as the nodes see them",
                           node->name);
    return true;
}

static bool read_gres(const char **out, const Node *node, Error *error) {
    if (!read_word(out, node, error))
        return false;
    const char *last = strrchr(*out, ':');
    size_t digits = last ? strspn(last + 1, "0123456789") : 0;
    // A longer number is a card's name, as in gpu:4090.
    if (last && digits <= 2 && !last[1 + digits])
        return fail_at(error, node, "leave the count out, as in gpu:a100; each test has its own");
    if (string_equal(*out, "none"))
        *out = NULL;
    return true;
}

static bool read_placement(SlurmSettings *out, Arena *arena, const Node *node, Error *error) {
    return read_word(&out->partition, node_get(node, "partition"), error) &&
           read_word(&out->gpu_partition, node_get(node, "gpu_partition"), error) &&
           read_word(&out->account, node_get(node, "account"), error) &&
           read_word(&out->qos, node_get(node, "qos"), error) &&
           read_word(&out->reservation, node_get(node, "reservation"), error) &&
           read_word(&out->constraint, node_get(node, "constraint"), error) &&
           read_word(&out->cluster, node_get(node, "cluster"), error) &&
           read_options(&out->options, arena, node_get(node, "options"), error) &&
           read_options(&out->gpu_options, arena, node_get(node, "gpu_options"), error) &&
           read_options(&out->timed_options, arena, node_get(node, "timed_options"), error);
}

static bool read_amounts(SlurmSettings *out, Arena *arena, const Node *node, Error *error) {
    return read_time(&out->time, arena, node_get(node, "time"), error) &&
           read_gres(&out->gres, node_get(node, "gres"), error) &&
           node_int(&out->cores, node_get(node, "cores"), 1, MOST, error) &&
           node_size(&out->memory, node_get(node, "memory"), error) &&
           node_int(&out->max_gpus, node_get(node, "max_gpus"), 1, MOST, error) &&
           node_int(&out->hand_ins_per_task, node_get(node, "hand_ins_per_task"), 1, MOST, error) &&
           node_int(&out->max_running, node_get(node, "max_running"), 1, MOST, error) &&
           node_int(&out->retries, node_get(node, "retries"), 0, MOST_RETRIES, error) &&
           node_int(&out->workers, node_get(node, "workers"), 1, MOST_WORKERS, error) &&
           node_duration(&out->idle, node_get(node, "idle"), error) &&
           node_duration(&out->poll, node_get(node, "poll"), error) &&
           node_duration(&out->patience, node_get(node, "patience"), error);
}

static bool read_software(SlurmSettings *out, Arena *arena, const Node *node, Error *error) {
    return read_folders(&out->module_path, arena, node_get(node, "module_path"), error) &&
           node_words(&out->modules, arena, node_get(node, "modules"), error) &&
           node_strings(&out->setup, arena, node_get(node, "setup"), error) &&
           read_folders(&out->mounts, arena, node_get(node, "mounts"), error) &&
           node_bool(&out->multi_node, node_get(node, "multi_node"), error) &&
           read_word(&out->mpi_plugin, node_get(node, "mpi_plugin"), error) &&
           read_word(&out->network, node_get(node, "network"), error);
}

bool slurm_settings_read(SlurmSettings *out, Arena *arena, const Node *course_file, Error *error) {
    const Node *node = node_get(course_file, "slurm");
    int executor = 0;
    if (!node_choice(&executor, node_get(course_file, "executor"), KEYS("local", "slurm"), error))
        return false;
    *out = (SlurmSettings){.is_default = executor,
                           .is_used = executor || node,
                           .gres = "gpu",
                           .hand_ins_per_task = DEFAULT_HAND_INS,
                           .retries = DEFAULT_RETRIES,
                           .workers = DEFAULT_WORKERS,
                           .idle = DEFAULT_IDLE,
                           .poll = DEFAULT_POLL,
                           .patience = DEFAULT_PATIENCE,
                           .mpi_plugin = "pmix"};
    return check_section(node, SECTION_SLURM, error) && read_placement(out, arena, node, error) &&
           read_amounts(out, arena, node, error) && read_software(out, arena, node, error);
}
