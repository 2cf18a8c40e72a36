// A question's fields. It follows outcomes.js in one module; forms.py describes how to use it.

const UNREADABLE = {
  number: "Type one number, such as 2.5 or 2,5 or 7/3.",
  row: "Type one number in every box.",
  groups: "Put every unit in a group.",
};
const MARKS = { right: "✓ Right.", wrong: "✗ Not right yet.", blank: "Not answered yet." };
const FIRST_GROUPS = 5;

function node(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/** A live region is read aloud whenever it is written, so write only what is new. */
function say(region, text) {
  if (region.textContent !== text) region.textContent = text;
}

function isSave(event) {
  return (event.ctrlKey || event.metaKey) && event.keyCode === 83;
}

function newId() {
  return `tutor-${Math.random().toString(36).slice(2)}`;
}

function numberBox(label, placeholder = "") {
  // Not inputmode="decimal": a phone's keypad has no minus and no slash.
  return node("input", { type: "text", "aria-label": label, placeholder, maxlength: 60, spellcheck: false });
}

function chip(type, name, words, label = words) {
  return node("label", { class: "tutor-chip" }, node("input", { type, name, "aria-label": label }), words);
}

const inputsOf = (parent) => [...parent.querySelectorAll("input, textarea")];
const ticked = (parent) => inputsOf(parent).findIndex((input) => input.checked);
const typedIn = (input) => ({ get: () => input.value, set: (entry) => (input.value = entry ?? "") });

// Each kind of field fills `box`, and returns how to get and set its entry.
const CONTROLS = {
  number: (box, field, label) => typedIn(box.appendChild(numberBox(label))),

  text: (box, field, label) =>
    typedIn(box.appendChild(node("textarea", { "aria-label": label, rows: 6, maxlength: 20000 }))),

  row(box, field, label) {
    for (let place = 1; place <= field.size; place++) {
      const name = field.options[place - 1];
      box.append(numberBox(`${label}, ${name ?? `number ${place} of ${field.size}`}`, name));
    }
    return {
      get: () => inputsOf(box).map((input) => input.value),
      set: (entry) => inputsOf(box).forEach((input, i) => (input.value = entry?.[i] ?? "")),
    };
  },

  tick(box, { options }) {
    box.append(...options.map((option) => chip("checkbox", newId(), option)));
    return {
      get: () => options.filter((_, i) => inputsOf(box)[i].checked),
      set: (entry) => inputsOf(box).forEach((input, i) => (input.checked = entry?.includes(options[i]))),
    };
  },

  choice(box, { options }, label, lettered) {
    const name = newId();
    box.classList.toggle("tutor-sentences", options.some((option) => option.length > 20));
    const letter = (i) => (lettered ? `(${String.fromCharCode(97 + i)}) ` : "");
    box.append(...options.map((option, i) => chip("radio", name, letter(i) + option)));
    return {
      get: () => options[ticked(box)] ?? null,
      set: (entry) => inputsOf(box).forEach((input, i) => (input.checked = options[i] === entry)),
    };
  },

  groups(box, { options }) {
    const rows = options.map((unit) => {
      const row = node("div", { role: "radiogroup", "aria-label": unit, id: newId() });
      box.append(node("div", { class: "tutor-unit" }, node("span", {}, unit), row));
      return row;
    });
    box.style.setProperty("--name", `${Math.min(Math.max(...options.map((o) => o.length)), 20)}ch`);
    const get = () => rows.map((row) => ticked(row) + 1 || null);
    // There is always a group to spare, so their number says nothing about the answer.
    const offer = (labels) => {
      const count = Math.min(options.length, Math.max(FIRST_GROUPS, Math.max(...labels) + 1));
      for (const row of rows)
        for (let group = row.children.length + 1; group <= count; group++)
          row.append(chip("radio", row.id, `${group}`, `group ${group}`));
    };
    box.addEventListener("input", () => offer(get()));
    box.addEventListener("keydown", ({ key, target }) => {
      const input = inputsOf(target.closest("[role=radiogroup]"))[key - 1];
      input?.focus();
      input?.click();
    });
    const set = (entry) => {
      offer(entry ?? []);
      rows.forEach((row, i) => inputsOf(row).forEach((input, j) => (input.checked = entry?.[i] === j + 1)));
    };
    return { get, set };
  },
};
const HOW = {
  tick: "Tick as many as are asked for.",
  groups: "Give the same number to those that belong together.",
};

/** One part of a question: its name, its field, and a remark on the entry. */
class Part {
  constructor({ name, field }, spec) {
    Object.assign(this, { name, field, spec });
    const [label, id] = [name || "Your answer", newId()];
    const box = node("div", { class: `tutor-${field.kind}` });
    Object.assign(this, CONTROLS[field.kind](box, field, label, !name));
    this.set(null);
    this.remark = node("div", { class: "tutor-remark", id });
    const how = HOW[field.kind] ? [node("div", { class: "tutor-faint" }, HOW[field.kind])] : [];
    this.root = node(
      "div",
      { class: "tutor-part", role: "group", "aria-label": label, "aria-describedby": id },
      node("div", { class: "tutor-name" }, label),
      node("div", { class: "tutor-entry" }, ...how, box, this.remark),
    );
    this.typed = [...box.querySelectorAll("[type=text]")];
    for (const input of this.typed) input.setAttribute("aria-describedby", id);
  }

  words(value) {
    const number = (x) => `${+x.toPrecision(10)}`.replace("-", "−").replace(".", this.spec.decimal_mark);
    const { kind } = this.field;
    if (kind === "text") return `Words: ${value.trim().split(/\s+/).length}.`;
    if (kind === "number") return `Read as ${number(value)}`;
    if (kind === "row") return `Read as ${value.map(number).join("; ")}`;
    if (kind === "groups") return `Read as ${value.map((g) => `{${g.join(", ")}}`).join(" ")}`;
    return kind === "tick" ? `Read as ${value.join(", ")}` : "";
  }

  write(status, text) {
    this.root.dataset.status = status;
    for (const input of this.typed) input.setAttribute("aria-invalid", status === "unreadable");
    say(this.remark, text);
  }

  /** How the entry is read. Half an entry is no fault while the student is still at it. */
  readBack(isFinished) {
    const value = readEntry(this.field, this.get());
    if (value !== null) this.write("read", this.words(value));
    else if (isFinished && !isBlank(this.get())) this.write("unreadable", UNREADABLE[this.field.kind]);
    else this.write("", "");
  }

  judge(named) {
    const { status, message, mistake } = judgeEntry(this.field, this.get());
    const advice = named.has(mistake) ? "The same mistake." : message;
    if (mistake) named.add(mistake);
    if (status in MARKS) this.write(status, `${MARKS[status]} ${advice}`.trim());
    else this.readBack(true);
    return status;
  }
}

function headline(statuses) {
  if (statuses.every((status) => status === "right")) return "✓ Solved";
  if (statuses.includes("right")) return "Partly right";
  if (statuses.includes("wrong")) return "Not right yet";
  return statuses.includes("unreadable") ? "Not complete yet" : "Not answered yet";
}

class Form {
  /** `onChange(form, changed)` gets the entries that changed, or none after a check. */
  constructor(spec, onChange) {
    Object.assign(this, { spec, onChange, solved: false });
    this.parts = spec.parts.map((part) => new Part(part, spec));
    this.isChecked = spec.has_outcomes && this.parts.some((part) => part.field.kind !== "text");
    this.verdict = node("strong");
    this.spoken = node("span", { class: "tutor-spoken", role: "status" });
    this.note = node("span", { class: "tutor-note", role: "status" });
    this.fields = node("fieldset", {}, ...this.parts.map((part) => part.root));
    this.footer = node("div", { class: "tutor-footer" }, this.spoken, this.note);
    if (this.isChecked) this.footer.prepend(node("button", {}, "Check"), this.verdict);
    const attributes = { class: "tutor-form tex2jax_ignore mathjax_ignore", "aria-label": spec.title };
    this.root = node("form", { ...attributes, autocomplete: "off", "data-prevent-swipe": "" }, this.fields, this.footer);
    for (const part of this.parts) {
      part.root.addEventListener("input", () => this.edited(part));
      part.root.addEventListener("focusout", ({ relatedTarget }) => {
        if (!this.isChecked && !part.root.contains(relatedTarget)) this.readAloud([part]);
      });
    }
    this.root.addEventListener("submit", (event) => event.preventDefault());
    this.footer.querySelector("button")?.addEventListener("click", () => this.submit());
    this.root.addEventListener("keydown", (event) => this.press(event));
  }

  get entries() {
    return Object.fromEntries(this.parts.map((part) => [part.name, part.get()]));
  }

  /** The page's shortcuts would take letters and arrows. Only saving and Escape reach it. */
  press(event) {
    if (isSave(event) || event.key === "Escape") return;
    event.stopPropagation();
    if (event.key === "Enter" && event.target.matches("input")) {
      event.preventDefault();
      this.submit();
    }
  }

  edited(part) {
    this.judged([]);
    part.readBack(false);
    this.onChange(this, { [part.name]: part.get() });
  }

  judged(statuses) {
    this.solved = this.isChecked
      ? statuses.length > 0 && statuses.every((status) => status === "right")
      : this.spec.has_outcomes && !this.parts.some((part) => isBlank(part.get()));
    this.root.toggleAttribute("data-solved", this.isChecked && this.solved);
    this.verdict.textContent = statuses.length ? headline(statuses) : "";
  }

  check() {
    const named = new Set();
    this.judged(this.parts.map((part) => part.judge(named)));
  }

  readAloud(parts) {
    if (!this.isChecked) for (const part of parts) part.readBack(true);
    const remarks = parts.map((part) => `${part.name} ${part.remark.textContent}`);
    this.spoken.textContent = [this.verdict.textContent, ...remarks].join("\n");
  }

  submit() {
    if (this.isChecked) this.check();
    this.readAloud(this.parts);
    this.onChange(this, {});
  }

  /** Fill in the parts that `entries` names. A complete answer gets its verdict back. */
  restore(entries) {
    const differs = ({ name, get }) =>
      name in entries &&
      JSON.stringify(entries[name]) !== JSON.stringify(get()) &&
      !(isBlank(entries[name]) && isBlank(get()));
    const changed = this.parts.filter(differs);
    if (!changed.length) return;
    for (const part of changed) {
      part.set(entries[part.name]);
      part.readBack(true);
    }
    if (this.isChecked && !this.parts.some((part) => isBlank(part.get()))) this.check();
    else this.judged([]);
  }

  /** Say whether the answer is kept. */
  report(text, isProblem = false) {
    this.note.toggleAttribute("data-problem", isProblem);
    say(this.note, text);
  }
}

/** The browser's own storage, which it may refuse or run out of. */
const browserStorage = {
  load(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  },
  store(key, state) {
    try {
      localStorage.setItem(key, JSON.stringify(state));
      return true;
    } catch {
      return false;
    }
  },
};

/** Bring every <tutor-form data-spec="…"> on a page with no kernel to life, also those added later. */
function defineForms(style) {
  if (customElements.get("tutor-form")) return;
  document.head.append(node("style", {}, style));
  class Element extends HTMLElement {
    connectedCallback() {
      const spec = JSON.parse(this.dataset.spec);
      const form = new Form(spec, ({ entries, solved }) => {
        const isKept = browserStorage.store(spec.key, { entries, solved });
        form.report(isKept ? "Kept in this browser." : "Not kept: this browser does not allow it.", !isKept);
        this.dispatchEvent(new Event("tutor-answer", { bubbles: true }));
      });
      form.restore(browserStorage.load(spec.key)?.entries ?? {});
      this.replaceChildren(form.root);
    }
  }
  customElements.define("tutor-form", Element);
}
