"""A published release, as `tcm.load` gives it. The CLI and the REST API answer through it."""

import os
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from typing import BinaryIO

from tcm.browsing import Browser
from tcm.corpus import queries
from tcm.corpus.corpus import Corpus
from tcm.dumps.text import fold_tag
from tcm.errors import NotFoundError, TcmError
from tcm.model import suggestions
from tcm.model.store import open_model
from tcm.model.suggestions import SOURCE_NAMES, Suggestions, blocked_places, spellings
from tcm.pipeline.manifest import MANIFEST, read_manifest
from tcm.records import Answer, Evidence, Explanation, KnownUser, Query, Suggestion, TreeNode
from tcm.settings import Settings
from tcm.workspace import Workspace, pin

MOST_SUGGESTIONS = 100


class Release:
    """Threads may share one. Its arrays are mapped, and retention spares it while it is open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._pin = pin(folder / MANIFEST)
        self.manifest = read_manifest(folder)
        self.settings = settings = Settings().updated(self.manifest["settings"])
        self._corpus = corpus = Corpus.of_release(folder)
        self._model = open_model(folder / "model" / "suggester", corpus, settings)
        self._blocked = blocked_places(self._model, corpus, settings.blocked_tags)
        self._browser = Browser(folder, settings, self.suggest)

    @classmethod
    def current(cls, workspace: Workspace) -> "Release":
        if not (workspace.current / MANIFEST).exists():
            raise NotFoundError(
                f"{workspace.root} has no release yet. Make one with `tcm run DUMP`, "
                "or name another workspace."
            )
        return cls(workspace.current.resolve())

    def suggest(
        self,
        user: str | None = None,
        description: str = "",
        messages: Sequence[str] = (),
        follows: Sequence[str] = (),
        followers: Sequence[str] = (),
        tags: Sequence[str] = (),
        top: int = 10,
    ) -> Answer:
        """Tags for a crawled user, for a new one, or for a crawled one with more said of them."""
        query = Query(user, description, messages, follows, followers, tags)
        return self.suggest_many([query], top)[0]

    def suggest_many(self, asked: Iterable[Query], top: int = 10) -> list[Answer]:
        if not 1 <= top <= MOST_SUGGESTIONS:
            raise TcmError(f"top must be from 1 to {MOST_SUGGESTIONS}, not {top}.")
        asked = list(asked)
        if not asked:
            return []
        profiles, unknown_ids = queries.encode(self._corpus, asked)
        found = suggestions.suggest(self._model, profiles, top, self._blocked)
        by_user: list[list[Suggestion]] = [[] for _ in asked]
        for user, suggestion in zip(found.users.tolist(), self._records(found), strict=True):
            by_user[user].append(suggestion)
        return [
            Answer(
                given,
                reason=None if given else self._reason(query),
                unknown_ids=unknown,
                unknown_tags=self._unknown_tags(query.tags),
            )
            for query, unknown, given in zip(asked, unknown_ids, by_user, strict=True)
        ]

    def user(self, user_id: str) -> KnownUser:
        corpus = self._corpus
        number, profiles = queries.user_number(corpus, user_id), corpus.profiles
        return KnownUser(
            user_id=corpus.user_ids.at(number),
            tags=corpus.tag_names.take(profiles.tags.row(number)[0]),
            description_words=corpus.words.take(profiles.description.row(number)[0]),
            follows=len(profiles.follows.row(number)[0]),
            followers=len(profiles.followers.row(number)[0]),
        )

    def recommend(
        self, tags: Sequence[str] = (), text: str = "", top: int = 10, method: str | None = None
    ) -> Answer:
        """Further tags for the tags entered so far, the text being tagged, or both."""
        return self._browser.recommend(tags, text, top, method)

    def explain(self, tag: str) -> Explanation:
        """A tag's place in the tree, its correspondences, and similar tags."""
        return self._browser.explain(tag)

    def tree(self, tag: str | None = None, method: str | None = None) -> list[TreeNode]:
        """The tree, depth first. With `tag`, only what is above or below it."""
        return self._browser.tree(tag, method)

    def export(self, table: str, form: str, output: str | os.PathLike[str] | BinaryIO) -> None:
        """Write `suggestions` or `hierarchy` as `csv`, `jsonl` or `skos`."""
        from tcm.export import export

        export(self.folder, self.settings, table, form, output)

    def _records(self, found: Suggestions) -> list[Suggestion]:
        spelled = [
            iter(spellings(self._corpus, name).take(found.items[found.sources == source]))
            for source, name in enumerate(SOURCE_NAMES)
        ]
        evidence = [
            Evidence(SOURCE_NAMES[source], next(spelled[source]), part)
            for source, part in zip(
                found.sources.tolist(), found.contributions.tolist(), strict=True
            )
        ]
        names = self._corpus.tag_names.take(found.tags)
        spans = pairwise(found.evidence_starts.tolist())
        return [
            Suggestion(name, score, evidence[start:stop])
            for name, score, (start, stop) in zip(names, found.scores.tolist(), spans, strict=True)
        ]

    def _unknown_tags(self, tags: Sequence[str]) -> dict[str, list[str]]:
        tags = [tag for tag in tags if tag.strip()]
        numbers = self._corpus.tags.find(map(fold_tag, tags)) if tags else ()
        return {
            tag: self._browser.nearest(tag)
            for tag, number in zip(tags, numbers, strict=True)
            if number < 0 or self._model.scope.tag_places[number] < 0
        }

    def _reason(self, query: Query) -> str:
        if query.is_empty:
            return "There is nothing to go on. Give a description, messages, follows or tags."
        sources = ", ".join(self._model.scope.lexicons)
        return f"Nothing in this profile is known to the model, whose sources are {sources}."
