// cudaMemcpy and cudaMemset in their forms, and the calls that take a variable's name.
#include "counting.hpp"
#include "devices.hpp"
#include "image.hpp"
#include "later.hpp"
#include "pace.hpp"
#include "stream_races.hpp"
#include "streams.hpp"

#include <cstring>

namespace pargrade_cuda {
namespace {

struct Rows {
    size_t to_pitch, from_pitch, width, height;

    size_t extent(size_t pitch) const {
        return (height - 1) * pitch + width;
    }
};

Rows one_row(size_t size) {
    return {size, size, size, 1};
}

// Where a copy is issued, and whether the host waits for it.
struct Order {
    cudaStream_t stream;
    bool awaited;
    bool of_symbol = false;
};
constexpr Order at_once = {nullptr, true};

// A GPU holds a copy to its kind only in this: a device's end cannot be ordinary host memory.
enum class Side { either, device };

// "" when a copy may use the bytes.
std::string fault_in(const void *address, size_t size, Side side) {
    const Region *region = region_at(address);
    if (!address)
        return "is a null pointer";
    if (!region)
        return side == Side::device && !is_lent(address)
                   ? "is host memory, where device memory is needed"
                   : "";
    if (region->freed)
        return "has been freed";
    if (!region->holds(address, size))
        return "is " + region_overrun(*region, address, size);

    return "";
}

cudaError_t check_end(const Call &call, const char *end, const void *address, size_t size,
                      Side side) {
    std::string fault = fault_in(address, size, side);
    return fault.empty()
               ? cudaSuccess
               : call.fail(cudaErrorInvalidValue, format("the %s %s", end, fault.c_str()));
}

Side side_of(cudaMemcpyKind kind, cudaMemcpyKind only_device) {

    return kind == cudaMemcpyDeviceToDevice || kind == only_device ? Side::device : Side::either;
}

Extent extent_of(const void *start, Rows rows, size_t pitch) {
    return {static_cast<const char *>(start), rows.width, rows.height, pitch};
}

// The host's name for a variable is no address on the device.
cudaError_t check_not_twin(const Call &call, const void *to, const void *from) {
    for (const Region *region : {region_at(to), region_at(from)})
        if (region && region->has_twin() && !region->twin.address_given)
            return call.fail(cudaErrorInvalidValue,
                             format("the host cannot take the address of %s; use "
                                    "cudaMemcpyToSymbol, cudaMemcpyFromSymbol or "
                                    "cudaGetSymbolAddress",
                                    region_title(*region).c_str()));
    return cudaSuccess;
}

cudaError_t copy(Call &call, void *to, const void *from, Rows rows, cudaMemcpyKind kind,
                 Order order) {
    if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault)
        return call.fail(cudaErrorInvalidMemcpyDirection, "there is no such cudaMemcpyKind");
    if (rows.width > rows.to_pitch || rows.width > rows.from_pitch)
        return call.fail(cudaErrorInvalidPitchValue, "a row is wider than its pitch");
    cudaError_t error = wait_for_stream(call, order.stream);
    if (error || !rows.width || !rows.height)
        return error;
    if ((error = check_end(call, "destination", to, rows.extent(rows.to_pitch),
                           side_of(kind, cudaMemcpyHostToDevice))) ||
        (error = check_end(call, "source", from, rows.extent(rows.from_pitch),
                           side_of(kind, cudaMemcpyDeviceToHost))) ||
        (!order.of_symbol && (error = check_not_twin(call, to, from))))
        return error;
    variables_select(current_device());
    PacedBytes paced(rows.width * rows.height);
    // A copy to ordinary host memory has ended when the call returns, even if it is called Async.
    bool awaited = order.awaited || !region_at(to) || kind == cudaMemcpyHostToHost;
    check_copy(call, order.stream, extent_of(to, rows, rows.to_pitch),
               extent_of(from, rows, rows.from_pitch), awaited);
    if (rows.height == 1)
        count_copy(to, from, rows.width, call.site);
    for (size_t row = 0; row < rows.height; row++)
        memmove(static_cast<char *>(to) + row * rows.to_pitch,
                static_cast<const char *>(from) + row * rows.from_pitch, rows.width);
    if (awaited)
        host_has_waited_for(order.stream);
    return cudaSuccess;
}

cudaError_t copy_between(Call &call, void *to, int to_device, const void *from, int from_device,
                         size_t size, Order order) {
    if (!device_exists(to_device) || !device_exists(from_device))
        return call.fail(cudaErrorInvalidDevice,
                         format("from device %d to %d", from_device, to_device));
    return copy(call, to, from, one_row(size), cudaMemcpyDeviceToDevice, order);
}

cudaError_t fill(Call &call, void *to, int byte, Rows rows, Order order) {
    cudaError_t error = wait_for_stream(call, order.stream);
    if (error || !rows.width || !rows.height)
        return error;
    if ((error = check_end(call, "destination", to, rows.extent(rows.to_pitch), Side::device)) ||
        (error = check_not_twin(call, to, nullptr)))
        return error;
    variables_select(current_device());
    PacedBytes paced(rows.width * rows.height);
    check_fill(call, order.stream, extent_of(to, rows, rows.to_pitch), byte, order.awaited);
    for (size_t row = 0; row < rows.height; row++)
        memset(static_cast<char *>(to) + row * rows.to_pitch, byte, rows.width);
    const Region *region = region_at(to);
    if (order.awaited && region && region->is_for_host())
        host_has_waited_for(order.stream);
    return cudaSuccess;
}

Region *find_symbol(const Call &call, const void *symbol) {
    Region *region = region_at(symbol);
    if (region && region->name && region->start == symbol && region->space != Space::shared)
        return region;
    call.fail(cudaErrorInvalidSymbol, "it takes a __device__ or __constant__ variable itself, not "
                                      "its address or its name in quotes");
    return nullptr;
}

cudaError_t copy_symbol(Call &call, const void *symbol, size_t offset, const void *other,
                        size_t size, bool to_symbol, cudaMemcpyKind kind, Order order) {
    const Region *region = find_symbol(call, symbol);
    if (!region)
        return cudaErrorInvalidSymbol;
    if (kind == cudaMemcpyHostToHost ||
        kind == (to_symbol ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice))
        return call.fail(cudaErrorInvalidMemcpyDirection, "the variable is on the device");
    char *bytes = region->start + offset;
    if (!region->holds(bytes, size))
        return call.fail(cudaErrorInvalidValue,
                         "the copy is " + region_overrun(*region, bytes, size));
    if (to_symbol && image_is_constant(reinterpret_cast<uintptr_t>(bytes)))
        stop_unsupported("a copy to a variable that is declared const");
    return copy(call, to_symbol ? bytes : const_cast<void *>(other), to_symbol ? other : bytes,
                one_row(size), kind, {order.stream, order.awaited, true});
}

} // namespace
} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaMemcpy(void *to, const void *from, size_t size, cudaMemcpyKind kind) {
    API_CALL;
    return copy(call, to, from, one_row(size), kind, at_once);
}

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t size, cudaMemcpyKind kind,
                            cudaStream_t stream) {
    API_CALL;
    CAPTURE(cudaMemcpyAsync(to, from, size, kind, stream));
    return copy(call, to, from, one_row(size), kind, {stream, false});
}

cudaError_t cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                         size_t width, size_t height, cudaMemcpyKind kind) {
    API_CALL;
    return copy(call, to, from, {to_pitch, from_pitch, width, height}, kind, at_once);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
    API_CALL;
    CAPTURE(cudaMemcpy2DAsync(to, to_pitch, from, from_pitch, width, height, kind, stream));
    return copy(call, to, from, {to_pitch, from_pitch, width, height}, kind, {stream, false});
}

cudaError_t cudaMemcpyPeer(void *to, int to_device, const void *from, int from_device,
                           size_t size) {
    API_CALL;
    return copy_between(call, to, to_device, from, from_device, size, at_once);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int to_device, const void *from, int from_device,
                                size_t size, cudaStream_t stream) {
    API_CALL;
    return copy_between(call, to, to_device, from, from_device, size, {stream, false});
}

cudaError_t cudaMemset(void *memory, int byte, size_t size) {
    API_CALL;
    return fill(call, memory, byte, one_row(size), at_once);
}

cudaError_t cudaMemsetAsync(void *memory, int byte, size_t size, cudaStream_t stream) {
    API_CALL;
    CAPTURE(cudaMemsetAsync(memory, byte, size, stream));
    return fill(call, memory, byte, one_row(size), {stream, false});
}

cudaError_t cudaMemset2D(void *memory, size_t pitch, int byte, size_t width, size_t height) {
    API_CALL;
    return fill(call, memory, byte, {pitch, pitch, width, height}, at_once);
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *from, size_t size, size_t offset,
                               cudaMemcpyKind kind) {
    API_CALL;
    return copy_symbol(call, symbol, offset, from, size, true, kind, at_once);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *from, size_t size,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
    API_CALL;
    CAPTURE(cudaMemcpyToSymbolAsync(symbol, from, size, offset, kind, stream));
    return copy_symbol(call, symbol, offset, from, size, true, kind, {stream, false});
}

cudaError_t cudaMemcpyFromSymbol(void *to, const void *symbol, size_t size, size_t offset,
                                 cudaMemcpyKind kind) {
    API_CALL;
    return copy_symbol(call, symbol, offset, to, size, false, kind, at_once);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *symbol, size_t size, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
    API_CALL;
    CAPTURE(cudaMemcpyFromSymbolAsync(to, symbol, size, offset, kind, stream));
    return copy_symbol(call, symbol, offset, to, size, false, kind, {stream, false});
}

cudaError_t cudaGetSymbolAddress(void **out, const void *symbol) {
    API_CALL;
    Region *region = find_symbol(call, symbol);
    if (!region)
        return cudaErrorInvalidSymbol;
    region->twin.address_given = true;
    return call.give(out, region->start);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
    API_CALL;
    const Region *region = find_symbol(call, symbol);
    return region ? call.give(size, region->size) : cudaErrorInvalidSymbol;
}
