// A kernel's basic blocks, as far as traced threads have come by them. They are called nodes here.
#pragma once

#include "events.hpp"

#include <vector>

namespace pargrade_cuda {
namespace counting {

struct FlowNode {
    Site site;
    uint64_t work;
    std::vector<unsigned> successors;
    // Lanes that stand at the lowest rank go first, so those that have parted meet again as early
    // as they can. A loop's nodes have ranks in a row, and after them comes its head once more.
    unsigned rank, again_rank;
    unsigned loop_end; // the again_rank of the innermost loop around it, or 0
};

class Flow {
public:
    static constexpr unsigned start = 0; // a node without code

    // The node that follows `from` at `site`.
    unsigned enter(unsigned from, Site site, uint64_t work) {
        for (unsigned next : nodes[from].successors)
            if (nodes[next].site == site)
                return next;
        return add_edge(from, site, work);
    }
    void update_ranks();

    const FlowNode &operator[](unsigned node) const {
        return nodes[node];
    }
    unsigned rank_of_step(unsigned from, unsigned to) const {
        return nodes[to].rank <= nodes[from].rank ? nodes[to].again_rank : nodes[to].rank;
    }
    // A place on the line of the branch that ends the node.
    Site branch_site(unsigned node) const;

private:
    unsigned add_edge(unsigned from, Site site, uint64_t work);

    std::vector<FlowNode> nodes{1};
    bool is_ranked = false;
};

} // namespace counting
} // namespace pargrade_cuda
