# The fields in this project's own files and JSON. They apply to this repository only, never to a user's.
# A field that only YAML files hold has no type here: their reader takes any scalar as text.
fields:
  # Shared by many files
  - name: id
    definition: name that stays the same, and tells one item from the others of its kind
    type: string
  - name: name
    definition: what people call a thing, such as a run, a metric, a field or a control
    type: string
  - name: title
    definition: heading for people
    type: string
  - name: summary
    definition: account in a sentence or two
  - name: version
    definition: number of a file's format, or in system.yaml the release of the system or the model
    type: integer
  - name: format
    definition: name of the kind of file
    type: string
  - name: kind
    definition: which of a fixed set of sorts an item is
    type: string
  - name: type
    definition: sort of a ledger entry, or in the registry of fields the sort of value that a field holds
    type: string
  - name: path
    definition: place of a file from the root, with forward slashes, or in the config a pattern for it
    type: string
  - name: paths
    definition: files that a setting or a result is about, by name or by pattern
    type: array
  - name: line
    definition: place in a file, in lines from 1
    type: integer
  - name: column
    definition: place in a line, in code points from 1
    type: integer
  - name: end_line
    definition: line on which a finding ends
    type: integer
  - name: end_column
    definition: column just past the end of a finding
    type: integer
  - name: message
    definition: sentence that says what is wrong
    type: string
  - name: hint
    definition: sentence that says what to do about a fault
    type: string
  - name: reason
    definition: why a team accepts something, or why the tool left something out
    type: string
  - name: why
    definition: sentences that explain a result or a status
    type: array
  - name: note
    definition: remark by a person
    type: string
  - name: notes
    definition: remarks by the tool that change no result
    type: array
  - name: owner
    definition: person or team that answers for something
    type: string
  - name: expires
    definition: last day on which a waiver, an entry or an accessibility tree holds
    type: string
  - name: level
    definition: step on a scale, such as the weight of a rule, a level of conformance or the depth of a heading
    type: [integer, string]
  - name: status
    definition: state of something today, as evaluated from evidence or as a registry declares it
    type: string
    concept: status
  - name: result
    definition: what came of a rule, a run or an attestation at the time
    type: string
    concept: result
  - name: count
    definition: how many items there are
    type: integer
  - name: project
    definition: name of the audited product, or in the config the facts about it
    type: string
  - name: contact
    definition: address at which users can reach the team
    type: string
  - name: definition
    definition: phrase that says what a concept, a field or a metric means
    type: string
  - name: statement
    definition: sentence that states a requirement, a risk or a harm, or in a pack the status of all claims
    type: [object, string]
  - name: source
    definition: where a standard, a fact or a tree comes from
    type: string
  - name: tool
    definition: name and release of the program that wrote the file
    type: string

  # Findings and the baseline
  - name: passed
    definition: whether the gate is open, or under release the ids of the requirements that hold
    type: [array, boolean]
  - name: findings
    definition: faults that the rules found
    type: [array, object]
    concept: finding
  - name: accepted
    definition: findings that no longer close the gate
    type: array
    concept: accepted-finding
  - name: rule
    definition: id of a rule, or in the policy the list of its rules
    type: [array, string]
    concept: rule
  - name: severity
    definition: weight of a finding, or of the harm that a risk would do
    type: string
    concept: severity
  - name: cell
    definition: number of the notebook cell that holds a finding, from 1
    type: integer
  - name: fix
    definition: text to put in place of a fault, or in a team's own rule whether lint may do so
    type: string
  - name: fingerprint
    definition: digest that identifies a finding or a public key
    type: string
  - name: by
    definition: who made an entry, or what accepted a finding
    type: string
  - name: checks
    definition: rules that ran, or that serve a requirement
    type: array
    concept: rule
  - name: examined
    definition: how many subjects a rule evaluated
    type: integer
  - name: skipped
    definition: subjects that a rule left out, by reason
    type: array
  - name: obstacles
    definition: faults in the evidence that close the gate
    type: array
  - name: release
    definition: ids of the requirements that let a release through, by their reason
    type: object
  - name: recorded
    definition: file in the ledger that holds the results of this run
    type: string
    concept: recording
  - name: errors
    definition: faults that kept the tool from a part of its job
    type: array
  - name: notices
    definition: remarks on housekeeping, which never close the gate
    type: array
  - name: since
    definition: commit that the output compares with, or the first day of a period
    type: string
  - name: excluded
    definition: patterns for the files that no rule looked at
    type: array
  - name: not_read
    definition: prose files that the gate passed over, each with its reason
    type: array
  - name: cannot_establish
    definition: questions that no program can answer
    type: array
  - name: context
    definition: in the baseline a digest of the words around a finding, and in a pack the facts that every report carries
    type: [object, string]
  - name: readability
    definition: figures on the length of words and sentences in each file
    type: array
  - name: words
    definition: how many words a file has, or in the config more words to report
    type: integer
  - name: sentences
    definition: how many sentences a file has
    type: integer
  - name: flesch_reading_ease
    definition: figure by the Flesch formula, where higher is easier
    type: number
  - name: flesch_kincaid_grade
    definition: school year by the Flesch-Kincaid formula
    type: number
  - name: gunning_fog
    definition: years of schooling by Gunning's formula
    type: number
  - name: smog_index
    definition: years of schooling by McLaughlin's formula
    type: number

  # The config
  - name: plugins
    definition: packages that extend the auditor, or in evidence the version of each one that took part
    type: [array, object]
  - name: track
    definition: standards that a team follows without claiming them
  - name: profile
    definition: name of a conformance profile, or under prose the name of a set of prose rules
  - name: standards
    definition: standards that a team claims
    type: array
    concept: standard
  - name: exclude
    definition: patterns for the files that no rule may look at
  - name: prose
    definition: settings of the prose rules
    concept: prose
  - name: rules
    definition: level of each rule or family, or under prose a team's own rules
    concept: rule
  - name: overrides
    definition: settings that hold for some paths only
  - name: vocabulary
    definition: patterns for the files that hold the concepts
    concept: vocabulary
  - name: metadata
    definition: settings of the metadata rules
  - name: registry
    definition: path of the registry of fields
  - name: interfaces
    definition: patterns for the schemas whose fields the gate audits
  - name: themes
    definition: sets of colours whose contrast the gate tests
    type: array
  - name: accessibility
    definition: settings for accessibility, or in a pack the accessibility statement
    type: object
  - name: trees
    definition: patterns for the files that hold accessibility trees
  - name: allow-missing
    definition: patterns for the style sheets and scripts that may fail to load in a scan
  - name: known-problems
    definition: barriers to access that the team knows of
  - name: waivers
    definition: decisions to live with a fault until a set date
    type: array
    concept: waiver
  - name: requirement
    definition: the one requirement that an item is about, by its full id or in full
    type: [object, string]
    concept: requirement
  - name: requirements
    definition: requirements that an item holds or is about
    type: array
    concept: requirement
  - name: levels
    definition: levels of conformance that a standard has, or in the config the one that a team claims for each
  - name: signers
    definition: people and machines whose signatures the team trusts
  - name: key
    definition: public key, or in the config the path of a file that holds one
    type: string
  - name: signed
    definition: whether only signed evidence counts
  - name: signed_by
    definition: who signed a recording, or in the config who must
    type: array
    aliases: [signed-by]
  - name: not_applicable
    definition: why a requirement or a stage does not apply, or under release the ids of such requirements
    type: [array, string]
    aliases: [not-applicable]
  - name: limits
    definition: under prose the greatest lengths, in system.yaml what the system cannot do well, and of a session what its logs cannot tell
  - name: sentence-words
    definition: most words that a sentence may have
  - name: instruction-words
    definition: most words that an instruction may have
  - name: paragraph-words
    definition: most words that a paragraph may have
  - name: paragraph-sentences
    definition: most sentences that a paragraph may have
  - name: cluster-nouns
    definition: most nouns that may stand in a row
  - name: allow
    definition: words that the prose rules let pass, or in the policy the capabilities that a rule grants
    type: array
  - name: abbreviations
    definition: short forms that readers know without their long form
  - name: approved-words
    definition: patterns for the files that list the only words of controlled English
  - name: vale
    definition: the path of the settings whose Vale styles run as rules
  - name: exceptions
    definition: wordings that a team's own rule does not report
  - name: phrases
    definition: wordings that a team's own rule reports
  - name: pattern
    definition: regular expression that a team's own rule looks for
  - name: use
    definition: text to write in place of a match

  # Themes
  - name: pairs
    definition: colours that people see together
    type: array
  - name: text
    definition: name of the colour in front, or the words of a file that Annex IV quotes
    type: string
  - name: background
    definition: name of the colour behind
    type: string
  - name: under
    definition: colours beneath a see-through background, from the top down
  - name: conventions
    definition: whether to find pairs by the names of their colours
  - name: theme
    definition: name of the set of colours that a pair belongs to
    type: string
  - name: ratio
    definition: contrast between two colours, not rounded
    type: number
  - name: required
    definition: least contrast that a pair needs, or whether a release needs a requirement to hold
    type: [boolean, number]
  - name: text_color
    definition: value of the colour in front
    type: string
  - name: background_color
    definition: value of the colour behind
    type: string
  - name: suggestion
    definition: colour for the text that would pass
    type: string
  - name: problem
    definition: why the tool could not measure a pair
    type: string

  # Standards
  - name: covers
    definition: part of a standard that the requirements of its entry stand for
  - name: edition
    definition: label that a publisher gives to one issue of a standard
    type: string
  - name: enforcement
    definition: whether a claimed standard can stop a release
    type: string
  - name: publisher
    definition: body that issues a standard
  - name: grade
    definition: letter for how well we have confirmed the facts of a registry entry
  - name: checked
    definition: day on which someone last confirmed a registry entry
  - name: replaced-by
    definition: id of the standard that follows this one
  - name: usual-level
    definition: level of a claim that names none
  - name: roles
    definition: parties that a standard gives different duties, such as a provider
  - name: risk_classes
    definition: kinds of product that a standard gives different duties, such as high-risk
    aliases: [risk-classes]
  - name: classification
    definition: roles and risk classes that a team states under one standard
  - name: excludable
    definition: whether a team may say that a requirement does not apply
  - name: aspect
    definition: side of a rule that counts for one requirement
  - name: chapters
    definition: groups into which a standard sorts its requirements
  - name: chapter
    definition: group of a standard that holds a requirement, by its id or with its title
  - name: same_as
    definition: full id of the requirement whose status a clause takes
    aliases: [same-as]
  - name: needs
    definition: other requirements that must pass too, wherever they apply
  - name: adapts
    definition: full id of the requirement that a clause applies to another subject
  - name: runs
    definition: names of the recorded runs that count as evidence
    concept: run
  - name: tests
    definition: patterns for the tests that count as evidence, or in the ledger the outcome of each test
    type: object
  - name: person
    definition: question that a person must answer, or the user who ran or answered an agent
  - name: links
    definition: groups of requirements that share a topic
    concept: crosswalk
  - name: topic
    definition: what the requirements of one link have in common, the part of a pack that differs, or a subject in Annex IV

  # The comparison of two packs
  - name: old_pack
    definition: earlier of two compared packs
    type: object
  - name: new_pack
    definition: later of two compared packs
    type: object
  - name: signer
    definition: fingerprint of the key that signed a pack
    type: string
  - name: signer_checked
    definition: whether the reader gave the key that signed a pack
    type: boolean
  - name: caveats
    definition: sentences on what limits a comparison of two packs
    type: array
  - name: worse
    definition: number of claims that got worse
    type: integer
  - name: unchanged
    definition: number of claims that two packs show alike
    type: integer
  - name: claims
    definition: claims that differ between two packs
    type: array
  - name: differences
    definition: items other than claims that differ between two packs
    type: array
  - name: change
    definition: way in which a claim or an item differs between two packs
    type: string
  - name: properties
    definition: properties of one item that differ between two packs
    type: array
  - name: was
    definition: text of a property in the older pack
    type: string
  - name: now
    definition: text of a property in the newer pack
    type: string
  - name: only
    definition: standards that a pack for one reader shows, or that a comparison keeps to
    type: array

  # The vocabulary and the registry of fields
  - name: concepts
    definition: units of knowledge in a vocabulary
    type: array
    concept: concept
  - name: term
    definition: preferred name of a concept
    type: string
    concept: term
  - name: also
    definition: other terms that writers may use
    type: array
    concept: term
  - name: deprecated
    definition: terms that writers should no longer use
    type: array
    concept: deprecated-term
  - name: broader
    definition: ids of the concepts above this one
    type: array
  - name: part-of
    definition: ids of the wholes that a concept belongs to
  - name: related
    definition: ids of concepts that lie neither above nor below this one
    type: array
  - name: translations
    definition: terms and definitions in other languages, by tag
  - name: language
    definition: tag for the language of a vocabulary file, or of prose
  - name: fields
    definition: entries in a registry of fields
  - name: concept
    definition: id of the concept that a field is about
    concept: concept
  - name: allowed-values
    definition: the only values that a field may take
  - name: aliases
    definition: other names under which people may look for a field, or under which tools report a model
  - name: steward
    definition: person or team that looks after a field

  # Governance
  - name: risks
    definition: things that could go wrong, in full or by id
    type: [array, object]
    concept: risk
  - name: risk_register
    definition: files that list the risks of a team
    concept: risk
  - name: likelihood
    definition: rating of how probable a risk is, in the words of the team
    type: string
  - name: residual
    definition: rating that a team expects a risk to have once its controls work
  - name: holds
    definition: whether the evidence supports a residual rating today
    type: boolean
  - name: treatment
    definition: what a team says that it does about a risk
    type: string
  - name: capabilities
    definition: kinds of action by an agent that a risk is about
    type: array
    concept: capability
  - name: controls
    definition: means that hold a risk back
    type: array
    concept: control
  - name: policy-rule
    definition: id of the rule in the policy that serves as a control
  - name: instruction
    definition: words to an agent, which alone control nothing
  - name: review
    definition: day by which someone must look at an item again
    type: string
  - name: overdue
    definition: whether the day for a review has passed
    type: boolean
  - name: impact
    definition: assessment of whom the system affects
    type: object
  - name: affected
    definition: groups of people whom the system touches
    type: array
  - name: affects
    definition: groups that one harm falls on
    type: array
  - name: benefits
    definition: good that the system does
    type: array
  - name: harms
    definition: ways in which the system could hurt people
    type: array
  - name: redress
    definition: ways to have a harm put right
    type: array
  - name: stages
    definition: periods in the life of a system, each with its evidence
    type: array
  - name: meaning
    definition: sentence that says what happens in a stage
    type: string
  - name: documents
    definition: patterns for the files that cover a stage, with their matches in a report, or digests of attached files
    type: object
  - name: metrics
    definition: definitions of what a team measures
    concept: metric
  - name: measures
    definition: measured values
    type: array
    concept: measure
  - name: value
    definition: number that a measurement gave
    type: number
  - name: unit
    definition: what one step of a number stands for
    type: string
  - name: dataset
    definition: name of the data behind a measure
    type: string
  - name: split
    definition: part of a dataset, such as the one kept for tests
    type: string
  - name: shots
    definition: number of solved examples that a model saw before each question
    type: integer
  - name: is_share
    definition: whether a measured value is a share of its samples
    type: boolean
  - name: decimals
    definition: number of decimals that a report rounded a value to
    type: integer
  - name: stderr
    definition: standard error of a measured value
    type: number
  - name: samples
    definition: number of samples that a measured value rests on
    type: integer
  - name: group
    definition: part of a dataset that a measure covers, such as one language
    type: string
  - name: revision
    definition: version of a model, as the tool that measured it gives it
    type: string
  - name: declared_model
    definition: name under which the team declares the model that a measure is of
    type: string
  - name: chosen_model
    definition: name of the model that the person who recorded a run said it measured
    type: string
  - name: model_version
    definition: version that the team declared for a model when it was measured
    type: string
  - name: foreign
    definition: whether a measure is of no model that the team declares
    type: boolean
  - name: weights
    definition: files that make up a model, or the digest of their list
  - name: card
    definition: path of the team's own card for a model
  - name: task
    definition: what a model does, as the Hugging Face Hub names it
  - name: cards
    definition: paths of the model cards, which are no inputs of a run with measures
  - name: other_model_cards
    definition: cards of the declared models after the first
  - name: interval
    definition: range that holds the true value of a measure with 95% confidence
  - name: low
    definition: lower end of a confidence interval
    type: number
  - name: high
    definition: upper end of a confidence interval
    type: number
  - name: formula
    definition: way in which a confidence interval was worked out
    type: string
  - name: spans_threshold
    definition: whether just one end of a confidence interval meets the threshold
    type: boolean
  - name: threshold
    definition: worst value of a metric that still passes
    type: number
  - name: direction
    definition: which way is better for a metric
    type: string
  - name: provider
    definition: who makes or supplies a system or a model
  - name: licence
    definition: terms under which others may use a system or a model
  - name: languages
    definition: languages that a system or a model works in
  - name: purpose
    definition: what a system or a model is for
  - name: not-for
    definition: uses that a team rules out
  - name: data
    definition: what a system or a model learns from or works on
  - name: oversight
    definition: ways in which people watch and stop a system
  - name: model
    definition: facts about the model, where they differ from those about the system
  - name: models
    definition: names of the models that a system calls
  - name: hosts
    definition: machines that a system reaches, or that a rule in the policy covers
    type: array
  - name: annex_iv
    definition: what covers each part of the AI Act's Annex IV
    type: array
    aliases: [annex-iv]

  # The policy
  - name: ask
    definition: capabilities for which an agent must stop and wait for a person
    type: array
    concept: capability
  - name: deny
    definition: capabilities that a rule refuses
    type: array
    concept: capability
  - name: because
    definition: sentence that a person sees with each decision of a rule
    type: string
  - name: commands
    definition: leading words of the commands that a rule covers
    type: array
  - name: agents
    definition: names of the agents that a rule covers
    type: array
  - name: servers
    definition: names of the tool servers that a rule covers
    type: array
  - name: unattended
    definition: whether an agent may delete or push with no person to confirm it
    type: boolean

  # Accessibility trees
  - name: repository
    definition: digest of all files, for a page that loads more than it can name
    type: string
  - name: root
    definition: topmost node of a tree
    type: object
  - name: role
    definition: what a node is to assistive technology, in the words of WAI-ARIA
    type: string
  - name: children
    definition: nodes inside this one, in reading order
    type: array
  - name: box
    definition: area of a node on the page
    type: object
  - name: x
    definition: distance from the left edge of the page, in CSS pixels
    type: number
  - name: y
    definition: distance from the top of the page, in CSS pixels
    type: number
  - name: width
    definition: size from left to right, in CSS pixels
    type: number
  - name: height
    definition: size from top to bottom, in CSS pixels
    type: number
  - name: labels
    definition: other areas where a click works a control
    type: array
  - name: layer
    definition: name of the part of a page that moves or covers as one
    type: string
  - name: inline
    definition: whether a target stands inside a sentence
    type: boolean
  - name: default-size
    definition: whether the browser alone sets the size of a target
    type: boolean
  - name: disabled
    definition: whether a control takes no input
    type: boolean
  - name: hidden
    definition: whether the rules should pass over a node and all inside it
    type: boolean
  - name: href
    definition: address that a link leads to
    type: string
  - name: exempt
    definition: why a target may be small
    type: string
  - name: unread
    definition: why the writer of a tree could not see inside a node
    type: string
  - name: selector
    definition: CSS that finds a node on its page
    type: string

  # The ledger
  - name: method
    definition: number of the way in which input files were listed and hashed
    type: integer
  - name: outputs
    definition: ignored files that a run wrote
    type: array
  - name: omitted
    definition: tests of earlier runs that a run left out, though they still exist
    type: object
  - name: expected_failures
    definition: tests that are marked as known to fail
    type: array
  - name: advisory
    definition: tests of mere best practice that did not pass
    type: array
  - name: pages
    definition: addresses that a scan visited
    type: array
  - name: elements
    definition: selectors of the parts of a page that are at fault
    type: array
  - name: parents
    definition: digests of the recordings that were the newest when this one began
    type: array
    concept: recording
  - name: at
    definition: time at which the tool wrote a recording
    type: string
  - name: commit
    definition: id of the git commit that was checked out
    type: string
  - name: dirty
    definition: whether the work tree differed from the commit
    type: boolean
  - name: variant
    definition: label that tells runs of one name apart, such as a platform
    type: string
    concept: variant
  - name: inputs
    definition: files that an entry is bound to, in a report only as their patterns
    type: [array, object]
  - name: digest
    definition: one SHA-256 value over the names and contents of a set of files
    type: string
    concept: digest
  - name: globs
    definition: patterns that chose the inputs
    type: array
  - name: unmatched
    definition: patterns that matched no file
    type: array
  - name: files
    definition: digest of each file, by its path
    type: object
  - name: base
    definition: digest of the list of files from which this list gives only the differences
    type: string
    concept: digest
  - name: settings
    definition: digest of the settings of a rule, its word lists and the release of the tool
    type: string
  - name: faults
    definition: how many findings a rule gave, with the accepted ones
    type: integer
  - name: partial
    definition: whether a rule evaluated only a part of its subjects
    type: boolean
  - name: aspects
    definition: result for each side of a rule
    type: object
  - name: witness
    definition: how the tool came to know the outcome of a run
    type: string
  - name: command
    definition: program that ran, and its arguments
    type: array
  - name: folder
    definition: where a command ran, from the root
    type: string
  - name: exit_status
    definition: number with which a command ended
    type: integer
  - name: started
    definition: time at which a command began
    type: string
  - name: finished
    definition: time at which a command ended
    type: string
  - name: ended_ms
    definition: time at which the work in a report ended, in milliseconds since 1970
    type: integer
  - name: platform
    definition: kind of machine on which a command ran
    type: string
  - name: tools
    definition: release of each program that took part, or in a policy the outside tools that a rule covers
    type: [object, array]
  - name: report_patterns
    definition: patterns that named the reports of a run
    type: array
  - name: reports
    definition: files in which other tools gave their results
    type: array
  - name: sha256
    definition: digest of the bytes of a report, or of the page that a tree comes from
    type: string
  - name: modified
    definition: time of the last change to a report, in nanoseconds
    type: string
  - name: contents
    definition: what a report says, in our own form
    type: object
  - name: alerts
    definition: results of a scanner
    type: array
  - name: suppressed
    definition: whether a scanner marked its own result as accepted
    type: boolean
  - name: scans
    definition: how many runs of a scanner a report holds
    type: integer
  - name: problems
    definition: places where a report says that its tool could not finish, or logs that failed
    type: array
  - name: questions
    definition: what a person was asked to evaluate
    type: array
  - name: missing
    definition: digests of the recordings that are gone, or whether nothing bears on a part of Annex IV
    type: [array, boolean]
  - name: signature
    definition: proof that the holder of a key wrote the lines before it
    type: string

  # Statements
  - name: tracked
    definition: whether a team follows something without claiming it
    type: boolean
  - name: extent
    definition: the word partial if an attestation fails only a part of the product
    type: string
  - name: renewal
    definition: last full test behind an attestation that only confirms its result
    type: object
  - name: attachments
    definition: documents that are kept with an attestation
    type: array
  - name: size
    definition: length of a file in bytes
    type: integer
  - name: unresolved
    definition: whether an entry is a stale failure that no pass has ended
    type: boolean
  - name: retired
    definition: names and variants whose earlier evidence no longer counts
    type: array
  - name: label
    definition: name of an entry, with its variant
    type: string
  - name: last_result
    definition: result of the newest entry before a retirement
    type: string
  - name: coverage
    definition: how much of each standard the registry stands for
    type: array
  - name: sentence
    definition: one statement for people, ready to print
    type: string
  - name: followed
    definition: whether a standard is claimed or tracked
    type: boolean
  - name: failures
    definition: reasons why criteria have failed, today or when last tested
    type: array
  - name: criterion
    definition: one success criterion of WCAG
    type: string
  - name: is_stale
    definition: whether the files have changed since a test
    type: boolean
  - name: tested
    definition: day of the last test
    type: string
  - name: as_of
    definition: day against which the tool evaluated expiry dates
    type: string
  - name: ledger
    definition: folder that holds the evidence
    type: string
    concept: ledger
  - name: recordings
    definition: how many files the ledger holds
    type: integer
    concept: recording
  - name: recording
    definition: digest that names one file of the ledger
    type: string
    concept: recording
  - name: verification
    definition: ways to detect a changed ledger, each with whether it was possible
    type: array
  - name: applied
    definition: whether the tool could use one way to verify the ledger
    type: boolean
  - name: detail
    definition: words that say more about an item
    type: string
  - name: gaps
    definition: recordings that are gone, each with the reason that someone gave
    type: array
  - name: left_out
    definition: what the settings kept from the gate
    type: array
  - name: what
    definition: phrase that names something that was left out
    type: string
  - name: standard
    definition: id of the standard that holds a requirement
    type: string
    concept: standard
  - name: origin
    definition: whether a standard is built in, a team's own, or a team's own in place of ours
    type: string
  - name: counts
    definition: how many requirements have each status
    type: object
  - name: claimed
    definition: whether a team says that it meets a standard or a requirement
    type: boolean
    concept: claim
  - name: waived
    definition: whether a waiver covers a requirement, or under release the ids of those that one covers
    type: [array, boolean]
    concept: waiver
  - name: renew
    definition: commands that would give new evidence
    type: array
  - name: sources
    definition: rules, runs, tests and questions on which a status rests, or the logs of a session
    type: array
  - name: evidence
    definition: ledger entries behind a status
    type: array
    concept: evidence
  - name: other_evidence
    definition: runs and attestations that none of the shown requirements uses
    type: array
    concept: evidence
  - name: replaced_not_shown
    definition: how many entries a later one has replaced, and the statement leaves out
    type: integer
  - name: state
    definition: whether an entry is current, stale or replaced
    type: string
  - name: stale_because
    definition: sentences that say why an entry no longer counts
    type: array
  - name: changes
    definition: claims whose status differs from an earlier commit, or files that differ from those of an entry
    type: [array, object]
  - name: before
    definition: status at the earlier commit, or in the older of two packs
    type: string
    concept: status
  - name: after
    definition: status today, or in the newer of two packs
    type: string
    concept: status
  - name: added
    definition: paths of the inputs that are new
    type: array
  - name: changed
    definition: paths of the inputs whose contents differ
    type: array
  - name: removed
    definition: paths of the inputs that are gone
    type: array

  # Packs
  - name: generated
    definition: time at which the tool wrote a pack
    type: string
    concept: pack
  - name: own_templates
    definition: templates that a team has put in place of ours
    type: array
  - name: entries
    definition: items of the ledger that still count or show
    type: array
    concept: entry
  - name: entry
    definition: item of the ledger that holds a measure
    type: object
    concept: entry
  - name: criteria
    definition: requirements of WCAG, each with its status
    type: array
    concept: requirement
  - name: declared_problems
    definition: barriers to access that the config lists
    type: array
  - name: found_problems
    definition: findings that are barriers to access
    type: array
    concept: finding
  - name: not_examined
    definition: what the search for barriers could not cover
    type: array
  - name: items
    definition: findings of today, accepted or not
    type: array
    concept: finding
  - name: accepted_by
    definition: what accepted a finding
    type: string
  - name: incomplete
    definition: what stopped a part of the search for findings or sessions
    type: array
  - name: model_card
    definition: facts, risks and measures of the model
    type: object
  - name: system_card
    definition: facts, risks and measures of the system
    type: object
  - name: facts
    definition: rows of a card
    type: array
  - name: basis
    definition: whether a fact is declared, measured or missing
    type: string
  - name: values
    definition: what a fact says
    type: array
  - name: number
    definition: label of one part of Annex IV
    type: string
  - name: applicable
    definition: why a requirement applies
  - name: point
    definition: letter of one point in a part of Annex IV
  - name: enclosures
    definition: files of the team that belong to a part of Annex IV
  - name: withheld
    definition: why a file of Annex IV is only listed
  - name: is_attached
    definition: whether an attestation has attached a file of Annex IV
  - name: pointers
    definition: subjects that a part of Annex IV holds or lacks
    type: array
  - name: page
    definition: name of the report that holds something
    type: string

  # What agents did
  - name: logs
    definition: globs for the logs of other agents
    type: array
  - name: confinement
    definition: weakest sandbox that a team accepts for a command of an agent
  - name: place
    definition: digest of the machine and the folder where a log lies
    type: string
  - name: first_link
    definition: digest of the first line of a log
    type: string
  - name: link
    definition: digest of a log up to its last line
    type: string
  - name: events
    definition: number of lines in a log
    type: integer
  - name: gives_up
    definition: digests of the earlier checkpoints that no longer hold
    type: array
  - name: activity
    definition: what agents did, in counts or by session
    type: object
  - name: first_at
    definition: time of the earliest work that a log shows
    type: string
  - name: last_at
    definition: time of the latest work that a log shows
    type: string
  - name: runs_by_agent
    definition: how often each agent started
    type: object
  - name: runs_by_policy
    definition: how often an agent started under each policy, by its digest
    type: object
  - name: calls_by_model
    definition: how often agents asked each model
    type: object
  - name: calls_by_tool
    definition: how often a model asked for each tool
    type: object
  - name: starts_by_server
    definition: how often agents started or reached each tool server
    type: object
  - name: calls_by_outside_tool
    definition: how often agents used each tool of a server
    type: object
  - name: listings_by_description
    definition: how often a server described a tool in one way, by the tool and the digest
    type: object
  - name: uses_by_host
    definition: how many actions reached each machine
    type: object
  - name: uses_by_capability
    definition: how many actions used each capability
    type: object
  - name: allowed_by_rule
    definition: how many requests each rule let through
    type: object
  - name: asked_by_rule
    definition: how many requests each rule held for a person
    type: object
  - name: refused_by_rule
    definition: how many requests each rule stopped
    type: object
  - name: approvals_by_answer
    definition: how many questions got a yes, a no, or nobody to ask
    type: object
  - name: commands_by_level
    definition: how many commands ran in each kind of sandbox
    type: object
  - name: unexamined_by_kind
    definition: how often each tool or line that we cannot evaluate came up
    type: object
  - name: usage
    definition: tokens that calls of a model took
    type: object
  - name: input_tokens
    definition: tokens of a prompt that no cache held or took
    type: integer
  - name: output_tokens
    definition: tokens that a model wrote
    type: integer
  - name: cache_read_tokens
    definition: tokens of a prompt that came from a cache
    type: integer
  - name: cache_write_tokens
    definition: tokens of a prompt that went into a cache
    type: integer
  - name: cost_usd
    definition: US dollars for the replies whose price we know
    type: number
  - name: answers
    definition: number of replies from models
    type: integer
  - name: answers_without_usage
    definition: number of replies that gave no count of tokens
    type: integer
  - name: answers_without_cost
    definition: number of replies whose price we do not know
    type: integer
  - name: file_changes
    definition: how often an agent changed a file
    type: integer
  - name: cut_change_records
    definition: how many commands may have changed more files than the log lists
    type: integer
  - name: changes_cut
    definition: whether a command may have changed more files than the log lists
    type: boolean
  - name: clone
    definition: digest that tells one clone from a later one in the same folder
    type: string
  - name: except_paths
    definition: globs of the files that a deny or ask rule leaves out
    type: array
  - name: accounts
    definition: logs and checkpoints that tell what agents did
    type: array
  - name: comparisons
    definition: rows that set the word of a team beside the logs
    type: array
  - name: declared
    definition: what a team says of one matter
    type: array
  - name: observed
    definition: what the logs show of one matter
    type: array
  - name: undecided
    definition: number of actions in a log that lack their decision
    type: integer
  - name: mismatches
    definition: number of decisions in a log that their policy does not give
    type: integer
  - name: partial_because
    definition: why the result of a rule does not cover the whole
    type: array
  - name: scopes
    definition: default inputs of attestations, by standard or requirement
    type: object
  - name: complete
    definition: whether a rule was applied to all of its subjects
    type: boolean
  - name: binding
    definition: place of the inputs and settings of an entry among those in its header
    type: integer
  - name: bindings
    definition: inputs and settings that the entries of a recording share
    type: array
  - name: details
    definition: digest of the list that holds the tests and alerts of an entry
    type: string
  - name: older
    definition: parents of a recording that have the first version of the format
    type: array
  - name: copy_of
    definition: name of the recording that a copy in a pack stands for
    type: string
  - name: lines
    definition: tag and digest of each line of a recording
    type: array
  - name: other_paths
    definition: further files that one item of a run has joined
    type: array
  - name: rows
    definition: values of a stored list, by their names
    type: object
  - name: about
    definition: whether a requirement concerns the product or the organisation
    type: string
  # Conformance reports
  - name: description
    definition: what the product is and does, for a buyer
    type: string
  - name: methods
    definition: how the team tested accessibility, beyond what the evidence says
    type: string
  - name: organisation
    definition: public body that publishes an accessibility statement
    type: string
  - name: legislation
    definition: national law under which a public body makes its accessibility statement
    type: string
  - name: scope
    definition: website or app that an accessibility statement applies to, or the parts of a document that a custom rule searches
    type: string
  - name: released
    definition: day on which the version of an app came out
    type: string
  - name: prepared
    definition: day on which an accessibility statement was first written
    type: string
  - name: reviewed
    definition: day of the last review of an accessibility statement
    type: string
  - name: assessor
    definition: third party that assessed accessibility, or the word self
    type: string
  - name: burden
    definition: content that would take a disproportionate effort to make accessible
    type: array
  - name: alternatives
    definition: accessible ways to get content that is not accessible
    type: array
  - name: feedback
    definition: how users report a problem of accessibility
    type: string
  - name: authority
    definition: body that enforces the law on accessibility, and how to reach it
    type: string
  - name: conformance
    definition: facts for the conformance report and the accessibility statement
    type: object
  - name: product_version
    definition: release of the product that a conformance report is about
    type: string
  - name: page_scans
    definition: recorded scans of pages that are current, or that hold an open failure
    type: array
  - name: site_folder
    definition: built folder that holds the scanned pages
    type: string
  - name: rule_summaries
    definition: fault that each failed rule looks for, by the id of the rule
    type: object
  - name: is_finished
    definition: whether a scan ended with no error
    type: boolean
  - name: violations
    definition: rules that a scan found broken, each with its pages
    type: array
  - name: screenshot
    definition: path of a picture of the element that a finding is about
    type: string
  - name: loaded
    definition: digest of the paths of the files that a scan is bound to
    type: string
  - name: explanations
    definition: what is wrong with each element of an alert
    type: array
  - name: holdings
    definition: kinds of content that a scan saw, each with the number of its pages
    type: object
  - name: action
    definition: capability that an agent asked for, with its subject
    type: string
  - name: agent
    definition: name of a coding agent
    type: string
  - name: agent_version
    definition: version of an agent's program
    type: string
  - name: approvals
    definition: actions that needed an approval and got it, or their number
  - name: refusals
    definition: actions that were refused, or their number
  - name: calls
    definition: number of tool calls
    type: integer
  - name: unhooked_calls
    definition: number of tool calls that are known to have evaded the hook
    type: integer
  - name: commits
    definition: ids of the commits that a session made, or their number
  - name: files_read
    definition: paths that a session read, or their number
  - name: files_changed
    definition: paths that a session changed, or their number
  - name: file
    definition: path or glob by which sessions are chosen
    type: string
  - name: operators
    definition: sums for each pair of a person and an agent
    type: array
  - name: partial_facts
    definition: names of the facts that may lack a part
    type: array
  - name: selection
    definition: filters of a report on sessions
    type: object
  - name: session
    definition: start of the id by which sessions are chosen
    type: string
  - name: sessions
    definition: what each agent did from its start to its end, or the number of those
  - name: tokens
    definition: number of tokens that went to and came from models
    type: integer
  - name: totals
    definition: sums over some sessions
    type: object
  - name: until
    definition: last day of a period
    type: string
  - name: witnesses
    definition: what recorded a session
    type: array
