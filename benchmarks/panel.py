"""Time the panel in Chromium, against a warm kernel with 100,000 memories.

python -m benchmarks.panel DATA [--stores FOLDER]
"""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import Browser

from benchmarks.kernels import Kernel
from benchmarks.operations import lived_in_store
from benchmarks.report import Timings
from benchmarks.speed import kernel_on_copy
from benchmarks.workload import Workload
from tests.panel.browser import chromium

SIZE, OPENINGS, SEARCHES = 100_000, 20, 100

#: Gives the page's clock, in seconds, after the first frame in which a condition holds.
_CLOCK = """
window.paintedWhen = async holds => {
  do await new Promise(requestAnimationFrame)
  while (!holds())
  await new Promise(resolve => setTimeout(resolve))
  return performance.now() / 1000
}
window.firstView = paintedWhen(
  () => document.querySelector('.sphere') && !document.querySelector('.loading'),
)
"""
_SEARCH = """async text => {
  const box = document.querySelector('[type=search]')
  const start = performance.now() / 1000
  box.value = text
  box.dispatchEvent(new InputEvent('input'))
  return (await paintedWhen(() => document.querySelector('.results[aria-busy=false]'))) - start
}"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--stores", type=Path, help="keep the filled stores here between runs")
    options = parser.parse_args()
    workload, timings = Workload(options.data), Timings()
    with tempfile.TemporaryDirectory() as scratch:
        store = lived_in_store(options.stores or Path(scratch), options.data, workload, SIZE)
        with kernel_on_copy(store, "default") as kernel, chromium() as browser:
            kernel.settle()
            kernel.call("pulse")  # waits until the store is loaded
            timings.add("first view", [first_view(browser, kernel) for _ in range(OPENINGS)])
            timings.add("search", searches(browser, kernel, workload))


def first_view(browser: Browser, kernel: Kernel) -> float:
    """From the start of navigation, with an empty cache, until all of Home is drawn."""
    with browser.new_context() as context:
        context.add_init_script(_CLOCK)
        page = context.new_page()
        page.goto(kernel.call("ticket")["url"])
        return page.evaluate("firstView")


def searches(browser: Browser, kernel: Kernel, workload: Workload) -> list[float]:
    """From a keystroke until its results are drawn. Texts are cut anywhere, as in typing."""
    typed = (text[: 4 + number % 30] for number, text in enumerate(workload.turns[:SEARCHES]))
    with browser.new_context() as context:
        context.add_init_script(_CLOCK)
        page = context.new_page()
        page.goto(f"{kernel.call('ticket')['url']}#/memories")
        page.locator(".listing").wait_for()
        return [page.evaluate(_SEARCH, text) for text in dict.fromkeys(typed)]


if __name__ == "__main__":
    main()
