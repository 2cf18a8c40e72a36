const tooWide = (box) => box.scrollWidth > box.clientWidth + 1;
const cutOff = (box) => tooWide(box) || box.scrollHeight > box.clientHeight;

// Fonts differ between machines, and nobody scrolls on a projector. So a slide's text, and the
// working of its player, take the largest type that shows them whole.
function fit() {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const any = (selector, test) => [...sheet.querySelectorAll(selector)].some(test);
  function shrink(name, size, least, overflows) {
    do sheet.style.setProperty(name, size);
    while (--size >= least && overflows());
  }
  shrink("--type", 30, 14, () => sheet.offsetHeight > 720 || any(".output, .code pre", tooWide));
  shrink("--board-type", 17, 11, () => any(".tutor-board", cutOff));
}

// A clicker sends these keys. They step the slide's player, and go on when it has no step left.
const CLICKER = { PageDown: 1, PageUp: -1 };

function click(event) {
  const way = CLICKER[event.key];
  if (!way || Reveal.isOverview() || Reveal.isPaused()) return;
  event.preventDefault();
  event.stopPropagation();
  const players = [...Reveal.getCurrentSlide().querySelectorAll("[data-tutor-player]")].filter(
    (player) => !player.closest(".fragment:not(.visible), .notes"),
  );
  // Backwards, what was revealed after a player is taken back first.
  const revealed = Reveal.getCurrentSlide().querySelector(".current-fragment");
  const due = way > 0 ? players : players.filter((p) => !revealed || revealed.contains(p)).reverse();
  if (due.some((player) => player.advance(way))) return;
  if (way > 0) Reveal.next();
  else Reveal.prev();
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  center: false,
  controls: false,
  hash: true,
  slideNumber: "c/t",
  transition: "none",
  scrollActivationWidth: null,
  plugins: [RevealNotes],
}).then(() => {
  Reveal.on("slidechanged", fit);
  document.fonts.addEventListener("loadingdone", fit);
  const onBoard = ({ target }) => target.closest(".tutor-board");
  const watcher = new MutationObserver((changes) => changes.some(onBoard) && fit());
  watcher.observe(document.body, { childList: true, subtree: true });
  // On the way down, so that it makes no difference what has the focus.
  addEventListener("keydown", click, { capture: true });
  fit();
});
