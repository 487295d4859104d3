"""The stages that lead to the tree, run in this process."""

from tcm.dumps.ingest import ingest_dump
from tcm.dumps.merge import merge_dumps
from tcm.pipeline import corpus, hierarchy, model
from tcm.pipeline.manifest import FORMAT_VERSION, MANIFEST
from tcm.pipeline.run import SUMMARY, Run
from tcm.storage import share
from tcm.workspace import atomic_folder, write_json


def run_stages(run, *stages):
    for stage in stages:
        with atomic_folder(run.output(stage.__name__)) as out:
            write_json(out / SUMMARY, stage(run, out))


def build_to_tree(dump, folder, settings):
    run = Run(folder, settings)
    with atomic_folder(run.output("ingest")) as out:
        ingest_dump(dump, out, settings)
    with atomic_folder(run.output("merge")) as out:
        merge_dumps([run.output("ingest")], [], out, settings)
    run_stages(run, corpus.filter_users, model.validate_sources, model.train)
    run_stages(run, hierarchy.rank_tags, hierarchy.build_tree)
    return run


def publish(run, release):
    for part in run.folder.glob("*/release"):
        share(part, release)
    manifest = {"format_version": FORMAT_VERSION, "settings": run.settings.as_json()}
    write_json(release / MANIFEST, manifest)
