// Turns a drag of a mouse, a pen or a finger into a box or a stroke, in pixels of the frame.

const SMALLEST_BOX = 4; // on the screen
const MOST_POINTS = 3000; // keeps a request under the size that can outlive its tab

export function cssColor(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

// Gives a canvas the pixels that it covers, and a context that counts in CSS pixels.
export function clearedContext(canvas) {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const context = canvas.getContext("2d");
  context.scale(devicePixelRatio, devicePixelRatio);
  return context;
}

export class Sketch {
  #drag = null;

  // `begin` gives { size, index, tool, positive, brush } for a new shape, or null to refuse it.
  constructor(canvas, { begin, onShape }) {
    Object.assign(this, { canvas, begin, onShape });
    canvas.addEventListener("pointerdown", (event) => this.#start(event));
    canvas.addEventListener("pointermove", (event) => this.#extend(event));
    canvas.addEventListener("pointerup", (event) => this.#finish(event));
    canvas.addEventListener("pointercancel", () => this.cancel());
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }

  get drawing() {
    return this.#drag !== null;
  }

  cancel() {
    this.#drag = null;
    clearedContext(this.canvas);
  }

  #start(event) {
    // A second finger is a palm or a pinch, not a sample.
    if (this.#drag || !event.isPrimary) return this.cancel();
    const shape = event.button === 1 ? null : this.begin();
    if (!shape) return;
    const [width, height] = shape.size;
    const scale = Math.min(this.canvas.clientWidth / width, this.canvas.clientHeight / height);
    const left = (this.canvas.clientWidth - width * scale) / 2;
    const top = (this.canvas.clientHeight - height * scale) / 2;
    const flipped = event.shiftKey || event.altKey || event.button === 2;
    const positive = shape.positive !== flipped;
    this.#drag = { ...shape, positive, scale, left, top, pointer: event.pointerId, points: [] };
    this.canvas.setPointerCapture(event.pointerId);
    this.#extend(event);
  }

  #extend(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    const bounds = this.canvas.getBoundingClientRect();
    const x = Math.round((event.clientX - bounds.left - drag.left) / drag.scale);
    const y = Math.round((event.clientY - bounds.top - drag.top) / drag.scale);
    drag.points.splice(drag.tool === "box" ? 1 : MOST_POINTS, 1, [x, y]);
    this.#draw(drag);
  }

  async #finish(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    this.#extend(event);
    this.#drag = null;
    const { index, positive, points, scale } = drag;
    if (drag.tool === "brush") {
      await this.onShape({ index, positive, stroke: points, width: drag.brush / scale });
    } else if (Math.min(...boxOf(points).slice(2)) * scale >= SMALLEST_BOX) {
      await this.onShape({ index, positive, box: boxOf(points) });
    }
    if (!this.#drag) this.cancel();
  }

  #draw({ tool, positive, points, brush, scale, left, top }) {
    const context = clearedContext(this.canvas);
    context.transform(scale, 0, 0, scale, left, top);
    context.strokeStyle = context.fillStyle = cssColor(positive ? "positive" : "negative");
    context.lineCap = context.lineJoin = "round";
    context.lineWidth = (tool === "box" ? 2 : brush) / scale;
    if (tool === "box") context.strokeRect(...boxOf(points));
    context.globalAlpha = tool === "box" ? 0.25 : 0.6;
    if (tool === "box") return context.fillRect(...boxOf(points));
    context.moveTo(points[0][0] + 0.01, points[0][1]);
    for (const point of points) context.lineTo(...point);
    context.stroke();
  }
}

function boxOf(points) {
  const [[x0, y0], [x1, y1]] = [points[0], points.at(-1)];
  return [Math.min(x0, x1), Math.min(y0, y1), Math.abs(x1 - x0), Math.abs(y1 - y0)];
}
