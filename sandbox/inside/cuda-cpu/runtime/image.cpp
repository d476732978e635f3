#include "image.hpp"

#include <algorithm>
#include <link.h>
#include <vector>

namespace pargrade_cuda {
namespace {

struct Span {
    uintptr_t start, size;
};

struct Image {
    uintptr_t bias = 0, start = UINTPTR_MAX, end = 0;
    std::vector<Span> constant;
};

int visit_object(dl_phdr_info *object, size_t, void *data) {
    Image &found = *static_cast<Image *>(data);
    bool is_main = found.end == 0;
    for (unsigned i = 0; i < object->dlpi_phnum; i++) {
        const auto &segment = object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment.p_vaddr;
        bool loaded = segment.p_type == PT_LOAD;
        if (segment.p_type == PT_GNU_RELRO || (loaded && !(segment.p_flags & PF_W)))
            found.constant.push_back({start, segment.p_memsz});
        if (is_main && loaded) {
            found.bias = object->dlpi_addr;
            found.start = std::min(found.start, start);
            found.end = std::max<uintptr_t>(found.end, start + segment.p_memsz);
        }
    }
    return 0;
}

const Image &image() {
    static const Image *known = [] {
        auto *found = new Image;
        dl_iterate_phdr(visit_object, found);
        return found;
    }();
    return *known;
}

} // namespace

bool image_holds(uintptr_t address) {
    return address >= image().start && address < image().end;
}

size_t image_offset(const void *address) {
    return reinterpret_cast<uintptr_t>(address) - image().bias;
}

bool image_is_constant(uintptr_t address) {
    return std::any_of(image().constant.begin(), image().constant.end(),
                       [=](Span span) { return address - span.start < span.size; });
}

} // namespace pargrade_cuda
