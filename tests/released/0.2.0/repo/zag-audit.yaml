project: {name: Acme Notes, contact: access@example.com}
profile: default
standards: [acme-1]
exclude: [customers]
prose:
  paths: ["docs/**"]
  profile: plain
  language: en
  vale: .vale.ini
  limits: {sentence-words: 30}
  words: {ideate: think}
  allow: [leverage]
  abbreviations: [RTO]
  rules:
    - {id: brand, phrases: [acme memos], use: Acme Notes, fix: true, message: The product has a new name.}
    - {id: ticket, pattern: 'TICKET-\d+', message: Readers cannot open our tickets., level: error, scope: [paragraph], exceptions: [TICKET-0]}
rules: {prose/wordy-phrase: error}
overrides:
  - {paths: [docs/terms.md], prose: {limits: {sentence-words: 60}}, rules: {prose/wordy-phrase: "off"}}
vocabulary: [vocab/concepts.yaml]
metadata: {registry: vocab/metadata.yaml, interfaces: [api/note.json]}
themes:
  - path: web/theme.css
    level: AA
    pairs:
      - {text: --text, background: --page}
      - {text: --hint, background: --page}
      - {text: --edge, background: --page, kind: non-text}
accessibility:
  trees: [web/home.a11y.json]
  known-problems: [The list of notes needs a sideways scroll.]
agents: {logs: [agent-logs]}
scopes: {acme-1/support: [help.txt]}
levels: {acme-1: A}
signers:
  - {name: Release team, key: release.pub}
requirements:
  acme-1/tests: {signed-by: [Release team]}
  acme-1/guide: {signed: true}
  acme-1/private: {tests: ["*::test_private*"]}
  acme-1/video: {not-applicable: The product has no video.}
waivers:
  - {rule: prose/complex-word, paths: [docs/terms.md], owner: Legal team, reason: A contract sets the words., expires: 2099-01-01}
  - {requirement: acme-1/scan, owner: Security team, reason: The hash guards no secret., expires: 2099-01-01}
