"""The manual's commands, configs and code run, and its tables agree with the code.

Blocks marked `sh`, `yaml` and `python` are run. Those marked `bash` need downloads or a cluster.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from rigs import ROOT, run, save
from scipy.io import savemat

from faultda.cli import main
from faultda.config.experiment import shipped_names
from faultda.config.schema import TopKeys
from faultda.data.simulator import simulate
from faultda.features import STEPS
from faultda.methods import METHODS

PAGES = {path.name: path for path in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXT = {name: path.read_text(encoding="utf-8") for name, path in PAGES.items()}
BLOCK = re.compile(r"^```(sh|yaml|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", [name for name in PAGES if BLOCK.search(TEXT[name])])
def test_the_examples_run(page, cli):
    for folder in ("recordings", "new"):
        Path(folder).mkdir()
    for label in ("normal", "inner_large", "outer_large"):
        for load, rpm in enumerate((1800, 1650)):
            np.savetxt(f"recordings/{label}_{rpm}.csv", simulate(label, load, rpm)[:40_000])
    np.savetxt("new/pump.csv", simulate("outer_large", 1, 1500)[:40_000])

    session = {"__name__": "manual"}
    for language, code in BLOCK.findall(TEXT[page]):
        if language == "python":
            exec(code, session)
        elif language == "yaml":
            named = re.match(r"# (\S+\.yaml)\n", code)
            path = Path(named[1] if named else "example.yaml")
            path.write_text(code, encoding="utf-8")
            assert "Average" in cli("run", path, "--trials", 1).stdout
        else:
            for line in code.splitlines():
                cli(*shlex.split(line, comments=True)[1:])
    assert "verdicts" not in session or list(session["verdicts"]["label"]) == ["outer_large"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", TEXT[page]):
        target = PAGES[page].parent / path if path else PAGES[page]
        assert target.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


@pytest.mark.parametrize(("name", "owner"), [*METHODS.items(), *STEPS.items()])
def test_every_method_and_step_is_listed_with_its_defaults(name, owner):
    methods, _, steps = TEXT["methods.md"].partition("\n## Steps\n")
    is_step = owner in STEPS.values()
    [row] = re.findall(rf"^\| `{name}` \|.*", steps if is_step else methods, re.MULTILINE)
    # Every method has reject, so the page says it once.
    defaults = {key: value for key, value in owner().settings().items() if key != "reject"}
    expected = {key: "null" if v is None else str(v).lower() for key, v in defaults.items()}
    assert dict(re.findall(r"`(\w+): ([^`]+)`", row.rsplit("|", 2)[1])) == expected
    assert not is_step or f"| {owner.learns_from} |" in row


def test_every_key_option_and_shipped_config_is_documented():
    options = [o for c in main.commands.values() for p in c.params for o in p.opts if o[0] == "-"]
    configs = [name.rpartition("/")[2] for name in shipped_names()]
    manual = "\n".join(TEXT.values())
    assert [word for word in [*options, *configs] if word not in manual] == []
    assert [key for key in TopKeys.model_fields if f"| `{key}` |" not in TEXT["config.md"]] == []


def test_the_coral_example_is_shown_as_it_is():
    assert (ROOT / "examples/coral/faultda_coral.py").read_text() in TEXT["extending.md"]


@pytest.mark.parametrize("example", ["private_gear", "private_sqi_mfs"])
def test_the_private_rig_examples_work_once_filled_in(example, cli):
    shutil.copytree(ROOT / "examples" / example, ".", dirs_exist_ok=True)
    manifest = pd.read_csv("manifest.csv").assign(rate_hz=25600)
    manifest.to_csv("manifest.csv", index=False)
    for seed, file in enumerate(manifest["file"]):
        savemat(file, {"x": np.random.default_rng(seed).normal(size=130_000)})
    assert "Still to compute" in cli("run", "experiment.yaml", "--dry-run").stdout


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_the_ci_gate(rig):
    run(save(rig), name="gate")
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    gate = ["bash", ROOT / "scripts/ci_gate.sh", "rig.yaml", "None"]
    statuses = [
        subprocess.call([*gate, p], env=os.environ | {"PATH": path}) for p in ("30", "99.9")
    ]
    assert statuses == [0, 1]
