// Keeps the picture up to date, with one request under way at a time.

import { getView } from "./api.js";

const LONGEST_STEP = 4;
const LIVE_POLL_MS = 25;
const RETRY_MS = 500;

const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

export class Player {
  feed = null;
  shown = null;
  playing = false;
  #wanted = 0;
  #stale = false;
  #busy = false;
  #epoch = 0;
  #due = 0;

  // `look` gives the view and the target to draw.
  constructor(canvas, { look, onChange, onError }) {
    Object.assign(this, { canvas, look, onChange, onError });
  }

  get index() {
    return this.#wanted;
  }

  refresh() {
    this.#stale = true;
    this.#run();
  }

  seek(index) {
    if (this.feed.live) return;
    this.playing = false;
    this.#wanted = Math.max(0, Math.min(this.feed.count - 1, Math.round(index)));
    this.refresh();
  }

  play() {
    if (!this.feed.live && this.#wanted >= this.feed.count - 1) this.#wanted = 0;
    this.playing = true;
    this.#due = performance.now();
    this.onChange();
    this.refresh();
  }

  // Stays on the frame that is on the screen: one that is on its way is dropped.
  freeze() {
    this.playing = false;
    this.#epoch += 1;
    this.#wanted = this.shown?.index ?? 0;
    this.onChange();
    if (this.#busy && this.shown) this.#stale = true;
  }

  toggle() {
    if (this.playing) this.freeze();
    else this.play();
  }

  async #run() {
    if (this.#busy) return;
    this.#busy = true;
    while (this.#stale || this.playing) {
      try {
        await this.#step();
      } catch (error) {
        this.onError(error);
        this.playing &&= this.feed.live;
        this.#wanted = this.shown?.index ?? 0;
        this.onChange();
        await sleep(RETRY_MS);
      }
    }
    this.#busy = false;
  }

  async #step() {
    const epoch = this.#epoch;
    const next = this.playing && this.feed.live;
    this.#stale = false;
    if (this.feed.live && !next && !this.shown) return;
    const view = await getView({ ...this.look(), index: this.#wanted, next });
    if (view && epoch === this.#epoch) this.#show(view);
    view?.bitmap.close();
    if (next) {
      this.#wanted = this.shown?.index ?? 0;
      await sleep(view ? 0 : LIVE_POLL_MS);
    } else if (this.playing && !this.#stale) {
      await this.#advance();
    }
  }

  // Keeps to the recording's pace, skipping a few frames at most.
  async #advance() {
    const period = 1000 / this.feed.rate;
    const late = performance.now() - this.#due;
    const step = Math.max(1, Math.min(LONGEST_STEP, Math.floor(late / period)));
    this.#due = Math.max(this.#due + step * period, performance.now() - period);
    while (this.playing && performance.now() < this.#due) await sleep(Math.min(period, 10));
    if (!this.playing) return;
    this.#wanted = Math.min(this.feed.count - 1, this.shown.index + step);
    this.playing = this.#wanted < this.feed.count - 1;
    this.#stale = true;
  }

  #show(view) {
    const { canvas } = this;
    if (canvas.width !== view.bitmap.width || canvas.height !== view.bitmap.height) {
      Object.assign(canvas, { width: view.bitmap.width, height: view.bitmap.height });
    }
    canvas.getContext("2d").drawImage(view.bitmap, 0, 0);
    Object.assign(canvas.dataset, { index: view.index, revision: view.revision, view: view.view });
    this.shown = view;
    this.onChange();
  }
}
