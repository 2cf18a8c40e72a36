// Plays a film that Python has laid out: frames of pictures and boards (HTML).
// standalone.py joins it to the other scripts, and defines TAG and STYLE.

const HOLD_MS = 1500;
const ICONS = {
  Back: "M11 1 4 8l7 7 1.6-1.6L7.2 8l5.4-5.4z",
  Play: "M3 1.5l11 6.5-11 6.5z",
  Pause: "M3 2h4v12H3zM9 2h4v12H9z",
  Next: "M5 1l7 7-7 7-1.6-1.6L8.8 8 3.4 2.6z",
  "Full screen": "M1 1h5v2H3v3H1zM10 1h5v5h-2V3h-3zM1 10h2v3h3v2H1zM13 10h2v5h-5v-2h3z",
};

const icon = (name) =>
  svg("svg", { viewBox: "0 0 16 16", "aria-hidden": true }, svg("path", { d: ICONS[name] }));
const labelled = (label) => ({ title: label, "aria-label": label });
const button = (attributes, onclick, ...content) =>
  Object.assign(html("button", { type: "button", ...attributes }, ...content), { onclick });
const focusOn = (node) => node.focus({ preventScroll: true });

/** It plays a widget's film or else, as a copy with no kernel, the one packed in `data-film`. */
class Player extends HTMLElement {
  pictures = [];
  pictureNodes = html("div");
  boards = html("div");
  sentence = html("div", { class: "tutor-sentence", "aria-live": "polite" });
  details = html("div", { class: "tutor-details" });
  back = button({ class: "tutor-back", ...labelled("Back") }, () => this.move(-1), icon("Back"));
  action = html("span");
  next = button({ class: "tutor-next" }, () => this.move(1), this.action, icon("Next"));
  play = button(labelled("Play"), () => this.toggle(), icon("Play"));
  scrubber = html("input", { class: "tutor-scrubber", type: "range", "aria-label": "Step" });
  counter = html("span", { class: "tutor-counter" });
  steering = html("span", { class: "tutor-steering" });
  controls = html("span", { class: "tutor-controls" });
  mode = button({}, () => this.switchMode());

  attach(model) {
    this.kernel = new Kernel(this, model);
    this.dataset.twin = model.get("_twin");
    if (model.get("_encoded")) this.load(model.get("_encoded"), model.get("step"));
    return this;
  }

  /** A widget and its copies are twins, and a copy plays only while the widget does not. */
  async connectedCallback() {
    const twins = [...document.querySelectorAll(`[data-twin="${this.dataset.twin}"]`)];
    if (twins.some((twin) => twin.kernel)) twins.forEach((twin) => twin.kernel || twin.giveWay());
    if (this.kernel || this.film || !this.isConnected) return;
    const packed = new Blob([bytesOf(this.dataset.film)]).stream();
    const encoded = await new Response(packed.pipeThrough(new DecompressionStream("gzip"))).text();
    if (!this.isConnected || this.film) return;
    this.load(encoded, Number(this.dataset.step));
    // Only for looks: the widget's own output can now say nothing but "model not found".
    const before = this.closest(".jp-OutputArea-child")?.previousElementSibling;
    this.covered = before?.querySelector(".jp-OutputArea-output.lm-Panel") && before;
    this.covered?.style.setProperty("display", "none");
  }

  giveWay() {
    this.covered?.style.removeProperty("display");
    this.remove();
  }

  build() {
    const full = button(labelled("Full screen"), () => this.enlarge(), icon("Full screen"));
    full.className = "tutor-full";
    const bar = html("div", { class: "tutor-bar" }, this.steering, this.controls, this.mode, full);
    const stage = html("div", { class: "tutor-stage" }, this.pictureNodes, this.boards);
    this.steering.append(this.back, this.next, this.play, this.scrubber, this.counter);
    this.replaceChildren(html("div", { class: "tutor-page" }, this.sentence, stage, this.details, bar));
    assign(this, { role: "group", tabindex: 0, "data-tutor-player": "", "data-prevent-swipe": true });
    // The other two classes keep MathJax from reading unit names as formulas.
    this.className = "tutor-player tex2jax_ignore mathjax_ignore";
    this.onkeydown = (event) => this.press(event);
    this.addEventListener("click", () => this.matches(":focus-within") || focusOn(this));
    this.scrubber.oninput = () => this.jump(this.scrubber.valueAsNumber, false);
  }

  load(encoded, step) {
    const [old, film] = [this.film, decode(encoded)];
    if (!old) this.build();
    const wasPartial = old?.frames.includes(null);
    const [first, last] = [film.first, film.first + film.frames.length - 1];
    Object.assign(this, { film, first, last, step: clamp(step, first, last) });
    assign(this, { "aria-label": film.title }).style.setProperty("--height", film.height);
    assign(this.scrubber, { min: first, max: last });
    this.steering.hidden = first === last;
    this.mode.hidden = !film.playable || this.steering.hidden;
    this.kernel?.offer(film.controls);
    this.yourMove ??= film.yourMove;
    // The rest of a film must not wipe out what was typed into its first frame.
    if (wasPartial && this.turn) return this.label();
    this.tally = new Tally();
    this.update(Boolean(old) && !wasPartial);
    if (step === first) this.pose();
  }

  get frame() {
    return this.film?.frames[this.step - this.first];
  }

  update(glide = true) {
    this.endTurn();
    if (!this.frame) return;
    this.show(this.frame, glide);
    if (this.yourMove && this.step === this.last) this.say(`${this.frame.sentence} ${this.tally}`);
    this.label();
  }

  label() {
    const { counter, tasks } = this.frame;
    const coming = this.film.frames[this.step - this.first + 1]?.action ?? "";
    const action = this.step === this.last ? "Finished" : coming;
    const asking = this.turn ? "Show me" : "Your move";
    this.action.textContent = this.yourMove && tasks.length ? asking : action;
    this.mode.textContent = this.yourMove ? "Just watch" : "Try it yourself";
    this.play.hidden = this.yourMove;
    this.dataset.step = this.scrubber.value = this.step;
    this.counter.textContent = this.scrubber.ariaValueText = counter;
    // Not `disabled`, which would take the keyboard's focus away.
    this.back.ariaDisabled = this.step === this.first;
    this.next.ariaDisabled = this.step === this.last;
  }

  /** Switch between watching and making the moves. */
  switchMode() {
    Object.assign(this, { yourMove: !this.yourMove, tally: new Tally() });
    this.jump(this.yourMove && this.step === this.last ? this.first : this.step);
    this.pose();
  }

  /** Ask for the next step, if it is the reader's move. Returns whether it was. */
  pose() {
    if (!this.yourMove || this.turn || !this.frame?.tasks.length) return false;
    if (this.step === this.first) this.tally = new Tally();
    this.turn = new Turn(this, this.frame.tasks, (praise) => {
      this.jump(this.step + 1);
      this.say(`✓ ${praise} ${this.sentence.textContent}`);
      focusOn(this.next);
      this.sentence.scrollIntoView({ block: "nearest" });
    });
    this.label();
    return true;
  }

  endTurn() {
    this.turn = this.turn?.end();
  }

  say(words, warning = false) {
    this.sentence.textContent = words.trim();
    this.sentence.classList.toggle("tutor-long", words.length > 170);
    this.sentence.classList.toggle("tutor-warning", warning);
  }

  show(frame, glide) {
    glide &&= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    const create = () => this.pictures[this.pictures.push(new Picture()) - 1].node;
    this.pictures.splice(frame.pictures.length);
    reconcile(this.pictureNodes, [...frame.pictures.keys()], create);
    frame.pictures.forEach((picture, i) => this.pictures[i].show(picture, this.film.palette, glide));
    this.write(frame.boards, glide);
    this.say(`${frame.sentence} ${this.kernel ? frame.invitation : ""}`);
    this.details.textContent = frame.details;
    this.kernel?.placeHandles(frame);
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

  go(step, glide = true) {
    this.step = step;
    this.update(glide);
    this.kernel?.report(step);
  }

  /** A step of the reader's own ends the playing. */
  jump(step, glide = true) {
    this.pause();
    this.go(step, glide);
  }

  /** Step, or ask for the step. Returns false at the end, where there is none. */
  move(by) {
    if (this.step === (by > 0 ? this.last : this.first)) return false;
    if (by < 0 || !this.pose()) this.jump(this.step + by);
    return true;
  }

  /** A clicker's step. At either end, the full screen gives way to the page. */
  advance(by) {
    const moved = this.move(by);
    if (!moved && this.matches(":fullscreen")) document.exitFullscreen();
    return moved;
  }

  toggle() {
    if (this.timer) return this.pause();
    const playOn = () => {
      this.go(this.step === this.last ? this.first : this.step + 1);
      if (this.step === this.last || !this.isConnected) this.pause();
    };
    this.timer = setInterval(playOn, HOLD_MS);
    this.relabelPlay("Pause");
    playOn();
  }

  pause() {
    if (this.timer) this.relabelPlay("Play");
    this.timer = clearInterval(this.timer);
  }

  relabelPlay(name) {
    assign(this.play, labelled(name)).querySelector("path").setAttribute("d", ICONS[name]);
  }

  enlarge() {
    if (this.matches(":fullscreen")) document.exitFullscreen();
    else this.requestFullscreen();
    this.focus();
  }

  press(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return;
    const { key, target } = event;
    const actions = {
      ArrowLeft: () => this.move(-1),
      ArrowRight: () => this.move(1),
      Home: () => this.jump(this.first),
      End: () => this.jump(this.last),
      " ": () => this.toggle(),
      f: () => this.enlarge(),
    };
    // In a deck, these keys are the deck's, which calls `advance` and then turns the slide.
    if (this.matches(":fullscreen") && !this.closest(".reveal"))
      Object.assign(actions, { PageUp: () => this.advance(-1), PageDown: () => this.advance(1) });
    const native =
      (target.matches(".tutor-blank") && !/^(Page|Escape)/.test(key)) ||
      (target.matches("select") && !/^(Page|ArrowLeft|ArrowRight|Escape)/.test(key)) ||
      (target.matches("button") && [" ", "Enter"].includes(key)) ||
      (target.matches("input") && ["ArrowUp", "ArrowDown"].includes(key));
    // A number typed beside its field must not reach JupyterLab, which would make a heading.
    if (native || actions[key] || (this.turn && /^\d$/.test(key))) event.stopPropagation();
    if (native || !actions[key]) return;
    event.preventDefault();
    actions[key]();
  }
}

// Every output brings this module, and the first serves the whole page: its code is compiled
// once, and a new style sheet would make the browser restyle the whole notebook.
if (!customElements.get(TAG)) {
  document.head.append(html("style", {}, STYLE));
  customElements.define(TAG, Player);
}

export default { render: ({ model, el }) => void el.append(html(TAG).attach(model)) };
