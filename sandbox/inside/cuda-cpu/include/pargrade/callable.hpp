// Lets the runtime call a kernel of which it gets only the address and an array of arguments.
#pragma once

#include <stddef.h>

extern "C++" {
namespace pargrade_cuda {

using Invoker = void (*)(const void *kernel, void **arguments);
void note_invoker(const void *kernel, Invoker invoker);

template <class T> struct Referent { using Type = T; };
template <class T> struct Referent<T &> { using Type = T; };

// A host compiler may be held to C++11, which has no index_sequence.
template <size_t count, size_t... index>
struct Indexes : Indexes<count - 1, count - 1, index...> {};
template <size_t... index> struct Indexes<0, index...> {};

template <class... Parameters> struct Invocation {
    template <size_t... index>
    static void with(Indexes<0, index...>, const void *kernel, void **arguments) {
        ((void (*)(Parameters...))kernel)(
            *static_cast<typename Referent<Parameters>::Type *>(arguments[index])...);
    }
    static void invoke(const void *kernel, void **arguments) {
        with(Indexes<sizeof...(Parameters)>(), kernel, arguments);
    }
};

template <class... Parameters> auto callable(void (*kernel)(Parameters...)) -> decltype(kernel) {
    note_invoker((const void *)kernel, Invocation<Parameters...>::invoke);
    return kernel;
}

// A variable may have a kernel's name.
template <class T> T callable(T other) {
    return other;
}

} // namespace pargrade_cuda
}
