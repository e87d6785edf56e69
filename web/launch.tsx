import type { JSX } from 'preact';
import { call, useAction } from './api.ts';
import { AgentFields, Form } from './parts.tsx';

export function Launch({ sessions }: { sessions: string[] }): JSX.Element {
  const action = useAction();
  const submit = async (fields: Record<string, string>): Promise<void> => {
    const joined = sessions.find((name) => name === fields.session_name || name === `cao-${fields.session_name}`);
    const path = joined ? `sessions/${joined}/terminals` : 'sessions';
    const { id } = await call<{ id: string }>('POST', path, { ...fields, defer_init: true });
    location.hash = id;
  };
  return (
    <section class="sheet">
      <h2>Launch an agent</h2>
      <Form action={action} submit={submit} class="fields">
        <AgentFields />
        <label>
          Name
          <input name="name" placeholder="The profile's" autocomplete="off" />
        </label>
        <label>
          Session
          <input name="session_name" list="sessions" placeholder="A new one" autocomplete="off" />
          <datalist id="sessions">
            {sessions.map((name) => (
              <option key={name} value={name} />
            ))}
          </datalist>
        </label>
        <label>
          Folder
          <input name="working_directory" placeholder="The server's" />
        </label>
        <label>
          Consent
          <select name="consent">
            <option value="auto-approve">The profile's tools run unasked</option>
            <option value="ask">The agent asks before changes</option>
            <option value="yolo">All tools run unasked</option>
          </select>
        </label>
        <label class="wide">
          First message
          <textarea name="initial_message" rows={4} placeholder="None" />
        </label>
        <button type="submit" class="primary" disabled={action.busy}>
          {action.busy ? 'Starting…' : 'Start'}
        </button>
      </Form>
    </section>
  );
}
