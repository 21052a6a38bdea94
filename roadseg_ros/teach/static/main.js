// Joins the controls, the player and the server's state.

import { edit, getState } from "./api.js";
import { byId, drawHistogram, drawSamples, drawTargets } from "./panel.js";
import { Player } from "./player.js";
import { Sketch } from "./sketch.js";
import { drawStatus, toast } from "./status.js";
import { drawStrip, nextLeastSure } from "./timeline.js";

const POLL_MS = 400;

let state = await getState();
let fault = "";
let edits = 0;
const untaught = new Set(state.targets.length ? [] : ["road"]);
const chosen = { sign: "positive", tool: "box", view: "mask", target: state.targets[0] ?? "road" };

const targetNames = () => [...new Set([...state.targets, ...untaught, chosen.target])];
const complain = (error) => toast(error.message, true);

const player = new Player(byId("picture"), {
  look: () => ({ view: chosen.view, target: chosen.target }),
  onChange: drawFrameFacts,
  onError: complain,
});

const sketch = new Sketch(byId("sketch"), {
  begin() {
    if (!player.shown) return null;
    player.freeze();
    const { size, index } = player.shown;
    const brush = byId("brush").valueAsNumber;
    return { size, index, brush, tool: chosen.tool, positive: chosen.sign === "positive" };
  },
  onShape: (shape) => change("add", { ...shape, target: chosen.target }),
});

function drawFrameFacts() {
  drawStatus(state, player, chosen.target, fault);
  byId("scrub").value = player.index;
  // Asked for only now, so that it does not compete with the mask.
  drawHistogram(chosen.target, player.shown?.revision ?? state.revision);
}

function draw() {
  for (const group of document.querySelectorAll(".choice")) {
    for (const button of group.children) {
      button.setAttribute("aria-pressed", button.dataset.value === chosen[group.id]);
    }
  }
  byId("brush").hidden = chosen.tool !== "brush";
  drawTargets(targetNames(), state.colors, chosen.target, (name) => choose("target", name));
  const visit = state.feed.live ? null : (index) => player.seek(index);
  drawSamples(state.samples, { remove: (id) => change("remove", { id }), visit });
  byId("scrub").max = (state.feed.count ?? 1) - 1;
  byId("least-sure").disabled = !state.survey?.stops.length;
  drawFrameFacts();
  if (state.survey) drawStrip(byId("strip"), state);
}

function adopt(next) {
  const isNewModel = next.revision !== state.revision;
  state = next;
  player.feed = state.feed;
  if (isNewModel || !player.shown) player.refresh();
  draw();
}

function choose(what, value) {
  chosen[what] = value;
  if (what === "view" || what === "target") player.refresh();
  draw();
}

async function change(action, fields = {}) {
  try {
    const reply = await edit(action, fields);
    edits += 1;
    adopt(reply);
    if (reply.message) toast(reply.message);
  } catch (error) {
    complain(error);
  }
}

// Shows what another tab or the node has changed, and the survey's progress.
async function poll() {
  const before = edits;
  try {
    const next = await getState();
    fault = "";
    if (edits === before) adopt(next);
  } catch (error) {
    fault = error.message;
    draw();
  }
  setTimeout(poll, POLL_MS);
}

const goLeastSure = () => state.survey && player.seek(nextLeastSure(state, player.index));
const stepBy = (sign) => (event) =>
  player.seek(player.index + sign * (event.shiftKey ? Math.max(1, state.feed.rate) : 1));

const KEYS = {
  " ": () => player.toggle(),
  arrowleft: stepBy(-1),
  arrowright: stepBy(1),
  x: () => choose("sign", chosen.sign === "positive" ? "negative" : "positive"),
  b: () => choose("tool", "box"),
  p: () => choose("tool", "brush"),
  t: () => choose("target", targetNames()[targetNames().indexOf(chosen.target) + 1] ?? targetNames()[0]),
  n: goLeastSure,
  z: () => change("undo"),
  s: () => change("save"),
  "[": () => byId("brush").stepDown(6),
  "]": () => byId("brush").stepUp(6),
  "?": () => byId("shortcuts").showModal(),
};
[...byId("view").children].forEach((button, place) => (KEYS[place + 1] = () => button.click()));

document.addEventListener("keydown", (event) => {
  const key = event.key.toLowerCase();
  if (key === "escape") sketch.cancel();
  const isBrowsers = (event.ctrlKey || event.metaKey) && key !== "z" && key !== "s";
  const isElsewhere = byId("shortcuts").open || event.target.closest("#new-target");
  if (!Object.hasOwn(KEYS, key) || isBrowsers || isElsewhere) return;
  event.preventDefault();
  // A key that is held must not undo sample after sample.
  const repeatsEdit = event.repeat && (key === "z" || key === "s");
  if (!sketch.drawing && !repeatsEdit) KEYS[key](event);
});

for (const button of document.querySelectorAll(".choice button")) {
  button.addEventListener("click", () => choose(button.parentElement.id, button.dataset.value));
}
for (const [id, key] of Object.entries({ play: " ", undo: "z", save: "s", help: "?", "least-sure": "n" })) {
  byId(id).addEventListener("click", KEYS[key]);
}
byId("scrub").addEventListener("input", (event) => player.seek(event.target.valueAsNumber));
byId("new-target").addEventListener("submit", (event) => {
  event.preventDefault();
  const typed = event.target.querySelector("input").value.trim().normalize();
  const name = targetNames().find((known) => known.toLowerCase() === typed.toLowerCase()) ?? typed;
  event.target.reset();
  document.activeElement.blur();
  if (!name) return;
  untaught.add(name);
  chosen.sign = "positive";
  choose("target", name);
});
addEventListener("resize", draw);

adopt(state);
if (state.feed.live) player.play();
setTimeout(poll, POLL_MS);
