#include "count_nccl.hpp"

#include "counting.hpp"

namespace pargrade_cuda {
namespace {

std::list<Operation> &unawaited_operations() {
    static auto *finished = new std::list<Operation>;
    return *finished;
}

} // namespace

void count_operation_issued(Operation &operation) {
    if (!is_counting())
        return;
    operation.issued = operation.cause = pargrade_count_now();
    const Signature &signature = operation.signature;
    bool to_itself = signature.kind >= Kind::send && signature.root == operation.comm->rank;
    if (signature.kind > Kind::split && operation.comm->ranks > 1 && !to_itself)
        pargrade_count_sent(bytes_taken(operation));
}

void count_operation_finished(const Operation &operation) {
    if (is_counting())
        unawaited_operations().push_back(operation);
}

void count_operations_awaited(const OperationTest &test) {
    if (!is_counting())
        return;
    unawaited_operations().remove_if([&](const Operation &operation) {
        if (!test(operation))
            return false;
        pargrade_count_wait();
        pargrade_count_resume(operation.cause);
        return true;
    });
}

} // namespace pargrade_cuda
