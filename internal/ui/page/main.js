import { signIn } from "./api.js";
import { byId, complain } from "./dom.js";
import { showLive } from "./live.js";
import { showSetup } from "./setup.js";
import { showTabs } from "./tabs.js";

const compact = location.search === "?compact";
document.body.classList.toggle("compact", compact);
byId("compact").onclick = () => open("?compact", "compact", "popup,width=360,height=220");

addEventListener("hashchange", () => location.reload()); // a new link, pasted into this tab

try {
  await signIn();
  if (!compact) showTabs(await showSetup());
  document.querySelector("main").hidden = false;
  await showLive();
} catch (error) {
  complain(error.message);
}
