import('./js/browse/layout.js').then(({ layOut }) => {
  let seed = 1;
  const random = (limit) => (seed = (seed * 48271) % 2147483647) % limit;
  const graphs = 200;
  for (let graph = 0; graph < graphs; graph++) {
    const sizes = Array.from({ length: 1 + random(30) }, () => ({ width: 60 + random(400), height: 20 + random(200) }));
    const edges = Array.from({ length: random(2 * sizes.length) }, () => ({ from: random(sizes.length), to: random(sizes.length) }));
    const { width, height, places, routes } = layOut(sizes, edges);
    const boxes = sizes.map((size, i) => ({ ...places[i], right: places[i].x + size.width, bottom: places[i].y + size.height }));
    const overlap = (a, b) => a !== b && a.x < b.right && b.x < a.right && a.y < b.bottom && b.y < a.bottom;
    const touches = ({ x, y }, box) => x > box.x && x < box.right && (y === box.y || y === box.bottom);

    if (!boxes.every((box) => box.x >= 0 && box.y >= 0 && box.right <= width && box.bottom <= height)) return `graph ${graph}: a box is outside`;
    if (boxes.some((a) => boxes.some((b) => overlap(a, b)))) return `graph ${graph}: boxes overlap`;
    if (!edges.every(({ from, to }, i) => touches(routes[i][0], boxes[from]) && touches(routes[i].at(-1), boxes[to]))) return `graph ${graph}: an edge is loose`;
  }
  return `none in ${graphs} graphs`;
})
