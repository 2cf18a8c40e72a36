// Fonts differ between machines, so each slide is fitted when it is shown: first its picture
// gives way, and then its type.
function fit() {
  const sheet = Reveal.getCurrentSlide().querySelector(".sheet");
  const tooWide = (output) => output.scrollWidth > output.clientWidth + 1;
  const overflows = () =>
    sheet.offsetHeight > 720 || [...sheet.querySelectorAll(".output")].some(tooWide);
  let [type, picture] = [30, 580];
  do {
    sheet.style.setProperty("--type", `${type}px`);
    sheet.style.setProperty("--picture", `${picture}px`);
    if (picture > 380) picture -= 20;
    else type -= 1;
  } while (type >= 14 && overflows());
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
  // On the way down, so that it makes no difference what has the focus.
  addEventListener("keydown", click, { capture: true });
  fit();
});
