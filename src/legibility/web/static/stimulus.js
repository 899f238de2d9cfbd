// Drawing on device pixels, in linear luminance.

const BACKGROUND_LEVEL = 0xba; // a whole level, so that the background needs no dither
const TIME_SCALE = 0.435; // of the duration: 87 ms in 200
const FIXATION_GAP_MS = 100;

const nextFrame = () => new Promise(requestAnimationFrame);
export const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** Give a canvas exactly this many device pixels. */
function resize(canvas, width, height) {
  Object.assign(canvas, { width, height });
  canvas.style.width = `${width / devicePixelRatio}px`;
  canvas.style.height = `${height / devicePixelRatio}px`;
  return canvas.getContext("2d");
}

/** Alternate rows of black and white give half the light; the square is the grey that should. */
export function drawGammaPattern(canvas, gamma) {
  const side = 2 * Math.round(110 * devicePixelRatio), pen = resize(canvas, side, side);
  for (let row = 0; row < side; row++) {
    pen.fillStyle = row % 2 ? "#fff" : "#000";
    pen.fillRect(0, row, side, 1);
  }
  const level = Math.round(255 * 0.5 ** (1 / gamma)), edge = Math.round(side / 3);
  pen.fillStyle = `rgb(${level} ${level} ${level})`;
  pen.fillRect(edge, edge, edge, edge);
}

/**
 * The fixation point, then the letter with a Gaussian time course.
 * Returns the times of the letter's frames, and of the blank one after them.
 */
export async function present(canvas, contrast, { gamma, duration_ms, fixation_ms }) {
  const height = contrast.length, width = contrast[0].length, values = contrast.flat();
  const pen = resize(canvas, width, height), image = pen.createImageData(width, height);
  canvas.style.left = `${Math.round((innerWidth * devicePixelRatio - width) / 2) / devicePixelRatio}px`;
  canvas.style.top = `${Math.round((0.8 * innerHeight * devicePixelRatio - height) / 2) / devicePixelRatio}px`;

  function draw(strength) {
    values.forEach((value, i) => {
      const level = BACKGROUND_LEVEL * (1 - strength * value) ** (1 / gamma);
      // Rounding up with the probability of the fraction gives the right mean.
      image.data.fill(Math.floor(level + Math.random()), 4 * i, 4 * i + 3);
      image.data[4 * i + 3] = 255;
    });
    pen.putImageData(image, 0, 0);
  }

  draw(0);
  const dot = Math.max(2, Math.round(2 * devicePixelRatio));
  pen.fillRect((width - dot) >> 1, (height - dot) >> 1, dot, dot);
  await wait(fixation_ms);
  draw(0);
  await wait(Math.min(fixation_ms, FIXATION_GAP_MS));

  const times = [];
  for (;;) {
    times.push(await nextFrame());
    const elapsed = times.at(-1) - times[0];
    if (elapsed > duration_ms - 1) break;
    draw(Math.exp(-Math.PI * ((elapsed / duration_ms - 0.5) / TIME_SCALE) ** 2));
  }
  draw(0);
  return times;
}
