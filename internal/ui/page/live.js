// The orb, the captions, the queue, and stop and mute.
import { follow, post } from "./api.js";
import { byId, capitalised, make, refill, reporting } from "./dom.js";

const keptCaptions = 50;
let lastCaption = null;

/** Follows the conversation, and fails when the server has gone. */
export async function showLive() {
  byId("stop").onclick = reporting(() => post("stop"));
  for (const device of ["speaker", "mic"]) {
    const button = byId(`mute-${device}`);
    button.onclick = reporting(() => post("mute", { devices: { [device]: true }, muted: button.ariaPressed !== "true" }));
  }
  try {
    for await (const status of follow("status")) show(status);
  } finally {
    byId("orb").dataset.activity = "idle";
    byId("activity").textContent = "Disconnected";
  }
}

function show(status) {
  const kind = status.activity === "speaking" ? status.kind ?? "" : "";
  const activity = capitalised(status.activity);
  const waiting = (status.listeners ?? []).filter((project) => project && project !== status.project);
  const detail = [status.project, kind, waiting.length && `waiting to listen: ${waiting.join(", ")}`].filter(Boolean).join(" · ");
  if (activity !== byId("activity").textContent && status.activity !== "transcribing") announce(`${activity}. ${detail}`);
  Object.assign(byId("orb").dataset, { activity: status.activity, kind });
  byId("activity").textContent = activity;
  byId("detail").textContent = detail;
  document.title = `${activity} · voice-mcp`;
  byId("mute-speaker").ariaPressed = status.muted.speaker;
  byId("mute-mic").ariaPressed = status.muted.mic;
  refill(byId("queue"), (status.queue ?? []).map((message) =>
    make("li", {}, make("b", {}, message.project || "Terminal"), ` · ${message.kind} · ${message.text ?? ""}`)));
  if (status.caption) showCaption(status.caption);
}

function showCaption({ serial, project, user, text }) {
  const list = byId("captions");
  const speaker = user ? `You${project ? ` to ${project}` : ""}` : project || "Terminal";
  // A new host counts from the start again, so the serial alone does not say that a line is still growing.
  const growing = lastCaption?.serial === serial && lastCaption.speaker === speaker && (user || lastCaption.text === text);
  const atEnd = list.scrollHeight - list.scrollTop - list.clientHeight < 40;
  if (growing) list.lastElementChild.remove();
  list.append(make("li", { className: user ? "user" : "agent" }, make("b", {}, speaker), make("span", { dir: "auto" }, text)));
  if (list.childElementCount > keptCaptions) list.firstElementChild.remove();
  if (atEnd) list.scrollTop = list.scrollHeight;
  lastCaption = { serial, speaker, text };
}

// Off by default: a screen reader on loudspeakers would be taken for the user.
function announce(text) {
  if (byId("announce").checked) byId("announcements").textContent = text;
}
