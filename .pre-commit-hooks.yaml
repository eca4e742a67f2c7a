- id: xref-guard
  name: xref-guard
  description: Fails if the commit that is pushed breaks a cross-reference in the docs. Compiles xref-guard on first use.
  entry: xref-guard check
  language: rust
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0

- id: xref-guard-installed
  name: xref-guard
  description: The same, with the xref-guard that is on the PATH.
  entry: xref-guard check
  language: system
  stages: [pre-push]
  always_run: true
  pass_filenames: false
  minimum_pre_commit_version: 3.2.0
