import os

import torch
import torch.distributed as dist

FEATURES, HIDDEN, CLASSES = 8, 12, 4

# Your functions follow.
