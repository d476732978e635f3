title: A derivative with halo exchange
topic: halo exchange
language: c
uses: [mpi]
head: head.c
foot: foot.c
submit: answer.c
starter: starter.c
starter_verdict: rule_violation
timeout: 10s
synchronous_sends: true
forbid: [MPI_Bcast, MPI_Scatter, MPI_Scatterv, MPI_Allgather, MPI_Allgatherv, MPI_Alltoall,
         MPI_Alltoallv]
