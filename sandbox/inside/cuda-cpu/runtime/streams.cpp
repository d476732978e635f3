#include "streams.hpp"

#include "devices.hpp"
#include "later.hpp"
#include "library.hpp"
#include "nccl_queue.hpp"
#include "order.hpp"

#include <algorithm>
#include <set>

struct CUevent_st {
    int device;
    bool timed;
    long long recorded_at; // in nanoseconds; 0 for never
    pargrade_cuda::Awaited awaited;
};

namespace pargrade_cuda {
namespace {

template <class T> std::set<T *> &handles() {
    static auto *live = new std::set<T *>;
    return *live;
}

template <class T> cudaError_t create_handle(const Call &call, T **out, const T &value) {
    return call.give(out, out ? *handles<T>().insert(new T(value)).first : nullptr);
}

cudaError_t bad_handle(const Call &call, const char *kind) {
    return call.fail(cudaErrorInvalidResourceHandle,
                     format("the %s was never created, or has been destroyed", kind));
}

cudaError_t create_event(const Call &call, cudaEvent_t *out, unsigned flags) {
    return create_handle(call, out, {current_device(), !(flags & cudaEventDisableTiming), 0, {}});
}

cudaError_t check_event(const Call &call, cudaEvent_t event) {
    return handles<CUevent_st>().count(event) ? cudaSuccess : bad_handle(call, "event");
}

cudaError_t await_stream(Call &call, cudaStream_t stream) {
    cudaError_t error = wait_for_stream(call, stream);
    if (!error)
        host_has_waited_for(stream);
    return error;
}

cudaError_t await_event(const Call &call, cudaEvent_t event) {
    cudaError_t error = check_event(call, event);
    if (!error)
        order_host_waits(event->awaited);
    flush_device_output();
    return error;
}

cudaError_t create_stream(const Call &call, cudaStream_t *out, unsigned flags) {
    cudaError_t error = create_handle(call, out, {current_device()});
    if (!error)
        order_add_stream(*out, flags);
    return error;
}

} // namespace

bool stream_is_default(cudaStream_t stream) {
    return reinterpret_cast<uintptr_t>(stream) <= 2;
}

bool stream_exists(cudaStream_t stream) {
    require_not_capturing(stream);
    return stream_is_default(stream) || handles<CUstream_st>().count(stream);
}

int stream_device(cudaStream_t stream) {
    return stream_is_default(stream) ? current_device() : stream->device;
}

cudaError_t wait_for_stream(Call &call, cudaStream_t stream) {
    if (!stream_exists(stream))
        return bad_handle(call, "stream");
    nccl_wait_for_stream(call.lock, stream_device(stream), stream);
    order_enter(stream);
    return cudaSuccess;
}

void host_has_waited() {
    order_host_waits_for_all();
    flush_device_output();
}

void host_has_waited_for(cudaStream_t stream) {
    order_host_waits(order_enter(stream));
    flush_device_output();
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

cudaError_t cudaStreamCreate(cudaStream_t *out) {
    API_CALL;
    return create_stream(call, out, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *out, unsigned flags) {
    API_CALL;
    return create_stream(call, out, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *out, unsigned flags, int) {
    API_CALL;
    return create_stream(call, out, flags);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest) {
    API_CALL;
    for (int *out : {least, greatest})
        if (out)
            *out = 0;
    return cudaSuccess;
}

// Streams are never freed, so that a stale handle cannot come to name a new one.
cudaError_t cudaStreamDestroy(cudaStream_t stream) {
    API_CALL;
    return handles<CUstream_st>().erase(stream) ? cudaSuccess : bad_handle(call, "stream");
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
    API_CALL;
    return await_stream(call, stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
    API_CALL;
    if (stream_exists(stream) && nccl_is_pending(stream_device(stream), stream))
        return cudaErrorNotReady;
    return await_stream(call, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
    API_CALL;
    if (capture_wait(stream, event))
        return cudaSuccess;
    cudaError_t error =
        stream_exists(stream) ? check_event(call, event) : bad_handle(call, "stream");
    if (!error)
        order_stream_waits(stream, event->awaited);
    return error;
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void *data,
                                  unsigned) {
    API_CALL;
    cudaError_t error = await_stream(call, stream);
    call.lock.unlock();
    if (!error)
        callback(stream, cudaSuccess, data);
    return error;
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *data) {
    API_CALL;
    CAPTURE(cudaLaunchHostFunc(stream, function, data));
    cudaError_t error = await_stream(call, stream);
    call.lock.unlock();
    if (!error)
        function(data);
    return error;
}

cudaError_t cudaEventCreate(cudaEvent_t *out) {
    API_CALL;
    return create_event(call, out, 0);
}

cudaError_t cudaEventCreate(cudaEvent_t *out, unsigned flags) {
    API_CALL;
    return create_event(call, out, flags);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *out, unsigned flags) {
    API_CALL;
    return create_event(call, out, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
    API_CALL;
    if (!handles<CUevent_st>().erase(event))
        return bad_handle(call, "event");
    delete event;
    return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
    API_CALL;
    if (capture_record(event, stream))
        return cudaSuccess;
    cudaError_t error = wait_for_stream(call, stream);
    if (error || (error = check_event(call, event)))
        return error;
    if (event->device != stream_device(stream))
        return call.fail(cudaErrorInvalidResourceHandle,
                         "the event and the stream belong to different devices");
    event->recorded_at = ticks();
    event->awaited = order_enter(stream);
    return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
    API_CALL;
    return await_event(call, event);
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
    API_CALL;
    return await_event(call, event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
    API_CALL;
    cudaError_t error = check_event(call, start);
    if (error || (error = check_event(call, end)))
        return error;
    if (!start->recorded_at || !end->recorded_at || !start->timed || !end->timed)
        return call.fail(cudaErrorInvalidResourceHandle,
                         "an event was never recorded, or has no timing");
    if (start->device != end->device)
        return call.fail(cudaErrorInvalidResourceHandle, "the events belong to different devices");
    if (!order_host_has(start->awaited) || !order_host_has(end->awaited)) {
        call.warn(error_text(cudaErrorNotReady),
                  "the host has not waited for the event (cudaEventSynchronize)");
        return cudaErrorNotReady;
    }
    return call.give(milliseconds,
                     static_cast<double>(end->recorded_at - start->recorded_at) / 1e6);
}
