// main.js: draws the page from its data, and again when the colours change.
/* global element, removeCharts, showRun, showSweep */

const data = JSON.parse(document.getElementById('data').textContent);
const everything = document.querySelector('main').appendChild(element('div', 'group'));

function draw() {
    removeCharts(everything);
    if (data.sweep) {
        showSweep(everything, data.sweep);
    } else {
        showRun(everything, data.run);
    }
    document.body.dataset.state = 'drawn';
}

draw();
matchMedia('(prefers-color-scheme: dark)').addEventListener('change', draw);
