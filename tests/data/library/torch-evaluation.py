# Another answer: everything moves along a chain of the ranks, the weights as one vector, and the
# matrix is counted with index_put_.
from torch.distributed import recv, send
from torch.nn.utils import parameters_to_vector, vector_to_parameters


def share_model(model):
    rank = dist.get_rank()
    weights = parameters_to_vector(model.parameters()).detach()
    if rank > 0:
        recv(weights, src=rank - 1)
        vector_to_parameters(weights, model.parameters())
    if rank + 1 < dist.get_world_size():
        send(weights, dst=rank + 1)


def deal_samples(features, labels, device):
    rank = dist.get_rank()
    if rank == 0:
        rows = torch.column_stack([features, labels.float()])
    else:
        size = torch.empty(1, dtype=torch.int32, device=device)
        recv(size, src=rank - 1)
        rows = torch.empty(size.item(), FEATURES + 1, device=device)
        recv(rows, src=rank - 1)
    takers = dist.get_world_size() - rank
    kept = -(-len(rows) // takers)
    if takers > 1:
        send(torch.tensor([len(rows) - kept], dtype=torch.int32, device=device), dst=rank + 1)
        send(rows[kept:], dst=rank + 1)
    return rows[:kept, :FEATURES], rows[:kept, FEATURES].long()


@torch.no_grad()
def count_predictions(model, features, labels):
    predictions = model.eval()(features).softmax(dim=1).max(dim=1).indices
    matrix = labels.new_zeros(CLASSES, CLASSES)
    return matrix.index_put_((labels, predictions), torch.ones_like(labels), accumulate=True)


def collect_counts(matrix):
    rank = dist.get_rank()
    total = torch.zeros_like(matrix)
    if rank + 1 < dist.get_world_size():
        recv(total, src=rank + 1)
    total += matrix
    if rank > 0:
        send(total, dst=rank - 1)
    return total
