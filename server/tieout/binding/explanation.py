"""What each operand leaves unexplained of the words near a mention, and what the words leave unsaid of it."""

from __future__ import annotations

import numpy as np

from tieout.binding.arrays import Floats
from tieout.binding.candidates import Field
from tieout.binding.index import UNNAMED_COST, FactIndex
from tieout.binding.names import STRENGTH
from tieout.binding.sentences import Mention, Sentence
from tieout.binding.word_features import Array

FAINTLY_NAMED = (0.2, 0.6)  # saliences below which a descriptor counts as unsaid


def explanation_features(sentence: Sentence, mention: Mention, field: Field, index: FactIndex) -> Array:
    """Each count as it is, and as its excess over the best operand's."""
    column = {descriptor: number for number, descriptor in enumerate(field.descriptors)}
    naming = np.zeros((len(column), len(sentence.tokens)), np.float32)
    for position, descriptor, way in sentence.hits:
        if descriptor in column:
            naming[column[descriptor], position] += STRENGTH[way]
    unexplained = naming.max(axis=0) - np.minimum(field.membership @ naming, naming.max(axis=0))
    required = index.required[field.descriptors]
    salience = field.weights + UNNAMED_COST * required
    unsaid = np.array([required & (salience < limit) for limit in FAINTLY_NAMED])
    counts = np.hstack([unexplained @ _windows(sentence, mention).T, field.membership @ unsaid.T])
    features: Array = np.minimum(np.hstack([counts, counts - counts[:-1].min(axis=0)]), 2, dtype=np.float32)
    features[-1] = 0
    return features


def _windows(sentence: Sentence, mention: Mention) -> Floats:
    """Ways to weigh the sentence's tokens, a row each."""
    positions = np.arange(len(sentence.tokens))
    words, figures, phrase = (
        np.array(each[: len(positions)]) for each in (sentence.words_before, sentence.figures_before, sentence.phrase)
    )
    nearness = 1 / (1 + np.abs(words - words[mention.first]))
    is_left = positions < mention.first
    is_counted = np.zeros(len(positions) + 2, bool)
    is_counted[[sentence.counted_by(figure) for figure in sentence.figures]] = True
    is_name = np.array([token.text.istitle() for token in sentence.tokens.items]) & is_left
    return np.array(
        [
            nearness * is_left,
            nearness * ~is_left,
            phrase == phrase[mention.first],
            figures == figures[mention.first],
            positions == (sentence.counted_by(sentence.last_tied_to(mention)) if mention.figure else -1),
            nearness * is_left * ~is_counted[:-2],
            is_name & (words >= words[is_name].max(initial=0) - 1),
        ]
    )
