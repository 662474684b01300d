site_name: gaintree
site_description: Turn a table into a decision tree that explains itself

nav:
  - Quick start: index.md
  - Uses:
      - A report for each table: reports.md
      - Exploring a report in a browser: html-report.md
      - Diagrams in documentation: embedding.md
      - Auditing a tree: auditing.md
      - Other libraries' trees: other-libraries.md
      - Checking a textbook: textbooks.md
      - Choosing a tree, and using it: predicting.md
      - Predicting a number: regression.md
      - How good is a tree?: evaluating.md
  - Reference:
      - Commands: commands.md
      - Python API: api.md
      - Input: input.md
      - Columns: columns.md
      - Diagrams: diagrams.md
      - Rules: rules.md
      - Folders and projects: projects.md
      - The record: record.md
  - Background:
      - Method: method.md
      - Performance: performance.md
      - Architecture: architecture.md

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.sections, navigation.footer]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: white
      toggle: { icon: material/weather-night, name: Switch to dark mode }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: black
      toggle: { icon: material/weather-sunny, name: Switch to light mode }

extra_css: [manual.css]
watch: [data]

markdown_extensions:
  - gaintree:
      # The code changes between builds here, and its version does not.
      cache: false
      defaults: { theme: auto }
  - pymdownx.highlight: { pygments_lang_class: true }
  - pymdownx.superfences
  - toc: { permalink: true }

validation:
  omitted_files: warn
  unrecognized_links: warn
  anchors: warn
