// Reads what says where the bundles go: the roster, Moodle's worksheet, Canvas's download.
#include "cli/release_parts.h"

#include "base/fs.h"
#include "base/path.h"
#include "base/text.h"
#include "cli/enrolment.h"
#include "download/owners.h"
#include "store/downloads.h"

const Option option_platform = {"--for", NULL, "PLATFORM",
                                "moodle, canvas or plain (default: where the download came from)"};
static const char *const platforms[] = {
    [LAYOUT_FOLDERS] = "plain", [LAYOUT_CANVAS] = "canvas", [LAYOUT_MOODLE] = "moodle", NULL};
const Choices platform_choices = {&option_platform, platforms};
const Option option_participants = {"--worksheet", NULL, "FILE",
                                    "Moodle's grading worksheet, for the participants' numbers"};

bool release_open_scratch(Release *release, Error *error) {
    return release->scratch.path || scratch_folder_open(&release->scratch, &release->call->arena,
                                                        release->store.folder, error);
}

// The students of the graded class, with all that the roster's file knows them by.
static bool read_roster(Roster *out, Release *release, Error *error) {
    Arena *arena = &release->call->arena;
    const char *path = enrolment_remembered_path(arena, &release->class, release->task);
    *out = (Roster){0};
    if (path && fs_exists(path))
        return enrolment_load(out, arena, release->task, path, true, error);
    *out = roster_of_class(arena, &release->class);
    return true;
}

static bool address_moodle(Release *release, const char *remembered, Error *error) {
    Call *call = release->call;
    const char *given = call_value(call, &option_participants);
    const char *path = given ? find_given_path(call, release->task->course, given)
                       : remembered && fs_exists(remembered) ? remembered
                                                             : NULL;
    Roster roster, worksheet = {0};
    if (!read_roster(&roster, release, error) ||
        (path && !worksheet_load(&worksheet, &call->arena, path, error)))
        return false;
    release->in_zip = addresses_moodle(&release->recipients, &roster,
                                       path                  ? &worksheet
                                       : roster.is_worksheet ? &roster
                                                             : NULL);
    return true;
}

static bool open_download(Download *out, Release *release, const char *path, Error *error) {
    Arena *arena = &release->call->arena;
    Roster *roster = arena_alloc(arena, sizeof *roster);
    char *folder;
    if (!read_roster(roster, release, error) || !release_open_scratch(release, error) ||
        !fs_make_temporary(&folder, arena, release->scratch.path, "download-", error) ||
        !download_open(
            out, arena,
            &(DownloadRequest){path, folder, arena_alloc(arena, sizeof(Strings)), roster}, error))
        return false;
    owners_find(out, arena, roster, NULL);
    return true;
}

static bool choose_layout(Release *release, Download *download, const char *path, Error *error) {
    const char *given = call_value(release->call, &option_platform);
    size_t named = 0;
    if (!given && call_value(release->call, &option_participants))
        given = platforms[LAYOUT_MOODLE];
    while (given && platforms[named] && !string_equal(given, platforms[named]))
        named++;
    if (!platforms[named])
        return fail_input(error, "--for takes moodle, canvas or plain, not \"%s\"",
                          text_shown(&release->call->arena, given));
    bool needs_download = path && (!given || named == LAYOUT_CANVAS);
    if (needs_download && !fs_exists(path))
        return fail_input(error,
                          "%s is gone, and with it the names that the platform wants; put it back, "
                          "or give --for moodle or --for plain",
                          path);
    if (needs_download && !open_download(download, release, path, error))
        return false;
    release->layout = given ? (Layout)named : download->layout;
    return release->layout != LAYOUT_CANVAS || download->layout == LAYOUT_CANVAS ||
           fail_input(error,
                      "Canvas takes back only files that are named after those of its download, "
                      "and %s was not graded from one; give --for plain",
                      release->task->name);
}

static bool has_a_place(const Addresses *addresses) {
    VEC_EACH (address, addresses)
        if (address->place)
            return true;
    return false;
}

static bool address_zip(Release *release, DownloadPaths paths, Error *error) {
    Arena *arena = &release->call->arena;
    const char *root = release->task->course->root;
    const char *path = paths.path ? path_join(arena, root, paths.path) : NULL;
    Download download = {0};
    if (path && string_equal(path_resolve(arena, path), path_resolve(arena, release->zip)))
        return fail_input(error, "%s is the download itself; give -o another name", release->zip);
    if (!send_check_zip(release->zip, error) || !choose_layout(release, &download, path, error))
        return false;
    if (release->layout == LAYOUT_FOLDERS)
        release->in_zip = addresses_plain(&release->recipients);
    else if (release->layout == LAYOUT_CANVAS)
        release->in_zip = addresses_canvas(&release->recipients, &download);
    else if (!address_moodle(
                 release, paths.worksheet ? path_join(arena, root, paths.worksheet) : NULL, error))
        return false;
    return has_a_place(&release->in_zip) ||
           fail_input(error, "the zip would be empty; %s: %s",
                      address_owner(arena, release->in_zip.items), release->in_zip.items->obstacle);
}

static bool address_repositories(Release *release, Error *error) {
    Class present = {0};
    if (!enrolment_recall(&present, release->call, &release->store, release->task, error))
        return false;
    release->repositories = addresses_of_repositories(&release->recipients, &present);
    return true;
}

bool release_address(Release *release, Error *error) {
    DownloadPaths paths;
    if (!downloads_recall(&paths, &release->call->arena, &release->store, release->task->name,
                          error))
        return false;
    if (release->pushing && paths.path)
        return fail_input(
            error,
            "%s was graded from a download, so there is no repository to push to; give -o FILE.zip",
            release->task->name);
    return (!release->zip || address_zip(release, paths, error)) &&
           (!release->pushing || address_repositories(release, error));
}
