stages:
  design-and-development: {owner: Product team, documents: [docs/guide.md]}
  verification-and-validation: {owner: Product team, runs: [tests, eval]}
  continuous-validation: {not-applicable: The search learns nothing after release.}
