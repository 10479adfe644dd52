// Starts the Chromium that is installed: the one in CHROMIUM, or else the one on PATH.

import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const VIEWPORT = { width: 1440, height: 900 };

export function launch() {
  const onPath = () => execFileSync('sh', ['-c', 'command -v chromium']).toString().trim();
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? onPath(),
    args: ['--disable-gpu', '--disable-quic'],
  });
}
