risks:
  - id: note-leaks
    statement: A search shows a note to someone who does not own it.
    owner: Security team
    treatment: mitigated
    controls: [{tests: ["*::test_private*"]}]
  - id: agent-sees-notes
    statement: The agent that writes for us reads a customer's notes, or sends our files to an outside model.
    owner: Security team
    treatment: mitigated
    capabilities: [fs.read, model.infer, network.connect, credentials.use]
    controls: [{policy-rule: no-customer-notes}, {policy-rule: local-model}]
  - id: agent-changes-code
    statement: The agent changes more than it should.
    owner: Docs team
    treatment: mitigated
    capabilities: [fs.write]
    controls: [{policy-rule: write}]
  - id: note-not-found
    statement: A user cannot find a note, and thinks that it is lost.
    owner: Product team
    likelihood: possible
    severity: minor
    treatment: accepted
    reason: The full list of notes is always one step away.
    review: 2099-01-01
