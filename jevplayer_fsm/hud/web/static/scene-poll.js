// Fetches what has changed in the scene or the journey, while its element is on the screen.

const IDLE_MS = 1000;
const PATIENCE_MS = 5000;

/**
 * `take(answer)` gets each answer, or null when there is nothing to show.
 * `clear()` comes before the first answer of a new epoch.
 */
export async function poll(sight, host, intervalMs, { take, clear }) {
  let [epoch, since] = [null, 0];
  for (;;) {
    const began = performance.now();
    const isOnScreen = !document.hidden && host.offsetWidth > 0;
    const answer = isOnScreen ? await ask(`${sight}/${since}`) : null;
    if (answer && answer.epoch !== epoch) {
      epoch = answer.epoch;
      clear();
      if (since > 0) {
        since = 0;
        continue;
      }
    }
    since = answer?.version ?? since;
    take(answer);
    const pause = (answer ? intervalMs : IDLE_MS) - (performance.now() - began);
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

async function ask(path) {
  try {
    const reply = await fetch(path, { signal: AbortSignal.timeout(PATIENCE_MS) });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}
