title: TF-ICF with a master and workers
topic: master and workers, non-blocking calls
language: c
uses: [mpi]
head: head.c
foot: foot.c
submit: answer.c
starter: starter.c
starter_verdict: wrong_answer
timeout: 10s
synchronous_sends: true
forbid: [MPI_Bcast, MPI_Allgather, MPI_Allgatherv, MPI_Allreduce, MPI_Alltoall, MPI_Alltoallv]
