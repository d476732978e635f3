#include "toolchain/processor.h"

#include "base/fs.h"
#include "base/units.h"

#include <fcntl.h>

static bool asks_for_native(const Strings *flags) {
    VEC_EACH (flag, flags)
        if (strstr(*flag, "=native"))
            return true;
    return false;
}

// For x86, Arm, Power and RISC-V. Other lines, such as the clock rate, change by the moment.
static bool tells_model(const char *line) {
    static const char *const starts[] = {"vendor_id", "cpu family", "model", "flags",
                                         "Features",  "CPU ",       "cpu\t", "isa"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (string_starts_with(line, starts[i]))
            return true;
    return false;
}

void hasher_add_processor(Hasher *hasher, const char *cpuinfo) {
    SCOPED(arena_dispose) Arena arena = {0};
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(fd_dispose) int fd = open(cpuinfo, O_RDONLY | O_CLOEXEC);
    if (fd < 0 || !fd_read_up_to(&text, fd, 16 * KIB))
        return;
    const char *end = strstr(buf_text(&text), "\n\n");
    Strings lines = {0};
    buf_resize(&text, end ? (size_t)(end - text.data) : text.size);
    strings_split(&arena, &lines, buf_text(&text), "\n");
    VEC_EACH (line, &lines)
        if (tells_model(*line))
            hasher_add_text(hasher, *line);
}

void hasher_add_native_processor(Hasher *hasher, const Strings *flags, const char *cpuinfo) {
    if (asks_for_native(flags))
        hasher_add_processor(hasher, cpuinfo);
}
