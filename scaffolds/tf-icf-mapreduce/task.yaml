title: TF-ICF in MapReduce
topic: chained MapReduce jobs
language: hadoop
head: head.java
foot: foot.java
submit: TfIcf.java
starter: starter.java
starter_verdict: wrong_answer
timeout: 30s
