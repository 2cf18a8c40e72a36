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
  fit();
});
