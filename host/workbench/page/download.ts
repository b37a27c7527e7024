/** Some browsers read the file only once the user has said where to put it. */
const KEEP_MS = 60_000;

/** Has the browser save the text as a file of that name. */
export function download(name: string, text: string): void {
  // With a type that it knows, a browser may change the name's extension.
  const url = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), KEEP_MS);
}
