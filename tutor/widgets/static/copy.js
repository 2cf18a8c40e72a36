// A player with no kernel: on a web page, or in a notebook that was saved and opened again.

function stubModel(state) {
  const listeners = {};
  return {
    get: (name) => state[name],
    set(name, value) {
      state[name] = value;
      listeners[`change:${name}`]();
    },
    on: (event, listener) => (listeners[event] = listener),
    save_changes() {},
  };
}

/** Define the element that plays the film packed in its own attribute. */
export function defineCopy() {
  if (customElements.get(TAG)) return;
  class Copy extends HTMLElement {
    connectedCallback() {
      if (!("spare" in this.dataset)) return this.mount(() => true);
      const twin = `[data-twin="${this.dataset.twin}"]:not([data-spare])`;
      const needed = () => !document.querySelector(twin);
      // A long notebook unpacks only the copies that the reader comes to.
      const watcher = new IntersectionObserver((entries) => {
        if (entries.at(-1).isIntersecting && needed()) this.mount(needed);
      });
      watcher.observe(this);
    }

    async mount(needed) {
      const packed = new Blob([bytesOf(this.dataset.film)]).stream();
      const unpacked = new Response(packed.pipeThrough(new DecompressionStream("gzip")));
      const state = { _encoded: await unpacked.text(), step: Number(this.dataset.opening) };
      if (!needed() || this.querySelector(".tutor-player")) return;
      render({ model: stubModel(state), el: this });
      if ("spare" in this.dataset) hideOutputBefore(this, true);
    }
  }
  addStyle();
  customElements.define(TAG, Copy);
}
