#include "cli/common.h"

#include "base/text.h"
#include "cli/decisions.h"
#include "cli/release_output.h"

static const Option option_output = {"--output", "-o", "FILE",
                                     "a .zip with a bundle for each student"};
static const Option option_push = {"--push", NULL, NULL,
                                   "put each bundle on a feedback branch of its repository"};
static const Option option_on_top = {"--on-top", NULL, NULL,
                                     "also add to a feedback branch that others have committed to"};
static const Option option_public = {"--public", NULL, NULL,
                                     "also push to repositories that anyone can read"};
static const Option option_except = {"--except", NULL, "STUDENT",
                                     "leave this student out; may be repeated"};
static const Option option_keep_hidden = {"--keep-hidden", NULL, NULL,
                                          "send feedback without revealing the hidden tests"};
static const Option option_undo = {"--undo", NULL, NULL, "hide the hidden tests again"};
static const Option option_force = {"--force", NULL, NULL,
                                    "go ahead despite what the preview says should stop it"};
static const Option option_yes = {"--yes", "-y", NULL, "do it; without this, it is only a preview"};

static const Option option_platform = {
    "--for", NULL, "PLATFORM", "moodle, canvas or plain (default: where the download came from)"};
static const char *const platforms[] = {"plain", "canvas", "moodle", NULL};
static const Choices platform_choices = {&option_platform, platforms};
static const Option option_participants = {
    "--worksheet", NULL, "FILE", "Moodle's grading worksheet, for the participants' numbers"};

static bool read_platform(ZipPlatform *out, Call *call, Error *error) {
    const char *given = call_value(call, &option_platform);
    for (size_t i = 0; platforms[i]; i++)
        if (string_equal(given, platforms[i]))
            *out = (ZipPlatform)(PLATFORM_PLAIN + i);
    return !given || *out != PLATFORM_OF_DOWNLOAD ||
           fail_input(error, "--for takes moodle, canvas or plain, not \"%s\"",
                      text_shown(&call->arena, given));
}

static bool read_options(ReleaseOptions *out, Call *call, Error *error) {
    bool keeping = call_value(call, &option_keep_hidden), undoing = call_value(call, &option_undo);
    *out = (ReleaseOptions){.task = call->operands.items[0],
                            .students = call_later_operands(call),
                            .except = call_values(call, &option_except),
                            .hidden = undoing   ? HIDDEN_AGAIN
                                      : keeping ? HIDDEN_KEEP
                                                : HIDDEN_REVEAL,
                            .zip = call_value(call, &option_output),
                            .worksheet = call_value(call, &option_participants),
                            .reason = call_value(call, &option_any_why),
                            .push = call_value(call, &option_push),
                            .on_top = call_value(call, &option_on_top),
                            .in_public = call_value(call, &option_public),
                            .force = call_value(call, &option_force),
                            .confirmed = call_value(call, &option_yes)};
    bool sending = out->zip || out->push;
    if (out->zip && !string_ends_with(out->zip, ".zip"))
        return fail_input(
            error,
            "-o takes a name that ends in .zip; for a folder of pages, use `pargrade report`");
    if (undoing && (sending || keeping))
        return fail_input(error, "--undo sends nothing; leave out -o, --push and --keep-hidden");
    if (keeping && !sending)
        return fail_input(error,
                          "--keep-hidden is for sending feedback; add -o FILE.zip or --push");
    if (!out->zip && (call_value(call, &option_platform) || out->worksheet))
        return fail_input(error, "--for and --worksheet are about a zip; add -o FILE.zip");
    if ((out->on_top || out->in_public) && !out->push)
        return fail_input(error, "--on-top and --public are about branches; add --push");
    return read_platform(&out->platform, call, error);
}

static bool run(Ending *ending, Call *call, Error *error) {
    ReleaseOptions options;
    Released released;
    if (!read_options(&options, call, error))
        return false;
    bool done = app_release(&released, &call->caller, &options, error);
    write_released(&call->arena, &options, &released);
    fflush(stdout);
    *ending = released.ending;
    return done;
}

const Command command_release = {
    .name = "release",
    .operands = "TASK [STUDENT...]",
    .least = 1,
    .most = SIZE_MAX,
    .summary = "give students their feedback, and reveal the hidden tests",
    .description =
        "Gives each student their page and their feedback as text: in a zip that Moodle or Canvas\n"
        "takes back, or on a branch of their repository. Without --yes it only shows who would "
        "get\n"
        "what. An unsettled score stops it, and so does a student who can still hand in.",
    .examples = "pargrade release max-pooling -o feedback.zip\n"
                "pargrade release max-pooling --push --except 00123 --yes\n"
                "pargrade release max-pooling --push --keep-hidden --yes\n"
                "pargrade release max-pooling --undo --yes",
    .options = (const Option *const[]){&option_output, &option_platform, &option_participants,
                                       &option_push, &option_on_top, &option_public, &option_except,
                                       &option_keep_hidden, &option_undo, &option_force,
                                       &option_yes, &option_any_why, NULL},
    .choices = &platform_choices,
    .run = run,
};
