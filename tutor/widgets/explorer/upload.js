// A message over Jupyter's limit would close the socket, so the size is checked before sending.
function render({ model, el }) {
  const input = Object.assign(document.createElement("input"), { type: "file", hidden: true });
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-button",
    textContent: "Upload a table",
    onclick: () => input.click(),
  });
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const fits = file.size <= model.get("limit");
    const content = fits ? new DataView(await file.arrayBuffer()) : null;
    // The time makes a second upload of the same file a change.
    model.set("value", [{ name: file.name, size: file.size, content, sent: Date.now() }]);
    model.save_changes();
    input.value = "";
  };
  el.append(button, input);
}

export default { render };
