// Groups, collectives, send and receive.
#include "nccl_calls.hpp"

#include "access.hpp"
#include "stream_races.hpp"
#include "streams.hpp"

namespace pargrade_cuda {
namespace {

struct Group {
    int depth = 0;
    std::list<Operation> operations;
    char last_error[256] = "";
};

Group &own_group() {
    static thread_local Group *group = new Group;
    return *group;
}

const char *result_text(ncclResult_t result) {
    static const char *const texts[] = {
        "no error",
        "unhandled cuda error (run with NCCL_DEBUG=INFO for details)",
        "unhandled system error (run with NCCL_DEBUG=INFO for details)",
        "internal error",
        "invalid argument (run with NCCL_DEBUG=WARN for details)",
        "invalid usage (run with NCCL_DEBUG=WARN for details)",
        "remote process exited or there was a network error",
        "NCCL operation in progress"};
    return static_cast<unsigned>(result) <= ncclInProgress ? texts[result] : "unknown result code";
}

ncclResult_t start_group(Call &call) {
    std::list<Operation> &operations = own_group().operations;
    std::list<const ncclComm *> comms;
    for (const Operation &operation : operations)
        if (operation.signature.kind <= Kind::split)
            comms.push_back(operation.comm);
    nccl_start(operations);
    for (const ncclComm *comm : comms)
        nccl_wait(call.lock, [=](const Operation &operation) { return operation.comm == comm; });
    return ncclSuccess;
}

// On a GPU these end in an illegal address inside NCCL's kernel, far from the cause.
void check_buffer(const Call &call, const char *role, const void *buffer, size_t size, int device) {
    const Region *region = region_at(buffer);
    if (!size || (!region && is_lent(buffer)))
        return;
    std::string what = format("%s's %s buffer of %zu bytes", call.name, role, size);
    if (!region)
        stop_on_finding({format("host pointer: %s is not device memory", what.c_str()),
                         frames_from(call.site)});
    if (region->freed)
        stop_on_region("use after free: " + what + " has been freed", *region, call.site);
    if (!region->holds(buffer, size))
        stop_on_region("out of bounds: " + what + " is " + region_overrun(*region, buffer, size),
                       *region, call.site);
    if (region->space == Space::global && region->device >= 0 && region->device != device &&
        !(device_state(device).peers >> region->device & 1))
        stop_on_region(
            format("memory of another device: %s is on device %d, and the communicator on %d",
                   what.c_str(), region->device, device),
            *region, call.site);
}

bool names_a_rank(Kind kind) {
    return kind == Kind::reduce || kind == Kind::broadcast || kind == Kind::gather ||
           kind == Kind::scatter || kind >= Kind::send;
}

ncclResult_t communicate(Call &call, Signature signature, const void *from, void *to,
                         ncclComm_t comm, cudaStream_t stream) {
    if (ncclResult_t result = nccl_check(call, comm))
        return result;
    if (static_cast<unsigned>(signature.type) > ncclBfloat16 ||
        static_cast<unsigned>(signature.reduction) > ncclAvg)
        return nccl_fail(call, ncclInvalidArgument, "there is no such type or reduction");
    if (names_a_rank(signature.kind) && (signature.root < 0 || signature.root >= comm->ranks))
        return nccl_fail(call, ncclInvalidArgument,
                         format("there is no rank %d among %d", signature.root, comm->ranks));
    if (!stream_exists(stream) || (!stream_is_default(stream) && stream->device != comm->device))
        return nccl_fail(call, ncclUnhandledCudaError,
                         "the stream is not one of the communicator's device");
    if (!signature.count && signature.kind < Kind::send)
        return ncclSuccess;
    Operation operation = nccl_operation(call, comm, signature);
    operation.from = static_cast<const char *>(from);
    operation.to = static_cast<char *>(to);
    operation.stream = stream;
    check_buffer(call, "send", from, bytes_taken(operation), comm->device);
    check_buffer(call, "receive", to, bytes_given(operation), comm->device);
    if (stream_device(stream) == comm->device) // else it is the default stream of another device
        check_collective(call, stream, one_stretch(to, bytes_given(operation)),
                         one_stretch(from, bytes_taken(operation)));
    return nccl_issue(call, operation);
}

} // namespace

ncclResult_t nccl_fail(const Call &call, ncclResult_t result, const std::string &why) {
    call.warn(result_text(result), why);
    snprintf(own_group().last_error, sizeof own_group().last_error, "%s", why.c_str());
    return result;
}

Operation nccl_operation(const Call &call, ncclComm_t comm, Signature signature) {
    Operation operation = {};
    operation.signature = signature;
    operation.name = call.name;
    operation.comm = comm;
    operation.frames = frames_from(call.site);
    return operation;
}

ncclResult_t nccl_issue(Call &call, const Operation &operation) {
    own_group().operations.push_back(operation);
    return own_group().depth ? ncclSuccess : start_group(call);
}

} // namespace pargrade_cuda

using namespace pargrade_cuda;

const char *ncclGetErrorString(ncclResult_t result) {
    API_CALL;
    return result_text(result);
}

const char *ncclGetLastError(ncclComm_t) {
    API_CALL;
    return own_group().last_error;
}

ncclResult_t ncclGroupStart() {
    API_CALL;
    own_group().depth++;
    return ncclSuccess;
}

ncclResult_t ncclGroupEnd() {
    API_CALL;
    if (!own_group().depth)
        return nccl_fail(call, ncclInvalidUsage, "no group has been started");
    return --own_group().depth ? ncclSuccess : start_group(call);
}

ncclResult_t ncclAllReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclRedOp_t reduction, ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::all_reduce, count, type, reduction, -1}, from, to, comm,
                       stream);
}

ncclResult_t ncclReduce(const void *from, void *to, size_t count, ncclDataType_t type,
                        ncclRedOp_t reduction, int root, ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::reduce, count, type, reduction, root}, from, to, comm, stream);
}

ncclResult_t ncclReduceScatter(const void *from, void *to, size_t count, ncclDataType_t type,
                               ncclRedOp_t reduction, ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::reduce_scatter, count, type, reduction, -1}, from, to, comm,
                       stream);
}

ncclResult_t ncclBroadcast(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                           ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::broadcast, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclBcast(void *data, size_t count, ncclDataType_t type, int root, ncclComm_t comm,
                       cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::broadcast, count, type, ncclSum, root}, data, data, comm,
                       stream);
}

ncclResult_t ncclAllGather(const void *from, void *to, size_t count, ncclDataType_t type,
                           ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::all_gather, count, type, ncclSum, -1}, from, to, comm, stream);
}

ncclResult_t ncclGather(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                        ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::gather, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclScatter(const void *from, void *to, size_t count, ncclDataType_t type, int root,
                         ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::scatter, count, type, ncclSum, root}, from, to, comm, stream);
}

ncclResult_t ncclAlltoAll(const void *from, void *to, size_t count, ncclDataType_t type,
                          ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::all_to_all, count, type, ncclSum, -1}, from, to, comm, stream);
}

ncclResult_t ncclSend(const void *from, size_t count, ncclDataType_t type, int peer,
                      ncclComm_t comm, cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::send, count, type, ncclSum, peer}, from, nullptr, comm, stream);
}

ncclResult_t ncclRecv(void *to, size_t count, ncclDataType_t type, int peer, ncclComm_t comm,
                      cudaStream_t stream) {
    API_CALL;
    return communicate(call, {Kind::receive, count, type, ncclSum, peer}, nullptr, to, comm,
                       stream);
}
