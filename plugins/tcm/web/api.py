"""The routes that answer from a release. Each is one call of what `tcm.load` gives."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.security import HTTPBearer

from tcm.browsing import TREES
from tcm.records import Answer, Explanation, TreeNode
from tcm.web.bodies import (
    BatchAnswer,
    BatchRequest,
    Name,
    RecommendRequest,
    SuggestRequest,
    Top,
    UserAnswer,
)
from tcm.web.current import TheRelease

# For the OpenAPI description only: the guard checks the token.
BEARER = Depends(HTTPBearer(description="From Airflow's POST /auth/token.", auto_error=False))

router = APIRouter(tags=["Tags"])


@router.get("/ping", status_code=204)
async def ping() -> None:
    """Check a login, and do nothing else."""


@router.post("/suggest", response_model=Answer)
async def suggest(asked: SuggestRequest, release: TheRelease, request: Request) -> Response:
    """Tags for a new or a crawled user, best first, each with its evidence."""
    answer = await request.app.state.scorer.suggest(release, asked.query(), asked.top)
    return Response(answer, media_type="application/json")


@router.post("/suggest/batch")
def suggest_batch(asked: BatchRequest, release: TheRelease) -> BatchAnswer:
    """One answer for each query, in order, all from the same release."""
    return BatchAnswer(release.suggest_many([each.query() for each in asked.queries], asked.top))


@router.post("/recommend")
def recommend(asked: RecommendRequest, release: TheRelease) -> Answer:
    """Further tags for the tags entered so far, the text being tagged, or both."""
    return release.recommend(asked.tags, asked.text, asked.top, asked.method)


# Ids and tags go in the query, since a path cannot carry one such as `..` or `a//b`.
@router.get("/user")
def user(
    user_id: Annotated[Name, Query(alias="id", examples=["1000000002"])],
    release: TheRelease,
    top: Top | None = None,
) -> UserAnswer:
    """A crawled user and their suggestions: by default, their rows of `suggestions.parquet`."""
    answer = release.suggest(user_id, top=top or release.settings.top)
    known = vars(release.user(user_id))
    return UserAnswer(**known, suggestions=answer.suggestions, reason=answer.reason)


@router.get("/tag")
def tag(name: Annotated[Name, Query(examples=["Travel"])], release: TheRelease) -> Explanation:
    """A tag's path in the tree, its correspondences, and similar tags."""
    return release.explain(name)


@router.get("/tree")
def tree(
    release: TheRelease,
    tag: Name | None = None,
    method: Literal[TREES] = "default",  # type: ignore[valid-type]
) -> list[TreeNode]:
    """The tree, depth first. With `tag`, only what is above or below it."""
    return release.tree(tag, method)
