/** Agents' own folders in which the Python CAO looks for profiles, by its `agents.dirs` key, with their source word. */
export const AGENT_PROFILE_FOLDERS = [{ key: 'kiro_cli', path: '~/.kiro/agents', source: 'kiro' }];

/** The front-matter keys that belong to one provider each, here or in the Python CAO. */
export const PROVIDER_FIELDS = [
  'tools',
  'toolAliases',
  'toolsSettings',
  'hooks',
  'resources',
  'useLegacyMcpJson',
  'engine',
  'permissionMode',
  'native_agent',
  'claudeConfig',
  'codexProfile',
  'codexConfig',
  'hermesProfile',
  'grokNativeWorkflows',
];
