// Wrong uses of NCCL over three devices of one process.
#include "cases.h"

#include <nccl.h>

int main(int, char **argv) {
    ncclComm_t comms[3];
    float *values[3], host[8];
    ncclCommInitAll(comms, 3, NULL);
    for (int r = 0; r < 3; r++)
        cudaSetDevice(r), values[r] = zeros<float>(8);
    ncclGroupStart();
    for (int r = 0; r < 3; r++) {
        CASE(absent) if (r < 2)
            ncclAllReduce(values[r], values[r], 8, ncclFloat, ncclSum, comms[r], 0); // absent, deadlock: ranks 0, 1 arrived; rank 2 did not
        CASE(counts)
            ncclAllReduce(values[r], values[r], 8 - r, ncclFloat, ncclSum, comms[r], 0); // counts, deadlock: calls ncclAllReduce of 7 ncclFloat by ncclSum
        CASE(only_sends)
            ncclSend(values[r], 8, ncclFloat, (r + 1) % 3, comms[r], 0); // only_sends, deadlock: rank 1 waits in ncclSend of 8 ncclFloat to rank 2
        CASE(bytes)
            ncclBcast(values[r], sizeof host, ncclFloat, 0, comms[r], 0); // bytes: out of bounds: ncclBcast's send buffer of 128 bytes
        CASE(host_buffer)
            ncclBcast(host, 8, ncclFloat, 0, comms[r], 0); // host_buffer: host pointer
        CASE(one_buffer)
            ncclBcast(values[0], 8, ncclFloat, 0, comms[r], 0); // one_buffer: is on device 0, and the communicator on 1
        CASE(no_root)
            ncclBcast(values[r], 8, ncclFloat, 3, comms[r], 0); // no_root, warning: there is no rank 3 among 3
        CASE(halves)
            ncclBcast(values[r], 8, ncclHalf, 0, comms[r], 0); // halves, unsupported: half-precision types
    }
    CASE(sizes) {
        ncclSend(values[0], 8, ncclFloat, 1, comms[0], 0);
        ncclRecv(values[1], 4, ncclFloat, 0, comms[1], 0); // sizes: expects 16 bytes, but rank 0 sends 32
    }
    CASE(other_stream) {
        cudaStream_t compute, talk;
        cudaStreamCreate(&compute), cudaStreamCreate(&talk);
        cudaMemsetAsync(values[2], 1, sizeof host, compute); // other_stream, other
        ncclSend(values[2], 8, ncclFloat, 1, comms[2], talk); // other_stream: ncclSend reads an allocation of 32 bytes
    }
    ncclGroupEnd();
    for (int r = 0; r < 3; r++)
        cudaSetDevice(r), cudaDeviceSynchronize();
}
