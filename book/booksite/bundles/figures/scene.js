// Reads what `bookkit/packing.py` wrote: one scene, with a table wherever settings differ.

/** The scene at `setting`, which holds the index of each control's value. */
export function unpack(packed, setting, sizes) {
  if (packed === null || typeof packed !== "object" || Array.isArray(packed)) return packed;
  if (packed.$by) {
    const cell = packed.$by.reduce((at, control) => at * sizes[control] + setting[control], 0);
    return packed.values[packed.index ? packed.index[cell] : cell];
  }
  const inner = (part) => unpack(part, setting, sizes);
  if (packed.$list) return packed.$list.map(inner);
  return Object.fromEntries(Object.entries(packed).map(([key, part]) => [key, inner(part)]));
}

/**
 * Whether two flat records are alike, apart from the keys of `ignored`. `unpack` hands out the same
 * array for the same column. This and `rowsOf` run for every row in every frame, hence the loops.
 */
export function same(a, b, ignored = {}) {
  if (!a || !b) return false;
  for (const key in a) if (a[key] !== b[key] && !(key in ignored)) return false;
  for (const key in b) if (!(key in a) && !(key in ignored)) return false;
  return true;
}

/** A mark's columns as rows. A column of one value serves every row. */
export function rowsOf(mark) {
  const columns = Object.entries(mark).filter(([, column]) => Array.isArray(column));
  const lengths = columns.map(([, column]) => column.length);
  const length = lengths.includes(0) ? 0 : Math.max(...lengths);
  return Array.from({ length }, (_, i) => {
    const row = {};
    for (const [key, column] of columns) row[key] = column[i % column.length];
    return row;
  });
}
