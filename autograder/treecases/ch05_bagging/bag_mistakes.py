"""One right bag for both kinds of model, and the mistakes that the two exercises share."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from treegrade.authoring import Anything, Mistake

from treecases.ch05_bagging.ballots import winner
from treecases.stand_ins.ensembles import Fit, Predict


def bag(
    right: Callable[[np.ndarray], Any],
    X: np.ndarray,
    y: np.ndarray,
    samples: np.ndarray,
    fit: Fit,
    used: Callable = lambda samples: samples,
    rows_of: Callable = lambda rows, n: rows,
    labels_of: Callable | None = None,
    keep: Callable = list,
    stack: Callable = np.array,
    combine: Callable | None = None,
    returned: Callable = lambda predict, X, samples: predict,
    remembers: bool = False,
) -> Predict:
    """A right answer if it combines by `right`, with a place for each thing that goes wrong."""
    models = keep(
        fit(X[rows_of(rows, len(y))], y[(labels_of or rows_of)(rows, len(y))])
        for rows in used(samples)
    )
    said: list[np.ndarray] = []

    def predict(new: np.ndarray) -> Any:
        said[:] = [*(said if remembers else []), *(model(new) for model in models)]
        return (combine or right)(stack(said))

    return returned(predict, X, samples)


def every_row(_: np.ndarray, n: int) -> np.ndarray:
    return np.arange(n)


def first_rows(rows: np.ndarray, n: int) -> range:
    if len(rows) > n:  # There are too few, and the error depends on how they are taken.
        raise Anything
    return range(len(rows))


def vote(predictions: np.ndarray) -> list[int]:
    return [winner(votes) for votes in predictions.T]


mean = partial(np.mean, axis=0)


def divided_by(count: Callable) -> Callable:
    """A `returned` that divides the models' sum by `count(X, samples)`."""
    return lambda predict, X, samples: lambda new: predict(new) * len(samples) / count(X, samples)


def shared_mistakes(combine: Callable[[np.ndarray], Any]) -> list[Mistake]:
    return [
        Mistake(
            "ignores-samples",
            "Every model is fitted to all the rows, so they are all the same model. Give each the "
            "rows that its sample lists.",
            partial(bag, combine, rows_of=every_row),
        ),
        Mistake(
            "drops-repeats",
            "A row that was drawn twice reaches `fit` only once, as happens with a mask or "
            "`np.unique`. Index with the sample as it is.",
            partial(bag, combine, rows_of=lambda rows, _: np.unique(rows)),
        ),
        Mistake(
            "y-not-resampled",
            "You pick the rows of `X` by the sample but not those of `y`, so rows are paired with "
            "the wrong answers. Index both alike.",
            partial(bag, combine, labels_of=every_row),
        ),
        Mistake(
            "y-from-the-top",
            "You pick the rows of `X` by the sample, but take the first entries of `y` as they "
            "stand, so rows are paired with the wrong answers. Index both alike.",
            partial(bag, combine, labels_of=first_rows),
        ),
        Mistake(
            "first-model-only",
            "Only the first model is used. Is the `return` inside the loop over samples?",
            partial(bag, combine, used=lambda samples: samples[:1]),
        ),
        Mistake(
            "last-model-only",
            "Only the last sample's model has a say. Does each model replace the one before? Or "
            "does a function made in the loop use the loop's variable, which has moved on by the "
            "time it is called?",
            partial(bag, combine, used=lambda samples: samples[-1:]),
        ),
        Mistake(
            "last-sample-skipped",
            "The last sample's model has no say. Fit and use one model for every sample.",
            partial(bag, combine, used=lambda samples: samples[:-1]),
        ),
        Mistake(
            "samples-by-column",
            "You fit a model to each column of `samples`. Model `b` takes the row `samples[b]`.",
            partial(bag, combine, used=np.transpose),
            paired=False,
        ),
        Mistake(
            "models-used-up",
            "The function that you return goes wrong when it is called a second time. Are the "
            "models in a generator or a `map`, which can be read only once? Keep them in a list.",
            partial(bag, combine, keep=iter),
        ),
        Mistake(
            "combines-along-rows",
            "You get one answer for each model, and not for each row. Combine across the models.",
            partial(bag, combine, stack=np.transpose),
        ),
        Mistake(
            "not-combined",
            "You return every model's predictions. Combine them into one for each row.",
            partial(bag, combine, combine=np.asarray),
        ),
        Mistake(
            "predicts-training-rows",
            "You give predictions for the training rows. Return a function, and have it pass its "
            "own argument to the models.",
            partial(bag, combine, returned=lambda predict, X, _: predict(X)),
        ),
        Mistake(
            "keeps-earlier-predictions",
            "The function that you return mixes in the predictions of its earlier calls. Start a "
            "new list of them in each call.",
            partial(bag, combine, remembers=True),
        ),
    ]
