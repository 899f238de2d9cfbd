"""A slow float64 transcription of Watson & Fitzhugh's equation, sharing no code with the engine."""

import numpy as np
from scipy.special import logsumexp


def filtered(images, scale):
    height, width = images.shape[-2:]
    f2 = np.fft.fftfreq(height)[:, None] ** 2 + np.fft.fftfreq(width) ** 2
    return np.fft.ifft2(np.fft.fft2(images) * np.exp(-np.pi * scale**2 * f2)).real


def position_prior(shape, scale):
    y, x = (np.minimum(np.arange(n), n - np.arange(n)) for n in shape)
    r2 = y[:, None] ** 2 + x**2
    prior = (r2 == 0) * 1.0 if scale == 0 else np.exp(-np.pi * r2 / scale**2)
    return prior / prior.sum()


def confusions(
    images, blur, uncertainty, noise, trials, *, weights=None, priors=None, stimuli=None, seed=99
):
    """`images` and `stimuli` are (K, H, W) or (K, variants, channels, H, W)."""

    def prepared(array):
        return filtered(array[:, None, None] if array.ndim == 3 else array, blur)

    templates = prepared(images)
    size, variants, _, height, width = templates.shape
    weights = np.ones((size, variants)) if weights is None else np.asarray(weights, float)
    weights = weights / weights.sum(1, keepdims=True)
    shown = templates if stimuli is None else prepared(stimuli)
    chances = weights if stimuli is None else np.full(shown.shape[:2], 1 / shown.shape[1])
    p = position_prior((height, width), uncertainty)
    priors = np.ones(size) if priors is None else np.asarray(priors, float)
    with np.errstate(divide="ignore"):
        log_prior = np.log((priors[:, None] * weights)[:, :, None, None] * p)
    energy = (templates**2).sum((2, 3, 4))[:, :, None, None]
    matched = np.fft.rfft2(templates).conj()

    rng = np.random.default_rng(seed)
    counts = np.zeros((size, size))
    for s in range(size):
        variant = rng.choice(shown.shape[1], trials, p=chances[s])
        where = zip(*np.divmod(rng.choice(p.size, trials, p=p.ravel()), width), strict=True)
        seen = np.array(
            [np.roll(shown[s, v], at, (1, 2)) for v, at in zip(variant, where, strict=True)]
        )
        seen += noise * rng.standard_normal(seen.shape)
        spectra = (np.fft.rfft2(seen)[:, None, None] * matched).sum(3)
        correlation = np.fft.irfft2(spectra, s=(height, width))
        d = logsumexp(log_prior + (correlation - energy / 2) / noise**2, axis=(2, 3, 4))
        counts[s] = np.bincount(d.argmax(1), minlength=size)
    return counts / trials
