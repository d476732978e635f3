title: Sum of squares
language: c++
head: head.cpp # goes before the student's file
foot: foot.cpp # goes after it
submit: answer.cpp
starter: starter.cpp
starter_verdict: wrong_answer # what `pargrade verify` expects of the untouched starter
timeout: 10s
