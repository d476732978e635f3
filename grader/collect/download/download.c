#include "download/download.h"

#include "base/fs.h"
#include "base/map.h"
#include "base/path.h"
#include "base/text.h"
#include "download/file_names.h"
#include "roster/identity.h"
#include "source/unpack.h"

#include <sys/stat.h>

enum { DEEPEST_WRAPPING = 4 };

typedef struct {
    const char *name, *path;
    bool is_folder;
} Item;

typedef struct {
    VEC(Item) items;
    Strings others; // such as links
    size_t folders, archives, plain_archives, canvas, moodle, anonymous;
    const Item *folder; // the last
} Level;

typedef struct {
    Download *download;
    Arena *arena;
    const DownloadRequest *request;
    Casualties casualties;
    Map *positions; // of the deliveries, by key and from 1
} Sorting;

static void add_stray(const Sorting *sorting, const char *name) {
    strings_add(sorting->arena, &sorting->download->strays, text_shown(sorting->arena, name));
}

static void count_items(Level *level, Arena *arena) {
    VEC_EACH (item, &level->items) {
        FileName readings[2];
        level->folder = item->is_folder ? item : level->folder;
        level->folders += item->is_folder;
        bool is_archive = !item->is_folder && upload_is_archive_name(item->name);
        bool is_canvas = !item->is_folder && canvas_file_name(readings, arena, item->name);
        level->archives += is_archive;
        level->plain_archives += is_archive && !is_canvas;
        level->anonymous += canvas_is_anonymous(item->name);
        level->canvas += is_canvas;
        level->moodle += moodle_file_name(readings, arena, item->name);
    }
}

static bool read_level(Level *out, Arena *arena, const char *folder, Error *error) {
    Strings names = {0};
    *out = (Level){0};
    if (!fs_list(&names, arena, folder, error))
        return fail_input(error, "%s", error_text(error));
    VEC_EACH (name, &names) {
        Item item = {unpack_decode_name(arena, *name), path_join(arena, folder, *name), false};
        struct stat status;
        if (!tree_keeps_name(*name) || upload_is_litter(*name))
            continue;
        bool known = lstat(item.path, &status) == 0 && **name != '.';
        item.is_folder = known && S_ISDIR(status.st_mode);
        if (item.is_folder || (known && S_ISREG(status.st_mode)))
            *VEC_ADD(arena, &out->items) = item;
        else
            *VEC_ADD(arena, &out->others) = item.name;
    }
    count_items(out, arena);
    return true;
}

// One student's "ann_2026_10_31.zip" reads like Canvas's, but the others' archives do not.
static Layout layout_of(const Level *level) {
    if (level->moodle)
        return LAYOUT_MOODLE;
    return level->canvas && level->canvas >= level->folders + level->plain_archives
               ? LAYOUT_CANVAS
               : LAYOUT_FOLDERS;
}

static bool is_known(const Sorting *sorting, const char *key) {
    SCOPED(arena_dispose) Arena arena = {0};
    Strings one = {0};
    strings_add(&arena, &one, key);
    return identify_by_key(&arena, sorting->request->roster, &one).found;
}

// Unpacking and packing again put a download into a folder. But a lone folder may be a student's,
// so it is passed through only to a platform's files, or, in an archive, to several folders.
static bool find_top(Level *level, Sorting *sorting, const char *folder, Error *error) {
    if (!read_level(level, sorting->arena, folder, error))
        return false;
    bool packed = folder == sorting->request->scratch;
    Level inner = *level;
    Strings passed = {0};
    for (size_t depth = 0; depth < DEEPEST_WRAPPING; depth++) {
        if (layout_of(&inner) != LAYOUT_FOLDERS || inner.folders != 1 || inner.archives ||
            is_known(sorting, inner.folder->name))
            break;
        strings_add_all(sorting->arena, &passed, &inner.others);
        VEC_EACH (item, &inner.items)
            if (!item->is_folder)
                *VEC_ADD(sorting->arena, &passed) = item->name;
        if (!read_level(&inner, sorting->arena, inner.folder->path, error))
            return false;
        if (layout_of(&inner) != LAYOUT_FOLDERS || (packed && inner.folders + inner.archives > 1)) {
            *level = inner;
            strings_add_all(sorting->arena, &level->others, &passed);
        }
    }
    return true;
}

static Delivery *add_delivery(Sorting *sorting, const char *key, const char *name,
                              const char *label) {
    Download *download = sorting->download;
    Delivery *delivery = VEC_ADD(sorting->arena, &download->deliveries);
    *delivery = (Delivery){key, name, label,
                           .upload = {.wanted = sorting->request->wanted,
                                      .from_platform = download->layout != LAYOUT_FOLDERS}};
    return delivery;
}

static void take_item(Sorting *sorting, Delivery *delivery, const Item *item, const char *name) {
    if (item->is_folder)
        delivery->upload.folder = item->path;
    else
        *VEC_ADD(sorting->arena, &delivery->upload.files) = (UploadFile){name, item->path};
    VEC_EACH (casualty, &sorting->casualties) {
        if (casualty->path && path_is_under(casualty->path, item->path)) {
            delivery->casualty = casualty;
            casualty->path = NULL;
        }
    }
}

static void add_plain(Sorting *sorting, const Item *item) {
    char *key = arena_strdup(sorting->arena, item->name);
    char *end = strcasestr(key, ".tar.");
    if (!item->is_folder)
        key[end ? (size_t)(end - key) : strlen(key) - strlen(path_extension(key))] = '\0';
    Delivery *delivery = add_delivery(sorting, key, "", item->name);
    delivery->loose = !item->is_folder && !upload_is_archive_name(item->name);
    take_item(sorting, delivery, item, item->name);
}

static void add_named(Sorting *sorting, const Item *item, const FileName *named) {
    Arena *arena = sorting->arena;
    Download *download = sorting->download;
    const char *key = named->number[0] ? named->number : named->name;
    if (download->layout == LAYOUT_MOODLE && named->number[0])
        key = arena_format(arena, "Participant %s", key);
    if (!map_get(sorting->positions, key)) {
        add_delivery(
            sorting, key, named->name,
            arena_format(arena, "%s%s%s", named->name, named->number[0] ? "_" : "", named->number));
        map_put(sorting->positions, key, download->deliveries.count);
    }
    Delivery *delivery = &download->deliveries.items[map_get(sorting->positions, key) - 1];
    delivery->late = delivery->late || named->late;
    if (!named->file)
        return;
    if (item->is_folder ? named->file[0] || delivery->upload.folder : !named->file[0]) {
        add_stray(sorting, item->name);
        return;
    }
    take_item(sorting, delivery, item, named->file);
    *VEC_ADD(arena, &delivery->numbers) = named->upload;
}

static size_t usual_digits(Arena *arena, const Level *level) {
    FileName readings[2];
    VEC_EACH (item, &level->items)
        if (canvas_file_name(readings, arena, item->name) == 1)
            return strlen(readings[0].number);
    return 0;
}

// team_1_123_456_a.c is user 123's, but sample_123_456_1_a.c is not user 456's.
static bool second_is_likelier(const Sorting *sorting, const FileName readings[2], size_t digits) {
    bool first = is_known(sorting, readings[0].number);
    if (first != is_known(sorting, readings[1].number))
        return !first;
    long usual = digits ? (long)digits : (long)strlen("1234");
    return labs((long)strlen(readings[1].number) - usual) <
           labs((long)strlen(readings[0].number) - usual);
}

static void sort_items(Sorting *sorting, const Level *level) {
    Arena *arena = sorting->arena;
    Layout layout = sorting->download->layout = layout_of(level);
    size_t digits = usual_digits(arena, level);
    VEC_EACH (item, &level->items) {
        FileName named[2];
        size_t count = layout == LAYOUT_MOODLE ? moodle_file_name(named, arena, item->name)
                                               : canvas_file_name(named, arena, item->name);
        if (layout == LAYOUT_FOLDERS)
            add_plain(sorting, item);
        else if (count)
            add_named(sorting, item,
                      &named[count == 2 && second_is_likelier(sorting, named, digits)]);
        else
            add_stray(sorting, item->name);
    }
    VEC_EACH (other, &level->others)
        add_stray(sorting, *other);
    VEC_EACH (casualty, &sorting->casualties)
        if (casualty->path)
            add_stray(sorting,
                      arena_format(arena, "(%s) %s", casualty->why, path_name(casualty->path)));
}

bool download_open(Download *out, Arena *arena, const DownloadRequest *request, Error *error) {
    SCOPED(map_dispose) Map positions = {0};
    Sorting sorting = {out, arena, request, .positions = &positions};
    Level level;
    *out = (Download){0};
    bool packed = !fs_is_folder(request->path);
    if ((packed &&
         !extract_archive(&sorting.casualties, arena, request->path, request->scratch, error)) ||
        !find_top(&level, &sorting, packed ? request->scratch : request->path, error))
        return false;
    if (level.anonymous && 2 * level.anonymous >= level.items.count)
        return fail_input(error,
                          "%s is of an assignment that Canvas grades anonymously, so its files "
                          "name nobody; download it without anonymous grading",
                          request->path);
    sort_items(&sorting, &level);
    VEC_EACH (delivery, &out->deliveries)
        if (out->layout == LAYOUT_CANVAS)
            delivery_restore_names(delivery, arena);
    return out->deliveries.count ||
           fail_input(error,
                      "%s holds no hand-ins; give Canvas's or Moodle's download of all "
                      "submissions, or a folder with a folder for each student",
                      request->path);
}
