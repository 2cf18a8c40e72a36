// A form whose answers a kernel keeps. It follows form.js in one module; live.py is the other end.

const TYPING_PAUSE_MS = 250;
const PATIENCE_MS = 2500;
const SAVE_PAUSE_MS = 600;
const SILENT = "Python is busy or has stopped. If this message stays, choose Run ▸ Run All Cells.";
const DETACHED = "This page was opened again. Run this cell to go on; your answers stay.";

/** JupyterLab offers outputs no commands, but it does listen for its shortcuts. */
function pressShortcut(target, key, keyCode) {
  const modifier = /Mac/.test(navigator.platform) ? "metaKey" : "ctrlKey";
  target.dispatchEvent(new KeyboardEvent("keydown", { key, keyCode, [modifier]: true, bubbles: true }));
}

/** Save once for all forms, so that the .ipynb on disk holds what the answer file holds. */
function saveNotebookSoon(notebook) {
  clearTimeout(notebook.tutorSaveTimer);
  notebook.tutorSaveTimer = setTimeout(() => {
    // The shortcut saves whichever document the student is in.
    const current = document.activeElement.closest(".jp-Document");
    if (!notebook.offsetParent || (current && !current.contains(notebook))) return;
    pressShortcut(notebook, "s", 83);
  }, SAVE_PAUSE_MS);
}

/** `request(message)` resolves with the kernel's reply, and `show` gets every new state. */
function connect(model, show) {
  const waiting = new Map();
  model.on("msg:custom", (reply) => {
    waiting.get(reply.id)?.(reply);
    waiting.delete(reply.id);
  });
  model.on("change:state", () => show(model.get("state")));
  return (message) =>
    new Promise((resolve) => {
      const id = newId();
      waiting.set(id, resolve);
      try {
        model.send({ request: message, id });
      } catch {
        // The kernel is gone, and the caller says so when no reply comes.
      }
    });
}

function whenSeen(element, act) {
  new IntersectionObserver((seen) => seen.at(-1).isIntersecting && act()).observe(element);
}

function progressStrip(progress) {
  const words = { right: "solved", written: "written", blank: "not started" };
  const items = progress.map((status, i) => {
    const isDone = status === "right" || status === "written";
    const label = `Exercise ${i + 1}: ${words[status] ?? "started"}`;
    const attributes = { "data-status": status, role: "img", "aria-label": label, title: label };
    return node("span", attributes, `${i + 1}${isDone ? " ✓" : ""}`);
  });
  return items.length ? ["This lesson", ...items] : [];
}

function questionView(model, el) {
  const spec = model.get("spec");
  // Entries that the kernel has not confirmed. The browser holds them in case it never does.
  const draftKey = `tutor-draft:${spec.key}`;
  const draft = browserStorage.load(draftKey);
  const unkept = draft?.time > model.get("state").time ? draft.entries : {};
  const isWaiting = () => Object.keys(unkept).length > 0;
  const noteDraft = () => browserStorage.store(draftKey, isWaiting() ? { entries: unkept, time: Date.now() } : null);
  let pause, patience, latest;
  let isDetached = false;

  const form = new Form(spec, (_, changed) => {
    Object.assign(unkept, changed);
    noteDraft();
    clearTimeout(pause);
    if (isWaiting() && !form.note.hasAttribute("data-problem")) form.report("");
    if (!Object.keys(changed).length) send();
    else pause = setTimeout(send, TYPING_PAUSE_MS);
  });
  const strip = node("span", { class: "tutor-progress" });
  const resume = node("button", { type: "button", hidden: "" }, "Run this cell");
  form.footer.prepend(resume);
  form.footer.append(strip);
  resume.onclick = () => {
    const cell = el.closest(".jp-Cell");
    cell.focus();
    pressShortcut(cell, "Enter", 13);
  };

  function show(state) {
    form.fields.hidden = state.closed;
    form.fields.disabled = state.closed || (isDetached && !isWaiting());
    resume.hidden = !form.fields.disabled || !el.closest(".jp-Cell");
    form.restore({ ...state.entries, ...unkept });
    if (isWaiting() && !state.problem) return;
    form.report(isDetached ? DETACHED : state.note, isDetached || state.problem);
    // The strip must not give the verdict away before the student asks for it.
    if (!form.root.matches(":focus-within") || form.verdict.textContent || !form.isChecked)
      strip.replaceChildren(...progressStrip(state.progress ?? []));
  }
  const request = connect(model, show);

  async function send() {
    clearTimeout(pause);
    const [sent, turn] = [{ ...unkept }, (latest = newId())];
    if (isWaiting()) patience ??= setTimeout(() => form.report(`Not kept yet. ${SILENT}`, true), PATIENCE_MS);
    const reply = await request(sent);
    if (turn !== latest) return;
    const notebook = el.closest(".jp-Notebook");
    patience = clearTimeout(patience);
    if (!reply.state.problem && Object.keys(sent).length) {
      for (const name in sent) if (unkept[name] === sent[name]) delete unkept[name];
      noteDraft();
      if (notebook && !spec.has_outcomes) saveNotebookSoon(notebook);
    }
    // After a reload, JupyterLab drops the kernel's updates to outputs, and with them the records.
    isDetached = Boolean(notebook) && !spec.has_outcomes && reply.detached;
    show(reply.state);
  }

  show(model.get("state"));
  form.root.addEventListener("keydown", (event) => isSave(event) && isWaiting() && send());
  form.root.addEventListener("focusout", () => isWaiting() && send());
  // Another tab may have changed the answer.
  form.root.addEventListener("focusin", ({ relatedTarget }) => form.root.contains(relatedTarget) || send());
  whenSeen(form.root, send);
  if (isWaiting()) send();
  return form.root;
}

function handInView(model, el) {
  const [list, note] = [node("div"), node("span", { class: "tutor-note", role: "status" })];
  const button = node("button", { type: "button" }, "Download my answers");
  const footer = node("div", { class: "tutor-footer" }, button, note);
  const root = node("div", { class: "tutor-form tutor-hand-in tex2jax_ignore" }, list, footer);
  root.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && event.stopPropagation());

  function show(state) {
    list.innerHTML = state.html ?? "";
    button.hidden = state.closed || state.is_empty;
    note.toggleAttribute("data-problem", state.problem);
    say(note, state.note);
  }
  const request = connect(model, show);

  async function refresh(message = {}) {
    const doubt = { note: `This list may be out of date. ${SILENT}`, problem: true };
    const patience = setTimeout(() => show({ ...model.get("state"), ...doubt }), PATIENCE_MS);
    const reply = await request(message);
    clearTimeout(patience);
    show(reply.state);
    return reply;
  }

  // The file comes from the kernel at the click, so it is never older than the list.
  button.onclick = async () => {
    const { name, text } = await refresh({ download: true });
    if (name) node("a", { href: URL.createObjectURL(new Blob([text])), download: name }).click();
  };
  // Nothing tells the kernel that the notebook was saved, so ask it to look again.
  const afterSave = (event) => isSave(event) && root.isConnected && setTimeout(refresh, 2 * SAVE_PAUSE_MS);
  whenSeen(root, async () => {
    const notebook = el.closest(".jp-Notebook");
    notebook?.addEventListener("keydown", afterSave);
    const { state, detached } = await refresh();
    if (notebook && state.unsaved && !detached) saveNotebookSoon(notebook);
  });
  show(model.get("state"));
  return root;
}

export default {
  render({ model, el }) {
    el.append((model.get("spec").parts ? questionView : handInView)(model, el));
  },
};
