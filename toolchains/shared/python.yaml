sources: [.py]
install: apt install python3
locate: [bash, "{share}/toolchains/locate/python.sh"]
compiler: [python3, -I, -S, "{lent}/python-check/check.py"]
run: [python3, "{lent}/python/start.py", "{program}/{main}"]
empty_program: pass
environment:
  PYTHONUTF8: "1"
  PYTHONDONTWRITEBYTECODE: "1"
  # Sets of strings are then in the same order in every run, and in every worker.
  PYTHONHASHSEED: "0"
rank_environment:
  OMP_NUM_THREADS: "{threads}"
  CUDA_VISIBLE_DEVICES: "{gpu_uuids}"
allowance: {time: 1s, memory: 32MiB}
lost_peer: [ConnectionResetError, ConnectionRefusedError, BrokenPipeError]
out_of_memory: [MemoryError]
parts:
  python-check:
    for: build
    sources: [python]
    steps: [[cp, python/check.py, out/]]
  python:
    sources: [python]
    steps: [[cp, python/start.py, out/]]
when:
  gpu:
    environment:
      LD_LIBRARY_PATH: "{cuda_library_path}"
    rank_environment:
      # A sandbox has no other network.
      NCCL_SOCKET_IFNAME: lo
      NCCL_IB_DISABLE: "1"
    allowance: {time: 10s, memory: 1GiB, processes: 32}
    parts:
      gpu:
        sources: [python]
        steps: [[cp, python/gpu_check.py, out/gpu-check]]
  shared-gpu:
    rank_environment:
      # NCCL refuses two ranks on one card unless they seem to be on different hosts.
      NCCL_HOSTID: "rank-{rank}"
