

def _read_data():
    """data.txt: the sizes, the first weights in Keras's order, then a label and features a line."""
    with open("data.txt") as file:
        samples, batch_size, epochs = map(int, file.readline().split())
        shapes = [(FEATURES, HIDDEN), (HIDDEN,), (HIDDEN, CLASSES), (CLASSES,)]
        weights = [np.array(file.readline().split(), "float32").reshape(shape) for shape in shapes]
        rows = np.loadtxt(file, dtype="float32")
    return weights, [rows[at : at + batch_size] for at in range(0, samples, batch_size)], epochs


def _train():
    strategy = make_strategy()
    config = json.loads(os.environ["TF_CONFIG"])
    worker, workers = config["task"]["index"], len(config["cluster"]["worker"])
    weights, batches, epochs = _read_data()
    model, optimizer = make_model(strategy)
    model.set_weights(weights)
    step = make_step(strategy, model, optimizer)

    for epoch in range(1, epochs + 1):
        losses = []
        for batch in batches:
            share = np.array_split(batch, workers)[worker]
            features, labels = tf.constant(share[:, 1:]), tf.constant(share[:, 0].astype("int32"))
            losses.append(float(step(features, labels, tf.constant(float(len(batch))))))
        print(f"epoch {epoch} loss {np.average(losses, weights=list(map(len, batches))):.6f}")
    print("output biases", *(f"{bias:.6f}" for bias in model.get_weights()[-1]))
    # Worker 0 coordinates the others, so it must not leave before they are done.
    float(strategy.reduce("SUM", strategy.run(lambda: tf.constant(1.0)), axis=None))


if __name__ == "__main__":
    _train()
