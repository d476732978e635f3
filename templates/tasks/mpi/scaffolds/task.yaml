title: Sum of squares with MPI
language: c
uses: [mpi]
head: head.c # goes before the student's file
foot: foot.c # goes after it
submit: answer.c
starter: starter.c
starter_verdict: rule_violation # what `pargrade verify` expects of the untouched starter
timeout: 10s
require: [MPI_Reduce] # calls that must happen; `forbid` lists those that must not
