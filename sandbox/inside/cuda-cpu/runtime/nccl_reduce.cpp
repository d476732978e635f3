// NCCL's types and reductions.
#include "nccl_operation.hpp"

namespace pargrade_cuda {
namespace {

// Integers are added and multiplied as `Wide`, which wraps as a GPU's do.
template <class T, class Wide> T reduced(T left, T right, ncclRedOp_t reduction, int divisor) {
    switch (reduction) {
    case ncclProd:
        return static_cast<T>(Wide(left) * Wide(right));
    case ncclMax:
        return right > left ? right : left;
    case ncclMin:
        return right < left ? right : left;
    case ncclAvg:
        return static_cast<T>(Wide(left) + Wide(right)) / static_cast<T>(divisor);
    default:
        return static_cast<T>(Wide(left) + Wide(right));
    }
}

template <class T, class Wide = uint64_t>
void reduce_as(char *to, const char *from, size_t size, ncclRedOp_t reduction, int divisor) {
    auto *results = reinterpret_cast<T *>(to);
    auto *operands = reinterpret_cast<const T *>(from);
    for (size_t i = 0; i < size / sizeof(T); i++)
        results[i] = reduced<T, Wide>(results[i], operands[i], reduction, divisor);
}

struct DataType {
    const char *name;
    size_t size;
    void (*reduce)(char *, const char *, size_t, ncclRedOp_t, int);
};

const DataType &data_type(ncclDataType_t type) {
    static const DataType types[] = {
        {"ncclInt8", 1, reduce_as<int8_t>},
        {"ncclUint8", 1, reduce_as<uint8_t>},
        {"ncclInt32", 4, reduce_as<int32_t>},
        {"ncclUint32", 4, reduce_as<uint32_t>},
        {"ncclInt64", 8, reduce_as<int64_t>},
        {"ncclUint64", 8, reduce_as<uint64_t>},
        {nullptr, 0, nullptr},
        {"ncclFloat", 4, reduce_as<float, float>},
        {"ncclDouble", 8, reduce_as<double, double>},
    };
    if (type > ncclDouble || !types[type].name)
        stop_unsupported("half-precision types");
    return types[type];
}

} // namespace

size_t type_size(ncclDataType_t type) {
    return data_type(type).size;
}

void reduce_into(char *to, const char *from, size_t size, const Signature &signature, int divisor) {
    data_type(signature.type).reduce(to, from, size, signature.reduction, divisor);
}

std::string signature_title(const Signature &signature) {
    static const char *const calls[] = {"ncclCommInitRank", "ncclCommSplit",     "ncclAllReduce",
                                        "ncclReduce",       "ncclReduceScatter", "ncclBroadcast",
                                        "ncclAllGather",    "ncclGather",        "ncclScatter",
                                        "ncclAlltoAll",     "ncclSend",          "ncclRecv"};
    static const char *const reductions[] = {"ncclSum", "ncclProd", "ncclMax", "ncclMin",
                                             "ncclAvg"};
    Kind kind = signature.kind;
    std::string title = calls[static_cast<int>(kind)];
    if (kind <= Kind::split)
        return title;
    title += format(" of %zu %s", signature.count, data_type(signature.type).name);
    if (kind <= Kind::reduce_scatter)
        title += format(" by %s", reductions[signature.reduction]);
    if (signature.root >= 0)
        title += format(" %s %d",
                        kind == Kind::send      ? "to rank"
                        : kind == Kind::receive ? "from rank"
                                                : "with root",
                        signature.root);
    return title;
}

std::string ranks_title(Ranks ranks) {
    std::string title = ranks & (ranks - 1) ? "ranks" : "rank";
    for (const char *comma = ""; ranks; ranks &= ranks - 1, comma = ",")
        title += format("%s %d", comma, __builtin_ctzll(ranks));
    return title;
}

} // namespace pargrade_cuda
