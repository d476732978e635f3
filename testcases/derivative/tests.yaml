# sin-100.txt is a closed form: the central difference of sin is cos(x) sin(dx) / dx.
- name: blocking
  ranks: [2, 3, 8]
  points: 3
  args: ["100", blocking, gather]
  require: [MPI_Send, MPI_Recv, MPI_Gatherv]
  forbid: [MPI_Isend, MPI_Irecv]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-100.dat, table: sin-100.txt, tolerance: 2e-6}

- name: nonblocking
  ranks: [2, 4]
  points: 2
  args: ["100", nonblocking, manual]
  require: [MPI_Isend, MPI_Irecv]
  forbid: [MPI_Send, MPI_Recv, MPI_Sendrecv, MPI_Gather*, MPI_Igather*, MPI_Reduce]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-100.dat, table: sin-100.txt, tolerance: 2e-6}

- name: one-rank
  points: 1
  args: ["100", blocking, manual]
  forbid: [MPI_Isend, MPI_Irecv, MPI_Gather*, MPI_Igather*, MPI_Reduce]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-100.dat, table: sin-100.txt, tolerance: 2e-6}

- name: random-blocking
  hidden: true
  ranks: [3, 4]
  points: 2
  args: ["5003", blocking, manual, "-"]
  generate: {program: generate.c, args: ["{seed}", "5003"]}
  require: [MPI_Send, MPI_Recv]
  forbid: [MPI_Isend, MPI_Irecv, MPI_Gather*, MPI_Igather*, MPI_Reduce]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-5003.dat, table: fn.txt, generated: true, tolerance: 2e-6}
    - regex: '^each rank differentiated its own block$'

- name: random-nonblocking
  hidden: true
  ranks: [3, 8]
  points: 3
  args: ["1009", nonblocking, gather, "-"]
  generate: {program: generate.c, args: ["{seed}", "1009"]}
  require: [MPI_Isend, MPI_Irecv, MPI_Gatherv]
  forbid: [MPI_Send, MPI_Recv, MPI_Sendrecv]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-1009.dat, table: fn.txt, generated: true, tolerance: 2e-6}
    - regex: '^each rank differentiated its own block$'

- name: one-point-blocks
  hidden: true
  ranks: 4
  points: 1
  args: ["5", nonblocking, manual, "-"]
  generate: {program: generate.c, args: ["{seed}", "5"]}
  require: [MPI_Isend, MPI_Irecv]
  forbid: [MPI_Send, MPI_Recv, MPI_Sendrecv, MPI_Gather*, MPI_Igather*, MPI_Reduce]
  expect:
    - not_regex: '^wrong halo: .*'
    - {file: fn-5.dat, table: fn.txt, generated: true, tolerance: 2e-6}
    - regex: '^each rank differentiated its own block$'
