// The strip under the picture: how unsure the model is along the recording, and what was taught.

import { clearedContext, cssColor } from "./sketch.js";

const MARKER_ROW = 10;
const FULL_DOUBT = 0.15; // below this, even the least sure place is not drawn as alarming

export function drawStrip(canvas, { feed, survey, samples }) {
  const context = clearedContext(canvas);
  const [width, height] = [canvas.clientWidth, canvas.clientHeight];
  const doubts = survey.stops.map(([, doubt]) => doubt);
  const [least, most] = [Math.min(...doubts) / 2, Math.max(FULL_DOUBT, ...doubts)];
  const bar = width / survey.total;
  context.globalAlpha = survey.done ? 1 : 0.5;
  for (const [index, doubt] of survey.stops) {
    const share = (doubt - least) / (most - least);
    const tall = 2 + share * (height - MARKER_ROW - 4);
    const slot = Math.floor(((index + 0.5) / feed.count) * survey.total);
    context.fillStyle = `hsl(${170 - 165 * share} ${45 + 40 * share}% 55%)`;
    context.fillRect(slot * bar + 1, height - tall, Math.max(1, bar - 2), tall);
  }
  context.globalAlpha = 1;
  context.fillStyle = cssColor("accent");
  for (const { index } of samples.filter((sample) => sample.index !== null)) {
    const x = 2 + (index / Math.max(1, feed.count - 1)) * (width - 4);
    context.fill(new Path2D(`M${x - 5} 1h10l-5 8z`));
  }
  canvas.dataset.done = survey.done;
}

let tour = { revision: null, at: null };

// The peaks of doubt, worst first. Moving elsewhere, or an edit, starts the tour again.
export function nextLeastSure({ survey: { stops }, revision }, shown) {
  const doubtAt = (place) => stops[place]?.[1] ?? -1;
  const isPeak = ([, doubt], place) => doubt > doubtAt(place - 1) && doubt >= doubtAt(place + 1);
  const peaks = stops.filter(isPeak).sort((a, b) => b[1] - a[1]).map(([index]) => index);
  const goesOn = tour.revision === revision && tour.at === shown;
  tour = { revision, at: peaks[goesOn ? peaks.indexOf(shown) + 1 : 0] ?? peaks[0] ?? shown };
  return tour.at;
}
