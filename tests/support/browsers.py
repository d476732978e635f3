"""Headless Chromium that stays off the network."""

import contextlib
import os
import shutil
from pathlib import Path

import pytest

AXE = Path("/opt/pargrade/axe/node_modules/axe-core/axe.min.js")
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
    --disable-component-update --disable-sync --disable-dev-shm-usage""".split()


@contextlib.contextmanager
def chromium(profile):
    webdriver = pytest.importorskip("selenium.webdriver", reason="no python3-selenium")
    program, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not program or not driver:
        pytest.skip("no chromium and chromedriver on the PATH")
    options = webdriver.ChromeOptions()
    options.binary_location = program
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    # As Safari and Firefox do.
    options.add_experimental_option("prefs", {"profile.cookie_controls_mode": 1})
    # It refuses to start as root with its own sandbox.
    for flag in [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    service = webdriver.chrome.service.Service(driver)
    with webdriver.Chrome(service=service, options=options) as browser:
        yield browser


def emulate(browser, width=1200, scheme="light", media="screen", height=900):
    metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    features = [{"name": "prefers-color-scheme", "value": scheme}]
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media, "features": features})


def accessibility_faults(browser):
    """What axe-core finds on the page, by all of its usual rules."""
    if not browser.execute_script("return 'axe' in window"):
        browser.execute_script(AXE.read_text())
    faults = browser.execute_async_script(
        "axe.run({resultTypes: ['violations']}).then(found => arguments[0](found.violations))"
    )
    return [(fault["id"], node["html"][:200]) for fault in faults for node in fault["nodes"]]
