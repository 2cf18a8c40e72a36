// Plays a film that Python has laid out: frames of pictures and boards (HTML).
// standalone.py joins it to the other scripts, and defines TAG and STYLE.

const HOLD_MS = 1500;
const REPORT_MS = 40;
const PATIENCE_MS = 2000;
// A pointer that moves fewer pixels than this has clicked, and not dragged.
const SLIP = 5;
const ICONS = {
  back: "M11 1 4 8l7 7 1.6-1.6L7.2 8l5.4-5.4z",
  play: "M3 1.5l11 6.5-11 6.5z",
  pause: "M3 2h4v12H3zM9 2h4v12H9z",
  next: "M5 1l7 7-7 7-1.6-1.6L8.8 8 3.4 2.6z",
  full: "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));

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
  mode = this.button("tutor-mode", "", () => this.choose(!this.yourMove));
  full = this.button("tutor-full", "Full screen", () => this.enlarge(), icon("full"));

  constructor(model) {
    this.model = model;
    this.live = Boolean(model.send);
    this.requests = new Requests(model, () =>
      this.warn("Waiting for Python. If the kernel has stopped, run this cell again."),
    );
    const steering = [this.back, this.next, this.play, this.scrubber, this.counter];
    this.steering = html("span", { class: "tutor-steering" }, ...steering);
    const bar = html("div", { class: "tutor-bar" }, this.steering, this.controls, this.mode, this.full);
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
    this.root.addEventListener("keydown", (event) => this.press(event));
    this.root.addEventListener("click", () => {
      if (!this.root.matches(":focus-within")) this.root.focus({ preventScroll: true });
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
    const partial = this.film?.frames.includes(null);
    this.film = decode(this.model.get("_encoded"));
    assign(this.root, { "aria-label": this.film.title });
    assign(this.scrubber, { min: this.film.first, max: this.last });
    this.root.style.setProperty("--height", this.film.height);
    this.steering.hidden = this.film.frames.length === 1;
    this.mode.hidden = !this.film.playable || this.steering.hidden;
    if (this.live) this.offer(this.film.controls);
    this.yourMove ??= this.film.yourMove;
    // The rest of a film must not wipe out what was typed into its first frame.
    if (partial && this.turn) return this.label();
    this.tally = new Tally();
    this.update(this.step !== undefined && !partial);
    if (this.step === this.film.first) this.pose();
  }

  get frame() {
    return this.film.frames[this.step - this.film.first];
  }

  /** Show the model's step. */
  update(glide = true) {
    this.endTurn();
    this.step = clamp(this.model.get("step"), this.film.first, this.last);
    if (!this.frame) return;
    this.show(this.film, this.frame, glide && !this.jumping);
    if (this.yourMove && this.step === this.last) this.say(`${this.frame.sentence} ${this.tally}`);
    this.label();
  }

  label() {
    const { counter, tasks } = this.frame;
    const coming = this.film.frames[this.step - this.film.first + 1];
    const asks = this.yourMove && tasks.length > 0;
    const action = asks ? "Your move" : coming === null ? "" : (coming?.action ?? "Finished");
    this.action.textContent = this.turn ? "Show me" : action;
    this.mode.textContent = this.yourMove ? "Just watch" : "Try it yourself";
    this.play.hidden = this.yourMove;
    this.root.dataset.step = this.scrubber.value = this.step;
    this.counter.textContent = counter;
    assign(this.scrubber, { "aria-valuetext": counter });
    // Not `disabled`, which would take the keyboard's focus away.
    assign(this.back, { "aria-disabled": this.step === this.film.first });
    assign(this.next, { "aria-disabled": this.step === this.last });
  }

  /** Switch between watching and making the moves. */
  choose(yourMove) {
    Object.assign(this, { yourMove, tally: new Tally() });
    this.pause();
    if (yourMove && this.step === this.last) this.jump(this.film.first);
    this.update();
    this.pose();
  }

  /** Ask for the next step, if it is the reader's move. Returns whether it was. */
  pose() {
    if (!this.yourMove || this.turn || !this.frame?.tasks.length) return false;
    if (this.step === this.film.first) this.tally = new Tally();
    this.turn = new Turn(this, this.frame.tasks, (praise) => {
      this.jump(this.step + 1);
      this.say(`✓ ${praise} ${this.sentence.textContent}`);
      this.next.focus({ preventScroll: true });
      this.sentence.scrollIntoView({ block: "nearest" });
    });
    this.label();
    return true;
  }

  endTurn() {
    this.turn = this.turn?.end();
  }

  say(words) {
    this.sentence.textContent = words.trim();
    this.sentence.className = words.length > 170 ? "tutor-sentence tutor-long" : "tutor-sentence";
  }

  show(film, frame, glide) {
    glide &&= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const create = () => this.pictures[this.pictures.push(new Picture()) - 1].node;
    this.pictures.splice(frame.pictures.length);
    reconcile(this.pictureNodes, [...frame.pictures.keys()], create);
    frame.pictures.forEach((picture, i) => this.pictures[i].show(picture, film.palette, glide));
    this.write(frame.boards, glide);
    this.say(`${frame.sentence} ${this.live ? frame.invitation : ""}`);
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
    if (by > 0 && this.pose()) return;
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
    const typing = target.matches(".tutor-blank");
    const native =
      (typing && !/^(Page|Escape)/.test(key)) ||
      (target.matches("select") && !/^(Page|ArrowLeft|ArrowRight|Escape)/.test(key)) ||
      (target.matches("button") && [" ", "Enter"].includes(key)) ||
      (target.matches("input") && ["ArrowUp", "ArrowDown"].includes(key));
    // A number typed beside its field must not reach JupyterLab, which would make a heading.
    if (this.turn && /^\d$/.test(key)) event.stopPropagation();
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
      this.endTurn();
      this.show(film, film.frames.find(Boolean), false);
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
    if (focused) (this.controls.querySelector(`[name="${focused}"]`) ?? this.root).focus();
  }

  /** The first picture's draggable points get a ring each. */
  placeHandles(mark) {
    if (!mark) return this.handles.remove();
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
    let pressed;
    node.onpointerdown = (event) => {
      pressed = event;
      node.setPointerCapture(event.pointerId);
    };
    node.onpointermove = (event) => {
      if (!node.hasPointerCapture(event.pointerId)) return;
      const way = Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY);
      if (!this.dragged && way < SLIP) return;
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

/** Once for a page, since a new sheet makes the browser restyle the whole notebook. */
function addStyle() {
  if (!document.getElementById(TAG)) document.head.append(html("style", { id: TAG }, STYLE));
}

/** Only for looks: JupyterLab's "model not found" is hidden while a spare copy stands in. */
function hideOutputBefore(spare, hidden) {
  const before = spare.closest(".jp-OutputArea-child")?.previousElementSibling;
  if (before) before.style.display = hidden ? "none" : "";
}

function render({ model, el }) {
  addStyle();
  const player = new Player(model);
  model.on("change:step", () => player.update());
  model.on("change:_encoded", () => player.load());
  model.on("msg:custom", (reply) => player.receive(reply));
  el.replaceChildren(player.root);
  if (player.live) {
    const twin = (player.root.dataset.twin = model.get("_twin"));
    for (const spare of document.querySelectorAll(`[data-spare][data-twin="${twin}"]`)) {
      spare.replaceChildren();
      hideOutputBefore(spare, false);
    }
  }
  return () => player.pause();
}

export default { render };
