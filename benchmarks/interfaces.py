"""Each study through the API, the command line and the browser, in import floors."""

import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from measure import LEGIBILITY, import_floor, latin_fonts, process, row, seconds

import legibility as lg

CJK = "Noto Sans CJK JP"


def han(count):
    return "".join(map(chr, range(0x4E00, 0x4E00 + count)))


def studies(_):
    fonts = latin_fonts()
    cases = [
        ("analyze, 5 symbols", "analyze", fonts[3:4], {"chars": "Il1O0"}, ""),
        ("analyze, 62", "analyze", ["Inter"], {"size": "12px"}, "≤ 6, < 500 MB"),
        ("analyze, 62, another font", "analyze", fonts[9:10], {"size": "12px"}, "≤ 6"),
        ("analyze, 62, ideal model", "analyze", ["Inter"], {"model": "ideal"}, "≤ 6"),
        ("analyze, 62, on a pixel grid", "analyze", fonts[5:6], {"size": "9px", "ppi": 96}, ""),
        ("analyze, 620", "analyze", [CJK], {"chars": han(620)}, ""),
        ("analyze, 2,000", "analyze", [CJK], {"chars": han(2000)}, "≤ 400, < 2 GB"),
        ("compare, 2 fonts", "compare", fonts[:2], {}, ""),
        ("compare, 20", "compare", fonts[:20], {}, "≤ 30"),
        ("tune, 10 digits", "tune", ["Fira Code"], {"set": "digits"}, ""),
        ("tune, 62", "tune", ["Inter"], {}, ""),
        ("alphabet, 32 of 62", "alphabet", fonts[7:8], {}, ""),
        ("alphabet, 32 of 620", "alphabet", [CJK], {"chars": han(620)}, ""),
        ("check, 62", "check", ["B612"], {}, ""),
    ]
    floor = import_floor()
    row("The import floor", f"{floor:.2f} s")
    with tempfile.TemporaryDirectory() as folder:
        for name, study, sources, options, target in cases:
            repeats = 1 if len(options.get("chars", "")) > 100 else 3
            words = [f"--{key}={value}" for key, value in options.items()]
            command = *LEGIBILITY, study, *sources, *words, "--html", Path(folder, "r.html")
            wall, peak = process(*command, repeats=repeats)
            api = seconds(lambda: getattr(lg, study)(*sources, **options), repeats)
            row(
                f"{name}: API; command with a page",
                f"{api / floor:.1f}; {wall / floor:.1f}; {peak:.0f} MB",
                target,
            )


def survey(_):
    latin = latin_fonts()
    with tempfile.TemporaryDirectory() as folder:

        def timed(count, workers):
            """Copies differ in a trailing byte count, so that each is worked out anew."""
            fonts = Path(tempfile.mkdtemp(dir=folder))
            for i in range(count):
                source = latin[i % len(latin)]
                (fonts / f"{i}{source.suffix}").write_bytes(source.read_bytes() + bytes(i))
            command = *LEGIBILITY, "survey", fonts, "--out", fonts / "out", "--workers", workers
            return process(*command, repeats=1)

        (few, few_peak), (alone, _), (both, peak) = timed(30, 2), timed(300, 1), timed(300, 2)
    row(
        "A face, with two workers: of 30; of 300",
        f"{few / 30 / import_floor():.2f}; {both / 300 / import_floor():.2f}",
        "≤ 1",
    )
    row("Two workers over one", f"{alone / both:.2f}", "≥ 1.7")
    row("Peak memory: 30 faces; 300", f"{few_peak:.0f} MB; {peak:.0f} MB", "flat")


CHANGE = """async ([id, value]) => {
  const panel = document.querySelector(".panel"), input = document.getElementById(id);
  const reached = (stages) => new Promise((resolve) => new MutationObserver(() => {
    if (stages.includes(panel.dataset.stage)) resolve(performance.now());
  }).observe(panel, { attributes: true }));
  const times = [reached(["quick", "refined"]), reached(["refined"])], start = performance.now();
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
  return (await Promise.all(times)).map((time) => (time - start) / 1000);
}"""


def studio(_):
    from playwright.sync_api import sync_playwright

    command = [*LEGIBILITY, "studio", latin_fonts()[11], "--no-browser"]
    quiet = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL, "text": True}
    with subprocess.Popen(command, **quiet) as server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(server.stdout.readline())
        page.wait_for_selector("[data-stage=refined]")
        for name, control, values in (
            ("size, 62 symbols", "size", range(6, 15)),
            ("acuity, 62 symbols", "acuity", [i / 10 for i in range(1, 10)]),
            ("characters, about 6", "chars", ["Il1O0" + c for c in "abcdefghi"]),
        ):
            times = [page.evaluate(CHANGE, [control, value]) for value in values]
            first, refined = (
                statistics.median(part) / import_floor() for part in zip(*times, strict=True)
            )
            row(
                f"A change of {name}: first result; refined", f"{first:.2f}; {refined:.1f}", "≤ 0.5"
            )
        server.terminate()
