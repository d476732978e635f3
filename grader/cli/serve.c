#include "cli/common.h"

#include "app/serve.h"
#include "cli/pace.h"
#include "web/web.h"

static const Option option_listen = {"--listen", NULL, "HOST:PORT",
                                     "where to listen (default: " USUAL_ADDRESS
                                     "); port 0 is any free one"};
static const Option option_url = {
    "--url", NULL, "URL",
    "the address that students open, if a proxy stands before it; it is remembered"};
static const Option option_proxy = {"--proxy", NULL, "ADDRESS",
                                    "a TLS proxy on another machine; may be repeated"};

static void announce(void *context) {
    const WebOptions *web = context;
    printf("listening on %s%s\n", web->local_url, web->prefix);
    fflush(stdout);
}

static bool run(Ending *ending, Call *call, Error *error) {
    *ending = ENDED_WELL;
    const char *address = call_value(call, &option_listen), *url = call_value(call, &option_url),
               *remembered;
    Strings proxies = call_values(call, &option_proxy);
    WebOptions web;
    ServeOptions options = {.roster = call_value(call, &option_roster),
                            .front_end = web_run,
                            .on_ready = announce,
                            .context = &web};
    if (!read_run_options(&options.run, call, error) ||
        !read_executor(&options.executor, call, error) || !read_pace(&options.pace, call, error) ||
        !app_served_url(&remembered, &call->caller, error))
        return false;
    // Any other was only the address that it listened on.
    if (!url && remembered && string_starts_with(remembered, "https:"))
        url = remembered;
    if (!web_listen(&web, &call->arena, address ? address : USUAL_ADDRESS, url, &proxies, error))
        return false;
    web.notices = &call->caller.notices;
    options.url = web.url;
    return app_serve(&call->caller, &options, error);
}

const Command command_serve = {
    .name = "serve",
    .operands = "",
    .summary = "run the course's site, where students hand in and see their results",
    .description =
        "Serves every task of the course, watches the roster's repositories, and grades what is\n"
        "sent or pushed at once. It follows edits to the course's files, and runs until it is\n"
        "stopped. `pargrade invite` gives people their way in.",
    .examples = "pargrade serve --roster roster.csv\n"
                "pargrade serve --url https://grader.example.edu/hpc",
    .options =
        (const Option *const[]){&option_roster, &option_listen, &option_url, &option_proxy,
                                &option_interval, &option_sweep_limit, &option_executor,
                                &option_jobs, &option_no_shortcuts, &option_no_sandbox, NULL},
    .choices = &executor_choices,
    .run = run,
};
