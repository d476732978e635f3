// Candidates for the shells' completion.
#include "cli/arguments.h"

#include "app/inspect.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/catalogue.h"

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

static void offer_names(const Line *line, NameKind kind) {
    // The shell has not yet expanded a "~" in the course's folder.
    Caller caller = line->call->caller;
    caller.course = line->course ? path_expand_home(caller.arena, line->course) : NULL;
    Strings names =
        app_list_names(&caller, kind, line->operands.count ? line->operands.items[0] : NULL);
    offer_all(line, &names);
}

// `word` stands for the value in the help.
static void offer_kind(const Line *line, const char *word) {
    static const struct {
        const char *word;
        NameKind kind;
    } kinds[] = {{"TEMPLATE", NAMES_OF_TEMPLATES},
                 {"BUNDLED", NAMES_OF_BUNDLED_TASKS},
                 {"TASK", NAMES_OF_TASKS},
                 {"STUDENT", NAMES_OF_STUDENTS},
                 {"ID", NAMES_OF_STUDENTS}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (string_equal(word, kinds[i].word))
            offer_names(line, kinds[i].kind);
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

static bool run(Ending *ending, Call *call, Error *error) {
    (void)error;
    Line line = {call, .begun = call->operands.items[call->operands.count - 1]};
    for (size_t i = 0; i + 1 < call->operands.count; i++)
        read_word(&line, call->operands.items[i]);
    Options options = command_options(&call->arena, line.command);
    Strings names = command_names(&call->arena);
    *ending = ENDED_WELL;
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
