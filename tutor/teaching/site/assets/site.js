// Counts what is solved, and turns the practice problems. The forms judge and keep the answers.

const frame = document.querySelector("iframe.progress");
const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

/** The keys under which the forms of this page, or of a part of it, keep their answers. */
function keysIn(part) {
  const stock = all("template", part).flatMap((problem) => all("tutor-form", problem.content));
  const forms = stock.length ? stock : all("tutor-form", part);
  return forms.map((form) => JSON.parse(form.dataset.spec).key);
}

function isSolved(key) {
  try {
    return Boolean(JSON.parse(localStorage.getItem(key))?.solved);
  } catch {
    return false; // The browser keeps nothing, and the forms say so.
  }
}

function report() {
  const counts = all("[data-counted]").map((part) => [
    part.dataset.counted,
    keysIn(part).filter(isSolved).length,
  ]);
  frame.contentWindow.postMessage(Object.fromEntries(counts), "*");
}

function showProgress(solved) {
  for (const tally of all("[data-tally]")) {
    const [count, total] = [solved[tally.dataset.tally] ?? 0, Number(tally.dataset.total)];
    tally.textContent = `${count} of ${total} solved`;
    tally.style.setProperty("--share", count / total);
    tally.toggleAttribute("data-begun", count > 0);
  }
}

addEventListener("message", ({ source, data }) => source === frame.contentWindow && showProgress(data));
// After the frame has loaded, and again whenever the reader comes back from another page or tab.
for (const event of ["pageshow", "focus", "tutor-answer"]) addEventListener(event, report);

// A table cut off at the edge of a phone could pass for whole, and 1400 for 140.
function markWhatSlides() {
  for (const box of all("main :is(.output, .prose table, div:has(> table))")) {
    const scrolls = getComputedStyle(box).overflowX === "auto";
    box.toggleAttribute("data-slides", scrolls && box.scrollWidth > box.clientWidth + 1);
  }
}
new ResizeObserver(() => requestAnimationFrame(markWhatSlides)).observe(document.querySelector("main"));

document.querySelector(".forget")?.addEventListener("click", () => {
  if (!confirm("Clear all your answers on this page?")) return;
  for (const key of keysIn(document)) localStorage.removeItem(key);
  location.reload();
});

// A kind of practice shows one problem at a time, and opens at the first that is not solved.
for (const kind of all(".kind")) {
  const [stock, keys, choice] = [all("template", kind), keysIn(kind), kind.querySelector("select")];
  const show = (place) => {
    choice.selectedIndex = place;
    kind.querySelector(".problem").replaceChildren(stock[place].content.cloneNode(true));
  };
  const mark = () =>
    keys.forEach((key, i) => (choice[i].text = `Problem ${i + 1}${isSolved(key) ? " ✓" : ""}`));
  choice.onchange = () => show(choice.selectedIndex);
  kind.querySelector(".another").onclick = () => {
    show((choice.selectedIndex + 1) % stock.length);
    choice.focus();
    kind.scrollIntoView();
  };
  kind.addEventListener("tutor-answer", mark);
  if (location.hash === `#${kind.id}`) kind.open = true;
  mark();
  show(Math.max(keys.findIndex((key) => !isSolved(key)), 0));
}
