// The browser's end of mounting.py. Streamlit drops what is sent while it reconnects, and merges what is sent while it
// is busy. So events wait here, in memory, and go one at a time until each has its reply.

const RETRY_MILLISECONDS = 2000;

class Channel {
  waiting = [];

  constructor(onStall) {
    this.onStall = onStall;
  }

  /** Resolves with the reply. An event that `isReplaceable` gives way to a later one, if it has not yet been sent. */
  send(event, { isReplaceable = false, isUrgent = false } = {}) {
    if (isUrgent) this.waiting = this.waiting.filter((entry) => !entry.isReplaceable);
    if (isReplaceable) this.waiting = this.waiting.filter((entry) => entry.isSent || !entry.isReplaceable);
    return new Promise((resolve) => {
      const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
      const entry = { event: { ...event, id }, resolve, isReplaceable };
      if (isUrgent) this.waiting.unshift(entry);
      else this.waiting.push(entry);
      if (this.waiting[0] === entry) this.sendFirst();
    });
  }

  get hasUnsaved() {
    return this.waiting.some(({ event }) => event.action !== "film" && !event.isTick);
  }

  /** Returns the message's view, and the event that it answers, if any. */
  receive(bytes) {
    const endOfLine = bytes.indexOf("\n".charCodeAt(0));
    const { view, reply } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, endOfLine)));
    if (!this.waiting.length || this.waiting[0].event.id !== reply.id) return { view };
    const { event, resolve } = this.waiting.shift();
    resolve({ ...reply, pixels: bytes.subarray(endOfLine + 1) });
    this.onStall(false);
    this.sendFirst();
    return { view, answered: event };
  }

  sendFirst() {
    clearTimeout(this.retry);
    const entry = this.waiting[0];
    if (!entry) return;
    entry.isSent = true;
    this.transmit("event", entry.event);
    this.retry = setTimeout(() => {
      this.onStall(this.hasUnsaved);
      this.sendFirst();
    }, RETRY_MILLISECONDS);
  }

  close() {
    clearTimeout(this.retry);
    this.waiting = [];
    this.send = () => new Promise(() => {});
  }
}
