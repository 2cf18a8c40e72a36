// Plays a film that Python has laid out: frames of pictures (keyed marks) and boards (HTML).

const HIDDEN = -6;
const GLIDE_MS = 450;
const HOLD_MS = 1500;
const REPORT_MS = 40;
const PATIENCE_MS = 2000;
const SPARE_DELAY_MS = 600;
// More things than this cannot be redrawn in every frame of a glide.
const MOST_GLIDING = 500;
// Each size that is tried costs a layout.
const TYPE_SIZES = [15, 13, 11.5, 10];
const ICONS = {
  back: "M11 1 4 8l7 7 1.6-1.6L7.2 8l5.4-5.4z",
  play: "M3 1.5l11 6.5-11 6.5z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  next: "M5 1l7 7-7 7-1.6-1.6L8.8 8 3.4 2.6z",
  full: "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
};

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
const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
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
  for (const picture of film.frames.flatMap((frame) => frame.pictures))
    picture.marks = picture.marks.map((i) => (ready[i] ??= resolved(Object.fromEntries(pool[i]))));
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

/** Give each board the largest type that fits. What fits in none can be scrolled to. */
function fit(boards) {
  for (const size of TYPE_SIZES) {
    for (const board of boards) board.style.fontSize = `calc(var(--width) * ${size / 1000})`;
    boards = boards.filter((b) => b.scrollHeight > b.clientHeight || b.scrollWidth > b.clientWidth);
  }
}

/** A mark glides from where the last one with its key was; a new key fades in. */
class Picture {
  layers = svg("g", { "aria-hidden": true });
  tip = svg("text", { class: "tutor-tip tutor-halo" });
  node = svg("svg", { class: "tutor-picture", role: "group" }, this.layers, this.tip);

  constructor() {
    this.node.onpointermove = (event) => this.point(this.locate(event));
    this.node.onpointerleave = () => this.tip.replaceChildren();
  }

  show({ title, box, marks }, palette, glide) {
    cancelAnimationFrame(this.animation);
    this.palette = palette;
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

// The player

/** Requests to Python: one is in flight, and of those that wait only the newest of a kind. */
class Requests {
  waiting = new Map();

  constructor(model, onSlow) {
    Object.assign(this, { model, onSlow });
  }

  ask(request) {
    this.waiting.set(request.control, request);
    if (!this.timer) this.sendNext();
  }

  sendNext() {
    clearTimeout(this.timer);
    const [request] = this.waiting.values();
    this.timer = request && setTimeout(this.onSlow, PATIENCE_MS);
    if (!request) return;
    this.waiting.delete(request.control);
    // A preview has already restarted the run, at a step that only Python knows.
    this.model.send({ ...request, step: this.previewed ?? this.model.get("step") });
  }

  answered(reply) {
    if (!this.timer) return;
    this.previewed = reply.step;
    this.sendNext();
  }
}

class Player {
  pictures = [];
  pictureNodes = html("div");
  boards = html("div");
  stage = html("div", { class: "tutor-stage" }, this.pictureNodes, this.boards);
  handles = svg("g");
  sentence = html("div", { class: "tutor-sentence", "aria-live": "polite" });
  details = html("div", { class: "tutor-details" });
  back = this.button("tutor-back", "Back", () => this.move(-1), icon("back"));
  play = this.button("tutor-play", "Play", () => this.toggle(), icon("play"));
  action = html("span");
  next = this.button("tutor-next", "", () => this.move(1), this.action, icon("next"));
  scrubber = html("input", { class: "tutor-scrubber", type: "range", "aria-label": "Step" });
  counter = html("span", { class: "tutor-counter" });
  controls = html("span", { class: "tutor-controls" });
  full = this.button("tutor-full", "Full screen", () => this.enlarge(), icon("full"));

  constructor(model) {
    this.model = model;
    this.live = Boolean(model.send);
    this.requests = new Requests(model, () =>
      this.warn("Waiting for Python. If the kernel has stopped, run this cell again."),
    );
    const steering = [this.back, this.next, this.play, this.scrubber, this.counter];
    this.steering = html("span", { class: "tutor-steering" }, ...steering);
    const bar = html("div", { class: "tutor-bar" }, this.steering, this.controls, this.full);
    const page = html("div", { class: "tutor-page" }, this.sentence, this.stage, this.details, bar);
    const attributes = {
      // The other two classes keep MathJax from reading unit names as formulas.
      class: "tutor-player tex2jax_ignore mathjax_ignore",
      role: "group",
      tabindex: 0,
      "data-tutor-player": "",
      "data-prevent-swipe": true,
    };
    this.root = html("div", attributes, page);
    this.root.advance = (direction) => this.advance(direction);
    // Nothing can be measured until the player is on the page.
    new ResizeObserver(() => fit([...this.boards.children])).observe(this.stage);
    this.root.addEventListener("keydown", (event) => this.press(event));
    this.root.addEventListener("click", (event) => {
      if (!this.root.contains(event.target.closest(":focus")))
        this.root.focus({ preventScroll: true });
    });
    this.scrubber.oninput = () => this.jump(this.scrubber.valueAsNumber, false);
    this.load();
  }

  get last() {
    return this.film.first + this.film.frames.length - 1;
  }

  button(name, label, onclick, ...content) {
    const named = label ? { title: label, "aria-label": label } : {};
    const node = html("button", { class: name, type: "button", ...named }, ...content);
    return Object.assign(node, { onclick });
  }

  load() {
    this.film = decode(this.model.get("_encoded"));
    assign(this.root, { "aria-label": this.film.title });
    assign(this.scrubber, { min: this.film.first, max: this.last });
    this.root.style.setProperty("--height", this.film.height);
    this.steering.hidden = this.film.frames.length === 1;
    if (this.live) this.offer(this.film.controls);
    this.update(this.step !== undefined);
  }

  /** Show the model's step. */
  update(glide = true) {
    const { first, frames } = this.film;
    this.step = clamp(this.model.get("step"), first, this.last);
    const frame = frames[this.step - first];
    this.show(this.film, frame, glide && !this.jumping);
    this.root.dataset.step = this.scrubber.value = this.step;
    this.counter.textContent = frame.counter;
    this.action.textContent = frames[this.step - first + 1]?.action ?? "Finished";
    assign(this.scrubber, { "aria-valuetext": frame.counter });
    // Not `disabled`, which would take the keyboard's focus away.
    assign(this.back, { "aria-disabled": this.step === first });
    assign(this.next, { "aria-disabled": this.step === this.last });
  }

  show(film, frame, glide) {
    glide &&= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const create = () => this.pictures[this.pictures.push(new Picture()) - 1].node;
    this.pictures.splice(frame.pictures.length);
    reconcile(this.pictureNodes, [...frame.pictures.keys()], create);
    frame.pictures.forEach((picture, i) => this.pictures[i].show(picture, film.palette, glide));
    this.write(frame.boards, glide);
    this.sentence.textContent = `${frame.sentence} ${this.live ? frame.invitation : ""}`.trim();
    this.sentence.className =
      frame.sentence.length > 220 ? "tutor-sentence tutor-long" : "tutor-sentence";
    this.details.textContent = frame.details;
    if (this.live) this.placeHandles(frame.pictures[0]?.marks.find((mark) => mark.draggable));
  }

  write(boards, glide) {
    this.boards.classList.toggle("tutor-gliding", glide);
    const keys = boards.map(([key]) => key);
    const nodes = reconcile(this.boards, keys, () => html("div", { class: "tutor-board" }), glide);
    boards.forEach(([, box, markup], i) => {
      situate(nodes[i], box);
      nodes[i].innerHTML = markup;
      // Let a long name, such as [Bizeljsko,Maribor], run over two lines.
      for (const heading of nodes[i].querySelectorAll("th"))
        heading.innerHTML = heading.innerHTML.replace(/(?<=[^,]{4}[,_])/g, "<wbr>");
    });
    fit(nodes);
  }

  warn(words) {
    this.sentence.textContent = words;
    this.sentence.classList.add("tutor-warning");
  }

  go(step) {
    this.model.set("step", clamp(step, this.film.first, this.last));
    // A message keeps JupyterLab busy for longer than a step does, so the picture goes first.
    clearTimeout(this.report);
    this.report = setTimeout(() => this.model.save_changes(), REPORT_MS);
  }

  jump(step, glide = true) {
    this.pause();
    this.jumping = !glide;
    this.go(step);
    this.jumping = false;
  }

  move(by) {
    this.jump(this.step + by);
  }

  /** A clicker's step. At either end there is none, and the full screen gives way to the page. */
  advance(direction) {
    const possible = this.step !== (direction > 0 ? this.last : this.film.first);
    if (possible) this.move(direction);
    else if (this.root.matches(":fullscreen")) document.exitFullscreen();
    return possible;
  }

  toggle() {
    if (this.timer) return this.pause();
    const advance = () => {
      this.go(this.step === this.last ? this.film.first : this.step + 1);
      if (this.step === this.last || !this.root.isConnected) this.pause();
    };
    this.timer = setInterval(advance, HOLD_MS);
    this.relabelPlay("Pause", "pause");
    advance();
  }

  pause() {
    if (!this.timer) return;
    this.timer = clearInterval(this.timer);
    this.relabelPlay("Play", "play");
  }

  relabelPlay(label, name) {
    assign(this.play, { title: label, "aria-label": label });
    assign(this.play.querySelector("path"), { d: ICONS[name] });
  }

  enlarge() {
    if (this.root.matches(":fullscreen")) document.exitFullscreen();
    else this.root.requestFullscreen();
    this.root.focus();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const { key, target } = event;
    const actions = {
      ArrowLeft: () => this.move(-1),
      ArrowRight: () => this.move(1),
      Home: () => this.jump(this.film.first),
      End: () => this.jump(this.last),
      " ": () => this.toggle(),
      f: () => this.enlarge(),
    };
    // In a deck, these keys are the deck's, which calls `advance` and then turns the slide.
    if (this.root.matches(":fullscreen") && !this.root.closest(".reveal")) {
      Object.assign(actions, { PageUp: () => this.advance(-1), PageDown: () => this.advance(1) });
    }
    const native =
      (target.matches("select") && !/^(Page|ArrowLeft|ArrowRight|Escape)/.test(key)) ||
      (target.matches("button") && [" ", "Enter"].includes(key)) ||
      (target.matches("input") && ["ArrowUp", "ArrowDown"].includes(key));
    if (!native && !actions[key]) return;
    event.stopPropagation();
    if (native) return;
    event.preventDefault();
    actions[key]();
  }

  // What follows needs a kernel.

  ask(control, value, preview = false) {
    this.pause();
    this.model.save_changes();
    this.requests.ask({ control, value, preview });
  }

  receive(reply) {
    if (reply.problem) this.warn(reply.problem);
    else if (reply.preview) {
      const film = decode(reply.preview);
      this.show(film, film.frames[0], false);
    } else if (this.sentence.matches(".tutor-warning")) this.update();
    this.requests.answered(reply);
  }

  offer(controls) {
    const focused = this.controls.querySelector(":focus")?.name;
    const nodes = controls.map(({ name, label, options, chosen }) => {
      const press = () => this.ask(name, 0);
      if (!options.length) return assign(this.button("", "", press, label), { name });
      const menu = html("select", { name }, ...options.map((option) => html("option", {}, option)));
      menu.selectedIndex = chosen;
      menu.onchange = () => this.ask(name, menu.selectedIndex);
      return html("label", {}, label, menu);
    });
    this.controls.replaceChildren(...nodes);
    this.controls.classList.toggle("tutor-crowded", nodes.length > 3);
    this.controls.querySelector(`[name="${focused}"]`)?.focus();
  }

  /** The first picture's draggable points get a ring each. */
  placeHandles(mark) {
    if (!mark) return;
    const [{ children }, { xy }] = [this.handles, mark];
    if (!this.handles.parentNode) this.pictures[0].node.append(this.handles);
    while (children.length > xy.length / 2) this.handles.lastChild.remove();
    while (children.length < xy.length / 2) this.handles.append(this.handle(children.length));
    [...children].forEach((node, i) => {
      if (node !== this.dragged) assign(node, { cx: xy[2 * i], cy: xy[2 * i + 1] });
    });
  }

  /** A ring around a draggable point, moved by the pointer or by the arrow keys. */
  handle(index) {
    const label = `Drag point ${index + 1}, or move it with the arrow keys`;
    const attributes = { class: "tutor-handle", r: 17, tabindex: 0, role: "button" };
    const node = svg("circle", attributes, svg("title", {}, label));
    const moveTo = ([x, y], preview) => {
      assign(node, { cx: x, cy: y });
      this.ask("drag", { index, to: [x, -y] }, preview);
    };
    const here = () => [node.cx.baseVal.value, node.cy.baseVal.value];
    node.onpointerdown = (event) => node.setPointerCapture(event.pointerId);
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      this.dragged = node;
      moveTo(this.pictures[0].locate(event), true);
    };
    node.onlostpointercapture = () => {
      if (this.dragged) moveTo(here(), false);
      this.dragged = undefined;
      this.root.focus({ preventScroll: true });
    };
    node.onkeydown = (event) => {
      const ways = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
      if (!ways[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      const to = here().map((value, axis) => value + 12 * ways[event.key][axis]);
      moveTo(to, false);
    };
    return node;
  }
}

function render({ model, el }) {
  const player = new Player(model);
  model.on("change:step", () => player.update());
  model.on("change:_encoded", () => player.load());
  model.on("msg:custom", (reply) => player.receive(reply));
  el.replaceChildren(player.root);
  return () => player.pause();
}

// Without a kernel

function stubModel(state) {
  const listeners = {};
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      listeners[`change:${name}`]();
    },
    on: (event, listener) => (listeners[event] = listener),
    save_changes() {},
  };
}

/** Define the element that plays the film packed in its own attribute. */
export function defineCopy(tag, style) {
  if (customElements.get(tag)) return;
  class Copy extends HTMLElement {
    connectedCallback() {
      if ("spare" in this.dataset) this.watchWidget();
      else this.mount(() => true);
    }

    /** Stand in for JupyterLab's previous output while that holds a message and no widget. */
    watchWidget() {
      const own = this.closest(".jp-OutputArea-child");
      const before = own?.previousElementSibling;
      const output = before?.querySelector(".jp-OutputArea-output.lm-Panel");
      if (own) own.style.display = "none";
      if (!output) return;
      const needed = () => !output.childElementCount;
      const follow = async () => {
        if (!this.isConnected) return;
        if (needed()) await this.mount(needed);
        else this.replaceChildren();
        before.style.display = needed() ? "none" : "";
        own.style.display = needed() ? "" : "none";
      };
      setTimeout(() => {
        new MutationObserver(follow).observe(output, { childList: true });
        follow();
      }, SPARE_DELAY_MS);
    }

    async mount(needed) {
      const packed = new Blob([bytesOf(this.dataset.film)]).stream();
      const unpacked = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
      const state = { _encoded: await unpacked.text(), step: Number(this.dataset.opening) };
      if (!needed() || this.querySelector(".tutor-player")) return;
      render({ model: stubModel(state), el: this });
    }
  }
  document.head.append(html("style", {}, style));
  customElements.define(tag, Copy);
}

export default { render };
