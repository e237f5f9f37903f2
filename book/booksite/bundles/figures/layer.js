// Draws one mark: an element for each of its rows, gliding from where it was to where it belongs.
//
// A kind of mark, in marks/, is an object with:
//   tag                       the SVG element of one row
//   dress(item, row, frame)   optional; sets what changes at once, such as text. It must not read
//                             a column that `place` returns under the same name
//   place(row, frame)         returns the numbers, in pixels, that glide. It may add an `opacity`
//   paint(node, placed, row)  puts those numbers into the element
//   between(from, to)         optional; the way from one placing to another, as a function of time
//   ease, slowness            optional; the easing, and a multiple of the usual time
//   lively                    true if it takes its time even during a drag
//   clipped                   true if it must stay inside the axes

import { easeCubicInOut, easeCubicOut, easeLinear } from "d3-ease";
import { interpolateObject } from "d3-interpolate";
import { select } from "d3-selection";
import "d3-transition";
import * as kinds from "./marks/index.js";
import { rowsOf, same } from "./scene.js";

export const colour = (index) => `var(--live-colour-${index})`;

const HEAD_START = 16; // milliseconds, or one frame

/** Dressing is slow, so it is left out if only the columns in `gliding` have changed. */
function dress(node, kind, row, frame, gliding) {
  if (node.dressed?.frame !== frame || !same(node.dressed.row, row, gliding)) {
    const item = select(node).attr("class", `item ${row.look ?? ""}`)
      .style("color", colour(row.colour));
    kind.dress?.(item, row, frame);
    node.dressed = { row, frame };
  }
  node.classList.toggle("is-inert", row.opacity === 0 || (!row.tip && (row.link ?? null) === null));
}

export function drawLayer(group, mark, frame, pace) {
  const kind = kinds[mark.kind];
  const moves = [];
  group.interrupt().attr("class", `mark-${mark.kind}${mark.secret ? " is-secret" : ""}`)
    .attr("clip-path", kind.clipped ? frame.clip : null);
  const items = group.selectChildren().data(rowsOf(mark))
    .join((enter) => enter.append(kind.tag).attr("opacity", 0));
  items.each(function (row) {
    if (this.rest?.frame === frame && same(this.rest.row, row)) return;
    this.rest = null;
    const to = { opacity: row.opacity, ...kind.place(row, frame) };
    const from = this.placed ?? { ...to, opacity: 0 };
    // Most of a pruned tree is hidden, and needs only a place from which to glide out again.
    const hidden = from.opacity === 0 && to.opacity === 0;
    if (!hidden) dress(this, kind, row, frame, to);
    if (hidden || same(from, to)) Object.assign(this, { placed: to, rest: { row, frame } });
    else moves.push({ node: this, row, at: (kind.between ?? interpolateObject)(from, to) });
  });

  // With `stagger`, rows set off one after another, and each takes a third of the time.
  const spread = mark.stagger ? 2 : 0;
  const ease = kind.ease ?? (mark.stagger ? easeCubicInOut : easeCubicOut);
  const step = (time) =>
    moves.forEach(({ node, row, at }, i) => {
      const own = time * (1 + spread) - spread * i / moves.length;
      node.placed = at(time === 1 ? 1 : ease(Math.max(0, Math.min(1, own))));
      // Even an unchanged opacity would have the browser work out the element's style again.
      const opacity = String(node.placed.opacity);
      if (node.getAttribute("opacity") !== opacity) node.setAttribute("opacity", opacity);
      kind.paint(node, node.placed, row);
      if (time === 1) node.rest = { row, frame };
    });
  const usual = kind.lively || mark.stagger ? pace.lively : pace.plain;
  const duration = usual * (kind.slowness ?? 1 + spread);
  if (!duration || !moves.length) return step(1);
  // A quick drag starts a new glide in every frame. With no head start, the marks would stall.
  group.transition().delay(-HEAD_START).duration(duration).ease(easeLinear)
    .tween("glide", () => step);
}
