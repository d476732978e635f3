#include "count_warps.hpp"

#include "count_requests.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace counting {
namespace {

// Lanes that stand at one node.
struct Party {
    unsigned rank, node;
    Lanes lanes;
};

// Lanes that have parted at a branch, and have not met since.
struct Split {
    unsigned node;
    Lanes sides[2];
    uint64_t work[2];
    Parting parting;
};

class Replay {
public:
    Replay(KernelProfile &of, const Trail *warp, unsigned first, double share)
        : kernel(of), flow(of.flow), trails(warp), weight(share) {
        for (unsigned lane = 0; lane < std::min<unsigned>(warp_size, block.size - first); lane++) {
            next[lane] = trails[lane].steps.data();
            end[lane] = next[lane] + trails[lane].steps.size();
            alive |= 1U << lane;
            row_starts |= Lanes((first + lane) % blockDim.x == 0 && blockDim.x > 1) << lane;
        }
    }

    void run() {
        for (bool goes_on = move_on(Flow::start, alive); goes_on && !parties.empty();) {
            Party party = take_first_party();
            charge(party);
            make_requests(party.lanes);
            goes_on = move_on(party.node, party.lanes);
        }
        for (const Split &split : splits)
            settle(split);
    }

private:
    Party take_first_party() {
        auto first = std::min_element(parties.begin(), parties.end(), [](Party left, Party right) {
            return left.rank < right.rank;
        });
        Party party = *first;
        parties.erase(first);
        return party;
    }

    void charge(const Party &party) {
        uint64_t work = flow[party.node].work;
        kernel.issued += weight * static_cast<double>(work);
        kernel.traced_work += weight * static_cast<double>(work * lane_count(party.lanes));
        auto kept = splits.begin();
        for (Split &split : splits) {
            bool on_side[] = {(split.sides[0] & party.lanes) != 0,
                              (split.sides[1] & party.lanes) != 0};
            if (on_side[0] && on_side[1]) {
                settle(split);
                continue;
            }
            split.work[on_side[1]] += on_side[0] || on_side[1] ? work : 0;
            *kept++ = split;
        }
        splits.erase(kept, splits.end());
    }

    // The lanes of a node make the same accesses, unless it returns from a function.
    void make_requests(Lanes lanes) {
        requests.clear();
        auto has_access = [&](unsigned lane) { return next[lane] < end[lane] && next[lane]->site; };
        while ((lanes = lanes_that(lanes, has_access))) {
            const TraceStep lead = *next[__builtin_ctz(lanes)];
            requests.push_back({lead.site, Route(lead.route), unsigned(lead.size), 0, {}});
            Request &request = requests.back();
            request.lanes = lanes_that(lanes, [&](unsigned lane) {
                const TraceStep &step = *next[lane];
                return step.site == lead.site && step.route == lead.route && step.size == lead.size;
            });
            each_lane(request.lanes,
                      [&](unsigned lane) { request.addresses[lane] = next[lane]++->value; });
        }
        join_requests(requests);
        for (const Request &request : requests)
            profile_request(kernel, request, weight);
    }

    // False if a trail was cut here.
    bool move_on(unsigned from, Lanes lanes) {
        Lanes ended = lanes_that(lanes, [&](unsigned lane) { return next[lane] == end[lane]; });
        if (lanes_that(ended, [&](unsigned lane) { return trails[lane].is_cut; }))
            return false;
        for (Lanes rest = lanes & ~ended; rest;) {
            auto node = static_cast<unsigned>(next[__builtin_ctz(rest)]->value);
            Lanes same = lanes_that(rest, [&](unsigned lane) { return next[lane]->value == node; });
            each_lane(same, [&](unsigned lane) { next[lane]++; });
            if ((rest &= ~same) && from != Flow::start)
                splits.push_back({from, {same, rest}, {}, parting_of(from, same, rest)});
            add_party({flow.rank_of_step(from, node), node, same});
        }
        return true;
    }

    void add_party(Party party) {
        auto same = std::find_if(parties.begin(), parties.end(),
                                 [&](Party other) { return other.rank == party.rank; });
        if (same == parties.end())
            parties.push_back(party);
        else
            same->lanes |= party.lanes;
    }

    // Whether the side changes at most once in each row of the block, as at the edge of the data.
    bool is_edge(Lanes side, Lanes all) const {
        int changes = 0, last = -1;
        for (unsigned lane = 0; lane < warp_size && changes < 2; lane++) {
            if (row_starts >> lane & 1)
                changes = 0, last = -1;
            if (!(all >> lane & 1))
                continue;
            changes += last >= 0 && last != int(side >> lane & 1);
            last = int(side >> lane & 1);
        }
        return changes < 2;
    }

    static bool is_periodic(Lanes side, Lanes all) {
        for (unsigned period : {2, 3, 4, 8, 16}) {
            Lanes compared = all & all >> period;
            if (lane_count(compared) >= warp_size / 2 && !((side ^ side >> period) & compared))
                return true;
        }
        return false;
    }

    Parting parting_of(unsigned node, Lanes one, Lanes other) const {
        const FlowNode &branch = flow[node];
        bool ends_loop =
            std::any_of(branch.successors.begin(), branch.successors.end(), [&](unsigned to) {
                return branch.loop_end && flow.rank_of_step(node, to) > branch.loop_end;
            });
        bool again = std::any_of(splits.begin(), splits.end(),
                                 [&](const Split &split) { return split.node == node; });
        bool edge = is_edge(one, one | other);
        if (ends_loop && (again || !edge))
            return Parting::by_rounds;
        return !edge && is_periodic(one, one | other) ? Parting::by_index : Parting::two_ways;
    }

    // Lanes that merely skip a branch lose nothing that they could gain, unless their numbers say
    // which they are. Of two ways, the shorter is lost.
    void settle(const Split &split) {
        uint64_t idle =
            split.work[0] * lane_count(split.sides[1]) + split.work[1] * lane_count(split.sides[0]);
        double lost = split.parting == Parting::two_ways
                          ? static_cast<double>(std::min(split.work[0], split.work[1]))
                          : static_cast<double>(idle) / warp_size;
        kernel.lost_at[{split.node, split.parting}] += weight * lost;
    }

    KernelProfile &kernel;
    const Flow &flow;
    const Trail *trails;
    double weight;
    const TraceStep *next[warp_size] = {}, *end[warp_size] = {};
    Lanes alive = 0, row_starts = 0;
    std::vector<Party> parties;
    std::vector<Split> splits;
    std::vector<Request> requests;
};

} // namespace

void replay_warp(KernelProfile &kernel, const Trail *trails, unsigned first, double weight) {
    Replay(kernel, trails, first, weight).run();
}

} // namespace counting
} // namespace pargrade_cuda
