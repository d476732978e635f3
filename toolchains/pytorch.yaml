extends: shared/python
install: pargrade-frameworks pytorch
locate: [bash, "{share}/toolchains/locate/python.sh", pytorch, torch]
prefers_gpus: true
# This is torchrun, from the Python that was found.
launcher: [python3, -m, torch.distributed.run, --standalone, --local-addr=127.0.0.1,
           "--nproc-per-node={ranks}", --max-restarts=0, --no-python, --]
rank_variable: RANK
environment:
  # Without it torchrun prints a notice. Ranks get their own.
  OMP_NUM_THREADS: "1"
rank_environment:
  GLOO_SOCKET_IFNAME: lo
allowance: {time: 30s, memory: 512MiB, processes: 64}
lost_peer: [Connection closed by peer, Connection reset by peer, Broken pipe, ncclRemoteError,
            remote process exited, DistNetworkError]
out_of_memory: ["can't allocate memory"]
empty_program: |
  import os, torch, torch.distributed as dist
  cards = torch.cuda.device_count() if os.environ["CUDA_VISIBLE_DEVICES"] else None
  if cards is not None:
      torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % cards)
  dist.init_process_group("nccl" if cards else "gloo")
  total = torch.ones(1, device="cuda" if cards else "cpu")
  dist.all_reduce(total)
  assert total.item() == dist.get_world_size()
  dist.destroy_process_group()
when:
  gpu:
    locate: [bash, "{share}/toolchains/locate/python.sh", pytorch, torch, --gpu]
    install: put a python3 that has it on PATH
    allowance: {time: 60s, memory: 4GiB, processes: 128}
