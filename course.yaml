# The bundled task library; docs/tasks.md describes it.
gpus:
  share: true # NCCL ranks may share a card, so that a machine with one GPU runs data-parallel
