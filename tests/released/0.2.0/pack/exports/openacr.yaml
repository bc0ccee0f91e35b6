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
report_date: "2027-01-02"
notes: "DRAFT: 51 of its 55 criteria are not evaluated.\n\nThe product does not claim WCAG 2.2.\n\nThe entry for wcag-2.2 covers all 86 success criteria, but not its rules on conformance, such as those for complete processes. Its requirements are summaries, and only the publisher's text has authority.\n\nThe statuses hold on 2027-01-02, for the files with the digest c95c6cf7c7b11dc230859687fd7cbc35bb49b71dac8b314512c4a9eddad09ef8. These files are those of commit 970f0426cde28cf6d66d6151e5bd869e51a0929c.\n\nKnown problem: The list of notes needs a sideways scroll.\n\nContact: access@example.com\n\nNo program can establish whether readers understand the text, whether a screen-reader user can finish a task or whether a risk treatment works in practice.\n\nThe ledger has lost 1 recording, which may have held failures: Removed for a test. (Release team, 2027-01-02, signed by Release team).\n\nRetired evidence: build@solaris, whose last result was failed: Dropped. (Release team, 2027-01-02, unsigned).\n\nThe team's own checklist for acme-1 lists 13 requirements.\n\nLeft out: no automatic check looks at the files in customers.\n\nLeft out: writing is checked only in docs/\\*\\*.\n\nLeft out: the check prose/wordy-phrase is switched off in docs/terms.md.\n\nLeft out: an event log had lost a part by 2027-01-02, for this reason: One object was removed for a test..\n\nThe evidence has not been checked independently of the team that recorded it. That needs a public key or an earlier record that the reader has kept.\n\nWaiver of prose/complex-word in docs/terms.md, which changes no status: A contract sets the words. (Legal team, until 2099-01-01).\n\nWaiver of acme-1/scan, which changes no status: The hash guards no secret. (Security team, until 2099-01-01)."
evaluation_methods_used: "Automated checks of the product's files by zag-audit, with 4 rules, on 2027-01-02.\n\nWritten by zag-audit 0.2.0.\n\nSupports: Every test of the criterion passed on this version, and no failure is known.\n\nPartially Supports: A part of the product fails the criterion. A person has evaluated the rest.\n\nDoes Not Support: The product fails the criterion, and nothing shows that only a smaller part does.\n\nNot Applicable: The product has nothing that the criterion is about. The supplier gives the reason.\n\nNot Evaluated: There is no current result. A finished report allows this only at WCAG level AAA."
catalog: "2.5-edition-wcag-2.2-en"
chapters:
  success_criteria_level_a:
    criteria:
      - num: "1.1.1"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "An automated check of the product's files found 1 fault. A control or an image has no name."
      - num: "1.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.2.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.3.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.3.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.1.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.1.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.1.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.1.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.2.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.2.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.2.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.1"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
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
              notes: "An automated check of the product's files found 1 fault. A control or an image has no name."
  success_criteria_level_aa:
    criteria:
      - num: "1.2.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.2.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.3.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.3.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.3"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "An automated check of the product's files found 1 fault. Two colours that are seen together have too little contrast for WCAG level AA."
      - num: "1.4.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.10"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.11"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.12"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "1.4.13"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.5"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.6"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.4.11"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.7"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "2.5.8"
        components:
          - name: "web"
            adherence:
              level: "does-not-support"
              notes: "An automated check of the product's files found 1 fault. A target is smaller than 24 by 24 pixels, and too close to another."
      - num: "3.1.2"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.2.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.2.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.4"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "3.3.8"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
      - num: "4.1.3"
        components:
          - name: "web"
            adherence:
              level: "not-evaluated"
              notes: "No person has evaluated this yet."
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
