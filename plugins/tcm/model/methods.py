"""The models as methods to evaluate."""

from tcm.corpus.sources import Source
from tcm.corpus.split import Split
from tcm.evaluation.interface import Method
from tcm.model import paper
from tcm.model.plus import training
from tcm.model.validation import validate
from tcm.settings import Settings


def fit_paper(split: Split) -> paper.PaperModel:
    sources = paper.paper_sources(split)
    if len(sources) <= 1:
        return paper.train(split, sources)
    source_weights = validate(split, sources).source_weights
    return paper.train(split, sources).weighted(source_weights)


TCM = Method("tcm", fit_paper)
TCM_PLUS = Method("tcm-plus", training.train)


def tcm_on(source: Source) -> Method:
    """The paper's model on one source, beside the global one."""
    name = f"tcm-{source.name.lower()}"
    return Method(name, lambda split: paper.train(split, [source]), needs=(source.name,))


def method_of(settings: Settings) -> Method:
    return TCM if settings.model == TCM.name else TCM_PLUS
