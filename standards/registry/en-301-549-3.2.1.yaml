id: en-301-549-3.2.1
title: EN 301 549 V3.2.1, Accessibility requirements for ICT products and services
publisher: ETSI, CEN and CENELEC
edition: "V3.2.1"
status: published
enforcement: reference
source: ETSI catalogue, EN 301 549 V3.2.1
grade: S
checked: 2026-12-25
summary: >-
  The earlier edition of the European accessibility standard, which follows WCAG 2.1. V4.1.1 is newer, but its
  citation in the Official Journal is not confirmed.
covers: the clauses of chapters 4 to 13 for which a conformance report (VPAT 2.5) needs an answer
chapters:
  - {id: "4", title: Functional Performance Statements}
  - {id: "5", title: Generic Requirements}
  - {id: "6", title: ICT with Two-Way Voice Communication}
  - {id: "7", title: ICT with Video Capabilities}
  - {id: "8", title: Hardware}
  - {id: "9", title: Web}
  - {id: "10", title: Non-Web Documents}
  - {id: "11", title: Software}
  - {id: "12", title: Documentation and Support Services}
  - {id: "13", title: ICT Providing Relay or Emergency Service Access}
requirements:
  # The "needs" of these clauses are a model's choice of the requirements whose failure shuts such a user out.
  - id: "4.2.1"
    title: Usage without vision
    chapter: "4"
    needs: [wcag-2.2/1.1.1, wcag-2.2/1.2.1, wcag-2.2/1.2.3, wcag-2.2/1.2.5, wcag-2.2/1.3.1, wcag-2.2/1.3.2,
      wcag-2.2/1.3.3, wcag-2.2/1.4.1, wcag-2.2/1.4.2, wcag-2.2/2.1.1, wcag-2.2/2.1.2, wcag-2.2/2.2.1,
      wcag-2.2/2.4.1, wcag-2.2/2.4.2, wcag-2.2/2.4.3, wcag-2.2/2.4.4, wcag-2.2/2.4.6, wcag-2.2/3.1.1,
      wcag-2.2/3.1.2, wcag-2.2/3.2.1, wcag-2.2/3.2.2, wcag-2.2/3.3.1, wcag-2.2/3.3.2, wcag-2.2/4.1.2,
      wcag-2.2/4.1.3, en-301-549-3.2.1/5.1.3, en-301-549-3.2.1/7.2]
    statement: A product with visual modes of use has at least one that needs no sight.
    person: Can someone who cannot see find, understand and operate every function?
  - id: "4.2.2"
    title: Usage with limited vision
    chapter: "4"
    needs: [wcag-2.2/1.3.3, wcag-2.2/1.4.1, wcag-2.2/1.4.3, wcag-2.2/1.4.4, wcag-2.2/1.4.5, wcag-2.2/1.4.10,
      wcag-2.2/1.4.11, wcag-2.2/1.4.12, wcag-2.2/1.4.13, wcag-2.2/2.4.7, en-301-549-3.2.1/5.1.4]
    statement: A product with visual modes of use has features that help people use the sight that they have.
    person: Can someone with low vision use every function, for example with magnification or more contrast?
  - id: "4.2.3"
    title: Usage without perception of colour
    chapter: "4"
    needs: [wcag-2.2/1.4.1, wcag-2.2/1.4.3, wcag-2.2/1.4.11]
    statement: A product with visual modes of use has a visual one that does not depend on seeing colour.
    person: Can someone who cannot tell colours apart use every function by sight?
  - id: "4.2.4"
    title: Usage without hearing
    chapter: "4"
    needs: [wcag-2.2/1.2.1, wcag-2.2/1.2.2, wcag-2.2/1.2.4, en-301-549-3.2.1/6.2, en-301-549-3.2.1/7.1]
    statement: A product that uses sound has at least one mode of use that needs no hearing.
    person: Can someone who cannot hear use every function, and get all that the sound conveys?
  - id: "4.2.5"
    title: Usage with limited hearing
    chapter: "4"
    needs: [wcag-2.2/1.2.1, wcag-2.2/1.2.2, wcag-2.2/1.2.4, wcag-2.2/1.4.2, en-301-549-3.2.1/7.1]
    statement: A product that uses sound has features that make the sound easier to hear.
    person: >-
      Can someone who is hard of hearing use every function, for example with louder, clearer sound or less
      background noise?
  - id: "4.2.6"
    title: Usage with no or limited vocal capability
    chapter: "4"
    statement: A product that takes voice input has at least one mode of use that needs no voice.
    person: Can someone use every function without speaking or making any sound?
  - id: "4.2.7"
    title: Usage with limited manipulation or strength
    chapter: "4"
    needs: [wcag-2.2/1.3.4, wcag-2.2/2.1.1, wcag-2.2/2.1.2, wcag-2.2/2.1.4, wcag-2.2/2.2.1, wcag-2.2/2.4.3,
      wcag-2.2/2.4.7, wcag-2.2/2.5.1, wcag-2.2/2.5.2, wcag-2.2/2.5.3, wcag-2.2/2.5.4, en-301-549-3.2.1/5.5]
    statement: >-
      A product that is worked by hand offers other actions, which need no fine movement, no strength and no
      two actions at once.
    person: >-
      Can someone use every function without fine movement, hand strength or working two controls at once?
  - id: "4.2.8"
    title: Usage with limited reach
    chapter: "4"
    needs: [en-301-549-3.2.1/8.3]
    statement: >-
      A free-standing or installed product has all that is needed to work it within the reach of all users.
    person: Can someone in a wheelchair, or of short stature, reach all that is needed to work the product?
  - id: "4.2.9"
    title: Minimize photosensitive seizure triggers
    chapter: "4"
    needs: [wcag-2.2/2.3.1]
    statement: >-
      A product with visual modes of use has at least one that keeps the risk of seizures from light as low as
      possible.
    person: Can every function be used without flashes or patterns that could set off a seizure?
  - id: "4.2.10"
    title: Usage with limited cognition, language or learning
    chapter: "4"
    needs: [wcag-2.2/1.3.5, wcag-2.2/2.2.1, wcag-2.2/2.2.2, wcag-2.2/2.4.6, wcag-2.2/3.2.1, wcag-2.2/3.2.2,
      wcag-2.2/3.2.3, wcag-2.2/3.2.4, wcag-2.2/3.3.1, wcag-2.2/3.3.2, wcag-2.2/3.3.3, wcag-2.2/3.3.4]
    statement: The product has features or a presentation that make it simpler to understand and use.
    person: >-
      Do plain wording, clear steps, enough time and help with errors let someone with a cognitive or learning
      disability use every function?
  - id: "4.2.11"
    title: Privacy
    chapter: "4"
    statement: People who use the accessibility features keep their privacy.
    person: Does someone who uses the accessibility features have as much privacy as any other user?
  - id: "5.1.2.2"
    title: Assistive technology
    chapter: "5"
    statement: >-
      Closed functionality, which assistive technology cannot reach, works without the user attaching or
      installing any. Personal headsets and induction loops are allowed.
    person: >-
      Can each closed function be used without attaching or installing assistive technology, other than a
      headset or an induction loop?
  - id: "5.1.3.1"
    title: Audio output of visual information
    chapter: "5"
    statement: >-
      Functions that are closed to screen readers and need visual information have a mode that works without
      sight.
    person: >-
      Can each function that is closed to screen readers be used without sight, through audio or another
      non-visual output?
  - id: "5.1.3.2"
    title: Auditory output delivery including speech
    chapter: "5"
    statement: >-
      Audio for closed functions comes from the product itself, or through a standard headset connection that
      can be used without sight.
    person: >-
      Does the audio for closed functions play from the product, or through a standard headset that can be
      connected without sight?
  - id: "5.1.3.3"
    title: Auditory output correlation
    chapter: "5"
    statement: Audio for closed functions lets the user relate what is heard to what the screen shows.
    note: The standard recommends this, and does not demand it.
    person: >-
      Can a listener match the audio of closed functions to the screen, including its structure and order?
  - id: "5.1.3.4"
    title: Speech output user control
    chapter: "5"
    statement: The user can stop and repeat the speech of closed functions, where security allows.
    person: Can the user interrupt and repeat the speech of closed functions, wherever security allows?
  - id: "5.1.3.5"
    title: Speech output automatic interruption
    chapter: "5"
    statement: The speech of closed functions stops when the user acts, and when new speech starts.
    person: Does the speech of closed functions break off when the user acts, and when new speech begins?
  - id: "5.1.3.6"
    title: Speech output for non-text content
    chapter: "5"
    statement: >-
      Closed functions speak an alternative for each piece of non-text content, unless it is decoration or
      formatting.
    person: >-
      Do closed functions speak an equal alternative for each image and other non-text content that is not
      decoration?
  - id: "5.1.3.7"
    title: Speech output for video information
    chapter: "5"
    statement: Where a closed function needs recorded video, speech gives the same information.
    person: Does speech give all the information of each recorded video that a closed function needs?
  - id: "5.1.3.8"
    title: Masked entry
    chapter: "5"
    statement: >-
      Closed functions do not speak masked characters, unless the audio is private or the user has allowed it.
    person: >-
      Are masked characters, as in a PIN, spoken only over private audio or after the user has allowed it?
  - id: "5.1.3.9"
    title: Private access to personal data
    chapter: "5"
    statement: >-
      Closed functions speak private data only over private audio that can be connected without sight, or in
      another way that the user picks.
    person: >-
      Is private data spoken only over private audio that can be connected without sight, or in a way that the
      user has picked?
  - id: "5.1.3.10"
    title: Non-interfering audio output
    chapter: "5"
    statement: >-
      While closed functions give audio, no interfering sound of more than three seconds plays by itself.
    person: >-
      Is the audio of closed functions free of other sound that starts by itself and lasts more than three
      seconds?
  - id: "5.1.3.11"
    title: Private listening volume
    chapter: "5"
    statement: The volume of private audio for closed functions can be set without sight.
    person: Can the user set the volume of the headset or handset for closed functions without sight?
  - id: "5.1.3.12"
    title: Speaker volume
    chapter: "5"
    statement: >-
      Speakers for closed functions have a stepped volume control that needs no sight, and reach at least 65
      dBA.
    person: Can the user raise the speaker's volume in steps, without sight, to at least 65 dBA?
  - id: "5.1.3.13"
    title: Volume reset
    chapter: "5"
    statement: >-
      A function can reset the volume of closed functions to 65 dBA or less after each use. A single user's
      product is exempt.
    person: Does a shared product have a function that resets the volume to 65 dBA or less after each use?
  - id: "5.1.3.14"
    title: Spoken languages
    chapter: "5"
    statement: >-
      Closed functions speak the language on the screen. Names, technical terms, outside content and languages
      that the user chose or cannot select by ear are exempt.
    person: >-
      Do closed functions speak in the language on the screen, apart from names, technical terms, outside
      content and the user's own choice?
  - id: "5.1.3.15"
    title: Non-visual error identification
    chapter: "5"
    statement: >-
      When a closed function with speech detects an input error, the speech names and describes the item.
    person: Does the speech of closed functions name and describe each item in which an input error is found?
  - id: "5.1.3.16"
    title: Receipts, tickets, and transactional outputs
    chapter: "5"
    statement: >-
      Speech gives all that is needed to finish or check a self-service transaction. Printed itineraries and
      maps are exempt.
    person: >-
      Does speech give all that a receipt or ticket holds which is needed to finish or check the transaction?
  - id: "5.1.4"
    title: Functionality closed to text enlargement
    chapter: "5"
    statement: >-
      Where text cannot be enlarged by other software, one mode shows a capital H at 0.7 degrees or more from
      the stated viewing distance.
    person: >-
      Can all needed text be shown so that a capital H spans at least 0.7 degrees at the stated viewing
      distance?
  - id: "5.1.5"
    title: Visual output for auditory information
    chapter: "5"
    statement: Where a closed function needs sound, the same information is also shown.
    person: Is all that a closed function conveys by sound also shown, for example as captions or text?
  - id: "5.1.6.1"
    title: Closed functionality
    chapter: "5"
    statement: Functions that are closed to keyboards can all be worked without sight.
    person: Can each function that takes no keyboard be worked without sight?
  - id: "5.1.6.2"
    title: Input focus
    chapter: "5"
    statement: >-
      Where functions are closed to keyboards, the means that moves the focus to an element also moves it
      away.
    person: Without a keyboard, can the focus leave each element by the same means that brought it there?
  - id: "5.1.7"
    title: Access without speech
    chapter: "5"
    statement: Closed functions that take speech can also be worked by another kind of input.
    person: Can each closed function that takes speech also be worked without speaking?
  - id: "5.2"
    title: Activation of accessibility features
    chapter: "5"
    statement: >-
      A documented accessibility feature can be switched on by a method that suits the need which it serves.
    person: Can the people whom each documented accessibility feature serves switch it on by themselves?
  - id: "5.3"
    title: Biometrics
    chapter: "5"
    statement: No single biological trait is the only way to identify a user or to control the product.
    person: >-
      Wherever a fingerprint, face, voice or other trait identifies a user or controls the product, is there
      another way?
  - id: "5.4"
    title: Preservation of accessibility information during conversion
    chapter: "5"
    statement: >-
      A conversion keeps all documented, non-proprietary accessibility information that the new format can
      hold.
    person: >-
      When the product converts content, does it keep the text alternatives, captions and other accessibility
      information that the new format can hold?
  - id: "5.5.1"
    title: Means of operation
    chapter: "5"
    statement: A part that must be grasped, pinched or turned with the wrist has an accessible alternative.
    person: Can each part that needs grasping, pinching or a turn of the wrist also be worked another way?
  - id: "5.5.2"
    title: Operable parts discernibility
    chapter: "5"
    statement: Each operable part can be told from the others without sight, and without setting it off.
    person: Can someone find and tell apart each operable part without sight, and without setting it off?
  - id: "5.6.1"
    title: Tactile or auditory status
    chapter: "5"
    statement: If a lock or toggle shows its state, touch or sound also tells it, without working the control.
    person: Can the visible state of each lock or toggle also be felt or heard, without changing it?
  - id: "5.6.2"
    title: Visual status
    chapter: "5"
    statement: If a lock or toggle gives its state by touch or sound, the state can also be seen.
    person: Can the state of each lock or toggle that is felt or heard also be seen?
  - id: "5.7"
    title: Key repeat
    chapter: "5"
    statement: >-
      If key repeat cannot be switched off, its delay can be set to 2 seconds and its rate to one character
      every 2 seconds.
    person: Can key repeat be switched off, or set to wait at least 2 seconds before each repeat?
  - id: "5.8"
    title: Double-strike key acceptance
    chapter: "5"
    statement: >-
      A keyboard or keypad can be set to ignore a second press of the same key for at least half a second.
    person: >-
      Can the keyboard or keypad be set to ignore a second press of the same key for at least 0.5 seconds?
  - id: "5.9"
    title: Simultaneous user actions
    chapter: "5"
    statement: Whatever needs two actions at once can also be done one action at a time.
    person: Can all that uses two keys, fingers or hands at once also be done one action at a time?
  - id: "6.1"
    title: Audio bandwidth for speech
    chapter: "6"
    statement: Two-way voice is encoded and decoded with frequencies up to at least 7,000 Hz.
    person: Can voice calls carry sound up to at least 7,000 Hz in both directions?
  - id: "6.2.1.1"
    title: RTT communication
    chapter: "6"
    statement: >-
      A product with two-way voice also offers two-way real-time text, unless that would need added input or
      output hardware.
    person: >-
      Wherever there is two-way voice, can users also exchange real-time text, unless that needs added
      hardware?
  - id: "6.2.1.2"
    title: Concurrent voice and text
    chapter: "6"
    statement: Voice and real-time text work at the same time over one connection.
    person: Can a user talk and exchange real-time text at the same time, in one call?
  - id: "6.2.2.1"
    title: Visually distinguishable display
    chapter: "6"
    statement: >-
      Real-time text that is sent looks different from, and stands apart from, that which is received.
    person: Is sent real-time text shown apart from received text, and in a different look?
  - id: "6.2.2.2"
    title: Programmatically determinable send and receive direction
    chapter: "6"
    statement: Software can tell whether real-time text was sent or received, unless the function is closed.
    person: Can a screen reader tell sent real-time text from received text?
  - id: "6.2.2.3"
    title: Speaker identification
    chapter: "6"
    statement: A product that identifies who speaks also identifies who writes real-time text.
    person: If the product shows who is speaking, does it also show who is writing real-time text?
  - id: "6.2.2.4"
    title: Visual indicator of Audio with RTT
    chapter: "6"
    statement: A product with voice and real-time text shows when there is sound on the line.
    person: Does the display show, in real time, when someone in the call is making sound?
  - id: "6.2.3"
    title: Interoperability
    chapter: "6"
    statement: >-
      Real-time text works with other products by the network's standard: ITU-T V.18, RFC 4103, the IMS
      protocols or another published common specification.
    person: >-
      Does real-time text work with other products through V.18, RFC 4103, IMS or another published
      specification that suits the network?
  - id: "6.2.4"
    title: RTT responsiveness
    chapter: "6"
    statement: Real-time text goes to the network or platform within 500 ms of each smallest unit of entry.
    person: Is each character, or other smallest unit of real-time text, sent within 500 ms?
  - id: "6.3"
    title: Caller ID
    chapter: "6"
    statement: >-
      Caller identification and like functions come as text, which software can read unless the function is
      closed.
    person: Is the caller's identity shown as text, and can a screen reader read it?
  - id: "6.4"
    title: Alternatives to voice-based services
    chapter: "6"
    statement: Voice mail, automatic attendants and voice menus can be used without hearing or speech.
    person: Can someone use voice mail, automatic attendants and voice menus without hearing or speaking?
  - id: "6.5.2"
    title: Resolution
    chapter: "6"
    statement: Video in calls supports at least QVGA resolution. VGA is preferred.
    person: Do video calls support a resolution of at least 320 by 240 pixels?
  - id: "6.5.3"
    title: Frame rate
    chapter: "6"
    statement: Video in calls supports at least 20 frames a second, and 30 is preferred.
    person: Do video calls support at least 20 frames a second?
  - id: "6.5.4"
    title: Synchronization between audio and video
    chapter: "6"
    statement: Speech and video in a call are at most 100 ms apart.
    person: Do the speech and the picture of a video call stay within 100 ms of each other?
  - id: "6.5.5"
    title: Visual indicator of audio with video
    chapter: "6"
    statement: A video call shows when there is sound.
    person: Does a video call show, in real time, when someone is making sound?
  - id: "6.5.6"
    title: Speaker identification with video (sign language) communication
    chapter: "6"
    statement: >-
      A product that identifies who speaks also identifies who signs, once the start of signing is indicated.
    person: If a video call shows who is speaking, can it also show who is signing?
  - id: "7.1.1"
    title: Captioning playback
    chapter: "7"
    statement: >-
      A product that plays video with sound can show its captions, and lets the user choose to see closed
      captions.
    person: Can the player show a video's captions, and can the user switch closed captions on?
  - id: "7.1.2"
    title: Captioning synchronization
    chapter: "7"
    statement: >-
      Captions appear within 100 ms of their time stamp. Live captions appear within 100 ms of reaching the
      player.
    person: Does each caption appear within 100 ms of its time stamp, or of its arrival if it is live?
  - id: "7.1.3"
    title: Preservation of captioning
    chapter: "7"
    statement: >-
      A product that transmits, converts or records video with sound keeps its captions fit to be shown in
      time.
    person: Do captions survive, with their timing, when the product transmits, converts or records video?
  - id: "7.1.4"
    title: Captions characteristics
    chapter: "7"
    statement: The user can adapt how captions look, unless they are characters that cannot be changed.
    person: >-
      Can the user change the look of captions, such as size, font, colour and background, unless they are
      fixed images?
  - id: "7.1.5"
    title: Spoken subtitles
    chapter: "7"
    statement: >-
      A product that plays video with sound can speak its captions, unless software cannot read their text.
    person: Can the user have a video's captions spoken, wherever software can read their text?
  - id: "7.2.1"
    title: Audio description playback
    chapter: "7"
    statement: >-
      A product that plays video with sound lets the user select and play its audio description, or else
      choose among its sound tracks.
    person: Can the user select and play a video's audio description, or a sound track that holds it?
  - id: "7.2.2"
    title: Audio description synchronization
    chapter: "7"
    statement: Audio description stays in time with the picture and the sound.
    person: Does the player keep audio description in time with the video and its sound?
  - id: "7.2.3"
    title: Preservation of audio description
    chapter: "7"
    statement: >-
      A product that transmits, converts or records video with sound keeps its audio description fit to be
      played in time.
    person: >-
      Does audio description survive, with its timing, when the product transmits, converts or records video?
  - id: "7.3"
    title: User controls for captions and audio description
    chapter: "7"
    statement: >-
      In a product that mainly plays video, captions and audio description take no more steps than the main
      media controls.
    person: >-
      Can captions and audio description be switched on in as few steps as the main controls, such as play and
      volume?
  - id: "8.1.2"
    title: Standard connections
    chapter: "8"
    statement: >-
      Hardware with connections for input or output devices has at least one of an open industry standard,
      directly or by a common adapter.
    person: >-
      Does at least one connection for input or output devices follow an open standard, such as USB or
      Bluetooth, directly or by adapter?
  - id: "8.1.3"
    title: Colour
    chapter: "8"
    statement: On hardware, colour is never the only visual means to inform, prompt or set things apart.
    person: Is all that the hardware conveys by colour also shown another way, such as by shape or text?
  - id: "8.2.1.1"
    title: Speech volume range
    chapter: "8"
    statement: The volume of the hardware's speech can be adjusted over at least 18 dB.
    person: Can the user adjust the volume of speech over a range of at least 18 dB?
  - id: "8.2.1.2"
    title: Incremental volume control
    chapter: "8"
    statement: A stepped volume control has at least one step at 12 dB above the lowest setting.
    person: Does a stepped volume control have a step 12 dB above its lowest setting?
  - id: "8.2.2.1"
    title: Fixed-line devices
    chapter: "8"
    statement: >-
      A fixed-line device that is held to the ear couples magnetically to hearing aids, by ETSI ES 200 381-1,
      and bears the T symbol.
    person: Does the fixed-line handset meet ETSI ES 200 381-1 for magnetic coupling, and bear the T symbol?
  - id: "8.2.2.2"
    title: Wireless communication devices
    chapter: "8"
    statement: >-
      A wireless device that is held to the ear couples magnetically to hearing aids, by ETSI ES 200 381-2.
    person: Does the wireless handset meet ETSI ES 200 381-2 for magnetic coupling to hearing aids?
  - id: "8.3.2.1"
    title: Unobstructed high forward reach
    chapter: "8"
    statement: >-
      With nothing in the way of a forward reach, one of each type of operable part is at most 1,220 mm high.
    note: Stationary hardware needs either the forward reach of 8.3.2 or the side reach of 8.3.3.
    person: For a clear forward reach, is one of each type of operable part at most 1,220 mm above the floor?
  - id: "8.3.2.2"
    title: Unobstructed low forward reach
    chapter: "8"
    statement: >-
      With nothing in the way of a forward reach, one of each type of operable part is at least 380 mm high.
    person: For a clear forward reach, is one of each type of operable part at least 380 mm above the floor?
  - id: "8.3.2.3.1"
    title: Clear space
    chapter: "8"
    statement: Clear space runs under a built-in obstruction at least as far as the user must reach over it.
    person: >-
      Does clear space run under the built-in obstruction at least as far as the user must reach over it?
  - id: "8.3.2.3.2"
    title: Obstructed (< 510 mm) forward reach
    chapter: "8"
    statement: >-
      Over a built-in obstruction less than 510 mm deep, one of each type of operable part is at most 1,220 mm
      high.
    person: >-
      Over an obstruction less than 510 mm deep, is one of each type of operable part at most 1,220 mm high?
  - id: "8.3.2.3.3"
    title: Obstructed (< 635 mm) forward reach
    chapter: "8"
    statement: >-
      Over a built-in obstruction from 510 mm to under 635 mm deep, one of each type of operable part is at
      most 1,120 mm high.
    person: >-
      Over an obstruction 510 to 635 mm deep, is one of each type of operable part at most 1,120 mm high?
  - id: "8.3.2.4"
    title: Knee and toe clearance width
    chapter: "8"
    statement: Space under a built-in obstruction that serves as access space is at least 760 mm wide.
    person: Is the space for knees and toes under the hardware at least 760 mm wide?
  - id: "8.3.2.5"
    title: Toe clearance
    chapter: "8"
    statement: >-
      Toe space, below 230 mm, runs from 430 to 635 mm under a built-in obstruction. It extends at most 150 mm
      past the knee space.
    person: >-
      Does the space below 230 mm run 430 to 635 mm under the hardware, and at most 150 mm past the knee
      space?
  - id: "8.3.2.6"
    title: Knee clearance
    chapter: "8"
    statement: >-
      Knee space is 280 to 635 mm deep at a height of 230 mm, and at least 205 mm deep at 685 mm. It may
      narrow by 25 mm for each 150 mm of height.
    person: >-
      Is the knee space 280 to 635 mm deep at a height of 230 mm, and at least 205 mm deep at 685 mm? Does it
      narrow by at most 25 mm for each 150 mm of height?
  - id: "8.3.3.1"
    title: Unobstructed high side reach
    chapter: "8"
    statement: >-
      For a side reach past at most 255 mm, one of each type of operable part is at most 1,220 mm high.
    note: Stationary hardware needs either the forward reach of 8.3.2 or the side reach of 8.3.3.
    person: For a clear side reach, is one of each type of operable part at most 1,220 mm above the floor?
  - id: "8.3.3.2"
    title: Unobstructed low side reach
    chapter: "8"
    statement: >-
      For a side reach past at most 255 mm, one of each type of operable part is at least 380 mm high.
    person: For a clear side reach, is one of each type of operable part at least 380 mm above the floor?
  - id: "8.3.3.3.1"
    title: Obstructed (≤ 255 mm) side reach
    chapter: "8"
    statement: >-
      A built-in obstruction up to 255 mm deep is under 865 mm high. Over it, one of each type of operable
      part is at most 1,220 mm high.
    person: >-
      Is an obstruction up to 255 mm deep under 865 mm high, with one of each type of part at most 1,220 mm
      high?
  - id: "8.3.3.3.2"
    title: Obstructed (≤ 610 mm) side reach
    chapter: "8"
    statement: >-
      A built-in obstruction 255 to 610 mm deep is under 865 mm high. Over it, one of each type of operable
      part is at most 1,170 mm high.
    person: >-
      Is an obstruction 255 to 610 mm deep under 865 mm high, with one of each type of part at most 1,170 mm
      high?
  - id: "8.3.4.1"
    title: Change in level
    chapter: "8"
    statement: >-
      A floor within the hardware slopes by at most 1:48. A step may be 6.4 mm high, or 13 mm if it slopes by
      at most 1:2.
    person: >-
      Is each change of floor level a ramp of at most 1:48, a step up to 6.4 mm, or a 1:2 bevel up to 13 mm?
  - id: "8.3.4.2"
    title: Clear floor or ground space
    chapter: "8"
    statement: An operating area within the hardware has a clear floor of at least 760 by 1,220 mm.
    person: Does the operating area have a clear floor of at least 760 by 1,220 mm?
  - id: "8.3.4.3.1"
    title: General
    chapter: "8"
    statement: An access space within the hardware has at least one whole side open.
    person: Is at least one whole side of the access space free of obstruction?
  - id: "8.3.4.3.2"
    title: Forward approach
    chapter: "8"
    statement: An alcove more than 610 mm deep that is entered forwards is at least 915 mm wide.
    person: Is each alcove that is entered forwards, and is more than 610 mm deep, at least 915 mm wide?
  - id: "8.3.4.3.3"
    title: Parallel approach
    chapter: "8"
    statement: An alcove more than 380 mm deep that is entered sideways is at least 1,525 mm wide.
    person: Is each alcove that is entered sideways, and is more than 380 mm deep, at least 1,525 mm wide?
  - id: "8.3.5"
    title: Visibility
    chapter: "8"
    statement: >-
      One of each type of screen can be read from 1,015 mm above the middle of the operating area's floor.
    person: >-
      Can one of each type of screen be read from 1,015 mm above the middle of the operating area's floor?
  - id: "8.3.6"
    title: Installation instructions
    chapter: "8"
    statement: >-
      Stationary hardware comes with instructions on how to install it accessibly in its surroundings.
    person: >-
      Do the installation instructions say how to site the hardware so that it meets the rules on reach, space
      and visibility?
  - id: "8.4.1"
    title: Numeric keys
    chapter: "8"
    statement: On a rectangular numeric keypad, the 5 key feels different from the others.
    person: Can the 5 key of each physical numeric keypad be told from the others by touch?
  - id: "8.4.2.1"
    title: Means of operation of mechanical parts
    chapter: "8"
    statement: >-
      A mechanical control that must be grasped, pinched or turned with the wrist has an accessible
      alternative.
    person: >-
      Can each mechanical control that needs grasping, pinching or a turn of the wrist also be worked another
      way?
  - id: "8.4.2.2"
    title: Force of operation of mechanical parts
    chapter: "8"
    statement: A control that needs more than 22.2 N has an accessible alternative that needs less.
    person: Can each mechanical control, or an alternative to it, be worked with at most 22.2 N?
  - id: "8.4.3"
    title: Keys, tickets and fare cards
    chapter: "8"
    statement: If it matters which way round a key, ticket or fare card goes, touch can tell.
    person: Can the right way round of each key, ticket and fare card be told by touch, where it matters?
  - id: "8.5"
    title: Tactile indication of speech mode
    chapter: "8"
    statement: Shared hardware with speech has a mark that can be felt, for the means to start the speech.
    person: On shared hardware with speech, can someone find by touch how to start the speech?
  - id: "9.1.1.1"
    title: Non-text Content
    chapter: "9"
    statement: Each web page meets success criterion 1.1.1 of WCAG 2.1.
    same-as: wcag-2.2/1.1.1
  - id: "9.1.2.1"
    title: Audio-only and Video-only (Prerecorded)
    chapter: "9"
    statement: Each web page meets success criterion 1.2.1 of WCAG 2.1.
    same-as: wcag-2.2/1.2.1
  - id: "9.1.2.2"
    title: Captions (Prerecorded)
    chapter: "9"
    statement: Each web page meets success criterion 1.2.2 of WCAG 2.1.
    same-as: wcag-2.2/1.2.2
  - id: "9.1.2.3"
    title: Audio Description or Media Alternative (Prerecorded)
    chapter: "9"
    statement: Each web page meets success criterion 1.2.3 of WCAG 2.1.
    same-as: wcag-2.2/1.2.3
  - id: "9.1.2.4"
    title: Captions (Live)
    chapter: "9"
    statement: Each web page meets success criterion 1.2.4 of WCAG 2.1.
    same-as: wcag-2.2/1.2.4
  - id: "9.1.2.5"
    title: Audio Description (Prerecorded)
    chapter: "9"
    statement: Each web page meets success criterion 1.2.5 of WCAG 2.1.
    same-as: wcag-2.2/1.2.5
  - id: "9.1.3.1"
    title: Info and Relationships
    chapter: "9"
    statement: Each web page meets success criterion 1.3.1 of WCAG 2.1.
    same-as: wcag-2.2/1.3.1
  - id: "9.1.3.2"
    title: Meaningful Sequence
    chapter: "9"
    statement: Each web page meets success criterion 1.3.2 of WCAG 2.1.
    same-as: wcag-2.2/1.3.2
  - id: "9.1.3.3"
    title: Sensory Characteristics
    chapter: "9"
    statement: Each web page meets success criterion 1.3.3 of WCAG 2.1.
    same-as: wcag-2.2/1.3.3
  - id: "9.1.3.4"
    title: Orientation
    chapter: "9"
    statement: Each web page meets success criterion 1.3.4 of WCAG 2.1.
    same-as: wcag-2.2/1.3.4
  - id: "9.1.3.5"
    title: Identify Input Purpose
    chapter: "9"
    statement: Each web page meets success criterion 1.3.5 of WCAG 2.1.
    same-as: wcag-2.2/1.3.5
  - id: "9.1.4.1"
    title: Use of Color
    chapter: "9"
    statement: Each web page meets success criterion 1.4.1 of WCAG 2.1.
    same-as: wcag-2.2/1.4.1
  - id: "9.1.4.2"
    title: Audio Control
    chapter: "9"
    statement: Each web page meets success criterion 1.4.2 of WCAG 2.1.
    same-as: wcag-2.2/1.4.2
  - id: "9.1.4.3"
    title: Contrast (Minimum)
    chapter: "9"
    statement: Each web page meets success criterion 1.4.3 of WCAG 2.1.
    same-as: wcag-2.2/1.4.3
  - id: "9.1.4.4"
    title: Resize Text
    chapter: "9"
    statement: Each web page meets success criterion 1.4.4 of WCAG 2.1.
    same-as: wcag-2.2/1.4.4
  - id: "9.1.4.5"
    title: Images of Text
    chapter: "9"
    statement: Each web page meets success criterion 1.4.5 of WCAG 2.1.
    same-as: wcag-2.2/1.4.5
  - id: "9.1.4.10"
    title: Reflow
    chapter: "9"
    statement: Each web page meets success criterion 1.4.10 of WCAG 2.1.
    same-as: wcag-2.2/1.4.10
  - id: "9.1.4.11"
    title: Non-text Contrast
    chapter: "9"
    statement: Each web page meets success criterion 1.4.11 of WCAG 2.1.
    same-as: wcag-2.2/1.4.11
  - id: "9.1.4.12"
    title: Text Spacing
    chapter: "9"
    statement: Each web page meets success criterion 1.4.12 of WCAG 2.1.
    same-as: wcag-2.2/1.4.12
  - id: "9.1.4.13"
    title: Content on Hover or Focus
    chapter: "9"
    statement: Each web page meets success criterion 1.4.13 of WCAG 2.1.
    same-as: wcag-2.2/1.4.13
  - id: "9.2.1.1"
    title: Keyboard
    chapter: "9"
    statement: Each web page meets success criterion 2.1.1 of WCAG 2.1.
    same-as: wcag-2.2/2.1.1
  - id: "9.2.1.2"
    title: No Keyboard Trap
    chapter: "9"
    statement: Each web page meets success criterion 2.1.2 of WCAG 2.1.
    same-as: wcag-2.2/2.1.2
  - id: "9.2.1.4"
    title: Character Key Shortcuts
    chapter: "9"
    statement: Each web page meets success criterion 2.1.4 of WCAG 2.1.
    same-as: wcag-2.2/2.1.4
  - id: "9.2.2.1"
    title: Timing Adjustable
    chapter: "9"
    statement: Each web page meets success criterion 2.2.1 of WCAG 2.1.
    same-as: wcag-2.2/2.2.1
  - id: "9.2.2.2"
    title: Pause, Stop, Hide
    chapter: "9"
    statement: Each web page meets success criterion 2.2.2 of WCAG 2.1.
    same-as: wcag-2.2/2.2.2
  - id: "9.2.3.1"
    title: Three Flashes or Below Threshold
    chapter: "9"
    statement: Each web page meets success criterion 2.3.1 of WCAG 2.1.
    same-as: wcag-2.2/2.3.1
  - id: "9.2.4.1"
    title: Bypass Blocks
    chapter: "9"
    statement: Each web page meets success criterion 2.4.1 of WCAG 2.1.
    same-as: wcag-2.2/2.4.1
  - id: "9.2.4.2"
    title: Page Titled
    chapter: "9"
    statement: Each web page meets success criterion 2.4.2 of WCAG 2.1.
    same-as: wcag-2.2/2.4.2
  - id: "9.2.4.3"
    title: Focus Order
    chapter: "9"
    statement: Each web page meets success criterion 2.4.3 of WCAG 2.1.
    same-as: wcag-2.2/2.4.3
  - id: "9.2.4.4"
    title: Link Purpose (In Context)
    chapter: "9"
    statement: Each web page meets success criterion 2.4.4 of WCAG 2.1.
    same-as: wcag-2.2/2.4.4
  - id: "9.2.4.5"
    title: Multiple Ways
    chapter: "9"
    statement: Each web page meets success criterion 2.4.5 of WCAG 2.1.
    same-as: wcag-2.2/2.4.5
  - id: "9.2.4.6"
    title: Headings and Labels
    chapter: "9"
    statement: Each web page meets success criterion 2.4.6 of WCAG 2.1.
    same-as: wcag-2.2/2.4.6
  - id: "9.2.4.7"
    title: Focus Visible
    chapter: "9"
    statement: Each web page meets success criterion 2.4.7 of WCAG 2.1.
    same-as: wcag-2.2/2.4.7
  - id: "9.2.5.1"
    title: Pointer Gestures
    chapter: "9"
    statement: Each web page meets success criterion 2.5.1 of WCAG 2.1.
    same-as: wcag-2.2/2.5.1
  - id: "9.2.5.2"
    title: Pointer Cancellation
    chapter: "9"
    statement: Each web page meets success criterion 2.5.2 of WCAG 2.1.
    same-as: wcag-2.2/2.5.2
  - id: "9.2.5.3"
    title: Label in Name
    chapter: "9"
    statement: Each web page meets success criterion 2.5.3 of WCAG 2.1.
    same-as: wcag-2.2/2.5.3
  - id: "9.2.5.4"
    title: Motion Actuation
    chapter: "9"
    statement: Each web page meets success criterion 2.5.4 of WCAG 2.1.
    same-as: wcag-2.2/2.5.4
  - id: "9.3.1.1"
    title: Language of Page
    chapter: "9"
    statement: Each web page meets success criterion 3.1.1 of WCAG 2.1.
    same-as: wcag-2.2/3.1.1
  - id: "9.3.1.2"
    title: Language of Parts
    chapter: "9"
    statement: Each web page meets success criterion 3.1.2 of WCAG 2.1.
    same-as: wcag-2.2/3.1.2
  - id: "9.3.2.1"
    title: On Focus
    chapter: "9"
    statement: Each web page meets success criterion 3.2.1 of WCAG 2.1.
    same-as: wcag-2.2/3.2.1
  - id: "9.3.2.2"
    title: On Input
    chapter: "9"
    statement: Each web page meets success criterion 3.2.2 of WCAG 2.1.
    same-as: wcag-2.2/3.2.2
  - id: "9.3.2.3"
    title: Consistent Navigation
    chapter: "9"
    statement: Each web page meets success criterion 3.2.3 of WCAG 2.1.
    same-as: wcag-2.2/3.2.3
  - id: "9.3.2.4"
    title: Consistent Identification
    chapter: "9"
    statement: Each web page meets success criterion 3.2.4 of WCAG 2.1.
    same-as: wcag-2.2/3.2.4
  - id: "9.3.3.1"
    title: Error Identification
    chapter: "9"
    statement: Each web page meets success criterion 3.3.1 of WCAG 2.1.
    same-as: wcag-2.2/3.3.1
  - id: "9.3.3.2"
    title: Labels or Instructions
    chapter: "9"
    statement: Each web page meets success criterion 3.3.2 of WCAG 2.1.
    same-as: wcag-2.2/3.3.2
  - id: "9.3.3.3"
    title: Error Suggestion
    chapter: "9"
    statement: Each web page meets success criterion 3.3.3 of WCAG 2.1.
    same-as: wcag-2.2/3.3.3
  - id: "9.3.3.4"
    title: Error Prevention (Legal, Financial, Data)
    chapter: "9"
    statement: Each web page meets success criterion 3.3.4 of WCAG 2.1.
    same-as: wcag-2.2/3.3.4
  - id: "9.4.1.1"
    title: Parsing
    chapter: "9"
    statement: >-
      Markup has complete tags, proper nesting, no repeated attributes and unique ids, unless its own
      specification allows otherwise.
    note: >-
      WCAG 2.2 removed this criterion. The W3C's errata to WCAG 2.0 and 2.1 count it as met by all HTML and
      XML.
    person: Is all web content written in HTML or XML, or else in markup that parses without such faults?
  - id: "9.4.1.2"
    title: Name, Role, Value
    chapter: "9"
    statement: Each web page meets success criterion 4.1.2 of WCAG 2.1.
    same-as: wcag-2.2/4.1.2
  - id: "9.4.1.3"
    title: Status Messages
    chapter: "9"
    statement: Each web page meets success criterion 4.1.3 of WCAG 2.1.
    same-as: wcag-2.2/4.1.3
  - id: "9.6"
    title: WCAG conformance requirements
    chapter: "9"
    needs: [en-301-549-3.2.1/9]
    statement: >-
      Each web page meets the five conformance requirements of WCAG 2.1 at level AA. They cover the level,
      full pages, complete processes, supported technologies and non-interference.
    person: >-
      Do whole pages, and all steps of each process, meet level AA of WCAG 2.1 in ways that assistive
      technology supports? Does no other content get in the way?
  - id: "10.1.1.1"
    title: Non-text Content
    chapter: "10"
    statement: Each non-web document meets success criterion 1.1.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.1.1
    person: >-
      In each non-web document, does each image, icon, chart and control have text that does its job, and does
      a screen reader skip decoration?
  - id: "10.1.2.1"
    title: Audio-only and Video-only (Prerecorded)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.2.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.2.1
    person: >-
      In each non-web document, does each sound recording have a full transcript, and each silent video an
      equal text or audio track?
  - id: "10.1.2.2"
    title: Captions (Prerecorded)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.2.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.2.2
    person: >-
      In each non-web document, does each recorded video with sound have accurate captions of its speech and
      meaningful sounds?
  - id: "10.1.2.3"
    title: Audio Description or Media Alternative (Prerecorded)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.2.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.2.3
    person: >-
      In each non-web document, does each recorded video with sound have audio description or a full text
      version?
  - id: "10.1.2.4"
    title: Captions (Live)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.2.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.2.4
    person: In each non-web document, does each live video with sound have captions?
  - id: "10.1.2.5"
    title: Audio Description (Prerecorded)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.2.5 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.2.5
    person: >-
      In each non-web document, does the soundtrack or an audio description tell the important visual
      information of each recorded video?
  - id: "10.1.3.1"
    title: Info and Relationships
    chapter: "10"
    statement: Each non-web document meets success criterion 1.3.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.3.1
    person: >-
      In each non-web document, can assistive technology read the headings, lists, tables, labels and other
      structure that the eye sees?
  - id: "10.1.3.2"
    title: Meaningful Sequence
    chapter: "10"
    statement: Each non-web document meets success criterion 1.3.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.3.2
    person: >-
      In each non-web document, does a screen reader meet the content in an order that keeps its meaning?
  - id: "10.1.3.3"
    title: Sensory Characteristics
    chapter: "10"
    statement: Each non-web document meets success criterion 1.3.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.3.3
    person: >-
      In each non-web document, can each instruction be followed without relying on shape, colour, size,
      position or sound?
  - id: "10.1.3.4"
    title: Orientation
    chapter: "10"
    statement: Each non-web document meets success criterion 1.3.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.3.4
    person: >-
      In each non-web document, does all work in both portrait and landscape, unless one of them is essential?
  - id: "10.1.3.5"
    title: Identify Input Purpose
    chapter: "10"
    statement: Each non-web document meets success criterion 1.3.5 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.3.5
    person: >-
      In each non-web document, can software tell the purpose of each field that asks about the user, where
      the technology allows?
  - id: "10.1.4.1"
    title: Use of Color
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.1
    person: In each non-web document, is all that colour conveys also shown another way?
  - id: "10.1.4.2"
    title: Audio Control
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.2
    person: >-
      In each non-web document, can sound that plays by itself for more than 3 seconds be stopped, or turned
      down apart from the system's volume?
  - id: "10.1.4.3"
    title: Contrast (Minimum)
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.3
    person: >-
      In each non-web document, does text have a contrast of at least 4.5:1, or 3:1 if it is large, apart from
      logos and incidental text?
  - id: "10.1.4.4"
    title: Resize Text
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.4
    person: >-
      In each non-web document, can text be enlarged to 200% without assistive technology, and with no loss of
      content or function?
  - id: "10.1.4.5"
    title: Images of Text
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.5 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.5
    person: >-
      In each non-web document, is text real text and not an image, unless the image is essential or the user
      can adapt it?
  - id: "10.1.4.10"
    title: Reflow
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.10 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.10
    person: >-
      In each non-web document, does content fit 320 CSS pixels across without loss or two-way scrolling,
      unless it needs two dimensions? For content that scrolls sideways, the limit is 256 down.
  - id: "10.1.4.11"
    title: Non-text Contrast
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.11 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.11
    person: >-
      In each non-web document, do controls, their states and meaningful graphics have a contrast of at least
      3:1?
  - id: "10.1.4.12"
    title: Text Spacing
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.12 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.12
    person: >-
      In each non-web document, is nothing lost when the user widens the spacing of lines, paragraphs, words
      and letters, where the markup allows that?
  - id: "10.1.4.13"
    title: Content on Hover or Focus
    chapter: "10"
    statement: Each non-web document meets success criterion 1.4.13 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/1.4.13
    person: >-
      In each non-web document, can content that appears on hover or focus be dismissed and hovered over, and
      does it stay until the user is done?
  - id: "10.2.1.1"
    title: Keyboard
    chapter: "10"
    statement: Each non-web document meets success criterion 2.1.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.1.1
    person: >-
      In each non-web document, can every function be worked by keyboard with no timed keystrokes, unless it
      depends on the path of a movement?
  - id: "10.2.1.2"
    title: No Keyboard Trap
    chapter: "10"
    statement: Each non-web document meets success criterion 2.1.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.1.2
    person: >-
      In each non-web document, can the keyboard's focus leave every component, by standard keys or by a
      method that the user is told?
  - id: "10.2.1.4"
    title: Character Key Shortcuts
    chapter: "10"
    statement: Each non-web document meets success criterion 2.1.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.1.4
    person: >-
      In each non-web document, can each single-character shortcut be switched off or remapped, or does it
      work only while its control has the focus?
  - id: "10.2.2.1"
    title: Timing Adjustable
    chapter: "10"
    statement: Each non-web document meets success criterion 2.2.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.2.1
    person: >-
      In each non-web document, can each time limit be switched off, adjusted or extended, unless it is
      real-time, essential or over 20 hours?
  - id: "10.2.2.2"
    title: Pause, Stop, Hide
    chapter: "10"
    statement: Each non-web document meets success criterion 2.2.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.2.2
    person: >-
      In each non-web document, can the user pause, stop or hide whatever updates by itself, or moves or
      blinks for more than 5 seconds?
  - id: "10.2.3.1"
    title: Three Flashes or Below Threshold
    chapter: "10"
    statement: Each non-web document meets success criterion 2.3.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.3.1
    person: >-
      In each non-web document, does nothing flash more than three times a second, unless it stays under the
      flash thresholds?
  - id: "10.2.4.2"
    title: Document Titled
    chapter: "10"
    statement: Each non-web document meets success criterion 2.4.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.4.2
    person: In each non-web document, is there a title that tells its topic or purpose?
  - id: "10.2.4.3"
    title: Focus Order
    chapter: "10"
    statement: Each non-web document meets success criterion 2.4.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.4.3
    person: >-
      In each non-web document, does the focus move in an order that keeps the meaning and the operation?
  - id: "10.2.4.4"
    title: Link Purpose (In Context)
    chapter: "10"
    statement: Each non-web document meets success criterion 2.4.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.4.4
    person: >-
      In each non-web document, is the purpose of each link clear from its text, or from its text and its
      context?
  - id: "10.2.4.6"
    title: Headings and Labels
    chapter: "10"
    statement: Each non-web document meets success criterion 2.4.6 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.4.6
    person: In each non-web document, does each heading and label tell its topic or purpose?
  - id: "10.2.4.7"
    title: Focus Visible
    chapter: "10"
    statement: Each non-web document meets success criterion 2.4.7 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.4.7
    person: In each non-web document, can the keyboard's focus always be seen?
  - id: "10.2.5.1"
    title: Pointer Gestures
    chapter: "10"
    statement: Each non-web document meets success criterion 2.5.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.5.1
    person: >-
      In each non-web document, can whatever takes several fingers or a traced path also be done with one
      pointer and no path, unless that is essential?
  - id: "10.2.5.2"
    title: Pointer Cancellation
    chapter: "10"
    statement: Each non-web document meets success criterion 2.5.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.5.2
    person: >-
      In each non-web document, can the user abort or undo each press of a pointer, unless acting on the press
      is essential?
  - id: "10.2.5.3"
    title: Label in Name
    chapter: "10"
    statement: Each non-web document meets success criterion 2.5.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.5.3
    person: >-
      In each non-web document, does the accessible name of each control hold the text of its visible label?
  - id: "10.2.5.4"
    title: Motion Actuation
    chapter: "10"
    statement: Each non-web document meets success criterion 2.5.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/2.5.4
    person: >-
      In each non-web document, can whatever responds to motion also be worked by controls, and can that
      response be switched off?
  - id: "10.3.1.1"
    title: Language of Document
    chapter: "10"
    statement: Each non-web document meets success criterion 3.1.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.1.1
    person: In each non-web document, can assistive technology tell the default human language?
  - id: "10.3.1.2"
    title: Language of Parts
    chapter: "10"
    statement: Each non-web document meets success criterion 3.1.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.1.2
    person: >-
      In each non-web document, can assistive technology tell the language of each passage, apart from names
      and technical terms?
  - id: "10.3.2.1"
    title: On Focus
    chapter: "10"
    statement: Each non-web document meets success criterion 3.2.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.2.1
    person: In each non-web document, does the context stay the same when a component gets the focus?
  - id: "10.3.2.2"
    title: On Input
    chapter: "10"
    statement: Each non-web document meets success criterion 3.2.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.2.2
    person: >-
      In each non-web document, does the context stay the same when a setting changes, unless the user was
      told beforehand?
  - id: "10.3.3.1"
    title: Error Identification
    chapter: "10"
    statement: Each non-web document meets success criterion 3.3.1 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.3.1
    person: In each non-web document, is each detected input error pointed out and described in text?
  - id: "10.3.3.2"
    title: Labels or Instructions
    chapter: "10"
    statement: Each non-web document meets success criterion 3.3.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.3.2
    person: In each non-web document, does each input have a label or instructions?
  - id: "10.3.3.3"
    title: Error Suggestion
    chapter: "10"
    statement: Each non-web document meets success criterion 3.3.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.3.3
    person: >-
      In each non-web document, is a correction suggested for each input error where one is known, unless that
      would harm security or the purpose?
  - id: "10.3.3.4"
    title: Error Prevention (Legal, Financial, Data)
    chapter: "10"
    statement: Each non-web document meets success criterion 3.3.4 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/3.3.4
    person: >-
      In each non-web document, can each legal or financial step, test answer or change to stored data be
      undone, checked for errors or confirmed?
  - id: "10.4.1.1"
    title: Parsing
    chapter: "10"
    statement: Each non-web document meets success criterion 4.1.1 of WCAG 2.1, as it applies to documents.
    person: >-
      In each non-web document, does markup that assistive technology reads have complete tags, proper
      nesting, no repeated attributes and unique ids?
  - id: "10.4.1.2"
    title: Name, Role, Value
    chapter: "10"
    statement: Each non-web document meets success criterion 4.1.2 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/4.1.2
    person: >-
      In each non-web document, can assistive technology read each control's name and role, set what a user
      can set, and learn of changes?
  - id: "10.4.1.3"
    title: Status Messages
    chapter: "10"
    statement: Each non-web document meets success criterion 4.1.3 of WCAG 2.1, as it applies to documents.
    adapts: wcag-2.2/4.1.3
    person: >-
      In each non-web document, can assistive technology announce each status message without the focus moving
      to it?
  - id: "10.5"
    title: Caption positioning
    chapter: "10"
    statement: Captions in a document's media do not hide information that matters.
    note: The standard recommends this, and does not demand it.
    person: >-
      Do the captions of media in each non-web document leave the important parts of the picture in view?
  - id: "10.6"
    title: Audio description timing
    chapter: "10"
    statement: Audio description in a document's media does not talk over sound that matters.
    note: The standard recommends this, and does not demand it.
    person: Does the audio description of media in each non-web document keep clear of the important sound?
  - id: "11.1.1.1.1"
    title: Non-text Content (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.1.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.1.1
    person: >-
      In the non-web software, does each image, icon, chart and control have text that does its job, and does
      a screen reader skip decoration?
  - id: "11.1.1.1.2"
    title: Non-text Content (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.6 stands in for success criterion
      1.1.1.
    same-as: en-301-549-3.2.1/5.1.3.6
    adapts: wcag-2.2/1.1.1
  - id: "11.1.2.1.1"
    title: Audio-only and Video-only (Prerecorded) (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.2.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.2.1
    person: >-
      In the non-web software, does each sound recording have a full transcript, and each silent video an
      equal text or audio track?
  - id: "11.1.2.1.2.1"
    title: Prerecorded Audio-only (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.5 stands in for success criterion
      1.2.1.
    same-as: en-301-549-3.2.1/5.1.5
    adapts: wcag-2.2/1.2.1
  - id: "11.1.2.1.2.2"
    title: Prerecorded Video-only (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.7 stands in for success criterion
      1.2.1.
    same-as: en-301-549-3.2.1/5.1.3.7
    adapts: wcag-2.2/1.2.1
  - id: "11.1.2.2"
    title: Captions (Prerecorded)
    chapter: "11"
    statement: Non-web software meets success criterion 1.2.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.2.2
    person: >-
      In the non-web software, does each recorded video with sound have accurate captions of its speech and
      meaningful sounds?
  - id: "11.1.2.3.1"
    title: Audio Description or Media Alternative (Prerecorded) (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.2.3 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.2.3
    person: >-
      In the non-web software, does each recorded video with sound have audio description or a full text
      version?
  - id: "11.1.2.3.2"
    title: Audio Description or Media Alternative (Prerecorded) (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.7 stands in for success criterion
      1.2.3.
    same-as: en-301-549-3.2.1/5.1.3.7
    adapts: wcag-2.2/1.2.3
  - id: "11.1.2.4"
    title: Captions (Live)
    chapter: "11"
    statement: Non-web software meets success criterion 1.2.4 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.2.4
    person: In the non-web software, does each live video with sound have captions?
  - id: "11.1.2.5"
    title: Audio Description (Prerecorded)
    chapter: "11"
    statement: Non-web software meets success criterion 1.2.5 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.2.5
    person: >-
      In the non-web software, does the soundtrack or an audio description tell the important visual
      information of each recorded video?
  - id: "11.1.3.1.1"
    title: Info and Relationships (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.3.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.3.1
    person: >-
      In the non-web software, can assistive technology read the headings, lists, tables, labels and other
      structure that the eye sees?
  - id: "11.1.3.1.2"
    title: Info and Relationships (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.3 stands in for success criterion
      1.3.1.
    same-as: en-301-549-3.2.1/5.1.3.3
    adapts: wcag-2.2/1.3.1
  - id: "11.1.3.2.1"
    title: Meaningful Sequence (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.3.2 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.3.2
    person: In the non-web software, does a screen reader meet the content in an order that keeps its meaning?
  - id: "11.1.3.2.2"
    title: Meaningful Sequence (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.3 stands in for success criterion
      1.3.2.
    same-as: en-301-549-3.2.1/5.1.3.3
    adapts: wcag-2.2/1.3.2
  - id: "11.1.3.3"
    title: Sensory Characteristics
    chapter: "11"
    statement: Non-web software meets success criterion 1.3.3 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.3.3
    person: >-
      In the non-web software, can each instruction be followed without relying on shape, colour, size,
      position or sound?
  - id: "11.1.3.4"
    title: Orientation
    chapter: "11"
    statement: Non-web software meets success criterion 1.3.4 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.3.4
    person: >-
      In the non-web software, does all work in both portrait and landscape, unless one of them is essential?
  - id: "11.1.3.5.1"
    title: Identify Input Purpose (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.3.5 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.3.5
    person: >-
      In the non-web software, can software tell the purpose of each field that asks about the user, where the
      technology allows?
  - id: "11.1.3.5.2"
    title: Identify Input Purpose (closed functionality)
    chapter: "11"
    statement: >-
      Non-web software that is closed to assistive technology can speak the purpose of each field that asks
      about the user.
    adapts: wcag-2.2/1.3.5
    person: >-
      Can the closed software speak the purpose of each field that asks about the user, such as a name or an
      address?
  - id: "11.1.4.1"
    title: Use of Color
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.1 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.1
    person: In the non-web software, is all that colour conveys also shown another way?
  - id: "11.1.4.2"
    title: Audio Control
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.2
    person: >-
      In the non-web software, can sound that plays by itself for more than 3 seconds be stopped, or turned
      down apart from the system's volume?
  - id: "11.1.4.3"
    title: Contrast (Minimum)
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.3 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.3
    person: >-
      In the non-web software, does text have a contrast of at least 4.5:1, or 3:1 if it is large, apart from
      logos and incidental text?
  - id: "11.1.4.4.1"
    title: Resize Text (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.4.4 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.4.4
    person: >-
      In the non-web software, can text be enlarged to 200% without assistive technology, and with no loss of
      content or function?
  - id: "11.1.4.4.2"
    title: Resize Text (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.4 stands in for success criterion
      1.4.4.
    same-as: en-301-549-3.2.1/5.1.4
    adapts: wcag-2.2/1.4.4
  - id: "11.1.4.5.1"
    title: Images of Text (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 1.4.5 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/1.4.5
    person: >-
      In the non-web software, is text real text and not an image, unless the image is essential or the user
      can adapt it?
  - id: "11.1.4.5.2"
    title: Images of Text (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.6 stands in for success criterion
      1.4.5.
    same-as: en-301-549-3.2.1/5.1.3.6
    adapts: wcag-2.2/1.4.5
  - id: "11.1.4.10"
    title: Reflow
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.10 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.10
    person: >-
      In the non-web software, does content fit 320 CSS pixels across without loss or two-way scrolling,
      unless it needs two dimensions? For content that scrolls sideways, the limit is 256 down.
  - id: "11.1.4.11"
    title: Non-text Contrast
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.11 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.11
    person: >-
      In the non-web software, do controls, their states and meaningful graphics have a contrast of at least
      3:1?
  - id: "11.1.4.12"
    title: Text Spacing
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.12 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.12
    person: >-
      In the non-web software, is nothing lost when the user widens the spacing of lines, paragraphs, words
      and letters, where the markup allows that?
  - id: "11.1.4.13"
    title: Content on Hover or Focus
    chapter: "11"
    statement: Non-web software meets success criterion 1.4.13 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/1.4.13
    person: >-
      In the non-web software, can content that appears on hover or focus be dismissed and hovered over, and
      does it stay until the user is done?
  - id: "11.2.1.1.1"
    title: Keyboard (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 2.1.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/2.1.1
    person: >-
      In the non-web software, can every function be worked by keyboard with no timed keystrokes, unless it
      depends on the path of a movement?
  - id: "11.2.1.1.2"
    title: Keyboard (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.6.1 stands in for success criterion
      2.1.1.
    same-as: en-301-549-3.2.1/5.1.6.1
    adapts: wcag-2.2/2.1.1
  - id: "11.2.1.2"
    title: No Keyboard Trap
    chapter: "11"
    statement: Non-web software meets success criterion 2.1.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.1.2
    person: >-
      In the non-web software, can the keyboard's focus leave every component, by standard keys or by a method
      that the user is told?
  - id: "11.2.1.4.1"
    title: Character Key Shortcuts (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 2.1.4 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/2.1.4
    person: >-
      In the non-web software, can each single-character shortcut be switched off or remapped, or does it work
      only while its control has the focus?
  - id: "11.2.1.4.2"
    title: Character Key Shortcuts (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.6.1 stands in for success criterion
      2.1.4.
    same-as: en-301-549-3.2.1/5.1.6.1
    adapts: wcag-2.2/2.1.4
  - id: "11.2.2.1"
    title: Timing Adjustable
    chapter: "11"
    statement: Non-web software meets success criterion 2.2.1 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.2.1
    person: >-
      In the non-web software, can each time limit be switched off, adjusted or extended, unless it is
      real-time, essential or over 20 hours?
  - id: "11.2.2.2"
    title: Pause, Stop, Hide
    chapter: "11"
    statement: Non-web software meets success criterion 2.2.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.2.2
    person: >-
      In the non-web software, can the user pause, stop or hide whatever updates by itself, or moves or blinks
      for more than 5 seconds?
  - id: "11.2.3.1"
    title: Three Flashes or Below Threshold
    chapter: "11"
    statement: Non-web software meets success criterion 2.3.1 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.3.1
    person: >-
      In the non-web software, does nothing flash more than three times a second, unless it stays under the
      flash thresholds?
  - id: "11.2.4.3"
    title: Focus Order
    chapter: "11"
    statement: Non-web software meets success criterion 2.4.3 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.4.3
    person: In the non-web software, does the focus move in an order that keeps the meaning and the operation?
  - id: "11.2.4.4"
    title: Link Purpose (In Context)
    chapter: "11"
    statement: Non-web software meets success criterion 2.4.4 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.4.4
    person: >-
      In the non-web software, is the purpose of each link clear from its text, or from its text and its
      context?
  - id: "11.2.4.6"
    title: Headings and Labels
    chapter: "11"
    statement: Non-web software meets success criterion 2.4.6 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.4.6
    person: In the non-web software, does each heading and label tell its topic or purpose?
  - id: "11.2.4.7"
    title: Focus Visible
    chapter: "11"
    statement: Non-web software meets success criterion 2.4.7 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.4.7
    person: In the non-web software, can the keyboard's focus always be seen?
  - id: "11.2.5.1"
    title: Pointer Gestures
    chapter: "11"
    statement: Non-web software meets success criterion 2.5.1 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.5.1
    person: >-
      In the non-web software, can whatever takes several fingers or a traced path also be done with one
      pointer and no path, unless that is essential?
  - id: "11.2.5.2"
    title: Pointer Cancellation
    chapter: "11"
    statement: Non-web software meets success criterion 2.5.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.5.2
    person: >-
      In the non-web software, can the user abort or undo each press of a pointer, unless acting on the press
      is essential?
  - id: "11.2.5.3.1"
    title: Label in Name (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 2.5.3 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/2.5.3
    person: >-
      In the non-web software, does the accessible name of each control hold the text of its visible label?
  - id: "11.2.5.3.2"
    title: Label in Name (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.3 stands in for success criterion
      2.5.3.
    same-as: en-301-549-3.2.1/5.1.3.3
    adapts: wcag-2.2/2.5.3
  - id: "11.2.5.4"
    title: Motion Actuation
    chapter: "11"
    statement: Non-web software meets success criterion 2.5.4 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/2.5.4
    person: >-
      In the non-web software, can whatever responds to motion also be worked by controls, and can that
      response be switched off?
  - id: "11.3.1.1.1"
    title: Language of Software (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 3.1.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/3.1.1
    person: In the non-web software, can assistive technology tell the default human language?
  - id: "11.3.1.1.2"
    title: Language of Software (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.14 stands in for success
      criterion 3.1.1.
    same-as: en-301-549-3.2.1/5.1.3.14
    adapts: wcag-2.2/3.1.1
  - id: "11.3.2.1"
    title: On Focus
    chapter: "11"
    statement: Non-web software meets success criterion 3.2.1 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/3.2.1
    person: In the non-web software, does the context stay the same when a component gets the focus?
  - id: "11.3.2.2"
    title: On Input
    chapter: "11"
    statement: Non-web software meets success criterion 3.2.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/3.2.2
    person: >-
      In the non-web software, does the context stay the same when a setting changes, unless the user was told
      beforehand?
  - id: "11.3.3.1.1"
    title: Error Identification (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 3.3.1 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/3.3.1
    person: In the non-web software, is each detected input error pointed out and described in text?
  - id: "11.3.3.1.2"
    title: Error Identification (closed functionality)
    chapter: "11"
    statement: >-
      Where non-web software is closed to assistive technology, clause 5.1.3.15 stands in for success
      criterion 3.3.1.
    same-as: en-301-549-3.2.1/5.1.3.15
    adapts: wcag-2.2/3.3.1
  - id: "11.3.3.2"
    title: Labels or Instructions
    chapter: "11"
    statement: Non-web software meets success criterion 3.3.2 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/3.3.2
    person: In the non-web software, does each input have a label or instructions?
  - id: "11.3.3.3"
    title: Error Suggestion
    chapter: "11"
    statement: Non-web software meets success criterion 3.3.3 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/3.3.3
    person: >-
      In the non-web software, is a correction suggested for each input error where one is known, unless that
      would harm security or the purpose?
  - id: "11.3.3.4"
    title: Error Prevention (Legal, Financial, Data)
    chapter: "11"
    statement: Non-web software meets success criterion 3.3.4 of WCAG 2.1, as it applies to software.
    adapts: wcag-2.2/3.3.4
    person: >-
      In the non-web software, can each legal or financial step, test answer or change to stored data be
      undone, checked for errors or confirmed?
  - id: "11.4.1.1.1"
    title: Parsing (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 4.1.1 of WCAG 2.1, as it
      applies to software.
    person: >-
      In the non-web software, does markup that assistive technology reads have complete tags, proper nesting,
      no repeated attributes and unique ids?
  - id: "11.4.1.2.1"
    title: Name, Role, Value (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 4.1.2 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/4.1.2
    person: >-
      In the non-web software, can assistive technology read each control's name and role, set what a user can
      set, and learn of changes?
  - id: "11.4.1.3.1"
    title: Status Messages (open functionality)
    chapter: "11"
    statement: >-
      Non-web software that is open to assistive technology meets success criterion 4.1.3 of WCAG 2.1, as it
      applies to software.
    adapts: wcag-2.2/4.1.3
    person: >-
      In the non-web software, can assistive technology announce each status message without the focus moving
      to it?
  - id: "11.5.2.1"
    title: Platform accessibility service support for software that provides a user interface
    chapter: "11"
    statement: >-
      Platform software has documented services through which applications work with assistive technology.
    person: >-
      Does the platform document and offer services through which its applications can meet 11.5.2.5 to
      11.5.2.17?
  - id: "11.5.2.2"
    title: Platform accessibility service support for assistive technologies
    chapter: "11"
    statement: >-
      Platform software has documented services through which assistive technology works with applications.
    person: >-
      Does the platform document and offer services through which assistive technology can read and operate
      its applications?
  - id: "11.5.2.3"
    title: Use of accessibility services
    chapter: "11"
    statement: >-
      Software with a user interface uses the platform's documented accessibility services. Where those fall
      short, it uses other documented ones.
    person: >-
      Does the software use the platform's accessibility services, and other documented services where those
      fall short?
  - id: "11.5.2.4"
    title: Assistive technology
    chapter: "11"
    statement: >-
      A product that is itself assistive technology uses the platform's documented accessibility services.
    person: Does the product, as assistive technology, use the platform's documented accessibility services?
  - id: "11.5.2.5"
    title: Object information
    chapter: "11"
    statement: Assistive technology can read each element's role, states, bounds, name and description.
    person: >-
      Can assistive technology read the role, states, bounds, name and description of each element of the
      software?
  - id: "11.5.2.6"
    title: Row, column, and headers
    chapter: "11"
    statement: Assistive technology can read the row, the column and any headers of each cell in a data table.
    person: >-
      Can assistive technology read the row, column and headers of each cell in the software's data tables?
  - id: "11.5.2.7"
    title: Values
    chapter: "11"
    statement: Assistive technology can read an element's value, and the least and greatest values of a range.
    person: Can assistive technology read each element's current value, and the ends of its range?
  - id: "11.5.2.8"
    title: Label relationships
    chapter: "11"
    statement: Assistive technology can tell which element labels which.
    person: Can assistive technology tell which element of the software is the label of which other?
  - id: "11.5.2.9"
    title: Parent-child relationships
    chapter: "11"
    statement: Assistive technology can read each element's parent and children.
    person: Can assistive technology find the parent and the children of each element of the software?
  - id: "11.5.2.10"
    title: Text
    chapter: "11"
    statement: Assistive technology can read the content, attributes and bounds of text on the screen.
    person: >-
      Can assistive technology read the content, attributes and bounds of all text that the software shows?
  - id: "11.5.2.11"
    title: List of available actions
    chapter: "11"
    statement: Assistive technology can list the actions that an element offers.
    person: Can assistive technology list the actions of each element of the software?
  - id: "11.5.2.12"
    title: Execution of available actions
    chapter: "11"
    statement: Assistive technology can carry out an element's actions, where security allows.
    person: Can assistive technology carry out each element's actions, wherever security allows?
  - id: "11.5.2.13"
    title: Tracking of focus and selection attributes
    chapter: "11"
    statement: Assistive technology can follow the focus, the text cursor and the selection.
    person: Can assistive technology follow the software's focus, text cursor and selection?
  - id: "11.5.2.14"
    title: Modification of focus and selection attributes
    chapter: "11"
    statement: >-
      Assistive technology can move the focus, the text cursor and the selection as a user can, where security
      allows.
    person: >-
      Can assistive technology move the focus, text cursor and selection as a user can, wherever security
      allows?
  - id: "11.5.2.15"
    title: Change notification
    chapter: "11"
    statement: >-
      The software tells assistive technology when the information that it exposes about an element changes.
    person: >-
      Is assistive technology told when an element's name, state, value, text, relations, actions or focus
      change?
  - id: "11.5.2.16"
    title: Modifications of states and properties
    chapter: "11"
    statement: >-
      Assistive technology can change the states and properties that a user can, where security allows.
    person: Can assistive technology change each state and property that a user can, wherever security allows?
  - id: "11.5.2.17"
    title: Modifications of values and text
    chapter: "11"
    statement: >-
      Assistive technology can change the values and text that a user can, by the platform's input methods,
      where security allows.
    person: Can assistive technology change each value and text that a user can, wherever security allows?
  - id: "11.6.1"
    title: User control of accessibility features
    chapter: "11"
    statement: Platform software lets users control the accessibility features that it documents for them.
    person: Can users control each accessibility feature that the platform's documentation offers them?
  - id: "11.6.2"
    title: No disruption of accessibility features
    chapter: "11"
    statement: >-
      Software does not disturb the platform's documented accessibility features, unless the user asks it to.
    person: >-
      Do the platform's accessibility features keep working with the software, unless the user asks otherwise?
  - id: "11.7"
    title: User preferences
    chapter: "11"
    statement: >-
      The interface follows the platform's settings for units, colour, contrast, font, text size and focus
      cursor, unless the user overrides them. Software that is designed to be isolated from its platform is
      exempt.
    person: >-
      Does the interface follow the user's platform or browser settings for units, colour, contrast, font,
      text size and focus cursor?
  - id: "11.8.1"
    title: Content technology
    chapter: "11"
    statement: >-
      An authoring tool meets 11.8.2 to 11.8.5 as far as its output format can hold accessibility information.
    person: >-
      Does the authoring tool support all the accessibility information that its output formats can hold?
  - id: "11.8.2"
    title: Accessible content creation
    chapter: "11"
    statement: An authoring tool lets and guides authors to make content that meets chapter 9 or 10.
    person: >-
      Does the authoring tool let authors make accessible web content or documents, and guide them to do so?
  - id: "11.8.3"
    title: Preservation of accessibility information in transformations
    chapter: "11"
    statement: >-
      When an authoring tool restructures or recodes content, it keeps the accessibility information that the
      output can hold.
    person: >-
      Does accessibility information survive when the authoring tool restructures or recodes content, wherever
      the output can hold it?
  - id: "11.8.4"
    title: Repair assistance
    chapter: "11"
    statement: An authoring tool that can detect a failure of chapter 9 or 10 suggests a repair.
    person: Does the authoring tool suggest a repair for each accessibility failure that it detects?
  - id: "11.8.5"
    title: Templates
    chapter: "11"
    statement: >-
      An authoring tool with templates has at least one that supports accessible content, and marks it as
      such.
    person: >-
      Does at least one of the authoring tool's templates support accessible content, and is it marked as
      such?
  - id: "12.1.1"
    title: Accessibility and compatibility features
    chapter: "12"
    statement: >-
      The product's documentation lists its features for accessibility and for assistive technology, and
      explains their use.
    person: >-
      Does the documentation list the features for accessibility and for assistive technology, and explain how
      to use them?
  - id: "12.1.2"
    title: Accessible documentation
    chapter: "12"
    statement: >-
      The product's documentation comes in a web format that meets chapter 9, or in another electronic format
      that meets chapter 10.
    person: >-
      Is the product's documentation available as web pages that meet chapter 9, or as documents that meet
      chapter 10?
  - id: "12.2.2"
    title: Information on accessibility and compatibility features
    chapter: "12"
    statement: >-
      Support services give information on the accessibility and compatibility features in the product's
      documentation.
    person: >-
      Can the support services tell users about each documented feature for accessibility and for assistive
      technology?
    about: organisation
  - id: "12.2.3"
    title: Effective communication
    chapter: "12"
    statement: >-
      Support services meet the communication needs of people with disabilities, directly or by referral.
    person: >-
      Can people with disabilities communicate with the support services in a way that suits them, directly or
      by referral?
    about: organisation
  - id: "12.2.4"
    title: Accessible documentation
    chapter: "12"
    statement: >-
      Documents from support services come in a web format that meets chapter 9, or in another electronic
      format that meets chapter 10.
    person: >-
      Is all that the support services hand out available as web pages that meet chapter 9, or documents that
      meet chapter 10?
    about: organisation
  - id: "13.1.2"
    title: Text relay services
    chapter: "13"
    statement: A text relay service converts between text and speech, so that users of each can converse.
    person: Does the relay service let someone who uses text converse with someone who uses speech?
  - id: "13.1.3"
    title: Sign relay services
    chapter: "13"
    statement: >-
      A sign relay service converts between sign language and speech, so that users of each can converse.
    person: Does the relay service let someone who signs converse with someone who uses speech?
  - id: "13.1.4"
    title: Lip-reading relay services
    chapter: "13"
    statement: A lip-reading relay service lets lip-readers converse with users of voice telephones.
    person: Does the relay service let someone who reads lips converse with someone on a voice telephone?
  - id: "13.1.5"
    title: Captioned telephony services
    chapter: "13"
    statement: >-
      A captioned telephony service gives a deaf or hard of hearing user captions of the other party's speech.
    person: Does the service caption the incoming speech of a call for a user who is deaf or hard of hearing?
  - id: "13.1.6"
    title: Speech to speech relay services
    chapter: "13"
    statement: >-
      A speech to speech relay service helps telephone users with a speech, language or cognitive disability
      to converse with anyone.
    person: >-
      Does the relay service help someone with a speech, language or cognitive disability to converse by
      telephone?
  - id: "13.2"
    title: Access to relay services
    chapter: "13"
    statement: >-
      A two-way system that is specified for relay services does not block calls to or from them by voice,
      real-time text or video.
    person: >-
      Can users make and take calls through relay services, by each of voice, real-time text and video that
      the system offers?
  - id: "13.3"
    title: Access to emergency services
    chapter: "13"
    statement: >-
      A two-way system that is specified for emergency services does not block calls to or from them by voice,
      real-time text or video.
    person: >-
      Can users reach, and be called by, emergency services by each of voice, real-time text and video that
      the system offers?
