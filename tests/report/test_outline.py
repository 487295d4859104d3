import pyarrow as pa

from tcm.web.report.outline import DEEPEST, Node, outline_of


def hierarchy(*rows):
    return pa.table(list(zip(*rows, strict=True)), names=["tag", "parent", "depth", "users"])


def test_the_deepest_and_rarest_tags_are_left_out_but_counted():
    tree = hierarchy(
        ("punk", "rock", 3, 99),
        ("jazz", "music", 2, 20),
        ("food", None, 1, 5),
        ("rock", "music", 2, 30),
        ("music", None, 1, 50),
    )
    assert outline_of(tree, most_tags=3) == (
        [Node("music", 50, below=3, children=[Node("rock", 30, below=1)]), Node("food", 5)],
        2,
    )


def test_a_chain_too_deep_to_nest_is_cut():
    chain = hierarchy(*((str(n), str(n - 1) if n else None, n + 1, 1) for n in range(2000)))
    top_level, left_out = outline_of(chain)
    assert (top_level[0].below, left_out) == (1999, 2000 - DEEPEST)
