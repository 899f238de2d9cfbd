"""The reader against eager PyTorch with a DataLoader, on one thread each."""

import difflib
import tempfile
from pathlib import Path

import numpy as np
import torch
from measure import LEGIBILITY, import_floor, process, row, seconds
from PIL import Image, ImageDraw, ImageFont
from torch import nn
from torch.utils.data import DataLoader, TensorDataset

import legibility as lg
from legibility.reader import materials, training
from legibility.reader.fields import Fields
from legibility.reader.network import Design
from legibility.reader.text import load_text

BASELINE_SAMPLES = 45_000


def baseline_seconds(fields, classes):
    index = torch.arange(BASELINE_SAMPLES) % len(fields)
    windows = fields.batch(index, torch.float32, torch.Generator())[0].view(-1, 1, 80, 20).mT
    loader = DataLoader(TensorDataset(windows.contiguous(), fields.labels[index]), 32, shuffle=True)
    layers = nn.Conv2d(1, 18, 6, 2), nn.ReLU(), nn.Conv2d(18, 18, 6, 2), nn.ReLU()
    network = nn.Sequential(*layers, nn.Flatten(), nn.Linear(612, 4 * classes))
    optimizer = torch.optim.Adam(network.parameters())

    def epoch():
        for images, labels in loader:
            loss = nn.functional.cross_entropy(network(images).view(-1, classes), labels.flatten())
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()

    return seconds(epoch, 2)


def reader(text):
    torch.set_num_threads(1)
    classes, _, made = materials.corpus(load_text(text), materials.PAPER_FONTS)
    rng, design = np.random.default_rng(0), Design()
    lessons, test, exam = (
        Fields(made, made.mixed(made.word_starts(s), None, rng), design) for s in range(3)
    )
    baseline, runs = baseline_seconds(lessons, len(classes)), []
    ours = seconds(
        lambda: runs.append(training.train(design, len(classes), lessons, test, len(runs)))
    )
    scores = [training.Accuracy.of(training.marks(network, exam)).field for network, _ in runs]
    speed = runs[0][1].samples / ours / (BASELINE_SAMPLES / baseline)
    precision = str(training.fast_precision(torch.device("cpu"))).removeprefix("torch.")
    row(f"Samples a second, over the baseline's ({precision})", f"{speed:.2f}", "≥ 3")
    row(
        "Whole fields right on held-out pages, three seeds",
        ", ".join(f"{s:.2%}" for s in scores),
        "≥ 99%",
    )
    row("  its time, over the baseline's for 45,000 samples", f"{ours / baseline:.2f}", "≤ 1")

    trained = []
    took = seconds(lambda: trained.append(lg.train_reader(text=text).reader), 1)
    row("reader train, in import floors", f"{took / import_floor():.0f}")
    (model,), wrong, total = trained, 0, 0
    lines = [line for line in made.lines if line.split == materials.VALIDATION]
    with tempfile.TemporaryDirectory() as folder:
        path, took = Path(folder, "line.png"), 0
        for line in lines:
            size = int(rng.integers(16, 73))
            font = ImageFont.truetype(model.settings.font_info[line.font].path, size)
            image = Image.new("L", (int(font.getlength(line.text)) + 40, 2 * size), 255)
            ImageDraw.Draw(image).text((13, 5), line.text, font=font)
            image.save(path)
            read = []
            took += seconds(lambda: read.append(lg.read_line(model, path).text), 1)
            wanted = classes.decode(classes.encode(line.text))
            edits = difflib.SequenceMatcher(None, read[0], wanted, False).get_opcodes()
            wrong += sum(max(b - a, d - c) for kind, a, b, c, d in edits if kind != "equal")
            total += len(wanted)
        row(
            f"reader read: {len(lines)} held-out lines from Pillow, 16–72 px",
            f"{1 - wrong / total:.2%} right",
            "≥ 99%",
        )
        row("  a line, in import floors", f"{took / len(lines) / import_floor():.1f}")
        for count in 30, 300:
            took = seconds(lambda: lg.probe_reader(model, {"": ["word"] * count}), 1)
            row(f"reader probe, {count} words, in import floors", f"{took / import_floor():.1f}")
        source = ["--text", Path(text).absolute()] if text else []
        wall, peak = process(
            *LEGIBILITY, "reproduce", "martin", "--quick", *source, repeats=1, cwd=folder
        )
    row(
        "reproduce martin --quick, in import floors",
        f"{wall / import_floor():.0f}; {peak:.0f} MB a process",
    )
