// text.js: figures as people read them. Sizes are in bytes and times in seconds; null is a figure that is missing.
/* exported MEGABYTE, BYTE_UNITS, TIME_UNITS, unitFor, sayNumber, sayBytes, saySeconds, sayPercent, sayCount */

const MEGABYTE = 2 ** 20;

// Each unit serves from the value `from` upwards.
const BYTE_UNITS = ['bytes', 'KB', 'MB', 'GB', 'TB', 'PB'].map(
    (name, i) => ({name, size: 1024 ** i, from: 999.5 * 1024 ** (i - 1)}));
const TIME_UNITS = [
    {name: 'ms', size: 0.001, from: 0},
    {name: 's', size: 1, from: 0.9995},
    {name: 'min', size: 60, from: 300},
    {name: 'h', size: 3600, from: 3 * 3600},
];

function unitFor(units, value) {
    return units.filter(unit => unit.from <= value).pop() || units[0];
}

function sayNumber(value, digits = 3) {
    return value.toLocaleString('en', {maximumSignificantDigits: digits});
}

function sayIn(units, value) {
    if (value === null) {
        return '–';
    }
    const unit = unitFor(units, value);
    return value === 0 ? '0' : `${sayNumber(value / unit.size)} ${unit.name}`;
}

function sayBytes(bytes) {
    return sayIn(BYTE_UNITS, bytes);
}

function saySeconds(seconds) {
    return sayIn(TIME_UNITS, seconds);
}

function sayPercent(fraction) {
    const percent = fraction * 100;
    return fraction === null ? '–' : `${percent.toFixed(percent >= 10 || percent === 0 ? 0 : percent >= 1 ? 1 : 2)}%`;
}

function sayCount(count) {
    return count === null ? '–' : count.toLocaleString('en', {maximumFractionDigits: 1});
}
