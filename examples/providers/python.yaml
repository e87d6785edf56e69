# Copy this to ~/.config/cao/providers/, then: cao launch '6 * 7' --provider python --headless
label: Python
command: python3 -i -q
env: { PYTHON_BASIC_REPL: 1 }
flags: { prompt: [] }
lineByLine: true
interruptKeys: [C-c]
screen:
  box: { prompt: '^(>>>|\.\.\.)( |$)' }
  entry: '^(>>>|\.\.\.)( |$)'
  echo: '^(>>>|\.\.\.) '
  rules:
    - { id: running, status: processing, box: false }
    - { id: stopped, status: idle, reason: interrupted, box: true, when: { last: "KeyboardInterrupt$" } }
    - { id: done, status: completed, box: true, when: { last: "." } }
    - { id: prompt, status: idle, box: true }
