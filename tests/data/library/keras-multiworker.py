# Another answer: ring collectives, a functional model, a loss written out, and an eager step
# that sums the loss inside the replica.
def make_strategy():
    collectives = tf.distribute.experimental
    options = collectives.CommunicationOptions(
        implementation=collectives.CommunicationImplementation.RING
    )
    return tf.distribute.MultiWorkerMirroredStrategy(communication_options=options)


def make_model(strategy):
    with strategy.scope():
        features = keras.Input((FEATURES,))
        hidden = keras.ops.tanh(keras.layers.Dense(HIDDEN)(features))
        model = keras.Model(features, keras.layers.Dense(CLASSES)(hidden))
        return model, keras.optimizers.SGD(LEARNING_RATE)


def make_step(strategy, model, optimizer):
    def replica_step(features, labels, batch_size):
        with tf.GradientTape() as tape:
            likelihoods = tf.nn.log_softmax(model(features)) * tf.one_hot(labels, CLASSES)
            loss = -tf.reduce_sum(likelihoods) / batch_size
        weights = model.trainable_variables
        optimizer.apply_gradients(zip(tape.gradient(loss, weights), weights))
        return tf.distribute.get_replica_context().all_reduce("SUM", loss)

    def step(features, labels, batch_size):
        loss = strategy.run(replica_step, args=(features, labels, batch_size))
        return strategy.experimental_local_results(loss)[0]

    return step
