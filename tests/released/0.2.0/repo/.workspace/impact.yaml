owner: Product team
review: 2099-01-01
affected: [Users, People named in notes]
benefits: [Users find a note quickly.]
harms:
  - statement: A stranger reads a private note.
    affects: [Users, People named in notes]
    risks: [note-leaks]
redress: Write to privacy@example.com.
