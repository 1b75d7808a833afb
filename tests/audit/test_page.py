"""`--html`, as a browser sees it."""

import os
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from p2p.ui.report.page import render
from tests.audit import samples
from tests.audit.script import Script, judged

HOSTILE_NAMES = ("<script>x()</script>", '"><img src=x onerror=y>', "</svg>{{7*7}}&lt;李🎲")
HOSTILE_CHAT = (
    "</q></p><script>document.title='owned'</script><iframe src=x></iframe>",
    "<style>*{display:none}</style><meta http-equiv=refresh content='0;x'>{% raw %}",
)
ACTIVE = {"script", "img", "iframe", "link", "object", "embed", "form", "base"}
CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
needs_chromium = pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.elements = []
        self.texts = []
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.elements.append((tag, dict(attrs)))

    def handle_data(self, data):
        if data.strip() and self.lasttag not in ("style", "title"):
            self.texts.append(data.strip())

    def of_class(self, name):
        return [each for _, each in self.elements if name in each.get("class", "").split()]

    def assert_inert(self):
        tags = [tag for tag, _ in self.elements]
        assert not ACTIVE & set(tags) and tags.count("style") == 1 and tags.count("meta") == 3
        ids = {f"#{each['id']}" for _, each in self.elements if "id" in each}
        for _, each in self.elements:
            assert not any(name.startswith("on") or name in ("src", "style") for name in each)
            assert "href" not in each or each["href"] in ids


def page_of(found):
    return Page("".join(render(found)))


def in_chromium(source, folder):
    """The document once it has loaded, and the browser's console."""
    path = folder / "page.html"
    path.write_text(source, "utf-8")
    flags = (
        "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
        "--disable-component-update --disable-sync --enable-logging=stderr --dump-dom"
    )
    as_root = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    # Even with those flags it looks up its maker's hosts, and tests send nothing off the machine.
    offline = ["--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
    profile = f"--user-data-dir={folder / 'profile'}"
    command = [CHROMIUM, *flags.split(), *offline, *as_root, profile]
    ran = subprocess.run([*command, path.as_uri()], capture_output=True, timeout=180, check=True)
    log = ran.stderr.decode(errors="replace").splitlines()
    return ran.stdout.decode(), [line for line in log if "CONSOLE" in line]


def hostile(game):
    if game == "underground":
        script = samples.underground(HOSTILE_NAMES)
    else:
        script = Script(game, 3, names=HOSTILE_NAMES, dice=1).run_to("roll-seal")
        script.step({0: b"junk"}).finish()
    for number, line in enumerate(HOSTILE_CHAT):
        script.say(2, line, number)
    return "".join(render(script.audit()))


@needs_chromium
@pytest.mark.parametrize("game", ["liars-dice", "underground"])
def test_hostile_names_and_chat_stay_text_in_a_browser(game, tmp_path):
    document, console = in_chromium(hostile(game), tmp_path)
    page = Page(document)
    page.assert_inert()
    assert {*HOSTILE_NAMES, *HOSTILE_CHAT} <= set(page.texts)
    assert page.texts[0].startswith("Verdict: ")
    assert console == []  # where a stylesheet that its policy refused would be reported


@needs_chromium
def test_the_policy_would_stop_a_script_that_got_in(tmp_path):
    script = "<script>document.body.replaceChildren()</script>"
    source = hostile("liars-dice").replace("<main>", f"<main>{script}")
    document, console = in_chromium(source, tmp_path)
    assert "Verdict: " in document and "Content Security Policy" in "".join(console)


def test_liars_dice_is_drawn_with_each_call_and_its_evidence():
    found = samples.liars_dice().audit()
    page = page_of(found)
    page.assert_inert()
    assert page.texts[0] == "Verdict: clean"
    assert [each["id"] for each in page.of_class("call")] == [
        f"call-{number + 1}" for number in range(len(found.calls))
    ]
    assert len(page.of_class("counts")) == sum(call.count for call in found.calls)
    drawn = [each["aria-label"] for each in page.of_class("dice")]
    assert all(" ".join(map(str, hand)) in drawn for c in found.calls for hand in c.dice if hand)
    assert len(page.of_class("command")) > 5 * len(found.calls)
    assert {*found.keys, found.fingerprint} <= set(page.texts)


def test_underground_has_a_ring_of_cups_for_each_round():
    page = page_of(samples.underground().audit())
    page.assert_inert()
    assert [len(page.of_class(name)) for name in ("ring", "cup", "empty")] == [2, 6, 2]


@pytest.mark.parametrize(
    ("found", "verdict"),
    [
        (lambda: judged(b"junk"), "damaged"),
        (lambda: Script("underground", 3).audit(), "unfinished"),
        (lambda: Script("underground", 16).at("pass").audit(), "unfinished"),
        (lambda: samples.walked_out()[0].audit(secrets=[0]), "unverified"),
        (lambda: samples.forged_cup().audit(), "faults"),
        (lambda: samples.false_denial().audit(), "faults"),
        (lambda: samples.double_signed().audit(), "faults"),
        (lambda: judged(*(side.record() for side in samples.forked())), "faults"),
    ],
)
def test_every_verdict_has_a_page(found, verdict):
    page = page_of(found())
    page.assert_inert()
    assert page.texts[0] == f"Verdict: {verdict}"
