title: Stencils in one, two and three dimensions
topic: tiles and halos in shared memory
language: cuda
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 20s
memory: 2GiB
require_kernel: true
