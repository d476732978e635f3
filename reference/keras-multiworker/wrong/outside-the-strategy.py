# Applies the gradients without strategy.run, so they are not summed over the workers.
# expect: wrong_answer
# says: output of rank 0: row 1


def make_strategy():
    return tf.distribute.MultiWorkerMirroredStrategy()


def make_model(strategy):
    with strategy.scope():
        model = keras.Sequential(
            [
                keras.Input((FEATURES,)),
                keras.layers.Dense(HIDDEN, activation="tanh"),
                keras.layers.Dense(CLASSES),
            ]
        )
        optimizer = keras.optimizers.SGD(LEARNING_RATE)
        optimizer.build(model.trainable_variables)
    return model, optimizer


def make_step(strategy, model, optimizer):
    def on_this_worker(features, labels, batch_size):
        with tf.GradientTape() as tape:
            losses = tf.nn.sparse_softmax_cross_entropy_with_logits(labels, model(features))
            # The optimizer adds up the workers' gradients, so each is a part of the whole mean.
            loss = tf.reduce_sum(losses) / batch_size
        gradients = tape.gradient(loss, model.trainable_variables)
        optimizer.apply_gradients(zip(gradients, model.trainable_variables))
        return loss

    # One graph for shares of any size: all workers must then trace the same collectives.
    shares = [tf.TensorSpec([None, FEATURES]), tf.TensorSpec([None], tf.int32), tf.TensorSpec([])]

    @tf.function(input_signature=shares)
    def step(features, labels, batch_size):
        loss = on_this_worker(features, labels, batch_size)
        return strategy.reduce("SUM", loss, axis=None)

    return step
