// What opens over a case. While a dialog is open, only its own keys act.

class Dialogs {
  element = el("dialog");

  constructor() {
    this.element.addEventListener("click", (event) => event.target === this.element && this.close()); // the backdrop
  }

  get isOpen() {
    return this.element.open;
  }

  open(title, body, commands = []) {
    const cancel = { name: commands.length ? "Cancel" : "Close", keys: ["Escape"], run: () => this.close() };
    this.commands = [...commands, cancel];
    const buttons = el("div.buttons", {}, this.commands.map((command) => commandButton(command)));
    // The focus starts on no button, so that a stray Enter confirms nothing.
    fill(this.element, el("div", { tabIndex: -1, autofocus: true }, el("h3", {}, title), body, buttons));
    this.element.showModal();
  }

  close() {
    this.element.close();
  }

  confirm(title, effect, action) {
    const run = () => {
      this.close();
      action();
    };
    this.open(title, el("p", {}, effect), [{ name: "Confirm", keys: ["y"], isPrimary: true, run }]);
  }

  showKeys(commands) {
    const rows = commands.map(({ name, keys, keysAs }) =>
      el("div", {}, el("kbd", {}, keysAs ?? keyName(keys[0])), name),
    );
    this.open("Keys", el("div.key-list", {}, rows));
  }

  /** `states` has each case's, in order. A case that is "waiting" for other readers, or "hidden", cannot be opened. */
  showCases(states, current, openCase) {
    const open = (number) => {
      this.close();
      openCase(number);
    };
    const counts = new Map();
    for (const state of states) counts.set(state, (counts.get(state) ?? 0) + 1);
    const legend = [...counts].map(([state, count]) => el(`span.${state}`, {}, `${count} ${STATE_NAMES[state]}`));
    const buttons = states.map((state, position) => {
      const number = position + 1;
      const properties = { "aria-label": `Case ${number}, ${STATE_NAMES[state]}`, "aria-current": number === current };
      const behaviour = { onclick: () => open(number), disabled: ["waiting", "hidden"].includes(state) };
      return el(`button.${state}`, { ...properties, ...behaviour }, String(number));
    });
    const typed = el("input", { type: "number", min: 1, max: states.length, required: true });
    const onsubmit = (event) => {
      event.preventDefault();
      buttons[typed.valueAsNumber - 1].click();
    };
    const form = el("form", { onsubmit }, el("label", {}, "Go to case ", typed), legend);
    this.open("Cases", el("div.case-list", {}, form, el("div", {}, buttons)));
    buttons[current - 1]?.scrollIntoView({ block: "nearest" });
    typed.focus();
  }
}

const STATE_NAMES = {
  unread: "unread",
  skipped: "skipped",
  read: "read",
  changed: "changed but not saved",
  waiting: "not yet read by all",
  disputed: "to adjudicate",
  agreed: "agreed",
  settled: "adjudicated",
  revised: "changed by a reader since it was adjudicated",
  hidden: "hidden until you finish another task",
};
