// Tells a launch that computes from one that only copies, fills or idles.
#pragma once

#include "races.hpp"

namespace pargrade_cuda {
namespace counting {

// A block copies if it stores just what it loads, in that order. It fills if it loads nothing, and
// stores the one value of its launch with little work. Sorting, selecting and a search that finds
// nothing are thus computing.
class CopyWatch {
public:
    bool computes() const {
        return has_computed;
    }
    // Whether it fills with gaps, as a sieve does. That shows only when the launch has ended.
    bool marks() const {
        return !has_loaded && end - start > all_stored;
    }
    void note(const Access &access);
    void end_block(uint64_t work);

private:
    struct Values {
        uint64_t bytes, digest;
        void add(const void *address, size_t size);
    };
    void read_last_store();

    Values loaded, stored;  // by the block
    const void *last_store; // its value is there only after its hook
    size_t last_size;
    uint64_t filler;
    uintptr_t start, end; // of the launch's stores
    uint64_t all_stored;
    bool has_loaded, has_filler, has_other_values, has_computed;
};

} // namespace counting
} // namespace pargrade_cuda
