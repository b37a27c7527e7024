/** Resolves on Ctrl-C, on `kill`, or when the terminal closes, so that a server can tidy up. */
export function untilInterrupted(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, () => resolve());
  });
}
