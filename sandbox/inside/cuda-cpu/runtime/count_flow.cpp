#include "count_flow.hpp"

#include <algorithm>
#include <climits>

namespace pargrade_cuda {
namespace counting {
namespace {

// Bourdoncle's weak topological order ("Efficient chaotic iteration strategies with widenings",
// 1993), which is made from its end.
class Ranking {
public:
    explicit Ranking(std::vector<FlowNode> &all) : nodes(all), numbers(all.size()) {}

    // Gives the lowest number on the path that the node leads back to.
    unsigned visit(unsigned node, unsigned loop_end) {
        path.push_back(node);
        unsigned head = numbers[node] = ++last_number;
        bool loops = false;
        for (unsigned next : nodes[node].successors) {
            unsigned reached = numbers[next] ? numbers[next] : visit(next, loop_end);
            loops |= reached <= head;
            head = std::min(head, reached);
        }
        if (head == numbers[node])
            close(node, loops, loop_end);
        return head;
    }

private:
    void close(unsigned node, bool loops, unsigned loop_end) {
        numbers[node] = UINT_MAX;
        for (; path.back() != node; path.pop_back())
            numbers[path.back()] = 0;
        path.pop_back();
        if (loops) {
            loop_end = nodes[node].again_rank = --next_rank;
            for (unsigned next : nodes[node].successors)
                if (!numbers[next])
                    visit(next, loop_end);
        }
        nodes[node].loop_end = loop_end;
        nodes[node].rank = --next_rank;
    }

    std::vector<FlowNode> &nodes;
    std::vector<unsigned> numbers, path;
    unsigned last_number = 0, next_rank = UINT_MAX;
};

} // namespace

unsigned Flow::add_edge(unsigned from, Site site, uint64_t work) {
    unsigned node = 1;
    while (node < nodes.size() && nodes[node].site != site)
        node++;
    if (node == nodes.size())
        nodes.push_back({site, work, {}, 0, 0, 0});
    nodes[from].successors.push_back(node);
    is_ranked = false;
    return node;
}

void Flow::update_ranks() {
    if (!is_ranked)
        Ranking(nodes).visit(start, 0);
    is_ranked = true;
}

// The node that follows in the code begins with the call of its hook, and the branch is before it.
Site Flow::branch_site(unsigned node) const {
    constexpr size_t longest_call = 6;
    Site own = nodes[node].site, nearest = nullptr;
    for (unsigned next : nodes[node].successors)
        if (nodes[next].site > own && (!nearest || nodes[next].site < nearest))
            nearest = nodes[next].site;
    return nearest ? static_cast<const char *>(nearest) - longest_call : own;
}

} // namespace counting
} // namespace pargrade_cuda
