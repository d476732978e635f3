// Reads what says where the bundles go: the roster, Moodle's worksheet, Canvas's download.
#include "app/release/release.h"

#include "app/class/enrolment.h"
#include "app/release/send.h"
#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "download/owners.h"
#include "store/downloads.h"

// The students of the graded class, with all that the roster's file knows them by.
static bool read_roster(Roster *out, Release *release, Error *error) {
    Arena *arena = release->action->arena;
    const char *path =
        enrolment_remembered_path(arena, &release->graded.class, release->graded.task);
    *out = (Roster){0};
    if (path && fs_exists(path))
        return enrolment_load(out, release->action, path, true, error);
    *out = roster_of_class(arena, &release->graded.class);
    return true;
}

static bool open_download(Download *out, Release *release, const char *path, Error *error) {
    Arena *arena = release->action->arena;
    Roster *roster = arena_alloc(arena, sizeof *roster);
    char *folder;
    if (!read_roster(roster, release, error) || !action_open_scratch(release->action, error) ||
        !fs_make_temporary(&folder, arena, release->action->scratch.path, "download-", error) ||
        !download_open(
            out, arena,
            &(DownloadRequest){path, folder, arena_alloc(arena, sizeof(Strings)), roster}, error))
        return false;
    owners_find(out, arena, roster, NULL);
    return true;
}

static bool address_moodle(Release *release, Download *download, const char *remembered,
                           Error *error) {
    Arena *arena = release->action->arena;
    const char *given = release->options->worksheet;
    const char *path = given ? action_find_path(release->action, given)
                       : remembered && fs_exists(remembered) ? remembered
                                                             : NULL;
    Roster roster, loaded = {0};
    if (!read_roster(&roster, release, error) ||
        (path && !worksheet_load(&loaded, arena, path, error)))
        return false;
    const Roster *worksheet = path ? &loaded : roster.is_worksheet ? &roster : NULL;
    if (download->layout != LAYOUT_MOODLE)
        *download = (Download){0};
    owners_find(download, arena, &roster, worksheet);
    release->in_zip = addresses_moodle(&release->recipients, &roster, worksheet, download);
    return true;
}

static bool choose_layout(Release *release, Download *download, const char *path, Error *error) {
    static const Layout layouts[] = {[PLATFORM_PLAIN] = LAYOUT_FOLDERS,
                                     [PLATFORM_CANVAS] = LAYOUT_CANVAS,
                                     [PLATFORM_MOODLE] = LAYOUT_MOODLE};
    ZipPlatform given = release->options->platform;
    if (given == PLATFORM_OF_DOWNLOAD && release->options->worksheet)
        given = PLATFORM_MOODLE;
    bool needs_download = path && (given == PLATFORM_OF_DOWNLOAD || given == PLATFORM_CANVAS);
    if (needs_download && !fs_exists(path))
        return fail_input(error,
                          "%s is gone, and with it the names that the platform wants; put it back, "
                          "or give --for moodle or --for plain",
                          path);
    if (path && given != PLATFORM_PLAIN && fs_exists(path) &&
        !open_download(download, release, path, error))
        return false;
    release->layout = given == PLATFORM_OF_DOWNLOAD ? download->layout : layouts[given];
    return release->layout != LAYOUT_CANVAS || download->layout == LAYOUT_CANVAS ||
           fail_input(error,
                      "Canvas takes back only files that are named after those of its download, "
                      "and %s was not graded from one; give --for plain",
                      release->graded.task->name);
}

static bool has_a_place(const Addresses *addresses) {
    VEC_EACH (address, addresses)
        if (address->place)
            return true;
    return false;
}

static bool address_zip(Release *release, DownloadPaths paths, Error *error) {
    Arena *arena = release->action->arena;
    const char *root = release->graded.task->course->root;
    const char *path = paths.path ? path_join(arena, root, paths.path) : NULL;
    Download download = {0};
    if (path && string_equal(path_resolve(arena, path), path_resolve(arena, release->options->zip)))
        return fail_input(error, "%s is the download itself; give -o another name",
                          release->options->zip);
    if (!send_check_zip(release->options->zip, error) ||
        !choose_layout(release, &download, path, error))
        return false;
    if (release->layout == LAYOUT_FOLDERS)
        release->in_zip = addresses_plain(&release->recipients);
    else if (release->layout == LAYOUT_CANVAS)
        release->in_zip = addresses_canvas(&release->recipients, &download);
    else if (!address_moodle(release, &download,
                             paths.worksheet ? path_join(arena, root, paths.worksheet) : NULL,
                             error))
        return false;
    return has_a_place(&release->in_zip) ||
           fail_input(error, "the zip would be empty; %s: %s",
                      address_owner(arena, release->in_zip.items), release->in_zip.items->obstacle);
}

static bool address_repositories(Release *release, Error *error) {
    Class present = {0};
    if (!enrolment_recall(&present, release->action, release->graded.store, false, error))
        return false;
    release->repositories = addresses_of_repositories(&release->recipients, &present);
    return true;
}

bool release_address(Release *release, Error *error) {
    DownloadPaths paths;
    if (!downloads_recall(&paths, release->action->arena, release->graded.store,
                          release->graded.task->name, error))
        return false;
    if (release->options->push && paths.path)
        return fail_input(
            error,
            "%s was graded from a download, so there is no repository to push to; give -o FILE.zip",
            release->graded.task->name);
    return (!release->options->zip || address_zip(release, paths, error)) &&
           (!release->options->push || address_repositories(release, error));
}
