"""Takes the README's picture of a page. Usage: picture.py FILE.png"""

import sys
import tempfile
from pathlib import Path

from support import pages
from support.browsers import browser

WIDTH = 1100

with tempfile.TemporaryDirectory() as reports, tempfile.TemporaryDirectory() as folder:
    page = Path(folder) / "history.html"
    page.write_text(pages.html_of(pages.SCENES["history-rollout"](Path(reports))))
    with browser("chromium") as viewer:
        viewer.open(page, WIDTH)
        end = "return document.querySelector('.timeline').getBoundingClientRect().bottom"
        viewer.open(page, WIDTH, round(viewer.evaluate(end)) + 24)
        viewer.driver.save_screenshot(sys.argv[1])
