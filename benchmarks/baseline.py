"""The yardstick: the paper's model as competent batched-FFT NumPy."""

import numpy as np
import scipy.fft


def batched_fft(images, blur, uncertainty, noise, trials, seed=0, batch=64):
    """A confusion matrix from a fresh noise image and K inverse transforms a trial, in float32."""
    size, height, width = images.shape
    y, x = scipy.fft.fftfreq(height)[:, None], scipy.fft.fftfreq(width)
    gain = np.exp(-np.pi * blur**2 * (y**2 + x[: width // 2 + 1] ** 2))
    spectra = (scipy.fft.rfft2(images) * gain).astype(np.complex64)
    templates = scipy.fft.irfft2(spectra, s=(height, width))
    halves = (templates**2).sum((1, 2))[:, None] / np.float32(2 * noise**2)
    matched = spectra.conj() / np.float32(noise**2)
    radius = np.hypot(y * height, x * width).ravel()
    prior = np.exp(-np.pi * (radius / max(uncertainty, 1e-3)) ** 2)
    prior /= prior.sum()
    weights = prior.astype(np.float32)
    weights[weights < 1e-12] = 0

    rng = np.random.default_rng(seed)
    shown = np.repeat(np.arange(size), trials)
    counts = np.zeros((size, size))
    for start in range(0, len(shown), batch):
        rows = shown[start : start + batch]
        dy, dx = np.divmod(rng.choice(prior.size, len(rows), p=prior), width)
        seen = templates[
            rows[:, None, None],
            (np.arange(height)[:, None] - dy[:, None, None]) % height,
            (np.arange(width) - dx[:, None, None]) % width,
        ]
        seen += np.float32(noise) * rng.standard_normal(seen.shape, np.float32)
        exponent = scipy.fft.irfft2(scipy.fft.rfft2(seen)[:, None] * matched, s=(height, width))
        exponent = exponent.reshape(len(rows), size, -1)
        exponent -= halves
        exponent -= exponent.max((1, 2), keepdims=True)
        np.maximum(exponent, -60, out=exponent)  # subnormal numbers would slow it unfairly
        np.add.at(counts, (rows, (np.exp(exponent, out=exponent) @ weights).argmax(1)), 1)
    return counts / trials
