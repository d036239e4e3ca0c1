// Shortest routes in a seeded road map, with a report that goes through JSON and regular expressions.
function generator(seed) {
    let state = seed + 1;
    return bound => (state = state * 48271 % 2147483647) % bound;
}

function Queue() {
    this.items = [];
}

Queue.prototype.push = function (item) {
    let at = this.items.length;
    while (at > 0 && this.items[at - 1].cost < item.cost) at--;
    this.items.splice(at, 0, item);
};

function costsFrom(start) {
    const costs = {};
    const queue = new Queue();
    queue.push({town: start, cost: 0});
    while (queue.items.length > 0) {
        let next = queue.items.pop();
        if (next.town.name in costs) continue;
        costs[next.town.name] = next.cost;
        next.town.roads.forEach(road => queue.push({town: road.to, cost: next.cost + road.length}));
    }
    return costs;
}

function job(seed) {
    const random = generator(seed);
    const towns = [];
    for (let i = 0; i < 40; i++) towns.push({name: "town" + i.toString(36), roads: []});
    towns.forEach(town => {
        for (let i = 0; i < 3; i++) town.roads.push({to: towns[random(towns.length)], length: 1 + random(90)});
    });
    const costs = JSON.parse(JSON.stringify(costsFrom(towns[0])));
    const report = Object.keys(costs).sort().map(name => name + "=" + costs[name]).join(";")
        .replace(/town(\w+)=(\d+)/g, (all, name, cost) => cost + name.toUpperCase());
    return report.split("").reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) | 0, 0);
}
