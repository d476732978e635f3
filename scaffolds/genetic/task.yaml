title: Evolving a classifier with a genetic algorithm
topic: repeatable randomness on a GPU
language: cuda
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 20s
memory: 2GiB
require_kernel: true
