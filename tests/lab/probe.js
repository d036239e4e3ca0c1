// probe.js: appended to a page under test. Writes what the page shows into its title, as JSON.
/* global Chart */

function describeCard(section) {
    const canvas = section.querySelector('canvas');
    const description = {text: section.textContent, series: {}, paintedShare: 0};
    if (canvas) {
        const pixels = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height).data;
        description.paintedShare = pixels.filter((value, i) => i % 4 === 3 && value).length / (pixels.length / 4);
        for (const {label, data} of Chart.getChart(canvas).data.datasets) {
            description.series[label] = [...description.series[label] || [], ...data];
        }
    }
    return [section.querySelector('h2').textContent, description];
}

const chooser = document.querySelector('select');
if (chooser) {
    chooser.selectedIndex = chooser.length - 1;
    chooser.dispatchEvent(new Event('change'));
}
document.title = JSON.stringify({
    state: document.body.dataset.state,
    cards: Object.fromEntries([...document.querySelectorAll('section')].map(describeCard)),
    injected: document.querySelectorAll('img, b').length,
    requests: performance.getEntriesByType('resource').length,
    overflows: document.documentElement.scrollWidth > innerWidth,
});
