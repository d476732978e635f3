title: A histogram and its prefix sum, across threads and ranks
topic: data races, reduction, scan
language: c
uses: [mpi, openmp]
head: head.c
foot: foot.c
supplied: [board.h]
submit: answer.c
starter: starter.c
starter_verdict: wrong_answer
timeout: 10s
synchronous_sends: true
