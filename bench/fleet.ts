import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { findProgram } from '../src/system/files.ts';
import { CHROMIUM, NO_BROWSER, openBrowser } from '../test/support/browser.ts';
import { eventually } from '../test/support/eventually.ts';
import { Sandbox } from '../test/support/sandbox.ts';
import { followEvents, startServer } from '../test/support/server.ts';
import { launchDemos, median, ms, printTable, processorMs, runSync, timed } from './measure.ts';

const TERMINALS = Number(process.env.CAO_BENCH_TERMINALS ?? 100);
const CHANGES = 10;
const SAMPLE_MS = 5000;

/** Opens and answers a question, as a person at the pane would, and times each until `shown` has seen it. */
async function follow(box, pane, pids, shown) {
  const hasProc = existsSync('/proc/self/stat');
  const before = hasProc && processorMs(pids);
  const quietMs = await timed(() => sleep(SAMPLE_MS));
  const share = hasProc ? `${(((processorMs(pids) - before) * 100) / quietMs).toFixed(1)}%` : 'needs /proc';
  const delays = [];
  for (let change = 0; change < CHANGES; change++) {
    const isAsking = change % 2 === 0;
    await sleep(Math.random() * 300);
    delays.push(
      await timed(() =>
        box.tmux('send-keys', '-t', pane, ...(isAsking ? ['ask'] : []), 'Enter').then(() => shown(isAsking)),
      ),
    );
  }
  return [ms(median(delays)), ms(Math.max(...delays)), share];
}

async function inWatch(box, pane, tmuxPid) {
  const desk = (...args) => box.tmux('-L', 'desk', ...args);
  const pid = await desk('new-session', '-d', '-x', '120', '-y', '40', '-P', '-F', '#{pane_pid}', 'exec cao watch');
  const shows = (test) => eventually(async () => test(await desk('capture-pane', '-p')), 'the dashboard');
  await shows((screen) => screen.includes(`${TERMINALS} in all`));
  const row = await follow(box, pane, [pid, tmuxPid], (isAsking) =>
    shows((screen) => screen.includes('1 waiting') === isAsking),
  );
  await desk('send-keys', 'q');
  return row;
}

async function onPage(box, pane, tmuxPid, server) {
  const browser = await openBrowser();
  try {
    const page = await browser.newPage();
    await page.goto(server.url);
    await page
      .locator('nav a')
      .nth(TERMINALS - 1)
      .waitFor();
    const isShown = (isAsking) => (document.querySelector('nav .waiting_user_answer') !== null) === isAsking;
    return await follow(box, pane, [server.pid, tmuxPid], (isAsking) => page.waitForFunction(isShown, isAsking));
  } finally {
    await browser.close();
  }
}

async function callsWith(count, server, log) {
  const clients = Array.from({ length: count }, () => followEvents(server.url));
  await eventually(() => clients.every(({ events }) => events.length > 0), 'the snapshots');
  await sleep(1500);
  writeFileSync(log, '');
  await sleep(SAMPLE_MS);
  const calls = readFileSync(log, 'utf8').length;
  for (const client of clients) client.close();
  return [count, (calls / (SAMPLE_MS / 1000)).toFixed(1)];
}

export async function benchFleet() {
  const box = new Sandbox();
  try {
    await launchDemos(box, TERMINALS);
    const { pane } = (await box.json('status')).at(-1);
    const tmuxPid = runSync(box, `${box.bin}/tmux`, ['display-message', '-p', '#{pid}']).trim();
    const rows = [['watch', ...(await inWatch(box, pane, tmuxPid))]];
    const server = await startServer(box);
    if (CHROMIUM) rows.push(['the page', ...(await onPage(box, pane, tmuxPid, server))]);
    else console.log(`The page is left out. ${NO_BROWSER}\n`);
    printTable([`${TERMINALS} terminals`, 'A change shows, median', 'Slowest', 'Of a core at rest, with tmux'], rows);

    const log = box.write('../calls', '');
    rmSync(`${box.bin}/tmux`);
    box.write('../bin/tmux', `#!/bin/sh\necho >>${log}\nexec ${findProgram('tmux')} "$@"\n`, 0o755);
    printTable(['Clients', 'tmux calls a second'], [await callsWith(1, server, log), await callsWith(10, server, log)]);
  } finally {
    await box.dispose();
  }
}
