#include "sandbox/kernel.h"

#include "base/fs.h"
#include "base/units.h"

#include <ctype.h>
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>

const char *kernel_read(Arena *arena, int folder, const char *path) {
    SCOPED(fd_dispose) int fd = openat(folder, path, O_RDONLY | O_CLOEXEC);
    SCOPED(buf_dispose) Buf text = {0};
    return fd >= 0 && fd_read_up_to(&text, fd, 64 * MIB) ? buf_finish(&text, arena) : "";
}

bool kernel_write(int folder, const char *path, const char *text) {
    SCOPED(fd_dispose) int fd = openat(folder, path, O_WRONLY | O_CLOEXEC);
    return fd >= 0 && fd_write_all(fd, bytes_of(text));
}

const char *kernel_next_line(const char *line) {
    const char *end = strchr(line, '\n');
    return end && end[1] ? end + 1 : NULL;
}

int64_t kernel_field(const char *text, const char *key) {
    for (const char *line = text; line && line[0]; line = kernel_next_line(line))
        if (string_starts_with(line, key))
            return strtoll(line + strlen(key), NULL, 10);
    return -1;
}

int64_t kernel_read_field(int folder, const char *path, const char *key) {
    SCOPED(arena_dispose) Arena arena = {0};
    return kernel_field(kernel_read(&arena, folder, path), key);
}

int64_t kernel_column(const char *line, int index) {
    for (line += strspn(line, " "); index > 0; index--) {
        line += strcspn(line, " \n");
        line += strspn(line, " ");
    }
    return isdigit((unsigned char)line[0]) ? strtoll(line, NULL, 10) : 0;
}

void kernel_list_numbers(Strings *out, Arena *arena, int folder, const char *path) {
    int fd = openat(folder, path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    DIR *listing = fd < 0 ? NULL : fdopendir(fd);
    if (!listing) {
        fd_dispose(&fd);
        return;
    }
    for (const struct dirent *entry; (entry = readdir(listing));)
        if (isdigit((unsigned char)entry->d_name[0]))
            strings_add(arena, out, entry->d_name);
    closedir(listing);
}
