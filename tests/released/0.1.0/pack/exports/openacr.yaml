title: "DRAFT: Acme Notes Accessibility Conformance Report"
product:
  name: "Acme Notes"
  version: "2.4"
  description: "Helps a person find their own notes."
author:
  email: "access@example.com"
vendor:
  company_name: "Acme"
  email: "access@example.com"
report_date: "2026-12-29"
notes: "DRAFT: 51 of the criteria at levels A and AA are not evaluated. A finished report allows that only at level AAA.\n\nThe product does not claim WCAG 2.2.\n\nThe statuses hold on 2026-12-29, for the files with the digest db9453435ab35779f2b80df666a8646d4f39fd46349fd82e2284874829e066ae. These files are those of commit 0f3aede8eb65437bd5d851580d0913b4c6ab1acb.\n\nKnown problem: The list of notes needs a sideways scroll.\n\nContact: access@example.com\n\nNo program can establish whether readers understand the text, whether a screen-reader user can finish a task or whether a risk treatment works in practice.\n\nThe ledger has lost 1 recording, which may have held failures: Removed for a test. (Release team, 2026-12-29, signed by Release team).\n\nLeft out: no rule looks at the files in customers.\n\nLeft out: prose is read only in docs/\\*\\*.\n\nLeft out: only the pairs that the config lists are tested in web/theme.css.\n\nLeft out: prose/wordy-phrase is switched off in docs/terms.md.\n\nLeft out: an event log had lost a part by 2026-12-29, for this reason: One object was removed for a test..\n\nThe ledger was not checked at the level \"outside\". It needs a key or a recording that someone else holds.\n\nWaiver of prose/complex-word in docs/terms.md, which passes nothing: A contract sets the words. (Legal team, until 2099-01-01).\n\nWaiver of acme-1/scan, which passes nothing: The hash guards no secret. (Security team, until 2099-01-01)."
evaluation_methods_used: "Written by zag-audit 0.1.0. Each row follows from the evidence in the product's ledger, and names it. A row supports its criterion only when all its evidence has passed on the present files. Any failure gives Does Not Support, however little of the product it touches."
catalog: "2.5-edition-wcag-2.2-en"
chapters:
  success_criteria_level_a:
    criteria:
      - num: "1.1.1"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "Status: failed. a11y/missing-name: It has 1 finding, in web/home.a11y.json. Nobody has answered: Does each image, icon, chart and control have text that does its job, and does a screen reader skip decoration? Current check prose/missing-alt-text: passed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 2 files. Current check a11y/missing-name: failed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 1 tree. It cannot tell whether a page has changed, except by that page's own file. Accepted, which opens the gate and passes nothing: 1 by the baseline. It lies above the level that is claimed."
      - num: "1.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each sound recording have a full transcript, and each silent video an equal text or audio track? It lies above the level that is claimed."
      - num: "1.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each recorded video with sound have accurate, well-timed captions that include speakers and meaningful sounds? It lies above the level that is claimed."
      - num: "1.2.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can someone who cannot see each recorded video get its visual information from audio description or a full text version? It lies above the level that is claimed."
      - num: "1.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Are the headings, lists, tables, labels and groups that you see also exposed to assistive technology, or described in text? It lies above the level that is claimed."
      - num: "1.3.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does the content keep its meaning in the order that a screen reader reads it? It lies above the level that is claimed."
      - num: "1.3.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can someone follow every instruction without perceiving shape, colour, size, position, orientation or sound? It lies above the level that is claimed."
      - num: "1.4.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does everything that colour signals, such as errors, links and chart series, also have another visible cue? It lies above the level that is claimed."
      - num: "1.4.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users pause, stop or separately turn down each sound that plays by itself for over 3 seconds? It lies above the level that is claimed."
      - num: "2.1.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you finish every task with only a keyboard and no timed keystrokes, apart from input that depends on a path? It lies above the level that is claimed."
      - num: "2.1.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you leave every component by keyboard, with the usual keys or a method that the page explains? It lies above the level that is claimed."
      - num: "2.1.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can each character-only shortcut be switched off or remapped, or does it work only while its control has focus? It lies above the level that is claimed."
      - num: "2.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users switch off, lengthen tenfold or repeatedly extend each time limit that is not exempt? It lies above the level that is claimed."
      - num: "2.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users pause, stop or hide non-essential movement that lasts over 5 seconds, and control each non-essential automatic update? It lies above the level that is claimed."
      - num: "2.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does all content flash at most three times in any second, or measure below both flash thresholds? It lies above the level that is claimed."
      - num: "2.4.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users get past repeated blocks, such as navigation, by a skip link, landmarks or headings? It lies above the level that is claimed."
      - num: "2.4.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does the title of each page tell its subject or purpose? It lies above the level that is claimed."
      - num: "2.4.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: When you tab through each page and dialog, does the order keep the meaning and let you finish the task? It lies above the level that is claimed."
      - num: "2.4.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you tell what each link does from its text plus its sentence, paragraph, list item or table headers? It lies above the level that is claimed."
      - num: "2.5.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each non-essential pinch, swipe or similar gesture have an alternative that takes simple taps or clicks? It lies above the level that is claimed."
      - num: "2.5.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users cancel or undo each accidental press, for example by moving away before release, unless acting on the press is essential? It lies above the level that is claimed."
      - num: "2.5.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does the accessible name of each labelled control include its visible words, so that speaking them selects it? It lies above the level that is claimed."
      - num: "2.5.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each non-exempt function that responds to shaking, tilting or gesturing have an ordinary control and an off switch? It lies above the level that is claimed."
      - num: "3.1.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each page declare the language that it is mainly written in? It lies above the level that is claimed."
      - num: "3.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you move focus to each control without causing a new page, a new window or a jump in focus? It lies above the level that is claimed."
      - num: "3.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you change each field without a new page, a new window or a jump in focus that was not announced? It lies above the level that is claimed."
      - num: "3.2.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each repeated contact or help option come at the same relative place on every page that has it? It lies above the level that is claimed."
      - num: "3.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each detected input error identify its field and say in text what is wrong? It lies above the level that is claimed."
      - num: "3.3.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each field have a label or instruction that says what to enter, including any required format? It lies above the level that is claimed."
      - num: "3.3.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users finish each process without typing the same information twice, except where that is justified? It lies above the level that is claimed."
      - num: "4.1.1"
        components:
          - name: "web"
            adherence:
              level: "not-applicable"
              notes: "WCAG 2.2 has removed this criterion."
      - num: "4.1.2"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "Status: failed. a11y/missing-name: It has 1 finding, in web/home.a11y.json. Nobody has answered: Does assistive technology get the right name, role, state and value of each control, and follow their changes? Current check a11y/missing-name: failed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 1 tree. It cannot tell whether a page has changed, except by that page's own file. Accepted, which opens the gate and passes nothing: 1 by the baseline. It lies above the level that is claimed."
  success_criteria_level_aa:
    criteria:
      - num: "1.2.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each live video broadcast have captions that keep up with its speech and meaningful sounds? It lies above the level that is claimed."
      - num: "1.2.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does the soundtrack or an audio description tell the important visual information in each recorded video? It lies above the level that is claimed."
      - num: "1.3.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you view and use each screen in both portrait and landscape, except where one is essential? It lies above the level that is claimed."
      - num: "1.3.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each field for a listed kind of user data declare its purpose, for example with the right autocomplete value? It lies above the level that is claimed."
      - num: "1.4.3"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "Status: failed. theme/contrast: It has 1 finding, in web/theme.css. Nobody has answered: Does all text that is not exempt reach 4.5:1, or 3:1 if large, in every theme and state? Current check theme/contrast: failed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 1 theme. Accepted, which opens the gate and passes nothing: 1 by the baseline. It lies above the level that is claimed."
      - num: "1.4.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: With text enlarged to 200 percent, can you still read all content and use every function? It lies above the level that is claimed."
      - num: "1.4.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Is each image of text essential, open to restyling by the user, or impossible to match with real text? It lies above the level that is claimed."
      - num: "1.4.10"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: At 320 CSS pixels wide, or 256 high for sideways content, is everything not exempt usable by scrolling one way? It lies above the level that is claimed."
      - num: "1.4.11"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Do the cues for controls, their states and the meaningful parts of graphics reach 3:1 against neighbouring colours? Current check theme/contrast: passed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 1 theme. It lies above the level that is claimed."
      - num: "1.4.12"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: With all four spacing values applied together, is all text still readable and every function still usable? It lies above the level that is claimed."
      - num: "1.4.13"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users dismiss each tooltip or pop-up that covers content, move the pointer onto it, and keep it open while reading? It lies above the level that is claimed."
      - num: "2.4.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users reach each page outside a process in at least two ways, such as navigation and search? It lies above the level that is claimed."
      - num: "2.4.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each heading describe its section, and each label its control? It lies above the level that is claimed."
      - num: "2.4.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can you see which control has keyboard focus at every step? It lies above the level that is claimed."
      - num: "2.4.11"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does at least part of each focused control stay visible despite sticky headers, banners and other overlays? It lies above the level that is claimed."
      - num: "2.5.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users do each non-exempt drag action with simple taps or clicks instead? It lies above the level that is claimed."
      - num: "2.5.8"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "Status: failed. a11y/target-size: It has 1 finding, in web/home.a11y.json. Nobody has answered: Is each pointer target at least 24 by 24 CSS pixels, spaced far enough from others, or exempt? Current check a11y/target-size: failed (2026-12-29, commit 9b8e37e8c9, signed by Release team). It examined 1 tree. It cannot tell whether a page has changed, except by that page's own file. Accepted, which opens the gate and passes nothing: 1 by the baseline. It lies above the level that is claimed."
      - num: "3.1.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Is each passage in another language marked with that language, apart from exempt words? It lies above the level that is claimed."
      - num: "3.2.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Do repeated navigation items keep the same relative order on every page? It lies above the level that is claimed."
      - num: "3.2.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Do controls with the same function have consistent labels, names and icons on every page? It lies above the level that is claimed."
      - num: "3.3.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does each error message suggest a fix wherever one is known and safe to give? It lies above the level that is claimed."
      - num: "3.3.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users undo, correct after a check, or review first each legal, financial, test or data-changing submission? It lies above the level that is claimed."
      - num: "3.3.8"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Can users pass each sign-in step without recalling, copying out or solving anything, apart from recognising objects or their own media? It lies above the level that is claimed."
      - num: "4.1.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "Status: needs-person. Nobody has answered: Does a screen reader announce each success, progress, result and error message while the focus stays where it is? It lies above the level that is claimed."
  success_criteria_level_aaa:
    criteria:
      - num: "1.2.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.2.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.2.8"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.2.9"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.3.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.4.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.4.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.4.8"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "1.4.9"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.1.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.2.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.2.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.2.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.2.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.3.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.3.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.4.8"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.4.9"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.4.10"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.4.12"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.4.13"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.5.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "2.5.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.1.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.1.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.1.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.1.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.2.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.3.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.3.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
      - num: "3.3.9"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "It is not claimed."
