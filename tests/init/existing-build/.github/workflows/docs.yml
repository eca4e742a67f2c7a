on: [push, pull_request]
jobs:
  html:
    name: "Docs: HTML"
    runs-on: ubuntu-latest
    steps:
      - run: pip install mkdocs
      - run: mkdocs build
