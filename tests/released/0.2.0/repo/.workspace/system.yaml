name: Acme Notes
version: "2.4"
provider: Acme
purpose: Helps a person find their own notes.
not-for: [Medical records]
data: [The notes that each user writes.]
limits: [It matches whole words.]
oversight: [A person reads each complaint.]
models: [m]
hosts: [127.0.0.1]
tools: [read, write, bash]
confinement: landlock
model: {name: m, version: "1", languages: [en], weights: []}
annex-iv:
  1: [docs/guide.md]
