- id: plan-check
  name: plan check
  description: Report the faults in plans.
  entry: plan check
  language: python
  require_serial: true
  files: |
    (?x)
      \.plan(\.md)?$
    | (^|/)specs/[^/]+/(tasks|spec)\.md$
    | (^|/)\.kiro/specs/[^/]+/requirements\.md$
    | (^|/)openspec/changes/[^/]+/tasks\.md$
    | (^|/)\.taskmaster/tasks/tasks\.json$
    | (^|/)\.beads/issues\.jsonl$

- id: plan-check-backlog
  name: plan check (Backlog.md)
  description: Report the faults in the backlog folder when any of its tasks changes.
  entry: plan check
  args: [backlog]
  language: python
  pass_filenames: false
  files: (^|/)\.?backlog/(tasks|completed|drafts|archive)/.*\.md$

- id: plan-fmt
  name: plan fmt
  description: Format .plan files.
  entry: plan fmt
  language: python
  require_serial: true
  files: \.plan$
