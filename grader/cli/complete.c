// Candidates for the shells' completion.
#include "cli/arguments.h"

#include "author/template.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/catalogue.h"
#include "cli/graded.h"

typedef struct {
    Call *call;
    const char *begun; // the word under the cursor
    const char *course;
    const Command *command;
    const Option *awaiting; // its value
    Strings operands;
} Line;

static void offer(const Line *line, const char *word) {
    if (string_starts_with(word, line->begun) &&
        string_equal(text_shown(&line->call->arena, word), word))
        puts(word);
}

static void offer_all(const Line *line, const Strings *words) {
    VEC_EACH (word, words)
        offer(line, *word);
}

static const Option *option_spelt(const Line *line, const char *word) {
    Options options = command_options(&line->call->arena, line->command);
    VEC_EACH (option, &options)
        if (string_equal((*option)->name, word) || string_equal((*option)->alias, word))
            return *option;
    return NULL;
}

static void read_word(Line *line, const char *word) {
    const Option *option = line->awaiting ? NULL : option_spelt(line, word);
    // Bash splits --name=value at the sign.
    if (line->awaiting && string_equal(word, "="))
        return;
    if (line->awaiting == &option_course)
        line->course = word;
    else if (!line->awaiting && word[0] != '-' && line->command)
        strings_add(&line->call->arena, &line->operands, word);
    else if (!line->awaiting && word[0] != '-')
        line->command = command_named(word);
    line->awaiting = option && option->value ? option : NULL;
}

// "TASK" for the second operand of "STUDENT [TASK...]".
static const char *operand_kind(const Line *line) {
    Strings kinds = {0};
    size_t index = line->operands.count;
    strings_split(&line->call->arena, &kinds, line->command->operands, " [].");
    if (index >= kinds.count && line->command->most > index)
        index = kinds.count - 1;
    return index < kinds.count ? kinds.items[index] : "";
}

static void offer_students(const Line *line, const Course *course) {
    Arena *arena = &line->call->arena;
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(store_dispose) Store store = {0};
    SCOPED(json_dispose) json_t *offered = json_object();
    const char *folder = runner_state_folder(arena, course);
    if (!fs_exists(folder) || !store_open(&store, arena, folder, STORE_DURABLE, &ignored))
        return;
    VEC_EACH (task, &course->task_names) {
        Class class = {0};
        if (!line->operands.count || string_equal(line->operands.items[0], *task))
            records_class(&class, arena, &store, *task, &ignored);
        VEC_EACH (member, &class.members) {
            if (!json_get_bool(offered, member->id))
                offer(line, member->id);
            json_put_bool(offered, member->id, true);
        }
    }
}

// NULL if there is none to read. The shell has not yet expanded a "~" in its folder.
static const Course *course_of(const Line *line, bool bundled) {
    Arena *arena = &line->call->arena;
    SCOPED(error_dispose) Error ignored = {0};
    const char *folder = bundled || (!line->course && !course_is_at_hand())
                             ? path_of_library(arena)
                             : path_expand_home(arena, line->course);
    const Course *course;
    return course_load(&course, arena, folder, &ignored) ? course : NULL;
}

// `kind` is the word that stands for it in the help.
static void offer_kind(const Line *line, const char *kind) {
    bool bundled = string_equal(kind, "BUNDLED");
    if (string_equal(kind, "TEMPLATE")) {
        SCOPED(error_dispose) Error ignored = {0};
        Strings templates = {0};
        if (template_names(&templates, &line->call->arena, &ignored))
            offer_all(line, &templates);
    } else if (bundled || string_equal(kind, "TASK")) {
        const Course *course = course_of(line, bundled);
        if (course)
            offer_all(line, &course->task_names);
    } else if (string_equal(kind, "STUDENT") || string_equal(kind, "ID")) {
        const Course *course = course_of(line, false);
        if (course)
            offer_students(line, course);
    }
}

static void offer_values(const Line *line) {
    const Choices *choices = line->command ? line->command->choices : NULL;
    if (!choices || choices->option != line->awaiting) {
        offer_kind(line, line->awaiting->value);
        return;
    }
    for (const char *const *word = choices->words; *word; word++)
        offer(line, *word);
}

static bool run(Status *status, Call *call, Error *error) {
    (void)error;
    Line line = {call, .begun = call->operands.items[call->operands.count - 1]};
    for (size_t i = 0; i + 1 < call->operands.count; i++)
        read_word(&line, call->operands.items[i]);
    Options options = command_options(&call->arena, line.command);
    Strings names = command_names(&call->arena);
    *status = STATUS_DONE;
    if (line.awaiting) {
        offer_values(&line);
    } else if (line.begun[0] == '-') {
        VEC_EACH (option, &options)
            offer(&line, (*option)->name);
    } else if (line.command) {
        offer_kind(&line, operand_kind(&line));
    } else {
        offer_all(&line, &names);
    }
    return true;
}

const Command command_complete = {
    .name = "complete",
    .operands = "-- WORD...",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "list what the last word could become",
    .description = "The completion scripts for bash and zsh call this.",
    .examples = "pargrade complete -- gra\n"
                "pargrade complete -- grade --no",
    .options = (const Option *const[]){NULL},
    .run = run,
};
