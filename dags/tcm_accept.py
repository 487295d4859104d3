"""### Accept a held release

**tcm_build** holds back a release that has lost too many users or too much F@10: its `publish`
task fails and says why. Read the workspace's `held/report.html`, and trigger this DAG to make that
release current all the same. It does what `tcm accept` does.
"""

import logging

from airflow.sdk import dag, task

from tcm.runtime.scheduling import dag_options
from tcm.runtime.tasks import no_retry_for_mistakes
from tcm.workspace import Workspace


@task
def accept() -> None:
    """Make the held release current."""
    from tcm.pipeline import releases

    with no_retry_for_mistakes():
        logging.getLogger(__name__).info("Published %s", releases.accept(Workspace()))


@dag(description="Publish the release that was held back", doc_md=__doc__, **dag_options())
def tcm_accept() -> None:
    accept()


tcm_accept()
