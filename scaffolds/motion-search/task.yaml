title: Motion estimation for video, coarse to fine
topic: block matching, coarse to fine
language: cuda
head: head.cu
foot: foot.cu
submit: answer.cu
starter: starter.cu
starter_verdict: rule_violation
timeout: 20s
memory: 2GiB
require_kernel: true
