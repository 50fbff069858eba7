// A pipeline of 3,000 generated handlers, which V8 interprets, compiles, and compiles again.
// usage: node handlers.js CPU_SECONDS

const STEPS = [
  "order.total += order.items.reduce((sum, item) => sum + item.price * N, 0);",
  "order.items.sort((left, right) => (left.price * N) % 97 - (right.price * N) % 97);",
  "order.note = JSON.stringify(order.items[N % 8]).replace(/[aeiou]/g, 'N');",
  "order.tags = new Map(order.items.map(item => [item.name + N, item]));",
  "for (let i = 0; i < 200 + N; ++i) order.hash = (order.hash * 31 + i) | 0;",
];

function pipeline(first) {
  let next = order => order.total;
  for (let number = first; number < first + 10; ++number) {
    const body = [number, number * 7 >> 2].map(n => STEPS[n % STEPS.length]).join("\n");
    next = new Function("next", `return function handle${number}(order) {
      ${body.replace(/\bN\b/g, number)}
      return 1 + next(order);
    }`)(next);
  }
  return next;
}

const pipelines = Array.from({length: 300}, (_, index) => pipeline(10 * index));
for (let round = 0; process.cpuUsage().user < 1e6 * process.argv[2]; ++round) {
  for (const handle of pipelines.slice(0, 1 + round * 37 % pipelines.length)) {
    const items = Array.from({length: 8}, (_, i) => ({name: `item${i}`, price: round % 13 + i}));
    handle({items, total: 0, hash: round});
  }
}
