#include "course/course.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "course/dates.h"
#include "course/keys.h"
#include "course/loader.h"
#include "course/platforms.h"
#include "course/settings.h"

enum { DEFAULT_FETCH_TIMEOUT = 60 };

static bool list_tasks(Strings *out, const Folder *root, Error *error) {
    Folder scaffolds = folder_below(root, "scaffolds");
    Strings names = {0};
    if (!folder_list(&names, &scaffolds, error))
        return false;
    VEC_EACH (name, &names) {
        Folder scaffold = folder_below(&scaffolds, *name);
        if (fs_exists(folder_path(&scaffold, "task.yaml")))
            *VEC_ADD(root->arena, out) = *name;
    }
    return true;
}

// A student's folder may well hold a copy of the scaffolds, or some other tool's course.yaml.
static bool is_plainly_a_course(const Folder *folder) {
    return fs_is_folder(folder_path(folder, "scaffolds")) &&
           (fs_is_folder(folder_path(folder, "testcases")) ||
            fs_is_file(folder_path(folder, "course.yaml")));
}

static bool find_above(Folder *root, Error *error) {
    const char *start = path_resolve(root->arena, ".");
    if (!start)
        return fail_input(error, "the current folder is gone; name the course with -C FOLDER");
    for (root->path = start; !is_plainly_a_course(root);
         root->path = path_folder(root->arena, root->path))
        if (string_equal(root->path, "/"))
            return fail_input(
                error,
                "no course in %s or above it (a course has scaffolds/ beside "
                "testcases/ or course.yaml); change into one, or name it with -C FOLDER",
                text_shown(root->arena, start));
    return true;
}

bool course_is_at_hand(void) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(error_dispose) Error ignored = {0};
    return find_above(&(Folder){.arena = &arena, .shown = ""}, &ignored);
}

static bool find_named(Folder *root, const char *folder, Error *error) {
    const char *shown = text_shown(root->arena, folder);
    root->path = path_resolve(root->arena, folder);
    if (!root->path || !fs_is_folder(root->path))
        return fail_input(error, "there is no folder \"%s\"; -C takes the course's folder", shown);
    return fs_is_folder(folder_path(root, "scaffolds")) ||
           fs_is_file(folder_path(root, "course.yaml")) ||
           fail_input(
               error,
               "%s is not a course; -C takes the folder that holds scaffolds/ or course.yaml",
               shown);
}

static bool add_languages(Strings *languages, const Folder *toolchains, Error *error) {
    Strings names = {0};
    if (!folder_list(&names, toolchains, error))
        return false;
    VEC_EACH (name, &names) {
        if (!string_ends_with(*name, ".yaml"))
            continue;
        const char *stem = arena_copy(toolchains->arena, *name, strlen(*name) - strlen(".yaml"));
        if (!strings_contain(languages, stem))
            *VEC_ADD(toolchains->arena, languages) = stem;
    }
    strings_sort(languages);
    return true;
}

static bool check_order(const Node *node, const char *early_key, int64_t early,
                        const char *late_key, int64_t late, Error *error) {
    return !early || !late || early <= late ||
           fail_at(error, node_get(node, late_key), "%s is before %s (%s)", late_key, early_key,
                   node_get(node, early_key)->text);
}

static bool read_dates(Schedule *schedule, const char *zone, const Node *node, Error *error) {
    return node_date(&schedule->opens, node_get(node, "opens"), zone, DAY_START, error) &&
           node_date(&schedule->due, node_get(node, "due"), zone, DAY_END, error) &&
           node_date(&schedule->closes, node_get(node, "closes"), zone, DAY_END, error) &&
           check_order(node, "opens", schedule->opens, "due", schedule->due, error) &&
           check_order(node, "due", schedule->due, "closes", schedule->closes, error) &&
           check_order(node, "opens", schedule->opens, "closes", schedule->closes, error);
}

// The time from `due` to `closes` stays the task's, unless the section has its own `closes`.
static bool read_section(Schedule *task, Arena *arena, const char *zone, const Node *node,
                         Error *error) {
    Schedule own = {0};
    if (!node_check_keys(node, KEYS("opens", "due", "closes"), error) ||
        !read_dates(&own, zone, node, error))
        return false;
    if (policy_section(&task->policy, node->name))
        return fail_at(error, node->key, "this section is listed already; case does not count");
    int64_t due = own.due ? own.due : task->due;
    int64_t closes = task->closes && task->due ? task->closes + due - task->due : task->closes;
    SectionDates dates = {node->name, own.opens ? own.opens : task->opens, due,
                          own.closes ? own.closes : closes};
    *VEC_ADD(arena, &task->policy.sections) = dates;
    return ((!due || dates.opens <= due) &&
            (!dates.closes || (due <= dates.closes && dates.opens <= dates.closes))) ||
           fail_at(error, node->key,
                   "with the task's other dates, this section's opens, due and closes are out of "
                   "order; give it the others too");
}

static bool read_schedule(Schedule *schedule, Arena *arena, const char *zone, const Node *node,
                          Error *error) {
    enum { MOST_SECTIONS = 200 };
    const Node *sections = node_get(node, "sections");
    int rule = REGRADE_UNTIL_CLOSED;
    schedule->task = node->name;
    if (!check_section(node, SECTION_SCHEDULE, error) || !read_dates(schedule, zone, node, error) ||
        !node_check_mapping(sections, error) ||
        !node_choice(&rule, node_get(node, "regrade"), KEYS("until_closed", "at_once", "ask"),
                     error))
        return false;
    schedule->regrade = (RegradeRule)rule;
    if (sections && sections->items.count > MOST_SECTIONS)
        return fail_at(error, sections, "at most %d sections have dates of their own",
                       MOST_SECTIONS);
    for (size_t i = 0; sections && i < sections->items.count; i++)
        if (!read_section(schedule, arena, zone, sections->items.items[i], error))
            return false;
    return true;
}

static bool read_pattern(CoursePattern *out, Arena *arena, const Node *node, Error *error) {
    if (!node)
        return true;
    out->place = arena_format(arena, "%s:%zu:%zu", node->document->name, node->start.line,
                              node->start.column);
    return node_string(&out->text, node, error) &&
           ((out->text[0] && !strpbrk(out->text, "\t\r\n")) ||
            fail_at(error, node, "%s is one line of text; fill it in or remove it", node->name));
}

// A name that no repository can have would leave the whole class with nothing handed in.
static bool read_branch(const char **out, const Node *node, Error *error) {
    return node_string(out, node, error) &&
           (!node ||
            (**out && !strpbrk(*out, " \t\r\n~^:?*[\\{}") && !strstr(*out, "..") &&
             !string_starts_with(*out, "refs/")) ||
            fail_at(error, node,
                    "branch is the plain name of one branch or tag, such as hw2, without refs/, "
                    "spaces, wildcards or placeholders"));
}

static bool read_whereabouts(Whereabouts *out, Arena *arena, const Node *node, Error *error) {
    return read_pattern(&out->repo, arena, node_get(node, "repo"), error) &&
           read_pattern(&out->folder, arena, node_get(node, "folder"), error) &&
           read_branch(&out->branch, node_get(node, "branch"), error) &&
           read_pattern(&out->teams, arena, node_get(node, "teams"), error);
}

static bool read_schedules(Course *course, const Folder *root, const Node *tasks, Error *error) {
    if (!node_check_mapping(tasks, error))
        return false;
    for (size_t i = 0; tasks && i < tasks->items.count; i++) {
        const Node *node = tasks->items.items[i];
        // A slip in the name would leave the real task without its deadline.
        if (!check_task_name(root, course, node->name, error))
            return fail_at(error, node->key, "%s", error_text(error));
        Schedule *schedule = VEC_ADD(root->arena, &course->schedules);
        schedule->policy = course->policy;
        schedule->quota = course->quota;
        schedule->marking = course->marking;
        if (!read_schedule(schedule, root->arena, course->timezone, node, error) ||
            !policy_read(&schedule->policy, root->arena, node, true, error) ||
            !marking_read(&schedule->marking, node_get(node, "marking"), error) ||
            !quota_read(&schedule->quota, node_get(node, "quota"), error) ||
            !read_whereabouts(&schedule->whereabouts, root->arena, node, error))
            return false;
    }
    return true;
}

// A place on this machine, which need not exist until it is used.
static bool read_place(const char **out, const Folder *root, const Node *node, Error *error) {
    const char *text = NULL;
    if (!node_string(&text, node, error))
        return false;
    if (text)
        *out = folder_path(root, path_expand_home(root->arena, text));
    return true;
}

static bool read_hosts(Strings *hosts, Arena *arena, const Node *node, Error *error) {
    if (!node_strings(hosts, arena, node, error))
        return false;
    VEC_EACH (host, hosts)
        if (!**host || strpbrk(*host, "/@, "))
            return fail_at(error, node, "\"%s\" is not a host's name, such as github.com", *host);
    return true;
}

static bool read_git(Course *course, const Folder *root, const Node *git, Error *error) {
    const Node *variable = node_get(git, "token_variable");
    return check_section(git, SECTION_GIT, error) &&
           node_duration(&course->fetch_timeout, node_get(git, "timeout"), error) &&
           node_string(&course->token_variable, variable, error) &&
           (!variable || is_identifier(course->token_variable) ||
            fail_at(error, variable, "give the environment variable's name alone, without $")) &&
           read_hosts(&course->token_hosts, root->arena, node_get(git, "token_hosts"), error) &&
           read_place(&course->ssh_key, root, node_get(git, "ssh_key"), error);
}

static bool read_gpus(Course *course, const Node *gpus, Error *error) {
    return check_section(gpus, SECTION_GPUS, error) &&
           node_bool(&course->share_gpus, node_get(gpus, "share"), error) &&
           node_bool(&course->emulate_gpus, node_get(gpus, "emulate"), error);
}

static bool read_defaults(Course *course, Arena *arena, const Node *defaults, Error *error) {
    Run any_run;
    Task any_task = {0};
    course->defaults = defaults;
    return check_section(defaults, SECTION_DEFAULTS, error) &&
           settings_start(&any_run, &any_task, arena, defaults, error);
}

static bool read_course_file(Course *course, const Folder *root, Error *error) {
    const Node *node;
    if (!folder_load_yaml(&node, root, "course", error) ||
        !check_section(node, SECTION_COURSE, error) ||
        !node_zone(&course->timezone, node_get(node, "timezone"), error))
        return false;
    date_keep_zone(root->arena, course->timezone);
    course->marking = USUAL_MARKING;
    return policy_read(&course->policy, root->arena, node, false, error) &&
           marking_read(&course->marking, node_get(node, "marking"), error) &&
           quota_read(&course->quota, node_get(node, "quota"), error) &&
           totals_read(&course->totals, root->arena, node_get(node, "totals"), &course->task_names,
                       error) &&
           read_schedules(course, root, node_get(node, "tasks"), error) &&
           read_whereabouts(&course->whereabouts, root->arena, node, error) &&
           read_defaults(course, root->arena, node_get(node, "defaults"), error) &&
           read_place(&course->mpi, root, node_get(node, "mpi"), error) &&
           slurm_settings_read(&course->slurm, root->arena, node, error) &&
           platforms_read(course, root->arena, node, error) &&
           read_git(course, root, node_get(node, "git"), error) &&
           read_gpus(course, node_get(node, "gpus"), error);
}

bool course_load(const Course **out, Arena *arena, const char *folder, Error *error) {
    Folder root = {.arena = arena, .shown = ""};
    if (!(folder ? find_named(&root, folder, error) : find_above(&root, error)))
        return false;
    Course *course = arena_alloc(arena, sizeof *course);
    *course = (Course){.root = root.path,
                       .timezone = "UTC",
                       .policy.late_days_here = MOST_LATE_DAYS,
                       .fetch_timeout = DEFAULT_FETCH_TIMEOUT,
                       .token_variable = "PARGRADE_GIT_TOKEN"};
    Folder installed = folder_below(&root, path_installed(arena, "share/pargrade/toolchains"));
    Folder own = folder_below(&root, "toolchains");
    if (!list_tasks(&course->task_names, &root, error) ||
        !add_languages(&course->languages, &installed, error) ||
        !add_languages(&course->languages, &own, error) || !read_course_file(course, &root, error))
        return false;
    course->footprints = footprints_read(arena, course);
    const char *mpi = getenv("PARGRADE_MPI");
    if (mpi && mpi[0]) {
        const char *here = path_resolve(arena, ".");
        course->mpi = path_join(arena, here ? here : root.path, mpi);
    }
    *out = course;
    return true;
}

const Schedule *course_schedule(const Course *course, const char *task) {
    static const Schedule no_dates = {.task = ""};
    VEC_EACH (schedule, &course->schedules)
        if (string_equal(schedule->task, task))
            return schedule;
    return &no_dates;
}

Policy course_policy(const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    Policy policy = schedule->task[0] ? schedule->policy : course->policy;
    policy.timezone = course->timezone;
    policy.due = schedule->due;
    policy.closes = schedule->closes;
    return policy;
}

int64_t course_opening(const Course *course, const char *task, const char *section) {
    const Schedule *schedule = course_schedule(course, task);
    const SectionDates *dates = policy_section(&schedule->policy, section);
    return dates ? dates->opens : schedule->opens;
}

int64_t course_first_opening(const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    int64_t first = schedule->opens;
    VEC_EACH (section, &schedule->policy.sections)
        first = section->opens < first ? section->opens : first;
    return first;
}

Whereabouts course_whereabouts(const Course *course, const char *task) {
    Whereabouts own = course_schedule(course, task)->whereabouts;
    const char *branch = own.branch ? own.branch : course->whereabouts.branch;
    return (Whereabouts){own.repo.text ? own.repo : course->whereabouts.repo,
                         own.folder.text ? own.folder : course->whereabouts.folder,
                         own.teams.text ? own.teams : course->whereabouts.teams,
                         string_equal(branch, "HEAD") ? NULL : branch};
}

const char *course_format_time(Arena *arena, const Course *course, int64_t time) {
    return date_format(arena, course->timezone, time);
}

MarkingRules course_marking(const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    return schedule->task[0] ? schedule->marking : course->marking;
}

Quota course_quota(const Course *course, const char *task) {
    const Schedule *schedule = course_schedule(course, task);
    return schedule->task[0] ? schedule->quota : course->quota;
}
