#include "cli/arguments.h"

#include "base/text.h"
#include "cli/catalogue.h"

#include <string.h>

const Option option_course = {"--course", "-C", "COURSE",
                              "the course's folder (default: the current one or a parent)"};
const Option option_help = {"--help", "-h", NULL, "show this help"};
const Option option_version = {"--version", NULL, NULL, "show the version"};

Strings call_values(Call *call, const Option *option) {
    Strings values = {0};
    VEC_EACH (setting, &call->settings)
        if (setting->option == option)
            strings_add(&call->arena, &values, setting->value);
    return values;
}

const char *call_value(const Call *call, const Option *option) {
    const char *value = NULL;
    VEC_EACH (setting, &call->settings)
        value = setting->option == option ? setting->value : value;
    return value;
}

Strings call_later_operands(const Call *call) {
    return (Strings){call->operands.items + 1, call->operands.count - 1, 0};
}

static bool fail_unknown(Call *call, const char *what, const char *word, const Strings *known,
                         Error *error) {
    const char *near = text_closest(word, known->items, known->count);
    const char *shown = text_shown(&call->arena, word);
    if (near)
        return fail_input(error, "unknown %s \"%s\"; did you mean \"%s\"?", what, shown, near);
    return fail_input(error, "unknown %s \"%s\"; see `pargrade %s%s--help`", what, shown,
                      call->command ? call->command->name : "", call->command ? " " : "");
}

Options command_options(Arena *arena, const Command *command) {
    Options options = {0};
    *VEC_ADD(arena, &options) = &option_course;
    *VEC_ADD(arena, &options) = &option_help;
    *VEC_ADD(arena, &options) = &option_version;
    for (size_t i = 0; command && command->options[i]; i++)
        *VEC_ADD(arena, &options) = command->options[i];
    return options;
}

// Takes "--name", "--name value", "--name=value", "-j 4" and "-j4".
static bool parse_option(Call *call, char ***words, Error *error) {
    const char *word = **words;
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *name = arena_copy(&call->arena, word, length);
    const char *value = word[length] ? word + length + (word[length] == '=') : NULL;
    Options options = command_options(&call->arena, call->command);
    Strings names = {0};
    VEC_EACH (known, &options) {
        const Option *option = *known;
        strings_add(&call->arena, &names, option->name);
        if (!string_equal(option->name, name) && !string_equal(option->alias, name))
            continue;
        if (value && !option->value)
            return fail_input(error, "%s takes no value", name);
        if (!value && option->value && !(*words)[1])
            return fail_input(error, "%s needs a value: %s %s", name, name, option->value);
        if (!value)
            value = option->value ? *++*words : "";
        *VEC_ADD(&call->arena, &call->settings) = (Setting){option, value};
        return true;
    }
    if (!call->command)
        return fail_input(error, "unknown option \"%s\"; a command's own options go after its name",
                          text_shown(&call->arena, word));
    return fail_unknown(call, "option", word[1] == '-' ? name : word, &names, error);
}

static bool parse_command(Call *call, const char *word, Error *error) {
    Strings names = command_names(&call->arena);
    if (string_equal(word, "help")) {
        *VEC_ADD(&call->arena, &call->settings) = (Setting){&option_help, ""};
        return true;
    }
    call->command = command_named(word);
    return call->command || fail_unknown(call, "command", word, &names, error);
}

bool arguments_parse(Call *call, char **words, Error *error) {
    bool options_ended = false;
    for (; *words; words++) {
        bool is_option = !options_ended && (*words)[0] == '-' && (*words)[1];
        if (is_option && string_equal(*words, "--"))
            options_ended = true;
        else if (!is_option && call->command)
            strings_add(&call->arena, &call->operands, *words);
        else if (is_option ? !parse_option(call, &words, error)
                           : !parse_command(call, *words, error))
            return false;
    }
    const Command *command = call->command;
    size_t count = call->operands.count;
    if (!command || call_value(call, &option_help) || call_value(call, &option_version) ||
        (count >= command->least && count <= command->most))
        return true;
    return fail_input(error, "too %s arguments; usage: pargrade %s %s (see --help)",
                      count < command->least ? "few" : "many", command->name, command->operands);
}
