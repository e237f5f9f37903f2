import {
  symbol,
  symbolCircle,
  symbolCross,
  symbolDiamond,
  symbolSquare,
  symbolStar,
  symbolTriangle,
} from "d3-shape";

const RADIUS = 4; // of the circle whose area every shape has
export const SHAPES = [
  symbolCircle,
  symbolSquare,
  symbolTriangle,
  symbolDiamond,
  symbolStar,
  symbolCross,
].map((shape) => symbol(shape, Math.PI * RADIUS ** 2)());

export const points = {
  tag: "path",
  dress: (item, row) => item.attr("d", SHAPES[row.shape]),
  place: (row, { x, y }) => ({
    x: x(row.x) + row.dx,
    y: y(row.y) + row.dy,
    size: row.size,
    opacity: row.size ? row.opacity : 0, // or the browser would still lay out and paint it
  }),
  paint: (node, { x, y, size }) =>
    node.setAttribute("transform", `translate(${x},${y})scale(${size / RADIUS})`),
};

// The track of a handle, with a dot at each place where it can rest.
export const rails = {
  tag: "path",
  place: (row, { x, y }) => ({
    stops: row.x.map((at, i) => [x(at) + row.dx, y(row.y[i]) + row.dy]),
  }),
  paint(node, { stops }) {
    const dots = stops.map((stop) => `M${stop}m-2,0a2,2 0 1 0 4,0a2,2 0 1 0 -4,0`);
    node.setAttribute("d", `M${stops[0]}L${stops.at(-1)}${dots.join("")}`);
  },
};

const ARROWS = {
  x: "M-2.5,-3L-5.5,0L-2.5,3M2.5,-3L5.5,0L2.5,3",
  y: "M-3,-2.5L0,-5.5L3,-2.5M-3,2.5L0,5.5L3,2.5",
  xy: "M-2,-4L0,-6L2,-4M-2,4L0,6L2,4M-4,-2L-6,0L-4,2M4,-2L6,0L4,2",
};

export const handles = {
  tag: "g",
  dress(item, row) {
    if (!item.node().children.length) {
      item.append("circle").attr("class", "reach").attr("r", 24);
      item.append("circle").attr("class", "halo").attr("r", 15);
      item.append("circle").attr("class", "knob").attr("r", 10);
      item.append("path");
    }
    item.select("path").attr("d", ARROWS[row.way]);
  },
  place: (row, { x, y }) => ({ x: x(row.x) + row.dx, y: y(row.y) + row.dy }),
  paint: (node, { x, y }) => node.setAttribute("transform", `translate(${x},${y})`),
};
