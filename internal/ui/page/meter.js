// The microphone test: two plots, each with its threshold.
import { follow } from "./api.js";
import { byId, complain, labelSlider } from "./dom.js";

const shownFrames = 250;
const quietest = -80;
const loudest = -10;
const decibels = (level) => 20 * Math.log10(Math.max(level, 1e-6));
const height = (dB) => (dB - quietest) / (loudest - quietest);

let readings = [];
let running = null;

/** @param {(key: string, value: string) => Promise<void>} save */
export function setUpMeter(save) {
  const slider = byId("level-threshold");
  const saveLevel = () => save("rms_threshold", byId("follow-room").checked ? "" : (10 ** (slider.value / 20)).toFixed(5));
  slider.oninput = () => {
    byId("follow-room").checked = false;
    draw();
  };
  slider.onchange = byId("follow-room").onchange = saveLevel;
  document.querySelector("[data-key=vad_threshold]").addEventListener("input", draw);
  byId("meter").onclick = () => (running ? stopMeter() : start());
  document.addEventListener("visibilitychange", () => document.hidden && stopMeter());
  new ResizeObserver(draw).observe(byId("level"));
}

/** Shows the saved thresholds, and has a running test take them up. @param {object} settings */
export function showThresholds(settings) {
  const follows = typeof settings.rms_threshold !== "number";
  byId("follow-room").checked = follows;
  byId("level-threshold").value = follows ? -55 : decibels(settings.rms_threshold);
  draw();
  if (running) start();
}

export function stopMeter() {
  running?.abort();
  running = null;
  byId("meter").ariaPressed = false;
}

async function start() {
  stopMeter();
  const mine = (running = new AbortController());
  byId("meter").ariaPressed = true;
  let heard = false;
  try {
    for await (const reading of follow("meter", mine.signal)) {
      readings = [...readings.slice(1 - shownFrames), reading];
      byId("verdict").textContent = `${reading.speech ? "Speech" : "No speech"}, ${decibels(reading.level).toFixed(0)} dB`;
      if (reading.speech && !heard) byId("saved").textContent = "Your voice was heard.";
      heard ||= reading.speech;
      draw();
    }
  } catch (error) {
    if (!mine.signal.aborted) complain(error.message);
  }
  if (running === mine) stopMeter();
}

function draw() {
  const slider = byId("level-threshold");
  const follows = byId("follow-room").checked;
  if (follows && readings.length) slider.value = decibels(readings.at(-1).threshold);
  labelSlider(slider, follows ? "auto" : `${slider.value} dB`);
  plot(byId("probability"), (reading) => reading.probability, document.querySelector("[data-key=vad_threshold]").value);
  plot(byId("level"), (reading) => height(decibels(reading.level)), height(slider.value));
}

/** Values run from 0 to 1. The style sheet gives the colours, as the canvas's own. */
function plot(canvas, valueOf, threshold) {
  const width = (canvas.width = canvas.clientWidth * devicePixelRatio);
  const full = (canvas.height = canvas.clientHeight * devicePixelRatio);
  const pen = canvas.getContext("2d");
  const { color, borderTopColor: speechColor, outlineColor } = getComputedStyle(canvas);
  const step = width / shownFrames;
  readings.forEach((reading, index) => {
    pen.fillStyle = reading.speech ? speechColor : color;
    pen.fillRect(width - (readings.length - index) * step, full, Math.ceil(step), -Math.max(1, valueOf(reading) * full));
  });
  pen.strokeStyle = outlineColor;
  pen.lineWidth = 2 * devicePixelRatio;
  pen.setLineDash([6, 5]);
  pen.moveTo(0, (1 - threshold) * full);
  pen.lineTo(width, (1 - threshold) * full);
  pen.stroke();
}
