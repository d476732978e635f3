

def _choose_device():
    if not torch.cuda.is_available():
        return torch.device("cpu")
    torch.cuda.set_device(int(os.environ["LOCAL_RANK"]) % torch.cuda.device_count())
    return torch.device("cuda", torch.cuda.current_device())


def _read_rows(path):
    with open(path) as file:
        return [torch.tensor([float(cell) for cell in line.split()]) for line in file]


def _make_model(rank, weights):
    model = torch.nn.Sequential(
        torch.nn.Linear(FEATURES, HIDDEN),
        torch.nn.ReLU(),
        torch.nn.Dropout(0.5),
        torch.nn.Linear(HIDDEN, CLASSES),
    )
    if rank == 0:
        torch.nn.utils.vector_to_parameters(weights.clone(), model.parameters())
    return model


def _check_shard(rank, ranks, samples, features, labels):
    size, extra = divmod(len(samples), ranks)
    first = rank * size + min(rank, extra)
    wanted = samples[first : first + size + (rank < extra)]
    if features is None or len(features) != len(wanted):
        count = 0 if features is None else len(features)
        print(f"wrong shard: rank {rank} has {count} samples, not {len(wanted)}")
    elif features.tolist() != wanted[:, 1:].tolist() or labels.tolist() != wanted[:, 0].tolist():
        print(f"wrong shard: rank {rank} does not have the samples from number {first} on")


def _evaluate():
    device = _choose_device()
    dist.init_process_group("nccl" if device.type == "cuda" else "gloo")
    rank, ranks = dist.get_rank(), dist.get_world_size()
    torch.manual_seed(rank)
    weights, samples = torch.cat(_read_rows("model.txt")), torch.stack(_read_rows("samples.txt"))

    model = _make_model(rank, weights).to(device)
    share_model(model)
    if not torch.equal(torch.nn.utils.parameters_to_vector(model.parameters()).cpu(), weights):
        print(f"wrong model: rank {rank} does not have the weights of rank 0")

    features = samples[:, 1:].contiguous().to(device) if rank == 0 else None
    labels = samples[:, 0].long().to(device) if rank == 0 else None
    features, labels = deal_samples(features, labels, device)
    _check_shard(rank, ranks, samples, features, labels)

    matrix = collect_counts(count_predictions(model, features, labels))
    if rank == 0:
        for label, row in enumerate(matrix.tolist()):
            print(f"class {label}:", *row)
        print(f"accuracy {matrix.diagonal().sum().item() / len(samples):.4f}")
    dist.barrier()
    dist.destroy_process_group()


if __name__ == "__main__":
    _evaluate()
