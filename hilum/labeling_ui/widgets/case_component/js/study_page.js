// A reader study's case. The clock runs only while this page has it open, and says so every few seconds.

const BLANK_PATTERN = /_{2,}/g;
const WAYS_OUT = "[data-testid=stSidebar] :is(a[href], .stButton button)";

class StudyPage {
  bar = el("div.bar");
  message = new Message();
  body = el("div.body");
  editor = el("textarea", { "aria-label": "Your report", spellcheck: false }); // a browser may check spelling online
  opening = null; // of the case, while it is open in this page

  constructor(root, channel, store, dialogs, signal) {
    Object.assign(this, { root, channel, dialogs });
    this.viewer = new Viewer(store);
    root.append(this.bar, this.message.element, this.body);
    this.editor.oninput = () => this.keepText();
    this.editor.onkeydown = (event) => this.keyInEditor(event);

    const leave = () => this.pause();
    document.addEventListener("click", (event) => this.pauseBeforeLeaving(event), { signal, capture: true });
    document.addEventListener("visibilitychange", () => document.hidden && leave(), { signal });
    addEventListener("beforeunload", leave, { signal });
    signal.onabort = () => clearInterval(this.ticking);
  }

  update(view, answered) {
    const isSameCase = this.view?.study === view.study && this.view.case?.number === view.case?.number;
    this.view = view;
    fill(this.bar, view.case && el("b.title", {}, `Case ${view.case.number}`), progressBar(view.progress));
    if (!isSameCase) this.message.show(null);
    if (answered?.action === "start" && view.case?.isRunning) this.drawOpen();
    else if (!isSameCase || this.opening !== view.case?.opening || !view.case.isRunning) this.drawClosed();
  }

  drawOpen() {
    const { case: shown, films, notice, longestText, tickSeconds } = this.view;
    this.opening = shown.opening;
    this.ticking = setInterval(() => this.tick(), 1000 * tickSeconds);
    this.editor.value = shown.text;
    this.editor.maxLength = longestText;
    const buttons = el("div.buttons", {}, this.caseCommands().map((command) => commandButton(command)));
    const hint = el("small", {}, `${notice} Tab goes to the next blank. Esc frees the keys for the image.`);
    this.root.classList.add("tall");
    this.body.className = "body of-image of-study";
    fill(this.body, this.viewer.element, el("div.answer", {}, buttons, this.editor, hint));
    this.viewer.showCase(films);
    this.editor.focus();
    this.editor.setSelectionRange(0, 0);
    this.selectNextBlank();
  }

  drawClosed() {
    this.opening = null;
    clearInterval(this.ticking);
    const shown = this.view.case;
    const text = shown?.isPaused ? "Paused. Your text is kept." : "The clock starts when you open the case.";
    const buttons = el("div.buttons", {}, this.commands().map((command) => commandButton(command)));
    this.root.classList.remove("tall", "maximised");
    this.body.className = "body";
    fill(this.body, el("div.card", {}, el("h3", {}, shown ? text : "Nothing is left for you."), buttons));
  }

  caseCommands() {
    const effect = "The case leaves the study, and cannot be opened again.";
    const drop = () => this.dialogs.confirm("It cannot be read?", effect, () => this.act("drop"));
    return [
      { name: "Sign", keys: ["Ctrl+Enter"], isPrimary: true, inText: true, run: () => this.sign() },
      { name: "Pause", keys: ["p"], run: () => this.pause() },
      { name: "It cannot be read", keys: ["x"], run: drop },
    ];
  }

  commands() {
    if (!this.view.case) return [];
    const name = this.view.case.isPaused ? "Go on" : "Open the case";
    if (this.opening === null) return [{ name, keys: ["o"], isPrimary: true, run: () => this.act("start") }];
    const edit = { name: "Edit the report", keys: ["Enter"], run: () => this.editor.focus() };
    return [...this.caseCommands(), edit, ...Object.values(this.viewer.commands())];
  }

  keyInEditor(event) {
    if (event.key === "Tab" && !event.shiftKey && this.selectNextBlank()) event.preventDefault();
  }

  selectNextBlank() {
    const blanks = [...this.editor.value.matchAll(BLANK_PATTERN)];
    const blank = blanks.find(({ index }) => index >= this.editor.selectionEnd) ?? blanks[0];
    if (blank) this.editor.setSelectionRange(blank.index, blank.index + blank[0].length);
    return Boolean(blank);
  }

  sign() {
    if (this.viewer.film) this.act("sign");
    else this.message.show("The image is not on the screen, so nothing was signed.");
  }

  async keepText() {
    if (this.opening === null || this.isBusy) return;
    const { error } = await this.channel.send(this.eventOf("edit"), { isReplaceable: true });
    if (error) this.message.show(error);
  }

  async tick() {
    if (this.channel.hasUnsaved) return; // which says as much
    const tick = { ...this.eventOf("edit"), text: null, isTick: true };
    const { error } = await this.channel.send(tick, { isReplaceable: true });
    if (error) this.message.show(error);
  }

  /** It goes ahead of whatever is waiting, since the page may be about to close. */
  async pause() {
    if (this.opening === null || this.isBusy) return;
    const reply = this.channel.send(this.eventOf("pause"), { isUrgent: true });
    this.view.case.isPaused = true;
    this.drawClosed();
    const { error } = await reply;
    if (error) this.message.show(error);
  }

  /** A click on another page, or on Sign out, waits for the pause. Streamlit would otherwise drop it. */
  async pauseBeforeLeaving(event) {
    const wayOut = event.target.closest(WAYS_OUT);
    if (!wayOut || this.opening === null || this.isBusy) return;
    event.preventDefault();
    event.stopPropagation();
    await this.pause();
    wayOut.click();
  }

  async act(action) {
    if (this.isBusy) return;
    this.message.show(null);
    this.isBusy = this.editor.readOnly = true;
    const { error } = await this.channel.send(this.eventOf(action));
    this.isBusy = this.editor.readOnly = false;
    if (error) this.message.show(error);
  }

  eventOf(action) {
    const text = this.opening === null ? null : this.editor.value;
    return { action, study: this.view.study, case: this.view.case.id, opening: this.opening, text };
  }
}
