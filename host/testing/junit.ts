import { printable } from '../text.ts';

export interface CaseReport {
  name: string;
  seconds: number;
  /** Undefined for a test that passed. */
  failure: string | undefined;
  output: string;
}

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** XML cannot hold most control characters even as entities, so they become visible escapes. */
function xml(text: string): string {
  return text
    .split(/\r?\n/)
    .map(printable)
    .join('\n')
    .replace(/[&<>"]/g, (character) => ENTITIES[character])
    .replace(/[\p{Surrogate}\ufffe\uffff]/gu, '\ufffd');
}

function testCase(suite: string, { name, seconds, failure, output }: CaseReport): string[] {
  const summary = xml(failure?.split('\nBoard time:')[0].replaceAll('\n', ': ') ?? '');
  return [
    `    <testcase classname="${xml(suite)}" name="${xml(name)}" time="${seconds.toFixed(3)}">`,
    ...(failure === undefined ? [] : [`      <failure message="${summary}">${xml(failure)}</failure>`]),
    `      <system-out>${xml(output)}</system-out>`,
    '    </testcase>',
  ];
}

export function junitReport(suite: string, cases: CaseReport[]): string {
  const failures = cases.filter(({ failure }) => failure !== undefined).length;
  const seconds = cases.reduce((sum, each) => sum + each.seconds, 0);
  const totals = `tests="${cases.length}" failures="${failures}" errors="0" time="${seconds.toFixed(3)}"`;
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${totals}>`,
    `  <testsuite name="${xml(suite)}" ${totals}>`,
    ...cases.flatMap((each) => testCase(suite, each)),
    '  </testsuite>',
    '</testsuites>',
    '',
  ].join('\n');
}
