// run.js: the charts and tables of one run, from the data of log_view.c.
/* global BYTE_UNITS, TIME_UNITS, sayNumber, sayBytes, saySeconds, sayPercent, sayCount, element, card, tiles,
   shareCell, table, colour, seriesColour, axis, amountAxis, logTimeAxis, shareAxis, line, area, dots, plot */
/* exported showRun */

const PAUSE_KINDS = [
    ['young', 'Young', 0], ['mixed', 'Mixed', 2], ['marking', 'Remark and cleanup', 4], ['full', 'Full', 3],
];

const toPoints = pairs => pairs.map(([x, y]) => ({x, y}));

function runTiles(run) {
    const perSpan = amount => run.span ? amount / run.span : null;
    return tiles([
        ['Time paused', run.span ? sayPercent(perSpan(run.all.total)) : saySeconds(run.all.total),
            run.span ? `${saySeconds(run.all.total)} of ${saySeconds(run.span)}` : 'in all'],
        ['Pauses', sayCount(run.all.count), `${sayCount(run.fullCount)} full`],
        ['99th percentile', saySeconds(run.all.p99), `median ${saySeconds(run.all.median)}`],
        ['Longest pause', saySeconds(run.all.longest), run.longestKind],
        ['Peak heap', sayBytes(run.peakUsed), run.maxHeap ? `of ${sayBytes(run.maxHeap)} allowed` : 'in use'],
        ['Allocated', sayBytes(run.allocated), run.span ? `${sayBytes(perSpan(run.allocated))} a second` : 'in all'],
    ]);
}

function timeAxis(run) {
    const settings = {min: run.start < run.end / 4 ? 0 : run.start, max: run.end, tickCount: 12};
    return run.hasTimes
        ? amountAxis('', TIME_UNITS, run.end, seconds => `At ${sayNumber(seconds, 7)} s`, settings)
        : amountAxis('Pause', [{name: '', size: 1}], Math.max(run.end, 12), number => `Pause ${number}`, settings);
}

// The two charts over time line up if their other axes are equally wide.
const ALIGNED = {afterFit: scale => Object.assign(scale, {width: 64})};

function showHeap(parent, run) {
    const section = card(parent, {
        title: 'Heap over time',
        caption: run.isThinned
            ? 'The highest and the lowest use in each slice of time.'
            : 'Use climbs as the program allocates, and drops at each collection.',
    });
    const column = index => run.heap.filter(row => row[index] !== null).map(row => ({x: row[0], y: row[index]}));
    const tint = seriesColour(0);
    const wash = {backgroundColor: `${tint}22`, borderWidth: 1.25, order: 1};
    const teeth = run.heap.flatMap(([x, before, after]) => [{x, y: before}, {x, y: after}]);
    const sawtooth = run.hasBeginning ? [{x: run.start, y: 0}, ...teeth] : teeth;
    const used = run.heap.length <= 150
        ? [line('In use', sawtooth, tint, {...wash, fill: 'origin'})]
        : [line('Before a collection', column(1), `${tint}77`, {...wash, fill: '+1'}),
            line('After', column(2), tint, {borderWidth: 1.25, order: 1})];
    const datasets = [
        ...used,
        line('Old generation', column(4), seriesColour(1), {stepped: true, borderWidth: 1.75}),
        line('Committed', column(3), colour('muted'), {borderDash: [5, 4], borderWidth: 1.25, stepped: true}),
    ].filter(dataset => dataset.data.length);
    const greatest = Math.max(...run.heap.map(row => row[3]));
    plot(section, {datasets, scales: {x: timeAxis(run), y: amountAxis('', BYTE_UNITS, greatest, sayBytes, ALIGNED)}});
}

function showPauses(parent, run) {
    const section = card(parent, {
        title: 'Pauses',
        caption: run.isThinned
            ? 'The longest of each kind in each slice of time. The table counts every pause.'
            : 'Each dot is a moment when all the program’s threads stood still.',
    });
    const datasets = PAUSE_KINDS.filter(([kind]) => run.pauses[kind].length).map(([kind, name, tint]) => dots(
        name, toPoints(run.pauses[kind]), seriesColour(tint),
        {pointRadius: run.pauses[kind].length > 200 ? 1.75 : 3.5, order: kind === 'young' ? 1 : 0}));
    const y = amountAxis('', TIME_UNITS, run.all.longest, saySeconds, ALIGNED);
    plot(section, {datasets, scales: {x: timeAxis(run), y}});

    const time = (heading, key) => ({heading, className: 'number', value: row => row[key], show: saySeconds});
    section.append(table([
        {heading: 'Kind and cause', value: row => row.name},
        {heading: 'Count', className: 'number', value: row => row.count, show: sayCount},
        time('Median', 'median'),
        time('99th percentile', 'p99'),
        time('Longest', 'longest'),
        {...time('In all', 'total'), show: total => shareCell(saySeconds(total), total / run.all.total)},
    ], run.causes, 5));
}

function showPercentiles(parent, run) {
    const section = card(parent, {
        title: 'Pause percentiles', isHalf: true,
        caption: 'The time within which this share of the pauses ended.',
    });
    const sayShare = oneIn => `${sayNumber(100 - 100 / oneIn, Math.ceil(Math.log10(oneIn)) + 2)}%`;
    const last = run.percentiles[run.percentiles.length - 1][0];
    const marks = [1, ...last <= 1e4 ? [2] : [], 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8];
    const x = axis('Percentile', sayShare, {
        type: 'logarithmic', min: 1, max: last, ticks: {callback: sayShare},
        afterBuildTicks: scale => {
            scale.ticks = marks.filter(value => value <= last * 1.001).map(value => ({value}));
        },
    });
    plot(section, {
        datasets: [area('Pause', toPoints(run.percentiles), seriesColour(0))],
        scales: {x, y: amountAxis('', TIME_UNITS, run.all.longest, saySeconds)},
    });
}

function showUtilisation(parent, run) {
    const points = toPoints(run.utilisation);
    const section = card(parent, {
        title: 'Minimum mutator utilisation', isHalf: true,
        caption: points.length
            ? 'The share of the time that the program got in the worst window of each length.'
            : 'This needs times in the log: add the decorator “uptime”.',
    });
    if (points.length) {
        plot(section, {
            datasets: [area('Running', points, seriesColour(2))],
            scales: {x: logTimeAxis('Window', points[0].x, points[points.length - 1].x), y: shareAxis('')},
        });
    }
}

function showAges(parent, run) {
    const section = card(parent, {
        title: 'Survival by age',
        caption: run.ages.length
            ? 'What a young collection keeps, on average, by the number of collections that it has survived. ' +
              'From the age where nearly all survives again, copying it once more gains nothing.'
            : 'The log has no ages. -Xlog:gc+age=trace adds them, unless all survivors are promoted at once, ' +
              'or the collector is HotSpot’s Parallel.',
    });
    if (!run.ages.length) {
        return;
    }
    const points = key => run.ages.map(row => ({x: String(row.age), y: row[key], title: `Age ${row.age}`}));
    const greatest = Math.max(...run.ages.map(row => row.bytes));
    const labels = Array.from({length: Math.max(run.ages.length, 6)}, (_, i) => String(i + 1));
    const fates = line('Survives again', points('survival'), seriesColour(1), {yAxisID: 'share', pointRadius: 4});
    const hasFates = run.ages.some(row => row.survival !== null);
    plot(section, {
        height: 240,
        datasets: [
            {type: 'bar', label: 'Bytes of this age', data: points('bytes'), backgroundColor: seriesColour(0),
                borderColor: seriesColour(0), borderRadius: 3, maxBarThickness: 56, order: 1},
            ...hasFates ? [fates] : [],
        ],
        scales: {
            x: axis('Age', String, {type: 'category', labels, grid: {display: false}}),
            y: amountAxis('', BYTE_UNITS, greatest, sayBytes, ALIGNED),
            share: {...shareAxis(''), display: hasFates, position: 'right', grid: {display: false, drawBorder: false}},
        },
    });
}

function bytesColumn(heading, key, {rows}) {
    const greatest = Math.max(...rows.map(row => row[key]));
    const show = bytes => shareCell(sayBytes(bytes), bytes / greatest);
    return {heading, className: 'number', value: row => row[key], show};
}

function sayRowCount({rows, count}) {
    return rows.length < count ? ` These are the ${rows.length} greatest of ${sayCount(count)}.` : '';
}

function showSites(parent, {sites}) {
    const title = 'Allocation sites';
    if (!sites.count) {
        const advice = 'Run Tenure with -XX:+ProfileAllocationSites and -Xlog:gc* to see the code behind the garbage.';
        card(parent, {title, caption: advice});
        return;
    }
    const showSite = (place, row) => element('div', '', place, element('div', 'aside', row.className));
    const caption = 'The code that allocates, what of it survives a collection, and what reaches the old generation.' +
        sayRowCount(sites);
    card(parent, {title, caption}, table([
        {heading: 'Site and class', className: 'code', value: row => row.place, show: showSite},
        bytesColumn('Allocated', 'allocated', sites),
        bytesColumn('Survived', 'survived', sites),
        bytesColumn('Promoted', 'promoted', sites),
    ], sites.rows, sites.rows.some(row => row.promoted) ? 3 : 1));
}

function showDeadSlots(parent, {deadSlots}) {
    const caption = 'Memory that only variables which are never read again pointed to. Tenure frees it; ' +
        `a VM without liveness maps keeps it.${sayRowCount(deadSlots)}`;
    card(parent, {title: 'Dead variables', caption}, table([
        {heading: 'Method', className: 'code', value: row => row.place},
        {heading: 'Variable', className: 'code', value: row => row.variable},
        bytesColumn('Bytes', 'bytes', deadSlots),
    ], deadSlots.rows, 2));
}

function showRun(parent, run) {
    if (run.all.count) {
        parent.append(runTiles(run));
        [showHeap, showPauses, showPercentiles, showUtilisation, showAges].forEach(show => show(parent, run));
    }
    showSites(parent, run);
    if (run.deadSlots.count) {
        showDeadSlots(parent, run);
    }
}
