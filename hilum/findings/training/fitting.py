"""Metric learning: draw each concept's synonyms towards one prototype, and push all other phrases away from it."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from hilum.findings.learnt_links import concept_of
from hilum.findings.training.examples import Example, Material
from hilum.ontology.vectors import UNKNOWN, Meanings, Weights, ngrams_of, rows_of

_FEWEST_USES = 2  # of an n-gram that gets a vector


@dataclass(frozen=True, slots=True, kw_only=True)
class Recipe:
    size: int = 96
    epochs: int = 16
    batch: int = 256
    learning_rate: float = 0.01
    ngram_learning_rate: float = 0.05
    sharpness: float = 16  # turns cosines into logits
    no_link_similarity: float = 0.5  # a synonym is trained to be nearer than this, and any other phrase further
    ngram_dropout: float = 0.5
    meaning_dropout: float = 0.5  # as if the encoder did not know the phrase's words
    wrong_setting: float = 0.3  # the share of phrases that are put in any sentence, so that no sentence decides alone
    seed: int = 0


class _Encoder(nn.Module):
    def __init__(self, ngram_count: int, width: int, target_count: int, size: int) -> None:
        super().__init__()
        self.ngrams = nn.EmbeddingBag(1 + ngram_count, size, mode="mean", sparse=True)
        nn.init.normal_(self.ngrams.weight, std=0.1)
        self.from_phrase = nn.Linear(width, size, bias=False)
        self.from_setting = nn.Linear(width, size, bias=False)
        nn.init.zeros_(self.from_setting.weight)
        self.prototypes = nn.Parameter(0.1 * torch.randn(target_count, size))

    def forward(self, ngrams: Tensor, offsets: Tensor, phrases: Tensor, settings: Tensor) -> Tensor:
        """Cosines, [phrase, target]."""
        vectors = self.ngrams(ngrams, offsets) + self.from_phrase(phrases) + self.from_setting(settings)
        return normalize(vectors) @ normalize(self.prototypes).T


class Trainer:
    def __init__(self, material: Material, meanings: Meanings, recipe: Recipe) -> None:
        self.material = material
        self.recipe = recipe
        self._meanings = meanings
        self._settings = torch.from_numpy(np.stack([meanings.of_setting(setting) for setting in material.settings]))

    def fit(self, examples: Sequence[Example], threshold: float = 1.0) -> Weights:
        torch.manual_seed(self.recipe.seed)
        uses = Counter(ngram for example in examples for ngram in set(ngrams_of(example.phrase)))
        ngrams = sorted(ngram for ngram, count in uses.items() if count >= _FEWEST_USES)
        targets = sorted({example.target for example in examples if example.target})
        encoder = _Encoder(len(ngrams), self._settings.shape[1], len(targets), self.recipe.size)
        self._optimise(encoder, examples, rows_of(ngrams), rows_of(targets))

        ngram_vectors = encoder.ngrams.weight.detach()
        scale = float(ngram_vectors.abs().max()) / torch.iinfo(torch.int8).max
        concepts = [concept_of(target, self.material.linker.ontology) for target in targets]
        return Weights(
            meanings=self._meanings,
            ngrams=ngrams,
            ngram_vectors=(ngram_vectors / scale).round().to(torch.int8).numpy(),
            ngram_scale=scale,
            from_phrase=encoder.from_phrase.weight.detach().T.numpy(),
            from_setting=encoder.from_setting.weight.detach().T.numpy(),
            targets=targets,
            prototypes=normalize(encoder.prototypes.detach()).numpy(),
            terms=["\t".join(sorted(concept.terms)) for concept in concepts if concept],
            threshold=threshold,
        )

    def _optimise(
        self, encoder: _Encoder, examples: Sequence[Example], ngram_rows: dict[str, int], classes: dict[str, int]
    ) -> None:
        recipe = self.recipe
        rng = random.Random(recipe.seed)
        bags = [
            torch.tensor([ngram_rows.get(ngram, UNKNOWN) for ngram in ngrams_of(phrase)]) for phrase, *_ in examples
        ]
        phrases = torch.from_numpy(np.stack([self._meanings.of_phrase(example.phrase) for example in examples]))
        answers = torch.tensor([classes[example.target] if example.target else 0 for example in examples])
        dense = [encoder.from_phrase.weight, encoder.from_setting.weight, encoder.prototypes]
        optimisers = [
            torch.optim.Adam(dense, recipe.learning_rate),
            torch.optim.SparseAdam([encoder.ngrams.weight], recipe.ngram_learning_rate),
        ]
        schedules = [torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, recipe.epochs) for optimiser in optimisers]
        for _ in range(recipe.epochs):
            for batch in torch.split(torch.randperm(len(examples)), recipe.batch):
                numbers = batch.tolist()
                ngrams, offsets = _with_dropout([bags[number] for number in numbers], recipe.ngram_dropout)
                is_known = torch.rand(len(batch), 1) >= recipe.meaning_dropout
                settings = [self._draw_setting(examples[number], rng) for number in numbers]
                similarities = encoder(ngrams, offsets, phrases[batch] * is_known, self._settings[settings])
                no_link = torch.full((len(batch), 1), recipe.no_link_similarity)
                loss = cross_entropy(recipe.sharpness * torch.cat([no_link, similarities], dim=1), answers[batch])
                encoder.zero_grad()
                torch.autograd.backward(loss)
                for optimiser in optimisers:
                    optimiser.step()
            for schedule in schedules:
                schedule.step()

    def _draw_setting(self, example: Example, rng: random.Random) -> int:
        if rng.random() < self.recipe.wrong_setting:
            return rng.randrange(len(self._settings))
        return self.material.draw_setting(example, rng)


def _with_dropout(bags: list[Tensor], dropout: float) -> tuple[Tensor, Tensor]:
    """The bags' rows end to end, some of them made unknown, and where each bag starts."""
    rows = torch.cat(bags)
    lengths = torch.tensor([len(bag) for bag in bags])
    return rows.masked_fill(torch.rand(len(rows)) < dropout, UNKNOWN), lengths.cumsum(0) - lengths
