// A box into which the owner types a line, with the reply beneath it.

import { byId, setText } from "./dom.js";

/** `deliver(text)` resolves to a `reply` or a `fault`. The elements' IDs begin with `name`. */
export function textBox(name, deliver) {
  const [form, input, line] = ["", "-text", "-reply"].map((part) => byId(name + part));

  function say(text, isFault = false) {
    setText(line, text);
    line.classList.toggle("fault", isFault);
  }

  async function submit(text) {
    say("");
    const { reply = "", fault } = await deliver(text);
    say(fault ?? reply, Boolean(fault));
    return !fault;
  }

  // It is emptied at once, so that a second Enter has nothing to send.
  form.onsubmit = async (event) => {
    event.preventDefault();
    const text = input.value;
    form.reset();
    if (text.trim() && !(await submit(text))) input.value ||= text;
  };

  return {
    say,
    submit,
    clear: ({ replyToo }) => (replyToo || line.matches(".fault")) && say(""),
    setOpen: (isOpen) => (form.firstElementChild.disabled = !isOpen),
  };
}
