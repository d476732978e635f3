#include "cli/executors.h"

#include "base/text.h"
#include "slurm/slurm.h"

const Option option_executor = {"--executor", NULL, "NAME",
                                "where to build and run: local or slurm (default: course.yaml's)"};
const Choices executor_choices = {&option_executor, (const char *const[]){"local", "slurm", NULL}};

bool choose_executor(Executor **out, Call *call, const Course *course, Error *error) {
    const char *name = call_value(call, &option_executor);
    if (name && !string_equal(name, "local") && !string_equal(name, "slurm"))
        return fail_input(error, "--executor takes local or slurm, not \"%s\"",
                          text_shown(&call->arena, name));
    *out = (name ? string_equal(name, "slurm") : course->slurm.is_default) ? executor_slurm
                                                                           : executor_local;
    return true;
}
