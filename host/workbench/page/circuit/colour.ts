/** A name, `#rrggbb`, `rgb()` or `hsl()`: nothing that could fetch a file or read the page's own variables. */
const COLOUR = /^(#[\da-f]{3,8}|[a-z]+|(rgb|hsl)a?\([\d\s.,%/]+\))$/i;
const KEYWORD = /^(inherit|initial|unset|revert|currentcolor)$/i;

/** A diagram's colour, if it is one. */
export function safeColour(text: string | undefined, byDefault: string): string {
  return text && COLOUR.test(text) && !KEYWORD.test(text) && CSS.supports('color', text) ? text : byDefault;
}
