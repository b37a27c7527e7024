import type { PageGlobals, ProjectNews } from '../project.ts';
import { followServer, type Report } from './server-events.ts';

/** Calls the listener with how the project stands, and then with each change. */
export function followProject(listener: (news: ProjectNews) => void): void {
  const { projectNews, projectEventsUrl } = globalThis as unknown as PageGlobals;
  const hear = newsFilter(listener);
  hear(projectNews);
  if (projectEventsUrl !== undefined) followServer(projectEventsUrl, hear);
}

/** The same report may come many times. Only this page knows whether it is news here. */
export function newsFilter(listener: (news: ProjectNews) => void): (report: Report) => void {
  let last: string | undefined;
  let running: string | undefined;
  return (report) => {
    const text = JSON.stringify(report);
    if (text === last) return;
    const isRunning = text === running;
    last = text;
    if (report.kind === 'ready') running = text;
    else if (report.kind === 'broken') running = undefined;
    listener(isRunning ? { kind: 'unchanged' } : report);
  };
}
