"""A trained model in a release's `model/` folder."""

from pathlib import Path

from tcm import storage
from tcm.corpus.corpus import Corpus
from tcm.model import paper
from tcm.model.base import Model
from tcm.model.plus import model as plus
from tcm.settings import Settings


def open_model(folder: Path, corpus: Corpus, settings: Settings) -> Model:
    everyone, threads = corpus.profiles, settings.thread_count
    if settings.model == "tcm":
        return paper.PaperModel(storage.load(folder, paper.Parameters), everyone, threads)
    return plus.PlusModel(storage.load(folder, plus.Parameters), everyone, threads)
