title: Max-pooling by submatrix scattering
topic: derived datatypes, scatter and gather
language: c++
uses: [mpi]
head: head.cpp
foot: foot.cpp
submit: answer.cpp
starter: starter.cpp
starter_verdict: runtime_error
timeout: 10s
require: [MPI_Type_create_resized, MPI_Scatterv]
