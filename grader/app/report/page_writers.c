#include "app/report/page_writers.h"

#include "base/process.h"
#include "pages/student_page.h"

#include <math.h>

enum { LEAST_STUDENTS_A_SHARE = 50 };

typedef struct {
    PageWriters writers;
    size_t number;
} Share;

static bool render_student_pages(Buf *own, Buf *staffs, const TaskReport *task_report,
                                 const GradedTask *graded, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(student_report_dispose) StudentReport report = {0};
    Places places = graded_places(graded, member);
    Secrecy secrecy;
    Grade grade;
    if (!graded_grade(&grade, &arena, graded, member, error) ||
        !graded_secrecy(&secrecy, graded, member, error))
        return false;
    StudentView view = student_view(&arena, &grade, secrecy, &places, false);
    if (!student_report_open(&report, task_report, member, &grade, &view, error))
        return false;
    student_page_render(own, &report, &view);
    staff_page_render(staffs, &report, &grade);
    return true;
}

static bool write_student(const PageWriters *writers, const Member *member, Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf own = {0};
    SCOPED(buf_dispose) Buf staffs = {0};
    return render_student_pages(&own, &staffs, writers->report, writers->graded, member, error) &&
           report_folder_put(writers->folder, student_page_path(&arena, member->id, FOR_STUDENT),
                             &own, error) &&
           report_folder_put(writers->folder, student_page_path(&arena, member->id, FOR_STAFF),
                             &staffs, error);
}

static bool write_share(const PageWriters *writers, size_t number, Error *error) {
    const Class *class = &writers->graded->class;
    for (size_t i = number; i < class->members.count; i += writers->shares)
        if (!write_student(writers, &class->members.items[i], error))
            return false;
    return true;
}

// A connection to SQLite must not be used across a fork.
static int serve(void *context) {
    Share *share = context;
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(store_dispose) Store store = {0};
    PageWriters writers = share->writers;
    TaskReport report = *writers.report;
    GradedTask graded = *writers.graded;
    const char *folder = graded.store->folder;
    report.store = graded.store = &store;
    writers.report = &report;
    writers.graded = &graded;
    return !store_open(&store, writers.folder->arena, folder, STORE_DURABLE, &ignored) ||
           !write_share(&writers, share->number, &ignored);
}

static size_t count_shares(size_t students) {
    size_t shares = students / LEAST_STUDENTS_A_SHARE, cores = (size_t)process_core_count();
    shares = shares < cores ? shares : cores;
    return shares < 1 ? 1 : shares < MOST_PAGE_WRITERS ? shares : MOST_PAGE_WRITERS;
}

PageWriters page_writers_start(ReportFolder *folder, const TaskReport *report,
                               const GradedTask *graded) {
    PageWriters writers = {folder, report, graded, count_shares(graded->class.members.count), {0}};
    SCOPED(error_dispose) Error ignored = {0};
    for (size_t i = 0; writers.shares > 1 && i < writers.shares; i++)
        if (!process_fork(&writers.processes[i], serve, &(Share){writers, i}, &ignored))
            writers.processes[i] = 0;
    return writers;
}

static bool has_written(pid_t *process) {
    int status;
    bool ended = *process && process_wait(&status, *process, INFINITY);
    *process = 0;
    return ended && status == 0;
}

bool page_writers_finish(PageWriters *writers, Error *error) {
    ReportFolder *folder = writers->folder;
    for (size_t i = 0; i < writers->shares; i++)
        if (!has_written(&writers->processes[i]) && !write_share(writers, i, error))
            return false;
    VEC_EACH (member, &writers->graded->class.members) {
        report_folder_expect(folder, student_page_path(folder->arena, member->id, FOR_STUDENT));
        report_folder_expect(folder, student_page_path(folder->arena, member->id, FOR_STAFF));
    }
    return true;
}

void page_writers_dispose(PageWriters *writers) {
    for (size_t i = 0; i < writers->shares; i++)
        if (writers->processes[i])
            process_end(writers->processes[i]);
}
