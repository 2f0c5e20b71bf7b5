- id: derive-check
  name: derive check
  description: Check every step of the derivations in LaTeX, Markdown, reStructuredText and notebooks.
  entry: derive check
  language: python
  files: '(?i)\.(tex|md|markdown|qmd|rmd|rst|ipynb)$'
  require_serial: true  # it uses all cores by itself
