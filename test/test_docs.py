import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_settings_page_is_current():
    made = subprocess.run(
        [sys.executable, ROOT / "docs/make_settings.py"], capture_output=True, text=True
    )
    assert made.stdout == (ROOT / "docs/settings.md").read_text(), "run `make docs`"


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), (page, target)
