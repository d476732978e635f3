title: Evaluating a classifier on several GPUs, with NCCL send and receive
topic: NCCL send and receive
language: cuda
uses: [mpi, nccl]
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 30s
memory: 4GiB # on a real GPU, every rank loads the driver and NCCL
require: [ncclSend, ncclRecv]
require_kernel: true
forbid: [ncclAllReduce, ncclReduce, ncclAllGather, ncclReduceScatter, MPI_Allreduce, MPI_Reduce,
         MPI_Allgather, MPI_Allgatherv, MPI_Gather, MPI_Gatherv, MPI_Send, MPI_Isend, MPI_Sendrecv]
