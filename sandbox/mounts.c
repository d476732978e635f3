#include "sandbox/view.h"

#include "base/fs.h"
#include "base/path.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
    const char *source; // resolved; NULL for a mask
    const char *place;
} Layer;

typedef VEC(Layer) Layers;

// Of /etc, only what the loader, the compilers and Open MPI read. hwloc needs the CPUs in /sys.
static const char *const system_paths[] = {"/usr",
                                           "/etc/alternatives",
                                           "/etc/ld.so.cache",
                                           "/etc/ld.so.conf",
                                           "/etc/ld.so.conf.d",
                                           "/etc/nvcc.profile",
                                           "/etc/openmpi",
                                           "/sys/devices/system/cpu"};
// Links into /usr on most systems, folders on the rest.
static const char *const top_paths[] = {"/bin", "/sbin", "/lib", "/lib64"};
// CUDA and NCCL find a card's bus and its neighbours here.
static const char *const device_paths[] = {"/sys/bus", "/sys/class", "/sys/devices", "/sys/module"};

// The uppermost of the first `count` layers that holds `place`.
static const Layer *covering(const Layers *layers, size_t count, const char *place) {
    while (count--)
        if (path_is_under(place, layers->items[count].place))
            return &layers->items[count];
    return NULL;
}

static void add_path(Layers *layers, Arena *arena, const char *path) {
    const char *source = path_resolve(arena, path);
    if (!source)
        return;
    char *place = arena_strdup(arena, path);
    for (size_t end = strlen(place); end > 1 && place[end - 1] == '/'; end--)
        place[end - 1] = '\0';
    // A name that is a link inside another layer leads to the source by itself.
    if (place[0] == '/' && !string_equal(place, source) && !covering(layers, layers->count, place))
        *VEC_ADD(arena, layers) = (Layer){source, place};
    *VEC_ADD(arena, layers) = (Layer){source, source};
}

static void add_top_path(Layers *layers, HostView *view, const char *path) {
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) > 0)
        VIEW_ADD(view, "--symlink", target, path);
    else
        add_path(layers, view->arena, path);
}

static void add_mask(Layers *layers, Arena *arena, const char *path) {
    const char *hidden = path_resolve(arena, path);
    for (size_t i = 0, count = layers->count; hidden && fs_is_folder(hidden) && i < count; i++) {
        Layer layer = layers->items[i];
        // Behind a closed folder it is hidden already, and bubblewrap could not get there.
        if (layer.source && path_is_under(hidden, layer.source) &&
            reach_is_passable(arena, layer.source, hidden))
            *VEC_ADD(arena, layers) = (Layer){
                NULL, arena_format(arena, "%s%s", layer.place, hidden + strlen(layer.source))};
    }
}

// Outer places first; in one place, the mask goes on top.
static int compare_layers(const void *left_item, const void *right_item) {
    const Layer *left = left_item, *right = right_item;
    int order = strcmp(left->place, right->place);
    return order ? order : !left->source - !right->source;
}

static bool add_bind(HostView *view, const Layer *layer, Error *error) {
    struct stat status;
    if (stat(layer->source, &status) == 0 && !reach_is_open(&status))
        return fail(error,
                    "%s is closed to other users, and a box that root starts runs as nobody; "
                    "open it with chmod -R o+rX",
                    layer->source);
    const char *source = reach_path(&view->reach, layer->source);
    if (!source)
        return fail(error,
                    "%s lies in a folder that only root may enter, and root lacks CAP_SYS_ADMIN "
                    "here; move it, or run pargrade as an ordinary user",
                    layer->source);
    VIEW_ADD(view, "--ro-bind", source, layer->place);
    return true;
}

static bool add_layers(HostView *view, const Layers *layers, Error *error) {
    Strings masked = {0};
    for (size_t i = 0; i < layers->count; i++) {
        const Layer *layer = &layers->items[i], *below = covering(layers, i, layer->place);
        if (below && !below->source == !layer->source)
            continue;
        if (layer->source && !add_bind(view, layer, error))
            return false;
        if (!layer->source) {
            VIEW_ADD(view, "--tmpfs", layer->place);
            strings_add_each(view->arena, &masked, "--remount-ro", layer->place, (char *)NULL);
        }
    }
    strings_add_all(view->arena, &view->argv, &masked);
    return true;
}

bool view_add_mounts(HostView *view, const SandboxPolicy *policy, Error *error) {
    Layers layers = {0};
    for (size_t i = 0; i < COUNT_OF(system_paths); i++)
        add_path(&layers, view->arena, system_paths[i]);
    for (size_t i = 0; i < COUNT_OF(top_paths); i++)
        add_top_path(&layers, view, top_paths[i]);
    for (size_t i = 0; policy->devices.count && i < COUNT_OF(device_paths); i++)
        add_path(&layers, view->arena, device_paths[i]);
    VEC_EACH (path, &policy->mounts) {
        // Under /lib, say, the name leads through a link that the box has too.
        const char *source = path_resolve(view->arena, *path), *name = *path;
        for (size_t i = 0; source && i < COUNT_OF(top_paths); i++)
            if (path_is_under(*path, top_paths[i]))
                name = source;
        if (source && (string_equal(source, "/") || string_equal(source, "/tmp")))
            return fail(error, "%s cannot be mounted whole; name the folders in it", source);
        add_path(&layers, view->arena, name);
    }
    VEC_EACH (path, &policy->masks)
        add_mask(&layers, view->arena, *path);
    if (layers.count)
        qsort(layers.items, layers.count, sizeof *layers.items, compare_layers);
    return add_layers(view, &layers, error);
}
