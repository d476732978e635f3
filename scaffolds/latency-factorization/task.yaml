title: Predicting round-trip times by matrix factorization
topic: scatter, all-reduce, iteration
language: c
uses: [mpi]
head: head.c
foot: foot.c
submit: answer.c
starter: starter.c
starter_verdict: wrong_answer
kit_checkers: [check.c]
timeout: 10s
synchronous_sends: true
