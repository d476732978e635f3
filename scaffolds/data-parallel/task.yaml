title: Data-parallel training with an NCCL all-reduce
topic: all-reduce of gradients
language: cuda
uses: [mpi, nccl]
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 30s
memory: 4GiB # on a real GPU, every rank loads the driver and NCCL
require: [ncclAllReduce]
require_kernel: true
forbid: [MPI_Allreduce, MPI_Reduce, MPI_Allgather, MPI_Allgatherv, MPI_Gather, MPI_Gatherv]
