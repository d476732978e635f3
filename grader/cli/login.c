#include "cli/common.h"

#include "cli/site_choice.h"

#include <stdlib.h>
#include <unistd.h>

const Option option_server = {"--server", NULL, "URL",
                              "the course's site (default: the kit's, or the one logged in to)"};
static const Option option_forget = {"--forget", NULL, NULL, "remove the saved token instead"};

// NULL if there is nothing but white space.
static const char *trimmed(Arena *arena, const char *text) {
    Bytes rest = bytes_trim(bytes_of(text ? text : ""));
    return rest.size ? arena_copy(arena, rest.data, rest.size) : NULL;
}

SiteChoice read_site_choice(Call *call) {
    return (SiteChoice){call_value(call, &option_server),
                        trimmed(&call->arena, getenv("PARGRADE_TOKEN"))};
}

static const char *ask_for_token(Arena *arena, const char *address) {
    char line[1024];
    return trimmed(arena, isatty(STDIN_FILENO)
                              ? getpass(arena_format(arena, "Your token for %s: ", address))
                              : fgets(line, sizeof line, stdin));
}

static bool run(Ending *ending, Call *call, Error *error) {
    SiteChoice site = read_site_choice(call);
    const char *address, *file;
    *ending = ENDED_WELL;
    if (site.server && call->operands.count)
        return fail_input(error, "name the site once, with or without --server");
    site.server = call->operands.count ? call->operands.items[0] : site.server;
    if (!app_choose_site(&address, &call->caller, site.server, error))
        return false;
    if (call_value(call, &option_forget))
        return app_log_out(&call->caller, address, error) &&
               (say("The token for %s is no longer saved.", address), true);
    site.token = site.token ? site.token : ask_for_token(&call->arena, address);
    if (!site.token)
        return fail_input(error, "no token was given; make one at %s/account", address);
    return app_log_in(&file, &call->caller, &site, error) &&
           (say("Logged in to %s. The token is saved in %s.", address, file), true);
}

const Command command_login = {
    .name = "login",
    .operands = "[URL]",
    .most = 1,
    .summary = "save your token for a course's site",
    .description =
        "Asks for the token from your account's page, checks it with the site, and saves it for\n"
        "that site alone. It may also come from standard input or PARGRADE_TOKEN.\n"
        "In a kit, the site is the kit's.",
    .examples = "pargrade login\n"
                "pargrade login https://grader.example.edu/hpc\n"
                "pargrade login --forget",
    .options = (const Option *const[]){&option_server, &option_forget, NULL},
    .run = run,
};
