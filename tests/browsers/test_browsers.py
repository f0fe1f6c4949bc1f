"""The HTML pages in Chromium and Firefox: on a desk, a phone and paper, and to a screen reader."""

from functools import cache

import pytest
from support import pages
from support.browsers import browser

SCENES = pages.SCENES | pages.LARGE_SCENES
SIZES = {"desk": (1366, 768), "phone": (390, 844)}
each_scene = pytest.mark.parametrize("scene", SCENES)
each_size = pytest.mark.parametrize("size", SIZES)

OPEN_ALL = "document.querySelectorAll('details').forEach(each => each.open = true)"
TEXTS = """
const texts = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
while (walker.nextNode())
    if (walker.currentNode.data.trim()) texts.push(walker.currentNode);
"""
# Text may lie outside the view only in a frame that scrolls, and may never stick out of its cell.
CUT_TEXTS = f"""{TEXTS}
return texts.filter(text => {{
    const range = document.createRange(), parent = text.parentElement;
    range.selectNodeContents(text);
    const own = range.getBoundingClientRect(), frame = parent.closest('.box');
    const scrolls = frame && getComputedStyle(frame).overflowX == 'auto';
    const limit = parent.closest('td, th, article, figure, header, .timeline, body');
    return own.width && (own.right > limit.getBoundingClientRect().right + 1 ||
                         (!scrolls && own.right > innerWidth));
}}).map(text => text.data.slice(0, 80));
"""
# The formula is that of WCAG 2.
LEAST_CONTRAST = f"""{TEXTS}
const paint = new OffscreenCanvas(1, 1).getContext('2d', {{willReadFrequently: true}});
function luminance(colours) {{
    for (const colour of colours) {{ paint.fillStyle = colour; paint.fillRect(0, 0, 1, 1); }}
    const [r, g, b] = [...paint.getImageData(0, 0, 1, 1).data].map(c => c / 255)
        .map(c => c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
}}
return Math.min(...texts.map(text => {{
    const layers = [];
    for (let at = text.parentElement; at; at = at.parentElement)
        layers.unshift(getComputedStyle(at).backgroundColor);
    const ratio = luminance([getComputedStyle(text.parentElement).color]) / luminance(layers);
    return Math.max(ratio, 1 / ratio);
}}));
"""


@pytest.fixture(scope="module")
def page_of(tmp_path_factory):
    @cache
    def write(scene):
        page = tmp_path_factory.mktemp("pages") / f"{scene}.html"
        page.write_text(pages.html_of(SCENES[scene](tmp_path_factory.mktemp("reports"))))
        return page

    return write


@pytest.fixture(scope="module", params=["chromium", "firefox"])
def viewer(request):
    with browser(request.param) as started:
        yield started


@each_scene
@each_size
def test_it_fits_and_asks_for_nothing(viewer, page_of, scene, size):
    width, height = SIZES[size]
    viewer.open(page_of(scene), width, height)
    viewer.evaluate(OPEN_ALL)
    assert viewer.evaluate("return innerWidth") == width
    assert viewer.evaluate("return document.documentElement.scrollWidth") <= width
    assert viewer.evaluate(CUT_TEXTS) == []
    assert viewer.evaluate("return performance.getEntriesByType('resource').length") == 0


@each_scene
@each_size
def test_the_answer_is_on_the_first_screen(viewer, page_of, scene, size):
    viewer.open(page_of(scene), *SIZES[size])
    last = "nav" if size == "desk" else ".headline + p"
    bottom = f"return document.querySelector('{last}').getBoundingClientRect().bottom"
    assert viewer.evaluate(bottom) <= SIZES[size][1]


@each_scene
def test_every_word_is_on_paper(viewer, page_of, scene):
    viewer.open(page_of(scene))
    texts = viewer.evaluate(f"{TEXTS} return texts.map(text => text.data)")
    words = {word for text in texts for word in text.split() if word.isascii()}
    printed = "".join(viewer.print(page_of(scene)).split())
    assert len(words) > 20 and sorted(word for word in words if word not in printed) == []


@each_scene
def test_links_and_controls_have_names(viewer, page_of, scene):
    viewer.driver.get(page_of(scene).as_uri())
    viewer.evaluate(OPEN_ALL)
    for kind in "header a", "nav", ".hosts a", "summary", "[role]":
        found = viewer.driver.find_elements("css selector", kind)
        for element in found[:: len(found) // 4 + 1]:
            assert any(c.isalnum() for c in element.accessible_name), kind


@pytest.mark.parametrize("scene", ["fleet-large", "history-large"])
@pytest.mark.parametrize("number, has_loss", [(2967, True), (2, False)])
def test_a_square_leads_to_its_hosts_findings(viewer, page_of, scene, number, has_loss):
    name = pages.LONG_NAME.format(number)
    viewer.driver.get(page_of(scene).as_uri())
    square = viewer.driver.find_element("css selector", f'.hosts a[title="{name}"]')
    assert square.accessible_name == name
    square.click()
    target = viewer.driver.find_element("css selector", ":target")
    assert target.is_displayed() and name in target.get_attribute("textContent")
    assert ("device is gone" in target.text) == has_loss


@pytest.mark.parametrize("name", ["chromium", "firefox"])
@pytest.mark.parametrize("is_dark", [False, True])
def test_text_stands_out_in_light_and_dark(page_of, name, is_dark):
    with browser(name, is_dark) as viewer:
        for scene in "fleet-since", "history", "compare-versions", "compare-unlike", "diff-check":
            viewer.driver.get(page_of(scene).as_uri())
            page = viewer.evaluate("return getComputedStyle(document.body).backgroundColor")
            assert (int(page.removeprefix("rgb(").split(",")[0]) < 50) == is_dark
            assert viewer.evaluate(LEAST_CONTRAST) >= 4.5, scene


@pytest.mark.parametrize("scene, shape", [("fleet-since", ".bar i"), ("history", ".track i.bad")])
def test_bars_stay_under_forced_colours(page_of, scene, shape):
    with browser("chromium") as viewer:
        viewer.emulate("forced-colors", "active")
        viewer.open(page_of(scene))
        colour = "return getComputedStyle(document.querySelector(arguments[0])).backgroundColor"
        assert viewer.evaluate(colour, shape) == "rgb(0, 0, 0)" != viewer.evaluate(colour, "body")
