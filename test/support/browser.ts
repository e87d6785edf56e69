import { findProgram } from '../../src/system/files.ts';

export const CHROMIUM = findProgram('chromium') ?? findProgram('chromium-browser');
export const NO_BROWSER = 'Chromium is not on the PATH. Install it with `apt install chromium`.';

export async function openBrowser() {
  const { chromium } = await import('playwright-core');
  return chromium.launch({ executablePath: CHROMIUM, args: ['--disable-gpu', '--disable-quic'] });
}
