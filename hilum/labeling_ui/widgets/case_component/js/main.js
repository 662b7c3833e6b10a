// Streamlit calls the default export with every message, and what it returns when the component leaves the page.

/** The viewer alone. Its keys act only under the pointer, since the page around it has keys of its own. */
class ImagesPage {
  constructor(root, channel, store) {
    this.viewer = new Viewer(store);
    root.append(this.viewer.element);
  }

  update({ films }) {
    if (JSON.stringify(films) !== JSON.stringify(this.films)) this.viewer.showCase(films);
    this.films = films;
  }

  commands() {
    return this.viewer.element.matches(":hover") ? Object.values(this.viewer.commands()) : [];
  }
}

const STALLED = "Not saved yet: the server does not answer. Keep this page open, and it is sent when the server is back.";

class Mounted {
  stalled = el("div.stalled", { role: "status", hidden: true }, STALLED);
  dialogs = new Dialogs();
  root = el("div.case", {}, this.stalled, this.dialogs.element);
  channel = new Channel((isStalled) => (this.stalled.hidden = !isStalled));
  store = new FilmStore(this.channel);
  closing = new AbortController();

  constructor(parent) {
    parent.append(this.root);
    const { signal } = this.closing;
    addEventListener("keydown", (event) => this.takeKey(event), { signal, capture: true });
    addEventListener("beforeunload", (event) => this.channel.hasUnsaved && event.preventDefault(), { signal });
    // After a click, Enter and the space bar must not press that button again.
    this.root.addEventListener("click", (event) => event.detail && event.target.closest("button")?.blur());
  }

  receive(bytes, transmit) {
    this.channel.transmit = transmit;
    const { view, answered } = this.channel.receive(bytes);
    const Page = { case: CasePage, study: StudyPage, images: ImagesPage }[view.page];
    this.page ??= new Page(this.root, this.channel, this.store, this.dialogs, this.closing.signal);
    this.store.keep([...view.films.map(({ id }) => id), ...view.nextFilms]);
    this.page.update(view, answered);
  }

  takeKey(event) {
    if (document.querySelector(".stDialog") || event.altKey || !event.key) return;
    const { target } = event;
    const isTyping = target.matches("input, textarea, select, [contenteditable]");
    if (isTyping && !this.root.contains(target)) return;
    if (isTyping && event.key === "Escape" && !this.dialogs.isOpen) return target.blur();
    if (event.key === "Enter" && target.matches("button, a, summary")) return;

    const key = keyOf(event);
    const commands = this.dialogs.isOpen ? this.dialogs.commands : this.page.commands();
    const command = commands.find((each) => each?.keys?.includes(key) && (each.inText || !isTyping));
    if (!command) return;
    event.preventDefault();
    event.stopPropagation(); // Streamlit has keys of its own
    if (!command.isOff && (command.repeats || !event.repeat)) command.run(key);
  }

  close() {
    this.closing.abort();
    this.channel.close();
    this.root.remove();
  }
}

/** As commands name it. Shift is named only where it does not change the character. */
function keyOf({ key, ctrlKey, metaKey, shiftKey }) {
  if (ctrlKey || metaKey) return `Ctrl+${key}`;
  if (key.length === 1) return key.toLowerCase();
  return shiftKey ? `Shift+${key}` : key;
}

const mountedIn = new WeakMap();

export default function ({ data, parentElement, setTriggerValue }) {
  if (!mountedIn.has(parentElement)) mountedIn.set(parentElement, new Mounted(parentElement));
  const mounted = mountedIn.get(parentElement);
  mounted.receive(data, setTriggerValue);
  return () => parentElement.isConnected || mounted.close();
}
