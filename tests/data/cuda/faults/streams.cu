// Work that is not waited for, by another stream or by the host.
#include "cases.h"

__global__ void produce(int *values) {
    // no_event, other
    // early_event, other
    // copied_early, other
    // non_blocking, other
    // wrong_stream, other
    // wrong_event, other
    values[threadIdx.x] = 7; // overwritten: which cudaMemcpyAsync read in another stream
}

__global__ void consume(int *to, const int *from) {
    // no_event: which produce wrote in another stream
    // early_event: which produce wrote in another stream
    // still_arriving: which cudaMemcpyAsync wrote in another stream
    // cleared_early, other
    // changed_under_kernel, other
    to[threadIdx.x] = from[threadIdx.x];
}

int main(int, char **argv) {
    int *values = zeros<int>(32), *more = zeros<int>(32), *managed, *pinned, plain[32];
    cudaStream_t first, second, apart;
    cudaEvent_t start, end;
    float milliseconds;
    cudaMallocManaged(&managed, sizeof plain);
    cudaMallocHost(&pinned, sizeof plain);
    for (int i = 0; i < 32; i++)
        managed[i] = pinned[i] = 1;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);
    cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    cudaEventRecord(start, first);
    CASE(no_event) {
        produce<<<1, 32, 0, first>>>(values);
        consume<<<1, 32, 0, second>>>(more, values);
    }
    CASE(early_event) {
        produce<<<1, 32, 0, first>>>(values);
        cudaStreamWaitEvent(second, start);
        consume<<<1, 32, 0, second>>>(more, values);
    }
    CASE(still_arriving) {
        cudaMemcpyAsync(values, pinned, 128, cudaMemcpyDefault, first); // still_arriving, other
        consume<<<1, 32, 0, second>>>(more, values);
    }
    CASE(overwritten) {
        cudaMemcpyAsync(pinned, values, 128, cudaMemcpyDefault, first); // overwritten, other
        produce<<<1, 32, 0, second>>>(values);
    }
    CASE(copied_early) {
        produce<<<1, 32, 0, first>>>(values);
        cudaMemcpyAsync(pinned, values, 128, cudaMemcpyDefault, second); // copied_early: cudaMemcpyAsync reads an allocation of 128 bytes
    }
    CASE(cleared_early) {
        consume<<<1, 32, 0, first>>>(more, values);
        cudaMemsetAsync(values, 1, 128, second); // cleared_early: which consume read in another stream
    }
    CASE(two_copies) {
        cudaMemcpyAsync(values, pinned, 128, cudaMemcpyDefault, first); // two_copies, other
        cudaMemcpyAsync(more, values + 31, 4, cudaMemcpyDefault, second); // two_copies: which cudaMemcpyAsync wrote
    }
    CASE(non_blocking) {
        produce<<<1, 32, 0, apart>>>(values);
        cudaMemcpy(plain, values, 128, cudaMemcpyDeviceToHost); // non_blocking: which produce wrote in another stream
    }
    CASE(wrong_stream) {
        produce<<<1, 32, 0, first>>>(managed);
        cudaStreamSynchronize(second);
        printf("%d\n", managed[3]); // wrong_stream: missing synchronization: the host reads
    }
    CASE(wrong_event) {
        produce<<<1, 32, 0, first>>>(managed);
        cudaEventRecord(end, first);
        cudaEventSynchronize(start);
        printf("%d\n", managed[3]); // wrong_event: missing synchronization: the host reads
    }
    CASE(source_reused) {
        cudaMemcpyAsync(values, pinned + 16, 64, cudaMemcpyDefault, first); // source_reused, other
        pinned[15] = 2;
        pinned[16] = 2; // source_reused: missing synchronization: the host writes
    }
    CASE(changed_under_kernel) {
        consume<<<1, 32>>>(more, managed);
        managed[3] = 2; // changed_under_kernel: missing synchronization: the host writes
    }
    CASE(timed_early) {
        produce<<<1, 32, 0, first>>>(values);
        cudaEventRecord(end, first);
        cudaEventElapsedTime(&milliseconds, start, end); // timed_early, warning: has not waited for the event
    }
}
