fields:
  - {name: title, definition: The first line of a note., type: string, concept: note}
