import { $, call, element } from "./shared.js";
import { drawGammaPattern, present, wait } from "./stimulus.js";

const CARD_SHORT_SIDE_MM = 53.98; // ISO/IEC 7810 ID-1

let state, respond = null, pausing = false, hidden = false;

/** Zooming or moving to another screen changes this, and voids the calibration. */
const screenNow = () => `${screen.width}x${screen.height}@${devicePixelRatio}`;

function show(id) {
  for (const part of ["calibration", "rest", "trial"]) $(`#${part}`).hidden = part !== id;
  document.body.classList.toggle("running", id === "trial");
}

function attempt(work) {
  return (event) => {
    event?.preventDefault();
    $("#problem").textContent = "";
    work().catch((error) => {
      $("#problem").textContent = error.message;
      if (!$("#trial").hidden) show("rest");
      $("#problem").scrollIntoView();
    });
  };
}

function drawCalibration() {
  $("#outline").style.width = `${$("#card").value}px`;
  drawGammaPattern($("#stripes"), $("#gamma").valueAsNumber);
}

function calibrate() {
  show("calibration");
  drawCalibration();
}

async function saveCalibration() {
  await call("calibration", {
    px_per_mm: $("#card").valueAsNumber * devicePixelRatio / CARD_SHORT_SIDE_MM,
    distance_mm: 10 * $("#distance").valueAsNumber,
    gamma: $("#gamma").valueAsNumber,
    screen: screenNow(),
  });
  await rest();
}

async function rest(message = "") {
  state = await call("state");
  if (state.finished) return location.assign("results");
  if (state.calibration?.screen !== screenNow()) return calibrate();
  const distance = state.calibration.distance_mm / 10;
  $("#instructions").textContent = `${message} ${state.done} of ${state.total} trials are done. Sit ${distance} cm from the screen.`;
  $("#keys").replaceChildren(...state.symbols.map((symbol) => element("button", { onclick: () => respond?.(symbol) }, symbol)));
  show("rest");
  $("#start").focus();
}

async function runTrials() {
  show("trial");
  pausing = false;
  while (!pausing && state.calibration.screen === screenNow() && !document.hidden) {
    $("#feedback").textContent = "";
    const trial = await call("trial", {});
    if (!trial) break;
    $("#count").textContent = `${trial.number + 1} of ${state.total}`;
    hidden = false;
    const frames_ms = await present($("#stimulus"), trial.contrast, { ...state, ...state.calibration });
    const wasHidden = hidden;
    $("#trial").dataset.awaiting = trial.number;
    const response = await new Promise((resolve) => { respond = resolve; });
    respond = null;
    delete $("#trial").dataset.awaiting;
    const response_ms = performance.now() - frames_ms[0];
    const result = await call("answer", { number: trial.number, response, frames_ms, response_ms, hidden: wasHidden });
    if (result.was !== null) {
      $("#feedback").textContent = result.was === response ? "Right" : `It was ${result.was}`;
      await wait(state.fixation_ms);
    }
    if (result.last_of_phase) return rest("Take a rest. From here on you won't be told the answers.");
  }
  await rest();
}

addEventListener("keydown", ({ key, repeat, ctrlKey, metaKey }) => {
  if (key === "Escape") pausing = true;
  if (!respond || repeat || ctrlKey || metaKey) return;
  const symbol = [key, key.toUpperCase(), key.toLowerCase()].find((form) => state.symbols.includes(form));
  if (symbol) respond(symbol);
});
document.addEventListener("visibilitychange", () => { hidden = true; });
$("#calibration").addEventListener("input", drawCalibration);
$("#calibration").addEventListener("submit", attempt(saveCalibration));
$("#recalibrate").addEventListener("click", calibrate);
$("#start").addEventListener("click", attempt(runTrials));
attempt(rest)();
