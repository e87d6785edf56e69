import { request } from 'node:http';
import { join } from 'node:path';
import WebSocket from 'ws';
import { eventually } from './eventually.ts';

/** A `cao serve` in this sandbox, on a free loopback port. It ends with the sandbox. */
export async function startServer(box, { env, command = [join(box.bin, 'cao'), 'serve'], port = 0 } = {}) {
  const child = box.run(command[0], [...command.slice(1), '--port', String(port)], { env });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => (printed += chunk));
  const url = await eventually(
    () => printed.match(/Serving on (\S+)\n/)?.[1],
    () => `the server: ${printed}`,
  );

  /** Never throws on a status. A body that is not text or bytes is sent as JSON. */
  const call = (method, path, body, options = {}) =>
    new Promise((resolve, reject) => {
      const sent = request(url + path, { method, agent: false, ...options }, async (response) => {
        const text = Buffer.concat(await response.toArray()).toString();
        const { statusCode: status, headers } = response;
        resolve({ status, headers, body: headers['content-type']?.includes('json') ? JSON.parse(text) : text });
      });
      sent.on('error', reject).end(typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);
    });
  const ok = async (...args) => {
    const { status, body } = await call(...args);
    if (status < 300) return body;
    throw new Error(`${args[0]} ${args[1]} gave ${status}: ${JSON.stringify(body)}\n${await box.screens()}`);
  };
  return {
    url,
    port: Number(new URL(url).port),
    pid: child.pid,
    call,
    ok,
    log: () => printed,
    launch: (more) => ok('POST', '/sessions', { agent_profile: 'developer', provider: 'demo', ...more }),
    reaches: (id, status) =>
      eventually(async () => {
        const terminal = await ok('GET', `/terminals/${id}`);
        return terminal.status === status && terminal;
      }, `${id} to be ${status}`),
    async kill() {
      child.kill('SIGKILL');
      await child;
    },
  };
}

/** `shows` waits for text in a frame, and `closed` resolves to the close code. */
export function openSocket(url, options) {
  const socket = new WebSocket(url.replace('http', 'ws'), options);
  let frame = '';
  socket.on('message', (data) => (frame = String(data))).on('error', (error) => (frame = error.message));
  return {
    send: (message) => socket.send(JSON.stringify(message)),
    shows: (text) =>
      eventually(
        () => frame.includes(text),
        () => `"${text}" in ${JSON.stringify(frame)}`,
      ),
    closed: new Promise((resolve) => socket.on('close', resolve)),
    close: () => socket.close(),
  };
}

/** Collects server-sent events as `{name, data}`. */
export function followEvents(url) {
  const events = [];
  let rest = '';
  const sent = request(`${url}/events`, { agent: false }, (response) =>
    response
      .setEncoding('utf8')
      .on('error', () => undefined)
      .on('data', (chunk) => {
        const blocks = (rest + chunk).split('\n\n');
        rest = blocks.pop();
        for (const [, name, data] of blocks.map((block) => block.match(/^event: (\w+)\ndata: (.*)/s) ?? []))
          if (name) events.push({ name, data: JSON.parse(data) });
      }),
  );
  sent.on('error', () => undefined).end();
  return { events, close: () => sent.destroy() };
}
