// Reading or adjudicating one case. Every event names the task, the case and the version that is on the screen.

const LEAST_LOOK_MILLISECONDS = 400; // a save sooner than this was meant for the case before
const ADOPTING_KEYS = ["q", "w", "e"];
const JUST_OPENED = "This case has only just opened, so nothing was saved. Look at it, and press again.";
const CHANGED_MEANWHILE = "Nothing was saved: this case has just been changed elsewhere. Check it again as it is now.";

class CasePage {
  bar = el("div.bar");
  message = new Message();
  actions = el("div.buttons");
  adopting = el("div.buttons.adopting");
  why = el("input.why", { placeholder: "Why? (optional)   Y", "aria-label": "Why?", oninput: () => this.keepDraft() });
  decisions = el("div.decisions");
  body = el("div.body");

  constructor(root, channel, store, dialogs) {
    Object.assign(this, { root, channel, dialogs });
    this.viewer = new Viewer(store, () => (this.shownAt ??= performance.now()));
    this.report = new ReportPane(
      (words) => this.act("correct", words),
      (refusal) => this.message.show(refusal || null),
    );
    this.form = new LabelForm(
      () => this.keepDraft(),
      (label) => this.act("reopen", { label, why: this.why.value }),
    );
    this.why.addEventListener("keydown", (event) => event.key === "Enter" && this.why.blur());
    this.answer = el("div.answer", {}, this.actions, this.adopting, this.form.element, this.decisions, this.why);
    root.append(this.bar, this.message.element, this.body);
  }

  update(view, answered) {
    const before = this.view;
    this.view = view;
    this.drawButtons();
    const isSameCase = before?.task === view.task && before.case?.number === view.case?.number;
    const filmsOf = ({ films }) => films.map(({ id }) => id).join();
    if (!view.case) return this.drawEnd();
    if (isSameCase && before.case.version === view.case.version && filmsOf(before) === filmsOf(view)) {
      if (before.case.form.isLocked === view.case.form.isLocked) return;
    }
    // After a break in the connection, what an action did is shown before its reply comes.
    const isOwnChange = ["correct", "reopen", "save", "normal", "finish"].includes(answered?.action ?? this.awaited);
    this.wasChangedMeanwhile = isSameCase && !isOwnChange;
    this.message.show(this.wasChangedMeanwhile ? CHANGED_MEANWHILE : view.case.notice);
    if (!isSameCase || !isOwnChange) this.drawCase();
    if (view.case.report) this.report.show(view.case.report, isSameCase);
    this.form.show(view.case.form, isSameCase);
    this.why.value = view.case.why ?? "";
    fill(this.decisions, view.case.decisions?.map((sentence) => el("p", {}, sentence)));
    this.decisions.scrollTop = this.decisions.scrollHeight;
  }

  drawCase() {
    const { case: shown, films } = this.view;
    const pane = shown.report ? this.report.element : this.viewer.element;
    if (!pane.isConnected) fill(this.body, pane, this.answer);
    this.body.className = `body ${shown.report ? "of-report" : "of-image"}`;
    this.root.classList.add("tall");
    this.why.hidden = !shown.form.readers;
    this.why.maxLength = shown.longestWhy ?? 0;
    this.shownAt = shown.report ? performance.now() : null;
    if (!shown.report) this.viewer.showCase(films);
  }

  drawEnd() {
    const { finish, back } = this.pageCommands();
    const buttons = [finish && { ...finish, isPrimary: true }, back].filter(Boolean).map((each) => commandButton(each));
    this.root.classList.remove("tall", "maximised");
    this.body.className = "body";
    fill(this.body, el("div.card", {}, el("h3", {}, this.view.end), el("div.buttons", {}, buttons)));
  }

  drawButtons() {
    const { save, normal, skip, back, finish, cases, help, adopt } = this.pageCommands();
    const buttonsOf = (...commands) => commands.filter(Boolean).map((command) => commandButton(command));
    const { case: shown, progress, address } = this.view;
    const title = shown && el("b.title", {}, linked(shown.title, address));
    fill(this.bar, title, progressBar(progress), el("div.buttons", {}, buttonsOf(shown && finish, cases, help)));
    fill(this.actions, buttonsOf(save, normal, skip, back));
    fill(this.adopting, buttonsOf(...adopt));
  }

  pageCommands() {
    const { case: shown, previous, states, finishing } = this.view;
    const form = shown?.form;
    const open = (number) => this.act("open", { number });
    const finish = () => this.dialogs.confirm("Finish this task?", finishing, () => this.act("finish"));
    const adopt = (reader, position) => ({
      name: `As ${reader}`,
      keys: ADOPTING_KEYS[position] && [ADOPTING_KEYS[position]],
      run: () => this.adoptAnswersOf(position),
    });
    const saving = form?.readers ? "Settle" : form?.isBlank ? "Save" : "Accept";
    const isOff = form?.isLocked;
    return {
      save: form && { name: saving, keys: ["a"], isPrimary: true, isOff, run: () => this.save("save") },
      normal: form?.isBlank && { name: form.normal ? "Normal" : "None of these", keys: ["n"], isOff, run: () => this.save("normal") },
      skip: form && { name: "Skip", keys: ["s"], run: () => this.act("skip") },
      back: { name: "Back", keys: ["b"], isOff: !previous, run: () => open(previous) },
      finish: finishing && { name: "Finish", keys: ["f"], run: finish },
      cases: { name: "Cases", keys: ["l"], run: () => this.dialogs.showCases(states, shown?.number, open) },
      help: { name: "Keys", keys: ["?"], run: () => this.dialogs.showKeys(this.commands().filter((c) => c?.keys)) },
      adopt: form?.labels.some((label) => label.isOpen) ? form.readers.map(adopt) : [],
    };
  }

  commands() {
    if (this.awaited) return [];
    const shown = this.view.case;
    if (shown && this.report.isChoosing) return Object.values(this.report.commands()).flat();
    const ofPage = Object.values(this.pageCommands()).flat();
    if (!shown) return ofPage;
    return [
      ...ofPage,
      ...this.form.commands(),
      shown.report?.isCorrectable && { name: "Correct words", keys: ["c"], run: () => this.report.start() },
      shown.form.readers && { name: "Say why", keys: ["y"], run: () => this.why.focus() },
      ...(shown.report ? [] : Object.values(this.viewer.commands())),
    ];
  }

  /** What is already settled stays. */
  adoptAnswersOf(position) {
    const open = this.form.labels.filter((label) => label.isOpen);
    this.form.change(Object.fromEntries(open.map(({ column, answers }) => [column, answers[position][1]])));
  }

  get isJustShown() {
    return performance.now() - this.shownAt < LEAST_LOOK_MILLISECONDS;
  }

  save(action) {
    if (this.shownAt === null) return this.message.show("The image is not on the screen, so nothing was saved.");
    if (this.isJustShown) return this.message.show(this.wasChangedMeanwhile ? CHANGED_MEANWHILE : JUST_OPENED);
    this.act(action, { cells: this.form.cells, why: this.why.value });
  }

  async keepDraft() {
    if (!(this.wasChangedMeanwhile && this.isJustShown)) this.message.show(null);
    const draft = this.eventOf("draft", { cells: { ...this.form.cells }, why: this.why.value });
    const { error } = await this.channel.send(draft, { isReplaceable: true });
    if (error) this.message.show(error);
  }

  /** Nothing else can be done until the server has answered. */
  async act(action, details = {}) {
    if (this.awaited) return;
    this.message.show(null);
    this.awaited = action;
    this.body.inert = true;
    const { error } = await this.channel.send(this.eventOf(action, details));
    this.awaited = null;
    this.body.inert = false;
    if (error) this.message.show(error);
  }

  eventOf(action, details) {
    const { task, case: shown } = this.view;
    return { action, task, case: shown?.number, version: shown?.version, ...details };
  }
}
