#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "toolchain/machine.h"

#include <string.h>

enum { QUERY_TIMEOUT = 60 };

// A line of "index, uuid, capability, name".
static void add_gpu(Arena *arena, Gpus *gpus, Bytes line) {
    Strings fields = {0};
    strings_split(arena, &fields, arena_copy(arena, line.data, line.size), ",");
    if (fields.count < 4)
        return;
    VEC_EACH (field, &fields)
        *field += strspn(*field, " ");
    Strings capability = {0};
    strings_split(arena, &capability, fields.items[2], ".");
    if (capability.count != 2)
        return;
    Gpu *gpu = VEC_ADD(arena, gpus);
    gpu->uuid = fields.items[1];
    gpu->name = fields.items[3];
    gpu->architecture = arena_format(arena, "sm_%s%s", capability.items[0], capability.items[1]);
    strings_add_each(arena, &gpu->devices, arena_format(arena, "/dev/nvidia%s", fields.items[0]),
                     "/dev/nvidiactl", "/dev/nvidia-uvm", NULL);
}

const Gpus *machine_gpus(Machine *machine) {
    if (machine->gpus)
        return machine->gpus;
    Gpus *gpus = arena_alloc(machine->arena, sizeof *gpus);
    machine->gpus = gpus;
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(error_dispose) Error ignored = {0};
    const char *const argv[] = {path_find_program(machine->arena, "nvidia-smi", NULL),
                                "--query-gpu=index,uuid,compute_cap,name", "--format=csv,noheader",
                                NULL};
    if (argv[0] && process_capture(&listing, argv, NULL, QUERY_TIMEOUT, &ignored))
        for (Bytes line, rest = buf_bytes(&listing); bytes_next_line(&line, &rest);)
            add_gpu(machine->arena, gpus, line);
    return gpus;
}
