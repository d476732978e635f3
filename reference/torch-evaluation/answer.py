def other_ranks():
    return range(1, dist.get_world_size())


def share_model(model):
    # One message for all parameters: a message costs more than its bytes do.
    weights = torch.nn.utils.parameters_to_vector(model.parameters()).detach()
    if dist.get_rank() == 0:
        for rank in other_ranks():
            dist.send(weights, dst=rank)
    else:
        dist.recv(weights, src=0)
        torch.nn.utils.vector_to_parameters(weights, model.parameters())


def deal_samples(features, labels, device):
    if dist.get_rank() == 0:
        ranks = dist.get_world_size()
        shards = list(zip(features.tensor_split(ranks), labels.tensor_split(ranks)))
        for rank in other_ranks():
            dist.send(torch.tensor([len(shards[rank][0])], device=device), dst=rank)
            for tensor in shards[rank]:
                dist.send(tensor, dst=rank)
        return shards[0]
    size = torch.zeros(1, dtype=torch.int64, device=device)
    dist.recv(size, src=0)
    features = torch.empty(size.item(), FEATURES, device=device)
    labels = torch.empty(size.item(), dtype=torch.int64, device=device)
    dist.recv(features, src=0)
    dist.recv(labels, src=0)
    return features, labels


def count_predictions(model, features, labels):
    model.eval()
    with torch.no_grad():
        cells = labels * CLASSES + model(features).argmax(dim=1)
    return torch.bincount(cells, minlength=CLASSES * CLASSES).reshape(CLASSES, CLASSES)


def collect_counts(matrix):
    # A tree: in each round, half of the ranks that are left pass their sums on.
    rank, ranks = dist.get_rank(), dist.get_world_size()
    part, distance = torch.empty_like(matrix), 1
    while distance < ranks and rank % (2 * distance) == 0:
        if rank + distance < ranks:
            dist.recv(part, src=rank + distance)
            matrix += part
        distance *= 2
    if rank != 0:
        dist.send(matrix, dst=rank - distance)
    return matrix
