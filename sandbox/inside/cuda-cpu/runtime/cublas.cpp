// Each call copies its operands to the host and its result back, so the copies check and order it.
// The arithmetic is in double.
#include "../include/cublas_v2.h"
#include "counting.hpp"
#include "later.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

struct cublasContext {
    cudaStream_t stream;
    bool scalars_on_device;
};

namespace pargrade_cuda {
namespace {

using Numbers = std::vector<double>; // a matrix by columns, without gaps

// A matrix as the program stores it. A vector is one row, whose step is `lead`.
struct Operand {
    const void *start;
    size_t element_size;
    int rows, columns, lead;
    bool transposed;

    bool is_valid() const {
        return rows >= 0 && columns >= 0 && lead >= std::max(rows, 1);
    }
    size_t count() const {
        return static_cast<size_t>(rows) * columns;
    }
    // Where element i of the stored matrix is in the one that is meant.
    size_t place(size_t i) const {
        return transposed ? i % rows * columns + i / rows : i;
    }
};

// `rows` and `columns` are those after the operation.
template <class T>
Operand matrix(const T *start, int rows, int columns, int lead,
               cublasOperation_t operation = CUBLAS_OP_N) {
    return operation == CUBLAS_OP_N ? Operand{start, sizeof(T), rows, columns, lead, false}
                                    : Operand{start, sizeof(T), columns, rows, lead, true};
}

template <class T> Operand strided(const T *start, int count, int step) {
    if (step <= 0)
        stop_unsupported("cuBLAS with a step that is not positive");
    return matrix(start, 1, std::max(count, 0), step);
}

void require_copied(cudaError_t error) {
    if (error)
        stop_on_finding({"cuBLAS is given a buffer that is too short, freed, or not device memory",
                         frames_from(CALLER)});
}

template <class T> Numbers load_as(const Operand &from, cudaStream_t stream) {
    std::vector<T> stored(from.count());
    size_t column = from.rows * sizeof(T);
    require_copied(cudaMemcpy2DAsync(stored.data(), column, from.start, from.lead * sizeof(T),
                                     column, from.columns, cudaMemcpyDeviceToHost, stream));
    count_library_work(8 * stored.size());
    Numbers numbers(stored.size());
    for (size_t i = 0; i < stored.size(); i++)
        numbers[from.place(i)] = stored[i];
    return numbers;
}

Numbers load_operand(const Operand &from, cudaStream_t stream) {
    return from.element_size == sizeof(float) ? load_as<float>(from, stream)
                                              : load_as<double>(from, stream);
}

template <class T> void store_as(const Operand &to, const Numbers &numbers, cudaStream_t stream) {
    std::vector<T> stored(numbers.begin(), numbers.end());
    size_t column = to.rows * sizeof(T);
    require_copied(cudaMemcpy2DAsync(const_cast<void *>(to.start), to.lead * sizeof(T),
                                     stored.data(), column, column, to.columns,
                                     cudaMemcpyHostToDevice, stream));
}

// A factor on the host is read at once, and one on the device when the work is done.
struct Factor {
    double value;
    Operand on_device;

    double read(cudaStream_t stream) const {
        return on_device.start ? load_operand(on_device, stream)[0] : value;
    }
};

constexpr Factor no_factor = {0, {}}, unit_factor = {1, {}};

template <class T> Factor factor(cublasHandle_t handle, const T *value) {
    return handle && handle->scalars_on_device ? Factor{0, strided(value, 1, 1)}
                                               : Factor{*value, {}};
}

// out = alpha left right + beta more. Without an inner size there is no right.
struct Update {
    Operand out;
    Factor alpha;
    Operand left, right;
    int inner; // -1 for none
    Factor beta;
    Operand more;
};

Numbers multiply(const Numbers &left, const Numbers &right, size_t inner) {
    size_t rows = left.size() / inner, columns = right.size() / inner;
    count_library_work(8 * rows * columns * inner);
    Numbers product(rows * columns);
    for (size_t j = 0; j < columns; j++)
        for (size_t k = 0; k < inner; k++) {
            const double *from = &left[k * rows], weight = right[j * inner + k];
            double *to = &product[j * rows];
            for (size_t i = 0; i < rows; i++)
                to[i] += from[i] * weight;
        }
    return product;
}

// An operand whose factor is 0 is not read.
cudaError_t apply_update(const Update &update, cudaStream_t stream) {
    double alpha = update.alpha.read(stream), beta = update.beta.read(stream);
    Numbers first(update.out.count()), second(first.size());
    if (alpha != 0 && update.inner)
        first = load_operand(update.left, stream);
    if (alpha != 0 && update.inner > 0)
        first = multiply(first, load_operand(update.right, stream), update.inner);
    if (beta != 0)
        second = load_operand(update.more, stream);
    for (size_t i = 0; i < first.size(); i++)
        first[i] = alpha * first[i] + beta * second[i];
    (update.out.element_size == sizeof(float) ? store_as<float> : store_as<double>)(update.out,
                                                                                    first, stream);
    return cudaSuccess;
}

cudaError_t issue_step(cudaStream_t stream, const Step &step) {
    CAPTURE(step(stream));
    return step(stream);
}

cublasStatus_t issue_update(cublasHandle_t handle, const Update &update) {
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!update.out.is_valid() || !update.left.is_valid() || !update.more.is_valid() ||
        (update.inner >= 0 && !update.right.is_valid())) {
        report_warning({"a call of cuBLAS failed: a size is negative, or a leading dimension is "
                        "less than the number of rows",
                        frames_from(CALLER)});
        return CUBLAS_STATUS_INVALID_VALUE;
    }
    if (update.out.count())
        issue_step(handle->stream,
                   [=](cudaStream_t stream) { return apply_update(update, stream); });
    return CUBLAS_STATUS_SUCCESS;
}

using Summary = std::function<double(cudaStream_t)>;

template <class T> cublasStatus_t summarize(cublasHandle_t handle, T *out, const Summary &summary) {
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (handle->scalars_on_device) {
        issue_step(handle->stream, [=](cudaStream_t stream) {
            store_as<T>(strided(out, 1, 1), {summary(stream)}, stream);
            return cudaSuccess;
        });
    } else {
        require_not_capturing(handle->stream);
        auto result = static_cast<T>(summary(handle->stream));
        cudaMemcpyAsync(out, &result, sizeof result, cudaMemcpyHostToHost, handle->stream);
    }
    return CUBLAS_STATUS_SUCCESS;
}

template <class T>
cublasStatus_t blas_axpy(cublasHandle_t h, int n, const T *alpha, const T *x, int dx, T *y,
                         int dy) {
    return issue_update(h, {strided(y, n, dy),
                            factor(h, alpha),
                            strided(x, n, dx),
                            {},
                            -1,
                            unit_factor,
                            strided(y, n, dy)});
}

template <class T>
cublasStatus_t blas_scale(cublasHandle_t h, int n, const T *alpha, T *x, int dx) {
    Operand all = strided(x, n, dx);
    return issue_update(h, {all, factor(h, alpha), all, {}, -1, no_factor, all});
}

template <class T>
cublasStatus_t blas_copy(cublasHandle_t h, int n, const T *x, int dx, T *y, int dy) {
    return issue_update(
        h,
        {strided(y, n, dy), unit_factor, strided(x, n, dx), {}, -1, no_factor, strided(y, n, dy)});
}

template <class T>
cublasStatus_t blas_dot(cublasHandle_t h, int n, const T *x, int dx, const T *y, int dy, T *out) {
    return summarize(h, out, [=](cudaStream_t stream) {
        return n <= 0 ? 0
                      : multiply(load_operand(strided(x, n, dx), stream),
                                 load_operand(strided(y, n, dy), stream), n)[0];
    });
}

template <class T>
cublasStatus_t blas_norm(cublasHandle_t h, int n, const T *x, int dx, T *out, int power) {
    return summarize(h, out, [=](cudaStream_t stream) {
        double sum = 0;
        for (double value : load_operand(strided(x, n, dx), stream))
            sum += power == 2 ? value * value : std::fabs(value);
        return power == 2 ? std::sqrt(sum) : sum;
    });
}

// The place, counted from 1, of the greatest magnitude times `sign`.
template <class T>
cublasStatus_t blas_extreme(cublasHandle_t h, int n, const T *x, int dx, int *out, double sign) {
    return summarize(h, out, [=](cudaStream_t stream) {
        Numbers all = load_operand(strided(x, n, dx), stream);
        auto found = std::max_element(all.begin(), all.end(), [=](double left, double right) {
            return sign * std::fabs(left) < sign * std::fabs(right);
        });
        return static_cast<double>(found - all.begin() + !all.empty());
    });
}

template <class T>
cublasStatus_t blas_gemv(cublasHandle_t h, cublasOperation_t op, int m, int n, const T *alpha,
                         const T *a, int lda, const T *x, int dx, const T *beta, T *y, int dy) {
    if (op != CUBLAS_OP_N)
        std::swap(m, n);
    return issue_update(h, {strided(y, m, dy), factor(h, alpha), matrix(a, m, n, lda, op),
                            strided(x, n, dx), n, factor(h, beta), strided(y, m, dy)});
}

template <class T>
cublasStatus_t blas_ger(cublasHandle_t h, int m, int n, const T *alpha, const T *x, int dx,
                        const T *y, int dy, T *a, int lda) {
    return issue_update(h, {matrix(a, m, n, lda), factor(h, alpha), strided(x, m, dx),
                            strided(y, n, dy), 1, unit_factor, matrix(a, m, n, lda)});
}

template <class T>
cublasStatus_t blas_geam(cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m,
                         int n, const T *alpha, const T *a, int lda, const T *beta, const T *b,
                         int ldb, T *c, int ldc) {
    return issue_update(h, {matrix(c, m, n, ldc),
                            factor(h, alpha),
                            matrix(a, m, n, lda, opa),
                            {},
                            -1,
                            factor(h, beta),
                            matrix(b, m, n, ldb, opb)});
}

template <class T>
cublasStatus_t blas_gemm(cublasHandle_t h, cublasOperation_t opa, cublasOperation_t opb, int m,
                         int n, int k, const T *alpha, const T *a, int lda, long long da,
                         const T *b, int ldb, long long db, const T *beta, T *c, int ldc,
                         long long dc, int count) {
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;
    for (int i = 0; i < count && !status; i++) {
        Operand out = matrix(c + i * dc, m, n, ldc);
        status = issue_update(h, {out, factor(h, alpha), matrix(a + i * da, m, k, lda, opa),
                                  matrix(b + i * db, k, n, ldb, opb), k, factor(h, beta), out});
    }
    return status;
}

cublasStatus_t copy_matrix(int rows, int columns, size_t size, const void *from, int from_lead,
                           void *to, int to_lead, cudaMemcpyKind kind) {
    if (rows < 0 || columns < 0 || from_lead <= 0 || to_lead <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    return cudaMemcpy2D(to, to_lead * size, from, from_lead * size, rows * size, columns, kind)
               ? CUBLAS_STATUS_MAPPING_ERROR
               : CUBLAS_STATUS_SUCCESS;
}

template <class Change> cublasStatus_t change_handle(cublasHandle_t handle, Change change) {
    if (handle)
        change();
    return handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
}

} // namespace
} // namespace pargrade_cuda

using namespace pargrade_cuda;

#define CUBLAS_DEFINE(name, work, parameters, arguments)                                           \
    cublasStatus_t name parameters {                                                               \
        LIBRARY_CALL;                                                                              \
        return work arguments;                                                                     \
    }
PARGRADE_CUBLAS_CALLS(CUBLAS_DEFINE, S, s, float)
PARGRADE_CUBLAS_CALLS(CUBLAS_DEFINE, D, d, double)

CUBLAS_DEFINE(cublasDestroy, change_handle, (cublasHandle_t h), (h, [=] { delete h; }))
CUBLAS_DEFINE(cublasSetStream, change_handle, (cublasHandle_t h, cudaStream_t stream),
              (h, [=] { h->stream = stream; }))
CUBLAS_DEFINE(cublasSetPointerMode, change_handle, (cublasHandle_t h, cublasPointerMode_t mode),
              (h, [=] { h->scalars_on_device = mode == CUBLAS_POINTER_MODE_DEVICE; }))
CUBLAS_DEFINE(cublasSetMathMode, change_handle, (cublasHandle_t h, cublasMath_t), (h, [] {}))
CUBLAS_DEFINE(cublasSetVector, copy_matrix,
              (int n, int size, const void *from, int from_step, void *to, int to_step),
              (1, n, size, from, from_step, to, to_step, cudaMemcpyHostToDevice))
CUBLAS_DEFINE(cublasGetVector, copy_matrix,
              (int n, int size, const void *from, int from_step, void *to, int to_step),
              (1, n, size, from, from_step, to, to_step, cudaMemcpyDeviceToHost))
CUBLAS_DEFINE(cublasSetMatrix, copy_matrix,
              (int rows, int columns, int size, const void *from, int from_lead, void *to,
               int to_lead),
              (rows, columns, size, from, from_lead, to, to_lead, cudaMemcpyHostToDevice))
CUBLAS_DEFINE(cublasGetMatrix, copy_matrix,
              (int rows, int columns, int size, const void *from, int from_lead, void *to,
               int to_lead),
              (rows, columns, size, from, from_lead, to, to_lead, cudaMemcpyDeviceToHost))

cublasStatus_t cublasCreate(cublasHandle_t *out) {
    LIBRARY_CALL;
    *out = new cublasContext();
    return CUBLAS_STATUS_SUCCESS;
}

const char *cublasGetStatusString(cublasStatus_t status) {
#define STATUS_TEXT(name, number, text) status == (name) ? (text):
    return PARGRADE_CUBLAS_STATUSES(STATUS_TEXT) "<unknown>";
}
