// Draws what Python has laid out: pictures made of keyed marks.

const HIDDEN = -6;
const GLIDE_MS = 450;
// More things than this cannot be redrawn in every frame of a glide.
const MOST_GLIDING = 500;

function assign(node, attributes) {
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return node;
}

function filled(node, attributes = {}, ...children) {
  node.append(...children);
  return assign(node, attributes);
}

const html = (tag, ...content) => filled(document.createElement(tag), ...content);
const svg = (tag, ...content) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), ...content);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes;
}

/** Resolve a film's references, so that a mark that recurs between frames is the same object. */
function decode(json) {
  const { pool, ...film } = JSON.parse(json);
  const ready = [];
  const buffer = (place) => (ready[place] ??= bytesOf(pool[place]).buffer);
  const resolved = (mark) => ({
    ...mark,
    xy: new Float32Array(buffer(mark.xy)),
    color: new Int32Array(buffer(mark.color)),
    words: pool[mark.words],
    tips: pool[mark.tips],
  });
  const mark = (place) => (ready[place] ??= resolved(Object.fromEntries(pool[place])));
  // The frames that Python has not sent yet are null.
  const frames = film.frames.filter(Boolean);
  const tasks = frames.flatMap((frame) => frame.tasks);
  for (const frame of [...frames, ...tasks.map((task) => task.frame)])
    for (const picture of frame.pictures) picture.marks = picture.marks.map(mark);
  for (const option of tasks.flatMap((task) => task.options)) option.sketch = mark(option.sketch);
  return film;
}

// Marks

const paint = ({ colors, roles }, color) => roles[color] ?? colors[color % colors.length];

/** The rest of a path that draws a symbol around the current point. */
function symbol(corners, r) {
  if (!corners) return `m${-r} 0a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
  const moves = corners.map(([x, y], i) => {
    const [fromX, fromY] = corners[i - 1] ?? [0, 0];
    return `${((x - fromX) * r).toFixed(2)} ${((y - fromY) * r).toFixed(2)}`;
  });
  return `m${moves.join(" ")}z`;
}

function styleOf(mark, ink) {
  if (mark.kind === "Areas") return `fill:${ink};fill-opacity:${mark.opacity}`;
  if (mark.kind === "Lines") {
    const dashes = mark.dashed ? "stroke-dasharray:5 4;stroke-linecap:butt" : "";
    return `fill:none;stroke:${ink};stroke-opacity:${mark.opacity};stroke-width:${mark.width};${dashes}`;
  }
  const rim = mark.outlined
    ? "stroke:var(--ink);stroke-width:2"
    : `stroke:var(--paper);stroke-width:${mark.radius > 4 ? 1 : 0};paint-order:stroke`;
  return `fill:${ink};${rim};fill-opacity:${mark.opacity};stroke-opacity:${mark.opacity}`;
}

/** One path for each colour: thousands of things cost the browser only a few elements. */
function paths(mark, xy, palette) {
  const stride = xy.length / mark.color.length;
  const starts = new Map();
  mark.color.forEach((color, i) => {
    if (color === HIDDEN) return;
    if (!starts.has(color)) starts.set(color, []);
    starts.get(color).push(`M${xy.subarray(i * stride, (i + 1) * stride).join(" ")}`);
  });
  return [...starts].map(([color, things]) => {
    const shape = palette.shapes[mark.shape ?? Math.max(color, 0) % palette.shapes.length];
    const end = mark.kind === "Points" ? symbol(shape, mark.radius) : "";
    return svg("path", { d: things.join(end) + end, style: styleOf(mark, paint(palette, color)) });
  });
}

function texts(mark, xy, palette) {
  const anchor = { left: "start", center: "middle", right: "end" }[mark.align];
  const font = `font-size:${mark.size}px;font-weight:${mark.bold ? 700 : 400};text-anchor:${anchor}`;
  return mark.words.map((words, i) => {
    const [x, y] = [xy[2 * i] + mark.shift[0], xy[2 * i + 1] - mark.shift[1]];
    const attributes = {
      dy: "0.35em",
      transform: `translate(${x} ${y}) rotate(${-mark.angle})`,
      class: mark.halo ? "tutor-halo" : "",
      style: `${font};fill:${paint(palette, mark.color[i])}`,
    };
    return svg("text", attributes, words);
  });
}

// The parts of a frame

/** Say where a part stands. The style sheet decides what to make of that. */
function situate(node, [left, bottom, right, top]) {
  const box = { left, bottom, across: right - left, up: top - bottom };
  for (const [name, value] of Object.entries(box)) node.style.setProperty(`--${name}`, value);
  return box;
}

/** Give `parent` one child for each key, in order. Children whose keys recur are kept. */
function reconcile(parent, keys, create, fade) {
  for (const node of [...parent.children]) if (!keys.includes(node.key)) node.remove();
  const kept = new Map([...parent.children].map((node) => [node.key, node]));
  return keys.map((key, order) => {
    const node = kept.get(key) ?? Object.assign(create(), { key });
    if (fade && !kept.has(key)) node.classList.add("tutor-new");
    if (parent.children[order] !== node) parent.insertBefore(node, parent.children[order] ?? null);
    return node;
  });
}

/** A mark glides from where the last one with its key was; a new key fades in. */
class Picture {
  layers = svg("g", { "aria-hidden": true });
  tip = svg("text", { class: "tutor-tip tutor-halo" });
  node = svg("svg", { class: "tutor-picture", role: "group" }, this.layers, this.tip);

  constructor() {
    this.node.onpointermove = (event) => this.point(this.locate(event));
    this.node.onpointerdown = this.node.onpointermove;
    // A finger leaves as soon as it is lifted, which is when the name can be read.
    this.node.onpointerleave = (event) => event.pointerType === "touch" || this.tip.replaceChildren();
  }

  show({ title, box, marks }, palette, glide) {
    cancelAnimationFrame(this.animation);
    this.palette = palette;
    this.tip.replaceChildren();
    const { left, bottom, across, up } = situate(this.node, box);
    assign(this.node, { viewBox: `${left} ${-bottom - up} ${across} ${up}`, "aria-label": title });
    const keys = marks.map((mark) => mark.key);
    const gliding = [];
    reconcile(this.layers, keys, () => svg("g"), glide).forEach((layer, order) => {
      const [mark, from] = [marks[order], layer.xy];
      if (layer.mark === mark && from === mark.xy) return;
      const fits = from?.length === mark.xy.length && mark.color.length <= MOST_GLIDING;
      const moves = glide && fits && from.some((value, i) => value !== mark.xy[i]);
      if (moves) gliding.push([layer, from]);
      layer.mark = mark;
      this.draw(layer, moves ? from : mark.xy);
    });
    if (gliding.length) this.glide(gliding, performance.now());
  }

  draw(layer, xy) {
    const nodes = (layer.mark.kind === "Texts" ? texts : paths)(layer.mark, xy, this.palette);
    Object.assign(layer, { xy }).replaceChildren(...nodes);
  }

  glide(gliding, start) {
    this.animation = requestAnimationFrame(() => {
      const time = Math.min((performance.now() - start) / GLIDE_MS, 1);
      const done = time * time * (3 - 2 * time);
      for (const [layer, from] of gliding) {
        const to = layer.mark.xy;
        this.draw(layer, time < 1 ? to.map((value, i) => from[i] + (value - from[i]) * done) : to);
      }
      if (time < 1) this.glide(gliding, start);
    });
  }

  /** A pointer's place in page coordinates. */
  locate(event) {
    const toPage = this.node.getScreenCTM().inverse();
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPage);
    return [x, y];
  }

  /** Name the point nearest to a place, if one is close. */
  point([x, y]) {
    let best = { gap: 12, words: "", x, y };
    for (const { mark, xy } of this.layers.children) {
      mark.tips?.forEach((words, i) => {
        const gap = Math.hypot(xy[2 * i] - x, xy[2 * i + 1] - y);
        if (gap < best.gap) best = { gap, words, x: xy[2 * i], y: xy[2 * i + 1] };
      });
    }
    assign(this.tip, { x: best.x, y: best.y - 12 }).textContent = best.words;
  }
}
