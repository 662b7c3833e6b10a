import pandas as pd
import pytest

import hilum
from hilum.errors import InputError

TEXTS = [
    *["Aortic arch calcification."] * 2,
    *["Aortic wall calcification."] * 2,
    *["Cardiomegaly."] * 3,
    "Left cavity.",
]


def test_rare_disorders_roll_up_into_their_parent(tmp_path):
    workspace = hilum.Workspace.init(tmp_path)
    workspace.add(pd.DataFrame({"id": range(len(TEXTS)), "text": TEXTS}), patient_column="id")
    derived = workspace.derive("mine", min_subjects=3).set_index("label")
    parent = derived.loc["aortic_arteriosclerosis"]
    assert parent["subjects"] == 4
    assert parent["merged"] == "aortic_arch_calcification, aortic_wall_calcification"
    assert {"cardiomegaly", "cavity"} < set(derived.index)

    counts = workspace.counts("mine", min_subjects=3).set_index("label")
    assert counts["subjects"].to_dict() == derived["subjects"].to_dict()
    assert counts["stands"].all()
    with pytest.raises(InputError, match="taken"):
        workspace.derive("mine")
