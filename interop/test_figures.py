"""An XML parser and Poppler read a figure's names, in any script."""

import subprocess
from pathlib import Path
from xml.etree import ElementTree

# The Arabic has a ligature. The last character is for private use, so fonts leave it out.
NAMES = ["倒立摆", "مكافأة السلامة", "स्थिति", "Опыт", "<b>&amp;", "lost\U0010fffd"]
EXPERIMENT = """
steps = 1024
env = { id = "cartpole", count = 64 }
learner = { hidden = [8], horizon = 16 }
"""


def poppler(*line):
    return subprocess.run(line, capture_output=True, encoding="utf-8", check=True).stdout


def test_names_are_text_in_svg_and_pdf(rollick):
    terms = "".join(f'reward."{name}".expr = "1"\n' for name in NAMES)
    Path("names.toml").write_text(EXPERIMENT + terms, encoding="utf-8")
    rollick("train names.toml --out run.rollick")
    rollick("export run.rollick --svg a.svg --pdf a.pdf")
    rollick("export run.rollick --pdf b.pdf")
    assert Path("a.pdf").read_bytes() == Path("b.pdf").read_bytes()

    texts = [text.text for text in ElementTree.parse("a.svg").findall("{*}text")]
    extracted = poppler("pdftotext", "a.pdf", "-")
    for name in NAMES:
        assert name in texts
        assert name in extracted

    # The bundled font has neither Chinese nor Arabic. Each row ends in whether its font is
    # embedded, is a subset and maps to Unicode, and then in the two numbers of its object.
    fonts = poppler("pdffonts", "a.pdf").splitlines()[2:]
    assert len(fonts) > 1
    assert all(font.split()[-5:-2] == ["yes"] * 3 for font in fonts)
