// The set-up's tabs, and the first-use tour through them.
import { post } from "./api.js";
import { byId, reporting } from "./dom.js";
import { stopMeter } from "./meter.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => byId(tab.getAttribute("aria-controls"));
let current = 0;

function select(index) {
  current = (index + tabs.length) % tabs.length;
  tabs.forEach((tab, at) => {
    tab.ariaSelected = at === current;
    tab.tabIndex = at === current ? 0 : -1;
    panelOf(tab).hidden = at !== current;
  });
  stopMeter(); // the microphone is open only while its plot is in sight
  byId("saved").textContent = "";
  byId("step").textContent = `Step ${current + 1} of ${tabs.length}`;
  byId("next").textContent = current === tabs.length - 1 ? "Finish" : "Next";
}

async function endTour() {
  byId("tour").hidden = byId("welcome").hidden = true;
  byId("saved").textContent = "Now type listen in your agent, and speak after the beep.";
  tabs[current].focus();
  await post("toured");
}

/** @param {boolean} touring */
export function showTabs(touring) {
  tabs.forEach((tab, at) => {
    tab.onclick = () => select(at);
    tab.onkeydown = (event) => {
      const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      select(target);
      tabs[current].focus();
    };
  });
  byId("skip").onclick = reporting(endTour);
  byId("next").onclick = reporting(async () => {
    if (current === tabs.length - 1) return endTour();
    select(current + 1);
    panelOf(tabs[current]).focus();
  });
  byId("tour").hidden = byId("welcome").hidden = !touring;
  select(0);
}
