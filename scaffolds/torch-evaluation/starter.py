# All four functions are called on every rank.


def share_model(model):
    """Only rank 0's model has the trained weights."""
    # Your code: give the other ranks' models the same.


def deal_samples(features, labels, device):
    """Rank 0 has the whole test set; the others get None, and do not know its size."""
    # Your code: return this rank's shard of each, on `device`.
    return features, labels


def count_predictions(model, features, labels):
    """Row i, column j counts this rank's samples of class i that the model takes for class j."""
    # Your code.
    device = next(model.parameters()).device
    return torch.zeros(CLASSES, CLASSES, dtype=torch.int64, device=device)


def collect_counts(matrix):
    # Your code: on rank 0, return the sum of all ranks' matrices.
    return matrix
