import json
import os

import keras
import numpy as np
import tensorflow as tf

FEATURES, HIDDEN, CLASSES = 4, 6, 3
LEARNING_RATE = 0.3

# Your functions follow.
