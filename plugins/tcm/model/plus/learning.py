"""Learning the views from one split, and picking each source's settings on validation users."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np

from tcm.corpus.sources import BY_NAME, Source
from tcm.corpus.split import Split
from tcm.corpus.weighting import Lexicon
from tcm.dumps.text import joined_words
from tcm.evaluation.metrics import MOST_SUGGESTED, mean_f
from tcm.model.base import Batch, Table
from tcm.model.dense import add_product, best
from tcm.model.plus.contrast import fit_contrast
from tcm.model.plus.expected import Choice, Context, expected_table
from tcm.model.plus.lookalikes import Lookalikes
from tcm.model.plus.trimming import largest_weights
from tcm.model.plus.views import MOST_WEIGHTS, Views
from tcm.model.scope import Scope, source_values
from tcm.model.training_set import Occurrences
from tcm.parallel import together
from tcm.rows import Rows

_CHOICES = (Choice(3, 12.0), Choice(2, 12.0), Choice(3, 3.0), Choice(4, 40.0))
# Tables and postings are pruned so that scoring a typical user reads at most this many entries.
_TABLE_ENTRIES = 56_000
_POSTING_ENTRIES = 32_000
# A second pass of the contrast is worth its time only on less data than this.
_AMPLE_WEIGHTS = 3_000_000


class Learner:
    def __init__(self, split: Split, sources: Sequence[Source]) -> None:
        self.split, self._threads = split, split.settings.thread_count
        self._occurrences = Occurrences.of(split.labels, len(split.tags))
        lexicons, contexts = zip(*map(self._context, sources), strict=True)
        names = [source.name for source in sources]
        self.scope = Scope(split.tags, split.tag_places, dict(zip(names, lexicons, strict=True)))
        self._contexts = dict(zip(names, contexts, strict=True))
        users = max(len(split.users), 1)
        self._typical = {
            n: max(len(c.weights.values) / users, 1) for n, c in self._contexts.items()
        }
        self._fitted: dict[tuple[str, Choice], tuple[Table, np.ndarray]] = {}

    def tune(self, name: str, batch: Batch, answers: Rows) -> tuple[Choice, float]:
        """The choice with which a source alone ranks best, and its F@10."""

        def f10(choice: Choice) -> float:
            scores = np.zeros((answers.height, len(self.split.tags)), np.float32)
            add_product(batch.weights[name], self._table(name, choice)[0].phi, 1.0, scores)
            batch.exclude(scores)
            return mean_f(best(scores, MOST_SUGGESTED).tags, answers)

        scores = {choice: f10(choice) for choice in _CHOICES}
        chosen = max(scores, key=scores.__getitem__)
        for choice in scores.keys() - {chosen}:
            del self._fitted[name, choice]
        return chosen, scores[chosen]

    def views(
        self, choices: Mapping[str, Choice], trust: dict[str, float], scales: Mapping[str, float]
    ) -> Views:
        split, lexicons = self.split, self.scope.lexicons
        tables = {name: self._table(name, choice)[0] for name, choice in choices.items()}
        weights = {name: context.weights for name, context in self._contexts.items()}
        sizes = {name: lexicon.size for name, lexicon in lexicons.items()}
        shares = ((split.tag_counts + 1) / (len(split.users) + 2)).astype(np.float32)
        loudness = sum(scale**2 for scale in scales.values())
        postings = {
            name: int(_POSTING_ENTRIES * scale**2 / loudness / self._typical[name]) + 1
            for name, scale in scales.items()
        }
        is_ample = sum(self._typical.values()) * len(split.corpus.eligible) > _AMPLE_WEIGHTS
        passes = 1 if is_ample else 2
        # A user's own tags would explain everything else away in training.
        of_context = {name: s for name, s in scales.items() if BY_NAME[name].part != "tags"}
        contrasted = weights, tables, source_values(of_context), split.labels, shares
        jobs = (
            partial(fit_contrast, *contrasted, passes, split.settings.seed),
            partial(Lookalikes.of, weights, sizes, scales, split.labels, postings),
        )
        contrast, lookalikes = together(jobs, self._threads)
        names = {name: self._names(BY_NAME[name]) for name in lexicons}
        company = self._company(tables)
        return Views(self.scope, tables, contrast, lookalikes, names, company, shares, trust)

    def assigned(self, choices: Mapping[str, Choice]) -> np.ndarray:
        return np.mean([self._table(*chosen)[1] for chosen in choices.items()], axis=0)

    def _context(self, source: Source) -> tuple[Lexicon, Context]:
        split, (lexicon, rows) = self.split, self.split.weights(source, remember=False)
        is_own_tags = source.part == "tags"
        namesakes = lexicon.places[split.tags] if is_own_tags else np.full_like(split.tags, -1)
        weights = largest_weights(rows, split.rows, MOST_WEIGHTS, self._threads)
        context = Context.of(weights, lexicon.size, split.labels, namesakes)
        return lexicon.narrowed(context.exposure > 0), context

    def _table(self, name: str, choice: Choice) -> tuple[Table, np.ndarray]:
        if (name, choice) not in self._fitted:
            least_share = self._typical[name] * len(self._typical) / _TABLE_ENTRIES
            self._fitted[name, choice] = expected_table(
                self._contexts[name], self._occurrences, choice, least_share, self._threads
            )
        return self._fitted[name, choice]

    def _names(self, source: Source) -> Rows:
        """For each correspondence, the tags whose name it is, or is a part of."""
        tags, lexicon = self.split.tags, self.scope.lexicons[source.name]
        named = Rows.of(np.ones_like(tags), tags) if source.material == "tags" else self._tag_words
        return named.renumbered(lexicon.places).transposed(lexicon.size)

    @cached_property
    def _tag_words(self) -> Rows:
        corpus = self.split.corpus
        words = [name.split() for name in joined_words(corpus.tags.take(self.split.tags))]
        lengths = np.array([len(name) for name in words], np.int64)
        found = corpus.words.find(word for name in words for word in name)
        return Rows.of(lengths, found, 1 / np.repeat(lengths, lengths)).where(found >= 0)

    def _company(self, tables: Mapping[str, Table]) -> Rows:
        """The table of users' own tags, with a row for each tag."""
        name = next(name for name in tables if BY_NAME[name].part == "tags")
        places = self._contexts[name].namesakes
        phi = Rows.stack([tables[name].phi, Rows.empty(1)])
        return phi.take(np.where(places >= 0, places, phi.height - 1))
