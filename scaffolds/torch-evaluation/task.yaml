title: Testing a PyTorch model on several ranks
topic: sharded testing, send and receive
language: pytorch
head: head.py
foot: foot.py
submit: answer.py
starter: starter.py
starter_verdict: rule_violation
timeout: 30s
require: [send, recv]
# With the module, because tensors have a gather, a scatter and a broadcast of their own.
forbid: [all_reduce, all_gather*, all_to_all*, reduce_scatter*, dist*.broadcast*, dist*.scatter*,
         dist*.gather*, dist*.reduce]
