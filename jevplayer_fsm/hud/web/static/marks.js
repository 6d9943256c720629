// The marks on the timeline. Those of a kind that would overlap are drawn as one.

import { byId, element } from "./dom.js";
import { clock } from "./words.js";

const MARK_PX = 12;
const LINES_IN_A_TIP = 8;

export function drawMarks({ marks, labels }, kinds, jump) {
  const strip = byId("marks");
  const place = (index) => (index / Math.max(marks.length - 1, 1)) * strip.clientWidth;

  function groupsOf(kind) {
    const groups = [];
    for (const [index, mark] of marks.entries()) {
      if (mark !== kind) continue;
      const group = groups.at(-1);
      if (group && place(index) - place(group[0]) < MARK_PX) group.push(index);
      else groups.push([index]);
    }
    return groups;
  }

  function button(kind, lane, group) {
    const lines = group.map((index) => `${clock(labels[index][0])} ${labels[index][1]}`);
    const more = lines.splice(LINES_IN_A_TIP).length;
    const mark = element("button", kind);
    mark.title = [...lines, ...(more ? [`and ${more} more`] : [])].join("\n");
    mark.tabIndex = -1; // the arrows beside each kind serve the keyboard
    mark.style.left = `${place(group[0])}px`;
    mark.style.setProperty("--lane", lane);
    // Each further click goes on to the next of the group.
    mark.onclick = () => jump(group[group.indexOf(byId("scrub").valueAsNumber) + 1] ?? group[0]);
    return mark;
  }

  const lanes = kinds.filter((kind) => marks.includes(kind));
  strip.style.setProperty("--lanes", lanes.length);
  strip.replaceChildren(
    ...lanes.flatMap((kind, lane) => groupsOf(kind).map((group) => button(kind, lane, group))),
  );
}
