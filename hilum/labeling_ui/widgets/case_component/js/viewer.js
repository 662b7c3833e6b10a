// The radiograph. Its window is applied to all 16 bits, and only then cut down to the screen's 8.

const SETTINGS_KEY = "hilum viewer";
// The window is kept relative to each film's own, so that it means the same on the next: `shift` is in its widths.
const OWN_WINDOW = { shift: 0, widening: 1, isInverted: false };
const LEVELS = 2 ** 16;
const DRAG_PIXELS_A_WIDTH = 400;
const KEY_STEP_PIXELS = 20;
const ZOOM_A_KEY = 1.25;
const WHEEL_PIXELS_A_DOUBLING = 400;
const MOST_ZOOM = 16;

class Viewer {
  canvas = el("canvas", { role: "img", "aria-label": "The radiograph" });
  windowed = el("canvas"); // one scale of the film, in the present window
  tools = el("div.tools");
  note = el("div.note");
  readout = el("div.readout");
  element = el("div.viewer", {}, this.canvas, this.note, this.tools, this.readout);
  settings = { ...OWN_WINDOW, ...JSON.parse(localStorage.getItem(SETTINGS_KEY)) };
  films = [];

  constructor(store, onShown = () => {}) {
    this.store = store;
    this.onShown = onShown;
    new ResizeObserver(() => this.draw()).observe(this.element);
    this.canvas.onpointerdown = (event) => this.canvas.setPointerCapture(event.pointerId);
    this.canvas.onpointermove = (event) => this.drag(event);
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.canvas.ondblclick = () => this.reset();
    this.canvas.onwheel = (event) => {
      event.preventDefault();
      this.zoomBy(2 ** (-event.deltaY / WHEEL_PIXELS_A_DOUBLING), event.offsetX, event.offsetY);
    };
  }

  /** A case's films, of which the first is opened. */
  showCase(films) {
    this.films = films;
    this.open(0);
  }

  async open(position) {
    const opening = (this.opening = {});
    this.position = position;
    this.film = null;
    this.fit();
    this.drawTools();
    this.note.textContent = "Loading the image…";
    const film = this.films.length ? await this.store.get(this.films[position].id) : { error: "There is no image." };
    if (opening !== this.opening) return;
    this.note.textContent = film.error ?? "";
    if (film.error) return;
    this.film = film;
    this.draw();
    this.onShown();
  }

  commands() {
    const move = (x, y) => () => this.moveWindow(x * KEY_STEP_PIXELS, y * KEY_STEP_PIXELS);
    const openNext = () => this.open((this.position + 1) % this.films.length);
    return {
      next: this.films.length > 1 && { name: "Next view", keys: ["v"], run: openNext },
      invert: { name: "Invert", keys: ["i"], run: () => this.change({ isInverted: !this.settings.isInverted }) },
      reset: { name: "Reset", keys: ["z"], run: () => this.reset() },
      fill: { name: "Full window", keys: ["m"], run: () => this.element.closest(".case").classList.toggle("maximised") },
      zoomIn: { name: "Zoom in", keys: ["+", "="], repeats: true, run: () => this.zoomBy(ZOOM_A_KEY) },
      zoomOut: { name: "Zoom out", keys: ["-"], repeats: true, run: () => this.zoomBy(1 / ZOOM_A_KEY) },
      lighter: { name: "Lighter", keys: ["Shift+ArrowUp"], repeats: true, run: move(0, -1) },
      darker: { name: "Darker", keys: ["Shift+ArrowDown"], repeats: true, run: move(0, 1) },
      narrower: { name: "More contrast", keys: ["Shift+ArrowLeft"], repeats: true, run: move(-1, 0) },
      wider: { name: "Less contrast", keys: ["Shift+ArrowRight"], repeats: true, run: move(1, 0) },
    };
  }

  drawTools() {
    const { next, invert, reset, fill: maximise } = this.commands();
    const views = this.films.map(({ name }, position) =>
      commandButton({ name, run: () => this.open(position) }, { "aria-pressed": position === this.position }),
    );
    const viewChoice = el("div", {}, next && [...views], next && el("kbd", {}, keyName(next.keys[0])));
    fill(this.tools, viewChoice, el("div", {}, [invert, reset, maximise].map((command) => commandButton(command))));
  }

  drag(event) {
    if (!this.canvas.hasPointerCapture(event.pointerId)) return;
    const isWindowing = event.buttons === 1 && !event.shiftKey;
    if (isWindowing) return this.moveWindow(event.movementX, event.movementY);
    this.pan = { x: this.pan.x + event.movementX, y: this.pan.y + event.movementY };
    this.drawSoon();
  }

  moveWindow(right, down) {
    const { shift, widening } = this.settings;
    this.change({
      shift: clamp(shift + (widening * down) / DRAG_PIXELS_A_WIDTH, -8, 8),
      widening: clamp(widening * Math.exp(right / DRAG_PIXELS_A_WIDTH), 1 / 500, 16),
    });
  }

  change(settings) {
    Object.assign(this.settings, settings);
    localStorage.setItem(SETTINGS_KEY, JSON.stringify(this.settings));
    this.drawSoon();
  }

  /** The point of the canvas at x and y stays where it is. */
  zoomBy(factor, x = this.canvas.clientWidth / 2, y = this.canvas.clientHeight / 2) {
    const zoom = clamp(this.zoom * factor, 1, MOST_ZOOM);
    if (zoom === 1) return this.fit();
    const panned = (pan, point) => point - ((point - pan) * zoom) / this.zoom;
    const fromCentre = { x: x - this.canvas.clientWidth / 2, y: y - this.canvas.clientHeight / 2 };
    this.pan = { x: panned(this.pan.x, fromCentre.x), y: panned(this.pan.y, fromCentre.y) };
    this.zoom = zoom;
    this.drawSoon();
  }

  /** Every film opens whole, so that no corner is out of view without the reader's knowing. */
  fit() {
    this.zoom = 1;
    this.pan = { x: 0, y: 0 };
    this.draw();
  }

  reset() {
    this.change(OWN_WINDOW);
    this.fit();
  }

  drawSoon() {
    cancelAnimationFrame(this.frame);
    this.frame = requestAnimationFrame(() => this.draw());
  }

  draw() {
    const { canvas, film } = this;
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio); // which also clears it
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    this.element.classList.toggle("shown", Boolean(film));
    this.drawReadout();
    if (!film) return;
    const magnification = this.zoom * Math.min(canvas.width / film.width, canvas.height / film.height);
    const width = film.width * magnification;
    const height = film.height * magnification;
    this.applyWindow(film.scales.findLast((scale) => scale.width >= width) ?? film.scales[0]);
    const left = (canvas.width - width) / 2 + this.pan.x * devicePixelRatio;
    const top = (canvas.height - height) / 2 + this.pan.y * devicePixelRatio;
    canvas.getContext("2d").drawImage(this.windowed, left, top, width, height);
  }

  drawReadout() {
    const { shift, widening, isInverted } = this.settings;
    const percent = (share) => `${Math.round(100 * share)}%`;
    const changes = [
      (shift !== 0 || widening !== 1) && `Level ${percent(0.5 + shift)}, width ${percent(widening)}`,
      isInverted && "Inverted",
      this.zoom > 1 && `Zoom ${this.zoom.toFixed(1)}×`,
    ].filter(Boolean);
    this.readout.textContent = changes.join(" · ") || "Drag to window · Scroll to zoom · Right-drag to pan";
    this.readout.classList.toggle("changed", changes.length > 0);
  }

  applyWindow(scale) {
    const settings = JSON.stringify(this.settings);
    if (this.applied?.scale === scale && this.applied.settings === settings) return;
    this.applied = { scale, settings };
    const colours = colourOfEachLevel(this.film, this.settings);
    const image = new ImageData(scale.width, scale.height);
    const pixels = new Uint32Array(image.data.buffer);
    const { levels } = scale;
    for (let i = 0; i < levels.length; i++) pixels[i] = colours[levels[i]];
    this.windowed.width = scale.width;
    this.windowed.height = scale.height;
    this.windowed.getContext("2d").putImageData(image, 0, 0);
  }
}

/** As the four bytes of an opaque grey pixel. */
function colourOfEachLevel({ black, white }, { shift, widening, isInverted }) {
  const ownWidth = Math.max(1, white - black);
  const centre = (black + white) / 2 + shift * ownWidth;
  const colours = new Uint32Array(LEVELS);
  for (let level = 0; level < LEVELS; level++) {
    const brightness = clamp(0.5 + (level - centre) / (ownWidth * widening), 0, 1);
    const grey = Math.round(255 * (isInverted ? 1 - brightness : brightness));
    colours[level] = 0xff000000 + 0x010101 * grey;
  }
  return colours;
}

function clamp(value, lowest, highest) {
  return Math.min(highest, Math.max(lowest, value));
}
