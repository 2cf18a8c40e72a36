// What needs a kernel: the step that Python knows, the menus, and the points that can be dragged.

const REPORT_MS = 40;
const PATIENCE_MS = 2000;
// A pointer that moves fewer pixels than this has clicked, and not dragged.
const SLIP = 5;
const NUDGES = { ArrowLeft: [-12, 0], ArrowRight: [12, 0], ArrowUp: [0, -12], ArrowDown: [0, 12] };

/** A player's link to its widget in Python. */
class Kernel {
  handles = svg("g");
  // One request is in flight, and of those that wait only the newest of a kind is kept.
  waiting = new Map();

  constructor(player, model) {
    Object.assign(this, { player, model });
    model.on("change:step", () => model.get("step") === player.step || player.go(model.get("step")));
    model.on("change:_encoded", () => player.load(model.get("_encoded"), model.get("step")));
    model.on("msg:custom", (reply) => this.receive(reply));
  }

  report(step) {
    this.model.set("step", step);
    // A message keeps JupyterLab busy for longer than a step does, so the picture goes first.
    clearTimeout(this.reporting);
    this.reporting = setTimeout(() => this.model.save_changes(), REPORT_MS);
  }

  ask(control, value, preview = false) {
    this.player.pause();
    this.model.save_changes();
    this.waiting.set(control, { control, value, preview });
    if (!this.patience) this.sendNext();
  }

  sendNext() {
    const [request] = this.waiting.values();
    const warning = "Waiting for Python. If the kernel has stopped, run this cell again.";
    clearTimeout(this.patience);
    this.patience = request && setTimeout(() => this.player.say(warning, true), PATIENCE_MS);
    if (!request) return;
    this.waiting.delete(request.control);
    // A preview has already restarted the run, at a step that only Python knows.
    this.model.send({ ...request, step: this.previewed ?? this.player.step });
  }

  receive({ problem, preview, step }) {
    const { player } = this;
    if (problem) player.say(problem, true);
    else if (preview) {
      player.endTurn();
      player.show(decode(preview).frames.find(Boolean), false);
    } else if (player.sentence.matches(".tutor-warning")) player.update();
    // Every view of a widget hears the reply to one of them.
    if (!this.patience) return;
    this.previewed = step;
    this.sendNext();
  }

  offer(controls) {
    const { player } = this;
    const focused = player.controls.querySelector(":focus")?.name;
    const nodes = controls.map(({ name, label, options, chosen }) => {
      if (!options.length) return button({ name }, () => this.ask(name, 0), label);
      const menu = html("select", { name }, ...options.map((option) => html("option", {}, option)));
      menu.selectedIndex = chosen;
      menu.onchange = () => this.ask(name, menu.selectedIndex);
      return html("label", {}, label, menu);
    });
    player.controls.replaceChildren(...nodes);
    if (focused) (player.controls.querySelector(`[name="${focused}"]`) ?? player).focus();
  }

  /** The first picture's draggable points get a ring each. */
  placeHandles(frame) {
    const xy = frame.pictures[0]?.marks.find((mark) => mark.draggable)?.xy;
    if (!xy) return this.handles.remove();
    if (!this.handles.parentNode) this.player.pictures[0].node.append(this.handles);
    const places = [...Array(xy.length / 2).keys()];
    reconcile(this.handles, places, () => this.handle()).forEach((node, i) => {
      if (node !== this.dragged) assign(node, { cx: xy[2 * i], cy: xy[2 * i + 1] });
    });
  }

  /** A ring around a draggable point, moved by the pointer or by the arrow keys. */
  handle() {
    const index = this.handles.children.length;
    const label = svg("title", {}, `Drag point ${index + 1}, or move it with the arrow keys`);
    const node = svg("circle", { class: "tutor-handle", r: 17, tabindex: 0, role: "button" }, label);
    const moveTo = ([x, y], preview) => {
      assign(node, { cx: x, cy: y });
      this.ask("drag", { index, to: [x, -y] }, preview);
    };
    const nudge = ([x, y]) => moveTo([node.cx.baseVal.value + x, node.cy.baseVal.value + y], false);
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
      moveTo(this.player.pictures[0].locate(event), true);
    };
    node.onlostpointercapture = () => {
      if (this.dragged) nudge([0, 0]);
      this.dragged = undefined;
      focusOn(this.player);
    };
    node.onkeydown = (event) => {
      if (!NUDGES[event.key]) return;
      event.preventDefault();
      event.stopPropagation();
      nudge(NUDGES[event.key]);
    };
    return node;
  }
}
