"""One workspace and one real API server, which all the tests of this folder share."""

import csv
import shutil
from contextlib import closing
from dataclasses import dataclass

import httpx
import pytest

import tcm
from benchmarks.api import api_server
from tcm.dumps.sample import tag_count_for, write_sample
from tcm.workspace import Workspace
from tests.airflow.harness import Api
from tests.runs import build, stage
from tests.web.awkward import AWKWARD_ID, FORMULA_TAG, MARKUP_TAG

USERS = 600


@dataclass
class Site:
    address: str
    password: str

    def client(self, user):
        return Api(self.address, user, self.password).client


@pytest.fixture(scope="session")
def workspace(tmp_path_factory):
    """With a release of the sample, to which some users with awkward tags and ids are added."""
    dump = tmp_path_factory.mktemp("web") / "dump"
    write_sample(dump, users=USERS, seed=0)
    with (dump / "tags.csv").open("w", newline="", encoding="utf-8") as stream:
        tagged = [*range(1000000001, 1000000301, 2), AWKWARD_ID]
        rows = [(user, tag) for user in tagged for tag in (MARKUP_TAG, FORMULA_TAG)]
        csv.writer(stream).writerows([("user_id", "tag"), *rows])
    (dump / "users-002.csv").write_text(f"user_id,description\n{AWKWARD_ID},guitar 摄影\n", "utf-8")
    root = dump.with_name("workspace")
    run = build(root, dump, tag_count_over=tag_count_for(USERS), folds=2, model="tcm")
    stage(run, "report.report")
    stage(run, "publish.publish")
    return Workspace(root)


@pytest.fixture(scope="session")
def release(workspace):
    return tcm.load(workspace.root)


@pytest.fixture(scope="session")
def site(workspace):
    roles = {"ada": "viewer", "bo": "viewer", "outsider": ""}
    with api_server(workspace.root, roles) as (port, password):
        yield Site(f"http://127.0.0.1:{port}", password)


@pytest.fixture(scope="session")
def api(site):
    with closing(site.client("ada")) as client:
        client.base_url = f"{site.address}/tcm/api/"
        yield client


@pytest.fixture
def stranger(site):
    with httpx.Client(base_url=site.address, trust_env=False) as client:
        yield client


@pytest.fixture
def no_release(workspace):
    aside = workspace.current.rename(workspace.root / "aside")
    yield
    aside.rename(workspace.current)


@pytest.fixture
def no_judgements(workspace):
    shutil.rmtree(workspace.judgements, ignore_errors=True)
