concepts:
  - {id: text, term: text, definition: run of words}
  - {id: note, term: note, definition: text that a user saves, broader: [text], also: [entry], deprecated: [jotting]}
