// Lets the runtime call a kernel of which it gets only the address and an array of arguments.
#pragma once

#include <stddef.h>

extern "C++" {
namespace pargrade_cuda {

using Invoker = void (*)(const void *kernel, void **arguments);
void note_invoker(const void *kernel, Invoker invoker);

template <class T> struct Referent { using Type = T; };
template <class T> struct Referent<T &> { using Type = T; };

template <class... Parameters> struct Invocation {
    template <size_t... index> static void with(const void *kernel, void **arguments) {
        ((void (*)(Parameters...))kernel)(
            *static_cast<typename Referent<Parameters>::Type *>(arguments[index])...);
    }
    static void invoke(const void *kernel, void **arguments) {
        with<__integer_pack(sizeof...(Parameters))...>(kernel, arguments);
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
