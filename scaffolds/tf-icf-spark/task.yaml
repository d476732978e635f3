title: TF-ICF in Spark
topic: transformations in stages
language: spark
head: head.java
foot: foot.java
submit: TfIcf.java
starter: starter.java
starter_verdict: wrong_answer
timeout: 30s
forbid: [parallelize*, collectAsMap, countByKey, countByValue, toLocalIterator]
