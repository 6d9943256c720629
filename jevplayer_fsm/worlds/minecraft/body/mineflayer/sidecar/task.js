// One running primitive. Every wait goes through it, so a deadline or a cancel ends the primitive at once.

const [ANSWER_TICKS, LONGEST_LAG_TICKS, BACKLOG_TICKS] = [10, 100, 4]

/** A primitive could not do what was asked. */
class Failure extends Error {
  /** @param {import('./protocol').Reason} reason @param {string} detail */
  constructor (reason, detail) {
    super(detail)
    this.reason = reason
  }
}

class Task {
  /** @param {import('mineflayer').Bot} bot @param {number} seconds */
  constructor (bot, seconds) {
    this.bot = bot
    /** @type {{route?: {x: number, y: number, z: number}[], digging?: import('./terrain').Cell, dug?: number}} for a viewer */
    this.shown = {}
    /** @type {Failure | null} */
    this.ended = null
    /** @type {Set<(failure: Failure) => void>} */
    this.waiters = new Set()
    this.deadline = performance.now() + seconds * 1000
    this.timer = setTimeout(() => this.end(new Failure('timeout', 'ran out of time')), seconds * 1000)
  }

  secondsLeft () {
    return (this.deadline - performance.now()) / 1000
  }

  /** @param {Failure} failure */
  end (failure) {
    clearTimeout(this.timer)
    this.ended ??= failure
    for (const reject of this.waiters) reject(this.ended)
  }

  /** @template T @param {Promise<T>} promise @returns {Promise<T>} */
  async wait (promise) {
    const value = await new Promise((resolve, reject) => {
      this.waiters.add(reject)
      promise.then(resolve, reject).finally(() => this.waiters.delete(reject))
      if (this.ended) reject(this.ended)
    })
    if (this.ended) throw this.ended
    return value
  }

  async ticks (count = 1) {
    for (let i = 0; i < count; i++) {
      await this.wait(new Promise((resolve) => this.bot.once('physicsTick', () => resolve(null))))
    }
  }

  /** Whether the condition came true within that many ticks. @param {() => unknown} condition @param {number} ticks */
  async until (condition, ticks) {
    for (let i = 0; i < ticks && !condition(); i++) await this.ticks()
    return Boolean(condition())
  }

  /** Waits for the game to go along with what was done. @param {() => unknown} condition @param {number} ticks @param {string} otherwise */
  async expect (condition, ticks, otherwise) {
    if (!await this.until(condition, ticks)) throw new Failure('refused', otherwise)
  }

  /**
   * Whether the server has made the condition true. It tells the time every second, and its silence
   * counts only once it has done so, so that lag is not taken for a refusal.
   * @param {() => unknown} condition
   */
  async answered (condition) {
    if (await this.until(condition, ANSWER_TICKS)) return true
    const { age } = this.bot.time
    await this.until(() => condition() || this.bot.time.age !== age, LONGEST_LAG_TICKS)
    return this.until(condition, BACKLOG_TICKS)
  }
}

module.exports = { Failure, Task }
