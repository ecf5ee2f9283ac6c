"""What `cmake --install` and `cpack` deliver works away from the checkout."""
import json
import os
import re
import subprocess

import jsonschema
import numpy as np
import pytest
import yaml
from conftest import BINARY, PROJECT
from PIL import Image
from scipy import ndimage

BUILD = BINARY.parent
VERSION = re.search(r"project\(mdsdf VERSION (\S+)", (PROJECT / "CMakeLists.txt").read_text())[1]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installation that has been moved since, and is not on PATH."""
    folder = tmp_path_factory.mktemp("install")
    # Naming the component spares the manifest of a real installation.
    run("cmake", "--install", BUILD, "--prefix", folder / "first", "--component", "Unspecified")
    return (folder / "first").rename(folder / "other place")


@pytest.fixture
def installed(prefix, tmp_path):
    """Runs a program, given by its path within the prefix, in a scratch folder."""
    environment = {name: value for name, value in os.environ.items() if name != "MDSDF"}
    return lambda program, *args: run(prefix / program, *args, cwd=tmp_path, env=environment)


def test_the_program_tells_its_version(installed):
    assert installed("bin/mdsdf", "--version") == f"mdsdf {VERSION}\n"


def test_the_program_brings_the_cxx_library_that_it_was_built_for(prefix):
    assert f"libstdc++.so.6 => {prefix}/" in run("ldd", prefix / "bin/mdsdf")


def test_no_library_is_loaded_from_the_current_folder(prefix, tmp_path):
    (tmp_path / "libm.so.6").write_text("not a library")
    for program in BINARY, prefix / "bin/mdsdf":
        assert run(program, "--version", cwd=tmp_path) == f"mdsdf {VERSION}\n"


def test_an_example_runs(installed, prefix, tmp_path):
    graphs = prefix / "share/mdsdf/graphs"
    installed("bin/mdsdf", "run", graphs / "edges.yaml", "--out", "out")
    edges = np.asarray(Image.open(tmp_path / "out/edges.png")) > 0
    scene = np.asarray(Image.open(graphs / "data/scene.png").convert("RGB")) @ [0.299, 0.587, 0.114] / 255
    slope = np.hypot(ndimage.sobel(scene, 0), ndimage.sobel(scene, 1))
    clear = abs(slope - 0.2) > 1e-5
    assert edges.any() and np.array_equal(edges[clear], (slope > 0.2)[clear])


def test_the_regression_script_passes_and_leaves_the_installation_alone(installed, prefix, tmp_path):
    before = set(prefix.rglob("*"))
    installed("share/mdsdf/scripts/regress.sh")
    assert list((tmp_path / "out/regress").rglob("edges.png"))
    assert set(prefix.rglob("*")) == before


def test_the_cluster_script_finds_the_program(installed, prefix, tmp_path):
    case = {"graph": str(prefix / "share/mdsdf/graphs/paper/figure1.yaml"),
            "expect": {"outputs": "none", "repetitions": {"A": 3, "B": 2}}}
    (tmp_path / "suite.yaml").write_text(json.dumps({"cases": [case]}))
    assert "1 passed" in installed("share/mdsdf/scripts/cluster.py", "test", "suite.yaml")


def test_the_schema_accepts_an_example_and_not_a_misspelling(prefix):
    schema = json.loads((prefix / "share/mdsdf/graph.schema.json").read_text())
    graph = yaml.safe_load((prefix / "share/mdsdf/graphs/edges.yaml").read_text())
    jsonschema.validate(graph, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({**graph, "arks": []}, schema)


@pytest.mark.parametrize("path, start", [
    ("man/man1/mdsdf.1", ".TH MDSDF 1"),
    ("bash-completion/completions/mdsdf.bash", "_mdsdf()"),
    ("zsh/vendor-completions/_mdsdf", "#compdef mdsdf"),
    ("fish/vendor_completions.d/mdsdf.fish", "complete -c mdsdf"),
])
def test_the_man_page_and_completions_are_where_their_readers_look(prefix, path, start):
    text = (prefix / "share" / path).read_text()
    assert text.startswith(start) and "schedule" in text


def test_the_manual_links_to_the_installed_examples(prefix):
    docs = prefix / "share/mdsdf/docs"
    links = re.findall(r"\]\((\.\./graphs/[^)#]+)", (docs / "examples.md").read_text())
    assert links and [link for link in links if not (docs / link).exists()] == []


def test_the_debian_package_declares_its_dependencies(tmp_path):
    run("cpack", "-B", tmp_path, cwd=BUILD)
    [package] = tmp_path.glob(f"mdsdf_{VERSION}_*.deb")

    def field(name):
        return {entry.split()[0] for entry in run("dpkg-deb", "--field", package, name).split(",")}

    assert {"libc6", "libpng16-16", "libsndfile1", "libfftw3-single3"} <= field("Depends")
    assert "graphviz" in field("Recommends")
    assert "python3-distributed" in field("Suggests")
    assert " ./usr/bin/mdsdf\n" in run("dpkg-deb", "--contents", package)
