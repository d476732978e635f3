#include "arrays.hpp"

#include <algorithm>

namespace pargrade_cuda {
namespace {

cudaError_t allocate_array(cudaArray_t *out, const cudaChannelFormatDesc *channels,
                           cudaExtent extent) {
    if (!out || !channels || !extent.width || channels->x < 8)
        return fail_in_library("allocating an array", cudaErrorInvalidValue, "it would be empty");
    cudaArray array = {
        nullptr,
        *channels,
        0,
        {extent.width, std::max<size_t>(extent.height, 1), std::max<size_t>(extent.depth, 1)}};
    array.pitch = extent.width * array.element_size();
    cudaError_t error = cudaMalloc(&array.start, array.pitch * array.sizes[1] * array.sizes[2]);
    *out = error ? nullptr : new cudaArray(array);
    return error;
}

struct Planes {
    char *start;
    size_t pitch, plane_size;
};

Planes planes_of(const cudaArray *array, cudaPitchedPtr memory, cudaPos from) {
    if (array)
        return {array->at(from.x * array->element_size(), from.y, from.z), array->pitch,
                array->pitch * array->sizes[1]};
    return {static_cast<char *>(memory.ptr) + (from.z * memory.ysize + from.y) * memory.pitch +
                from.x,
            memory.pitch, memory.pitch * memory.ysize};
}

// `copy_plane` takes the arguments of cudaMemcpy2D.
template <class Copy> cudaError_t copy_planes(const cudaMemcpy3DParms &copy, Copy copy_plane) {
    const cudaArray *array = copy.srcArray ? copy.srcArray : copy.dstArray;
    size_t width = copy.extent.width * (array ? array->element_size() : 1);
    Planes to = planes_of(copy.dstArray, copy.dstPtr, copy.dstPos);
    Planes from = planes_of(copy.srcArray, copy.srcPtr, copy.srcPos);
    cudaError_t error = cudaSuccess;
    for (size_t z = 0; z < copy.extent.depth && !error; z++)
        error = copy_plane(to.start + z * to.plane_size,
                           std::max(to.pitch, copy.extent.height > 1 ? 0 : width),
                           from.start + z * from.plane_size,
                           std::max(from.pitch, copy.extent.height > 1 ? 0 : width), width,
                           copy.extent.height, copy.kind);
    return error;
}

} // namespace
} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w,
                                            cudaChannelFormatKind kind) {
    return {x, y, z, w, kind};
}

cudaError_t cudaMalloc3D(cudaPitchedPtr *out, cudaExtent extent) {
    LIBRARY_CALL;
    *out = {nullptr, 0, extent.width, extent.height};
    return cudaMallocPitch(&out->ptr, &out->pitch, extent.width, extent.height * extent.depth);
}

cudaError_t cudaMallocArray(cudaArray_t *out, const cudaChannelFormatDesc *channels, size_t width,
                            size_t height, unsigned) {
    LIBRARY_CALL;
    return allocate_array(out, channels, {width, height, 0});
}

cudaError_t cudaMalloc3DArray(cudaArray_t *out, const cudaChannelFormatDesc *channels,
                              cudaExtent extent, unsigned) {
    LIBRARY_CALL;
    return allocate_array(out, channels, extent);
}

// The struct stays, so that a later use is named as one of freed memory.
cudaError_t cudaFreeArray(cudaArray_t array) {
    LIBRARY_CALL;
    return cudaFree(array ? array->start : nullptr);
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *copy) {
    LIBRARY_CALL;
    return copy_planes(*copy, cudaMemcpy2D);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
    LIBRARY_CALL;
    return copy_planes(*copy, [=](auto... plane) { return cudaMemcpy2DAsync(plane..., stream); });
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t size,
                              cudaMemcpyKind kind) {
    LIBRARY_CALL;
    return cudaMemcpy(to->at(x, y, 0), from, size, kind);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
    LIBRARY_CALL;
    return cudaMemcpy2D(to->at(x, y, 0), to->pitch, from, pitch, width, height, kind);
}

cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
    LIBRARY_CALL;
    return cudaMemcpy2D(to, pitch, from->at(x, y, 0), from->pitch, width, height, kind);
}
