"""The HTML report, in a headless browser."""

import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from support import classified

from pcbench.records import store
from pcbench.report.confusion import confusion_of

NAMES = ["<script>document.title='run'</script>", "=1+1", "a_b&c", "$x^{%#~\\"]


@pytest.fixture(scope="module")
def browser():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("needs chromedriver and Chromium on PATH")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    quiet = ["background-networking", "component-update", "sync", "gpu", "quic"]
    flags = ["--headless", "--no-first-run", *(f"--disable-{name}" for name in quiet)]
    for flag in flags + ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0):
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL"})
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as own:
        yield own


@pytest.fixture
def named():
    truth = np.arange(100) % 4
    for number, (name, ms) in enumerate(zip(NAMES, (9.0, 100.0, 2.0, 30.0), strict=True)):
        said = np.where(np.arange(100) < 90 - 10 * number, truth, (truth + 1) % 4)
        store.save(classified(truth, said, name, ms=ms, dataset="own"), Path("results"))


def test_the_page_stands_alone_sorts_filters_and_keeps_names_text(cli, browser, named):
    assert cli("report --dataset own").status == 0
    shutil.copy("report/index.html", "alone.html")
    browser.get(Path("alone.html").absolute().as_uri())

    def names():
        cells = browser.find_elements("css selector", "tr:not([hidden]) td.name")
        return [cell.text for cell in cells if cell.text in NAMES]

    assert names() == NAMES and browser.title == "pcbench report"
    latency = browser.find_element("xpath", "//th[button/span='Latency']")
    latency.click()
    assert names() == [NAMES[i] for i in (2, 0, 3, 1)]
    latency.click()
    assert names() == [NAMES[i] for i in (1, 3, 0, 2)]
    box = browser.find_element("id", "filter")
    box.send_keys("latency < 50 oa>65")
    assert names() == [NAMES[0], NAMES[2]]
    box.send_keys(" b&c")
    assert names() == [NAMES[2]]
    decoded = "return Promise.all([...document.images].map(i => (i.loading = 'eager', i.decode())))"
    assert len(browser.execute_script(decoded)) == 5
    assert browser.get_log("browser") == []
    (plot,) = Path("report/plots").glob("accuracy-latency-*.svg")
    assert set(NAMES) <= {element.text for element in ElementTree.parse(plot).iter()}


def test_the_latex_compiles(cli, named):
    if not shutil.which("pdflatex"):
        pytest.skip("needs pdflatex")
    tables = [
        cli("compare --reference --format latex", option).out for option in ("", "--metric iou/*")
    ]
    body = "".join(tables).replace(r"\end{table}", r"\end{table}\clearpage")
    Path("t.tex").write_text(
        rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{body}\end{{document}}"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "t.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-1000:]
    assert r"a\_b\&c" in body


def test_a_page_that_is_not_ours_is_never_overwritten(cli, named):
    Path("index.html").write_text("mine")
    assert cli("report --out .").refused("no report of pcbench")
    assert cli("report --results none").refused("no such record")
    assert cli("report").status == cli("report").status == 0


def test_a_confusion_matrix_counts_classes_that_the_truth_lacks():
    found = confusion_of(classified([0, 0, 2, 2, 2], [0, 1, 2, 0, 3]))
    assert (found.true, found.predicted) == (["a", "c"], ["a", "c", "any other"])
    assert found.counts.tolist() == [[1, 0, 1], [1, 1, 1]]
