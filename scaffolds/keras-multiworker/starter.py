def make_strategy():
    # Your code: the strategy that joins the workers which TF_CONFIG lists.
    return tf.distribute.get_strategy()


def make_model(strategy):
    """Returns the model and its optimizer."""
    # Your code: make these two so that their variables are mirrored on every worker.
    model = keras.Sequential(
        [
            keras.Input((FEATURES,)),
            keras.layers.Dense(HIDDEN, activation="tanh"),
            keras.layers.Dense(CLASSES),
        ]
    )
    return model, keras.optimizers.SGD(LEARNING_RATE)


def make_step(strategy, model, optimizer):
    """Returns a function that trains on one batch, and returns the mean loss of all of it."""

    def step(features, labels, batch_size):
        # Your code. `features` and `labels` are this worker's share of `batch_size` samples.
        return 0.0

    return step
