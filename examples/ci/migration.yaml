# yaml-language-server: $schema=../../schemas/tasks.schema.json
defaults:
  worktree: true
  timeout: 30m
  matrix:
    pkg: [api, cli, web]

tasks:
  - name: migrate-{{pkg}}
    message: Convert packages/{{pkg}} from CommonJS to ES modules. Say what its users must change.
    check: '! grep -rn "require(" packages/{{pkg}}'

  - name: document-{{pkg}}
    needs: migrate-{{pkg}}
    message: |
      Add an entry to packages/{{pkg}}/CHANGELOG.md for this change:

      {{needs.migrate-{{pkg}}.reply}}
    check: test -s packages/{{pkg}}/CHANGELOG.md
