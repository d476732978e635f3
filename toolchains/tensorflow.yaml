extends: shared/python
install: pargrade-frameworks tensorflow
locate: [bash, "{share}/toolchains/locate/python.sh", tensorflow, tensorflow]
launcher: ["{lent}/bin/pargrade-workers", "{ranks}"]
rank_variable: PARGRADE_WORKER
rank_environment:
  TF_CONFIG: '{"cluster": {"worker": {addresses_json}}, "task": {"type": "worker", "index": {rank}}}'
  RANK: "{rank}"
  WORLD_SIZE: "{ranks}"
  TF_NUM_INTRAOP_THREADS: "{threads}"
  TF_CPP_MIN_LOG_LEVEL: "2"
  KERAS_HOME: "{root}/probe/keras-{rank}"
# TensorFlow and gRPC start several pools with a thread for each core of the machine.
allowance: {time: 30s, memory: 512MiB, processes: 1024}
lost_peer: [UnavailableError, Connection reset by peer, Socket closed]
out_of_memory: [ResourceExhaustedError]
empty_program: |
  import tensorflow as tf
  strategy = tf.distribute.MultiWorkerMirroredStrategy()
  strategy.reduce("SUM", strategy.run(lambda: tf.constant(1.0)), axis=None)
when:
  gpu:
    locate: [bash, "{share}/toolchains/locate/python.sh", tensorflow, tensorflow, --gpu]
    rank_environment: {TF_FORCE_GPU_ALLOW_GROWTH: "true"}
    allowance: {time: 60s, memory: 4GiB, processes: 1024}
