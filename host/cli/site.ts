export { gameSite as buildSite } from '../site/pages.ts';
