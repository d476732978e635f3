#include "init.h"

#include "sandbox/tree.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/sem.h>
#include <sys/shm.h>
#include <sys/stat.h>
#include <unistd.h>

// Bounds the work while a running program keeps adding entries.
enum { MAX_REMOVALS = 2000000 };

typedef struct {
    int top;
    dev_t device;
    unsigned visited, lifted;
} Clearing;

static void empty_folder(Clearing *clearing, DIR *listing, int depth);

// What lies too deep to reach by recursion moves to the top, for the next pass.
static void lift(Clearing *clearing, int folder, const char *name) {
    char new_name[32];
    snprintf(new_name, sizeof new_name, ".lifted-%u", clearing->visited);
    if (renameat(folder, name, clearing->top, new_name) == 0)
        clearing->lifted++;
}

static void remove_entry(Clearing *clearing, int folder, const char *name, int depth) {
    struct stat status;
    if (unlinkat(folder, name, 0) == 0 || fstatat(folder, name, &status, AT_SYMLINK_NOFOLLOW) ||
        status.st_dev != clearing->device)
        return;
    DIR *listing = tree_listing(folder, name);
    if (!listing)
        return;
    if (depth < TREE_MAX_DEPTH)
        empty_folder(clearing, listing, depth + 1);
    else
        lift(clearing, folder, name);
    closedir(listing);
    unlinkat(folder, name, AT_REMOVEDIR);
}

static void empty_folder(Clearing *clearing, DIR *listing, int depth) {
    for (const char *name; clearing->visited++ < MAX_REMOVALS && (name = tree_next(listing));)
        remove_entry(clearing, dirfd(listing), name, depth);
}

void workspace_clear(int root, const char *path) {
    DIR *listing = tree_listing(root, path);
    struct stat status;
    if (!listing)
        return;
    if (fstat(dirfd(listing), &status) == 0) {
        Clearing clearing = {.top = dirfd(listing), .device = status.st_dev};
        do {
            clearing.lifted = 0;
            rewinddir(listing);
            empty_folder(&clearing, listing, 0);
        } while (clearing.lifted);
    }
    closedir(listing);
}

void workspace_create(Message *answer, const Init *init, const Message *request) {
    const char *name;
    int folder = tree_open_parent(&name, init->root, request->text, true);
    if (folder < 0) {
        refuse(answer, "cannot make the folders of", request->text);
        return;
    }
    if (unlinkat(folder, name, 0) != 0) {
        workspace_clear(folder, name);
        unlinkat(folder, name, AT_REMOVEDIR);
    }
    int fd = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, request->mode);
    if (fd < 0)
        refuse(answer, "cannot write", request->text);
    message_add_fd(answer, fd);
    close(folder);
}

static void remove_system_v_objects(void) {
    union {
        struct shmid_ds segment;
        struct shm_info segments;
        struct semid_ds set;
        struct seminfo sets;
    } info;
    for (int i = shmctl(0, SHM_INFO, &info.segment); i >= 0; i--)
        shmctl(shmctl(i, SHM_STAT_ANY, &info.segment), IPC_RMID, NULL);
    for (int i = semctl(0, 0, SEM_INFO, &info); i >= 0; i--)
        semctl(semctl(i, 0, SEM_STAT_ANY, &info), 0, IPC_RMID);
}

void workspace_clear_scratch(const Init *init) {
    if (!init->isolated) {
        workspace_clear(init->root, "tmp");
        return;
    }
    int top = open("/", O_PATH | O_CLOEXEC);
    workspace_clear(top, "tmp");
    workspace_clear(top, "dev/shm");
    close(top);
    remove_system_v_objects();
}
