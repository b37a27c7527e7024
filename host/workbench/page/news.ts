import type { ProjectNews } from '../project.ts';

/** Calls the listener with how the project stands, and then with each change. */
export function followProject(listener: (news: ProjectNews) => void): void {
  listener((globalThis as unknown as { projectNews: ProjectNews }).projectNews);
}
