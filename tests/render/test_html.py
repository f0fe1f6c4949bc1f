"""The HTML page, of each command that has one."""

import re
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser

import pytest
from support import nights, pages
from support.program import run
from support.reports import drop_fp64, properties, recorded, save

TAGS = """html head meta title style body header nav main footer section h1 h2 h3 p span article div
    code a b small details summary table thead tbody tr th td wbr figure figcaption ul li i dl dt
    dd""".split()
ATTRIBUTES = """lang charset name content http-equiv class style title scope colspan data-head id
    href role tabindex aria-label aria-hidden""".split()
each_scene = pytest.mark.parametrize("scene", pages.SCENES)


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

    def one(self, tag=None, style=None):
        (found,) = self.all(tag, style)
        return found

    def section(self, heading):
        (found,) = [each for each in self.all("section") if each.one("h2").text == heading]
        return found


class Parser(HTMLParser):
    """Fails on markup that is not well-formed, or that could fetch or run anything."""

    def __init__(self):
        super().__init__()
        self.open = [Element("", {})]

    def handle_starttag(self, tag, attributes):
        assert tag in TAGS and {name for name, _ in attributes} <= set(ATTRIBUTES)
        element = Element(tag, dict(attributes))
        assert element.attributes.get("href", "#").startswith("#")
        self.open[-1].children.append(element)
        if tag not in ("meta", "wbr"):
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag

    def handle_data(self, data):
        self.open[-1].children.append(data)


def page_of(*arguments):
    parser = Parser()
    parser.feed(pages.html_of(list(arguments)))
    (page,) = parser.open
    return page


@pytest.fixture(scope="module")
def page_for(tmp_path_factory):
    return cache(lambda scene: page_of(*pages.SCENES[scene](tmp_path_factory.mktemp("reports"))))


def texts(elements):
    return [each.text for each in elements]


def headline(page):
    return texts(page.one(style="headline").all("p"))


def highlights(page):
    return [line.text for each in page.all(style="highlights") for line in each.all("li")]


def grid(page):
    """The hosts under each state."""
    return {
        state.one("b").text: [a.attributes.get("title", a.text) for a in state.all("a")]
        for state in page.one(style="hosts").all("div")
    }


def findings_of(page, host):
    """What the host's place in the grid leads to."""
    cells = page.one(style="hosts").all("a")
    (link,) = [a.attributes["href"] for a in cells if a.attributes.get("title", a.text) == host]
    (target,) = [each for each in page.all("article") if f"#{each.attributes['id']}" == link]
    return target


def bars(lane):
    return [(i.attributes["class"], i.attributes["style"]) for i in lane.all("i")]


def rows(section):
    return [texts(row.children) for row in section.all("tr")]


@each_scene
def test_it_is_one_file_whose_links_lead_to_its_parts(page_for, scene):
    page = page_for(scene)
    styles = [page.one("style").text] + [e.attributes.get("style", "") for e in page.all()]
    assert not re.search(r"url\(|@import|image-set", " ".join(styles))
    policies = [m.attributes["content"] for m in page.all("meta") if "http-equiv" in m.attributes]
    assert policies == ["default-src 'none'; style-src 'unsafe-inline'"]
    ids = [f"#{each.attributes['id']}" for each in page.all() if "id" in each.attributes]
    assert len(ids) == len(set(ids)) and {a.attributes["href"] for a in page.all("a")} <= set(ids)
    assert texts(page.one("nav").all("a")) == texts(page.all("h2"))


@each_scene
def test_it_says_what_and_when_without_options_or_timestamps(page_for, scene):
    page = page_for(scene)
    header = page.one("header").text
    assert "GPUs" in header and headline(page)
    assert ("December 2026" in page.one("title").text) == ("do not say when" not in header)
    assert not re.findall(r"\s--[a-z]+|2026-\d\d-\d\d[T ]", page.one("body").text)


@pytest.mark.parametrize("scene", [name for name in pages.SCENES if "hostile" in name])
def test_text_from_reports_stays_text(page_for, scene):
    assert 'A <b>&"' in page_for(scene).text


def test_the_morning_page_counts_what_is_new(page_for):
    page = page_for("fleet-since")
    first, silent = headline(page)
    assert first == "5 of 50 hosts have a new problem, and 7 more have an older one."
    assert re.fullmatch(r"gpu-00021 has not reported for \d+ days\.", silent)
    assert highlights(page)[0] == (
        "New problem 5 hosts: Largest allocation fell from 34.950 GiB to 17.475 GiB (-50.0%) "
        "\u2013 NVIDIA H200. Likely cause: driver 590.44.01"
    )
    states = grid(page)
    assert sorted(sum(states.values(), [])) == [nights.name_of(n) for n in range(50)]
    assert states["Problem is over"] == [nights.FLAPPING.host]
    assert "has 7 of 8, none at 0000:06:00.0" in findings_of(page, nights.LOST.host).text
    assert "Nothing was found" in findings_of(page, "gpu-00000").text


def test_a_rollout_counts_hosts_and_marks_the_bad_version(page_for):
    page = page_for("fleet")
    chart = page.section("Versions behind the problems").one("figure")
    assert [(bar.attributes["class"], " ".join(bar.text.split())) for bar in chart.all("li")] == [
        ("bad", "590.44.01 9 hosts, all affected"),
        ("plain", "580.178.04 5 hosts, none affected"),
    ]
    models = page.section("Models and driver versions")
    assert "Driver 590.44.01" in models.one("li", "bad").text
    assert ["NVIDIA H200", "NVIDIA CUDA", "all versions", "14", "112"] in rows(models)


def test_like_findings_of_several_models_share_a_line(tmp_path):
    for night, share in enumerate((1, 2)):
        for number, driver in enumerate(["nvidia-h100", "nvidia-h200", "pocl-5.0", "oclgrind"]):
            report = recorded(driver, f"h{number}")
            properties(report)["local_mem_size"]["value"] //= share
            save(tmp_path, report | {"collected_at": f"2026-12-0{night + 1}T00:00:00Z"})
    page = page_of("fleet", tmp_path, "--since", "2026-12-02")
    assert highlights(page) == ["New problem 4 hosts: Local memory fell, on 4 models"]


@pytest.mark.parametrize("command", [["fleet"], ["fleet", "--since", "2026-12-01"], ["history"]])
def test_a_silent_host_is_in_the_headline(tmp_path, command):
    page = page_of(*command, pages.one_silent(tmp_path))
    assert re.fullmatch(r"gpu-41 has not reported for \d+ days\.", headline(page)[0])
    assert page.one("header").attributes["class"] == "doubtful"
    assert grid(page)["Not reporting"] == ["gpu-41"]


def test_a_healthy_fleet_raises_no_alarm(tmp_path):
    pages.write(tmp_path, (pages.host(n, night) for n in range(3) for night in range(3)))
    for command in ["fleet"], ["fleet", "--since", "2026-12-02"], ["history"]:
        page = page_of(*command, tmp_path)
        assert headline(page) == ["Nothing is wrong."] and list(grid(page)) == ["Nothing wrong"]


def test_unmet_requirements_are_not_called_old_or_new(tmp_path):
    pages.write(tmp_path, (pages.host(n, night) for n in range(3) for night in range(2)))
    page = page_of("fleet", tmp_path, "--since", "2026-12-02", "--require", "cl_khr_spir")
    assert headline(page) == ["3 hosts do not meet the requirements."]


def test_every_problem_of_a_host_is_drawn(page_for):
    page = page_for("history-rollout")
    driver, change = ("bad", "left:25.00%;width:75.00%"), ("faint moment", "left:25.00%")
    loss = ("bad", "left:50.00%;width:50.00%")
    assert bars(findings_of(page, "gpu-01")) == [driver, loss, change]
    assert bars(findings_of(page, "gpu-02")) == [driver, change]


def test_repaired_hosts_are_not_listed_as_broken(page_for):
    page = page_for("history-rolled-back")
    assert headline(page) == ["1 of 8 hosts has a problem. None is new."]
    assert grid(page)["Problem is over"] == ["gpu-00", "gpu-02", "gpu-03"]
    assert ("good", "left:25.00%;width:50.00%") in bars(findings_of(page, "gpu-00"))


def test_reports_around_midnight_leave_no_gaps(page_for):
    page = page_for("history-midnight")
    for number in range(4):
        ((_, position),) = [b for b in bars(findings_of(page, f"gpu-0{number}")) if b[0] == "bad"]
        assert sum(map(float, re.findall(r"[\d.]+", position))) == pytest.approx(100, abs=0.02)
    assert bars(findings_of(page, "gpu-05")) == []


def losses_on(folder, *lost):
    return pages.write(folder, (pages.host(0, night, 4 - (night in lost)) for night in range(6)))


@pytest.mark.parametrize(
    "lost, answer, message",
    [
        ([5], "gpu-00 has a new problem.", "A device is gone"),
        ([4, 5], "gpu-00 has a problem. None is new.", "A device is gone"),
        ([1, 3], "gpu-00 has a problem that comes and goes.", "A device was gone"),
        ([1, 5], "gpu-00 has a new problem.", "A device is gone"),
        ([2], "Nothing is wrong any more.", "A device was gone"),
    ],
)
def test_a_fault_is_in_the_tense_of_the_last_report(tmp_path, lost, answer, message):
    page = page_of("history", losses_on(tmp_path, *lost))
    assert headline(page) == [answer] and message in highlights(page)[0]
    assert ("What to do" in page.text) == (5 in lost)


def test_a_fault_that_is_over_is_so_in_text_too(tmp_path):
    out = run("history", losses_on(tmp_path, 2)).out
    assert re.search(r"resolved .* a device was gone", out) and "remedy" not in out


def test_a_pause_is_drawn_and_dated(tmp_path):
    pages.write(tmp_path, (pages.host(0, night) for night in (0, 1, 2, 3, 8, 9)))
    lane = page_of("history", tmp_path).one(style="timeline")
    assert bars(lane) == [("faint", "left:40.00%;width:40.00%")]
    assert "between 4 December 2026 and 9 December 2026" in lane.text


def test_undated_reports_are_drawn_by_their_order(tmp_path):
    for number in range(4):
        report = recorded(host="h")
        if number > 1:
            drop_fp64(properties(report))
        properties(report)["max_samplers"] += number
        save(tmp_path, {k: v for k, v in report.items() if k != "collected_at"}, f"{number}.json")
    lanes = page_of("history", tmp_path).one(style="timeline")
    assert ("bad", "left:50.00%;width:50.00%") in bars(lanes) and "Report 3" in lanes.text


@pytest.mark.slow
@pytest.mark.parametrize("all_differ", [False, True])
def test_three_thousand_hosts_fit_two_megabytes_with_every_loss(tmp_path, all_differ):
    pages.large(tmp_path, all_differ)
    losers = range(0, 3000, 1 if all_differ else 43)
    for command in ["fleet", "--since", "2026-12-02"], ["history"], ["fleet"], ["show"]:
        html = pages.html_of([*command, tmp_path])
        assert len(html.encode()) < 2_000_000, command
        assert len(set(re.findall(r"node-\d+\.example", html))) == 3000
        if command in (["fleet"], ["show"]):
            continue
        assert set(re.findall(r"(\w{8})-1111-", html)) == {f"{n:08x}" for n in losers}
        assert len(set(re.findall(r"cl_x_\d+", html))) == 3000 * all_differ


def test_versions_open_with_what_each_gained_and_lost(page_for):
    page = page_for("compare-versions")
    assert page.one("h1").text == "Portable Computing Language, from version 3.1+debian to 7.1"
    assert highlights(page)[1] == (
        "2 losses From 5.0 to 6.0: worse in cl_khr_spir, cl_pocl_pinned_buffers; 13 gains"
    )
    table = rows(page.section("Extensions and features"))
    assert ["cl_pocl_pinned_buffers", "\u2013", "yes (better)", "no (worse)", "\u2013"] in table
    assert "4094, 4095" in page.section("Properties").text


def test_unlike_devices_get_bars_and_ticks_and_no_marks(page_for):
    page = page_for("compare-unlike")
    assert not page.all(style="bad") + page.all(style="good") and "(worse)" not in page.text
    h100, h200, *_ = page.section("Limits").all("figure")[0].all("li")
    assert "79.179 GiB" in h100.text
    assert [bar.one("i").attributes["style"] for bar in (h100, h200)] == [
        "width:56.6%",
        "width:100.0%",
    ]
    ticks = ["\u2713", "\u2713", *"\u2013" * 4]
    assert ["cl_nv_copy_opts", *ticks] in rows(page.section("Extensions and features"))


def test_a_wide_comparison_is_cut_into_tables_that_fit_paper(tmp_path):
    pages.write(tmp_path, (pages.host(n, 0, is_harmed=n == 3) for n in range(20)))
    heads = [
        texts(head.all("th"))[1:]
        for head in page_of("compare", tmp_path).section("Properties").all("thead")
    ]
    assert sum(heads, []) == [f"gpu-{n:02}" for n in range(20)] and max(map(len, heads)) <= 8


@pytest.mark.parametrize(
    "scene, answer, first",
    [
        ("diff", "Something got worse: 3 problems.", "The device at 0000:04:00.0"),
        ("check", "No device meets every requirement.", "Needed: cl_khr_fp64 (double precision)"),
        ("doctor", "1 warning found. 3 devices can be used.", "The card at 0000:04:00.0"),
        ("census", "50 hosts with at least 283 cards, besides 4 cards", "gpu-00005: 4 cards"),
    ],
)
def test_the_other_pages_open_with_their_answer(page_for, scene, answer, first):
    assert (
        headline(page_for(scene))[0].startswith(answer) and first in highlights(page_for(scene))[0]
    )


def test_many_reports_are_counted_by_requirement(page_for):
    page = page_for("check-many")
    assert headline(page) == ["3 of 7 reports meet the requirements. 4 do not."]
    assert "Largest allocation (at least 16 GiB)  3 reports" in page.one("li", "bad").text


def test_a_page_that_cannot_tell_says_so(tmp_path):
    old = save(tmp_path, recorded("none"))
    page = page_of("diff", old, save(tmp_path, recorded()))
    assert headline(page)[0].startswith("It cannot be told whether anything got worse")
    assert "nothing was compared" in highlights(page)[0]


def test_a_page_has_as_much_without_all_as_with_it(tmp_path):
    for scene in "diff", "doctor", "history-rolled-back", "census":
        (tmp_path / scene).mkdir()
        arguments = pages.SCENES[scene](tmp_path / scene)
        assert pages.html_of(arguments) == pages.html_of([*arguments, "--all"])
