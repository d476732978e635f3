title: Training a Keras model on several workers
topic: data-parallel training
language: tensorflow
head: head.py
foot: foot.py
submit: answer.py
starter: starter.py
starter_verdict: rule_violation
timeout: 30s
require: [MultiWorkerMirroredStrategy]
forbid: [model.fit]
