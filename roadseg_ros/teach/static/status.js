// The page's words about the feed, the frame and the model.

import { byId } from "./panel.js";

const TOAST_MS = 5000;
let toastTimer;

function say(id, text, isWarning = false) {
  byId(id).textContent = text;
  byId(id).hidden = !text;
  byId(id).classList.toggle("is-warning", isWarning);
}

export function toast(text, isWarning = false) {
  say("toast", text, isWarning);
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => say("toast", ""), TOAST_MS);
}

export function drawStatus(state, player, target, fault) {
  const { feed, model } = state;
  const { shown, playing } = player;
  document.body.classList.toggle("is-live", feed.live);
  document.body.classList.toggle("is-playing", playing);
  document.title = `${feed.name} · roadseg teach`;
  say("source", `${feed.name}  →  ${model.name} (${state.method})`);
  say("keeping", keeping(state), !model.kept);
  say("notice", ...notice(state, shown, target, fault));
  const share = shown && !state.empty ? `${Math.round(100 * shown.share)}% ${state.targets[0]}` : "";
  if (feed.live) {
    say("clock", !playing ? "Frozen" : fault || feed.silence ? "No signal" : "Live", !playing);
    say("facts", playing ? share : "The node runs on. Space resumes.");
    say("node-status", fault ? "" : `Node: ${feed.reason || "its mask is trusted"}`, Boolean(feed.reason));
  } else if (shown) {
    say("clock", `${clock(shown.index / feed.rate)} / ${clock((feed.count - 1) / feed.rate)}`);
    say("facts", [`frame ${shown.index}`, share].filter(Boolean).join(" · "));
  }
}

function keeping({ feed, model, samples }) {
  if (!model.kept) return "The last edit is not on disk";
  if (feed.live) return "The node keeps each edit";
  return model.saved ? "Saved" : samples.length ? "Edits are kept" : "";
}

function notice({ feed, empty, samples }, shown, target, fault) {
  if (fault || feed.silence) return [fault || feed.silence, true];
  if (empty) return [`Drag a box over some ${target} to begin.`];
  if (shown?.reason) return [shown.reason, true];
  const needsBackground = samples.length && samples.every((sample) => sample.positive);
  return [needsBackground ? "Now hold Shift, or choose background, and mark what it is not." : ""];
}

function clock(seconds) {
  const tenths = Math.round(10 * seconds);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, "0")}`;
}
