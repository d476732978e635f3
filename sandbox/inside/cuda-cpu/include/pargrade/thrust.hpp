// Thrust. An algorithm on the device is a kernel of one thread, so it is checked like any other.
#pragma once

#include "thrust_serial.hpp"

// Some of these only because the real headers bring them in unasked.
#include <algorithm>
#include <array>
#include <cassert>
#include <cfloat>
#include <chrono>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <iostream>
#include <limits>
#include <memory>
#include <vector>

#define THRUST_VERSION 300001
#define THRUST_MAJOR_VERSION 3
#define THRUST_MINOR_VERSION 0
#define THRUST_SUBMINOR_VERSION 1

namespace thrust {
namespace detail {

struct Policy {
    bool is_for_device;
    cudaStream_t stream;

    Policy on(cudaStream_t other) const {
        return {true, other};
    }
};

template <class T> T *allocate(size_t count) {
    pargrade_cuda::LibraryWork work;
    T *memory;
    check(cudaMalloc(&memory, count * sizeof(T)));
    return memory;
}

inline void release(const void *memory) {
    pargrade_cuda::LibraryWork work;
    cudaFree(const_cast<void *>(memory));
}

template <class Work> void in_one_thread(const char *name, cudaStream_t stream, Work work) {
    pargrade_cuda::LibraryWork library;
    (pargrade_cuda::Launch(1, 1, 0, stream), pargrade_cuda::kernel(name, 0, work));
}

template <class Work>
auto run_on_device(const char *name, cudaStream_t stream, Work work)
    -> std::enable_if_t<std::is_void<decltype(work())>::value> {
    pargrade_cuda::LibraryWork library;
    in_one_thread(name, stream, work);
    check(cudaStreamSynchronize(stream));
}

template <class Work>
auto run_on_device(const char *name, cudaStream_t stream, Work work)
    -> std::enable_if_t<!std::is_void<decltype(work())>::value, decltype(work())> {
    using Result = decltype(work());
    Result *room = allocate<Result>(1);
    run_on_device(name, stream, [=]() mutable { new (room) Result(work()); });
    Result result = device_reference<Result>(room);
    release(room);
    return result;
}

template <class Result, class Arguments> Result restored(Result result, const Arguments &) {
    return result;
}
template <size_t argument, class Arguments>
auto restored(serial::At<argument> at, const Arguments &arguments) {
    return get<argument>(arguments) + at.offset;
}
template <size_t first, size_t second, class Arguments>
auto restored(serial::BothAt<first, second> at, const Arguments &arguments) {
    return std::make_pair(get<first>(arguments) + at.offsets[0],
                          get<second>(arguments) + at.offsets[1]);
}

template <class Work, class Arguments> void finish(Work work, const Arguments &, std::true_type) {
    work();
}
template <class Work, class Arguments>
auto finish(Work work, const Arguments &arguments, std::false_type) {
    return restored(work(), arguments);
}

template <class Algorithm, class... Plains>
auto run(const char *name, Policy policy, Algorithm algorithm, Plains... plains) {
    auto work = [=] { return algorithm(plains...); };
    return policy.is_for_device && !pargrade_cuda::on_device()
               ? run_on_device(name, policy.stream, work)
               : work();
}

template <class Algorithm, class... All>
auto dispatch(const char *name, Algorithm algorithm, Policy policy, All... all) {
    auto work = [&] { return run(name, policy, algorithm, detail::plain(all)...); };
    return finish(work, std::tie(all...), std::is_void<decltype(work())>());
}

template <class Algorithm, class... All>
auto dispatch(const char *name, Algorithm algorithm, All... all) {
    return dispatch(name, algorithm, Policy{sides_of({Place<All>::side...}) != on_host, nullptr},
                    all...);
}

} // namespace detail

constexpr detail::Policy host{}, seq{}, device{true, nullptr};
namespace cuda {
constexpr detail::Policy par = device, par_nosync = device;
}

#define PARGRADE_ALGORITHM_AS(name, serial_name)                                                   \
    template <class... All> auto name(All... all) {                                                \
        return detail::dispatch(                                                                   \
            "thrust::" #serial_name,                                                               \
            [](auto... plains) { return serial::serial_name(plains...); }, all...);                \
    }
#define PARGRADE_ALGORITHM(name) PARGRADE_ALGORITHM_AS(name, name)
PARGRADE_ALGORITHM(adjacent_difference)
PARGRADE_ALGORITHM(all_of)
PARGRADE_ALGORITHM(any_of)
PARGRADE_ALGORITHM(binary_search)
PARGRADE_ALGORITHM(copy_if)
PARGRADE_ALGORITHM(count)
PARGRADE_ALGORITHM(count_if)
PARGRADE_ALGORITHM(equal)
PARGRADE_ALGORITHM(exclusive_scan)
PARGRADE_ALGORITHM(exclusive_scan_by_key)
PARGRADE_ALGORITHM(fill)
PARGRADE_ALGORITHM(fill_n)
PARGRADE_ALGORITHM(find)
PARGRADE_ALGORITHM(find_if)
PARGRADE_ALGORITHM(for_each)
PARGRADE_ALGORITHM(for_each_n)
PARGRADE_ALGORITHM(gather)
PARGRADE_ALGORITHM(generate)
PARGRADE_ALGORITHM(inclusive_scan)
PARGRADE_ALGORITHM(inclusive_scan_by_key)
PARGRADE_ALGORITHM(inner_product)
PARGRADE_ALGORITHM(is_sorted)
PARGRADE_ALGORITHM(lower_bound)
PARGRADE_ALGORITHM(max_element)
PARGRADE_ALGORITHM(merge)
PARGRADE_ALGORITHM(min_element)
PARGRADE_ALGORITHM(minmax_element)
PARGRADE_ALGORITHM(none_of)
PARGRADE_ALGORITHM(partition)
PARGRADE_ALGORITHM(reduce)
PARGRADE_ALGORITHM(reduce_by_key)
PARGRADE_ALGORITHM(remove)
PARGRADE_ALGORITHM(remove_copy_if)
PARGRADE_ALGORITHM(remove_if)
PARGRADE_ALGORITHM(replace)
PARGRADE_ALGORITHM(replace_if)
PARGRADE_ALGORITHM(reverse)
PARGRADE_ALGORITHM(scatter)
PARGRADE_ALGORITHM(sequence)
PARGRADE_ALGORITHM(sort)
PARGRADE_ALGORITHM(sort_by_key)
PARGRADE_ALGORITHM(stable_partition)
PARGRADE_ALGORITHM(stable_sort)
PARGRADE_ALGORITHM(stable_sort_by_key)
PARGRADE_ALGORITHM(tabulate)
PARGRADE_ALGORITHM(transform)
PARGRADE_ALGORITHM(transform_exclusive_scan)
PARGRADE_ALGORITHM(transform_if)
PARGRADE_ALGORITHM(transform_inclusive_scan)
PARGRADE_ALGORITHM(transform_reduce)
PARGRADE_ALGORITHM(unique)
PARGRADE_ALGORITHM(unique_by_key)
PARGRADE_ALGORITHM(unique_by_key_copy)
PARGRADE_ALGORITHM(unique_copy)
PARGRADE_ALGORITHM(upper_bound)

template <class T> device_ptr<T> device_malloc(size_t count) {
    return device_ptr<T>(detail::allocate<T>(count));
}
template <class T> void device_free(device_ptr<T> memory) {
    detail::release(memory.get());
}

namespace detail {

PARGRADE_ALGORITHM_AS(copy_on_one_side, copy)

template <int side> using SideTag = std::integral_constant<int, side>;

// Room on both sides for a copy that crosses over.
template <class T> struct Crossing {
    explicit Crossing(size_t items)
        : count(items), there(allocate<T>(items)),
          here(static_cast<T *>(operator new(items * sizeof(T)))) {}
    ~Crossing() {
        release(there.get()), operator delete(here);
    }

    size_t count;
    device_ptr<T> there;
    T *here;
};

template <class I, class O, int from, int to>
O copy_across(I first, I last, O out, SideTag<from>, SideTag<to>) {
    return copy_on_one_side(first, last, out);
}
template <class I, class O>
O copy_across(I first, I last, O out, SideTag<on_host>, SideTag<on_device>) {
    Crossing<Value<I>> room(std::distance(first, last));
    std::uninitialized_copy(first, last, room.here);
    transfer(room.there.get(), room.here, room.count * sizeof *room.here, cudaMemcpyHostToDevice);
    return copy_on_one_side(room.there, room.there + room.count, out);
}
template <class I, class O>
O copy_across(I first, I last, O out, SideTag<on_device>, SideTag<on_host>) {
    Crossing<Value<I>> room(last - first);
    copy_on_one_side(first, last, room.there);
    transfer(room.here, room.there.get(), room.count * sizeof *room.here, cudaMemcpyDeviceToHost);
    return std::copy(room.here, room.here + room.count, out);
}
template <class I, class O>
O copy_across(I first, I last, O out, SideTag<on_host>, SideTag<on_host>) {
    return std::copy(first, last, out);
}
template <class I, class O>
O copy_across(I first, I last, O out, SideTag<anywhere>, SideTag<on_host>) {
    return std::copy(first, last, out);
}

// An iterator without a value type, such as a stream's, is the host's.
template <class O>
using SideOfOutput = SideTag<std::is_void<Value<O>>::value ? on_host : Place<O>::side>;

} // namespace detail

template <class I, class O> O copy(I first, I last, O out) {
    return detail::copy_across(first, last, out, detail::SideTag<detail::Place<I>::side>(),
                               detail::SideOfOutput<O>());
}
template <class I, class O> O copy(detail::Policy policy, I first, I last, O out) {
    return detail::copy_on_one_side(policy, first, last, out);
}
template <class I, class O> O copy_n(I first, ptrdiff_t count, O out) {
    return thrust::copy(first, first + count, out);
}

template <class T> class device_vector;

template <class T> struct host_vector : std::vector<T> {
    using std::vector<T>::vector;
    host_vector() = default;
    host_vector(const std::vector<T> &other) : std::vector<T>(other) {}
    template <class Other>
    host_vector(const device_vector<Other> &other) : host_vector(other.begin(), other.end()) {}
    template <class I, class = detail::Value<I>>
    host_vector(I first, I last) : std::vector<T>(std::distance(first, last)) {
        thrust::copy(first, last, this->begin());
    }
};

template <class T> class device_vector {
public:
    using value_type = T;
    using size_type = size_t;
    using iterator = device_ptr<T>;
    using const_iterator = device_ptr<const T>;
    using pointer = iterator;
    using reference = device_reference<T>;

    device_vector() = default;
    explicit device_vector(size_t size, const T &value = T()) {
        resize(size, value);
    }
    template <class I, class = detail::Value<I>> device_vector(I first, I last) {
        assign(first, last);
    }
    device_vector(std::initializer_list<T> values) {
        assign(values.begin(), values.end());
    }
    template <class Other> device_vector(const std::vector<Other> &other) {
        assign(other.begin(), other.end());
    }
    template <class Other> device_vector(const device_vector<Other> &other) {
        assign(other.begin(), other.end());
    }
    device_vector(const device_vector &other) {
        assign(other.begin(), other.end());
    }
    device_vector(device_vector &&other) {
        swap(other);
    }
    ~device_vector() {
        device_free(items);
    }

    // These keep the memory where they can, because programs hold pointers into it.
    device_vector &operator=(const device_vector &other) {
        return assign(other.begin(), other.end()), *this;
    }
    template <class Other> device_vector &operator=(const std::vector<Other> &other) {
        return assign(other.begin(), other.end()), *this;
    }
    device_vector &operator=(device_vector &&other) {
        return swap(other), *this;
    }
    template <class I, class = detail::Value<I>> void assign(I first, I last) {
        count = 0;
        reserve(std::distance(first, last));
        count = thrust::copy(first, last, items) - items;
    }
    void assign(size_t size, const T &value) {
        clear(), resize(size, value);
    }

    size_t size() const {
        return count;
    }
    size_t capacity() const {
        return room;
    }
    bool empty() const {
        return !count;
    }
    iterator data() {
        return items;
    }
    iterator begin() {
        return items;
    }
    iterator end() {
        return items + count;
    }
    const_iterator data() const {
        return items;
    }
    const_iterator begin() const {
        return items;
    }
    const_iterator end() const {
        return items + count;
    }
    const_iterator cbegin() const {
        return begin();
    }
    const_iterator cend() const {
        return end();
    }
    auto rbegin() {
        return thrust::make_reverse_iterator(end());
    }
    auto rend() {
        return thrust::make_reverse_iterator(begin());
    }
    reference operator[](size_t index) {
        return items[index];
    }
    device_reference<const T> operator[](size_t index) const {
        return begin()[index];
    }
    reference front() const {
        return *items;
    }
    reference back() const {
        return items[count - 1];
    }

    void reserve(size_t size) {
        if (size <= room)
            return;
        iterator old = std::exchange(items, device_malloc<T>(room = size));
        detail::transfer(items.get(), old.get(), count * sizeof(T), cudaMemcpyDeviceToDevice);
        device_free(old);
    }
    void resize(size_t size, const T &value = T()) {
        reserve(size);
        if (size > count)
            thrust::fill(end(), items + size, value);
        count = size;
    }
    void push_back(const T &value) {
        reserve(count < room ? room : 2 * count + 1);
        items[count++] = value;
    }
    iterator erase(iterator first, iterator last) {
        return count = thrust::copy(last, end(), first) - items, first;
    }
    void pop_back() {
        count--;
    }
    void clear() {
        count = 0;
    }
    void shrink_to_fit() {
        device_vector(*this).swap(*this);
    }
    void swap(device_vector &other) {
        std::swap(items, other.items), std::swap(count, other.count), std::swap(room, other.room);
    }

private:
    iterator items;
    size_t count = 0, room = 0;
};

inline namespace random {

class minstd_rand {
public:
    using result_type = unsigned;
    static constexpr unsigned min = 1, max = 2147483646;

    explicit minstd_rand(unsigned value = 1) {
        seed(value);
    }
    void seed(unsigned value = 1) {
        state = value % modulus ? value % modulus : 1;
    }
    unsigned operator()() {
        return state = state * multiplier % modulus;
    }
    void discard(unsigned long long count) {
        for (unsigned long long leap = multiplier; count; count /= 2, leap = leap * leap % modulus)
            state = count % 2 ? state * leap % modulus : state;
    }

private:
    static constexpr unsigned long long multiplier = 48271, modulus = 2147483647;
    unsigned state;
};
using default_random_engine = minstd_rand;

template <class T = double> struct uniform_real_distribution {
    explicit uniform_real_distribution(T from = 0, T to = 1) : low(from), high(to) {}
    template <class Engine> T operator()(Engine &engine) const {
        return T(engine() - Engine::min) / (T(1) + T(Engine::max - Engine::min)) * (high - low) +
               low;
    }
    T low, high;
};

template <class T = int> struct uniform_int_distribution {
    explicit uniform_int_distribution(T from = 0, T to = std::numeric_limits<T>::max())
        : real(from, to + 1.) {}
    template <class Engine> T operator()(Engine &engine) const {
        return T(real(engine));
    }
    uniform_real_distribution<double> real;
};

} // namespace random
} // namespace thrust
