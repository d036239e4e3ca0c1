// charts.js: the look that all charts share, on Chart.js.
/* global Chart, element, unitFor, sayNumber, sayPercent, saySeconds */
/* exported colour, seriesColour, axis, amountAxis, logTimeAxis, shareAxis, line, area, dots, plot,
   removeCharts */

function colour(name) {
    return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}

function seriesColour(index) {
    return colour(`series-${index % 8}`);
}

// ---- Axes. Each has a `say`, which words a value for a tooltip.

function axis(title, say, settings) {
    return {
        type: 'linear',
        title: {display: Boolean(title), text: title},
        grid: {color: colour('rule'), borderColor: colour('rule')},
        ...settings,
        ticks: {maxRotation: 0, autoSkipPadding: 12, ...settings.ticks},
        words: {say},
    };
}

// From zero, with ticks that are round in the unit that suits `greatest`.
function amountAxis(title, units, greatest, say, settings = {}) {
    const unit = unitFor(units, greatest);
    const rough = (greatest - (settings.min || 0)) / unit.size / (settings.tickCount || 6) || 1;
    const power = 10 ** Math.floor(Math.log10(rough));
    const stepSize = unit.size * [1, 2, 5, 10].map(factor => factor * power).find(size => size >= rough);
    const callback = value => `${sayNumber(value / unit.size, 6)} ${unit.name}`.trim();
    return axis(title, say, {
        beginAtZero: true,
        ticks: {stepSize, callback},
        // Between fixed ends, Chart.js may stretch the step to divide the axis evenly.
        afterBuildTicks: scale => {
            const [first, last] = [Math.ceil(scale.min / stepSize), Math.floor(scale.max / stepSize + 1e-6)];
            scale.ticks = Array.from({length: last - first + 1}, (_, i) => ({value: (first + i) * stepSize}));
        },
        ...settings,
    });
}

function logTimeAxis(title, least, greatest) {
    const decades = [1e-6, 1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10, 60, 600, 3600, 36000, 360000];
    const steps = greatest / least < 300 ? [1, 2, 5] : [1];
    const values = decades.flatMap(value => steps.map(step => step * value));
    return axis(title, saySeconds, {
        type: 'logarithmic',
        min: least,
        max: greatest,
        afterBuildTicks: scale => {
            scale.ticks = values.filter(value => value >= least && value <= greatest).map(value => ({value}));
        },
        ticks: {callback: saySeconds},
    });
}

function shareAxis(title) {
    return axis(title, sayPercent, {min: 0, max: 1, ticks: {stepSize: 0.25, callback: sayPercent}});
}

// ---- Series

function line(label, points, tint, settings = {}) {
    return {
        type: 'line', label, data: points, borderColor: tint, backgroundColor: tint, borderWidth: 2,
        borderJoinStyle: 'round', pointRadius: 0, pointHoverRadius: 4, clip: false, ...settings,
    };
}

function area(label, points, tint) {
    return line(label, points, tint, {backgroundColor: `${tint}22`, fill: 'origin'});
}

function dots(label, points, tint, settings = {}) {
    return line(label, points, tint, {showLine: false, borderWidth: 0, pointRadius: 3, ...settings});
}

// Draws a whisker from `low` to `high` at each point that has them, along the axis of the values.
const intervals = {
    id: 'intervals',
    afterDatasetDraw(chart, {index, meta}) {
        const {ctx, chartArea} = chart;
        const dataset = chart.data.datasets[index];
        const isUpright = chart.options.indexAxis !== 'y';
        const place = (across, along) => isUpright ? [across, along] : [along, across];
        ctx.save();
        ctx.beginPath();
        ctx.rect(chartArea.left, chartArea.top, chartArea.width, chartArea.height);
        ctx.clip();
        ctx.beginPath();
        dataset.data.forEach((point, i) => {
            if (point.low === undefined) {
                return;
            }
            const across = isUpright ? meta.data[i].x : meta.data[i].y;
            const ends = [point.low, point.high].map(value => meta.vScale.getPixelForValue(value));
            ctx.moveTo(...place(across, ends[0]));
            ctx.lineTo(...place(across, ends[1]));
            for (const end of ends) {
                ctx.moveTo(...place(across - 4, end));
                ctx.lineTo(...place(across + 4, end));
            }
        });
        ctx.strokeStyle = dataset.borderColor;
        ctx.lineWidth = 1.5;
        ctx.stroke();
        ctx.restore();
    },
};

// ---- Charts

// In the page rather than on the canvas, so that long names wrap and take no room from the chart.
function legend(chart) {
    const keys = chart.data.datasets.flatMap((dataset, index) => {
        const isLine = dataset.type === 'line' && dataset.showLine !== false;
        const mark = element('span', !isLine ? 'dot' : dataset.borderDash ? 'dashes' : 'stroke');
        mark.style.color = dataset.borderColor;
        const key = element('button', '', mark, dataset.label);
        key.setAttribute('aria-pressed', true);
        key.addEventListener('click', () => {
            chart.setDatasetVisibility(index, !chart.isDatasetVisible(index));
            key.setAttribute('aria-pressed', chart.isDatasetVisible(index));
            chart.update();
        });
        return dataset.isQuiet ? [] : [key];
    });
    return element('div', 'legend', ...keys);
}

// A point may bring its own `title` and `note` for the tooltip. Series with `isQuiet` stay out of the legend.
function plot(section, {datasets, scales, height, ...options}) {
    Chart.defaults.color = colour('muted');
    Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
    const canvas = element('canvas', '');
    canvas.setAttribute('role', 'img');
    canvas.setAttribute('aria-label', section.querySelector('h2').textContent);
    const box = section.appendChild(element('div', 'plot', canvas));
    if (height) {
        box.style.height = `${height}px`;
    }
    const sayY = item => scales[item.dataset.yAxisID || 'y'].words.say(item.parsed.y);
    const chart = new Chart(canvas, {
        type: 'line',
        data: {datasets},
        plugins: [intervals],
        options: {
            animation: false,
            maintainAspectRatio: false,
            interaction: {mode: 'nearest', intersect: false},
            layout: {padding: {top: 4, right: 8}},
            scales,
            plugins: {
                legend: {display: false},
                tooltip: {
                    displayColors: false,
                    callbacks: {
                        title: ([item]) => item.raw.title || scales.x.words.say(item.parsed.x),
                        label: item => item.raw.note || `${item.dataset.label}: ${sayY(item)}`,
                    },
                },
            },
            ...options,
        },
    });
    if (datasets.filter(dataset => !dataset.isQuiet).length > 1) {
        section.append(legend(chart));
    }
}

function removeCharts(parent) {
    parent.querySelectorAll('canvas').forEach(canvas => Chart.getChart(canvas).destroy());
    parent.replaceChildren();
}
