"""Reading SVG, and the names that are hardest to write into it."""
import base64
import io
from xml.etree import ElementTree

import numpy as np
from PIL import Image

HOSTILE = ['a<b>&"c\'', "&lt;x&amp;&#60;&foo;", "\\N\\G\\n\\\\", "]]><!-- {x|y}", "%s {0} é日本"]
SCRIPT = '</script></title><img src="x" onerror="alert(1)">'
CONTROLS = "bell\a esc\x1b[31m csi\x9b end"


def parse(path):
    return ElementTree.parse(path).getroot()


def words(element):
    return [text.text.replace("\xa0", " ").strip() for text in element.findall(".//{*}text")]


def picture(url):
    return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))))


def chain(names, sink):
    """A graph of one Gain for each name."""
    stars = {"source": {"type": "Generate", "out": [4, 6], "expr": "row"},
             **{name: {"type": "Gain", "gain": 1} for name in names}, "sink": sink}
    order = list(stars)
    return {"stars": stars, "arcs": [{"from": a, "to": b} for a, b in zip(order, order[1:])]}
