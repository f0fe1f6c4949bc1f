"""The HTML page, of each command that has one."""

import re
from dataclasses import dataclass, field
from html.parser import HTMLParser

import pytest
from support import nights
from support.program import RECORDINGS, run
from support.reports import HOSTILE, drop_fp64, properties, recorded, save

TAGS = """html head meta title style body header main section h1 h2 p span article div code pre
    details summary table thead tbody tr th td wbr figure figcaption ul li i""".split()
ATTRIBUTES = (
    "lang charset name content http-equiv class style title scope colspan data-head".split()
)
ANY_VERDICT = (0, 1, 3)


@dataclass
class Element:
    tag: str
    attributes: dict
    children: list = field(default_factory=list)

    @property
    def text(self):
        return "".join(c if isinstance(c, str) else c.text for c in self.children)

    def all(self, tag=None, style=None):
        """The elements below this one, with this tag and this class."""
        found = []
        for child in self.children:
            if isinstance(child, Element):
                classes = child.attributes.get("class", "").split()
                if tag in (None, child.tag) and style in (None, *classes):
                    found.append(child)
                found += child.all(tag, style)
        return found


class Parser(HTMLParser):
    """Fails on markup that is not well-formed, or that could fetch or run anything."""

    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS and {name for name, _ in attributes} <= set(ATTRIBUTES)
        element = Element(tag, dict(attributes))
        self.open[-1].children.append(element)
        if tag not in ("meta", "wbr"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def page_of(*arguments):
    parser = Parser()
    parser.feed(run(*arguments, "-f", "html", code=ANY_VERDICT).out)
    (page,) = parser.open
    return page


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    return nights.write_night(tmp_path_factory.mktemp("fleet"), 120, nights.NIGHTS - 1)


@pytest.fixture
def hostile(tmp_path):
    for number in range(6):
        report = recorded(host=f"{HOSTILE}<script>{number // 2}")
        report["collected_at"] = f"2026-12-0{number % 2 + 1}T00:00:00Z"
        report["platforms"][0]["properties"]["name"] = HOSTILE
        properties(report).update(name=HOSTILE, driver_version=f'"><img src=x>{number % 2}')
        if number != 5:
            properties(report)["extensions"].append("cl_<script>_x")
        save(tmp_path, report)
    return tmp_path


@pytest.mark.parametrize("command", ["compare", "fleet", "history"])
def test_it_fetches_nothing_and_text_stays_text(hostile, command):
    page = page_of(command, hostile)
    assert "cl_<script>_x" in page.text and 'A <b>&"' in page.text
    styles = [page.all("style")[0].text] + [e.attributes.get("style", "") for e in page.all()]
    assert not re.search(r"url\(|@import|image-set", " ".join(styles))
    policies = [m.attributes["content"] for m in page.all("meta") if "http-equiv" in m.attributes]
    assert policies == ["default-src 'none'; style-src 'unsafe-inline'"]


def test_a_comparison_has_no_verdict_and_no_fold():
    inputs = sorted(RECORDINGS.glob("pocl-*/clinfo.json"))
    page = page_of("compare", *inputs, "--all")
    assert page.all("h1")[0].text == "clreport compare" and page.all("details") == []
    table = [
        [c.text for c in row.children] for grid in page.all(style="grid") for row in grid.all("tr")
    ]
    assert ["cl_pocl_pinned_buffers", "no", "yes (better)", "no (worse)", "no"] in table


def test_a_long_table_folds_and_keeps_every_row(tmp_path):
    for number in range(30):
        save(tmp_path, recorded(host=f"gpu-{number:05}"))
    reports = page_of("compare", tmp_path).all("section")[-1]
    (fold,) = reports.all("details")
    assert (
        fold.all("summary")[0].text == "15 more rows" and len(fold.all("tbody")[0].all("tr")) == 15
    )
    whole = {span.text for span in reports.all(style="whole")}
    assert {f"gpu-{number:05}" for number in range(30)} <= whole


def test_fleet_leads_with_the_verdict_the_date_and_the_problems(fleet):
    page = page_of("fleet", fleet)
    assert page.all("title")[0].text == page.all("h1")[0].text == "clreport fleet: FAIL"
    assert nights.time_of(0, nights.NIGHTS - 1)[:10] in page.all("header")[0].text
    assert page.all("section")[0].all("article") and page.all("figure")


def test_fleet_folds_every_host_of_a_problem_under_it(fleet):
    damaged = [nights.name_of(n) for n in range(120) if nights.has_new_driver(n, nights.NIGHTS - 1)]
    (problem,) = [a for a in page_of("fleet", fleet).all("article") if "max_mem_alloc" in a.text]
    assert problem.all("details")[0].all("pre")[0].text.split() == damaged


def test_history_draws_each_stretch_in_its_place_and_tells_it_in_words(tmp_path):
    for day in 1, 2, 3, 4:
        report = recorded(host="gpu-00017") | {"collected_at": f"2026-12-0{day}T00:00:00Z"}
        if day > 2:
            drop_fp64(properties(report))
        save(tmp_path, report)
    (lane,) = page_of("history", tmp_path).all(style="lane")
    (worse,) = lane.all("i", "bad")
    assert lane.all(style="who")[0].text == "gpu-00017" and worse.text.startswith("\u00d7")
    assert worse.attributes["style"] == "left:50%;width:50%"
    assert "cl_khr_fp64" in worse.attributes["title"]
    assert worse.attributes["title"] in [p.text for p in lane.all("p")]


def test_history_folds_many_lanes_and_says_what_it_does_not_draw(tmp_path):
    for number in range(1010):
        for day in 1, 2:
            report = recorded("oclgrind", f"h{number}")
            report["collected_at"] = f"2026-12-0{day}T00:00:00Z"
            properties(report)["extensions"] += [f"cl_vendor_{number}"] * (day == 1)
            save(tmp_path, report)
    page = page_of("history", tmp_path)
    (fold,) = page.all(style="timeline")[0].all(style="more")
    assert len(page.all(style="lane")) == 1000 and len(fold.all(style="lane")) == 975
    assert "which leaves out 10 hosts" in page.text
