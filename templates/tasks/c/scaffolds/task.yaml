title: Sum of squares
language: c
head: head.c # goes before the student's file
foot: foot.c # goes after it
submit: answer.c
starter: starter.c
starter_verdict: wrong_answer # what `pargrade verify` expects of the untouched starter
timeout: 10s
