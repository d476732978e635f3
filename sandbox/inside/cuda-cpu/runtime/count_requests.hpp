// What an access of a whole warp costs on a GPU of compute capability 7.0 to 9.0.
#pragma once

#include "count_profile.hpp"

namespace pargrade_cuda {
namespace counting {

struct Request {
    Site site;
    Route route;
    unsigned size;
    Lanes lanes;
    uintptr_t addresses[warp_size];
};

// g++ takes a float4 apart where nvcc would not. So requests of one node become one where every
// lane's bytes lie side by side and are aligned.
void join_requests(std::vector<Request> &requests);
void profile_request(KernelProfile &kernel, const Request &request, double weight);

} // namespace counting
} // namespace pargrade_cuda
