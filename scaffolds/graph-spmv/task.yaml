title: Four graph algorithms from one sparse matrix-vector product
topic: a generic sparse matrix-vector product
language: cuda
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 20s
memory: 2GiB
require_kernel: true
