// Thrust's algorithms as one thread does them, on plain iterators. An iterator is returned as At.
#pragma once

#include "thrust_iterators.hpp"

#include <stdlib.h>

namespace thrust {
namespace serial {

using detail::Value;

// The iterator that is argument number `argument`, moved on.
template <size_t argument> struct At { ptrdiff_t offset; };
template <size_t first, size_t second> struct BothAt { ptrdiff_t offsets[2]; };

// A copy of a range, in the memory of the side that runs.
template <class T> struct Copy {
    template <class I> Copy(I first, ptrdiff_t count) {
        if (pargrade_cuda::on_device())
            cudaMalloc(&items, count * sizeof(T));
        else
            items = static_cast<T *>(malloc(count * sizeof(T)));
        if (count && !items)
            pargrade_cuda_unsupported("more memory for Thrust than this machine has");
        for (ptrdiff_t i = 0; i < count; i++)
            new (items + i) T(first[i]);
    }
    ~Copy() {
        if (pargrade_cuda::on_device())
            cudaFree(items);
        else
            free(items);
    }
    Copy(const Copy &) = delete;

    T *items;
};

#define PARGRADE_EACH for (ptrdiff_t i = 0, count = last - first; i < count; i++)
// I and J are iterators that are read, O and P are written; F and G are functions; T is a value.
template <class I, class F> At<1> for_each(I first, I last, F f) {
    PARGRADE_EACH f(first[i]);
    return {};
}
template <class I, class F> At<0> for_each_n(I first, ptrdiff_t n, F f) {
    return serial::for_each(first, first + n, f), At<0>{n};
}
template <class O, class T> void fill(O first, O last, T value) {
    PARGRADE_EACH first[i] = value;
}
template <class O, class T> At<0> fill_n(O first, ptrdiff_t n, T value) {
    return serial::fill(first, first + n, value), At<0>{n};
}
template <class O, class F> void generate(O first, O last, F f) {
    PARGRADE_EACH first[i] = f();
}
template <class O, class F> void tabulate(O first, O last, F f) {
    PARGRADE_EACH first[i] = f(i);
}
template <class O, class T = Value<O>> void sequence(O first, O last, T start = 0, T step = 1) {
    PARGRADE_EACH first[i] = start + step * T(i);
}
template <class O, class F, class T> void replace_if(O first, O last, F f, T value) {
    PARGRADE_EACH if (f(first[i])) first[i] = value;
}
template <class O, class T> void replace(O first, O last, T old, T value) {
    PARGRADE_EACH if (first[i] == old) first[i] = value;
}

template <class I, class O, class F> At<2> transform(I first, I last, O out, F f) {
    PARGRADE_EACH out[i] = f(first[i]);
    return {last - first};
}
template <class I, class J, class O, class F>
At<3> transform(I first, I last, J other, O out, F f) {
    PARGRADE_EACH out[i] = f(first[i], other[i]);
    return {last - first};
}
template <class I, class O, class F, class G>
At<2> transform_if(I first, I last, O out, F f, G wanted) {
    PARGRADE_EACH if (wanted(first[i])) out[i] = f(first[i]);
    return {last - first};
}
template <class I, class O> At<2> copy(I first, I last, O out) {
    PARGRADE_EACH out[i] = first[i];
    return {last - first};
}
template <class I, class J, class O> At<3> gather(I first, I last, J from, O out) {
    PARGRADE_EACH out[i] = from[first[i]];
    return {last - first};
}
template <class I, class J, class O> void scatter(I first, I last, J map, O out) {
    PARGRADE_EACH out[map[i]] = first[i];
}
template <class O> void reverse(O first, O last) {
    Copy<Value<O>> old(first, last - first);
    PARGRADE_EACH first[i] = old.items[count - 1 - i];
}
template <class I, class O, class F = minus<>>
At<2> adjacent_difference(I first, I last, O out, F f = {}) {
    for (ptrdiff_t i = last - first; i--;)
        out[i] = i ? Value<I>(f(first[i], first[i - 1])) : Value<I>(first[i]);
    return {last - first};
}

// Halving keeps the rounding of a long sum of floats as small as it is on a GPU.
template <class T, class I, class F> T reduce_some(I first, ptrdiff_t count, F &f) {
    return count == 1 ? T(*first)
                      : T(f(reduce_some<T>(first, count / 2, f),
                            reduce_some<T>(first + count / 2, count - count / 2, f)));
}
template <class I, class T = Value<I>, class F = plus<T>>
T reduce(I first, I last, T start = T(), F f = {}) {
    return first == last ? start : T(f(start, reduce_some<T>(first, last - first, f)));
}
template <class I, class G, class T, class F>
T transform_reduce(I first, I last, G g, T start, F f) {
    return serial::reduce(make_transform_iterator(first, g), make_transform_iterator(last, g),
                          start, f);
}
template <class I, class J, class T, class F = plus<>, class G = multiplies<>>
T inner_product(I first, I last, J other, T total, F f = {}, G g = {}) {
    auto product = [=](ptrdiff_t i) mutable { return T(g(first[i], other[i])); };
    auto products = make_transform_iterator(counting_iterator<ptrdiff_t>(0), product);
    return serial::reduce(products, products + (last - first), total, f);
}
template <class I, class F> ptrdiff_t count_if(I first, I last, F f) {
    ptrdiff_t found = 0;
    PARGRADE_EACH found += bool(f(first[i]));
    return found;
}
template <class I, class T> ptrdiff_t count(I first, I last, T value) {
    return serial::count_if(first, last, [&](const Value<I> &item) { return item == value; });
}
template <class I, class F> At<0> find_if(I first, I last, F f) {
    PARGRADE_EACH if (f(first[i])) return {i};
    return {last - first};
}
template <class I, class T> At<0> find(I first, I last, T value) {
    return serial::find_if(first, last, [&](const Value<I> &item) { return item == value; });
}
template <class I, class F> bool any_of(I first, I last, F f) {
    return serial::count_if(first, last, f);
}
template <class I, class F> bool none_of(I first, I last, F f) {
    return !serial::count_if(first, last, f);
}
template <class I, class F> bool all_of(I first, I last, F f) {
    return serial::count_if(first, last, f) == last - first;
}
template <class I, class J, class F = equal_to<>> bool equal(I first, I last, J other, F f = {}) {
    PARGRADE_EACH if (!f(first[i], other[i])) return false;
    return true;
}
template <class I, class F = less<>> bool is_sorted(I first, I last, F f = {}) {
    PARGRADE_EACH if (i && f(first[i], first[i - 1])) return false;
    return true;
}
template <class I, class F = less<>> BothAt<0, 0> minmax_element(I first, I last, F f = {}) {
    ptrdiff_t least = 0, greatest = 0;
    PARGRADE_EACH {
        least = f(first[i], first[least]) ? i : least;
        greatest = f(first[greatest], first[i]) ? i : greatest;
    }
    return {{least, greatest}};
}
template <class I, class F = less<>> At<0> min_element(I first, I last, F f = {}) {
    return {serial::minmax_element(first, last, f).offsets[0]};
}
template <class I, class F = less<>> At<0> max_element(I first, I last, F f = {}) {
    return {serial::minmax_element(first, last, f).offsets[1]};
}

// Calls `run(begin, end, number)` for each run of keys that are the same, and gives their number.
template <class I, class G, class F> ptrdiff_t for_runs(I first, I last, G same, F run) {
    ptrdiff_t runs = 0, begin = 0;
    PARGRADE_EACH
    if (i + 1 == count || !same(first[i], first[i + 1]))
        run(std::exchange(begin, i + 1), i + 1, runs++);
    return runs;
}

template <class I, class O, class F = plus<>>
At<2> inclusive_scan(I first, I last, O out, F f = {}) {
    if (first == last)
        return {};
    Value<I> total = *first;
    PARGRADE_EACH out[i] = total = i ? Value<I>(f(total, first[i])) : total;
    return {last - first};
}
template <class I, class O, class T = Value<I>, class F = plus<>>
At<2> exclusive_scan(I first, I last, O out, T total = T(), F f = {}) {
    PARGRADE_EACH out[i] = std::exchange(total, f(total, first[i]));
    return {last - first};
}
template <class I, class O, class G, class F>
At<2> transform_inclusive_scan(I first, I last, O out, G g, F f) {
    return serial::inclusive_scan(make_transform_iterator(first, g),
                                  make_transform_iterator(last, g), out, f);
}
template <class I, class O, class G, class T, class F>
At<2> transform_exclusive_scan(I first, I last, O out, G g, T start, F f) {
    return serial::exclusive_scan(make_transform_iterator(first, g),
                                  make_transform_iterator(last, g), out, start, f);
}
#define PARGRADE_RUN [&](ptrdiff_t begin, ptrdiff_t end, ptrdiff_t run)
template <class I, class J, class O, class G = equal_to<>, class F = plus<>>
At<3> inclusive_scan_by_key(I first, I last, J values, O out, G same = {}, F f = {}) {
    for_runs(
        first, last, same,
        PARGRADE_RUN { serial::inclusive_scan(values + begin, values + end, out + begin, f); });
    return {last - first};
}
template <class I, class J, class O, class T = Value<J>, class G = equal_to<>, class F = plus<>>
At<3> exclusive_scan_by_key(I first, I last, J values, O out, T start = T(), G same = {},
                            F f = {}) {
    for_runs(
        first, last, same, PARGRADE_RUN {
            serial::exclusive_scan(values + begin, values + end, out + begin, start, f);
        });
    return {last - first};
}
template <class I, class J, class O, class P, class G = equal_to<>, class F = plus<>>
BothAt<3, 4> reduce_by_key(I first, I last, J values, O keys_out, P out, G same = {}, F f = {}) {
    ptrdiff_t runs = for_runs(
        first, last, same, PARGRADE_RUN {
            keys_out[run] = first[begin],
            out[run] = reduce_some<Value<J>>(values + begin, end - begin, f);
        });
    return {{runs, runs}};
}
template <class I, class J, class O, class P, class G = equal_to<>>
BothAt<3, 4> unique_by_key_copy(I first, I last, J values, O keys_out, P out, G same = {}) {
    return serial::reduce_by_key(first, last, values, keys_out, out, same,
                                 [](const Value<J> &left, const Value<J> &) { return left; });
}
template <class O, class P, class G = equal_to<>>
BothAt<0, 2> unique_by_key(O first, O last, P values, G same = {}) {
    ptrdiff_t runs =
        serial::unique_by_key_copy(first, last, values, first, values, same).offsets[0];
    return {{runs, runs}};
}
template <class I, class O, class G = equal_to<>>
At<2> unique_copy(I first, I last, O out, G same = {}) {
    return {for_runs(
        first, last, same, PARGRADE_RUN { out[run] = first[begin]; })};
}
template <class O, class G = equal_to<>> At<0> unique(O first, O last, G same = {}) {
    return {serial::unique_copy(first, last, first, same).offset};
}

template <class I, class J, class O, class F>
At<3> copy_if(I first, I last, J stencil, O out, F f) {
    ptrdiff_t kept = 0;
    PARGRADE_EACH if (f(stencil[i])) out[kept++] = first[i];
    return {kept};
}
template <class I, class O, class F> At<2> copy_if(I first, I last, O out, F f) {
    return {serial::copy_if(first, last, first, out, f).offset};
}
template <class I, class O, class F> At<2> remove_copy_if(I first, I last, O out, F f) {
    return serial::copy_if(first, last, out, [&](auto &&item) { return !f(item); });
}
template <class O, class J, class F> At<0> remove_if(O first, O last, J stencil, F f) {
    return {
        serial::copy_if(first, last, stencil, first, [&](auto &&item) { return !f(item); }).offset};
}
template <class O, class F> At<0> remove_if(O first, O last, F f) {
    return serial::remove_if(first, last, first, f);
}
template <class O, class T> At<0> remove(O first, O last, T value) {
    return serial::remove_if(first, last, [&](const Value<O> &item) { return item == value; });
}
template <class O, class F> At<0> stable_partition(O first, O last, F f) {
    Copy<Value<O>> old(first, last - first);
    ptrdiff_t kept = serial::copy_if(old.items, old.items + (last - first), first, f).offset;
    serial::remove_copy_if(old.items, old.items + (last - first), first + kept, f);
    return {kept};
}
template <class O, class F> At<0> partition(O first, O last, F f) {
    return serial::stable_partition(first, last, f);
}

template <class I, class J, class O, class F = less<>>
At<4> merge(I first, I last, J other, J other_last, O out, F f = {}) {
    ptrdiff_t done = 0;
    while (first != last || other != other_last)
        if (first == last || (other != other_last && f(*other, *first)))
            out[done++] = *other++;
        else
            out[done++] = *first++;
    return {done};
}
template <class O, class F = less<>> void stable_sort(O first, O last, F f = {}) {
    ptrdiff_t count = last - first;
    Copy<Value<O>> one(first, count), other(first, count);
    Value<O> *from = one.items, *to = other.items;
    for (ptrdiff_t width = 1; width < count; width *= 2, std::swap(from, to))
        for (ptrdiff_t at = 0; at < count; at += 2 * width) {
            Value<O> *middle = from + thrust::min(at + width, count);
            serial::merge(from + at, middle, middle, from + thrust::min(at + 2 * width, count),
                          to + at, f);
        }
    serial::copy(from, from + count, first);
}
template <class O, class P, class F = less<>>
void stable_sort_by_key(O first, O last, P values, F f = {}) {
    auto both = make_zip_iterator(first, values);
    serial::stable_sort(both, both + (last - first),
                        [&](auto &left, auto &right) { return f(get<0>(left), get<0>(right)); });
}
template <class... All> void sort(All... all) {
    serial::stable_sort(all...);
}
template <class... All> void sort_by_key(All... all) {
    serial::stable_sort_by_key(all...);
}

template <class I, class T, class F = less<>>
At<0> lower_bound(I first, I last, T value, F f = {}) {
    ptrdiff_t low = 0;
    for (ptrdiff_t high = last - first; low < high;) {
        ptrdiff_t middle = low + (high - low) / 2;
        f(first[middle], value) ? low = middle + 1 : high = middle;
    }
    return {low};
}
template <class I, class T, class F = less<>>
At<0> upper_bound(I first, I last, T value, F f = {}) {
    return serial::lower_bound(first, last, value, [&](const Value<I> &item, const T &sought) {
        return !f(sought, item);
    });
}
template <class I, class T, class F = less<>>
bool binary_search(I first, I last, T value, F f = {}) {
    I found = first + serial::lower_bound(first, last, value, f).offset;
    return found != last && !f(value, *found);
}
#define PARGRADE_SEARCH_MANY(name, result)                                                         \
    template <class I, class J, class O, class F = less<>>                                         \
    At<4> name(I begin, I end, J first, J last, O out, F f = {}) {                                 \
        PARGRADE_EACH out[i] = serial::name(begin, end, Value<J>(first[i]), f) result;             \
        return {last - first};                                                                     \
    }
PARGRADE_SEARCH_MANY(lower_bound, .offset)
PARGRADE_SEARCH_MANY(upper_bound, .offset)
PARGRADE_SEARCH_MANY(binary_search, )

} // namespace serial
} // namespace thrust
