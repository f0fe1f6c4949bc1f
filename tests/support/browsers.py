"""Debian's Chromium and Firefox, without a window."""

import base64
import os
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from selenium import webdriver


def _program(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is not installed"
    return path


def _chromium() -> Any:
    options: Any = webdriver.ChromeOptions()
    options.binary_location = _program("chromium")
    flags = """headless disable-gpu disable-quic no-first-run disable-background-networking
        disable-component-update disable-sync hide-scrollbars"""
    for flag in flags.split():
        options.add_argument(f"--{flag}")
    if os.geteuid() == 0:
        options.add_argument("--no-sandbox")  # it does not start as root otherwise
    service = webdriver.chrome.service.Service(_program("chromedriver"))
    return webdriver.Chrome(options=options, service=service)


def _firefox(is_dark: bool) -> Any:
    options: Any = webdriver.FirefoxOptions()
    options.binary_location = os.path.realpath(_program("firefox-esr"))
    options.add_argument("--headless")
    options.set_preference("layout.css.prefers-color-scheme.content-override", int(not is_dark))
    service = webdriver.firefox.service.Service(_program("geckodriver"), log_path=os.devnull)
    return webdriver.Firefox(options=options, service=service)


class Browser:
    def __init__(self, name: str, is_dark: bool) -> None:
        self.name = name
        self.driver = _chromium() if name == "chromium" else _firefox(is_dark)
        if name == "chromium":
            self.emulate("prefers-color-scheme", "dark" if is_dark else "light")

    def emulate(self, feature: str, value: str) -> None:
        features = [{"name": feature, "value": value}]
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", {"features": features})

    def open(self, page: Path, width: int = 1366, height: int = 768) -> None:
        """The size is that of the page's view."""
        if self.name == "chromium":
            size = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
            self.driver.get(page.as_uri())
            return
        # No window of Firefox is as narrow as a phone, so the page stands in a frame.
        frame = page.with_suffix(".frame.html")
        frame.write_text(
            f'<body style="margin:0"><iframe src="{page.name}" style="border:0" '
            f'width="{width}" height="{height}"></iframe>'
        )
        self.driver.set_window_size(width + 200, height + 200)
        self.driver.get(frame.as_uri())
        self.driver.switch_to.frame(0)

    def evaluate(self, script: str, *arguments: Any) -> Any:
        return self.driver.execute_script(script, *arguments)

    def print(self, page: Path) -> str:
        """Prints on A4 to a PDF beside the page, and returns its text."""
        self.driver.get(page.as_uri())
        options = webdriver.common.print_page_options.PrintOptions()
        options.page_width, options.page_height, options.shrink_to_fit = 21.0, 29.7, False
        pdf = page.with_suffix(f".{self.name}.pdf")
        pdf.write_bytes(base64.b64decode(self.driver.print_page(options)))
        return subprocess.check_output(["pdftotext", "-raw", pdf, "-"], text=True)


@contextmanager
def browser(name: str, is_dark: bool = False) -> Iterator[Browser]:
    started = Browser(name, is_dark)
    try:
        yield started
    finally:
        started.driver.quit()
