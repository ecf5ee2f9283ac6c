"""The star reference, the schema and the manual agree with the program."""
import json
import re

import jsonschema
import numpy as np
import pytest
import soundfile
import yaml
from PIL import Image


def type_names(mdsdf):
    return re.findall(r"(?m)^  (\w+)  ", mdsdf("stars").stdout)


def validator(mdsdf):
    schema = json.loads(mdsdf("stars", "--schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def examples(mdsdf):
    found = re.findall(r"```yaml\n(.*?)\n```", mdsdf("stars", "--markdown").stdout, re.S)
    assert [yaml.safe_load(example)["type"] for example in found] == type_names(mdsdf)
    return found


def make_file(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    if path.suffix == ".npy":
        np.save(path, np.ones((4, 4)))
    elif path.suffix in (".csv", ".txt"):
        path.write_text("1,2,3\n")
    elif path.suffix in (".wav", ".flac"):
        soundfile.write(path, np.zeros(8), 8000)
    else:
        Image.new("L", (4, 4)).save(path)


def test_one_star_is_described_in_any_letter_case(mdsdf):
    text = mdsdf("stars", "fir").stdout
    assert text.startswith("FIR: ")
    for part in ("Ports", "origin (offset; optional)", "nearest, reflect, mirror or wrap; default zero", "{type: FIR"):
        assert part in text


def test_bad_requests_are_refused(mdsdf):
    assert "did you mean 'Downsample'" in mdsdf("stars", "Downsampel", status=2).stderr
    assert "only one of" in mdsdf("stars", "FIR", "--schema", status=2).stderr


def test_the_reference_page_is_current(mdsdf):
    page = (mdsdf.project / "docs" / "stars.md").read_text()
    assert page == mdsdf("stars", "--markdown").stdout, "run: build/mdsdf stars --markdown > docs/stars.md"


def test_every_example_loads_and_fits_the_schema(mdsdf):
    schema = validator(mdsdf)
    for example in examples(mdsdf):
        for name in re.findall(r"[\w/*%-]+\.(?:npy|csv|txt|wav|flac|png|jpg|tif)\b", example):
            make_file(mdsdf.folder / name.replace("*", "0"))
        # The other star keeps the graph from being scheduled, so all examples end alike: in inputs without arcs.
        graph = f"stars:\n  example: {example}\n  unfed: {{type: Fork}}\n"
        errors = re.findall(r"error: (.*)", mdsdf("check", mdsdf.write(graph), status=2).stderr)
        assert errors and all(error.endswith("has no arc") for error in errors), (example, errors)
        schema.validate(yaml.safe_load(graph))


def test_the_schema_accepts_the_projects_graphs(mdsdf):
    schema = validator(mdsdf)
    documents = {path: yaml.safe_load(path.read_text()) for path in (mdsdf.project / "graphs").rglob("*.yaml")}
    graphs = {path: document for path, document in documents.items() if "stars" in document}
    assert graphs
    for path, graph in graphs.items():
        assert [error.message for error in schema.iter_errors(graph)] == [], path


def test_the_schema_accepts_params_and_arithmetic(mdsdf):
    validator(mdsdf).validate(yaml.safe_load("""
        time: $axis
        stars:
          a: {type: fir, taps: [[1, 1 / 3], $row], origin: 2 * $n, border: $border}
          b: {type: Cast, dtype: fixed2.14, rounding: Floor}
          c: {type: lib/own.yaml, anything: 1}
          d: {type: $kind, anything: 1}
        arcs: [a -> b, {from: b, to: c, delay: [0, $n]}]"""))


@pytest.mark.parametrize("text", [
    "stars: {a: {type: FIR, taps: 1, boarder: zero}}",
    "stars: {a: {type: FIR, taps: 1, border: zeros}}",
    "stars: {a: {type: FRI}}",
    "stars: {a: {type: Expr}}",
    "stars: {a: {type: Downsample, in: [0, 2]}}",
    "{stars: {a: {type: Fork}}, arks: []}",
    "{stars: {a: {type: Fork}}, arcs: [a]}",
    "{stars: {a: {type: Fork}}, arcs: [{from: a, to: a, dealy: 1}]}",
])
def test_the_schema_rejects_slips(mdsdf, text):
    assert not validator(mdsdf).is_valid(yaml.safe_load(text))


def test_the_schema_has_the_keys_that_the_loader_takes(mdsdf):
    schema = validator(mdsdf).schema
    for slip, part in [("zzzzzz: 1", schema), ("arcs: [{zzzzzz: 1}]", schema["definitions"]["arc"])]:
        graph = "stars: {a: {type: Actor}}\n" + slip
        choices = re.search("the choices are (.*)", mdsdf("check", mdsdf.write(graph), status=2).stderr)[1]
        assert set(choices.split(", ")) == set(part["properties"])
