// Thrust's pointers, iterators and function objects.
#pragma once

#include "../cuda_runtime.h"

#include "language.hpp"

#include <functional>
#include <iterator>
#include <new>
#include <stdexcept>
#include <tuple>
#include <utility>

namespace thrust {

using std::advance;
using std::distance;
using std::get;
using std::iterator_traits;
using std::make_pair;
using std::make_tuple;
using std::next;
using std::pair;
using std::prev;
using std::swap;
using std::tie;
using std::tuple;
using std::tuple_element;
using std::tuple_size;

namespace system {
struct system_error : std::runtime_error {
    using runtime_error::runtime_error;
};
} // namespace system
using system::system_error;

namespace detail {

template <class Iterator> using Value = typename std::iterator_traits<Iterator>::value_type;

inline void check(cudaError_t error) {
    if (error == cudaErrorMemoryAllocation)
        throw std::bad_alloc();
    if (error)
        throw system_error(cudaGetErrorString(error));
}

inline void transfer(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    pargrade_cuda::LibraryWork work;
    check(cudaMemcpy(to, from, size, kind));
}

// What an iterator gives and an algorithm needs of one that has only `advanced` and `minus`.
template <class Self> struct Stepping {
    using iterator_category = std::random_access_iterator_tag;
    using difference_type = ptrdiff_t;

    Self &operator+=(ptrdiff_t count) {
        return static_cast<Self &>(*this).advanced(count);
    }
    Self &operator-=(ptrdiff_t count) {
        return *this += -count;
    }
    Self &operator++() {
        return *this += 1;
    }
    Self &operator--() {
        return *this -= 1;
    }
    Self operator++(int) {
        return ++*this - 1;
    }
    Self operator--(int) {
        return --*this + 1;
    }
    friend Self operator+(Self from, ptrdiff_t count) {
        return from += count;
    }
    friend Self operator+(ptrdiff_t count, Self from) {
        return from += count;
    }
    friend Self operator-(Self from, ptrdiff_t count) {
        return from -= count;
    }
    friend ptrdiff_t operator-(const Self &left, const Self &right) {
        return left.minus(right);
    }
#define PARGRADE_COMPARE(sign)                                                                     \
    friend bool operator sign(const Self &left, const Self &right) {                               \
        return left.minus(right) sign 0;                                                           \
    }
    PARGRADE_COMPARE(==)
    PARGRADE_COMPARE(!=)
    PARGRADE_COMPARE(<)
    PARGRADE_COMPARE(>)
    PARGRADE_COMPARE(<=)
    PARGRADE_COMPARE(>=)
};

} // namespace detail

template <class T> class device_ptr;

template <class T> class device_reference {
public:
    using value_type = std::remove_const_t<T>;
    explicit device_reference(T *place) : address(place) {}
    device_reference(const device_reference &) = default;

    operator value_type() const {
        if (pargrade_cuda::on_device())
            return *address;
        alignas(T) char bytes[sizeof(T)];
        detail::transfer(bytes, address, sizeof(T), cudaMemcpyDeviceToHost);
        return *reinterpret_cast<T *>(bytes);
    }
    const device_reference &operator=(const value_type &value) const {
        if (pargrade_cuda::on_device())
            *address = value;
        else
            detail::transfer(address, &value, sizeof(T), cudaMemcpyHostToDevice);
        return *this;
    }
    const device_reference &operator=(const device_reference &other) const {
        return *this = value_type(other);
    }
    device_ptr<T> operator&() const {
        return device_ptr<T>(address);
    }
#define PARGRADE_UPDATE(sign)                                                                      \
    const device_reference &operator sign##=(const value_type &value) const {                      \
        return *this = value_type(*this) sign value;                                               \
    }
    PARGRADE_UPDATE(+)
    PARGRADE_UPDATE(-)
    PARGRADE_UPDATE(*)
    PARGRADE_UPDATE(/)

private:
    T *address;
};

template <class T> class device_ptr : public detail::Stepping<device_ptr<T>> {
public:
    using value_type = std::remove_const_t<T>;
    using pointer = device_ptr;
    using reference = device_reference<T>;

    device_ptr(std::nullptr_t = nullptr) : address() {}
    template <class Other> explicit device_ptr(Other *place) : address(static_cast<T *>(place)) {}
    template <class Other> device_ptr(const device_ptr<Other> &other) : address(other.get()) {}

    T *get() const {
        return address;
    }
    explicit operator bool() const {
        return address;
    }
    reference operator*() const {
        return reference(address);
    }
    reference operator[](ptrdiff_t index) const {
        return reference(address + index);
    }
    device_ptr &advanced(ptrdiff_t count) {
        return address += count, *this;
    }
    ptrdiff_t minus(const device_ptr &other) const {
        return address - other.address;
    }

private:
    T *address;
};

template <class T> T *raw_pointer_cast(T *address) {
    return address;
}
template <class T> T *raw_pointer_cast(device_ptr<T> address) {
    return address.get();
}
template <class T> device_ptr<T> device_pointer_cast(T *address) {
    return device_ptr<T>(address);
}

namespace detail {

enum Side { anywhere = 0, on_host = 1, on_device = 2 };

constexpr int sides_of(std::initializer_list<int> sides) {
    int all = anywhere;
    for (int side : sides)
        all |= side;
    return all;
}

// Where an argument's memory is, and the argument as code on that side uses it.
template <class T, class = void> struct Place {
    static constexpr int side = anywhere;
    static T plain(const T &value) {
        return value;
    }
};
template <class T> using Plain = decltype(Place<T>::plain(std::declval<T>()));
template <class T> Plain<T> plain(const T &value) {
    return Place<T>::plain(value);
}

template <class T>
struct Place<T,
             std::enable_if_t<std::is_object<typename std::iterator_traits<T>::value_type>::value &&
                              !std::is_function<std::remove_pointer_t<T>>::value &&
                              !std::is_base_of<Stepping<T>, T>::value>> {
    static constexpr int side = on_host;
    static T plain(const T &iterator) {
        return iterator;
    }
};
template <class T> struct Place<device_ptr<T>> {
    static constexpr int side = on_device;
    static T *plain(device_ptr<T> address) {
        return address.get();
    }
};
template <class T> struct Place<device_reference<T>> {
    static constexpr int side = anywhere;
    static std::remove_const_t<T> plain(device_reference<T> value) {
        return value;
    }
};

// An iterator over a Source, which has `at(index)`, `minus(other)`, `side` and `plain()`.
template <class Source> struct Fancy : Stepping<Fancy<Source>> {
    using value_type = typename Source::value_type;
    using reference = decltype(std::declval<const Source &>().at(0));
    using pointer = void;

    Fancy() = default;
    Fancy(Source from, ptrdiff_t start) : source(from), index(start) {}
    template <class First, class... Rest,
              class = std::enable_if_t<!std::is_same<First, Source>::value>>
    explicit Fancy(First first, Rest... rest) : source(Source::of(first, rest...)) {}

    reference operator*() const {
        return source.at(index);
    }
    reference operator[](ptrdiff_t more) const {
        return source.at(index + more);
    }
    Fancy &advanced(ptrdiff_t count) {
        return index += count, *this;
    }
    ptrdiff_t minus(const Fancy &other) const {
        return source.minus(other.source) + index - other.index;
    }
    auto base() const {
        return source.base + index;
    }
    auto get_iterator_tuple() const {
        return source.bases_at(index);
    }

    Source source{};
    ptrdiff_t index = 0;
};
template <class Source> struct Place<Fancy<Source>> {
    static constexpr int side = Source::side;
    static auto plain(const Fancy<Source> &iterator) {
        return Fancy<decltype(iterator.source.plain())>(iterator.source.plain(), iterator.index);
    }
};

template <class T, int step> struct Progression {
    using value_type = T;
    static constexpr int side = anywhere;
    T first;

    static Progression of(T start) {
        return {start};
    }
    T at(ptrdiff_t index) const {
        return at(index, std::integral_constant<bool, step>());
    }
    T at(ptrdiff_t index, std::true_type) const {
        return T(first + index);
    }
    T at(ptrdiff_t, std::false_type) const {
        return first;
    }
    ptrdiff_t minus(const Progression &other) const {
        return minus(other, std::integral_constant<bool, step>());
    }
    ptrdiff_t minus(const Progression &other, std::true_type) const {
        return ptrdiff_t(first) - ptrdiff_t(other.first);
    }
    ptrdiff_t minus(const Progression &, std::false_type) const {
        return 0;
    }
    Progression plain() const {
        return *this;
    }
};

struct Ignored {
    Ignored() = default;
    template <class T> Ignored(const T &) {}
};

template <class Function, class Base> struct Transformed {
    using value_type =
        std::decay_t<decltype(std::declval<Function &>()(*std::declval<Plain<Base>>()))>;
    static constexpr int side = Place<Base>::side;
    Base base;
    mutable Function function;

    static Transformed of(Base from, Function change = Function()) {
        return {from, change};
    }
    value_type at(ptrdiff_t index) const {
        Value<Base> value = base[index];
        return function(value);
    }
    ptrdiff_t minus(const Transformed &other) const {
        return base - other.base;
    }
    Transformed<Function, Plain<Base>> plain() const {
        return {detail::plain(base), function};
    }
};

template <class Elements, class Base> struct Permuted {
    using value_type = Value<Elements>;
    static constexpr int side = Place<Elements>::side | Place<Base>::side;
    Elements elements;
    Base base;

    static Permuted of(Elements from, Base indexes) {
        return {from, indexes};
    }
    decltype(auto) at(ptrdiff_t index) const {
        return elements[Value<Base>(base[index])];
    }
    ptrdiff_t minus(const Permuted &other) const {
        return base - other.base;
    }
    Permuted<Plain<Elements>, Plain<Base>> plain() const {
        return {detail::plain(elements), detail::plain(base)};
    }
};

template <class Base> struct Reversed {
    using value_type = Value<Base>;
    static constexpr int side = Place<Base>::side;
    Base end;

    static Reversed of(Base from) {
        return {from};
    }
    decltype(auto) at(ptrdiff_t index) const {
        return end[-1 - index];
    }
    ptrdiff_t minus(const Reversed &other) const {
        return other.end - end;
    }
    Reversed<Plain<Base>> plain() const {
        return {detail::plain(end)};
    }
};

template <class Tuple, class = std::make_index_sequence<std::tuple_size<Tuple>::value>>
struct Zipped;
template <class... Bases, size_t... each>
struct Zipped<tuple<Bases...>, std::index_sequence<each...>> {
    using value_type = tuple<Value<Bases>...>;
    static constexpr int side = sides_of({Place<Bases>::side...});
    tuple<Bases...> bases;

    static Zipped of(tuple<Bases...> from) {
        return {from};
    }
    auto at(ptrdiff_t index) const {
        return tuple<decltype(get<each>(bases)[0])...>(get<each>(bases)[index]...);
    }
    tuple<Bases...> bases_at(ptrdiff_t index) const {
        return tuple<Bases...>(get<each>(bases) + index...);
    }
    ptrdiff_t minus(const Zipped &other) const {
        return get<0>(bases) - get<0>(other.bases);
    }
    Zipped<tuple<Plain<Bases>...>> plain() const {
        return {tuple<Plain<Bases>...>(detail::plain(get<each>(bases))...)};
    }
};

} // namespace detail

template <class T> using counting_iterator = detail::Fancy<detail::Progression<T, 1>>;
template <class T> using constant_iterator = detail::Fancy<detail::Progression<T, 0>>;
template <class = void> using discard_iterator = constant_iterator<detail::Ignored>;
template <class Function, class Base>
using transform_iterator = detail::Fancy<detail::Transformed<Function, Base>>;
template <class Elements, class Base>
using permutation_iterator = detail::Fancy<detail::Permuted<Elements, Base>>;
template <class Base> using reverse_iterator = detail::Fancy<detail::Reversed<Base>>;
template <class Tuple> using zip_iterator = detail::Fancy<detail::Zipped<Tuple>>;

template <class T> auto make_counting_iterator(T first) {
    return counting_iterator<T>(first);
}
template <class T> auto make_constant_iterator(T value) {
    return constant_iterator<T>(value);
}
inline auto make_discard_iterator() {
    return discard_iterator<>();
}
template <class Function, class Base> auto make_transform_iterator(Base base, Function function) {
    return transform_iterator<Function, Base>(base, function);
}
template <class Elements, class Base> auto make_permutation_iterator(Elements elements, Base base) {
    return permutation_iterator<Elements, Base>(elements, base);
}
template <class Base> auto make_reverse_iterator(Base end) {
    return reverse_iterator<Base>(end);
}
template <class... Bases> auto make_zip_iterator(tuple<Bases...> bases) {
    return zip_iterator<tuple<Bases...>>(bases);
}
template <class... Bases> auto make_zip_iterator(Bases... bases) {
    return zip_iterator<tuple<Bases...>>(tuple<Bases...>(bases...));
}

using std::bit_and;
using std::bit_or;
using std::bit_xor;
using std::divides;
using std::equal_to;
using std::greater;
using std::greater_equal;
using std::less;
using std::less_equal;
using std::logical_and;
using std::logical_not;
using std::logical_or;
using std::minus;
using std::modulus;
using std::multiplies;
using std::negate;
using std::not_equal_to;
using std::plus;

template <class Argument, class Result> struct unary_function {
    using argument_type = Argument;
    using result_type = Result;
};
template <class First, class Second, class Result> struct binary_function {
    using result_type = Result;
};
template <class T> T min(const T &left, const T &right) {
    return right < left ? right : left;
}
template <class T> T max(const T &left, const T &right) {
    return left < right ? right : left;
}

// With void, each call deduces the type.
#define PARGRADE_FUNCTION_OBJECT(name, result, ...)                                                \
    template <class T = void> struct name {                                                        \
        T operator()(__VA_ARGS__) const {                                                          \
            return result;                                                                         \
        }                                                                                          \
    };                                                                                             \
    template <> struct name<void> {                                                                \
        template <class T> T operator()(__VA_ARGS__) const {                                       \
            return result;                                                                         \
        }                                                                                          \
    };
PARGRADE_FUNCTION_OBJECT(minimum, thrust::min(left, right), const T &left, const T &right)
PARGRADE_FUNCTION_OBJECT(maximum, thrust::max(left, right), const T &left, const T &right)
PARGRADE_FUNCTION_OBJECT(identity, value, const T &value)
PARGRADE_FUNCTION_OBJECT(square, value *value, const T &value)

namespace placeholders {

template <class Function> struct Expression : Function {
    constexpr Expression(Function function) : Function(function) {}
};
template <class Function> Expression<Function> expression(Function function) {
    return function;
}

template <size_t index> struct Argument {
    template <class... All> auto operator()(const All &...all) const {
        return get<index>(tie(all...));
    }
};
constexpr Expression<Argument<0>> _1{{}};
constexpr Expression<Argument<1>> _2{{}};

template <class T, class... All> T evaluate(const T &constant, const All &...) {
    return constant;
}
template <class Function, class... All>
auto evaluate(const Expression<Function> &part, const All &...all) {
    return part(all...);
}
template <class Function> std::true_type is_expression(const Expression<Function> *);
std::false_type is_expression(const void *);

#define PARGRADE_EXPRESSION(sign)                                                                  \
    template <class Left, class Right,                                                             \
              class = std::enable_if_t<decltype(is_expression((Left *)0))::value ||                \
                                       decltype(is_expression((Right *)0))::value>>                \
    auto operator sign(Left left, Right right) {                                                   \
        return expression([=](const auto &...all) {                                                \
            return evaluate(left, all...) sign evaluate(right, all...);                            \
        });                                                                                        \
    }
PARGRADE_EXPRESSION(+)
PARGRADE_EXPRESSION(-)
PARGRADE_EXPRESSION(*)
PARGRADE_EXPRESSION(/)
PARGRADE_EXPRESSION(%)
PARGRADE_EXPRESSION(&)
PARGRADE_EXPRESSION(<)
PARGRADE_EXPRESSION(>)
PARGRADE_EXPRESSION(<=)
PARGRADE_EXPRESSION(>=)
PARGRADE_EXPRESSION(==)
PARGRADE_EXPRESSION(!=)
PARGRADE_EXPRESSION(&&)
PARGRADE_EXPRESSION(||)

} // namespace placeholders
} // namespace thrust
