// The surface that takes strokes. Its units are the server's, whatever its size on the screen.

const WIDTH = 640;
const HEIGHT = 420;
const PEN = 12;

export class Surface {
  strokes = [];
  picture = null; // { image, width }: a photo or an example, and its width in the server's pixels.
  boxes = [];
  #active = null;

  /** `changed` is called with "start", "move" or "end". */
  constructor(canvas, changed) {
    this.canvas = canvas;
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0 || (this.#active && !event.isPrimary)) return;
      event.preventDefault();
      if (event.isTrusted) canvas.setPointerCapture(event.pointerId);
      this.#active = { pointer: event.pointerId, points: [this.#place(event)] };
      this.strokes.push(this.#active.points);
      changed("start");
      this.paint();
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!this.#extend(event)) return;
      this.paint();
      changed("move");
    });
    for (const ending of ["pointerup", "pointercancel"]) {
      canvas.addEventListener(ending, (event) => {
        if (this.#active?.pointer !== event.pointerId) return;
        if (ending === "pointerup") this.#extend(event);
        this.#active = null;
        changed("end");
        this.paint();
      });
    }
    // Or a quick stroke counts as a fling, and the tap that follows it is spent on stopping that.
    canvas.addEventListener("touchstart", (event) => event.preventDefault(), { passive: false });
    new ResizeObserver(() => this.paint()).observe(canvas);
    new MutationObserver(() => this.paint()).observe(document.body, { attributeFilter: ["class"] });
  }

  get drawing() {
    return this.#active !== null;
  }

  #extend(event) {
    if (this.#active?.pointer !== event.pointerId) return false;
    const { points } = this.#active;
    const count = points.length;
    for (const sample of [...(event.getCoalescedEvents?.() ?? []), event]) {
      const [x, y] = this.#place(sample);
      const [lastX, lastY] = points.at(-1);
      if (Math.hypot(x - lastX, y - lastY) >= 1.5) points.push([x, y]);
    }
    return points.length > count;
  }

  #place({ clientX, clientY }) {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const within = (share, size) => Math.round(10 * size * Math.min(Math.max(share, 0), 1)) / 10;
    return [within((clientX - left) / width, WIDTH), within((clientY - top) / height, HEIGHT)];
  }

  paint() {
    const { canvas } = this;
    const width = Math.round(canvas.clientWidth * devicePixelRatio);
    if (canvas.width !== width) {
      Object.assign(canvas, { width, height: Math.round((width * HEIGHT) / WIDTH) });
    }
    const pen = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    pen.setTransform(width / WIDTH, 0, 0, width / WIDTH, 0, 0);
    pen.clearRect(0, 0, WIDTH, HEIGHT + 1);
    Object.assign(pen, { lineWidth: PEN, lineCap: "round", lineJoin: "round", strokeStyle: style.color });
    for (const points of this.strokes) {
      pen.beginPath();
      pen.moveTo(points[0][0] + 0.01, points[0][1]);
      for (const point of points) pen.lineTo(...point);
      pen.stroke();
    }
    let zoom = 1;
    if (this.picture) {
      const { image } = this.picture;
      const fit = Math.min(WIDTH / image.width, HEIGHT / image.height);
      pen.translate((WIDTH - fit * image.width) / 2, (HEIGHT - fit * image.height) / 2);
      pen.fillStyle = "#999"; // Behind ink on a transparent ground, whether black or white.
      pen.fillRect(0, 0, fit * image.width, fit * image.height);
      pen.imageSmoothingEnabled = fit < 3;
      pen.drawImage(image, 0, 0, fit * image.width, fit * image.height);
      zoom = (fit * image.width) / this.picture.width;
    }
    Object.assign(pen, { lineWidth: 1.5, strokeStyle: style.getPropertyValue("--zoo-accent") });
    for (const box of this.drawing ? [] : this.boxes) {
      const [left, top, right, bottom] = box.map((edge) => edge * zoom);
      pen.strokeRect(left - 5, top - 5, right - left + 10, bottom - top + 10);
    }
  }
}
