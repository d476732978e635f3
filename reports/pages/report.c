#include "pages/report.h"

#include "pages/class_page.h"
#include "pages/shelf.h"
#include "pages/student_page.h"

static bool shelve_student(Shelf *shelf, const Dossier *dossier, Audience audience, Error *error) {
    SCOPED(buf_dispose) Buf page = {0};
    student_page_render(&page, dossier, audience);
    return shelf_put(shelf, student_page_path(shelf->arena, dossier->member->id, audience), &page,
                     error);
}

static bool write_student(size_t *released, Shelf *shelf, Overview *overview, const Member *member,
                          Error *error) {
    SCOPED(dossier_dispose) Dossier dossier = {0};
    if (!dossier_open(&dossier, overview->edition, member, error))
        return false;
    overview_add(overview, &dossier);
    *released += dossier.released;
    return shelve_student(shelf, &dossier, FOR_STUDENT, error) &&
           shelve_student(shelf, &dossier, FOR_STAFF, error);
}

// The index comes last, so that none of its links leads nowhere.
static bool write_class(Shelf *shelf, Overview *overview, Error *error) {
    SCOPED(buf_dispose) Buf board = {0};
    SCOPED(buf_dispose) Buf index = {0};
    if (leaderboard_is_public(&overview->board)) {
        leaderboard_render(&board, &overview->board);
        if (!shelf_put(shelf, REPORT_LEADERBOARD, &board, error))
            return false;
    }
    class_page_render(&index, overview);
    return shelf_put(shelf, REPORT_INDEX, &index, error);
}

bool report_write(ReportSummary *out, Store *store, const Task *task, const char *folder,
                  Error *error) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(edition_dispose) Edition edition = {0};
    Shelf shelf;
    size_t released = 0;
    if (!edition_open(&edition, store, task, error) ||
        !shelf_open(&shelf, &arena, folder, task->name, error))
        return false;
    SCOPED(overview_dispose) Overview overview = overview_start(&arena, &edition);
    VEC_EACH (member, &edition.class.members)
        if (!write_student(&released, &shelf, &overview, member, error))
            return false;
    *out = (ReportSummary){edition.class.members.count, overview.unsettled, released,
                           leaderboard_is_public(&overview.board)};
    return write_class(&shelf, &overview, error) && shelf_clear_the_rest(&shelf, error);
}
