"""The stages that validate and train the model."""

import logging
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from tcm import storage
from tcm.corpus.corpus import Corpus
from tcm.evaluation.metrics import hits
from tcm.model import analysis, paper
from tcm.model.methods import TCM_PLUS
from tcm.model.plus import training
from tcm.model.plus.model import PlusModel
from tcm.model.validation import Validation, validate
from tcm.pipeline.corpus import whole_split
from tcm.pipeline.correspondences import write_correspondences
from tcm.pipeline.run import Run, Summary

log = logging.getLogger(__name__)

SUGGESTER = Path("release", "model", "suggester")
_SHOWN_TAGS = 5


def validate_sources(run: Run, out: Path) -> Summary:
    """Train the paper's model without a tenth of the users, and score them by each source alone.

    A source's F@10, normalised, is its Pr(s). The held-out likelihood is logged after each sweep.
    """
    split = whole_split(run)
    validation = validate(split, paper.paper_sources(split), trace=True)
    for name, f in validation.source_f.items():
        log.info("%s alone: F@10 %.3f, Pr(s) %.3f", name, f, validation.source_weights[name])
    return {
        "users": len(validation.users),
        "source_f": validation.source_f,
        "source_weights": validation.source_weights,
        "likelihood": validation.likelihood,
        "overlap": analysis.overlap(validation),
        "case_study": _case_study(split.corpus, validation),
    }


def train(run: Run, out: Path) -> Summary:
    """Train on all kept users, and list each tag's characteristic correspondences.

    The paper's model is always trained, for the report's analyses. `model` says which is published.
    """
    split, settings = whole_split(run), run.settings
    names = split.corpus.tag_names
    source_weights = run.summary("validate_sources")["source_weights"]
    as_published = paper.train(split, paper.paper_sources(split)).weighted(source_weights)
    counts = analysis.source_counts(as_published.parameters)
    characteristic = analysis.characteristic_tags(counts, settings.beta, _SHOWN_TAGS)
    summary: Summary = {
        "model": settings.model,
        "source_shares": analysis.source_shares(counts, settings.alpha),
        "characteristic_tags": {
            name: names.take(split.tags[tags]) for name, tags in characteristic.items()
        },
    }
    model: paper.PaperModel | PlusModel = as_published
    assigned, beta = np.sum(list(counts.values()), axis=0), settings.beta
    if settings.model == TCM_PLUS.name:
        model = training.train(split)
        assigned, beta, summary["tuned"] = model.parameters.assigned, 0, model.parameters.tuned
        for name, tuned in model.parameters.tuned.items():
            log.info("%s: %d passes, beta %.2g, F@10 alone %.3f", name, *tuned.values())
    storage.save(out / SUGGESTER, model.parameters)
    conserved = {"tag": names.take(split.tags), "occurrences": split.tag_counts}
    pq.write_table(pa.table(conserved | {"assigned": assigned}), out / "counts.parquet")
    write_correspondences(split, model, beta, out)
    return summary


def _case_study(corpus: Corpus, validation: Validation) -> Summary | None:
    """Table 4, for the validation user with the most sources and, of those, the most tags."""
    rankings, answers = validation.rankings, validation.answers
    if not rankings:
        return None
    with_source = np.sum([ranking.tags[:, 0] >= 0 for ranking in rankings.values()], axis=0)
    chosen = np.lexsort((np.minimum(answers.lengths, 10), with_source))[-1:]
    model = validation.model.weighted(validation.source_weights)
    together = model.rank(model.everyone.take(validation.users[chosen]), _SHOWN_TAGS)
    ranked = {name: ranking.tags[chosen, :_SHOWN_TAGS] for name, ranking in rankings.items()}
    names = corpus.tag_names.take(model.scope.tags)
    return {
        "user_id": corpus.user_ids.at(validation.users[chosen[0]]),
        "tags": [names[tag] for tag in answers.take(chosen).columns],
        "suggestions": {
            name: [
                {"tag": names[tag], "correct": bool(hit)}
                for tag, hit in zip(tags[0], hits(tags, answers.take(chosen))[0], strict=True)
                if tag >= 0
            ]
            for name, tags in (ranked | {"all": together.tags}).items()
        },
    }
