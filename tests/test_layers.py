"""The sources keep to the layers of docs/architecture.md."""
import re

BASE = {"core", "kernels", "expr", "io", "star"}
MAY_INCLUDE = {
    "core": set(),
    "kernels": {"core"},
    "expr": {"core", "kernels"},
    "io": {"core", "kernels"},
    "star": BASE,
    "graph": BASE,
    "model": BASE | {"graph"},
    "schedule": BASE | {"graph", "model"},
    "engine": BASE | {"graph", "model", "schedule"},
    "analysis": BASE | {"graph", "model", "schedule"},
    "cluster": BASE | {"graph", "model", "schedule", "engine"},
    "suite": BASE | {"graph", "cluster"},
    "report": BASE | {"graph", "model", "schedule", "engine", "analysis", "cluster", "suite"},
    "cli": BASE | {"graph", "model", "schedule", "engine", "analysis", "cluster", "suite", "report"},
}
TOKEN = re.compile(r'''//[^\n]*|R"(\w*)\((?P<raw>.*?)\)\1"|'(?:\\.|[^'\\])'|"(?P<plain>(?:\\.|[^"\\\n])*)"''', re.S)


def sources(folder):
    found = sorted(folder.rglob("*.[ch]pp"))
    assert found, folder
    return found


def included_folders(path):
    return set(re.findall(r'(?m)^#include "([^"/]+)/', path.read_text()))


def strings(path):
    return [match["raw"] or match["plain"] or "" for match in TOKEN.finditer(path.read_text())]


def test_each_layer_includes_only_those_below_it(mdsdf):
    src = mdsdf.project / "src"
    for path in sources(src):
        layer = path.relative_to(src).parts[0]
        assert included_folders(path) <= MAY_INCLUDE[layer] | {layer}, path


def test_stars_see_only_the_star_interface_and_each_other(mdsdf):
    stars = mdsdf.project / "stars"
    for path in sources(stars):
        assert included_folders(path) <= BASE | {entry.name for entry in stars.iterdir()}, path


def test_only_kernels_include_highway(mdsdf):
    for path in sources(mdsdf.project / "src") + sources(mdsdf.project / "stars"):
        assert "kernels" in path.relative_to(mdsdf.project).parts or "<hwy/" not in path.read_text(), path


def test_no_source_knows_a_star_type(mdsdf):
    """Advice may mention a type within a sentence; a string that is a type's name could only serve to find it."""
    names = set(re.findall(r"(?m)^  (\w+)  ", mdsdf("stars").stdout))
    assert "FIR" in names
    for path in sources(mdsdf.project / "src"):
        assert not names.intersection(strings(path)), path
