// The page's link to the server. feed.py describes the messages.

const RETRY_MS = 1000;
const SILENCE_MS = 5000;

/**
 * Calls `draw(state)` after each message and when the link breaks, and reconnects for ever.
 * `state` has the latest of each part, `trouble` in words, `closed` if the server said goodbye,
 * and `heardAt`, the time in seconds of the last message that told of no trouble.
 */
export function watch(parts, draw) {
  const state = {};
  const url = new URL("feed", location.href);
  url.protocol = url.protocol.replace("http", "ws");
  url.search = new URLSearchParams(parts.map((part) => ["part", part]));

  function connect() {
    const socket = new WebSocket(url);
    let silence = setTimeout(lose, SILENCE_MS);

    function next() {
      clearTimeout(silence);
      if (socket.readyState !== WebSocket.OPEN) return;
      socket.send("next");
      silence = setTimeout(lose, SILENCE_MS + (state.hud?.refresh_ms ?? 0));
    }

    function lose() {
      clearTimeout(silence);
      socket.onmessage = socket.onclose = null;
      socket.close();
      if (!state.closed) draw(Object.assign(state, { trouble: "JevPlayer does not answer." }));
      setTimeout(connect, RETRY_MS);
    }

    socket.onopen = next;
    socket.onclose = lose;
    socket.onmessage = async ({ data }) => {
      const message = JSON.parse(data);
      if (!message.error) state.heardAt = Date.now() / 1000;
      try {
        await draw(Object.assign(state, message, { trouble: message.error }));
      } finally {
        next();
      }
    };
  }

  connect();
}

/** Sends a command. Resolves to the `fault` if it failed, and otherwise to what came back. */
export async function ask(path, body, patienceMs) {
  try {
    const signal = AbortSignal.timeout(patienceMs);
    const reply = await fetch(path, { method: "POST", body: JSON.stringify(body), signal });
    const text = await reply.text();
    return reply.ok ? JSON.parse(text || "{}") : { fault: reply.status === 413 ? "That is far too long." : text };
  } catch {
    return { fault: "JevPlayer does not answer." };
  }
}

/** Sends a command. Resolves to why it failed, or to "" if it was carried out. */
export async function send(path, body = {}) {
  return (await ask(path, body, 2 * SILENCE_MS)).fault ?? "";
}

/**
 * The status's own display, unless this page has lost its server: only the page can know that.
 * A server that says goodbye has not said that the bot has stopped.
 */
export function displayOf({ status, trouble, closed, heardAt }) {
  const display = status?.display;
  if (display?.phase === "exited" || !(trouble || closed)) return display;
  const text = `${trouble ?? "The web server has exited."} The bot may still be playing.`;
  const notice = { title: "Connection lost", text, since: heardAt };
  const lost = { phase: "lost", badge: "lost", tone: "lost" };
  return { ...display, ...lost, notice, can_kill: true, can_resume: false, is_still: false };
}
