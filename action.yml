name: xref-guard
description: Fails a pull request that breaks a link or cross-reference in the docs. Old broken links do not count.
branding:
  icon: link
  color: blue

inputs:
  github-token:
    description: The token that reads the pull request and its builds, and posts the review and the check.
    default: ${{ github.token }}
  source:
    description: >-
      Where the build logs come from: `readthedocs`, `actions` (a job's log), `artifact` or `file`.
      `none` checks docs that have no build, such as plain Markdown, from their sources.
      `auto` follows the other inputs, and otherwise means Read the Docs.
    default: auto
  readthedocs-project:
    description: The slug of the Read the Docs project. By default, every project that posted a status on the commit.
  readthedocs-token:
    description: A Read the Docs API token. It goes only to `readthedocs-url`, or to Read the Docs' own origins.
  readthedocs-url:
    description: The origin of the Read the Docs dashboard and API. By default, that of the build link in the commit's statuses.
  workflow:
    description: >-
      The file name of the workflow that builds the docs. By default the current workflow, or under `workflow_run`
      the one that triggered it.
  job:
    description: >-
      The name of the job that builds the docs; a glob, for matrices. By default, every job but the action's own
      and those that wait for it.
  artifact:
    description: The name of an artifact that holds the build log.
  head-log:
    description: >-
      The pull request's build log: a workspace path, or a URL in which `{sha}` stands for the commit.
      Overrides `source` for that side.
  base-log:
    description: >-
      The base branch's build log: a workspace path, or a URL in which `{sha}` stands for the commit.
      Overrides `source` for that side.
  site-artifact:
    description: >-
      The name of an artifact that holds the built site, as files or as one tar file, such as that for GitHub Pages
      or a `.tar.gz`.
      The site's links are checked, whatever generator made the site.
  head-site:
    description: A workspace folder that holds the pull request's built site. Overrides `site-artifact` for that side.
  base-site:
    description: A workspace folder that holds the base branch's built site. Overrides `site-artifact` for that side.
  site-url:
    description: Where the site is published. Overrides `site-url` in the configuration.
  config:
    description: The configuration file. It is read from the base branch, so a change to it counts only once merged.
    default: .github/xref-guard.yml
  fail-on:
    description: "What fails the check: `new-references`, `new-warnings` or `never`."
    default: new-references
  on-inconclusive:
    description: "What the check does when xref-guard cannot tell whether a link broke: `fail` or `pass`."
    default: fail
  on-skipped:
    description: >-
      What the check does when every docs build of the pull request was skipped on purpose: `pass` or `fail`.
      The links that need no build are checked either way.
    default: pass
  review:
    description: Whether to post a review. With `false`, the result is in the check and the job summary only.
    default: "true"
  wait:
    description: How long to wait for a build that has not finished, such as `90s`, `20m` or `2h`.
    default: 60m
  poll-interval:
    description: How often to ask whether a build has finished.
    default: 15s
  name:
    description: The name of the check. Instances with different names leave each other's comments alone.
    default: xref-guard

outputs:
  verdict:
    description: "`pass`, `fail` or `inconclusive`, as found: before `fail-on: never`, `on-inconclusive` and the waiver apply."
  new:
    description: The number of references that the pull request newly breaks.
  fixed:
    description: The number of broken references that the pull request fixes.
  report:
    description: The path of the whole report as JSON, relative to the workspace.
  added-urls:
    description: The path of a file that lists the links to other sites which the pull request adds, one on each line, for a link checker.

runs:
  using: docker
  image: Dockerfile
  args: [action]
