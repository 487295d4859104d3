from tcm.model import gibbs
from tcm.runtime.warm_up import train_on_a_sample


def test_warming_up_compiles_kernels(tmp_path):
    """Its failure would be silent in a run."""
    train_on_a_sample(tmp_path)
    assert gibbs._sample_tags.signatures
