#include "app/site_kit.h"

#include "app/serve/kits.h"
#include "app/site/state.h"
#include "base/fs.h"
#include "base/units.h"
#include "store/serving.h"

#include <fcntl.h>
#include <sys/stat.h>

// The reason may name a hidden test's files.
static bool fail_as_refused(const Visit *visit, const char *refusal, Error *error) {
    SCOPED(buf_dispose) Buf why = {0};
    if (!person_is_staff(&visit->person))
        return fail_not_found(error, "this task has no kit to download; the staff can see why");
    return fs_read(&why, refusal, MIB, error) &&
           fail_not_found(error, "this task has no kit to download: %s", buf_text(&why));
}

bool app_open_kit(OpenKit *out, Visit *visit, const char *task, Error *error) {
    const CourseFiles *loaded = &visit->shared->loaded;
    GradedTask graded;
    const Member *member;
    const char *url;
    struct stat status;
    *out = (OpenKit){.fd = -1};
    if (!visit_task(&graded, &member, visit, task, error) ||
        !serving_get(&url, visit->arena, visit->store, SERVING_URL, error))
        return false;
    KitPlace place =
        kit_place_of(visit->arena, loaded, course_files_find(loaded, task), url ? url : "");
    out->fd = open(place.zip, O_RDONLY | O_CLOEXEC);
    if (out->fd >= 0 && fstat(out->fd, &status) == 0) {
        out->size = (size_t)status.st_size;
        return true;
    }
    fd_dispose(&out->fd);
    return !fs_exists(place.refusal) || fail_as_refused(visit, place.refusal, error);
}
