// Lays a directed graph out in layers, after Sugiyama. Edges that close a cycle are turned round,
// each box goes below all that lead to it, and an edge that skips layers gets a bend in each.
// Sweeps then order each layer and move its members towards their neighbours, and long edges are pulled straight.

const margin = 24;
const layerGap = 44;
const boxGap = 28;
const sweeps = 8;

/** Takes the sizes of boxes and edges by their indexes. Returns each box's corner and each edge's points. */
export function layOut(sizes, edges) {
  const boxes = sizes.map((size) => newVertex(size));
  const order = topologicalOrder(boxes.length, edges);
  order.forEach((index, rank) => { boxes[index].rank = rank; });

  const spans = edges.map(({ from, to }) => [boxes[from], boxes[to]].sort((a, b) => a.rank - b.rank));
  for (const [upper, lower] of spans.toSorted(([a], [b]) => a.rank - b.rank)) {
    if (upper !== lower) lower.layer = Math.max(lower.layer, upper.layer + 1);
  }
  const layers = [];
  for (const box of boxes) (layers[box.layer] ??= []).push(box);
  const chains = spans.map(([upper, lower]) => connect(upper, lower, layers));

  arrange(layers);
  straighten(chains, layers);
  const height = stack(layers);
  const all = layers.flat();
  const left = all.reduce((least, v) => Math.min(least, v.x - v.width / 2), Infinity);
  for (const v of all) v.x += margin - left;
  return {
    width: all.reduce((most, v) => Math.max(most, v.x + v.width / 2), 0) + margin,
    height,
    places: boxes.map((box) => ({ x: Math.round(box.x - box.width / 2), y: box.y })),
    routes: chains.map((chain, i) => {
      const points = chain.length ? route(chain) : loop(boxes[edges[i].from]);
      return spans[i][0] === boxes[edges[i].from] ? points : points.reverse();
    }),
  };
}

const newVertex = (size) => ({ ...size, layer: 0, x: 0, y: 0, above: [], below: [] });

/** Returns the reverse postorder, in which only the edges that close a cycle lead backward. */
function topologicalOrder(count, edges) {
  const leaving = Map.groupBy(edges, (edge) => edge.from);
  const seen = new Set();
  const finished = [];
  const visit = (index) => {
    if (seen.has(index)) return;
    seen.add(index);
    leaving.get(index)?.forEach((edge) => visit(edge.to));
    finished.push(index);
  };
  for (let index = 0; index < count; index++) visit(index);
  return finished.reverse();
}

/** Returns the links from one box down to another, through a new bend in each layer between them. */
function connect(top, bottom, layers) {
  const chain = [];
  for (let upper = top; upper !== bottom; upper = chain.at(-1).lower) {
    let lower = bottom;
    if (upper.layer + 1 < bottom.layer) {
      lower = { ...newVertex({ width: 0, height: 0 }), layer: upper.layer + 1 };
      layers[lower.layer].push(lower);
    }
    const link = { upper, lower };
    upper.below.push(link);
    lower.above.push(link);
    chain.push(link);
  }
  return chain;
}

function arrange(layers) {
  const above = (v) => v.above.map((link) => link.upper);
  const below = (v) => v.below.map((link) => link.lower);
  const both = (v) => [...above(v), ...below(v)];
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const down = sweep % 2 === 0;
    for (const layer of down ? layers : layers.toReversed()) {
      aim(layer, down ? above : below);
      spread(layer.sort((a, b) => a.x - b.x));
    }
  }
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const layer of layers) spread(aim(layer, both));
  }
}

function aim(layer, neighboursOf) {
  for (const v of layer) {
    const neighbours = neighboursOf(v);
    if (neighbours.length) v.x = neighbours.reduce((sum, n) => sum + n.x, 0) / neighbours.length;
  }
  return layer;
}

/** Returns how much room a box or bend takes on each side of its centre. */
const reach = (v) => (v.width ? (v.width + boxGap) / 2 : boxGap / 4);

/** Moves a layer's members as little as keeps them in order and apart, by pooling those that collide. */
function spread(layer) {
  const pools = [];
  let packed = 0; // where the member would be if the layer had no slack
  for (const v of layer) {
    v.packed = packed + reach(v);
    packed += 2 * reach(v);
    const pool = { shift: v.x - v.packed, size: 1 };
    while (pools.length && pools.at(-1).shift > pool.shift) {
      const other = pools.pop();
      pool.shift = (pool.shift * pool.size + other.shift * other.size) / (pool.size + other.size);
      pool.size += other.size;
    }
    pools.push(pool);
  }
  const shifts = pools.flatMap(({ shift, size }) => Array(size).fill(shift));
  layer.forEach((v, i) => { v.x = v.packed + shifts[i]; });
}

/** Lines up the bends of each edge, in runs as long as their neighbours allow. One that moves makes room for another. */
function straighten(chains, layers) {
  for (const layer of layers) layer.forEach((v, i) => Object.assign(v, { left: layer[i - 1], right: layer[i + 1] }));
  const least = (v) => (v.left ? v.left.x + reach(v.left) + reach(v) : -Infinity);
  const most = (v) => (v.right ? v.right.x - reach(v.right) - reach(v) : Infinity);
  for (let sweep = 0; sweep < sweeps; sweep++) {
    for (const chain of chains) {
      const runs = [];
      for (const { upper: bend } of chain.slice(1)) {
        const run = runs.at(-1);
        if (run && least(bend) <= run.most && most(bend) >= run.least) {
          run.least = Math.max(run.least, least(bend));
          run.most = Math.min(run.most, most(bend));
          run.bends.push(bend);
        } else {
          runs.push({ least: least(bend), most: most(bend), bends: [bend] });
        }
      }
      for (const run of runs) {
        const x = Math.min(Math.max(chain[0].upper.x, run.least), run.most);
        for (const bend of run.bends) bend.x = x;
      }
    }
  }
}

/** Gives each layer its top and its floor, and returns the whole height. */
function stack(layers) {
  let y = margin / 2;
  for (const layer of layers) {
    const floor = y + layer.reduce((tallest, v) => Math.max(tallest, v.height), 0);
    for (const v of layer) Object.assign(v, { y, floor });
    y = floor + layerGap;
  }
  return y;
}

function route(chain) {
  return chain.flatMap((link) => {
    const { upper, lower } = link;
    const x = port(upper, upper.below.toSorted((a, b) => a.lower.x - b.lower.x), link);
    const arrival = port(lower, lower.above.toSorted((a, b) => a.upper.x - b.upper.x), link);
    const lead = 8; // straight, for the head of an arrow
    return [
      { x, y: upper.y + upper.height }, { x, y: upper.floor + lead },
      { x: arrival, y: lower.y - lead }, { x: arrival, y: lower.y },
    ];
  });
}

/** Spaces the links on one side of a box evenly. */
const port = (v, links, link) => v.x + v.width * ((links.indexOf(link) + 1) / (links.length + 1) - 0.5);

function loop(box) {
  const inside = box.x + box.width / 2 - 10;
  const outside = inside + 20;
  const bottom = box.y + box.height;
  return [
    { x: inside, y: bottom }, { x: inside, y: bottom + 8 }, { x: outside, y: bottom + 8 },
    { x: outside, y: box.y - 11 }, { x: inside, y: box.y - 11 }, { x: inside, y: box.y },
  ];
}
