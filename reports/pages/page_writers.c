#include "pages/page_writers.h"

#include "base/process.h"
#include "pages/student_page.h"

#include <math.h>

enum { LEAST_STUDENTS_A_SHARE = 50 };

typedef struct {
    const PageWriters *page_writers;
    size_t number;
} Share;

static bool put_page(ReportFolder *report_folder, const StudentReport *student_report,
                     Audience audience, Error *error) {
    SCOPED(buf_dispose) Buf page = {0};
    student_page_render(&page, student_report, audience);
    return report_folder_put(
        report_folder,
        student_page_path(report_folder->arena, student_report->member->id, audience), &page,
        error);
}

static bool write_share(const Share *share, const TaskReport *task_report, Error *error) {
    const PageWriters *page_writers = share->page_writers;
    for (size_t i = share->number; i < task_report->class.members.count;
         i += page_writers->shares) {
        SCOPED(student_report_dispose) StudentReport student_report = {0};
        if (!student_report_open(&student_report, task_report, &task_report->class.members.items[i],
                                 error) ||
            !put_page(page_writers->report_folder, &student_report, FOR_STUDENT, error) ||
            !put_page(page_writers->report_folder, &student_report, FOR_STAFF, error))
            return false;
    }
    return true;
}

// A connection to SQLite must not be used across a fork.
static int serve(void *context) {
    const Share *share = context;
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(store_dispose) Store store = {0};
    TaskReport task_report = *share->page_writers->task_report;
    const char *folder = task_report.store->folder;
    task_report.store = &store;
    return !store_open(&store, share->page_writers->report_folder->arena, folder, STORE_DURABLE,
                       &ignored) ||
           !write_share(share, &task_report, &ignored);
}

static size_t count_shares(size_t students) {
    size_t shares = students / LEAST_STUDENTS_A_SHARE, cores = (size_t)process_core_count();
    shares = shares < cores ? shares : cores;
    return shares < 1 ? 1 : shares < PAGE_WRITERS_MOST_SHARES ? shares : PAGE_WRITERS_MOST_SHARES;
}

PageWriters page_writers_start(ReportFolder *report_folder, const TaskReport *task_report) {
    PageWriters page_writers = {
        report_folder, task_report, count_shares(task_report->class.members.count), {0}};
    SCOPED(error_dispose) Error ignored = {0};
    for (size_t i = 0; page_writers.shares > 1 && i < page_writers.shares; i++)
        if (!process_fork(&page_writers.writers[i], serve, &(Share){&page_writers, i}, &ignored))
            page_writers.writers[i] = 0;
    return page_writers;
}

static bool has_written(pid_t *writer) {
    int status;
    bool ended = *writer && process_wait(&status, *writer, INFINITY);
    *writer = 0;
    return ended && status == 0;
}

bool page_writers_finish(PageWriters *page_writers, Error *error) {
    ReportFolder *report_folder = page_writers->report_folder;
    for (size_t i = 0; i < page_writers->shares; i++)
        if (!has_written(&page_writers->writers[i]) &&
            !write_share(&(Share){page_writers, i}, page_writers->task_report, error))
            return false;
    VEC_EACH (member, &page_writers->task_report->class.members) {
        report_folder_expect(report_folder,
                             student_page_path(report_folder->arena, member->id, FOR_STUDENT));
        report_folder_expect(report_folder,
                             student_page_path(report_folder->arena, member->id, FOR_STAFF));
    }
    return true;
}

void page_writers_dispose(PageWriters *page_writers) {
    for (size_t i = 0; i < page_writers->shares; i++)
        if (page_writers->writers[i])
            process_end(page_writers->writers[i]);
}
