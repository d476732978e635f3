#include "sample.h"

#include "base/path.h"

#include <string.h>

void sample_write(Scratch *scratch, const char *task, const char *tests) {
    static const char *const files[] = {
        "toolchains/c.yaml",       "toolchains/c++.yaml",     "toolchains/cuda.yaml",
        "scaffolds/sum/head.c",    "scaffolds/sum/foot.c",    "scaffolds/sum/lib/util.h",
        "testcases/sum/input.txt", "testcases/sum/sum.txt",   "testcases/sum/gen.c",
        "testcases/sum/check.py",  "testcases/sum/data/a.txt"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        scratch_write(scratch, files[i], string_ends_with(files[i], ".yaml") ? "{}\n" : "42\n");
    scratch_write(scratch, TASK_FILE, task ? task : MPI_TASK);
    scratch_write(scratch, TESTS_FILE, tests ? tests : "- {name: small, exit: 0}\n");
}

void sample_add_reference(Scratch *scratch) {
    scratch_write(scratch, "reference/sum/answer.c", "int sum;\n");
}

bool sample_try_load(const Task **out, Scratch *scratch) {
    const Course *course;
    return course_load(&course, &scratch->arena, scratch->folder, &scratch->error) &&
           task_load(out, &scratch->arena, course, "sum", &scratch->error);
}

const Task *sample_load(Scratch *scratch) {
    static const Task none;
    const Task *task = &none;
    assert_ok(sample_try_load(&task, scratch), &scratch->error);
    return task;
}

const char *sample_path(Scratch *scratch, const char *name) {
    return path_join(&scratch->arena, path_resolve(&scratch->arena, scratch->folder), name);
}

static bool is_reported(Scratch *scratch, const char *file, const Fault *fault) {
    const char *message = error_text(&scratch->error);
    const char *first_line = arena_copy(&scratch->arena, message, strcspn(message, "\n"));
    const char *place = arena_format(&scratch->arena, "%s:%s: ", file, fault->place);
    if (scratch->error.kind == ERROR_INPUT && string_starts_with(first_line, place) &&
        strstr(first_line, fault->cause))
        return true;
    print_error("for %.200s\nwanted %s... %s\ngot %s\n\n", fault->text, place, fault->cause,
                message);
    return false;
}

void assert_fault(Scratch *scratch, const char *file, const Fault *fault) {
    assert_true(is_reported(scratch, file, fault));
}

void assert_faults(Scratch *scratch, const char *file, const char *prefix, const Fault *faults,
                   size_t count) {
    size_t missed = 0;
    for (size_t i = 0; i < count; i++) {
        const Task *task;
        scratch_write(scratch, file,
                      arena_format(&scratch->arena, "%s%s\n", prefix, faults[i].text));
        if (sample_try_load(&task, scratch))
            error_set(&scratch->error, ERROR_SYSTEM, "no error");
        missed += !is_reported(scratch, file, &faults[i]);
    }
    assert_int_equal(missed, 0);
}

const char *joined(Scratch *scratch, const Strings *list) {
    Buf text = {0};
    strings_join(&text, list, "|");
    return buf_finish(&text, &scratch->arena);
}

const char *joined_names(Scratch *scratch, const TaskFiles *files) {
    Strings names = {0};
    VEC_EACH (file, files)
        strings_add(&scratch->arena, &names, file->name);
    return joined(scratch, &names);
}
