// course.yaml, task.yaml and tests.yaml; then a date.
#include "input.h"

#include "course/dates.h"
#include "course/task.h"

void fuzz(Input *input) {
    const Course *course;
    const Task *task;
    int64_t time;
    input_file(input, "course.yaml", input_piece(input));
    input_file(input, "scaffolds/t/task.yaml", input_piece(input));
    input_file(input, "testcases/t/tests.yaml", input_piece(input));
    input_file(input, "testcases/t/t.txt", bytes_of("1 2\n"));
    if (!course_load(&course, &input->arena, input_path(input, "."), &input->error) ||
        !task_load(&task, &input->arena, course, "t", &input->error))
        insist(input->error.message.size > 0, "a fault has a message");
    date_parse(&time, input_piece(input).data, "Europe/Berlin", DAY_END, &input->error);
}
