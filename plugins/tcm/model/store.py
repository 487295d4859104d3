"""A trained model in a release's `model/` folder."""

from pathlib import Path

from tcm import storage
from tcm.corpus.corpus import Corpus
from tcm.model import paper
from tcm.model.base import Model
from tcm.settings import Settings


def open_model(folder: Path, corpus: Corpus, settings: Settings) -> Model:
    return paper.PaperModel(
        storage.load(folder, paper.Parameters), corpus.profiles, settings.thread_count
    )
