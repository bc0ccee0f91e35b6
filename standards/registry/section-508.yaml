id: section-508
title: Revised Section 508 Standards (36 CFR Part 1194, Appendices A and C)
publisher: U.S. Access Board
edition: "2017-01-18, corrected 2018-01-22"
status: published
enforcement: reference
source: https://www.access-board.gov/ict/
grade: S
checked: 2027-01-02
summary: >-
  The accessibility rules for technology that United States federal agencies buy, build or use. They take in
  WCAG 2.0 at levels A and AA. An id such as E205.4-2.1.1 is our name for one criterion under clause E205.4.
covers: chapters 3 to 6, and the clauses of chapter 2 that take in WCAG 2.0
chapters:
  - {id: "web", title: Web Content and Web Applications}
  - {id: "non-web", title: Non-Web Documents and Software}
  - {id: "3", title: Functional Performance Criteria}
  - {id: "4", title: Hardware}
  - {id: "5", title: Software}
  - {id: "6", title: Support Documentation and Services}
requirements:
  - id: "E205.4-1.1.1"
    title: Non-text Content
    chapter: "web"
    statement: Each web page meets success criterion 1.1.1 of WCAG 2.0.
    same-as: wcag-2.2/1.1.1
  - id: "E205.4-1.2.1"
    title: Audio-only and Video-only (Prerecorded)
    chapter: "web"
    statement: Each web page meets success criterion 1.2.1 of WCAG 2.0.
    same-as: wcag-2.2/1.2.1
  - id: "E205.4-1.2.2"
    title: Captions (Prerecorded)
    chapter: "web"
    statement: Each web page meets success criterion 1.2.2 of WCAG 2.0.
    same-as: wcag-2.2/1.2.2
  - id: "E205.4-1.2.3"
    title: Audio Description or Media Alternative (Prerecorded)
    chapter: "web"
    statement: Each web page meets success criterion 1.2.3 of WCAG 2.0.
    same-as: wcag-2.2/1.2.3
  - id: "E205.4-1.2.4"
    title: Captions (Live)
    chapter: "web"
    statement: Each web page meets success criterion 1.2.4 of WCAG 2.0.
    same-as: wcag-2.2/1.2.4
  - id: "E205.4-1.2.5"
    title: Audio Description (Prerecorded)
    chapter: "web"
    statement: Each web page meets success criterion 1.2.5 of WCAG 2.0.
    same-as: wcag-2.2/1.2.5
  - id: "E205.4-1.3.1"
    title: Info and Relationships
    chapter: "web"
    statement: Each web page meets success criterion 1.3.1 of WCAG 2.0.
    same-as: wcag-2.2/1.3.1
  - id: "E205.4-1.3.2"
    title: Meaningful Sequence
    chapter: "web"
    statement: Each web page meets success criterion 1.3.2 of WCAG 2.0.
    same-as: wcag-2.2/1.3.2
  - id: "E205.4-1.3.3"
    title: Sensory Characteristics
    chapter: "web"
    statement: Each web page meets success criterion 1.3.3 of WCAG 2.0.
    same-as: wcag-2.2/1.3.3
  - id: "E205.4-1.4.1"
    title: Use of Color
    chapter: "web"
    statement: Each web page meets success criterion 1.4.1 of WCAG 2.0.
    same-as: wcag-2.2/1.4.1
  - id: "E205.4-1.4.2"
    title: Audio Control
    chapter: "web"
    statement: Each web page meets success criterion 1.4.2 of WCAG 2.0.
    same-as: wcag-2.2/1.4.2
  - id: "E205.4-1.4.3"
    title: Contrast (Minimum)
    chapter: "web"
    statement: Each web page meets success criterion 1.4.3 of WCAG 2.0.
    same-as: wcag-2.2/1.4.3
  - id: "E205.4-1.4.4"
    title: Resize Text
    chapter: "web"
    statement: Each web page meets success criterion 1.4.4 of WCAG 2.0.
    same-as: wcag-2.2/1.4.4
  - id: "E205.4-1.4.5"
    title: Images of Text
    chapter: "web"
    statement: Each web page meets success criterion 1.4.5 of WCAG 2.0.
    same-as: wcag-2.2/1.4.5
  - id: "E205.4-2.1.1"
    title: Keyboard
    chapter: "web"
    statement: Each web page meets success criterion 2.1.1 of WCAG 2.0.
    same-as: wcag-2.2/2.1.1
  - id: "E205.4-2.1.2"
    title: No Keyboard Trap
    chapter: "web"
    statement: Each web page meets success criterion 2.1.2 of WCAG 2.0.
    same-as: wcag-2.2/2.1.2
  - id: "E205.4-2.2.1"
    title: Timing Adjustable
    chapter: "web"
    statement: Each web page meets success criterion 2.2.1 of WCAG 2.0.
    same-as: wcag-2.2/2.2.1
  - id: "E205.4-2.2.2"
    title: Pause, Stop, Hide
    chapter: "web"
    statement: Each web page meets success criterion 2.2.2 of WCAG 2.0.
    same-as: wcag-2.2/2.2.2
  - id: "E205.4-2.3.1"
    title: Three Flashes or Below Threshold
    chapter: "web"
    statement: Each web page meets success criterion 2.3.1 of WCAG 2.0.
    same-as: wcag-2.2/2.3.1
  - id: "E205.4-2.4.1"
    title: Bypass Blocks
    chapter: "web"
    statement: Each web page meets success criterion 2.4.1 of WCAG 2.0.
    same-as: wcag-2.2/2.4.1
  - id: "E205.4-2.4.2"
    title: Page Titled
    chapter: "web"
    statement: Each web page meets success criterion 2.4.2 of WCAG 2.0.
    same-as: wcag-2.2/2.4.2
  - id: "E205.4-2.4.3"
    title: Focus Order
    chapter: "web"
    statement: Each web page meets success criterion 2.4.3 of WCAG 2.0.
    same-as: wcag-2.2/2.4.3
  - id: "E205.4-2.4.4"
    title: Link Purpose (In Context)
    chapter: "web"
    statement: Each web page meets success criterion 2.4.4 of WCAG 2.0.
    same-as: wcag-2.2/2.4.4
  - id: "E205.4-2.4.5"
    title: Multiple Ways
    chapter: "web"
    statement: Each web page meets success criterion 2.4.5 of WCAG 2.0.
    same-as: wcag-2.2/2.4.5
  - id: "E205.4-2.4.6"
    title: Headings and Labels
    chapter: "web"
    statement: Each web page meets success criterion 2.4.6 of WCAG 2.0.
    same-as: wcag-2.2/2.4.6
  - id: "E205.4-2.4.7"
    title: Focus Visible
    chapter: "web"
    statement: Each web page meets success criterion 2.4.7 of WCAG 2.0.
    same-as: wcag-2.2/2.4.7
  - id: "E205.4-3.1.1"
    title: Language of Page
    chapter: "web"
    statement: Each web page meets success criterion 3.1.1 of WCAG 2.0.
    same-as: wcag-2.2/3.1.1
  - id: "E205.4-3.1.2"
    title: Language of Parts
    chapter: "web"
    statement: Each web page meets success criterion 3.1.2 of WCAG 2.0.
    same-as: wcag-2.2/3.1.2
  - id: "E205.4-3.2.1"
    title: On Focus
    chapter: "web"
    statement: Each web page meets success criterion 3.2.1 of WCAG 2.0.
    same-as: wcag-2.2/3.2.1
  - id: "E205.4-3.2.2"
    title: On Input
    chapter: "web"
    statement: Each web page meets success criterion 3.2.2 of WCAG 2.0.
    same-as: wcag-2.2/3.2.2
  - id: "E205.4-3.2.3"
    title: Consistent Navigation
    chapter: "web"
    statement: Each web page meets success criterion 3.2.3 of WCAG 2.0.
    same-as: wcag-2.2/3.2.3
  - id: "E205.4-3.2.4"
    title: Consistent Identification
    chapter: "web"
    statement: Each web page meets success criterion 3.2.4 of WCAG 2.0.
    same-as: wcag-2.2/3.2.4
  - id: "E205.4-3.3.1"
    title: Error Identification
    chapter: "web"
    statement: Each web page meets success criterion 3.3.1 of WCAG 2.0.
    same-as: wcag-2.2/3.3.1
  - id: "E205.4-3.3.2"
    title: Labels or Instructions
    chapter: "web"
    statement: Each web page meets success criterion 3.3.2 of WCAG 2.0.
    same-as: wcag-2.2/3.3.2
  - id: "E205.4-3.3.3"
    title: Error Suggestion
    chapter: "web"
    statement: Each web page meets success criterion 3.3.3 of WCAG 2.0.
    same-as: wcag-2.2/3.3.3
  - id: "E205.4-3.3.4"
    title: Error Prevention (Legal, Financial, Data)
    chapter: "web"
    statement: Each web page meets success criterion 3.3.4 of WCAG 2.0.
    same-as: wcag-2.2/3.3.4
  - id: "E205.4-4.1.1"
    title: Parsing
    chapter: "web"
    statement: >-
      Markup has complete tags, proper nesting, no repeated attributes and unique ids, unless its own
      specification allows otherwise.
    note: >-
      WCAG 2.2 removed this criterion. The W3C's errata to WCAG 2.0 and 2.1 count it as met by all HTML and
      XML.
    person: Is all web content written in HTML or XML, or else in markup that parses without such faults?
  - id: "E205.4-4.1.2"
    title: Name, Role, Value
    chapter: "web"
    statement: Each web page meets success criterion 4.1.2 of WCAG 2.0.
    same-as: wcag-2.2/4.1.2
  - id: "E205.4"
    title: Accessibility Standard
    chapter: "web"
    needs: [section-508/web]
    statement: >-
      Web content meets the conformance requirements of WCAG 2.0 at level AA. They cover the level, full
      pages, complete processes, supported technologies and non-interference.
    person: >-
      Do whole pages, and all steps of each process, meet level AA of WCAG 2.0 in ways that assistive
      technology supports? Does no other content get in the way?
  - id: "E205.4.1"
    title: Word Substitution when Applying WCAG to Non-Web Documents
    chapter: "non-web"
    statement: >-
      Non-web documents meet WCAG 2.0 at levels A and AA, with "document" read for "web page". Criteria 2.4.1,
      2.4.5, 3.2.3 and 3.2.4 do not apply.
    person: >-
      Does each non-web document meet every A and AA criterion of WCAG 2.0, other than 2.4.1, 2.4.5, 3.2.3 and
      3.2.4?
  - id: "E207.2"
    title: WCAG Conformance
    chapter: "non-web"
    statement: >-
      The interface and content of non-web software meet WCAG 2.0 at levels A and AA. Criteria 2.4.1, 2.4.5,
      3.2.3 and 3.2.4 do not apply.
    note: For a web application, the clauses under E205.4 hold these criteria.
    person: >-
      Does the non-web software meet every A and AA criterion of WCAG 2.0, other than 2.4.1, 2.4.5, 3.2.3 and
      3.2.4?
  - id: "E207.3"
    title: Complete Processes for Non-Web Software
    chapter: "non-web"
    statement: Where a task in non-web software takes several steps, each step meets WCAG 2.0 as E207.2 says.
    person: Does every step of each task in the non-web software meet the criteria of E207.2?
  # The "needs" of these clauses are a model's choice of the requirements whose failure shuts such a user out.
  - id: "302.1"
    title: Without Vision
    chapter: "3"
    needs: [wcag-2.2/1.1.1, wcag-2.2/1.2.1, wcag-2.2/1.2.3, wcag-2.2/1.2.5, wcag-2.2/1.3.1, wcag-2.2/1.3.2,
      wcag-2.2/1.3.3, wcag-2.2/1.4.1, wcag-2.2/1.4.2, wcag-2.2/2.1.1, wcag-2.2/2.1.2, wcag-2.2/2.2.1,
      wcag-2.2/2.4.1, wcag-2.2/2.4.2, wcag-2.2/2.4.3, wcag-2.2/2.4.4, wcag-2.2/2.4.6, wcag-2.2/3.1.1,
      wcag-2.2/3.1.2, wcag-2.2/3.2.1, wcag-2.2/3.2.2, wcag-2.2/3.3.1, wcag-2.2/3.3.2, wcag-2.2/4.1.2,
      section-508/402.2, section-508/414]
    statement: A product with a visual mode of use has at least one that needs no sight.
    person: Can someone who cannot see find, understand and operate every function?
  - id: "302.2"
    title: With Limited Vision
    chapter: "3"
    needs: [wcag-2.2/1.3.3, wcag-2.2/1.4.1, wcag-2.2/1.4.3, wcag-2.2/1.4.4, wcag-2.2/1.4.5, wcag-2.2/2.4.7,
      section-508/402.4]
    statement: A product with a visual mode of use has at least one that serves people with limited sight.
    person: Can someone with low vision use every function, for example with magnification or more contrast?
  - id: "302.3"
    title: Without Perception of Color
    chapter: "3"
    needs: [wcag-2.2/1.4.1, wcag-2.2/1.4.3, section-508/410]
    statement: A product with a visual mode of use has a visual one that does not depend on seeing colour.
    person: Can someone who cannot tell colours apart use every function by sight?
  - id: "302.4"
    title: Without Hearing
    chapter: "3"
    needs: [wcag-2.2/1.2.1, wcag-2.2/1.2.2, wcag-2.2/1.2.4, section-508/411, section-508/413]
    statement: A product that uses sound has at least one mode of use that needs no hearing.
    person: Can someone who cannot hear use every function, and get all that the sound conveys?
  - id: "302.5"
    title: With Limited Hearing
    chapter: "3"
    needs: [wcag-2.2/1.2.1, wcag-2.2/1.2.2, wcag-2.2/1.2.4, wcag-2.2/1.4.2, section-508/413]
    statement: A product that uses sound has at least one mode of use that serves people with limited hearing.
    person: >-
      Can someone who is hard of hearing use every function, for example with louder, clearer sound or less
      background noise?
  - id: "302.6"
    title: Without Speech
    chapter: "3"
    statement: A product that takes speech for input or control has at least one mode of use that needs none.
    person: Can someone use every function without speaking?
  - id: "302.7"
    title: With Limited Manipulation
    chapter: "3"
    needs: [wcag-2.2/2.1.1, wcag-2.2/2.1.2, wcag-2.2/2.2.1, wcag-2.2/2.4.3, wcag-2.2/2.4.7, section-508/407.6]
    statement: >-
      A product that is worked by hand has at least one mode that needs no fine movement and no two actions at
      once.
    person: >-
      Can someone use every function without fine movement, and without two actions of the hands at once?
  - id: "302.8"
    title: With Limited Reach and Strength
    chapter: "3"
    needs: [section-508/407.8]
    statement: >-
      A product that is worked by hand has at least one mode that needs little reach and little strength.
    person: Can someone with little reach and little strength use every function?
  - id: "302.9"
    title: With Limited Language, Cognitive, and Learning Abilities
    chapter: "3"
    needs: [wcag-2.2/2.2.1, wcag-2.2/2.2.2, wcag-2.2/2.4.6, wcag-2.2/3.2.1, wcag-2.2/3.2.2, wcag-2.2/3.2.3,
      wcag-2.2/3.2.4, wcag-2.2/3.3.1, wcag-2.2/3.3.2, wcag-2.2/3.3.3, wcag-2.2/3.3.4]
    statement: >-
      The product has features that make it simpler and easier for people with limited cognitive, language and
      learning abilities.
    person: >-
      Do plain wording, clear steps, enough time and help with errors let someone with a cognitive or learning
      disability use every function?
  - id: "402.2.1"
    title: Information Displayed On-Screen
    chapter: "4"
    statement: Hardware with closed functionality speaks all information that its screen shows.
    note: >-
      Clause 402.2 has exceptions, such as masked input, advertisements and screens that only show a status.
    person: Does the hardware speak all that its screen shows, without assistive technology?
  - id: "402.2.2"
    title: Transactional Outputs
    chapter: "4"
    statement: Speech gives all that is needed to check a transaction.
    person: >-
      Does speech give all that a receipt or other output holds which is needed to check the transaction?
  - id: "402.2.3"
    title: Speech Delivery Type and Coordination
    chapter: "4"
    statement: >-
      Speech, human or synthetic, comes by a means that all users have, such as a standard connector or a
      handset. It keeps in step with the screen.
    person: >-
      Does speech come through a standard connector, a handset or a like means, and keep in step with the
      screen?
  - id: "402.2.4"
    title: User Control
    chapter: "4"
    statement: >-
      Speech for a function stops when the user selects a transaction. The user can repeat and pause it.
    person: Does speech break off when a transaction is selected, and can the user repeat and pause it?
  - id: "402.2.5"
    title: Braille Instructions
    chapter: "4"
    statement: >-
      Hardware that must speak has instructions in contracted braille on how to start the speech. Devices for
      personal use are exempt.
    person: Does shared hardware bear instructions in contracted braille on how to start its speech?
  - id: "402.3.1"
    title: Private Listening
    chapter: "4"
    statement: >-
      Private listening has a volume control. A part that is held to the ear couples magnetically to hearing
      aids.
    person: >-
      Can the user set the volume of private listening, and does a part held to the ear couple magnetically to
      hearing aids?
  - id: "402.3.2"
    title: Non-private Listening
    chapter: "4"
    statement: >-
      A speaker has a stepped volume control that reaches at least 65 dB. A function resets the volume after
      each use.
    person: >-
      Can the speaker's volume be raised in steps to at least 65 dB, and can it reset itself after each use?
  - id: "402.4"
    title: Characters on Display Screens
    chapter: "4"
    statement: >-
      One mode shows characters in a sans serif font that contrasts with its background. Without enlargement,
      a capital I is at least 4.8 mm high.
    person: >-
      Can the screen show sans serif characters, light on dark or dark on light, that can be enlarged or are
      4.8 mm high?
  - id: "402.5"
    title: Characters on Variable Message Signs
    chapter: "4"
    statement: Characters on variable message signs meet section 703.7 of ICC A117.1-2009.
    person: Do the characters on each variable message sign meet section 703.7 of ICC A117.1-2009?
  - id: "403.1"
    title: General (Biometrics)
    chapter: "4"
    statement: >-
      Biometrics are not the only way to identify a user or control the hardware, unless two different
      biological traits are offered.
    person: >-
      Wherever the hardware uses a biological trait, is there another way, or a choice of two different
      traits?
  - id: "404.1"
    title: General (Preservation of Information Provided for Accessibility)
    chapter: "4"
    statement: >-
      Hardware that transmits or converts information keeps its non-proprietary accessibility information, or
      restores that on delivery.
    person: >-
      Does accessibility information, such as captions, arrive whole when the hardware transmits or converts
      content?
  - id: "405.1"
    title: General (Privacy)
    chapter: "4"
    statement: >-
      All users have the same privacy of input and output. The screen does not go blank by itself when speech
      is on.
    person: Do all users have the same privacy, and does the screen stay on by default when speech is on?
  - id: "406.1"
    title: General (Standard Connections)
    chapter: "4"
    statement: >-
      At least one of each type of data connection for input and output follows an open industry standard.
    person: Does at least one of each type of data connection follow a non-proprietary industry standard?
  - id: "407.2"
    title: Contrast (Operable Parts)
    chapter: "4"
    statement: >-
      Keys and controls stand out from their surroundings. Their characters and symbols are light on dark, or
      dark on light.
    person: >-
      Do keys and controls stand out from their surroundings, with symbols that are light on dark or dark on
      light?
  - id: "407.3.1"
    title: Tactilely Discernible
    chapter: "4"
    statement: Input controls work by touch, and can be told apart by touch without setting them off.
    person: Does each function have an input control that can be found by touch without setting it off?
  - id: "407.3.2"
    title: Alphabetic Keys
    chapter: "4"
    statement: Separate letter keys follow the QWERTY layout, and F and J feel different from the others.
    person: Do the letter keys follow QWERTY, with F and J marked for touch?
  - id: "407.3.3"
    title: Numeric Keys
    chapter: "4"
    statement: >-
      Number keys form a 12-key pad in rising or falling order, and 5 feels different. Letters on them follow
      ITU-T E.161.
    person: >-
      Do the number keys form a 12-key pad, with 5 marked for touch and any letters placed as in ITU-T E.161?
  - id: "407.4"
    title: Key Repeat
    chapter: "4"
    statement: The delay before a key repeats is, or can be set to, at least 2 seconds.
    person: Is the delay before a key repeats at least 2 seconds, or can it be set so?
  - id: "407.5"
    title: Timed Response
    chapter: "4"
    statement: >-
      Where a response is timed, the user is alerted by sight and by touch or sound, and can ask for more
      time.
    person: >-
      Before time runs out, is the user alerted by sight and by touch or sound, and able to ask for more?
  - id: "407.6"
    title: Operation
    chapter: "4"
    statement: >-
      One mode of use needs only one hand, no tight grasp, pinch or turn of the wrist, and at most 22.2 N.
    person: >-
      Can the hardware be worked with one hand and at most 22.2 N, without tight grasping, pinching or a turn
      of the wrist?
  - id: "407.7"
    title: Tickets, Fare Cards, and Keycards
    chapter: "4"
    statement: If it matters which way round a ticket, fare card or keycard goes, touch can tell.
    person: Can the right way round of each ticket, fare card and keycard be told by touch, where it matters?
  - id: "407.8.1"
    title: Vertical Reference Plane
    chapter: "4"
    statement: >-
      Operable parts of stationary hardware are placed for a side or a forward reach, measured from a vertical
      reference plane.
    person: >-
      Is one of each type of operable part placed for a side or forward reach, as measured from a vertical
      reference plane?
  - id: "407.8.1.1"
    title: Vertical Plane for Side Reach
    chapter: "4"
    statement: The reference plane for a side reach is at least 48 inches long.
    person: Is the reference plane for a side reach at least 48 inches (1,220 mm) long?
  - id: "407.8.1.2"
    title: Vertical Plane for Forward Reach
    chapter: "4"
    statement: The reference plane for a forward reach is at least 30 inches long.
    person: Is the reference plane for a forward reach at least 30 inches (760 mm) long?
  - id: "407.8.2"
    title: Side Reach
    chapter: "4"
    statement: >-
      For a side reach, the plane is centred on the part, at the hardware's furthest protrusion. An
      obstruction to reach over is at most 34 inches high.
    person: >-
      Is the side reach measured from the hardware's furthest protrusion, and is any obstruction at most 34
      inches (865 mm) high?
  - id: "407.8.2.1"
    title: Unobstructed Side Reach
    chapter: "4"
    statement: A part at most 10 inches behind the plane is 15 to 48 inches above the floor.
    person: Is each part at most 10 inches (255 mm) behind the plane 15 to 48 inches (380 to 1,220 mm) high?
  - id: "407.8.2.2"
    title: Obstructed Side Reach
    chapter: "4"
    statement: >-
      A part 10 to 24 inches behind the plane is 15 to 46 inches above the floor. None is further back.
    person: >-
      Is each part more than 10 inches behind the plane at most 24 inches back, and 15 to 46 inches high?
  - id: "407.8.3"
    title: Forward Reach
    chapter: "4"
    statement: >-
      For a forward reach, the plane is centred on the part and meets it. An obstruction to reach over is at
      most 34 inches high.
    person: >-
      Is the forward reach measured from a plane centred on the part, and is any obstruction at most 34 inches
      (865 mm) high?
  - id: "407.8.3.1"
    title: Unobstructed Forward Reach
    chapter: "4"
    statement: A part at the hardware's leading edge is 15 to 48 inches above the floor.
    person: Is each part at the hardware's leading edge 15 to 48 inches (380 to 1,220 mm) above the floor?
  - id: "407.8.3.2"
    title: Obstructed Forward Reach
    chapter: "4"
    statement: A part behind the hardware's leading edge needs a forward reach of at most 25 inches.
    person: Is each part behind the leading edge within a forward reach of 25 inches (635 mm)?
  - id: "407.8.3.2.1"
    title: Operable Part Height for ICT with Obstructed Forward Reach
    chapter: "4"
    statement: >-
      A part is at most 48 inches high for a reach under 20 inches, and at most 44 inches high for one of 20
      to 25.
    person: >-
      Is each part at most 48 inches high for a reach under 20 inches, or 44 inches high for a longer reach?
  - id: "407.8.3.2.2"
    title: Knee and Toe Space under ICT with Obstructed Forward Reach
    chapter: "4"
    statement: >-
      Clear space for knees and toes is at least 27 inches high and 30 wide, and at most 25 deep. The clause
      lets parts of it be lower.
    person: >-
      Is the clear space underneath at least 27 inches high and 30 wide, and at most 25 deep, apart from the
      clause's exceptions?
  - id: "408.2"
    title: Visibility
    chapter: "4"
    statement: >-
      On stationary hardware, one of each type of screen can be seen from 40 inches above the floor where it
      is viewed.
    person: >-
      Can one of each type of screen be seen from 40 inches (1,015 mm) above the floor where it is viewed?
  - id: "408.3"
    title: Flashing
    chapter: "4"
    statement: >-
      The hardware's lights flash at most three times in any second, unless they stay under the flash
      thresholds of WCAG 2.0.
    person: >-
      Do the hardware's lights flash at most three times a second, or stay under WCAG's flash thresholds?
  - id: "409.1"
    title: General (Status Indicators)
    chapter: "4"
    statement: Each status indicator can be seen, and also felt or heard.
    person: Can each status indicator be seen, and also felt or heard?
  - id: "410.1"
    title: General (Color Coding)
    chapter: "4"
    statement: Colour is never the hardware's only means to inform, prompt or set things apart.
    person: Is all that the hardware conveys by colour also conveyed another way?
  - id: "411.1"
    title: General (Audible Signals)
    chapter: "4"
    statement: Sound is never the hardware's only means to inform or prompt.
    person: Is all that the hardware conveys by a beep or other sound also conveyed another way?
  - id: "412.2.1"
    title: Volume Gain for Wireline Telephones
    chapter: "4"
    statement: Analogue and digital wired telephones have volume gain that meets 47 CFR 68.317.
    person: Does the wired telephone's volume gain meet 47 CFR 68.317?
  - id: "412.2.2"
    title: Volume Gain for Non-Wireline ICT
    chapter: "4"
    statement: Other products with two-way voice have a way to raise the volume.
    person: Can the user raise the volume of voice calls on a product that is not a wired telephone?
  - id: "412.3.1"
    title: Wireless Handsets
    chapter: "4"
    statement: Wireless handsets meet ANSI/IEEE C63.19-2011, on working with hearing aids.
    person: Does the wireless handset meet ANSI/IEEE C63.19-2011 for interference and magnetic coupling?
  - id: "412.3.2"
    title: Wireline Handsets
    chapter: "4"
    statement: Wired handsets, cordless ones included, meet TIA-1083-B, on working with hearing aids.
    person: Does the wired or cordless handset meet TIA-1083-B for interference and magnetic coupling?
  - id: "412.4"
    title: Digital Encoding of Speech
    chapter: "4"
    statement: On IP networks, speech is sent and received as ITU-T G.722.2 or IETF RFC 6716 specifies.
    person: Can the product send and receive speech over IP in G.722.2 or Opus (RFC 6716)?
  - id: "412.6"
    title: Caller ID
    chapter: "4"
    statement: Caller identification and like functions can be both seen and heard.
    person: Can the caller's identity be both seen and heard?
  - id: "412.7"
    title: Video Communication
    chapter: "4"
    statement: Real-time video is good enough for sign language.
    person: Is the real-time video sharp and smooth enough for a conversation in sign language?
  - id: "412.8.1"
    title: TTY Connectability
    chapter: "4"
    statement: A voice product without its own TTY function has a standard, non-acoustic connection for a TTY.
    person: Does the product work as a TTY, or have a standard non-acoustic connection for one?
  - id: "412.8.2"
    title: Voice and Hearing Carry Over
    chapter: "4"
    statement: The microphone can be switched on and off, so that the user can mix speech with a TTY.
    person: Can the user switch the microphone on and off, to mix speech with the use of a TTY?
  - id: "412.8.3"
    title: Signal Compatibility
    chapter: "4"
    statement: >-
      A product that works with the public telephone network supports the common non-proprietary TTY signals.
    person: Does the product support all common non-proprietary TTY signals on the public telephone network?
  - id: "412.8.4"
    title: Voice Mail and Other Messaging Systems
    chapter: "4"
    statement: Voice mail, automatic attendants, voice menus and caller identification work with a TTY.
    person: >-
      Can someone with a TTY use voice mail, automatic attendants, voice menus and caller identification?
  - id: "413.1.1"
    title: Decoding and Display of Closed Captions
    chapter: "4"
    statement: Players and displays decode and show closed captions.
    person: Does each player and display decode and show closed captions?
  - id: "413.1.2"
    title: Pass-Through of Closed Caption Data
    chapter: "4"
    statement: Cables and other equipment in between pass caption data on.
    person: Do the cables and other equipment in between pass closed caption data on?
  - id: "414.1.1"
    title: Digital Television Tuners
    chapter: "4"
    statement: Digital television tuners process audio description as ATSC A/53 Part 5 (2014) specifies.
    person: Does the digital television tuner process audio description as ATSC A/53 Part 5 (2014) specifies?
  - id: "414.1.2"
    title: Other ICT
    chapter: "4"
    statement: Other hardware that shows or processes video with sound can process audio description.
    person: Can hardware that is not a television tuner play or pass on a video's audio description?
  - id: "415.1.1"
    title: Caption Controls
    chapter: "4"
    statement: Hardware with controls for volume also has controls to select captions.
    note: Devices for personal use are exempt if system-wide settings can switch captions on.
    person: If the hardware has controls for volume, does it have controls for captions too?
  - id: "415.1.2"
    title: Audio Description Controls
    chapter: "4"
    statement: Hardware with controls to select a programme also has controls to select audio description.
    note: Devices for personal use are exempt if system-wide settings can switch audio description on.
    person: >-
      If the hardware has controls to select a programme, does it have controls for audio description too?
  - id: "502.2.1"
    title: User Control of Accessibility Features
    chapter: "5"
    statement: Platform software lets users control the accessibility features that it documents.
    person: Can users control each accessibility feature that the platform's documentation names?
  - id: "502.2.2"
    title: No Disruption of Accessibility Features
    chapter: "5"
    statement: Software does not disturb the platform's documented accessibility features.
    note: >-
      A web application that meets WCAG 2.0, and has no access to platform accessibility services, is exempt
      from 502 and 503.
    person: Do the platform's documented accessibility features keep working with the software?
  - id: "502.3.1"
    title: Object Information
    chapter: "5"
    statement: >-
      Assistive technology can read each object's role, states, properties, bounds, name and description.
    person: >-
      Can assistive technology read the role, states, properties, bounds, name and description of each object?
  - id: "502.3.2"
    title: Modification of Object Information
    chapter: "5"
    statement: Assistive technology can set the states and properties that a user can.
    person: Can assistive technology set each state and property that a user can?
  - id: "502.3.3"
    title: Row, Column, and Headers
    chapter: "5"
    statement: Assistive technology can read the rows, columns and headers of each object in a data table.
    person: >-
      Can assistive technology read the rows, columns and headers of each cell in the software's data tables?
  - id: "502.3.4"
    title: Values
    chapter: "5"
    statement: Assistive technology can read an object's value, and the set or range of values that it allows.
    person: Can assistive technology read each object's current value, and the values that it allows?
  - id: "502.3.5"
    title: Modification of Values
    chapter: "5"
    statement: Assistive technology can set the values that a user can.
    person: Can assistive technology set each value that a user can?
  - id: "502.3.6"
    title: Label Relationships
    chapter: "5"
    statement: Assistive technology can tell which component labels which.
    person: Can assistive technology tell which component of the software is the label of which other?
  - id: "502.3.7"
    title: Hierarchical Relationships
    chapter: "5"
    statement: Assistive technology can tell which component holds which.
    person: Can assistive technology find the parent and the children of each component?
  - id: "502.3.8"
    title: Text
    chapter: "5"
    statement: Assistive technology can read the content, attributes and bounds of text on the screen.
    person: >-
      Can assistive technology read the content, attributes and bounds of all text that the software shows?
  - id: "502.3.9"
    title: Modification of Text
    chapter: "5"
    statement: Assistive technology can set the text that a user can.
    person: Can assistive technology enter and change each text that a user can?
  - id: "502.3.10"
    title: List of Actions
    chapter: "5"
    statement: Assistive technology can list all the actions that an object offers.
    person: Can assistive technology list all the actions of each object?
  - id: "502.3.11"
    title: Actions on Objects
    chapter: "5"
    statement: Assistive technology can carry out the actions that an object offers.
    person: Can assistive technology carry out each object's actions?
  - id: "502.3.12"
    title: Focus Cursor
    chapter: "5"
    statement: Assistive technology can follow the focus, the text cursor and the selection.
    person: Can assistive technology follow the software's focus, text cursor and selection?
  - id: "502.3.13"
    title: Modification of Focus Cursor
    chapter: "5"
    statement: Assistive technology can set the focus, the text cursor and the selection as a user can.
    person: Can assistive technology move the focus, text cursor and selection as a user can?
  - id: "502.3.14"
    title: Event Notification
    chapter: "5"
    statement: >-
      Assistive technology is told of events that matter to the user, such as a change of state, value, name,
      description or bounds.
    person: Is assistive technology told when a component's state, value, name, description or bounds change?
  - id: "502.4"
    title: Platform Accessibility Features
    chapter: "5"
    statement: >-
      Platforms have seven features from ANSI/HFES 200.2. They cover key sequences, delayed key acceptance,
      double strikes, visual alternatives to sound, synchronised audio, speech output and captions.
    person: >-
      Does the platform offer sticky keys, slow keys, bounce keys, visual alerts, audio in step with visual
      events, speech output and captions?
  - id: "503.2"
    title: User Preferences
    chapter: "5"
    statement: >-
      Applications allow the platform's settings for colour, contrast, font, text size and focus cursor. Those
      isolated from the platform, such as web applications, are exempt.
    person: >-
      Does the application follow the user's platform settings for colour, contrast, font, text size and focus
      cursor?
  - id: "503.3"
    title: Alternative User Interfaces
    chapter: "5"
    statement: >-
      An alternative interface that works as assistive technology uses the platform's and other standard
      accessibility services.
    person: >-
      Does each alternative interface that works as assistive technology use the platform's and other standard
      accessibility services?
  - id: "503.4.1"
    title: Caption Controls
    chapter: "5"
    statement: >-
      The controls for captions are on the same menu level as those for volume or for selecting a programme.
    person: >-
      Are the controls for captions on the same menu level as those for volume or for selecting a programme?
  - id: "503.4.2"
    title: Audio Description Controls
    chapter: "5"
    statement: >-
      The controls for audio description are on the same menu level as those for volume or for selecting a
      programme.
    person: >-
      Are the controls for audio description on the same menu level as those for volume or for selecting a
      programme?
  - id: "504.2"
    title: Content Creation or Editing
    chapter: "5"
    statement: >-
      An authoring tool has a mode that makes content which meets WCAG 2.0 at levels A and AA. Authors can
      override its accessibility information.
    note: Tools that only edit plain source code are exempt.
    person: >-
      Can authors make content that meets WCAG 2.0 A and AA with each feature and format, and override its
      accessibility information?
  - id: "504.2.1"
    title: Preservation of Information Provided for Accessibility in Format Conversion
    chapter: "5"
    statement: >-
      When an authoring tool converts or saves content, it keeps the accessibility information that the new
      format can hold.
    person: >-
      Does accessibility information survive when the authoring tool converts or saves content, wherever the
      format can hold it?
  - id: "504.2.2"
    title: PDF Export
    chapter: "5"
    statement: An authoring tool that exports PDF 1.7 can also export PDF/UA-1.
    person: If the authoring tool exports PDF, can it export files that meet PDF/UA-1?
  - id: "504.3"
    title: Prompts
    chapter: "5"
    statement: >-
      An authoring tool has a mode that prompts authors to make content which meets WCAG 2.0 at levels A and
      AA.
    person: Can the authoring tool prompt authors to make content that meets WCAG 2.0 A and AA?
  - id: "504.4"
    title: Templates
    chapter: "5"
    statement: >-
      An authoring tool with templates has ones, for a range of uses, that allow content which meets WCAG 2.0
      at levels A and AA.
    person: >-
      Does the authoring tool have templates, for a range of uses, whose content can meet WCAG 2.0 A and AA?
  - id: "602.2"
    title: Accessibility and Compatibility Features
    chapter: "6"
    statement: >-
      The documentation lists the features for accessibility and for assistive technology that chapters 4 and
      5 demand, and explains their use.
    person: >-
      Does the documentation list the features for accessibility and for assistive technology, and explain how
      to use them?
  - id: "602.3"
    title: Electronic Support Documentation
    chapter: "6"
    statement: >-
      Electronic documentation, with self-service support on the web, meets WCAG 2.0 at levels A and AA.
    person: >-
      Does all electronic documentation, with the self-service support on the web, meet WCAG 2.0 at levels A
      and AA?
  - id: "602.4"
    title: Alternate Formats for Non-Electronic Support Documentation
    chapter: "6"
    statement: >-
      Documentation that is not electronic comes, on request, in formats that people with disabilities can
      use.
    person: Can someone get documentation that exists only in print in a format that they can use, on request?
    about: organisation
  - id: "603.2"
    title: Information on Accessibility and Compatibility Features
    chapter: "6"
    statement: >-
      Support services give information on the accessibility and compatibility features that the documentation
      must list.
    person: >-
      Can the support services tell users about each documented feature for accessibility and for assistive
      technology?
    about: organisation
  - id: "603.3"
    title: Accommodation of Communication Needs
    chapter: "6"
    statement: >-
      Support services meet the communication needs of people with disabilities, directly or by referral.
    person: >-
      Can people with disabilities communicate with the support services in a way that suits them, directly or
      by referral?
    about: organisation
