// The rules for the scripts of tenure-lab's page.
const js = require('@eslint/js');
const stylistic = require('@stylistic/eslint-plugin');
const globals = require('globals');

module.exports = [js.configs.recommended, {
    languageOptions: {sourceType: 'script', globals: globals.browser},
    plugins: {'@stylistic': stylistic.default ?? stylistic},
    rules: {
        '@stylistic/indent': ['error', 4],
        '@stylistic/max-len': ['error', 120],
        '@stylistic/quotes': ['error', 'single'],
        '@stylistic/semi': 'error',
        'curly': 'error',
        'eqeqeq': 'error',
        'no-eval': 'error',
        'no-restricted-properties': [
            'error', {property: 'innerHTML'}, {property: 'outerHTML'}, {property: 'insertAdjacentHTML'},
        ],
        'no-shadow': 'error',
        'no-var': 'error',
        'prefer-const': 'error',
    },
}];
