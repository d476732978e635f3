#include "doubts.hpp"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <cwchar>

namespace pargrade_cuda {
namespace {

struct Chance {
    int fresh_byte;
    bool backwards;
};

// Between them, the bytes make zero, NaN, -1, and a large number of either sign.
const Chance &chance() {
    static const Chance all[] = {{junk_word % 256, false},
                                 {0, false},
                                 {0x7f, false},
                                 {0xff, false},
                                 {junk_word % 256, true}};
    static const char *const setting = getenv("PARGRADE_CUDA_CHANCE");
    static const size_t number = setting ? strtoul(setting, nullptr, 10) : 0;
    return all[number < sizeof all / sizeof *all ? number : 0];
}

} // namespace

int fresh_byte() {
    return chance().fresh_byte;
}

bool runs_backwards() {
    return chance().backwards;
}

const void *find_unset(const void *start, size_t size) {
    static_assert(sizeof(wchar_t) == sizeof junk_word, "wmemchr looks for words");
    size_t skipped = std::min(size, -reinterpret_cast<uintptr_t>(start) % sizeof junk_word);
    auto *words = reinterpret_cast<const wchar_t *>(static_cast<const char *>(start) + skipped);
    return wmemchr(words, static_cast<wchar_t>(junk_word), (size - skipped) / sizeof junk_word);
}

bool is_new_doubt(Doubt doubt, Site site) {
    static std::atomic<Site> known[2][4];
    for (std::atomic<Site> &slot : known[static_cast<int>(doubt)]) {
        Site present = slot;
        if (!present && slot.compare_exchange_strong(present, site))
            return true;
        if (present == site)
            return false;
    }
    return false;
}

void report_doubt(Doubt doubt, const Remark &remark, const Remark *other) {
    report_remark(doubt == Doubt::unset ? "unset" : "unordered", remark, other);
}

} // namespace pargrade_cuda
