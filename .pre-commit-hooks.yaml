# The hook gets no file names, because a rollout is checked together with its Placement in another file.
- id: mwrs-check-installed
  name: mwrs check
  description: Check multi-cluster rollouts, with the mwrs that is on PATH.
  language: system
  entry: mwrs check
  args: [--filename, .]
  files: (?i)\.(ya?ml|json)$
  pass_filenames: false
