import { render } from 'preact';
import { Bench } from './bench.ts';
import { followProject } from './news.ts';
import { Page } from './shell/page.tsx';
import { Workbench } from './shell/workbench.ts';

const workbench = new Workbench(Bench.open);
const root = document.getElementById('app') as HTMLElement;
workbench.onChange = () => render(<Page workbench={workbench} />, root);
workbench.onChange();
followProject((news) => workbench.hear(news));
