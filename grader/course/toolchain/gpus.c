#include "base/fs.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/units.h"
#include "toolchain/machine.h"

#include <stdlib.h>
#include <string.h>

enum { QUERY_TIMEOUT = 60, QUOTED_BYTES = 300 };

#define PCI_DEVICES "/sys/bus/pci/devices"

// It complains on standard output.
static bool ask_driver(Buf *out, Arena *arena, const char *first, const char *second,
                       Error *error) {
    const char *const argv[] = {path_find_program(arena, "nvidia-smi", NULL), first, second, NULL};
    if (!argv[0])
        return fail(error, "nvidia-smi is not on PATH");
    if (process_capture(out, argv, NULL, QUERY_TIMEOUT, error))
        return true;
    SCOPED(buf_dispose) Buf said = {0};
    text_escape_line(&said, bytes_trim(buf_bytes(out)), QUOTED_BYTES);
    return said.size ? fail(error, "nvidia-smi says: %s", buf_text(&said)) : false;
}

static bool pci_file_starts_with(Arena *arena, const char *device, const char *file,
                                 const char *prefix) {
    SCOPED(buf_dispose) Buf text = {0};
    SCOPED(error_dispose) Error ignored = {0};
    return fs_read(&text, arena_format(arena, PCI_DEVICES "/%s/%s", device, file), MIB, &ignored) &&
           string_starts_with(buf_text(&text), prefix);
}

static bool has_card_on_the_bus(Arena *arena) {
    Strings devices = {0};
    SCOPED(error_dispose) Error ignored = {0};
    fs_list(&devices, arena, PCI_DEVICES, &ignored);
    VEC_EACH (device, &devices)
        if (pci_file_starts_with(arena, *device, "vendor", "0x10de") &&
            pci_file_starts_with(arena, *device, "class", "0x03"))
            return true;
    return false;
}

// A login node has the tools but no card, and a job that asked Slurm for none is shown none.
static bool is_out_of_order(Arena *arena, const char *complaint) {
    if (strstr(complaint, "No devices were found"))
        return false;
    if (strstr(complaint, "not on PATH"))
        return fs_exists("/dev/nvidiactl");
    return !strstr(complaint, "couldn't communicate") || has_card_on_the_bus(arena);
}

// In `nvidia-smi -q`, "GPU UUID : GPU-..." comes before that card's "Minor Number : 3".
static const char *device_node(Arena *arena, const char *report, const char *uuid) {
    const char *card = strstr(report, uuid), *label = card ? strstr(card, "Minor Number") : NULL;
    const char *number = label ? label + strcspn(label, ":\n") : "";
    number += strspn(number, ": ");
    int digits = (int)strspn(number, "0123456789");
    return digits ? arena_format(arena, "/dev/nvidia%.*s", digits, number) : NULL;
}

// A line of "uuid, capability, MIG mode, name".
static bool add_gpu(Gpus *gpus, Arena *arena, Bytes line, const char *report, Error *error) {
    Strings fields = {0}, capability = {0};
    strings_split(arena, &fields, arena_copy(arena, line.data, line.size), ",");
    VEC_EACH (field, &fields)
        *field += strspn(*field, " ");
    if (!bytes_start_with(line, "GPU-"))
        return true;
    if (fields.count >= 4)
        strings_split(arena, &capability, fields.items[1], ".");
    if (capability.count != 2)
        return fail(error, "nvidia-smi says: %s",
                    text_shown(arena, arena_copy(arena, line.data, line.size)));
    Gpu *gpu = VEC_ADD(arena, gpus);
    gpu->uuid = fields.items[0];
    gpu->name = fields.items[3];
    gpu->architecture = arena_format(arena, "sm_%s%s", capability.items[0], capability.items[1]);
    const char *node = device_node(arena, report, gpu->uuid);
    if (node && !string_equal(fields.items[2], "Enabled"))
        strings_add_each(arena, &gpu->devices, node, "/dev/nvidiactl", "/dev/nvidia-uvm",
                         (char *)NULL);
    return true;
}

static bool list_gpus(Gpus *gpus, Arena *arena, Error *error) {
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(buf_dispose) Buf report = {0};
    if (!ask_driver(&listing, arena, "--query-gpu=uuid,compute_cap,mig.mode.current,name",
                    "--format=csv,noheader", error) ||
        !ask_driver(&report, arena, "-q", NULL, error))
        return false;
    for (Bytes line, rest = buf_bytes(&listing); bytes_next_line(&line, &rest);)
        if (!add_gpu(gpus, arena, line, buf_text(&report), error))
            return false;
    return true;
}

static const Gpu *find_named(const Gpus *gpus, const char *name) {
    int64_t index;
    if (parse_integer(&index, name))
        return index >= 0 && (size_t)index < gpus->count ? &gpus->items[index] : NULL;
    VEC_EACH (gpu, gpus)
        if (string_starts_with(gpu->uuid, name))
            return gpu;
    return NULL;
}

// As in CUDA, the list ends at the first entry that names no card, or one for the second time.
static Gpus visible_ones(Arena *arena, const Gpus *all, const char *setting) {
    Gpus visible = {0};
    Strings names = {0}, taken = {0};
    strings_split(arena, &names, setting, ", ");
    VEC_EACH (name, &names) {
        const Gpu *gpu = find_named(all, *name);
        if (!gpu || strings_contain(&taken, gpu->uuid))
            break;
        strings_add(arena, &taken, gpu->uuid);
        *VEC_ADD(arena, &visible) = *gpu;
    }
    return visible;
}

// One build serves all cards, and times must compare, so only the commonest kind is used.
static Gpus commonest_kind(Arena *arena, const Gpus *all) {
    Gpus most = {0};
    VEC_EACH (sample, all) {
        Gpus kind = {0};
        VEC_EACH (gpu, all)
            if (gpu->devices.count && string_equal(gpu->name, sample->name))
                *VEC_ADD(arena, &kind) = *gpu;
        most = kind.count > most.count ? kind : most;
    }
    return most;
}

static Gpus find_gpus(Machine *machine) {
    Arena *arena = machine->arena;
    SCOPED(error_dispose) Error error = {0};
    const char *setting = getenv("CUDA_VISIBLE_DEVICES");
    Gpus all = {0};
    machine->gpu_remark = "this machine has no NVIDIA GPU";
    if (!list_gpus(&all, arena, &error)) {
        machine->gpus_out_of_order = is_out_of_order(arena, error_text(&error));
        if (machine->gpus_out_of_order)
            machine->gpu_remark = arena_format(
                arena, "this machine's NVIDIA driver does not answer (%s)", error_text(&error));
        return (Gpus){0};
    }
    Gpus visible = setting ? visible_ones(arena, &all, setting) : all;
    Gpus used = commonest_kind(arena, &visible);
    if (all.count && !visible.count)
        machine->gpu_remark =
            arena_format(arena, "CUDA_VISIBLE_DEVICES=%s names none of this machine's GPUs",
                         text_shown(arena, setting));
    else if (visible.count && !used.count)
        machine->gpu_remark = "this machine's GPUs are split by MIG or have no device node of "
                              "their own (as under WSL), which pargrade does not support";
    else if (used.count < visible.count)
        machine->gpu_remark =
            arena_format(arena, "only the %s cards are used; CUDA_VISIBLE_DEVICES chooses others",
                         used.items[0].name);
    else if (used.count)
        machine->gpu_remark = NULL;
    return used;
}

const Gpus *machine_gpus(Machine *machine) {
    if (!machine->gpus) {
        Gpus gpus = find_gpus(machine);
        machine->gpus = arena_copy(machine->arena, &gpus, sizeof gpus);
    }
    return machine->gpus;
}

int gpu_utilization(Arena *arena, const Gpu *gpu) {
    SCOPED(buf_dispose) Buf listing = {0};
    SCOPED(error_dispose) Error ignored = {0};
    ask_driver(&listing, arena, "--query-gpu=uuid,utilization.gpu", "--format=csv,noheader",
               &ignored);
    const char *line = strstr(buf_text(&listing), gpu->uuid);
    const char *comma = line ? strchr(line, ',') : NULL;
    return comma ? (int)strtol(comma + 1, NULL, 10) : 0;
}
