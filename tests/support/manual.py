"""The examples of the manual, read from its Markdown and its man pages alike."""

import re
from dataclasses import dataclass
from pathlib import Path

from .program import ROOT

README = ROOT / "README.md"
FOR_CONTRIBUTORS = [ROOT / "docs/architecture.md", ROOT / "docs/performance.md"]
GUIDES = [page for page in sorted(ROOT.glob("docs/*.md")) if page not in FOR_CONTRIBUTORS]
MAN_PAGES = sorted(ROOT.glob("man/*"))

# Each fits a heading, or a block with its kind. In a man page the kind is a comment: .EX \" sql
MARKDOWN = re.compile(
    r"^#+ (?P<heading>.*)|^```(?P<kind>.*)\n(?P<text>(?s:.*?))^```$|`(?P<inline>clreport [^`]+)`",
    re.M,
)
ROFF = re.compile(
    r'^\.S[HS] (?P<heading>.*)|^\.EX(?: \\" )?(?P<kind>.*)\n(?P<text>(?s:.*?))^\.EE$', re.M
)
ESCAPES = {r"\-": "-", r"\(aq": "'", r"\(ti": "~", r"\&": "", r"\e": "\\"}


@dataclass
class Example:
    heading: str
    kind: str
    text: str


def from_roff(text: str) -> str:
    """An escape that is not listed is an error, since the reader would not see what is run."""
    return re.sub(r"\\(\(..|.)", lambda escape: ESCAPES[escape[0]], text, flags=re.S)


def examples(page: Path) -> list[Example]:
    """In the page's order. A command within a sentence is of the kind "inline"."""
    is_markdown = page.suffix == ".md"
    heading, found = "", []
    for match in (MARKDOWN if is_markdown else ROFF).finditer(page.read_text()):
        if match["heading"]:
            heading = match["heading"]
        elif match["text"] is None:
            found.append(Example(heading, "inline", match["inline"]))
        else:
            text = match["text"] if is_markdown else from_roff(match["text"])
            found.append(Example(heading, match["kind"], text))
    return found


def example(kind: str, heading: str) -> str:
    """The only block of that kind under that heading, on whichever page it is."""
    (text,) = [
        found.text
        for page in (README, *GUIDES, *MAN_PAGES)
        for found in examples(page)
        if (found.kind, found.heading) == (kind, heading)
    ]
    return text


def archive_commands() -> str:
    """What the README tells a user to do with an archive."""
    (text,) = [found.text for found in examples(README) if "\ntar " in found.text]
    return text
