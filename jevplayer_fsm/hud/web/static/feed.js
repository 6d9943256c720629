// The page's link to the server. feed.py describes the messages.

import { ending } from "./words.js";

const RETRY_MS = 1000;
const SILENCE_MS = 5000;

/**
 * Calls `draw(state)` after each message and when the link breaks, and reconnects for ever.
 * `state` has the latest of each part, `trouble` in words, and `closed` if the server said goodbye.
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
    return reply.ok ? JSON.parse(text || "{}") : { fault: text };
  } catch {
    return { fault: "JevPlayer does not answer." };
  }
}

/** Sends a command. Resolves to why it failed, or to "" if it was carried out. */
export async function send(path, body = {}) {
  return (await ask(path, body, 2 * SILENCE_MS)).fault ?? "";
}

/** What a viewer must be told before anything else, as a kind, a title and a text. Or null. */
export function notice({ status, trouble, closed }) {
  if (trouble) return ["lost", "Connection lost", `${trouble} The bot may still be playing.`];
  if (status.state === "idle" && status.last_run) {
    return ["ended", "Game over", ending(status.last_run)];
  }
  if (closed) return ["ended", "Stopped", "JevPlayer has exited."];
  if (status.mode === "DISABLED") {
    return ["killed", "Killed", "No movement and no model calls until you resume."];
  }
  if (status.state === "idle") return ["ended", "Idle", "Waiting for a match."];
  if (status.state === "configuring_experiment") return ["ended", "Starting", "Opening the game."];
  return null;
}
