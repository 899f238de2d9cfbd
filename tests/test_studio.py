import shlex
import signal
import socket
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path
from urllib.parse import urlsplit

import fontkit
import httpx
import psutil
import pytest
from playwright.sync_api import expect
from webkit import accessibility_faults, chromium, served

import legibility as lg

HOSTILE = '<img src=x onerror="window.owned=1">'
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture(scope="module")
def url():
    with served("studio") as (address, _):
        yield address


@pytest.fixture
def page(browser):
    context = browser.new_context(permissions=["clipboard-read", "clipboard-write"])
    opened, errors = context.new_page(), []
    opened.on("pageerror", lambda error: errors.append(error))
    yield opened
    context.close()
    assert errors == []


def settled(page, panels=1):
    expect(page.locator("[data-stage=refined]")).to_have_count(panels)


def test_controls_give_the_command_lines_result(page, url, run):
    page.goto(url)
    page.get_by_label("Characters").fill("-Il1'O0")
    page.get_by_label("Strings").fill('rn, m"')
    page.get_by_label("Acuity").fill("0.3")
    page.get_by_label("Contrast").fill("60")
    page.get_by_text("Features").click()
    page.get_by_role("checkbox", name="salt").check()
    settled(page)
    page.get_by_text("Copy the command").click()
    command = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    found = run(*command[1:], "--json").json
    assert found["symbols"] == [*"-Il1'O0", "rn", 'm"']
    assert (found["font"]["features"], found["settings"]["display"]["text"]) == ({"salt": 1}, 0.4)
    expect(page.locator(".accuracy")).to_have_text(f"{found['accuracy']:.1%}")
    with page.expect_download() as download:
        page.get_by_text("Download the report").click()
    assert found["font"]["sha256"] in Path(download.value.path()).read_text()


@pytest.mark.parametrize(("scheme", "width"), [("light", 1400), ("dark", 1400), ("light", 375)])
def test_keyboard_and_accessibility(page, url, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    page.goto(url)
    page.get_by_label("Two side by side").check()
    settled(page, 2)
    assert accessibility_faults(page) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.locator("canvas").first.focus()
    for key in "ArrowDown", "ArrowDown", "Enter":
        page.keyboard.press(key)
    expect(page.get_by_role("dialog")).to_contain_text("B and A")
    expect(page.get_by_alt_text("Their difference")).to_have_count(2)
    assert accessibility_faults(page) == []


def test_a_stale_answer_never_replaces_a_newer_one(page, url):
    held = []
    page.route("**/refined", lambda route: held.append((route, route.fetch())), times=1)
    page.goto(url)
    while not held:
        page.wait_for_timeout(50)
    page.get_by_label("Characters").fill("xyz")
    expect(page.locator(".command")).to_contain_text("xyz")
    page.evaluate(
        """() => { window.seen = []; const code = document.querySelector(".command");
        const note = () => seen.push(code.textContent);
        new MutationObserver(note).observe(code, {childList: true}) }"""
    )
    held[0][0].fulfill(response=held[0][1])
    settled(page)
    assert {"xyz" in text for text in page.evaluate("seen")} == {True}


def test_uploads_axes_and_hostile_text(page, url, saved, tmp_path):
    font = fontkit.variable()
    font["name"].setName(HOSTILE, 1, 3, 1, 0x409)
    font["name"].removeNames(platformID=1)
    page.goto(url)
    page.get_by_label("Characters").fill("HEF")
    page.get_by_label("Sample").fill(HOSTILE)
    (tmp_path / "junk.ttf").write_bytes(b"junk")
    page.get_by_label("From a file").set_input_files(tmp_path / "junk.ttf")
    expect(page.locator("#problem")).to_contain_text("junk.ttf is not a font")
    page.get_by_label("From a file").set_input_files(saved(font))
    expect(page.locator(".name")).to_have_text(f"{HOSTILE} Light")
    page.get_by_label("wght").fill("800")
    expect(page.locator(".name")).to_have_text(f"{HOSTILE} Extra Bold")
    expect(page.locator(".sample")).to_contain_text("has no ink for '<'")
    assert page.evaluate("window.owned") is None
    page.get_by_label("Installed").select_option("DejaVu Serif")
    expect(page.locator(".name")).to_contain_text("DejaVu Serif")


def test_a_watched_font_survives_a_half_written_export(page, saved):
    shapes = fontkit.shapes()
    path = Path(saved(fontkit.build({**shapes, "F": shapes["E"]})))
    edited = Path(saved(fontkit.build())).read_bytes()
    with served("studio", path) as (address, _):
        page.goto(address)
        page.get_by_label("Characters").fill("HEFLOTI")
        expect(page.locator(".pairs .label").first).to_contain_text("E\u200e/F")
        path.write_bytes(edited[:400])
        expect(page.locator(".watch")).to_contain_text("last whole version")
        page.get_by_label("Size", exact=False).first.fill("20")
        settled(page)
        expect(page.locator(".facts")).to_contain_text("E/F")
        path.write_bytes(edited)
        expect(page.locator(".changes")).to_contain_text("Better: E/F")


def test_the_server_admits_only_its_own_page(url):
    address = urlsplit(url)
    root = f"http://{address.netloc}"
    with httpx.Client(trust_env=False) as client:
        assert client.get(url + "fonts").status_code == 200
        for refused in (
            client.get(root + "/"),
            client.get(root + "/fonts"),
            client.get(root + "/wrong/static/studio.js"),
            client.get(url + "fonts", headers={"Host": "example.org"}),
            client.post(url + "installed", json={"family": "sloan"}, headers={"Origin": "null"}),
        ):
            assert refused.status_code == 403
        assert client.get(url + "static/..%2Fserver.py").status_code == 404
        assert client.post(url + "quick", content=b" " * 70_000).status_code == 413
        assert client.post(url + "quick", content=iter([b"{}"])).status_code == 411
    with socket.create_connection((address.hostname, address.port), timeout=10) as connection:
        head = f"POST {address.path}upload?name=a HTTP/1.1\r\nHost: {address.netloc}\r\n"
        connection.sendall(f"{head}Content-Length: {10**10}\r\n\r\n".encode())
        assert b" 413 " in connection.recv(99)


def test_a_crash_fails_that_request_alone():
    question = {"font": 0, "controls": {"size": "9px", "chars": "abc"}}
    with (
        served("studio") as (address, server),
        httpx.Client(base_url=address, trust_env=False, timeout=30) as client,
        ThreadPoolExecutor(1) as asker,
    ):
        expected = client.post("refined", json=question).json()
        workers = psutil.Process(server.pid).children()
        for worker in workers:
            worker.suspend()
        answer = asker.submit(client.post, "refined", json=question)
        assert not wait([answer], 2).done
        assert client.get("fonts").status_code == 200
        for worker in workers:
            worker.kill()
        assert "crashed" in answer.result().json()["error"]
        assert client.post("refined", json=question).json() == expected


def test_an_interrupt_during_a_request_is_quiet(capfd):
    with served("studio") as (address, server), ThreadPoolExecutor(1) as asker:
        for worker in psutil.Process(server.pid).children():
            worker.suspend()
        question = {"font": 0, "controls": {"size": "9px"}}
        answer = asker.submit(
            httpx.post, address + "refined", json=question, trust_env=False, timeout=30
        )
        assert not wait([answer], 2).done
        server.send_signal(signal.SIGINT)
        server.wait()
    assert "Traceback" not in capfd.readouterr().err


def test_a_page_cannot_name_a_file(url, saved, tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hush\nquiet\n")
    with httpx.Client(base_url=url, trust_env=False, timeout=30) as client:
        assert client.post("installed", json={"family": saved(fontkit.build())}).status_code == 400
        for controls in {"symbols": str(secret)}, {"familiar_fonts": str(tmp_path)}:
            answer = client.post("quick", json={"font": 0, "controls": {"size": "9px", **controls}})
            assert answer.status_code == 400
            assert "hush" not in answer.text


def test_reports_are_accessible_and_rankings_sort(page, saved, tmp_path):
    for name, stem in ("Middle", 60), (HOSTILE, 100), ("Zed", 20):
        saved(fontkit.build(fontkit.shapes(stem), family=name))
    page.set_content(lg.to_html(lg.analyze(set="digits", size="9px")))
    assert accessibility_faults(page) == []
    page.set_content(lg.to_html(lg.survey(tmp_path, chars="HEFLOTI")))
    assert accessibility_faults(page) == []
    for direction in 1, -1:
        page.get_by_role("button", name="Em (′)").click()
        sizes = list(map(float, page.locator("td:nth-child(4)").all_inner_texts()))
        assert sizes == sorted(set(sizes))[::direction]
    assert page.evaluate("window.owned") is None
