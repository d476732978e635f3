// Thrust's vectors, iterators and algorithms, beside a kernel of the program's own.
#include "common.h"
#include <iostream>
#include <list>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

using namespace thrust::placeholders;

struct AddInto {
    template <class Tuple> __host__ __device__ void operator()(Tuple both) {
        thrust::get<1>(both) += thrust::get<0>(both);
    }
};

struct Square {
    __host__ __device__ int operator()(int x) const {
        return x * x;
    }
};

__global__ void sort_rows(int *values) {
    thrust::sort(thrust::seq, values + threadIdx.x * 4, values + threadIdx.x * 4 + 4);
}

template <class Vector> void print(const char *label, const Vector &values) {
    std::cout << label << ": ";
    thrust::copy(values.begin(), values.end(), std::ostream_iterator<int>(std::cout, " "));
    std::cout << "|\n";
}

int main() {
    thrust::default_random_engine engine(7);
    thrust::uniform_int_distribution<int> digit(0, 5);
    engine.discard(1000);
    thrust::host_vector<int> drawn(8);
    thrust::generate(drawn.begin(), drawn.end(), [&] { return digit(engine); });
    thrust::device_vector<int> keys = drawn, order(8), sums(8), counts(8);
    print("drawn", keys);
    sort_rows<<<1, 2>>>(thrust::raw_pointer_cast(keys.data()));
    print("rows", keys);
    thrust::sequence(order.begin(), order.end(), 10, 2);
    thrust::stable_sort_by_key(keys.begin(), keys.end(), order.begin(), thrust::greater<int>());
    print("order", order);
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::make_constant_iterator(1),
                                      thrust::make_discard_iterator(), counts.begin());
    counts.erase(ends.second, counts.end());
    print("counts", counts);
    int *plain = thrust::raw_pointer_cast(sums.data());
    thrust::exclusive_scan(thrust::device, keys.begin(), keys.end(), plain, 100);
    auto both = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), sums.begin()));
    thrust::for_each(both, both + 8, AddInto());
    sums[0] = keys[7];
    sums.push_back(-1);
    print("sums", sums);
    thrust::transform(keys.begin(), keys.end(), order.begin(), order.begin(), 2 * _1 + _2);
    order.resize(thrust::remove_if(order.begin(), order.end(), _1 % 4 == 0) - order.begin());
    print("kept", order);
    thrust::counting_iterator<int> zero(0);
    auto picked = thrust::make_permutation_iterator(sums.begin(), keys.begin());
    std::cout << thrust::reduce(thrust::make_transform_iterator(zero, Square()),
                                thrust::make_transform_iterator(zero + 10, Square()))
              << ' ' << thrust::transform_reduce(picked, picked + 8, Square(), 0, thrust::maximum<int>())
              << ' ' << thrust::inner_product(keys.begin(), keys.end(), sums.begin(), 0) << ' '
              << *thrust::max_element(sums.begin(), sums.end()) << ' '
              << thrust::count(keys.begin(), keys.end(), drawn[0]) << '\n';
    thrust::sort(keys.begin(), keys.end());
    thrust::upper_bound(keys.begin(), keys.end(), zero, zero + 9, sums.begin());
    print("bounds", drawn = sums);
    keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
    std::list<int> listed = {9, 8};
    thrust::copy(listed.begin(), listed.end(), keys.rbegin());
    print("unique", keys);
}
