title: "Sand and mud in a basin: two coupled stencils"
topic: fusing coupled stencils
language: cuda
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 20s
memory: 2GiB
require_kernel: true
