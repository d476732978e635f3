title: Imaging for a radio telescope, batch after batch
topic: MPI and CUDA against a deadline
language: cuda
uses: [mpi]
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 30s
memory: 2GiB
require: [MPI_Scatterv]
require_kernel: true
