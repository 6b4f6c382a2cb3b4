"""The paper's three networks (sections 3.1.4 and 3.1.5), in Keras on JAX."""

import gc
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit

from ndtcore.arrays import Array
from ndtcore.errors import InputError
from ndtcore.resonance.examples import Candidates, Examples, flat

# Both are read on import. With more threads than one, sums would depend on their number.
os.environ.update(KERAS_BACKEND="jax", PJRT_NPROC="1")
import jax
import keras
from keras import layers, ops

PATIENCE = 25
_CHUNK = 32  # recordings scored at a time; each other number would be compiled anew
_SLOPE = 0.3  # Keras's default; the paper gives none
_MOMENTUM = 0.9  # an epoch is one step, so the default of 0.99 would never forget its start


@dataclass(frozen=True)
class Design:
    """`stack(size, penalty)` gives the layers for inputs of `size` numbers."""

    stack: Callable[[int, Any], list[Any]]
    binary: bool
    l1: float
    batch: int
    epochs: int


class QuarterKept(layers.Dropout):  # type: ignore[misc]
    """Dropout at 0.75 from two random bits for each unit, where Keras would draw 32."""

    def __init__(self) -> None:
        super().__init__(0.75)

    def call(self, inputs: Any, training: bool = False) -> Any:
        if not training:
            return inputs
        words = jax.random.bits(self.seed_generator.next(), (-(-inputs.size // 16), 1), np.uint32)
        pairs = (words >> np.arange(0, 32, 2, dtype=np.uint32)) & 3
        return ops.where(pairs.ravel()[: inputs.size].reshape(inputs.shape) == 0, 4 * inputs, 0)


class Pooling(layers.MaxPooling2D):  # type: ignore[misc]
    """Keras's 2 x 2 pooling with "same" padding, in a form whose gradient is quicker on a CPU."""

    def __init__(self) -> None:
        super().__init__(2, padding="same")

    def call(self, inputs: Any) -> Any:
        _, rows, columns, maps = inputs.shape
        padding = (0, 0), (0, rows % 2), (0, columns % 2), (0, 0)
        even = ops.pad(inputs, padding, constant_values=-np.inf)
        return even.reshape(-1, (rows + 1) // 2, 2, (columns + 1) // 2, 2, maps).max(axis=(2, 4))


def _hidden(layer: Any, dropout: float) -> list[Any]:
    normalise = layers.BatchNormalization(momentum=_MOMENTUM)
    drop = QuarterKept() if dropout == 0.75 else layers.Dropout(dropout)
    return [layer, layers.LeakyReLU(_SLOPE), normalise, drop]


def _dense(widths: list[int], outputs: int, dropout: float, penalty: Any) -> list[Any]:
    *hidden, last = (layers.Dense(n, kernel_regularizer=penalty) for n in [*widths, outputs])
    return [layers.Flatten(), *(part for each in hidden for part in _hidden(each, dropout)), last]


def _convolutional(size: int, penalty: Any) -> list[Any]:
    """Table 4, whose sizes need "same" padding in the pooling too."""
    stack = []
    for maps in (16, 32, 64):
        convolve = layers.Conv2D(maps, 3, strides=2, padding="same", kernel_regularizer=penalty)
        stack += [*_hidden(convolve, 0.75), Pooling()]
    return [*stack, *_dense([50], 1, 0.75, penalty)]


DESIGNS = {
    "autoencoder": Design(lambda n, p: _dense([512, 64, 512], n, 0.5, p), False, 1e-7, 512, 500),
    "feed_forward": Design(lambda _, p: _dense([600, 300, 100], 1, 0.5, p), True, 1e-5, 256, 200),
    "cnn": Design(_convolutional, True, 1e-5, 256, 300),
}


def build(name: str, shape: tuple[int, ...]) -> Any:
    """The network for features of this (frames, bands). A binary one gives a logit."""
    design = DESIGNS[name]
    stack = design.stack(int(np.prod(shape)), keras.regularizers.L1(design.l1))
    for layer in stack:
        layer.kernel_initializer = keras.initializers.Zeros()  # `_reset` draws them from `rng`
    return keras.Sequential([keras.Input((*shape, 1)), *stack])


_latest: dict[tuple[str, tuple[int, ...]], Any] = {}


def _compiled(name: str, shape: tuple[int, ...]) -> Any:
    """Folds and channels share one model, since compiling costs as much as many epochs."""
    if (name, shape) not in _latest:
        _latest.clear()  # two would not fit in a job's memory
        keras.backend.clear_session()
        model, binary = build(name, shape), DESIGNS[name].binary
        loss = keras.losses.BinaryCrossentropy(from_logits=True) if binary else "mean_squared_error"
        model.compile(keras.optimizers.Adam(), loss)
        _latest[name, shape] = model
    return _latest[name, shape]


def _reset(model: Any, rng: np.random.Generator) -> None:
    """As new, with Glorot's uniform weights and fresh dropout."""
    for variable in (*model.variables, *model.optimizer.variables):
        shape = variable.shape
        if variable.name == "kernel":
            limit = np.float32(np.sqrt(6 / (np.prod(shape[:-2]) * (shape[-2] + shape[-1]))))
            variable.assign(limit * (2 * rng.random(shape, np.float32) - 1))
        elif variable.name == "seed_generator_state":
            variable.assign(np.array([rng.integers(2**31), 0], np.uint32))
        elif variable.name != "learning_rate":
            start = variable.name in {"gamma", "moving_variance"}
            variable.assign(np.full(shape, start, variable.dtype))


def train(
    name: str, examples: Examples, rng: np.random.Generator, epochs: int | None = None
) -> tuple[Any, int]:
    """The model at its best epoch on a held-out fifth, and the number of epochs that ran.

    The next call overwrites the model.
    """
    design = DESIGNS[name]
    if design.binary and examples.intact.all():
        raise InputError("a binary classifier needs defective wheels to train on")
    examples = examples if design.binary else examples[examples.intact]
    held, inputs = examples.validation(rng), examples.features[..., None]
    targets = examples.intact.astype(np.float32) if design.binary else inputs
    targets, order = targets.reshape(len(inputs), -1), rng.permutation(np.flatnonzero(~held))
    model = _compiled(name, inputs.shape[1:3])
    gc.collect()  # the last fit's copy of its best weights is held in a cycle
    _reset(model, rng)
    history = model.fit(
        inputs[order],
        targets[order],
        batch_size=design.batch,
        epochs=epochs or design.epochs,
        validation_data=(inputs[held], targets[held]),
        callbacks=[keras.callbacks.EarlyStopping(patience=PATIENCE, restore_best_weights=True)],
        shuffle=False,  # Keras would shuffle with numpy's global generator
        verbose=0,
    )
    return model, len(history.epoch)


def network(
    name: str,
    examples: Examples,
    tested: Array,
    rng: np.random.Generator,
    *,
    epochs: int | None = None,
) -> Candidates:
    """The output node, or eq. 5 with the sign that gives an intact wheel the higher score."""
    model, _ = train(name, examples, rng, epochs)
    chunks = np.split(tested, range(_CHUNK, len(tested), _CHUNK))
    yield {}, expit(np.concatenate([_logits(model, DESIGNS[name], chunk) for chunk in chunks]))


def _logits(model: Any, design: Design, chunk: Array) -> Array:
    padded = np.resize(chunk, (_CHUNK, *chunk.shape[1:], 1))
    outputs = model.predict_on_batch(padded)[: len(chunk)].astype(float)
    if design.binary:
        return np.asarray(outputs[:, 0])
    return np.asarray(-np.mean((outputs - flat(chunk)) ** 2, axis=1))
