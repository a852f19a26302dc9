// The settings, the voices, the models and the agents.
import { post } from "./api.js";
import { byId, complain, labelSlider, make, refill, reporting } from "./dom.js";
import { setUpMeter, showThresholds } from "./meter.js";

const controls = [...document.querySelectorAll("[data-key]")];
const languageNames = new Intl.DisplayNames("en", { type: "language", fallback: "code" });

/** @returns {Promise<boolean>} whether this is the first use */
export async function showSetup() {
  for (const control of controls) {
    control.onchange = () => save(control.dataset.key, control.value);
    if (control.type === "range") control.oninput = () => labelSlider(control, Number(control.value).toFixed(2));
  }
  setUpMeter(save);
  byId("voices").onchange = (event) => save("name", event.target.value);
  byId("preview").onclick = reporting(preview);
  byId("recheck").onclick = reporting(refresh);
  return (await refresh()).first_use;
}

async function refresh() {
  const state = await post("setup");
  show(state);
  return state;
}

// Saves go one at a time, so that the last change is the one that stays.
let saving = Promise.resolve();
let unsaved = 0;

function save(key, value) {
  unsaved++;
  return (saving = saving.then(reporting(async () => {
    let state;
    try {
      if (key === "language") await post("setting", { key: "name", value: "" }); // a named voice would outrank it
      state = await post("setting", { key, value });
    } finally {
      unsaved--;
    }
    if (!unsaved) show(state);
    const variable = state.overridden[key];
    byId("saved").textContent = variable ? `Saved, but ${variable} in the environment overrides it.` : "Saved.";
  })));
}

async function preview() {
  const result = await post("preview", { voice: byId("voices").querySelector(":checked")?.value ?? "" });
  if (result.outcome === "not_spoken") complain(`Not spoken: ${result.text}`);
}

function show({ settings, catalogue, devices, models, clients, problem }) {
  const voices = catalogue.voices ?? [];
  const named = (direction) => (devices ?? []).filter((device) => device[direction] > 0).map(({ name }) => [name, name]);
  const languages = [...new Set(voices.filter((voice) => voice.engine === catalogue.engine).map((voice) => voice.language))];
  const choices = {
    input_device: named("inputs"),
    output_device: named("outputs"),
    language: [["auto", "The language of the text"], ...languages.map((code) => [code, languageName(code)])],
  };
  for (const control of controls) {
    const { key } = control.dataset;
    const value = settings[key] === "system" ? "" : String(settings[key]);
    if (choices[key]) offer(control, choices[key], value);
    control.value = value;
    control.oninput?.();
  }
  showThresholds(settings);
  showVoices(catalogue, voices);
  refill(byId("model-rows"), (models ?? []).map(modelRow));
  refill(byId("client-rows"), (clients ?? []).map(clientRow));
  complain(problem);
}

function languageName(code) {
  try {
    return languageNames.of(code);
  } catch {
    return code; // a system voice's own label
  }
}

/** Keeps a saved value on offer even when its device is unplugged. */
function offer(select, choices, saved) {
  const missing = saved && !choices.some(([value]) => value === saved) ? [[saved, saved]] : [];
  refill(select, [["", "The system's"], ...choices, ...missing].map(([value, label]) => make("option", { value }, label)));
}

function showVoices(catalogue, voices) {
  const family = (code) => code.split("-")[0];
  const fitting = voices.filter((voice) =>
    voice.engine === catalogue.engine && (catalogue.language === "auto" || family(voice.language) === family(catalogue.language)));
  refill(byId("voices"), fitting.map(({ name }) => make("label", { className: "check" },
    make("input", { type: "radio", name: "voice", id: `voice-${name}`, value: name, checked: name === catalogue.voice }), name)));
}

function modelRow({ name, size, state, command }) {
  const cell = state === "installed"
    ? make("td", { className: "good" }, `Installed, ${Math.ceil(size / 1e6)} MB`)
    : make("td", { className: state === "damaged" ? "warn" : "" }, state === "damaged" ? "Damaged" : "Not installed", make("code", {}, command));
  return make("tr", {}, make("th", { scope: "row" }, name), cell);
}

function clientRow({ name, title, detected, installed, current, problem }) {
  const button = (id, label, install) => make("button", {
    id, type: "button", ariaLabel: `${label} ${title}`,
    onclick: reporting(async () => {
      const report = await post("client", { name, install, allowTools: byId("allow-tools").checked });
      await refresh();
      byId("saved").textContent = [`${title}: ${install ? "installed" : "removed"}.`, ...(report.notes ?? [])].join("\n");
    }),
  }, label);
  let state = make("td", { className: detected ? "" : "soft" }, detected ? "Found" : "Not found");
  if (installed) state = make("td", { className: current ? "good" : "warn" }, current ? "Installed" : "Out of date");
  if (problem) state = make("td", { className: "warn" }, problem);
  return make("tr", {}, make("th", { scope: "row" }, title), state, make("td", { className: "actions" },
    installed && !current ? button(`update-${name}`, "Update", true) : "",
    button(`client-${name}`, installed ? "Uninstall" : "Install", !installed)));
}
