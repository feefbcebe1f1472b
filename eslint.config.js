import js from '@eslint/js';

// tsc finds undefined names, and knows the browser's and Node's.
export default [{ ignores: ['**/target', '**/pkg'] }, js.configs.recommended, { rules: { 'no-undef': 'off' } }];
