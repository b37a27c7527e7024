/** Parses the formulas of semantics.ts. */

/** From the loosest binding to the tightest, as in C. */
const PRECEDENCE = [['|'], ['^'], ['&'], ['=='], ['<'], ['<<', '>>'], ['+', '-'], ['*']] as const;

export type Operator = (typeof PRECEDENCE)[number][number];

export type Term =
  number | string | { operator: Operator; left: Term; right: Term } | { call: string; args: Term[] };

export interface Statement {
  /** Undefined for a bare call. */
  assigns: string | undefined;
  value: Term;
}

const parsed = new Map<string, Statement[]>();

export function parseFormula(formula: string): Statement[] {
  let statements = parsed.get(formula);
  if (!statements) {
    statements = formula.split(';').filter(Boolean).map(parseStatement);
    parsed.set(formula, statements);
  }
  return statements;
}

function parseStatement(text: string): Statement {
  const tokens: string[] = text.match(/\w+|<<|>>|==|\S/g) ?? [];
  const take = (token: string): boolean => tokens[0] === token && tokens.shift() !== undefined;

  const operand = (): Term => {
    const token = tokens.shift() ?? '';
    if (token === '(') return termsInBrackets()[0];
    if (take('(')) return { call: token, args: termsInBrackets() };
    return /^\d/.test(token) ? Number(token) : token;
  };

  const termsInBrackets = (): Term[] => {
    const terms: Term[] = [];
    while (!take(')')) {
      if (tokens.length === 0) throw new SyntaxError(`A bracket is left open in "${text}"`);
      terms.push(term(0));
      take(',');
    }
    return terms;
  };

  const term = (level: number): Term => {
    if (level === PRECEDENCE.length) return operand();
    let left = term(level + 1);
    for (let operator = PRECEDENCE[level].find(take); operator; operator = PRECEDENCE[level].find(take)) {
      left = { operator, left, right: term(level + 1) };
    }
    return left;
  };

  const assigns = tokens[1] === '=' ? tokens.splice(0, 2)[0] : undefined;
  const value = term(0);
  if (tokens.length > 0) throw new SyntaxError(`Unexpected ${tokens[0]} in "${text}"`);
  return { assigns, value };
}
