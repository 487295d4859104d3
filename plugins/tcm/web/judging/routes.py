"""The routes of the two studies: begin a trial, answer it, read the results, export them."""

import io
from dataclasses import dataclass
from random import Random
from typing import Annotated, Literal
from uuid import UUID

import pyarrow as pa
from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field

from tcm.errors import TcmError
from tcm.records import TreeNode
from tcm.spreadsheet import write_csv
from tcm.web.bodies import Body, Name
from tcm.web.current import TheRelease, TheWorkspace
from tcm.web.judging import picking, rating
from tcm.web.judging.store import Store
from tcm.web.judging.subjects import Subject, subjects

router = APIRouter(prefix="/judge", tags=["Judging"])

_NOTHING_TO_JUDGE = "Too few tags are recommended for this text. Try another, or a longer one."


class TrialRequest(Body):
    text: str = Field("", description="What to tag. If empty, a profile is drawn from the crawl.")


class Ratings(Body):
    ratings: dict[Name, Annotated[int, Field(ge=1, le=5)]] = Field(description="By tag.")


class Click(Body):
    tag: Name
    seconds: float = Field(ge=0, le=24 * 3600, description="Since the tags were shown.")


class Clicks(Body):
    clicks: list[Click] = Field(max_length=1000)


@dataclass(frozen=True)
class RatingTrial:
    trial: UUID
    subject: Subject
    tags: list[str]


@dataclass(frozen=True)
class PickingTrial:
    trial: UUID
    subject: Subject
    layout: Literal["cloud", "tree"]
    tags: list[TreeNode]
    pick: int


@dataclass(frozen=True)
class Results:
    rating: list[rating.MethodResult]
    picking: list[picking.ViewResult]


async def _user_name(request: Request) -> str:
    return request.state.user_name


Judge = Annotated[str, Depends(_user_name)]


@router.post("/rating")
def begin_rating(
    asked: TrialRequest, release: TheRelease, workspace: TheWorkspace, judge: Judge
) -> RatingTrial:
    """Tags to rate, pooled from several methods and shuffled."""
    random = Random()
    for subject in subjects(release, asked.text, random):
        recommended = rating.recommendations(release, subject)
        if tags := rating.pool(recommended):
            hidden = {"recommended": recommended}
            trial = Store(workspace, "rating").begin(judge, release.folder.name, hidden)
            return RatingTrial(trial, subject, random.sample(tags, len(tags)))
    raise TcmError(_NOTHING_TO_JUDGE)


@router.post("/rating/{trial}", status_code=204)
def finish_rating(trial: UUID, given: Ratings, workspace: TheWorkspace, judge: Judge) -> None:
    """Store a rating of each of the trial's tags, from 1 (poor) to 5 (perfect)."""
    store = Store(workspace, "rating")
    store.finish(rating.judged(store.resume(trial, judge), given.ratings))


@router.post("/picking")
def begin_picking(
    asked: TrialRequest, release: TheRelease, workspace: TheWorkspace, judge: Judge
) -> PickingTrial:
    """Tags to pick from, as a cloud or a tree. Which tree is not told."""
    store, random = Store(workspace, "picking"), Random()
    view = picking.next_view(store.judgements(), judge, random)
    for subject in subjects(release, asked.text, random):
        if nodes := picking.offer(release, subject, view):
            hidden = {"view": view, "offered": [node.tag for node in nodes]}
            trial = store.begin(judge, release.folder.name, hidden)
            layout: Literal["cloud", "tree"] = "cloud" if view == "cloud" else "tree"
            return PickingTrial(trial, subject, layout, nodes, picking.PICKED)
    raise TcmError(_NOTHING_TO_JUDGE)


@router.post("/picking/{trial}", status_code=204)
def finish_picking(trial: UUID, given: Clicks, workspace: TheWorkspace, judge: Judge) -> None:
    """Store the clicks of a trial. A second click on a tag deselects it."""
    store, clicks = Store(workspace, "picking"), [(c.tag, c.seconds) for c in given.clicks]
    store.finish(picking.judged(store.resume(trial, judge), clicks))


@router.get("/results")
def judging_results(workspace: TheWorkspace) -> Results:
    """Each method's mean NDCG, and each view's mean timings, over all stored judgements."""
    return Results(
        rating.results(Store(workspace, "rating").judgements()),
        picking.results(Store(workspace, "picking").judgements()),
    )


@router.get("/export", response_class=Response, responses={200: {"content": {"text/csv": {}}}})
def export_judgements(study: Literal["rating", "picking"], workspace: TheWorkspace) -> Response:
    """One study's judgements, as CSV that is safe to open in a spreadsheet."""
    kind = rating if study == "rating" else picking
    rows = [row for each in Store(workspace, study).judgements() for row in kind.rows(each)]
    table = pa.table({name: [row.get(name) for row in rows] for name in kind.COLUMNS})
    content = io.BytesIO()
    write_csv(table.to_reader(), content)
    download = {"Content-Disposition": f'attachment; filename="{study}.csv"'}
    return Response(content.getvalue(), headers=download, media_type="text/csv")
