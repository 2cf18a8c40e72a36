// "Your move": the reader makes a step before it is shown. Python has supplied every outcome.

// How far from a spot, in page units, a click still picks it.
const REACH = 24;

/** Which tasks were done at the first try. Asking to be shown counts as a miss. */
class Tally {
  firstTries = new Map();

  note(task, right) {
    if (!this.firstTries.has(task)) this.firstTries.set(task, right);
  }

  toString() {
    const tries = [...this.firstTries.values()];
    const right = tries.filter(Boolean).length;
    return tries.length ? `Right at the first try: ${right} of ${tries.length}.` : "";
  }
}

/** The tasks that lead to the next step, one after another. */
class Turn {
  rings = svg("g");

  constructor(player, tasks, onDone) {
    Object.assign(this, { player, waiting: [...tasks], onDone });
    this.pose("");
  }

  pose(praise) {
    [this.task] = this.waiting;
    const { player, task } = this;
    const focused = player.matches(":focus-within");
    player.show(task.frame, player.isConnected);
    [this.picture] = player.pictures;
    this.picture.node.append(this.rings);
    this.picture.node.onclick = (event) => this.click(this.picture.locate(event));
    this.pick([]);
    const board = player.boards.firstChild;
    const grid = [...board.querySelectorAll("table")].at(-1);
    const cellAt = ([row, column]) => grid.rows[row + 1].cells[column + 1];
    const choices = html("div", { class: "tutor-choices" });
    this.buttons = task.options.map(({ label, cell }, place) => {
      const shown = cell ? cellAt(cell).textContent : label;
      const node = button(cell ? labelled(`${label}: ${shown}`) : {}, () => this.choose(place), shown);
      if (cell) cellAt(cell).replaceChildren(node);
      else choices.append(node);
      return node;
    });
    this.inputs = task.blanks.map(({ label, cell }) => {
      const input = html("input", { class: "tutor-blank", "aria-label": label, autocomplete: "off" });
      input.onkeydown = (event) => {
        if (event.key === "Enter" && !event.shiftKey && !event.ctrlKey) this.enter(event);
      };
      cellAt(cell).replaceChildren(input);
      return input;
    });
    if (this.inputs.length) choices.append(button({}, () => this.check(), "Check"));
    this.feedback = html("div", { class: "tutor-feedback", role: "status" }, praise);
    board.classList.add("tutor-task");
    board.append(choices, this.feedback);
    // Not a button, which a second press of Enter would choose by accident.
    if (focused) focusOn(this.inputs[0] ?? player);
  }

  /** Whatever was still to do has been shown instead. */
  end() {
    for (const task of this.waiting) this.player.tally.note(task, false);
    // The button or field that has the focus is about to go, and the keys would go with it.
    if (this.player.boards.matches(":focus-within")) focusOn(this.player);
    this.picture.node.onclick = null;
    this.rings.remove();
  }

  conclude(right, message) {
    this.player.tally.note(this.task, right);
    if (!right) return this.advise(`✗ ${message}`);
    this.waiting.shift();
    if (this.waiting.length) this.pose(`✓ ${message}`);
    else this.onDone(message);
  }

  advise(words) {
    this.feedback.classList.add("tutor-missed");
    this.feedback.textContent = words;
    this.feedback.scrollIntoView({ block: "nearest" });
  }

  choose(place) {
    const { right, message } = lookUp(this.task.choice, String(place));
    const [picture] = this.task.frame.pictures;
    const marks = [...picture.marks, this.task.options[place].sketch];
    if (!right) this.picture.show({ ...picture, marks }, this.player.film.palette, false);
    this.buttons[place].dataset.verdict = right ? "right" : "wrong";
    this.pick([]);
    this.conclude(right, message);
  }

  /** Enter goes on to an empty field, or else checks them all. */
  enter(event) {
    event.preventDefault();
    const empty = this.inputs.find((input) => isBlank(input.value) && input !== event.target);
    if (empty) empty.focus();
    else this.check();
  }

  check() {
    const { blanks, axes } = this.task;
    const verdicts = blanks.map(({ field }, i) => judgeEntry(field, this.inputs[i].value));
    if (verdicts.some(({ value }) => value === null))
      return this.advise("Put a number in every box, such as 2.5, 2,5 or 5/2.");
    verdicts.forEach(({ status }, i) => (this.inputs[i].dataset.verdict = status));
    if (axes) {
      const [x, y] = [0, 1].map((i) => ((verdicts[i]?.value ?? 0) - axes.origin[i]) / axes.scale[i]);
      this.rings.replaceChildren(ring(x, y, true));
    }
    const misses = verdicts.filter(({ status }) => status === "wrong");
    const told = misses.length ? misses.slice(0, 2) : verdicts.slice(0, 1);
    this.conclude(!misses.length, told.map(({ message }) => message).join("\n"));
  }

  click(place) {
    const { axes, spots, options } = this.task;
    if (axes) {
      this.inputs.forEach((input, i) => {
        const decimals = clamp(Math.ceil(-Math.log10(Math.abs(axes.scale[i]))), 0, 20);
        input.value = (place[i] * axes.scale[i] + axes.origin[i]).toFixed(decimals);
      });
      return this.check();
    }
    const gap = ([, x, y]) => Math.hypot(x - place[0], y - place[1]);
    const near = spots.filter((spot) => gap(spot) < REACH).sort((a, b) => gap(a) - gap(b));
    if (!near.length) return this.pick([]);
    const optionWith = (picks) => options.findIndex((o) => picks.every((p) => o.picks.includes(p)));
    // Two things may stand in one place, and then the one that completes a move is meant.
    const meant = near.filter((spot) => gap(spot) < gap(near[0]) + 1).map(([pick]) => pick);
    const longer = meant.filter((p) => !this.picked.includes(p)).map((p) => [...this.picked, p]);
    const anew = this.picked.includes(meant[0]) ? [] : [meant[0]];
    const picks = longer.find((each) => optionWith(each) >= 0) ?? anew;
    const chosen = optionWith(picks);
    if (picks.length && options[chosen]?.picks.length === picks.length) this.choose(chosen);
    else this.pick(picks);
  }

  pick(picked) {
    this.picked = picked;
    const rings = this.task.spots.map(([pick, x, y]) => ring(x, y, picked.includes(pick)));
    this.rings.replaceChildren(...rings);
  }
}

function ring(cx, cy, picked) {
  return svg("circle", { cx, cy, r: 14, class: picked ? "tutor-spot tutor-picked" : "tutor-spot" });
}
