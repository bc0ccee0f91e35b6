id: acme-1
title: Acme release rules
edition: "1"
levels: [A, AA]
requirements:
  - {id: tests, level: A, statement: Every test passes., runs: [tests]}
  - {id: private, statement: Only its owner sees a note.}
  - {id: search, statement: The search is good enough., runs: [eval]}
  - {id: scan, statement: The scanner finds nothing., runs: [scan]}
  - {id: windows, statement: It builds on Windows., runs: [build@windows]}
  - {id: load, statement: It bears the load., runs: [load]}
  - {id: plain, statement: The guide uses short words., checks: [prose/complex-word]}
  - {id: guide, statement: The guide works., person: "Can a new user follow the guide?"}
  - {id: words, statement: The words are right., person: "Are the words right?"}
  - {id: colours, statement: The colours suit the brand., person: "Do the colours suit the brand?"}
  - {id: support, statement: Support is ready., person: "Is support ready?"}
  - {id: mobile, statement: It works on a phone., person: "Does it work on a phone?"}
  - {id: video, statement: Each video has captions.}
