import { Panel, slider } from "./panel.js";
import { $, call } from "./shared.js";

const WATCH_EVERY_MS = 500;
const DISTANCES_CM = [20, 25, 30, 40, 50, 60, 70, 80, 100, 125, 150, 200, 300, 400, 600, 1000, 2000, 5000];
const SLIDERS = {
  size: (value) => [`${value}px`, `${value} px`],
  distance: (step) => [`${DISTANCES_CM[step]}cm`, step < 8 ? `${DISTANCES_CM[step]} cm` : `${DISTANCES_CM[step] / 100} m`],
  contrast: (value) => [value < 100 ? value / 100 : null, `${value}%`],
  acuity: (value) => [value ? `${value}logmar` : "20/20", `20/${Math.round(20 * 10 ** value)}`],
};

let fonts = [];
const panels = [];

function conditions() {
  const strings = $("#symbols").value.split(",").map((text) => text.trim()).filter(Boolean);
  const values = {
    text: $("#text").value,
    chars: $("#chars").value.replace(/\s/g, "") || null,
    symbols: strings.length ? strings : null,
    ppi: $("#ppi").valueAsNumber || null,
  };
  for (const [id, read] of Object.entries(SLIDERS)) {
    const input = $(`#${id}`);
    [values[id], input.ariaValueText] = read(input.valueAsNumber);
    $("output", input.parentElement).value = input.ariaValueText;
  }
  return values;
}

function addPanel(id) {
  const panel = new Panel(panels.length ? "Second font" : "First font", conditions, () => fonts);
  panels.push(panel);
  $("#panels").append(panel.root);
  panel.select(fonts, id);
}

async function refreshFonts() {
  const listed = await call("fonts");
  if (listed.length < fonts.length) return; // an older answer, overtaken by a font just added
  fonts = listed;
  for (const panel of panels) panel.select(fonts);
}

/** A new font goes into the last panel. */
async function open(path, body) {
  try {
    const id = await call(path, body);
    await refreshFonts();
    panels.at(-1).select(fonts, id);
    $("#problem").textContent = "";
  } catch (error) {
    $("#problem").textContent = error.message;
  }
}

async function upload(files) {
  for (const file of [...files]) {
    if (file.size > 64 * 2 ** 20) $("#problem").textContent = `${file.name} is larger than the limit of 64 MB`;
    else await open(`upload?name=${encodeURIComponent(file.name)}`, file);
  }
}

async function watch() {
  await refreshFonts().catch((error) => { $("#problem").textContent = error.message; });
  setTimeout(watch, WATCH_EVERY_MS);
}

document.querySelectorAll(".slider").forEach(slider);
$("#conditions").addEventListener("input", (event) => {
  for (const panel of panels) event.target.id === "text" ? panel.sample() : panel.update();
});
$("#families").addEventListener("change", ({ target }) => target.value && open("installed", { family: target.value }));
$("#file").addEventListener("change", ({ target }) => upload(target.files));
$("#two").addEventListener("change", ({ target }) => {
  if (target.checked) addPanel((fonts.find((font) => font.id !== panels[0].font.id) ?? fonts[0]).id);
  else panels.pop().root.remove();
});
$("#pair button").addEventListener("click", () => $("#pair").close());
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", kind === "dragover");
    if (kind === "drop") upload(event.dataTransfer.files);
  });
}

await watch();
for (const font of fonts.slice(0, 2)) addPanel(font.id);
$("#two").checked = panels.length > 1;
$("#families").append(...(await call("families")).map((family) => new Option(family)));
