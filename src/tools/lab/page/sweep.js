// sweep.js: the comparison of a sweep's settings, from the data of sweep_report.c.
/* global MEGABYTE, BYTE_UNITS, TIME_UNITS, sayBytes, saySeconds, sayPercent, element, card, table, colour,
   seriesColour, axis, amountAxis, line, dots, plot, removeCharts, showRun */
/* exported showSweep */

const IN_SECONDS = {scale: 1, units: TIME_UNITS, say: saySeconds};
const IN_MILLISECONDS = {...IN_SECONDS, scale: 0.001};
const IN_MEGABYTES = {scale: MEGABYTE, units: BYTE_UNITS, say: sayBytes};
const MEASURES = [
    {...IN_SECONDS, key: 'wall_seconds', name: 'Time', caption: 'From start to exit'},
    {...IN_MILLISECONDS, key: 'pause_total_ms', name: 'Time paused', caption: 'All pauses together'},
    {...IN_MILLISECONDS, key: 'pause_max_ms', name: 'Longest pause', caption: 'The worst pause of a run'},
    {...IN_SECONDS, key: 'cpu_seconds', name: 'Processor time', caption: 'Of all threads'},
    {...IN_MEGABYTES, key: 'peak_rss_mb', name: 'Peak memory', caption: 'Resident, for the whole process'},
];
const FAILURES = {crash: 'crashed', timeout: 'timed out', oom: 'out of memory'};
const MAX_NAMED_ROWS = 60;

function meanOf(setting, measure) {
    const {mean} = setting.measures[measure.key];
    return mean === null ? null : mean * measure.scale;
}

function sayMargin(setting, measure) {
    const {mean, margin} = setting.measures[measure.key];
    return margin === null || !mean ? '' : `± ${sayPercent(margin / mean)}`;
}

function sayFailures(setting) {
    return Object.keys(FAILURES).filter(status => setting.statuses[status])
        .map(status => `${setting.statuses[status]} ${FAILURES[status]}`).join(', ');
}

// What a chart's point needs besides its place.
function estimate(setting, measure) {
    const mean = meanOf(setting, measure);
    const {margin} = setting.measures[measure.key];
    const reach = margin * measure.scale;
    const interval = margin === null ? {} : {low: Math.max(mean - reach, 0), high: mean + reach};
    return {...interval, title: setting.label, note: `${measure.say(mean)} ${sayMargin(setting, measure)}`};
}

// One wide interval must not flatten the chart, so whiskers may run off its end.
function measureAxis(settings, measure) {
    const greatestMean = Math.max(...settings.map(setting => meanOf(setting, measure)));
    const highest = Math.max(...settings.map(setting => estimate(setting, measure).high || 0));
    const suggestedMax = Math.max(Math.min(highest, 1.6 * greatestMean), 1.05 * greatestMean);
    return amountAxis('', measure.units, suggestedMax, measure.say, {suggestedMax});
}

function crosses(settings, place, tint) {
    const points = settings.filter(sayFailures)
        .map(setting => ({...place(setting), title: setting.label, note: sayFailures(setting)}));
    const style = {pointStyle: 'crossRot', pointRadius: 6, pointHoverRadius: 8, borderWidth: 2.5, isQuiet: true};
    return dots('Failed', points, tint, style);
}

// The settings that differ only in their heap, by the name of what they share.
function groupByAllButHeap({plan, heapAxis, settings}) {
    const groups = new Map();
    for (const setting of settings) {
        const others = plan.axes.map(({name}, i) => `${name}=${setting.values[i]}`).filter((_, i) => i !== heapAxis);
        const name = [...plan.jvms.length > 1 ? [setting.jvm] : [], ...others].join(' ');
        groups.set(name, [...groups.get(name) || [], setting].sort((a, b) => a.heap - b.heap));
    }
    return [...groups];
}

function plotAgainstHeap(section, sweep, measure, height) {
    const heaps = [...new Set(sweep.settings.map(setting => setting.heap))].sort((a, b) => a - b);
    const range = Math.max(heaps[heaps.length - 1] / heaps[0], 1.1);
    const groups = groupByAllButHeap(sweep);
    const datasets = groups.flatMap(([name, settings], index) => {
        const nudge = range ** ((index - (groups.length - 1) / 2) * Math.min(0.014, 0.08 / groups.length));
        const points = settings.map(
            setting => ({x: setting.heap * nudge, y: meanOf(setting, measure), ...estimate(setting, measure)}));
        const style = {pointRadius: 3.5, ...index < 8 ? {} : {borderDash: [6, 4]}};
        return [
            line(name, points, seriesColour(index), style),
            crosses(settings, setting => ({x: setting.heap * nudge, y: 0}), seriesColour(index)),
        ];
    });
    const typed = bytes => sweep.settings.find(setting => setting.heap === bytes).values[sweep.heapAxis];
    const sayHeap = bytes => /x$/i.test(typed(bytes)) ? [sayBytes(bytes), typed(bytes)] : sayBytes(bytes);
    const x = axis('Heap size (-Xmx)', sayBytes, {
        type: 'logarithmic', min: heaps[0] / range ** 0.07, max: heaps[heaps.length - 1] * range ** 0.07,
        ticks: {callback: sayHeap},
        afterBuildTicks: scale => {
            scale.ticks = heaps.map(value => ({value}));
        },
    });
    plot(section, {datasets, height, scales: {x, y: measureAxis(sweep.settings, measure)}});
}

function plotBySetting(section, {plan, settings}, measure) {
    const datasets = plan.jvms.flatMap(({name}, index) => {
        const own = settings.filter(setting => setting.jvm === name);
        const points = own.map(
            setting => ({x: meanOf(setting, measure), y: setting.label, ...estimate(setting, measure)}));
        return [
            dots(name, points, seriesColour(index), {pointRadius: 4.5, isQuiet: true}),
            crosses(own, setting => ({x: 0, y: setting.label}), colour('bad')),
        ];
    });
    const labels = settings.map(setting => setting.label);
    const y = axis('', String, {type: 'category', labels, offset: true, ticks: {autoSkipPadding: 0}});
    const height = 60 + 28 * Math.min(settings.length, MAX_NAMED_ROWS);
    plot(section, {datasets, height, indexAxis: 'y', scales: {x: measureAxis(settings, measure), y}});
}

function showComparisons(parent, sweep) {
    const byHeap = sweep.settings.every(setting => setting.heap !== null);
    const hasRoom = byHeap || sweep.settings.every(setting => setting.label.length <= 32);
    const key = ': the mean, with its 95% confidence interval.' +
        (sweep.failures.length ? ' A cross marks failed runs.' : '');
    const measured = MEASURES.filter(measure => sweep.settings.some(setting => meanOf(setting, measure) !== null));
    measured.forEach((measure, index) => {
        const section = card(parent, {
            title: byHeap ? `${measure.name} against heap size` : measure.name,
            caption: measure.caption + (index ? '.' : key),
            isHalf: index > 0 && hasRoom,
        });
        (byHeap ? plotAgainstHeap : plotBySetting)(section, sweep, measure, index ? 260 : 320);
    });
}

function measureColumn(settings, measure) {
    const sound = settings.filter(setting => !sayFailures(setting)).map(setting => meanOf(setting, measure));
    const best = Math.min(...sound.filter(mean => mean !== null));
    return {
        heading: measure.name,
        className: 'number estimate',
        value: setting => meanOf(setting, measure),
        show: (mean, setting) => element('span', '',
            element('span', mean === best && settings.length > 1 ? 'best' : '', measure.say(mean)),
            element('span', 'margin', sayMargin(setting, measure))),
    };
}

function axisColumns({plan, heapAxis}) {
    const columns = plan.axes.map(({name}, i) => ({
        heading: name,
        value: setting => i === heapAxis ? setting.heap : setting.values[i],
        show: (_, setting) => setting.values[i],
    }));
    const jvm = {heading: 'JVM', className: 'value', value: setting => setting.jvm};
    return plan.jvms.length > 1 || !columns.length ? [jvm, ...columns] : columns;
}

function showSettings(parent, sweep) {
    const {settings} = sweep;
    const showRuns = (count, setting) =>
        element('span', '', count ? `${count} ok ` : '', element('span', 'failed', sayFailures(setting)));
    const caption = 'Means of the runs that succeeded, with 95% confidence intervals. The least is in green.';
    card(parent, {title: 'Settings', caption}, table([
        ...axisColumns(sweep),
        {heading: 'Runs', className: 'value', value: setting => setting.statuses.ok, show: showRuns},
        ...MEASURES.map(measure => measureColumn(settings, measure)),
    ], settings));
}

// Runs of one setting that failed in the same way share a row.
function showFailures(parent, failures) {
    const rows = new Map();
    for (const {run, ...rest} of failures) {
        const key = JSON.stringify(rest);
        rows.set(key, {...rest, runs: [...rows.has(key) ? rows.get(key).runs : [], run]});
    }
    const caption = 'These are in no mean. What each printed is in the folder “runs”, under its number.';
    card(parent, {title: 'Failed runs', caption}, table([
        {heading: 'Runs', value: row => row.runs.join(', ')},
        {heading: 'Setting', value: row => row.setting},
        {heading: 'Status', className: 'failed', value: row => row.status},
        {heading: 'Reason', className: 'code', value: row => row.detail},
    ], [...rows.values()]));
}

// Begins with the fastest setting.
function showTypicalRuns(parent, settings) {
    const chooser = element('select', '', ...settings.map(setting => element('option', '', setting.label)));
    chooser.setAttribute('aria-label', 'Setting');
    const about = element('div', 'summary');
    const caption = 'The run of this setting whose time is nearest the mean.';
    card(parent, {title: 'Inside one run', caption}, chooser, about);
    const group = parent.appendChild(element('div', 'group'));

    function show() {
        const {command, typical} = settings[chooser.selectedIndex];
        const sentences = typical.summary.map(sentence => element('li', '', sentence));
        about.replaceChildren(
            element('p', 'subject', `Run ${typical.number}: ${command}`), element('ul', '', ...sentences));
        removeCharts(group);
        showRun(group, typical.run);
    }

    const times = settings.map(setting => meanOf(setting, MEASURES[0]));
    chooser.selectedIndex = times.indexOf(Math.min(...times));
    chooser.addEventListener('change', show);
    show();
}

function showSweep(parent, sweep) {
    showComparisons(parent, sweep);
    showSettings(parent, sweep);
    if (sweep.failures.length) {
        showFailures(parent, sweep.failures);
    }
    const withLogs = sweep.settings.filter(setting => setting.typical);
    if (withLogs.length) {
        showTypicalRuns(parent, withLogs);
    }
}
