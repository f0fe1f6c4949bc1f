"""The HTML page, of each command that has one."""

import re
from dataclasses import dataclass, field
from functools import cache
from html.parser import HTMLParser

import pytest
from support import nights, pages
from support.program import run
from support.reports import break_driver, drop_fp64, properties, recorded, save

TAGS = """html head meta title style body header nav main footer section h1 h2 h3 p span
    article div code a strong small details summary table thead tbody tr th td wbr figure
    figcaption ul li i dl dt dd""".split()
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
        state.one(style="label").text: [a.attributes.get("title", a.text) for a in state.all("a")]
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
    is_undated = re.search("do not say when|new report was taken at an unknown time", header)
    assert ("December 2026" in page.one("title").text) == (not is_undated)
    assert not re.findall(r"\s--[a-z]+|2026-\d\d-\d\d(?!/)", page.one("body").text)


@pytest.mark.parametrize("scene", [name for name in pages.SCENES if "hostile" in name])
def test_text_from_reports_stays_text(page_for, scene):
    assert 'A <b>&"' in page_for(scene).text


def test_the_morning_page_counts_what_is_new(page_for):
    page = page_for("fleet-since")
    first, flapping, silent = headline(page)
    assert first == "5 of 50 hosts have a new problem, and 7 more have an older one."
    assert flapping == "gpu-00001 has a problem that comes and goes."
    assert silent == "gpu-00021 has not reported for 11 days."
    assert highlights(page)[0] == (
        "New problem 5 hosts: Largest allocation fell from 34.950 GiB to 17.475 GiB (-50.0%) "
        "\u2013 NVIDIA H200, since 10 December 2026. Likely cause: driver 590.44.01"
    )
    states = grid(page)
    assert sorted(sum(states.values(), [])) == [nights.name_of(n) for n in range(50)]
    assert states["Comes and goes"] == [nights.FLAPPING.host]
    assert "has 7 of 8, none at 0000:06:00.0" in findings_of(page, nights.LOST.host).text
    assert "Nothing was found" in findings_of(page, "gpu-00000").text
    assert "Hold back driver 590.44.01, and see whether 580.178.04" in page.section("New").text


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
    assert headline(page)[0] == "gpu-41 has not reported for 68 days."
    assert page.one("header").attributes["class"] == "doubtful"
    assert grid(page)["Not reporting"] == ["gpu-41"]


def test_a_healthy_fleet_raises_no_alarm(tmp_path):
    pages.write(tmp_path, (pages.host(n, night) for n in range(3) for night in range(3)))
    for command in ["fleet"], ["fleet", "--since", "2026-12-02"], ["history"]:
        page = page_of(*command, tmp_path)
        answer = "Nothing is wrong." if command == ["fleet"] else "Nothing got worse."
        assert headline(page) == [answer] and list(grid(page)) == ["Nothing wrong"]


def test_unmet_requirements_are_not_called_old_or_new(tmp_path):
    pages.write(tmp_path, (pages.host(n, night) for n in range(3) for night in range(2)))
    page = page_of("fleet", tmp_path, "--since", "2026-12-02", "--require", "cl_khr_spir")
    assert headline(page) == ["3 hosts do not meet the requirements."]
    assert highlights(page)[0].endswith("Needed: cl_khr_spir")


def test_a_host_with_two_problems_is_counted_once_and_said_to_be(page_for):
    assert headline(page_for("history-rollout")) == [
        "4 of 8 hosts have a problem. None is new.",
        "1 of them has more than one.",
    ]


def test_a_host_without_peers_is_not_called_healthy(page_for):
    assert "no host has a peer" in headline(page_for("fleet-one"))[0]


def test_an_accepted_problem_and_a_retired_host_are_on_the_page(page_for):
    page = page_for("fleet-policy")
    assert headline(page)[-1] == "1 finding is known and accepted."
    assert grid(page)["Retired"] == ["gpu-01"] and "30 June 2099" in page.text


def test_a_stale_report_is_dated_for_its_host(page_for):
    assert "last report on 24 September 2026" in findings_of(page_for("fleet-stale"), "gpu-41").text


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
        ([2], "What went wrong is over.", "A device was gone"),
    ],
)
def test_a_fault_is_in_the_tense_of_the_last_report(tmp_path, lost, answer, message):
    page = page_of("history", losses_on(tmp_path, *lost))
    assert headline(page) == [answer] and message in highlights(page)[0]
    assert ("What to do" in page.text) == (5 in lost)


def test_a_fault_that_came_back_is_dated_by_its_return_and_counted_once(tmp_path):
    losses_on(tmp_path, 1, 4, 5)
    assert highlights(page_of("history", tmp_path))[0].endswith("since 5 December 2026")
    assert headline(page_of("fleet", tmp_path, "--since", "2026-12-02")) == [
        "gpu-00 has a new problem."
    ]


def test_hosts_that_nothing_judged_are_not_called_fine(tmp_path):
    pages.write(tmp_path, [pages.host(0, 0), pages.host(0, 1), pages.host(1, 1)])
    assert grid(page_of("history", tmp_path))["Not fully checked"] == ["gpu-01"]
    pages.write(tmp_path, (pages.host(n, 0, cards=0) for n in range(3)))
    assert list(grid(page_of("fleet", tmp_path))) == ["Not fully checked"]


@pytest.mark.parametrize("crashed, answer", [([1], "1 host has"), ([0, 1, 2], "3 hosts have")])
def test_a_crash_among_compared_hosts_comes_first(tmp_path, crashed, answer):
    reports = (
        break_driver(pages.host(n, 0)) if n in crashed else pages.host(n, 0) for n in range(3)
    )
    page = page_of("compare", pages.write(tmp_path, reports))
    assert headline(page)[0].startswith(answer) and "crashed" in highlights(page)[0]


def test_what_a_retired_host_had_stays_off_the_first_screen(tmp_path):
    pages.write(
        tmp_path, (pages.host(n, night, 4 - n * (night % 2)) for n in (0, 1) for night in range(5))
    )
    policy = save(tmp_path, {"retired": ["gpu-01"]}, ".policy.json")
    page = page_of("history", tmp_path, "--policy", policy)
    assert headline(page) == ["Nothing got worse."] and highlights(page) == []
    assert "A device was gone" in findings_of(page, "gpu-01").text


def test_a_problem_from_before_the_period_still_counts(page_for):
    page = page_for("history-since")
    assert grid(page)["Older problem"] == ["gpu-00", "gpu-01", "gpu-02", "gpu-03"]
    assert bars(findings_of(page, "gpu-00")) == [("bad", "left:0.00%;width:100.00%")]


@pytest.mark.parametrize(
    "cards, nights_with_reports, options",
    [(4, 1, []), (0, 3, []), (4, 3, ["--since", "2026-12-20"])],
)
def test_a_history_that_compared_nothing_says_so(tmp_path, cards, nights_with_reports, options):
    reports = (
        pages.host(n, night, cards) for n in range(2) for night in range(nights_with_reports)
    )
    page = page_of("history", pages.write(tmp_path, reports), *options)
    assert headline(page) == ["It cannot be told whether anything is wrong."]


@pytest.mark.parametrize(
    "night, answer", [(1, "Nothing got worse."), (2, "Not everything could be checked.")]
)
def test_only_a_gap_in_the_latest_report_leaves_a_doubt(tmp_path, night, answer):
    reports = [pages.host(n, each, cards=1) for n in range(2) for each in range(3)]
    del properties(reports[night])["max_mem_alloc_size"]
    assert headline(page_of("history", pages.write(tmp_path, reports)))[0] == answer


def test_a_fault_whose_device_was_lost_is_not_called_over(tmp_path):
    reports = [
        pages.host(0, night, cards=int(night < 2), is_harmed=night > 0) for night in range(3)
    ]
    page = page_of("history", pages.write(tmp_path, reports))
    assert "until the device was lost" in page.text and page.all(style="good") == []


def test_the_axis_of_hourly_reports_names_each_day(tmp_path):
    pages.write(tmp_path, (pages.host(0, 0, 1, minutes=60 * hour) for hour in range(84)))
    axis = page_of("history", tmp_path).all(style="axis")[0].one(style="track")
    assert texts(axis.children) == ["1 Dec", "12:00", "2 Dec", "12:00", "3 Dec", "12:00", "4 Dec"]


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
        "2 losses From 5.0 to 6.0: cl_khr_spir is gone, cl_pocl_pinned_buffers is gone; 13 gains"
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


def test_a_loss_among_unlike_devices_comes_first(tmp_path):
    pages.write(
        tmp_path, [pages.host(0, 0), pages.host(0, 1, is_harmed=True), recorded("nvidia-h200")]
    )
    assert headline(page_of("compare", tmp_path))[0].startswith("1 loss and no gain between")


def test_too_many_unlike_devices_for_bars_are_still_called_unlike(tmp_path):
    reports = [pages.host(n, 0) for n in range(9)]
    for number, report in enumerate(reports):
        for slot, device in enumerate(report["platforms"][0]["devices"]):
            device["properties"].update(name=f"Model {number}", max_samplers=slot + 16)
        report["cards"] = []
    page = page_of("compare", pages.write(tmp_path, reports))
    assert "not all of one model" in headline(page)[0] and page.all("figure") == []


def test_what_was_not_read_is_no_loss(page_for):
    assert headline(page_for("compare-probed")) == [
        "Nothing that could be compared was gained or lost."
    ]


def test_hosts_are_not_ranked_but_the_odd_one_is_named(page_for):
    page = page_for("compare-hosts")
    odd = pages.LONG_NAME.format(2)
    assert (
        highlights(page)[1] == f"Differs Largest allocation: 10 GiB on {odd}, 19.795 GiB on 3 hosts"
    )
    assert "(better)" not in page.text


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
        ("doctor", "1 warning found. 3 devices can be used, but not", "The card at 0000:04:00.0"),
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
    assert texts(page.all("li", "bad")) == [
        "Largest allocation (at least 16 GiB)  3 reports",
        "Enough devices that work  1 report",
    ]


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
