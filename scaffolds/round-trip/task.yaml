title: Round-trip times by ping-pong
topic: point-to-point messages, timing
language: c
uses: [mpi]
head: head.c
foot: foot.c
submit: answer.c
starter: starter.c
starter_verdict: rule_violation
timeout: 10s
synchronous_sends: true
