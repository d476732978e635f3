title: Sum of squares with CUDA
language: cuda
head: head.cu # goes before the student's file
foot: foot.cu # goes after it
submit: answer.cu
starter: starter.cu
starter_verdict: wrong_answer # what `pargrade verify` expects of the untouched starter
timeout: 10s
memory: 2GiB
