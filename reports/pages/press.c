#include "pages/press.h"

#include "base/process.h"
#include "pages/student_page.h"

#include <math.h>

enum { LEAST_STUDENTS_A_SHARE = 50 };

typedef struct {
    const Press *press;
    size_t number;
} Share;

static bool shelve(Shelf *shelf, const Dossier *dossier, Audience audience, Error *error) {
    SCOPED(buf_dispose) Buf page = {0};
    student_page_render(&page, dossier, audience);
    return shelf_put(shelf, student_page_path(shelf->arena, dossier->member->id, audience), &page,
                     error);
}

static bool write_share(const Share *share, const Edition *edition, Error *error) {
    const Press *press = share->press;
    for (size_t i = share->number; i < edition->class.members.count; i += press->shares) {
        SCOPED(dossier_dispose) Dossier dossier = {0};
        if (!dossier_open(&dossier, edition, &edition->class.members.items[i], error) ||
            !shelve(press->shelf, &dossier, FOR_STUDENT, error) ||
            !shelve(press->shelf, &dossier, FOR_STAFF, error))
            return false;
    }
    return true;
}

// A connection to SQLite must not be used across a fork.
static int serve(void *context) {
    const Share *share = context;
    SCOPED(error_dispose) Error ignored = {0};
    SCOPED(store_dispose) Store store = {0};
    Edition edition = *share->press->edition;
    const char *folder = edition.store->folder;
    edition.store = &store;
    return !store_open(&store, share->press->shelf->arena, folder, STORE_DURABLE, &ignored) ||
           !write_share(share, &edition, &ignored);
}

static size_t count_shares(size_t students) {
    size_t shares = students / LEAST_STUDENTS_A_SHARE, cores = (size_t)process_core_count();
    shares = shares < cores ? shares : cores;
    return shares < 1 ? 1 : shares < PRESS_MOST_SHARES ? shares : PRESS_MOST_SHARES;
}

Press press_start(Shelf *shelf, const Edition *edition) {
    Press press = {shelf, edition, count_shares(edition->class.members.count), {0}};
    SCOPED(error_dispose) Error ignored = {0};
    for (size_t i = 0; press.shares > 1 && i < press.shares; i++)
        if (!process_fork(&press.writers[i], serve, &(Share){&press, i}, &ignored))
            press.writers[i] = 0;
    return press;
}

static bool has_written(pid_t *writer) {
    int status;
    bool ended = *writer && process_wait(&status, *writer, INFINITY);
    *writer = 0;
    return ended && status == 0;
}

bool press_finish(Press *press, Error *error) {
    Shelf *shelf = press->shelf;
    for (size_t i = 0; i < press->shares; i++)
        if (!has_written(&press->writers[i]) &&
            !write_share(&(Share){press, i}, press->edition, error))
            return false;
    VEC_EACH (member, &press->edition->class.members) {
        shelf_expect(shelf, student_page_path(shelf->arena, member->id, FOR_STUDENT));
        shelf_expect(shelf, student_page_path(shelf->arena, member->id, FOR_STAFF));
    }
    return true;
}

void press_dispose(Press *press) {
    for (size_t i = 0; i < press->shares; i++)
        if (press->writers[i])
            process_end(press->writers[i]);
}
