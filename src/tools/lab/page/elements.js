// elements.js: cards, tiles and tables. A string only ever becomes a text node, so no data can turn into markup.
/* exported element, card, tiles, shareCell, table */

function element(tag, className, ...children) {
    const result = document.createElement(tag);
    if (className) {
        result.className = className;
    }
    result.append(...children);
    return result;
}

// Adds the card to `parent`, since a chart takes its size from its place in the page.
function card(parent, {title, caption, isHalf}, ...children) {
    const heading = [element('h2', '', title), element('p', 'caption', caption)];
    return parent.appendChild(element('section', isHalf ? 'card half' : 'card', ...heading, ...children));
}

function tiles(rows) {
    return element('div', 'tiles', ...rows.map(([name, figure, hint]) => element(
        'div', 'tile', element('p', 'name', name), element('p', 'figure', figure), element('p', 'hint', hint))));
}

// A figure, and a bar for its share of a whole.
function shareCell(text, share) {
    const bar = element('span', '');
    bar.style.width = `${100 * (share || 0)}%`;
    return element('span', '', text, element('span', 'share', bar));
}

// Missing figures come last in either direction.
function compareValues(a, b, direction) {
    if (a === null || b === null) {
        return (a === null) - (b === null);
    }
    return direction * (typeof a === 'string' ? a.localeCompare(b, 'en', {numeric: true}) : a - b);
}

// A column has a `heading`, a `value` of a row to sort by, and perhaps a `className` and a way to `show` the value.
// `sortedBy` is the index of the column that starts in descending order.
function table(columns, rows, sortedBy) {
    const body = element('tbody', '');
    const cell = (column, row) =>
        element('td', column.className, column.show ? column.show(column.value(row), row) : column.value(row));
    const fill = list => body.replaceChildren(
        ...list.map(row => element('tr', '', ...columns.map(column => cell(column, row)))));
    const headings = columns.map(column => element('th', /number/.test(column.className) ? column.className : '',
        element('button', '', column.heading)));

    function sort(index) {
        const direction = headings[index].getAttribute('aria-sort') === 'descending' ? 1 : -1;
        headings.forEach(heading => heading.removeAttribute('aria-sort'));
        headings[index].setAttribute('aria-sort', direction > 0 ? 'ascending' : 'descending');
        fill([...rows].sort((a, b) => compareValues(columns[index].value(a), columns[index].value(b), direction)));
    }

    headings.forEach((heading, index) => heading.addEventListener('click', () => sort(index)));
    if (sortedBy === undefined) {
        fill(rows);
    } else {
        sort(sortedBy);
    }
    const head = element('thead', '', element('tr', '', ...headings));
    return element('div', rows.length > 24 ? 'scroll long' : 'scroll', element('table', '', head, body));
}
