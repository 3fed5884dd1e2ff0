"""The docs, the reference results and the packaging agree with the product."""

import re
import subprocess
import sys
import tomllib

import gradio
import pytest
import yaml
from packaging.requirements import Requirement

import zoo
from bench import REFERENCE, children, docs, handwriting, report, results
from tests.conftest import ROOT
from tests.helpers import ink
from tests.saved_files import encoded
from zoo import files, runtimes
from zoo.sources import Source

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
DEPENDENCIES = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]


def test_the_figures_in_the_docs_are_the_reference_results():
    assert [path.name for path, _ in docs.outdated()] == []
    assert (REFERENCE / "results.md").read_text() == report.markdown(results.reference())


def test_the_reference_results_belong_to_the_shipped_weights():
    shipped = {name: Source.find(name).checksum for name in zoo.names()}
    read = files.read_json(REFERENCE / handwriting.FILE, handwriting.FORMAT)["rows"]
    for records in (results.reference().models, read):
        assert {record["model"]: record["checksum"] for record in records} == shipped
    reference = results.reference()
    has_bfloat16 = "bf16" in reference.machine["processor"]
    runnable = [
        name
        for name in runtimes.RUNTIMES
        if has_bfloat16 or runtimes.find(name).precision != "bfloat16"
    ]
    assert len(reference.measured()) == len(shipped) * len(runnable)


def test_a_space_installs_what_the_project_depends_on():
    lines = (ROOT / "requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == DEPENDENCIES
    space = yaml.safe_load((ROOT / "README.md").read_text().split("---")[1])
    (wanted,) = (it.specifier for it in map(Requirement, DEPENDENCIES) if it.name == "gradio")
    assert space["sdk_version"] in wanted
    assert gradio.__version__ in wanted
    assert isinstance(space["python_version"], str)
    assert len(space["short_description"]) <= 60
    assert (ROOT / space["app_file"]).is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w-]", "", it.lower().replace(" ", "-")) for it in headings
            ]


def test_the_python_examples_run(tmp_path):
    pages = (page.read_text() for page in PAGES if page.name != "page.md")  # See tests/demo.
    examples = [
        block for text in pages for block in re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    ]
    (tmp_path / "photo.jpg").write_bytes(encoded(~ink("42"), "JPEG"))
    program = [sys.executable, "-c", "\n".join(examples)]
    printed = subprocess.check_output(program, cwd=tmp_path, env=children.environment(), text=True)
    assert printed.startswith("42")
    assert zoo.load(tmp_path / "runs" / "my_net").count_params() == 785 * 32 + 33 * 10
